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

    ``act`` is given "start", "resume", "respond" or "leave" with what the browser sent, and may raise a ``ValueError``
    for that page to show. Each view has a number, and only the first answer to the current one is passed on.

    A run belongs to the page that started or resumed it. Any other page, even after a reload, shows the start form.
    """

    _esm = script("trial_screen.js")
    _css = asset("lab.css") + asset("experiment.css")

    form: Any = traitlets.Dict().tag(sync=True)
    view: Any = traitlets.Dict().tag(sync=True)
    pixels = traitlets.Bytes().tag(sync=True)

    def __init__(self, act: Callable[[str, dict[str, Any]], None], **form: str) -> None:
        """``form`` has the start form's ``task``, ``heading``, ``pseudonym`` and ``class_code``."""
        super().__init__(form=form)
        self._act = act
        self._text = ""
        self._holder: str | None = None
        self.add_class("wb-trials")
        self.on_msg(self._receive)

    def show(self, kind: str, screen: Any = None, file_text: str = "", **view: Any) -> None:
        """Show a view, with a ``screen`` of words, images and choices. The browser is sent what is new in the file."""
        kept = len(self._text) if file_text.startswith(self._text) else 0
        self._text = file_text
        view |= {
            "kind": kind,
            "number": self.view.get("number", 0) + 1,
            "holder": self._holder,
            "lines": file_text.count("\n"),
            "added": file_text[kept:],
        }
        if screen is not None:
            view |= {
                "heading": screen.heading,
                "text": screen.text,
                "captions": list(screen.captions),
                "film": bool(screen.film),
                "one_size": screen.one_size,
                "sizes": [len(image) for image in screen.images],
                "choices": [each._asdict() for each in screen.choices],
            }
        with self.hold_sync():
            self.pixels = b"" if screen is None else _packed(screen)
            self.view = view

    def _receive(self, _widget: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        action = message["action"]
        page = message.get("page")
        if action in ("start", "resume"):
            self._hand_over(page, message | {"file": b"".join(buffers)})
        elif page != self._holder:
            return
        elif action == "file":
            self.send({"page": page, "text": self._text})
        elif action == "leave" or message["number"] == self.view["number"]:
            self._act(action, message)

    def _hand_over(self, page: str | None, message: dict[str, Any]) -> None:
        if page == self._holder and message["number"] != self.view["number"]:
            return  # A second tap.
        before = self._holder, self._text
        self._holder = page
        self._text = ""
        try:
            self._act(message["action"], message)
        except (ValueError, TypeError) as error:
            self._holder, self._text = before
            self.send({"page": page, "refusal": str(error)})


def _packed(screen: Any) -> bytes:
    if screen.film:
        return packed_film(screen.film)
    return zlib.compress(b"".join(image.tobytes() for image in screen.images), 1)
