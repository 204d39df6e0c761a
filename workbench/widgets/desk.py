"""The lecturer's screen in a notebook or the app."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import anywidget
import traitlets

from workbench.widgets import asset, plotly_library, script


class Reply(NamedTuple):
    """To one request. With a ``refusal`` among its fields, it was not carried out."""

    fields: Mapping[str, object]
    content: bytes = b""


class DeskScreen(anywidget.AnyWidget):
    """Shows a room. ``answer`` is given each request, and any file that came with it."""

    _esm = script("desk.js")
    _css = asset("lab.css") + asset("classroom.css")

    state: traitlets.Dict[str, Any] = traitlets.Dict().tag(sync=True)
    figure = traitlets.Unicode().tag(sync=True)
    keeps_copy = traitlets.Bool(help="Whether the browser keeps a copy of the trial files.").tag(sync=True)

    def __init__(self, answer: Callable[[Mapping[str, Any], bytes], Reply], keeps_copy: bool) -> None:
        super().__init__(keeps_copy=keeps_copy)
        self._answer = answer
        self.on_msg(self._receive)

    def show(self, state: dict[str, object], figure: str) -> None:
        """The browser is sent only the one that has changed."""
        with self.hold_sync():
            self.state = state
            self.figure = figure

    def copy(self, class_key: str, pieces: Sequence[tuple[str, int, bytes]], removed: Sequence[str]) -> None:
        """Add to the browser's files of a class, each from an offset on, and delete others."""
        if pieces or removed:
            places = [{"name": name, "offset": offset} for name, offset, _content in pieces]
            message = {"class_key": class_key, "pieces": places, "removed": removed}
            self.send({"copy": message}, [content for _name, _offset, content in pieces])

    def say(self, text: str) -> None:
        """Show an error."""
        self.send({"say": text})

    def _receive(self, _widget: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if message["action"] == "plotly":
            reply = Reply({}, plotly_library())
        else:
            reply = self._answer(message, b"".join(buffers))
        self.send({"id": message["id"], **reply.fields}, [reply.content] if reply.content else [])
