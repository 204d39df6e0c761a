"""A film that is small enough to send to a browser."""

import zlib
from typing import NamedTuple

import numpy as np

from workbench.numerics import Array


class Frames(NamedTuple):
    """A film in layers of linear luminance.

    Frame f is ``back × (1 + gain × rows[f] ⊗ columns[f])``, under ``front``.
    """

    back: Array
    front: Array
    """0 where it is clear."""
    rows: Array
    columns: Array
    gain: float

    def image(self, frame: int) -> Array:
        """One frame."""
        lit = self.back * (1 + self.gain * np.outer(self.rows[frame], self.columns[frame]))
        return np.where(self.front > 0, self.front, lit)

    def packed(self) -> bytes:
        """As the browser's ``Film`` reads it."""
        header = np.array([len(self.back), len(self.rows), self.gain])
        parts = [header, self.back, self.front, self.rows, self.columns]
        values = np.concatenate([part.ravel() for part in parts], dtype=np.float32)
        # The last 12 bits are under a tenth of a grey level, and no compression would shrink them.
        return zlib.compress((values.view(np.uint32) & 0xFFFFF000).tobytes())
