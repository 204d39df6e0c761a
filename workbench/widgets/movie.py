"""A short film that plays in the browser, with no round trip to the kernel."""

from typing import Protocol

import anywidget
import traitlets

from workbench.widgets import script


class Film(Protocol):
    """What can be played."""

    def packed(self) -> bytes:
        """As the browser's ``Film`` reads it."""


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
        self.film = film.packed()
