"""A film that is small enough to send to a browser."""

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
