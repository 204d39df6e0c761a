"""The posterior over a psychometric function's midpoint, width and lapse rate, on a grid that narrows to its mass.

The prior is flat in the midpoint, to half the range past the levels shown, and in the width, from a 200th
of the range to three ranges. The width may well be under the levels' spacing. Lapses have Beta(1, 10), up to 0.25.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import optimize

from workbench.numerics import Array

Numbers = float | Array
LogLikelihood = Callable[[Numbers, Numbers, Numbers], Array]
"""Of a midpoint, a width and a lapse rate."""

_GRID = (41, 28, 9)
_MOST_LAPSE = 0.25
_MOST_NARROWINGS = 8
_NEGLIGIBLE_NATS = 10
_GOLDEN_RATIO = 0.6180339887
_FOR_A_NARROW_MODE = 1.92
"""The log likelihood ratio that is significant at 5% for one parameter."""


class Mode(NamedTuple):
    """The most probable parameters."""

    midpoint: float
    width: float
    lapse_rate: float


class Cells(NamedTuple):
    """The posterior, as a list of weighted points."""

    midpoints: Array
    widths: Array
    lapse_rates: Array
    weights: Array


def posterior(log_likelihood: LogLikelihood, levels: Array) -> tuple[Mode, Cells]:
    """For some rising levels."""
    span = np.ptp(levels)
    narrowest = span / 200
    limits = np.array(
        [[levels[0] - span / 2, levels[-1] + span / 2], [math.log(narrowest), math.log(3 * span)], [0, _MOST_LAPSE]]
    )
    (midpoints, log_widths, lapse_rates), logs = _narrowed(log_likelihood, limits)
    grid = np.array(np.meshgrid(midpoints, np.exp(log_widths), lapse_rates, indexing="ij")).reshape(3, -1)
    # The grid is even in the log of the width, and the prior in the width.
    cells = Cells(grid[0], grid[1], grid[2], weights=np.exp(logs - logs.max()) * grid[1])

    def cost(point: Array) -> Array:
        place, log_width, lapse_rate = point
        return -log_likelihood(levels[0] + span * place, math.exp(log_width), lapse_rate) - _log_prior(lapse_rate)

    def mode_among(least_width: float) -> optimize.OptimizeResult:
        is_wide_enough = cells.widths >= min(least_width, cells.widths.max())
        midpoint, width, lapse_rate = grid[:, np.where(is_wide_enough, logs, -np.inf).argmax()]
        start = [(midpoint - levels[0]) / span, math.log(max(width, least_width)), lapse_rate]
        bounds = [(-0.5, 1.5), (math.log(least_width), math.log(3 * span)), (0, _MOST_LAPSE)]
        return optimize.minimize(cost, start, bounds=bounds)

    # Sparse data often favour a step by a hair. So the mode is narrower than the levels' spacing only on evidence.
    spaced = mode_among(np.clip(np.diff(levels).min(), narrowest, span / 3))
    free = mode_among(narrowest)
    place, log_width, lapse_rate = (free if free.fun < spaced.fun - _FOR_A_NARROW_MODE else spaced).x
    mode = Mode(float(levels[0] + span * place), math.exp(log_width), float(lapse_rate))

    # Spreading each cell's midpoint over its width keeps the grid's steps out of the intervals.
    jitter = np.arange(len(logs)) * _GOLDEN_RATIO % 1 - 0.5
    spread = cells._replace(midpoints=cells.midpoints + (midpoints[1] - midpoints[0]) * jitter)
    return mode, Cells(*(part[cells.weights > 0] for part in spread))


def _narrowed(log_likelihood: LogLikelihood, limits: Array) -> tuple[list[Array], Array]:
    """The axes of a grid that is little larger than the posterior, and the flat array of its logs."""
    box = limits
    for _ in range(_MOST_NARROWINGS):
        starts, stops = box.T
        steps = (stops - starts) / _GRID
        axes = [
            start + step * (np.arange(count) + 0.5) for start, step, count in zip(starts, steps, _GRID, strict=True)
        ]
        midpoint, log_width, lapse_rate = (axis[..., None] for axis in np.ix_(*axes))
        logs = log_likelihood(midpoint, np.exp(log_width), lapse_rate) + _log_prior(lapse_rate[..., 0])
        alive = np.argwhere(logs > logs.max() - _NEGLIGIBLE_NATS)
        narrower = starts[:, None] + steps[:, None] * np.c_[alive.min(axis=0) - 1, alive.max(axis=0) + 2]
        if (np.diff(narrower) > 0.6 * np.diff(box)).all():
            break
        box = narrower.clip(limits[:, :1], limits[:, 1:])
    return axes, logs.ravel()


def _log_prior(lapse_rate: Numbers) -> Array:
    return 9 * np.log1p(-lapse_rate)
