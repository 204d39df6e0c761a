"""Means and proportions with their intervals, without the half second and 80 MB of importing SciPy's statistics."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from workbench.numerics import Array
from workbench.psychophysics.estimate import Z_95, Estimate


def mean_of(values: ArrayLike) -> Estimate:
    """The mean of independent measurements, with Student's interval. It has no value if any of them has none."""
    sample = np.asarray(values, dtype=float)
    if not sample.size or np.isnan(sample).any():
        return Estimate.unknown(f"{np.isnan(sample).sum()} of {sample.size} measurements have no value")
    mean = float(sample.mean())
    if sample.size == 1:
        return Estimate(mean, (-math.inf, math.inf))
    margin = float(stdtrit(sample.size - 1, 0.975) * sample.std(ddof=1) / math.sqrt(sample.size))
    return Estimate(mean, (mean - margin, mean + margin))


def proportion_intervals(proportions: Array, trials: Array) -> tuple[Array, Array]:
    """The low and the high ends of Wilson's 95% intervals."""
    pull = Z_95**2 / trials
    centre = (proportions + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * proportions * (1 - proportions) + pull**2 / 4) / (1 + pull)
    return centre - margin, centre + margin
