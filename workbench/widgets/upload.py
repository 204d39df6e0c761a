"""A button that takes files from the browser.

They come in pieces, since one message over about 10 MB is dropped at the websocket without a word.
"""

from collections.abc import Callable
from typing import TypedDict

import anywidget
import traitlets

from workbench.widgets import script


class PieceMessage(TypedDict, total=False):
    """What comes with a piece: the index of its file among those being sent, and that file's name."""

    file: int
    name: str


class _Message(PieceMessage, total=False):
    """An upload's size in bytes, then its pieces, then its end."""

    begin: int
    end: bool


class Pieces:
    """Files that the browser's ``sendInPieces`` is sending."""

    def __init__(self) -> None:
        self._files: dict[int, tuple[str, bytearray]] = {}

    def add(self, message: PieceMessage, buffers: list[memoryview]) -> None:
        """Take in one piece."""
        _, content = self._files.setdefault(message["file"], (message["name"], bytearray()))
        content.extend(b"".join(buffers))

    def take(self) -> list[tuple[str, bytes]]:
        """Hand over the names and contents, and start afresh."""
        files = [(name, bytes(content)) for name, content in self._files.values()]
        self._files = {}
        return files


class Upload(anywidget.AnyWidget):
    """Hands over files as a list of names and contents. Nothing is written to disk, and a name is only text."""

    _esm = script("upload.js")

    label = traitlets.Unicode().tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)
    limit = traitlets.Int().tag(sync=True)

    def __init__(
        self,
        label: str,
        accept: str,
        limit: int,
        on_files: Callable[[list[tuple[str, bytes]]], None],
        on_too_big: Callable[[str], None],
    ) -> None:
        """``limit`` is in bytes, for all the files of one upload. ``on_too_big`` is given a sentence that says so."""
        super().__init__(label=label, accept=accept, limit=limit)
        self._on_files = on_files
        self._on_too_big = on_too_big
        self._pieces = Pieces()
        self.add_class("wb-upload")
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: _Message, buffers: list[memoryview]) -> None:
        try:
            if "begin" in message:
                self._begin(message["begin"])
            elif "file" in message:
                self._pieces.add(message, buffers)
            else:
                self._on_files(self._pieces.take())
        finally:
            self.send({"received": True})

    def _begin(self, total_bytes: int) -> None:
        self._pieces = Pieces()
        if total_bytes > self.limit:
            size = total_bytes / 1e6
            limit = self.limit / 1e6
            self._on_too_big(f"These files are {size:,.0f} MB, and an upload can be {limit:,.0f} MB.")
