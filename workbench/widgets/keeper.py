"""What the browser keeps for a page, so that a new kernel can go on where the last one was."""

from collections.abc import Callable, Mapping

import anywidget

from workbench.widgets import asset, script
from workbench.widgets.upload import PieceMessage, Pieces


class _Message(PieceMessage, total=False):
    """The pieces of the files that were kept, then the name in the page's address and the texts."""

    address: str
    texts: dict[str, str]


class Keeper(anywidget.AnyWidget):
    """Keeps texts by name, and the files that they refer to, for as long as the browser's tab is open.

    When it is first shown, ``on_load`` is given the name in the page's address, the texts and the files.
    """

    _esm = script("keeper.js")
    _css = asset("lab.css")

    def __init__(self, on_load: Callable[[str, dict[str, str], dict[str, bytes]], None]) -> None:
        super().__init__()
        self._on_load = on_load
        self._pieces = Pieces()
        self._files: dict[str, set[str]] = {}
        self.add_class("wb-keeper")
        self.on_msg(self._receive)

    def keep(self, name: str, text: str, files: Mapping[str, bytes]) -> None:
        """Replace one text. A file's name must follow from its content, since each is sent only once."""
        new = [file for file in files if file not in self._files.get(name, ())]
        self._files[name] = set(files)
        contents = [files[file] for file in new]
        self.send({"keep": name, "text": text, "files": list(files), "new": new}, contents)

    def go_to(self, name: str) -> None:
        """Put a name in the page's address."""
        self.send({"address": name})

    def _receive(self, _widget: object, message: _Message, buffers: list[memoryview]) -> None:
        try:
            if "file" in message:
                self._pieces.add(message, buffers)
            else:
                self._on_load(message["address"], message["texts"], dict(self._pieces.take()))
        finally:
            self.send({"received": True})
