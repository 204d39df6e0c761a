"""Tjan and Legge's Eq. 2: a line that rises with log views and then levels off."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from workbench.numerics import Array


class Bilinear(NamedTuple):
    """SNR = plateau + slope × min(log₁₀ views − breakpoint, 0), with the fit's correlation R."""

    breakpoint: float
    plateau: float
    slope: float
    r: float

    def __call__(self, views: ArrayLike) -> Array:
        """The fitted SNR."""
        return self.plateau + self.slope * np.minimum(np.log10(views) - self.breakpoint, 0)


def fit_bilinear(views: ArrayLike, snrs: ArrayLike) -> Bilinear:
    """The least-squares fit to one curve."""
    y = np.asarray(snrs, dtype=float)
    knee = float(breakpoints(views, y[None])[0])
    x = np.minimum(np.log10(views) - knee, 0)
    slope, plateau = map(float, _line(x, y))
    return Bilinear(knee, plateau, slope, math.sqrt(slope**2 * x.var() / max(float(y.var()), 1e-300)))


def breakpoints(views: ArrayLike, curves: Array) -> Array:
    """Those of the least-squares fits to curves (count, sizes), found exactly.

    An iterative search stops in a local minimum on a quarter of curves. The best breakpoint is a data point, or
    where a line through the first few meets the mean of the rest.
    """
    x = np.log10(views)
    candidates = [np.full(len(curves), point) for point in x[1:]]
    for split in range(2, len(x)):
        slope, intercept = _line(x[:split], curves[:, :split])
        meeting = (curves[:, split:].mean(axis=1) - intercept) / np.where(slope == 0, 1, slope)
        candidates.append(meeting.clip(x[split - 1], x[split]))
    knees = np.array(candidates)
    ramps = np.minimum(x - knees[..., None], 0)
    ramps -= ramps.mean(axis=-1, keepdims=True)
    explained = np.einsum("kcs,cs->kc", ramps, curves) ** 2 / np.einsum("kcs,kcs->kc", ramps, ramps)
    return knees[explained.argmax(axis=0), np.arange(len(curves))]


def _line(x: Array, y: Array) -> tuple[Array, Array]:
    """The slope and the intercept."""
    offsets = x - x.mean()
    slope = y @ offsets / (offsets @ offsets)
    return slope, y.mean(axis=-1) - slope * x.mean()
