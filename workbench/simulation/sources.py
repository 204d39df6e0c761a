"""A task as the simulator uses it: its ladder of levels, and its trials in batches.

These classes work for any task. One of ours may subclass them to be faster, and is special nowhere else.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench import __version__, checks
from workbench.numerics import Array
from workbench.parallel import check_wanted
from workbench.psychophysics.axes import Axis
from workbench.psychophysics.crossing import Search, next_index
from workbench.simulation import asking
from workbench.simulation.observer_parameters import parameters
from workbench.simulation.observers import briefly, offered, run_length
from workbench.simulation.protocols import Observer, ObserverError, Task, TaskError, Views
from workbench.simulation.tasks import TaskAxis, check_task, check_views, checked_levels, draw

BATCH = 6000
"""Trials that share their random streams. It fixes which numbers a seed gives, and holds whole runs of 120."""
MAX_TRIALS = 100_000_000
LADDER_RATIO = 1.15
"""For most observers, one step changes the proportion correct by about 0.04, which can be interpolated to 0.2%."""

Judge = Callable[[float], float]
"""The number of a batch's trials that an observer gets right, as a function of the level. A tie is shared."""

_FEWEST_STEPS = 32
_BYTES_AT_ONCE = 16_000_000
_SAMPLE_TRIALS = 7
_PIECES, _ONE_BY_ONE, _OBSERVER = range(3)


def source_of(task: object, views: Views) -> "TrialSource":
    """Check a task and a view condition."""
    checked = check_task(task)
    faster = offered(checked, "trial_source", written_for=("trials", "signal"))
    return faster(views) if faster else TrialSource(checked, views)


class TrialSource:
    """A task in one view condition."""

    def __init__(self, task: Task, views: Views) -> None:
        self.task = task
        self.views = views

    @property
    def condition(self) -> str:
        """The name of the view condition, if it has one."""
        return self.views if isinstance(self.views, str) else ""

    @cached_property
    def axis(self) -> Axis:
        """What its thresholds measure."""
        return TaskAxis.of(self.task)

    @property
    def limits(self) -> tuple[float, float]:
        """The levels that it can show."""
        return checked_levels(self.task)

    @cached_property
    def ladder(self) -> Array:
        """Where a search may measure, as distances above the axis's floor."""
        low, high = (level - self.axis.floor for level in checked_levels(self.task))
        steps = math.ceil(math.log(high / low, LADDER_RATIO) - 1e-6)
        count = max(steps, _FEWEST_STEPS) + 1
        return (low * (high / low) ** (np.arange(count) / (count - 1))).clip(low, high)

    @property
    def first_rung(self) -> float:
        """The place on the ladder that a search tries first."""
        return float(self.ladder[len(self.ladder) // 2])

    @property
    def staircase_range(self) -> tuple[float, float]:
        """A staircase's lowest and highest log₁₀ signal."""
        low, high = (math.log10(self.axis.signal(level)) for level in self.limits)
        return low, high

    @property
    def usual_slope(self) -> float | None:
        """QUEST's β on the log signal, if it is known to suit the task's observers."""
        return None

    def check_level(self, level: float) -> float:
        """Return a level that may be shown. The task is trusted with any, even outside the range that is searched."""
        return level

    def columns(self) -> dict[str, object]:
        """What a table records of the task."""
        return {f"task_{name}": value for name, value in parameters(self.task).items()}

    def record(self, trials: int, seed: int) -> dict[str, object]:
        """What a table records of a simulation."""
        return {**self.columns(), "trials": trials, "seed": seed, "version": __version__}

    def as_seen(self, stimuli: Array, observer: Observer) -> Array:
        """A copy of what this observer may see of some stimuli."""
        return np.array(stimuli)

    def alternatives(self, observer: Observer) -> int:
        """How many a trial has, which the observer's scores tell."""
        choose = asking.begin_run(self.task, observer, checks.generator(0))
        return asking.scores_of(self.task, choose, self._sample.copy()).shape[1]

    def batch(self, count: int, seed: int, number: int = 0) -> "Batch":
        """One numbered batch of a seed's trials."""
        at_once = max(1, _BYTES_AT_ONCE * _SAMPLE_TRIALS // max(self._sample.nbytes, 1))
        return RedrawnBatch(self.task, self.views, count, seed, number, at_once)

    @cached_property
    def _sample(self) -> Array:
        """A few stimuli. Drawing them twice shows whether the task keeps to the generator that it is given."""
        check_views(self.task, self.views)
        first, again = (
            draw(self.task, self.views, self.axis.floor + self.first_rung, _SAMPLE_TRIALS, checks.generator(0))
            for _ in range(2)
        )
        if first[0].dtype != object and [part.tobytes() for part in first] != [part.tobytes() for part in again]:
            raise TaskError(
                f"{type(self.task).__name__}: trials gave other trials from the same rng, so no seed could repeat a "
                "result. Draw every random number from the rng that it is given."
            )
        return first[0]


class Batch:
    """Some trials that can be shown at any level, with the same random numbers."""

    task: Task
    count: int

    def pieces(self, level: float, observer: Observer) -> Iterator[tuple[Array, Array]]:
        """All the stimuli as this observer sees them, with the right answers, in pieces that fit in memory."""
        raise NotImplementedError

    def one(self, index: int, level: float, observer: Observer, alternatives: int) -> tuple[Array, Array]:
        """A staircase's trial, as a piece of one."""
        raise NotImplementedError

    def observer_rng(self) -> np.random.Generator:
        """A generator for the observer's own randomness, which starts afresh at every call."""
        raise NotImplementedError

    def judge(self, observer: Observer) -> Judge:
        """Run an observer through the trials."""
        return lambda level: self._count_right(observer, level)

    def counts(self, observer: Observer, levels: Sequence[float]) -> Array:
        """The number that it gets right at each of some levels."""
        return np.array(list(map(self.judge(observer), levels)))

    def run(self, observer: Observer, rng: np.random.Generator) -> "ObserverRun":
        """Start an observer on the trials."""
        return ObserverRun(self.task, observer, rng, self.count)

    def searched(self, observers: Sequence[Observer], search: Search, floor: float) -> Iterator[Array]:
        """For each of some observers of one class, the points of its curve that a search needs."""
        for observer in observers:
            count_right = self.judge(observer)
            curve = np.full(len(search.levels), np.nan)
            while (index := next_index(search, curve)) >= 0:
                curve[index] = count_right(floor + float(search.levels[index])) / self.count
            yield curve

    def _count_right(self, observer: Observer, level: float) -> float:
        run = self.run(observer, self.observer_rng())
        return sum(float(run.credit(*piece).sum()) for piece in self.pieces(level, observer))


class ObserverRun:
    """An observer's way through some trials in order. It starts afresh after each of its runs."""

    def __init__(self, task: Task, observer: Observer, rng: np.random.Generator, trials: int) -> None:
        self._task = task
        self._observer = observer
        self._rng = rng
        self._length = run_length(observer, trials)
        self._left_in_run = 0

    def scores(self, stimuli: Array) -> Array:
        """Show it the next trials, and return its scores, (count, alternatives)."""
        parts = []
        start = 0
        while start < len(stimuli):
            if not self._left_in_run:
                self._choose = asking.begin_run(self._task, self._observer, self._rng)
                self._left_in_run = self._length
            shown = stimuli[start : start + self._left_in_run]
            parts.append(asking.scores_of(self._task, self._choose, shown))
            start += len(shown)
            self._left_in_run -= len(shown)
        return np.concatenate(parts)

    def credit(self, stimuli: Array, answers: Array) -> Array:
        """Show it the next trials, and return its `asking.credit` on each."""
        scores = self.scores(stimuli)
        if answers.max() >= scores.shape[1]:
            raise ObserverError(
                f"{briefly(self._observer)} scores {scores.shape[1]} alternatives, but {type(self._task).__name__} "
                f"has a right answer of {answers.max()}. Answers count from 0, and each needs a column of scores."
            )
        return asking.credit(scores, answers)


@dataclass(frozen=True)
class RedrawnBatch(Batch):
    """Any task's trials. They are drawn again at each level, from the same state of the generator."""

    task: Task
    views: Views
    count: int
    seed: int
    number: int
    at_once: int

    def pieces(self, level: float, observer: Observer) -> Iterator[tuple[Array, Array]]:
        for start in range(0, self.count, self.at_once):
            count = min(self.at_once, self.count - start)
            yield draw(self.task, self.views, level, count, self._stream(_PIECES, start))

    def one(self, index: int, level: float, observer: Observer, alternatives: int) -> tuple[Array, Array]:
        return one_trial(self.task, self.views, level, alternatives, self._stream(_ONE_BY_ONE, index))

    def observer_rng(self) -> np.random.Generator:
        return self._stream(_OBSERVER)

    def _stream(self, *purpose: int) -> np.random.Generator:
        return checks.generator(self.seed, self.number, *purpose)


def one_trial(
    task: Task, views: Views, level: float, alternatives: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """One of several, since a task that balances its answers would give the same answer to every request for one."""
    chosen = rng.integers(alternatives)
    stimuli, answers = draw(task, views, level, alternatives, rng)
    return stimuli[chosen : chosen + 1], answers[chosen : chosen + 1]


class TrialSet:
    """Any number of trials in batches. The first is kept, and the rest are drawn again when needed."""

    def __init__(self, source: TrialSource, count: int, seed: int) -> None:
        self.source = source
        self.count = checks.integer("trials", count, 1, MAX_TRIALS)
        self.seed = checks.integer("seed", seed, 0)
        self.first = source.batch(min(self.count, BATCH), self.seed)

    def batches(self) -> Iterator[Batch]:
        """Each batch in turn."""
        yield self.first
        for number, start in enumerate(range(BATCH, self.count, BATCH), 1):
            yield self.source.batch(min(BATCH, self.count - start), self.seed, number)

    def proportions(self, observer: Observer, levels: Sequence[float]) -> Array:
        """Its proportion correct at each of some levels."""
        right = np.zeros(len(levels))
        for batch in self.batches():
            check_wanted()
            right += batch.counts(observer, levels)
        return right / self.count
