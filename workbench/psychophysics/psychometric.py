"""Psychometric functions fitted to trials: p(x) = g + (1 − g − λ) S(x), with guess rate g and lapse rate λ.

S has a midpoint and a width, from 5% to 95%. The estimate is the posterior's mode, and the intervals
come from the posterior on a grid that is narrowed to where it has mass.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from workbench import checks
from workbench.numerics import Array
from workbench.psychophysics import fit_data
from workbench.psychophysics.crossing import percent
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.fit_posterior import Cells, Numbers, posterior
from workbench.results import Summarised, figure_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MIN_TRIALS = 10
_MOST_LEVELS = 160
_GROUPS = 10
_ABOVE_CHANCE = 4.6
"""The log likelihood ratio over guessing that chance alone passes about once in a hundred times."""
_RISING = 2.7
"""The log likelihood ratio over a constant rate that one passes about once in thirty times."""


class _Shape(NamedTuple):
    """A sigmoid from 0 to 1, its inverse, and whether it takes the logs of the levels."""

    forward: Callable[[Numbers], Array]
    inverse: Callable[[Numbers], Array]
    in_logs: bool

    def share(self, x: Numbers, midpoint: Numbers, width: Numbers) -> Array:
        return self.forward(self.inverse(0.5) + (x - midpoint) / width * self._own_width)

    def level(self, share: Numbers, midpoint: Numbers, width: Numbers) -> Array:
        return midpoint + width * (self.inverse(share) - self.inverse(0.5)) / self._own_width

    @property
    def _own_width(self) -> Array:
        return self.inverse(0.95) - self.inverse(0.05)


SHAPES = {
    "weibull": _Shape(lambda z: -np.expm1(-np.exp(np.minimum(z, 6))), lambda p: np.log(-np.log1p(-p)), True),
    "normal": _Shape(special.ndtr, special.ndtri, False),
    "logistic": _Shape(special.expit, special.logit, False),
}


@dataclass(frozen=True, eq=False)
class PsychometricFit(Summarised):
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
    _cells: Cells | None = field(default=None, repr=False)

    def predict(self, levels: ArrayLike) -> Array:
        """The fitted curve.

        Parameters
        ----------
        levels
            In the unit of those that were fitted.

        Returns
        -------
        numpy.ndarray
            The proportion correct at each.
        """
        shape = SHAPES[self.shape]
        x = np.log(levels) if shape.in_logs else np.asarray(levels)
        return self.guess_rate + (1 - self.guess_rate - self.lapse_rate) * shape.share(x, self.midpoint, self.width)

    def threshold(self, criterion: float = 0.75) -> Estimate:
        """The level at which some proportion of answers is right.

        Parameters
        ----------
        criterion
            That proportion, between the guess rate and 1.

        Returns
        -------
        Estimate
            In the unit of the levels. It is not extrapolated past those that were shown.
        """
        checks.between("criterion", criterion, self.guess_rate, 1)
        if self._cells is None:
            return Estimate.unknown(f"not identified: {self.problem}")
        midpoints, widths, lapses, weights = self._cells
        levels = self._level(criterion, midpoints, widths, lapses)
        value = float(self._level(criterion, self.midpoint, self.width, self.lapse_rate))
        if not self.levels.min() <= value <= self.levels.max():
            return Estimate.unknown(
                f"not identified: {percent(criterion)} correct is not reached within the levels shown"
            )
        low, high = np.quantile(levels, [0.025, 0.975], weights=weights, method="inverted_cdf")
        return Estimate(value, (min(float(low), value), max(float(high), value)), self.caveat)

    def plot(self, criterion: float = 0.75) -> "Figure":
        """Draw the answers, grouped by level, with the fitted curve and its threshold.

        Parameters
        ----------
        criterion
            The proportion correct of the threshold.

        Returns
        -------
        plotly.graph_objects.Figure
            See `Staircase.plot` on saving it.
        """
        return figure_of(self, criterion)

    def __str__(self) -> str:
        missing = f" ({self.missing:,} more had no answer)" if self.missing else ""
        lines = [f"{self.shape.capitalize()} fit to {len(self.levels):,} trials{missing}"]
        lines.append(f"Level for 75% correct: {self.threshold()}")
        if not self.problem:
            goodness = "" if math.isnan(self.p_value) else f", goodness of fit p = {self.p_value:.2g}"
            lines.append(f"Guess rate {self.guess_rate:.3g}, lapse rate {self.lapse_rate:.2f}{goodness}")
        return "\n".join(lines)

    def _level(self, criterion: float, midpoint: Numbers, width: Numbers, lapse: Numbers) -> Array:
        shape = SHAPES[self.shape]
        share = (criterion - self.guess_rate) / (1 - self.guess_rate - np.asarray(lapse))
        x = shape.level(np.minimum(share, 1 - 1e-12), midpoint, width)
        level = np.exp(np.minimum(x, 700)) if shape.in_logs else x
        return np.where(share < 1, level, np.inf)


def fit_psychometric(
    levels: ArrayLike,
    correct: ArrayLike,
    shape: str = "weibull",
    *,
    guess_rate: float = 0.5,
    trials: ArrayLike | None = None,
    pool: bool = False,
) -> PsychometricFit:
    """Fit a rising psychometric function, with lapses, to a level and an answer for each trial.

    Parameters
    ----------
    levels
        What was shown on each trial, in any unit. Higher is easier.
    correct
        True or false. Missing answers are left out, and not counted as wrong.
    shape
        "weibull", which takes the levels as they are and fits their logs; or "normal" or "logistic".
    guess_rate
        The proportion correct by chance, up to 0.7.
    trials
        For counts: the number of trials at each level, or at all of them. ``correct`` then has how many were right.
    pool
        Whether you mean to pool the participants or staircases that `read_trials` found. If not, that gets a warning.

    Returns
    -------
    PsychometricFit
        With ``threshold(criterion)``, ``predict(levels)``, ``plot()``, the lapse rate and the goodness of fit.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> levels = rng.uniform(0.1, 2, 2000)
    >>> fit = fit_psychometric(levels, rng.random(2000) < 1 - 0.5 * np.exp(-(levels**3)))
    >>> round(fit.threshold(0.75), 1)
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
    if right.all():
        return PsychometricFit(*data, problem="every answer is right")
    if np.ptp(shown) == 0:
        return PsychometricFit(*data, problem="only one level was shown")
    x, hits, counts = _pooled(np.log(shown) if form.in_logs else shown, right, _MOST_LEVELS)

    def log_likelihood(midpoint: Numbers, width: Numbers, lapse: Numbers) -> Array:
        p = guess_rate + (1 - guess_rate - lapse) * form.share(x, midpoint, width)
        return _binomial(p, hits, counts)

    mode, cells = posterior(log_likelihood, x)
    if log_likelihood(*mode) - _binomial(np.full(len(x), guess_rate), hits, counts) < _ABOVE_CHANCE:
        return PsychometricFit(*data, problem="the answers do not rise above chance")
    rises = log_likelihood(*mode) - _binomial(np.full(len(x), right.mean()), hits, counts) >= _RISING
    if not rises and not fit_data.is_a_staircase(shown, right):
        return PsychometricFit(*data, problem="the answers are not clearly better at the higher levels")
    caveat = "" if rises else "assuming, as the staircase did, that higher levels are easier"
    fit = PsychometricFit(*data, *mode, caveat=caveat, _cells=cells)
    deviance, p_value = _goodness(fit)
    return replace(fit, deviance=deviance, p_value=p_value)


def _pooled(x: Array, right: Array, most: int) -> tuple[Array, Array, Array]:
    """Rising levels with their right answers and trials. Past ``most`` levels, close neighbours are pooled."""
    distinct, group = np.unique(x, return_inverse=True)
    if len(distinct) > most:
        edges = np.union1d(np.quantile(x, np.linspace(0, 1, most // 2)), np.linspace(x.min(), x.max(), most // 2))
        group = np.unique(np.digitize(x, edges), return_inverse=True)[1]
    counts = np.bincount(group)
    return np.bincount(group, x) / counts, np.bincount(group, right), counts


def _binomial(p: Array, hits: Array, counts: Array) -> Array:
    p = np.clip(p, 1e-12, 1 - 1e-12)
    wrong = counts > hits
    return np.log(p) @ hits + np.log1p(-p[..., wrong]) @ (counts - hits)[wrong]


def level_groups(levels: Array) -> Array:
    """For each trial, the index of its level, or where there are over ten, of its tenth of the trials."""
    distinct, group = np.unique(levels, return_inverse=True)
    if len(distinct) <= _GROUPS:
        return group
    edges = np.quantile(levels, np.arange(1, _GROUPS) / _GROUPS)
    return np.unique(np.digitize(levels, edges), return_inverse=True)[1]


def _goodness(fit: PsychometricFit) -> tuple[float, float]:
    """The deviance over groups of levels, and its p."""
    group = level_groups(fit.levels)
    counts = np.bincount(group)
    hits = np.bincount(group, fit.correct)
    expected_hits = np.bincount(group, fit.predict(fit.levels))
    expected_misses = np.maximum(counts - expected_hits, 1e-12)
    terms = special.rel_entr(hits, expected_hits) + special.rel_entr(counts - hits, expected_misses)
    deviance = 2 * float(terms.sum())
    df = len(counts) - 2
    return deviance, float(special.chdtrc(df, max(deviance, 0))) if df > 0 else math.nan
