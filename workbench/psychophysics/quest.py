"""QUEST, the Bayesian staircase of Watson and Pelli (1983)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.numerics import Array
from workbench.psychophysics.crossing import percent
from workbench.psychophysics.estimate import Estimate, Status

MAX_GRID = 1_000_000
_ODDS_AGAINST_GUESSING = 3


def slope_to_beta(slope: float, criterion: float, guess_rate: float) -> float:
    """The β of a `Quest` whose proportion correct rises this much per log₁₀ unit at its threshold."""
    hazard = -math.log((1 - criterion) / (1 - guess_rate))
    return slope / ((1 - criterion) * hazard * math.log(10))


def _checked_answer(correct: object) -> bool:
    if not isinstance(correct, int | float | np.number | np.bool_) or correct not in (0, 1):
        raise ValueError(f"correct must be True or False, not {correct!r}. Leave out a trial that has no answer.")
    return bool(correct)


class Quest:
    """A posterior over the threshold T, and the level that will teach most about it.

    Levels are on a log axis, and higher is easier. The psychometric function is

        p(x) = δg + (1 − δ)(1 − (1 − g) exp(−10^(β(x − T + ε))))

    with ε set so that p(T) is the criterion.

    Parameters
    ----------
    prior_mean, prior_sd
        The Gaussian prior over T.
    beta
        The slope β. The intervals are only as honest as this value.
    criterion
        The proportion correct that defines the threshold.
    lapse_rate, guess_rate
        δ and g.
    grain, span
        The step and the whole width of the grid of thresholds, which is centred on the prior's mean.
    limits
        The lowest and highest level that can be shown. By default, the ends of the grid.

    Examples
    --------
    >>> quest = Quest(prior_mean=0, prior_sd=1, beta=0.7)
    >>> quest.update(quest.next_level(), correct=True)
    >>> quest.mean < 0
    True
    """

    def __init__(
        self,
        prior_mean: float,
        prior_sd: float,
        beta: float,
        criterion: float = 0.75,
        lapse_rate: float = 0.01,
        guess_rate: float = 0.5,
        grain: float = 0.01,
        span: float = 5,
        *,
        limits: tuple[float, float] | None = None,
    ) -> None:
        self._prior_mean = checks.number("prior_mean", prior_mean)
        self._beta = checks.positive("beta", beta)
        self._lapse = checks.number("lapse_rate", lapse_rate, 0, 0.5)
        self._guess = checks.number("guess_rate", guess_rate, 0, 0.99)
        self._grain = checks.positive("grain", grain)
        ceiling = 1 - self._lapse * (1 - self._guess)
        self._criterion = checks.between("criterion", criterion, self._guess, ceiling)
        self._hazard_at_threshold = -math.log((ceiling - criterion) / (1 - self._lapse) / (1 - self._guess))

        steps = checks.positive("span", span) / grain
        if not 2 <= steps <= MAX_GRID:
            raise ValueError(f"span / grain must be from 2 to {MAX_GRID:,} grid steps, not {steps:g}.")
        half = math.ceil(steps / 2 - 1e-9)
        offsets = grain * np.arange(-half, half + 1)
        self._grid = prior_mean + offsets
        self._log_posterior = -0.5 * (offsets / checks.positive("prior_sd", prior_sd)) ** 2
        self._limits = self._checked_limits(limits)
        self._quantile_order = self._most_informative_quantile()
        self._trials = 0
        self._normalise()
        self._log_odds_against_guessing = 0.0

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and highest level that can be shown."""
        return self._limits

    def next_level(self) -> float:
        """The level to show: first the prior's mean, then Psychtoolbox's quantile of the posterior.

        Returns
        -------
        float
            On the log axis, and within the limits.
        """
        level = self.quantile(self._quantile_order) if self._trials else self._prior_mean
        return min(max(level, self._limits[0]), self._limits[1])

    def update(self, level: float, correct: bool) -> None:
        """Take in one trial.

        Parameters
        ----------
        level
            What was shown, on the log axis. It is rounded to the grain, as Psychtoolbox does.
        correct
            Whether the answer was right.
        """
        self._take_in(np.array([checks.number("level", level)]), np.array([_checked_answer(correct)]))

    def update_all(self, levels: ArrayLike, correct: ArrayLike) -> None:
        """Take in many trials at once.

        Parameters
        ----------
        levels, correct
            What `update` takes, for each trial.
        """
        shown = checks.finite_array("levels", levels)
        answers = np.asarray(correct)
        if shown.ndim != 1 or answers.shape != shown.shape:
            raise ValueError(
                f"levels and correct must each have one value a trial, not {shown.shape} and {answers.shape}."
            )
        self._take_in(shown, np.array([_checked_answer(answer) for answer in answers.tolist()], bool))

    def _take_in(self, levels: Array, correct: Array) -> None:
        rounded = self._prior_mean + self._grain * np.rint((levels - self._prior_mean) / self._grain)
        wrong = self._error_rate(rounded[:, None] - self._grid)
        self._log_posterior += np.log(np.maximum(np.where(correct[:, None], 1 - wrong, wrong), 1e-300)).sum(axis=0)
        self._trials += len(levels)
        hits = int(correct.sum())
        as_guesses = hits * math.log(max(self._guess, 1e-300)) + (len(levels) - hits) * math.log1p(-self._guess)
        self._log_odds_against_guessing += self._normalise() - as_guesses

    @property
    def mean(self) -> float:
        """The posterior mean of the threshold."""
        return float(self._posterior @ self._grid)

    @property
    def sd(self) -> float:
        """The posterior standard deviation of the threshold."""
        return math.sqrt(self._posterior @ (self._grid - self.mean) ** 2)

    @property
    def interval(self) -> tuple[float, float]:
        """The central 95% of the posterior."""
        return self.quantile(0.025), self.quantile(0.975)

    def quantile(self, order: float) -> float:
        """A quantile of the posterior.

        Parameters
        ----------
        order
            A share, from 0 to 1.

        Returns
        -------
        float
            The level, on the log axis, below which that share lies.
        """
        return float(np.interp(checks.number("order", order, 0, 1), self._cumulative, self._grid))

    def estimate(self) -> Estimate:
        """The threshold.

        Returns
        -------
        Estimate
            The posterior's mean and interval on the log axis, or the reason why these trials give none.
        """
        if not self._trials:
            return Estimate.unknown("no trials yet")
        # A posterior that is pressed against an end of the grid has its mean inside it all the same.
        mode = self._grid[self._posterior.argmax()]
        if max(self.mean, mode) >= self._limits[1]:
            return Estimate.unknown(
                f"never reached {percent(self._criterion)} correct within the staircase's range", Status.NEVER_REACHED
            )
        if min(self.mean, mode) <= self._limits[0]:
            return Estimate.unknown("below the lowest level of the staircase's range", Status.BELOW_RANGE)
        if self._log_odds_against_guessing < math.log(_ODDS_AGAINST_GUESSING):
            return Estimate.unknown("the answers so far could be guesses")
        return Estimate(self.mean, self.interval)

    def _error_rate(self, above_threshold: Array) -> Array:
        hazard = self._hazard_at_threshold * np.exp(np.minimum(math.log(10) * self._beta * above_threshold, 50))
        return (1 - self._guess) * (self._lapse + (1 - self._lapse) * np.exp(-np.minimum(hazard, 700)))

    def _normalise(self) -> float:
        """Make the posterior sum to 1. The log of its sum until now is that of the latest answers' probability."""
        top = self._log_posterior.max()
        weights = np.exp(np.maximum(self._log_posterior - top, -700))
        total = weights.sum()
        self._log_posterior -= top + math.log(total)
        self._posterior = weights / total
        self._cumulative = self._posterior.cumsum()
        return float(top + math.log(total))

    def _most_informative_quantile(self) -> float:
        """Pelli's (1987) order: were the function a step, a trial there would carry the most information."""
        span = self._grid[-1] - self._grid[0]
        low, high = np.clip(1 - self._error_rate(np.array([-span, span])), 1e-15, 1 - 1e-15)
        if high - low < 1e-6:
            return 0.5
        entropy_low, entropy_high = (-p * math.log(p) - (1 - p) * math.log(1 - p) for p in (low, high))
        best = 1 / (1 + math.exp((entropy_high - entropy_low) / (high - low)))
        return float((best - low) / (high - low))

    def _checked_limits(self, limits: tuple[float, float] | None) -> tuple[float, float]:
        first = float(self._grid[0])
        last = float(self._grid[-1])
        if limits is None:
            return first, last
        ends = checks.finite_array("limits", limits)
        if ends.shape != (2,) or not first - 1e-9 <= ends[0] < ends[1] <= last + 1e-9:
            raise ValueError(f"limits must be a rising pair within the grid, {first:g} to {last:g}. Widen span.")
        return max(float(ends[0]), first), min(float(ends[1]), last)
