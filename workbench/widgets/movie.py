"""A short film that plays in the browser, with no round trip to the kernel."""

import zlib
from typing import Any

import anywidget
import numpy as np
import traitlets

from workbench.widgets import script


def packed_film(film: Any) -> bytes:
    """A film of ``back``, ``front``, ``rows``, ``columns`` and ``gain``, as the browser's ``Film`` reads it."""
    parts = [len(film.back), len(film.rows), film.gain], film.back, film.front, film.rows, film.columns
    return zlib.compress(np.concatenate([np.ravel(part) for part in parts], dtype=np.float32).tobytes(), 1)


class Movie(anywidget.AnyWidget):
    """Plays back and forth, and can be paused and scrubbed. While ``follow`` is set, it reports its ``frame``."""

    _esm = script("movie.js")

    film = traitlets.Bytes().tag(sync=True)
    playing = traitlets.Bool(True).tag(sync=True)
    follow = traitlets.Bool(False).tag(sync=True)
    frame = traitlets.Int(0).tag(sync=True)
    stale = traitlets.Bool(False).tag(sync=True)

    def __init__(self, frame: int = 0) -> None:
        super().__init__(frame=frame)
        self.add_class("wb-movie")

    def show(self, film: Any) -> None:
        """Play another film, from the same moment."""
        self.film = packed_film(film)
