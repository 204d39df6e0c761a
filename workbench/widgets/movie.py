"""A short film that plays in the browser, with no round trip to the kernel."""

import zlib
from typing import Protocol

import anywidget
import numpy as np
import traitlets
from numpy.typing import NDArray

from workbench.widgets import script


class Film(Protocol):
    """Layers of linear luminance. Frame f is ``back × (1 + gain × rows[f] ⊗ columns[f])``, under ``front``."""

    @property
    def back(self) -> NDArray[np.floating]:
        """The still background, (size, size)."""

    @property
    def front(self) -> NDArray[np.floating]:
        """The still foreground, which is 0 where it is clear."""

    @property
    def rows(self) -> NDArray[np.floating]:
        """The veil's strength down each frame, (frames, size)."""

    @property
    def columns(self) -> NDArray[np.floating]:
        """Its strength across each frame."""

    @property
    def gain(self) -> float:
        """Negative for a veil that darkens."""


def packed_film(film: Film) -> bytes:
    """A film as the browser's ``Film`` reads it."""
    size = len(film.back)
    frame_count = len(film.rows)
    header = np.array([size, frame_count, film.gain])
    parts = [header, film.back, film.front, film.rows, film.columns]
    values = np.concatenate([part.ravel() for part in parts], dtype=np.float32)
    return zlib.compress(values.tobytes(), level=1)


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

    def show(self, film: Film) -> None:
        """Play another film, from the same moment."""
        self.film = packed_film(film)
