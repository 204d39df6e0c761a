"""Small grey images with captions, drawn from raw bytes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import anywidget
import ipywidgets
import numpy as np
import traitlets
from numpy.typing import NDArray

from workbench.widgets import script


class Tile(NamedTuple):
    """A square image of uint8 with its caption as plain text, and perhaps a bar from 0 to 1 and a frame."""

    image: NDArray[np.uint8]
    caption: str = ""
    bar: float | None = None
    picked: bool = False


class Gallery(anywidget.AnyWidget):
    """Tiles in rows of ``columns``, or all in one row if that is 0."""

    _esm = script("gallery.js")

    columns = traitlets.Int(0).tag(sync=True)
    tiles: traitlets.List[dict[str, object]] = traitlets.List().tag(sync=True)
    pixels = traitlets.Bytes().tag(sync=True)
    stale = traitlets.Bool(True).tag(sync=True)

    def __init__(self, columns: int = 0, centred: bool = False) -> None:
        super().__init__(columns=columns)
        if centred:
            self.add_class("wb-centred")
        self.add_class("wb-gallery")

    def show(self, tiles: Sequence[Tile]) -> None:
        """Replace the tiles."""
        with self.hold_sync():
            self.pixels = b"".join(tile.image.tobytes() for tile in tiles)
            self.tiles = [{**tile._asdict(), "image": len(tile.image)} for tile in tiles]


class Caption(ipywidgets.Label):
    """A line under a gallery, which a lab can keep up to date like a figure."""

    stale = traitlets.Bool(True)

    def __init__(self) -> None:
        super().__init__()
        self.add_class("wb-answer")
        self.observe(lambda change: (self.add_class if change.new else self.remove_class)("wb-stale"), "stale")

    def show(self, text: str) -> None:
        """Replace the line."""
        self.value = text
