"""The screen on which a person is tested. It times her responses and keeps its own copy of her file."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypedDict

import anywidget
import traitlets

from workbench.widgets import asset, script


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

    def show(self, fields: Mapping[str, object], pixels: bytes = b"", file_text: str = "") -> None:
        """Show a view. The browser is sent what is new in the file."""
        kept = len(self._text) if file_text.startswith(self._text) else 0
        self._text = file_text
        view = {
            **fields,
            "number": self.view.get("number", 0) + 1,
            "holder": self._holder,
            "lines": file_text.count("\n"),
            "added": file_text[kept:],
        }
        with self.hold_sync():
            self.pixels = pixels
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
