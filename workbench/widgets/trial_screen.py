"""The screen on which a person is tested. It times her responses and keeps its own copy of her file."""

import zlib
from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from workbench.widgets import asset, script
from workbench.widgets.movie import packed_film


class TrialScreen(anywidget.AnyWidget):
    """Shows one view at a time: the start form, a page, a trial or the end.

    ``act`` is given "start", "resume", "respond" or "again" with what the browser sent. Each view has a
    number, and only the first answer to the current one is passed on.
    """

    _esm = script("trial_screen.js")
    _css = asset("lab.css") + asset("experiment.css")

    view: Any = traitlets.Dict().tag(sync=True)
    pixels = traitlets.Bytes().tag(sync=True)

    def __init__(self, act: Callable[[str, dict[str, Any]], None]) -> None:
        super().__init__()
        self._act, self._text = act, ""
        self.add_class("wb-trials")
        self.on_msg(self._receive)

    def show(self, kind: str, screen: Any = None, file_text: str = "", **view: Any) -> None:
        """Show a view, with a ``screen`` of words, images and choices. The browser is sent what is new in the file."""
        kept = len(self._text) if file_text.startswith(self._text) else 0
        view |= {
            "kind": kind,
            "number": self.view.get("number", 0) + 1,
            "lines": file_text.count("\n"),
            "added": file_text[kept:],
        }
        pixels, self._text = b"", file_text
        if screen is not None:
            view |= {
                "heading": screen.heading,
                "text": screen.text,
                "captions": list(screen.captions),
                "film": bool(screen.film),
            }
            view |= {
                "sizes": [len(image) for image in screen.images],
                "choices": [each._asdict() for each in screen.choices],
            }
            pixels = (
                packed_film(screen.film)
                if screen.film
                else zlib.compress(b"".join(image.tobytes() for image in screen.images), 1)
            )
        with self.hold_sync():
            self.pixels, self.view = pixels, view

    def _receive(self, _widget: Any, message: dict[str, Any], _buffers: Any) -> None:
        if message["action"] == "file":
            self.send({"run": self.view.get("run"), "text": self._text})
        elif message["number"] == self.view["number"]:
            self._act(message["action"], message)
