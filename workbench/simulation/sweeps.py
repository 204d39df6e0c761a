"""Thresholds for every combination of tasks, observers and view conditions."""

import warnings
from collections.abc import Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

import pandas as pd

from workbench import checks
from workbench.parallel import in_order
from workbench.progress import progress_bar
from workbench.psychophysics.estimate import Estimate
from workbench.simulation.asking import alone, settled
from workbench.simulation.observer_parameters import parameters
from workbench.simulation.observers import check_observer, classes_in, listed, offered
from workbench.simulation.protocols import Observer, ObserverError, Task, TaskError, Views
from workbench.simulation.sources import MAX_TRIALS, TrialSet, source_of
from workbench.simulation.tables import MEASURED, SweepTable
from workbench.simulation.tasks import check_task
from workbench.simulation.thresholds import CRITERION, MIN_TRIALS, thresholds_on

Cells = dict[str, object]
"""Some or all of a row of the table, by column."""
Tasks = Task | Iterable[Task] | Mapping[Hashable, Task] | Mapping[int, Task] | Mapping[str, Task]

_LEADING = ("task", "kind", "observer")
_QUICK_TRIALS_PER_CHUNK = 512_000


def sweep(
    tasks: Tasks,
    observers: Observer | Iterable[Observer],
    views: Views = None,
    trials: int = 2000,
    seed: int = 0,
    executor: Executor | None = None,
    *,
    criterion: float = CRITERION,
    progress: bool = True,
) -> pd.DataFrame:
    """The `threshold` of every observer on every task, in every view condition.

    Parameters
    ----------
    tasks
        A task, a sequence of them, or a mapping from names to them.
    observers
        An observer or a sequence of them.
    views
        The name of a condition, several names, or a mapping from names to anything that `threshold` takes as views.
        By default, each task's own: for wires, "learned" and "novel".
    trials
        For each threshold.
    seed
        Fixes the trials, which are the same for every observer.
    executor
        Where the work runs: by default, on threads over the local cores. The numbers do not depend on it.
    criterion
        The proportion correct, between chance and 1.
    progress
        Whether to show a bar, once half a second has passed.

    Returns
    -------
    DataFrame
        A row each: `task` (its position or name), a wire's `kind`, `observer`, a column for each parameter, `views`,
        `threshold` in the task's unit, its 95% interval `low` and `high`, and the `reason` if there is none. Then
        the `criterion`, the task's parameters, `trials`, `seed` and `version`. Its ``plot()`` draws them.
        If you interrupt it, it warns and returns the rows that were finished. If a task or an observer fails, the
        error's ``rows`` attribute has them.

    Examples
    --------
    >>> from workbench import AffineIdeal, Wire, WireTask
    >>> table = sweep(WireTask(Wire.random(seed=1)), [AffineIdeal(gamma=0.1, m=m) for m in (1, 20)])
    >>> table[["m", "views"]].values.tolist()
    [[1, 'learned'], [20, 'learned'], [1, 'novel'], [20, 'novel']]
    """
    plan = Sweep(tasks, observers, views, trials, seed, criterion)
    rows: list[Cells] = []
    try:
        bar = progress_bar(len(plan), progress, unit=" thresholds")
        with bar, closing(plan.run(executor)) as parts:
            for part in parts:
                rows += part
                bar.update(len(part))
    except KeyboardInterrupt:
        warnings.warn(f"Interrupted: the table has {len(rows):,} of {len(plan):,} rows.", stacklevel=2)
    except (ObserverError, TaskError) as error:
        error.rows = SweepTable(plan.table(rows))  # type: ignore[union-attr]
        raise
    return SweepTable(plan.table(rows))


class _Block(NamedTuple):
    """A task in one condition, and the cells that all of its rows share."""

    task: Task
    views: Views
    seed: int
    cells: Cells


class Sweep:
    """A checked sweep, which can be run a part at a time. It takes what `sweep` does, or a seed for each task."""

    def __init__(
        self,
        tasks: Tasks,
        observers: Observer | Iterable[Observer],
        views: Views = None,
        trials: int = 2000,
        seed: int | Mapping[int, int] = 0,
        criterion: float = CRITERION,
    ) -> None:
        named = tasks if isinstance(tasks, Mapping) else dict(enumerate(listed(tasks)))
        self._observers = [check_observer(observer) for observer in listed(observers)]
        self._trials = checks.integer("trials", trials, MIN_TRIALS, MAX_TRIALS)
        self._criterion = checks.between("criterion", criterion, 0, 1)
        self._blocks: list[_Block] = []
        for name, task in named.items():
            own_seed = checks.integer("seed", seed[name] if isinstance(seed, Mapping) else seed, 0)  # type: ignore[index]
            self._blocks += self._blocks_of(name, check_task(task), views, own_seed)
        for name, given in {"tasks": named, "observers": self._observers, "views": self._blocks}.items():
            if not given:
                raise ValueError(f"{name} is empty, so there is nothing to sweep.")
        shared = dict.fromkeys(name for block in self._blocks for name in block.cells)
        self._leading = [name for name in _LEADING if name in shared or name == "observer"]
        self._trailing = ["views", *MEASURED, *(name for name in shared if name not in (*_LEADING, "views"))]

    def __len__(self) -> int:
        return len(self._blocks) * len(self._observers)

    def run(self, executor: Executor | None = None) -> Generator[list[Cells], None, None]:
        """Yield the rows in order as they are finished. Closing the generator cancels the rest."""
        groups = [(group, [self._described(observer) for observer in group]) for group in self._groups()]
        work = [(block, group, described) for block in self._blocks for group, described in groups]
        chunks = (
            (block.task, group, block.views, self._trials, block.seed, self._criterion) for block, group, _ in work
        )
        with closing(in_order(_thresholds, chunks, executor)) as results:
            for (block, _, described), (estimates, filled_in) in zip(work, results, strict=True):
                shared = block.cells | self._named_apart(filled_in)
                yield [
                    observer | shared | _measured(found) for observer, found in zip(described, estimates, strict=True)
                ]

    def table(self, rows: Sequence[Cells]) -> pd.DataFrame:
        """Its rows as a table, with the observers' parameters in the middle."""
        table = pd.DataFrame(rows)
        middle = [name for name in table if name not in self._leading + self._trailing]
        return table.reindex(columns=[*self._leading, *middle, *self._trailing])

    def _blocks_of(self, name: Hashable, task: Task, views: Views, seed: int) -> Iterator[_Block]:
        for condition, given in _conditions(task, views).items():
            record = source_of(task, given).record(self._trials, seed)
            yield _Block(task, given, seed, {"task": name, "views": condition, "criterion": self._criterion, **record})

    def _groups(self) -> Iterator[list[Observer]]:
        """Observers that share a chunk: one each, unless their class searches for many at once."""
        for _, same_class in groupby(self._observers, type):
            group = list(same_class)
            size = max(1, _QUICK_TRIALS_PER_CHUNK // self._trials) if offered(group[0], "search_curves") else 1
            yield from (group[start : start + size] for start in range(0, len(group), size))

    def _described(self, observer: Observer) -> Cells:
        names = [kind.__name__ for kind in classes_in(observer)]
        nested = "(".join(names) + ")" * (len(names) - 1)
        return {"observer": nested, **self._named_apart(parameters(observer))}

    def _named_apart(self, of_observer: Cells) -> Cells:
        taken = {*_LEADING, *self._trailing}
        return {f"observer_{name}" if name in taken else name: value for name, value in of_observer.items()}


def _conditions(task: Task, views: Views) -> Mapping[Hashable, Views]:
    """The views to test, by the name that the table gives them."""
    if isinstance(views, Mapping):
        return views
    own = getattr(task, "view_conditions", None)
    if views is None:
        return {name: name for name in own} if own else {"": None}
    return {checks.choice("views", name, own) if own else name: name for name in listed(views)}


def _thresholds(
    task: Task, group: list[Observer], views: Views, trials: int, seed: int, criterion: float
) -> tuple[list[Estimate], Cells]:
    """A chunk's thresholds, and any parameter that its observer works out from the task."""
    with alone(type(task), *classes_in(group[0])):
        filled_in = parameters(settled(task, group[0])) if len(group) == 1 else {}
        return list(thresholds_on(TrialSet(source_of(task, views), trials, seed), group, criterion)), filled_in


def _measured(found: Estimate) -> Cells:
    return {"threshold": found.value, "low": found.interval[0], "high": found.interval[1], "reason": found.reason}
