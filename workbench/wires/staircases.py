"""A QUEST staircase on the distractor's noise, run by a model observer."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.quest import Quest
from workbench.wires.observers.protocol import (
    Observer,
    begin_run,
    check_observer,
    dimensions,
    prefers_target,
    run_length,
)
from workbench.wires.task import TARGET_SD, WireTask, check_task
from workbench.wires.trials import BATCH, Trials, check_views
from workbench.wires.wire import SEGMENT_LENGTH

if TYPE_CHECKING:
    import pandas as pd


def level_to_sd(level: Any, target_sd: float) -> Any:
    """σ_d at the staircase's level x = log₁₀(σ_d² − σ_t²), an axis on which σ_d always exceeds σ_t."""
    return (target_sd**2 + 10.0**level) ** 0.5


def model_quest(task: WireTask) -> Quest:
    """QUEST for model observers, whose slopes on this axis are 0.6 to 1.0.

    With the customary β = 3.5, the 95% intervals would hold the true threshold a third of the time.
    At the paper's sizes the prior is −0.7 ± 1 and levels run from −2.5 to 1.5. The low end follows the
    target's noise, which sets the best thresholds, and the high end the wire's size, which sets the worst.
    """
    noise, size = task.target_sd / TARGET_SD, round(task.wire.segment_length / SEGMENT_LENGTH, 2)
    low, high = -2.5 + 2 * math.log10(noise), 1.5 + 2 * math.log10(max(noise, size))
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

    Examples
    --------
    >>> from workbench import AffineIdeal, Wire
    >>> run = staircase(WireTask(Wire.random(seed=1)), AffineIdeal(), "learned")
    >>> len(run.trials), round(run.threshold.value, 1)
    (120, 0.4)
    """
    drawn = Trials(check_task(task), check_views(task, views), checks.integer("trials", trials, 1, BATCH), seed)
    rng, quest, seen = drawn.observer_rng(), model_quest(task), dimensions(check_observer(observer))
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
        rows.append((level, correct, quest.mean, *quest.interval))
    levels, answers, *posterior = np.array(rows).T
    columns = {
        "trial": np.arange(1, trials + 1),
        "level": levels,
        "distractor_sd": level_to_sd(levels, task.target_sd),
        "correct": answers.astype(bool),
        **dict(zip(("estimate", "low", "high"), level_to_sd(np.array(posterior), task.target_sd), strict=True)),
    }
    return Staircase(quest.estimate().map(lambda level: level_to_sd(level, task.target_sd)), columns, drawn)
