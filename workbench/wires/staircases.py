"""A QUEST staircase on the distractor's noise, run by a model observer."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.known_shape import Shape, running_intervals
from workbench.psychophysics.quest import Quest
from workbench.wires.observers.protocol import Observer, begin_run, dimensions, prefers_target, run_length
from workbench.wires.task import NOISE_SDS, TARGET_SD, WireTask
from workbench.wires.thresholds import CRITERION, proportion_correct, threshold
from workbench.wires.trials import BATCH, Trials, check_views
from workbench.wires.wire import SEGMENT_LENGTH

if TYPE_CHECKING:
    import pandas as pd

_SHAPE_OFFSETS = np.array([-2.5, -1.4, -0.6, 0, 0.6, 1.4, 2.5])
_SHAPE_TRIALS = 1000


def level_to_sd(level: Any, target_sd: float) -> Any:
    """σ_d at the staircase's level x = log₁₀(σ_d² − σ_t²), an axis on which σ_d always exceeds σ_t."""
    return (target_sd**2 + 10.0**level) ** 0.5


def sd_to_level(distractor_sd: Any, target_sd: float) -> Any:
    """The staircase's level for a distractor noise."""
    return np.log10(distractor_sd**2 - target_sd**2)


def model_quest(task: WireTask) -> Quest:
    """QUEST for model observers, most of whose slopes on this axis are 0.6 to 1.0, and not the customary 3.5.

    At the paper's sizes the prior is −0.7 ± 1 and levels run from −2.5 to 1.5. The low end follows the
    target's noise, which sets the best thresholds, and the high end the wire's size, which sets the worst.
    """
    noise = task.target_sd / TARGET_SD
    size = round(task.wire.segment_length / SEGMENT_LENGTH, 2)
    low = -2.5 + 2 * math.log10(noise)
    high = 1.5 + 2 * math.log10(max(noise, size))
    width = high - low
    return Quest(low + 0.45 * width, width / 4, beta=0.6, span=1.25 * width, limits=(low, high))


@dataclass(frozen=True, eq=False)
class Staircase:
    """One run of a staircase.

    Attributes
    ----------
    threshold
        The distractor noise for 75% correct, in cm.
    columns
        The arrays of `trials`, by name.
    """

    threshold: Estimate
    columns: dict[str, Array] = field(repr=False)
    _drawn: Trials = field(repr=False)

    @cached_property
    def trials(self) -> "pd.DataFrame":
        """A row for each trial.

        `trial` counts from 1, `level` is log₁₀(σ_d² − σ_t²), and `distractor_sd` is σ_d. `estimate`,
        `low` and `high` are the threshold and its 95% interval after that trial's answer, `correct`.
        """
        import pandas as pd  # It takes as long to import as the first lab takes to draw.

        return pd.DataFrame(self.columns)

    def shown(self, index: int) -> tuple[Array, Array]:
        """The view (3, 3) of one trial, and its target and distractor in the viewer's frame, (2, n, 3)."""
        return self._drawn.views[index], self._drawn.pair(index, self.columns["distractor_sd"][index], 3)


def staircase(task: WireTask, observer: Observer, views: Any = "novel", trials: int = 120, seed: int = 0) -> Staircase:
    """Run an observer through a QUEST staircase of up to 6,000 trials, as a person would be.

    Ties are settled by a coin. `views` is as in `threshold`.

    The estimate is QUEST's. A run cannot show how steep the observer's curve is, or whether it levels off, so for
    the interval that shape is simulated apart. An observer that never reaches 75% there gets no threshold.

    Examples
    --------
    >>> from workbench import AffineIdeal, Wire
    >>> run = staircase(WireTask(Wire.random(seed=1)), AffineIdeal(), "learned")
    >>> len(run.trials), round(run.threshold.value, 1)
    (120, 0.4)
    """
    checks.integer("trials", trials, 1, BATCH)
    return staircase_given(threshold(task, observer, views, seed=seed), task, observer, views, trials, seed)


def staircase_given(
    long_run: Estimate, task: WireTask, observer: Observer, views: Any, trials: int, seed: int
) -> Staircase:
    """`staircase`, for a caller that already has the observer's `threshold`."""
    drawn = Trials(task, check_views(task, views), trials, seed)
    rng = drawn.observer_rng()
    quest = model_quest(task)
    seen = dimensions(observer)
    target_first, lucky = rng.random((2, trials)) < 0.5
    rows = []
    for trial in range(trials):
        if trial % run_length(observer, trials) == 0:
            choose = begin_run(task, observer, rng)
        level = quest.next_level()
        target, distractor = drawn.pair(trial, level_to_sd(level, task.target_sd), seen)[:, None]
        preference = prefers_target(choose, target, distractor, target_first[trial : trial + 1])[0]
        correct = preference > 0 if preference else lucky[trial]
        quest.update(level, correct)
        rows.append((level, correct, quest.mean))
    levels, answers, means = np.array(rows).T
    shape = _shape(task, observer, views, seed, long_run)
    lows, highs = _intervals(shape, quest.limits, levels, answers.astype(bool))
    sds = level_to_sd(np.array([levels, means, np.minimum(lows, means), np.maximum(highs, means)]), task.target_sd)
    columns = {
        "trial": np.arange(1, trials + 1),
        "level": levels,
        "distractor_sd": sds[0],
        "correct": answers.astype(bool),
        **dict(zip(("estimate", "low", "high"), sds[1:], strict=True)),
    }
    value, low, high = sds[1:, -1].tolist()
    reason = long_run.reason or quest.estimate().reason
    found = Estimate.unknown(reason) if reason else Estimate(value, (low, high))
    return Staircase(found.on(task.axis), columns, drawn)


def _shape(task: WireTask, observer: Observer, views: Any, seed: int, long_run: Estimate) -> Shape:
    """The observer's curve about its own threshold. Without one, it is flat, and the trials bound nothing."""
    if not long_run.known:
        return Shape(_SHAPE_OFFSETS, np.full(len(_SHAPE_OFFSETS), CRITERION))
    sds = level_to_sd(sd_to_level(long_run.value, task.target_sd) + _SHAPE_OFFSETS, task.target_sd)
    proportions = np.full(len(sds), CRITERION)
    away = _SHAPE_OFFSETS != 0
    proportions[away] = proportion_correct(task, observer, sds[away].clip(*NOISE_SDS), views, _SHAPE_TRIALS, seed)
    return Shape(_SHAPE_OFFSETS, proportions)


def _intervals(shape: Shape, limits: tuple[float, float], levels: Array, correct: Array) -> Array:
    """The low and the high end after each trial. An end outside the staircase's range is open.

    The prior is twice as wide as QUEST's, which would hold a shallow observer's interval below its threshold.
    """
    low, high = limits
    width = high - low
    thresholds = np.linspace(low - width / 8, high + width / 8, 400)
    log_prior = -0.5 * ((thresholds - (low + high) / 2) / (width / 2)) ** 2
    lows, highs = running_intervals(shape, levels, correct, thresholds, log_prior).T
    return np.array([np.where(lows < low, -np.inf, lows), np.where(highs > high, np.inf, highs)])
