"""A QUEST staircase on the log of a task's signal, run by a model observer."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.psychophysics.axes import Axis
from workbench.psychophysics.crossing import percent
from workbench.psychophysics.estimate import Z_95, Estimate
from workbench.psychophysics.known_shape import Shape, running_intervals
from workbench.psychophysics.quest import Quest, slope_to_beta
from workbench.results import Result
from workbench.simulation.observers import briefly
from workbench.simulation.protocols import Observer, Task, Views
from workbench.simulation.sources import BATCH, TrialSet, TrialSource, source_of
from workbench.simulation.thresholds import CRITERION, threshold

if TYPE_CHECKING:
    import pandas as pd

TYPICAL_BETA = 0.6
"""On the log signal, an ideal observer's slope is about this, and not the 3.5 that is customary for people."""
_TYPICAL_RISE = 4
"""The decades of signal over which such a curve goes from chance to all right."""
_BETAS = (0.2, 200)
_LONG_RUN_TRIALS = 2000
_SHAPE_OFFSETS = np.array([-2.5, -1.4, -0.6, 0, 0.6, 1.4, 2.5])
"""In log₁₀ signal from the threshold, for a curve of the typical slope."""
_SHAPE_TRIALS = 1000


@dataclass(frozen=True, eq=False)
class Staircase(Result):
    """One run of a staircase.

    Attributes
    ----------
    threshold, criterion
        The level, in the task's unit, for that proportion correct.
    long_run
        The same from `threshold`, on 2,000 trials.
    observer, views
        Who ran it, and the name of the view condition if it has one.
    record
        The task's parameters, the trials, the seed and the version.
    axis, columns
        What the levels measure, and the arrays of `trials` by name.
    """

    threshold: Estimate
    criterion: float
    long_run: Estimate = field(repr=False)
    observer: str
    views: str
    record: Mapping[str, object]
    axis: Axis = field(repr=False)
    columns: dict[str, Array] = field(repr=False)
    _trial_at: Callable[[int, float], tuple[Array, Array]] = field(repr=False)

    @cached_property
    def trials(self) -> "pd.DataFrame":
        """A row for each trial, with the `record`.

        `trial` counts from 1, and `level` is what was shown. For wires that is `distractor_sd`, and `level` is
        log₁₀(σ_d² − σ_t²). `estimate`, `low` and `high` are the threshold and its 95% interval after that trial's
        answer, `correct`.
        """
        from workbench.simulation.tables import RecordedTable  # pandas takes as long to import as a lab to draw.

        return RecordedTable({**self.columns, **self.record})

    def shown(self, index: int) -> tuple[Array, int]:
        """One trial again.

        Parameters
        ----------
        index
            Its position, counting from 0.

        Returns
        -------
        stimuli, answer
            What the observer saw, and the index of the right alternative.
        """
        index = range(len(self.columns["trial"]))[index]
        stimuli, answers = self._trial_at(index, float(self.columns[self.axis.name][index]))
        return stimuli[0], int(answers[0])

    def __str__(self) -> str:
        correct = self.columns["correct"]
        views = f" on {self.views} views" if self.views else ""
        return (
            f"Staircase of {self.observer}{views}: {correct.sum()} of {len(correct)} trials right, "
            f"seed {self.record['seed']}\n{self.axis.label} for {percent(self.criterion)} correct: {self.threshold}"
        )


def staircase(
    task: Task,
    observer: Observer,
    views: Views = None,
    trials: int = 120,
    seed: int = 0,
    *,
    criterion: float = CRITERION,
) -> Staircase:
    """Run an observer through a QUEST staircase, as a person would be. Ties are settled at random.

    The estimate is QUEST's. A run cannot show how steep the observer's curve is, or whether it levels off, so for
    the interval that shape is simulated apart. An observer that never reaches the criterion there gets no threshold.

    Parameters
    ----------
    task, observer, views
        As in `threshold`.
    trials
        Up to 6,000.
    seed
        Fixes the trials.
    criterion
        The proportion correct that the staircase closes in on, between chance and 0.99.

    Returns
    -------
    Staircase
        With its ``threshold``, a table of its ``trials``, and ``plot()``.

    Examples
    --------
    >>> from workbench import AffineIdeal, Wire, WireTask
    >>> run = staircase(WireTask(Wire.random(seed=1)), AffineIdeal(), "learned")
    >>> len(run.trials), round(run.threshold, 1)
    (120, 0.4)
    """
    checks.integer("trials", trials, 1, BATCH)
    long_run = threshold(task, observer, views, _LONG_RUN_TRIALS, seed, criterion=criterion)
    return staircase_given(long_run, task, observer, views, trials, seed, criterion)


def staircase_given(
    long_run: Estimate,
    task: Task,
    observer: Observer,
    views: Views,
    trials: int,
    seed: int,
    criterion: float = CRITERION,
) -> Staircase:
    """`staircase`, for a caller that already has the observer's `threshold`."""
    source = source_of(task, views)
    axis = source.axis
    alternatives = source.alternatives(observer)
    beta = source.usual_slope or _piloted_beta(long_run, axis, criterion, 1 / alternatives)
    quest = spanning_quest(source.staircase_range, beta, criterion, 1 / alternatives)
    batch = source.batch(trials, seed)
    rng = batch.observer_rng()
    luck = rng.random(trials)
    run = batch.run(observer, rng)

    places, means = np.empty((2, trials))
    correct = np.empty(trials, bool)
    for trial in range(trials):
        places[trial] = place = quest.next_level()
        shown = batch.one(trial, float(axis.level(10.0**place)), observer, alternatives)
        correct[trial] = luck[trial] < run.credit(*shown)[0]
        quest.update(place, correct[trial])
        means[trial] = quest.mean

    shape = _shape(source, observer, seed, long_run, criterion, beta)
    lows, highs = _intervals(shape, quest.limits, places, correct, beta)
    log_signals = np.array([places, means, np.minimum(lows, means), np.maximum(highs, means)])
    levels, estimates, lows, highs = axis.level(10.0**log_signals)
    # A task that has no name of its own for its levels gets them as "level", in place of the staircase's logs.
    columns = {"trial": np.arange(1, trials + 1), "level": places} | {axis.name: levels}
    columns |= {"correct": correct, "estimate": estimates, "low": lows, "high": highs}
    whole_run = Estimate(float(estimates[-1]), (float(lows[-1]), float(highs[-1])))
    found = next((each for each in (long_run, quest.estimate()) if not each.known), whole_run)
    return Staircase(
        found.on(axis, (criterion, 1 / alternatives)),
        criterion,
        long_run,
        briefly(observer),
        source.condition,
        source.record(trials, seed),
        axis,
        columns,
        partial(batch.one, observer=observer, alternatives=alternatives),
    )


def spanning_quest(
    limits: tuple[float, float],
    beta: float,
    criterion: float,
    chance: float,
    lapse_rate: float = 0.01,
    vagueness: float = 1,
) -> Quest:
    """QUEST whose prior spans a range of log signals in four standard deviations, or is vaguer by a factor."""
    low, high = limits
    width = _doubt(limits, beta)
    return Quest(
        prior_mean=low + 0.45 * (high - low),
        prior_sd=vagueness * width / 4,
        beta=beta,
        criterion=criterion,
        lapse_rate=lapse_rate,
        guess_rate=chance,
        grain=max(min(0.01, 0.02 / beta), width / 20_000),
        span=1.25 * width,
        limits=limits,
    )


def _doubt(limits: tuple[float, float], beta: float) -> float:
    """The width that a prior is to span. One that was narrower than the curve's own rise would outweigh the answers."""
    low, high = limits
    return max(high - low, _TYPICAL_RISE * (TYPICAL_BETA / beta))


def _piloted_beta(long_run: Estimate, axis: Axis, criterion: float, chance: float) -> float:
    """A long run's interval spans a known rise in the proportion correct, and so gives the curve's slope."""
    low, high = long_run.interval
    if not axis.floor < low < high < math.inf:
        return TYPICAL_BETA
    rise = 2 * Z_95 * math.sqrt(criterion * (1 - criterion) / _LONG_RUN_TRIALS)
    slope = rise / math.log10(axis.signal(high) / axis.signal(low))
    return float(np.clip(slope_to_beta(slope, criterion, chance), *_BETAS))


def _shape(
    source: TrialSource, observer: Observer, seed: int, long_run: Estimate, criterion: float, beta: float
) -> Shape:
    """The observer's curve about its own threshold. Without one, it is flat, and the trials bound nothing."""
    offsets = _SHAPE_OFFSETS * (TYPICAL_BETA / beta)
    proportions = np.full(len(offsets), criterion)
    if long_run.known:
        away = offsets != 0
        signals = source.axis.signal(long_run.value) * 10.0 ** offsets[away]
        levels = source.axis.level(signals).clip(*source.limits)
        proportions[away] = TrialSet(source, _SHAPE_TRIALS, seed).proportions(observer, levels.tolist())
    return Shape(offsets, proportions)


def _intervals(shape: Shape, limits: tuple[float, float], places: Array, correct: Array, beta: float) -> Array:
    """The low and the high end after each trial. An end outside the staircase's range is open.

    The prior is twice as wide as QUEST's, which would hold a shallow observer's interval below its threshold.
    """
    low, high = limits
    middle = (low + high) / 2
    width = _doubt(limits, beta)
    thresholds = middle + 1.25 * width * np.linspace(-0.5, 0.5, 400)
    weights = np.ones(len(thresholds))
    if beta > TYPICAL_BETA:
        # A steep curve pins the threshold down more finely than that grid, so it gets points round the last level.
        reach = 2 * shape.offsets[-1]
        thresholds = np.union1d(thresholds, places[-1] + np.linspace(-reach, reach, 400))
        weights = np.gradient(thresholds)
    log_prior = np.log(weights) - 0.5 * ((thresholds - middle) / (width / 2)) ** 2
    lows, highs = running_intervals(shape, places, correct, thresholds, log_prior).T
    return np.array([np.where(lows < low, -np.inf, lows), np.where(highs > high, np.inf, highs)])
