"""Psychometric functions fitted to trials: p(x) = g + (1 − g − λ) S(x), with guess rate g and lapse rate λ.

S has a midpoint and a width, from 5% to 95%. The estimate is the posterior's mode, and the intervals
come from the posterior on a grid that is narrowed to where it has mass.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, special

from workbench import checks
from workbench.numerics import Array
from workbench.psychophysics import fit_data
from workbench.psychophysics.estimate import Estimate

MIN_TRIALS = 10
_MOST_LEVELS = 160
_GROUPS = 10
_GRID = (41, 28, 9)
_MOST_LAPSE = 0.25
_ABOVE_CHANCE = 4.6
"""The log likelihood ratio over guessing that chance alone passes about once in a hundred times."""
_FOR_A_NARROW_MODE = 1.92
"""The log likelihood ratio that is significant at 5% for one parameter."""
_RISING = 2.7
"""The log likelihood ratio over a constant rate that one passes about once in thirty times."""


class _Shape(NamedTuple):
    forward: Callable[[Any], Any]
    inverse: Callable[[Any], Any]
    in_logs: bool

    def share(self, x: Any, midpoint: Any, width: Any) -> Any:
        return self.forward(self.inverse(0.5) + (x - midpoint) / width * (self.inverse(0.95) - self.inverse(0.05)))

    def level(self, share: Any, midpoint: Any, width: Any) -> Any:
        return midpoint + width * (self.inverse(share) - self.inverse(0.5)) / (self.inverse(0.95) - self.inverse(0.05))


SHAPES = {
    "weibull": _Shape(lambda z: -np.expm1(-np.exp(np.minimum(z, 6))), lambda p: np.log(-np.log1p(-p)), True),
    "normal": _Shape(special.ndtr, special.ndtri, False),
    "logistic": _Shape(special.expit, special.logit, False),
}


@dataclass(frozen=True, eq=False)
class PsychometricFit:
    """A fitted psychometric function, with its data.

    Attributes
    ----------
    levels, correct, missing
        The answered trials, and how many had no answer.
    midpoint, width, lapse_rate
        For a Weibull, the first two are in natural logs of the level. NaN if the fit is not identified.
    deviance, p_value
        Goodness of fit over up to ten groups of levels. A small p means that the shape does not suit the data.
    problem
        Why it is not identified, if so.
    caveat
        What its threshold takes for granted, if anything.
    """

    shape: str
    guess_rate: float
    levels: Array = field(repr=False)
    correct: Array = field(repr=False)
    missing: int
    midpoint: float = math.nan
    width: float = math.nan
    lapse_rate: float = math.nan
    deviance: float = math.nan
    p_value: float = math.nan
    problem: str = ""
    caveat: str = ""
    _posterior: Array = field(default_factory=lambda: np.empty((4, 0)), repr=False)

    def predict(self, levels: Any) -> Array:
        """The proportion correct at some levels."""
        shape = SHAPES[self.shape]
        x = np.log(levels) if shape.in_logs else np.asarray(levels)
        return self.guess_rate + (1 - self.guess_rate - self.lapse_rate) * shape.share(x, self.midpoint, self.width)

    def threshold(self, criterion: float = 0.75) -> Estimate:
        """The level at which this proportion of answers is right. It is not extrapolated past the levels shown."""
        checks.between("criterion", criterion, self.guess_rate, 1)
        if self.problem:
            return Estimate.unknown(f"not identified: {self.problem}")
        midpoints, widths, lapses, weights = self._posterior
        levels = self._level(criterion, midpoints, widths, lapses)
        value = float(self._level(criterion, self.midpoint, self.width, self.lapse_rate))
        if not self.levels.min() <= value <= self.levels.max():
            return Estimate.unknown(f"not identified: {criterion:.0%} correct is not reached within the levels shown")
        low, high = np.quantile(levels, [0.025, 0.975], weights=weights, method="inverted_cdf")
        return Estimate(value, (min(float(low), value), max(float(high), value)), self.caveat)

    def _level(self, criterion: float, midpoint: Any, width: Any, lapse: Any) -> Array:
        shape = SHAPES[self.shape]
        share = (criterion - self.guess_rate) / (1 - self.guess_rate - np.asarray(lapse))
        x = np.where(share < 1, shape.level(np.minimum(share, 1 - 1e-12), midpoint, width), np.inf)
        return np.exp(np.minimum(x, 700)) + np.where(share < 1, 0, np.inf) if shape.in_logs else x


def fit_psychometric(
    levels: Any,
    correct: Any,
    shape: str = "weibull",
    *,
    guess_rate: float = 0.5,
    trials: Any = None,
    pool: bool = False,
) -> PsychometricFit:
    """Fit a rising psychometric function, with lapses, to a level and an answer for each trial.

    Parameters
    ----------
    correct
        True or false. Missing answers are left out, and not counted as wrong.
    shape
        "weibull", which takes the levels as they are and fits their logs; or "normal" or "logistic".
    trials
        For counts: the number of trials at each level, or at all of them. ``correct`` then has how many were right.
    pool
        Whether you mean to pool the participants or staircases that `read_trials` found. If not, that gets a warning.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> levels = rng.uniform(0.1, 2, 2000)
    >>> fit = fit_psychometric(levels, rng.random(2000) < 1 - 0.5 * np.exp(-(levels**3)))
    >>> round(fit.threshold(0.75).value, 1)
    0.9
    >>> round(fit_psychometric([1, 2, 4, 8], [26, 31, 44, 50], trials=50).threshold(0.75).value)
    3
    """
    form = SHAPES[checks.choice("shape", shape, SHAPES)]
    checks.number("guess_rate", guess_rate, 0, 0.7)
    if not checks.flag("pool", pool):
        fit_data.warn_of_pooling(levels)
    if trials is not None:
        levels, correct = fit_data.from_counts(levels, correct, trials)
    shown, right, missing = fit_data.answered(levels, correct, form.in_logs)
    data = shape, float(guess_rate), shown, right, missing
    if len(shown) < MIN_TRIALS:
        return PsychometricFit(*data, problem=f"there are {len(shown)} answered trials, and it takes {MIN_TRIALS}")
    if right.all() or np.ptp(shown) == 0:
        return PsychometricFit(*data, problem="every answer is right" if right.all() else "only one level was shown")
    x, hits, counts = _pooled(np.log(shown) if form.in_logs else shown, right, _MOST_LEVELS)

    def log_likelihood(midpoint: Any, width: Any, lapse: Any) -> Any:
        p = guess_rate + (1 - guess_rate - lapse) * form.share(x, midpoint, width)
        return _binomial(p, hits, counts)

    mode, posterior = _posterior(log_likelihood, x)
    if log_likelihood(*mode) - _binomial(np.full(len(x), guess_rate), hits, counts) < _ABOVE_CHANCE:
        return PsychometricFit(*data, problem="the answers do not rise above chance")
    rises = log_likelihood(*mode) - _binomial(np.full(len(x), right.mean()), hits, counts) >= _RISING
    if not rises and not fit_data.is_a_staircase(shown, right):
        return PsychometricFit(*data, problem="the answers are not clearly better at the higher levels")
    caveat = "" if rises else "assuming, as the staircase did, that higher levels are easier"
    fit = PsychometricFit(*data, midpoint=mode[0], width=mode[1], lapse_rate=mode[2], _posterior=posterior)
    return replace(fit, caveat=caveat, **_goodness(fit))


def _pooled(x: Array, right: Array, most: int) -> tuple[Array, Array, Array]:
    """Rising levels with their right answers and trials. Past ``most`` levels, close neighbours are pooled."""
    distinct, group = np.unique(x, return_inverse=True)
    if len(distinct) > most:
        edges = np.union1d(np.quantile(x, np.linspace(0, 1, most // 2)), np.linspace(x.min(), x.max(), most // 2))
        group = np.unique(np.digitize(x, edges), return_inverse=True)[1]
    counts = np.bincount(group)
    return np.bincount(group, x) / counts, np.bincount(group, right), counts


def _binomial(p: Array, hits: Array, counts: Array) -> Any:
    p = np.clip(p, 1e-12, 1 - 1e-12)
    wrong = counts > hits
    return np.log(p) @ hits + np.log1p(-p[..., wrong]) @ (counts - hits)[wrong]


def _posterior(log_likelihood: Callable[..., Any], x: Array) -> tuple[list[float], Array]:
    """The mode, and rows of midpoints, widths, lapses and weights.

    The prior is flat in the midpoint, to half the range past the levels shown, and in the width, from a 200th
    of the range to three ranges. The width may well be under the levels' spacing. Lapses have Beta(1, 10), up to 0.25.
    """
    low = x[0]
    high = x[-1]
    span = np.ptp(x)
    narrowest = span / 200
    limits = np.array([[low - span / 2, high + span / 2], [math.log(narrowest), math.log(3 * span)], [0, _MOST_LAPSE]])
    box = limits
    for _ in range(8):
        steps = np.diff(box)[:, 0] / _GRID
        axes = [
            start + step * (np.arange(count) + 0.5) for start, step, count in zip(box[:, 0], steps, _GRID, strict=True)
        ]
        midpoint, log_width, lapse = (axis[..., None] for axis in np.ix_(*axes))
        logs = log_likelihood(midpoint, np.exp(log_width), lapse) + 9 * np.log1p(-lapse[..., 0])
        alive = np.argwhere(logs > logs.max() - 10)
        narrower = box[:, :1] + steps[:, None] * np.c_[alive.min(axis=0) - 1, alive.max(axis=0) + 2]
        if (np.diff(narrower) > 0.6 * np.diff(box)).all():
            break
        box = narrower.clip(limits[:, :1], limits[:, 1:])
    cells = np.array(np.meshgrid(axes[0], np.exp(axes[1]), axes[2], indexing="ij")).reshape(3, -1)
    weights = np.exp(logs - logs.max()).ravel() * cells[1]

    def cost(at: Array) -> float:
        return -log_likelihood(low + span * at[0], math.exp(at[1]), at[2]) - 9 * math.log1p(-at[2])

    def mode_among(least_width: float) -> Any:
        first = cells[:, np.where(cells[1] >= min(least_width, cells[1].max()), logs.ravel(), -np.inf).argmax()]
        start = [(first[0] - low) / span, math.log(max(first[1], least_width)), first[2]]
        return optimize.minimize(cost, start, bounds=[(-0.5, 1.5), (math.log(least_width), limits[1, 1]), limits[2]])

    # Sparse data often favour a step by a hair. So the mode is narrower than the levels' spacing only on evidence.
    spaced = mode_among(np.clip(np.diff(x).min(), narrowest, span / 3))
    free = mode_among(narrowest)
    best = (free if free.fun < spaced.fun - _FOR_A_NARROW_MODE else spaced).x
    # Spreading each cell's midpoint over its width keeps the grid's steps out of the intervals.
    cells[0] += steps[0] * (np.arange(len(weights)) * 0.6180339887 % 1 - 0.5)
    return [float(low + span * best[0]), math.exp(best[1]), float(best[2])], np.vstack([cells, weights])[:, weights > 0]


def _goodness(fit: PsychometricFit) -> dict[str, Any]:
    distinct, group = np.unique(fit.levels, return_inverse=True)
    if len(distinct) > _GROUPS:
        group = np.unique(
            np.digitize(fit.levels, np.quantile(fit.levels, np.arange(1, _GROUPS) / _GROUPS)), return_inverse=True
        )[1]
    counts = np.bincount(group)
    hits = np.bincount(group, fit.correct)
    expected = np.bincount(group, fit.predict(fit.levels))
    misses = np.maximum(counts - expected, 1e-12)
    deviance = 2 * float((special.rel_entr(hits, expected) + special.rel_entr(counts - hits, misses)).sum())
    return {
        "deviance": deviance,
        "p_value": float(special.chdtrc(len(counts) - 2, max(deviance, 0))) if len(counts) > 2 else math.nan,
    }
