"""The screen on which a person is tested. It times her responses and keeps its own copy of her file."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypedDict

import anywidget
import numpy as np
import traitlets
from numpy.typing import NDArray

from workbench.widgets import asset, script
from workbench.widgets.movie import Film, packed_film


class Choice(Protocol):
    """A response that a screen offers."""

    @property
    def value(self) -> str:
        """What is recorded."""

    @property
    def label(self) -> str:
        """What its button says."""

    @property
    def keys(self) -> Sequence[str]:
        """Its keys, as the browser names them."""


class Screen(Protocol):
    """What a person is shown at one time."""

    @property
    def heading(self) -> str:
        """Plain text."""

    @property
    def text(self) -> str:
        """Plain text, under the heading."""

    @property
    def images(self) -> Sequence[NDArray[np.uint8]]:
        """Square and grey."""

    @property
    def captions(self) -> Sequence[str]:
        """One for each image, or none."""

    @property
    def film(self) -> Film | None:
        """It is shown in place of the images."""

    @property
    def choices(self) -> Sequence[Choice]:
        """With as many as there are images, an image can be clicked."""

    @property
    def one_size(self) -> bool:
        """Whether the images must be as large as on every other such screen."""


class _Request(TypedDict):
    """An action, the page that sent it, and the number of the view that it answers. The rest is for ``act``."""

    action: str
    page: str
    number: int


class TrialScreen(anywidget.AnyWidget):
    """Shows one view at a time: the start form, a page, a trial or the end.

    ``act`` is given "start", "resume", "respond" or "leave" with what the browser sent, and may raise a ``ValueError``
    for that page to show. Each view has a number, and only the first answer to the current one is passed on.

    A run belongs to the page that started or resumed it. Any other page, even after a reload, shows the start form.
    """

    _esm = script("trial_screen.js")
    _css = asset("lab.css") + asset("experiment.css")

    form: traitlets.Dict[str, str] = traitlets.Dict().tag(sync=True)
    view: traitlets.Dict[str, Any] = traitlets.Dict().tag(sync=True)
    pixels = traitlets.Bytes().tag(sync=True)

    def __init__(self, act: Callable[[str, dict[str, Any]], None], **form: str) -> None:
        """``form`` has the start form's ``task``, ``heading``, ``pseudonym`` and ``class_code``."""
        super().__init__(form=form)
        self._act = act
        self._text = ""
        self._holder: str | None = None
        self.add_class("wb-trials")
        self.on_msg(self._receive)

    def show(self, kind: str, screen: Screen | None = None, file_text: str = "", **view: object) -> None:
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
            view |= _described(screen)
        with self.hold_sync():
            self.pixels = b"" if screen is None else _packed(screen)
            self.view = view

    def _receive(self, _widget: object, message: _Request, buffers: list[memoryview]) -> None:
        action = message["action"]
        page = message.get("page")
        if action in ("start", "resume"):
            self._hand_over(page, message, b"".join(buffers))
        elif page != self._holder:
            return
        elif action == "file":
            self.send({"page": page, "text": self._text})
        elif action == "leave" or message["number"] == self.view["number"]:
            self._act(action, dict(message))

    def _hand_over(self, page: str | None, message: _Request, file: bytes) -> None:
        if page == self._holder and message["number"] != self.view["number"]:
            return  # A second tap.
        last_holder = self._holder
        last_text = self._text
        self._holder = page
        self._text = ""
        try:
            self._act(message["action"], {**message, "file": file})
        except (ValueError, TypeError) as error:
            self._holder = last_holder
            self._text = last_text
            self.send({"page": page, "refusal": str(error)})


def _described(screen: Screen) -> dict[str, object]:
    """All of a screen but its pixels."""
    return {
        "heading": screen.heading,
        "text": screen.text,
        "captions": list(screen.captions),
        "film": screen.film is not None,
        "one_size": screen.one_size,
        "sizes": [len(image) for image in screen.images],
        "choices": [{"value": each.value, "label": each.label, "keys": each.keys} for each in screen.choices],
    }


def _packed(screen: Screen) -> bytes:
    if screen.film is not None:
        return packed_film(screen.film)
    pixels = b"".join(image.tobytes() for image in screen.images)
    return zlib.compress(pixels, level=1)
