"""Thresholds for every combination of tasks, observers and view conditions."""

import warnings
from collections.abc import Generator, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from itertools import groupby
from typing import Any

import pandas as pd

from workbench import checks
from workbench.parallel import in_order
from workbench.progress import progress_bar
from workbench.psychophysics.estimate import Estimate
from workbench.wires.observers.parameters import parameters
from workbench.wires.observers.protocol import (
    Observer,
    ObserverError,
    alone,
    check_observer,
    class_names,
    listed,
    offers,
    settled,
)
from workbench.wires.task import WireTask, check_task
from workbench.wires.thresholds import MIN_TRIALS, thresholds_on
from workbench.wires.trials import MAX_TRIALS, TrialSet, check_views
from workbench.wires.views import CONDITIONS

Row = dict[str, Any]

_BEFORE = ["task", "kind", "observer"]
_AFTER = ["views", "threshold", "low", "high", "reason"]
_QUICK_TRIALS_PER_CHUNK = 512_000


def sweep(
    tasks: Any,
    observers: Any,
    views: Any = CONDITIONS,
    trials: int = 2000,
    seed: int = 0,
    executor: Executor | None = None,
    *,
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
        "learned", "novel", both, or a mapping from names to anything that `threshold` takes as views.
    executor
        Where the work runs: by default, on threads over the local cores. The numbers do not depend on it.
    progress
        Whether to show a bar, once half a second has passed.

    Returns
    -------
    DataFrame
        A row each: `task` (its position or name), `kind`, `observer`, a column for each parameter, `views`,
        `threshold` in cm, its 95% interval `low` and `high`, and the `reason` if there is no threshold.
        If you interrupt it, it warns and returns the rows that were finished. If an observer fails, the
        error's ``rows`` attribute has them.

    Examples
    --------
    >>> from workbench import AffineIdeal, Wire
    >>> table = sweep(WireTask(Wire.random(seed=1)), [AffineIdeal(gamma=0.1, m=m) for m in (1, 20)])
    >>> table[["m", "views"]].values.tolist()
    [[1, 'learned'], [20, 'learned'], [1, 'novel'], [20, 'novel']]
    """
    plan = Sweep(tasks, observers, views, trials, seed)
    rows: list[Row] = []
    try:
        bar = progress_bar(len(plan), progress, unit=" thresholds")
        with bar, closing(plan.run(executor)) as parts:
            for part in parts:
                rows += part
                bar.update(len(part))
    except KeyboardInterrupt:
        warnings.warn(f"Interrupted: the table has {len(rows):,} of {len(plan):,} rows.", stacklevel=2)
    except ObserverError as error:
        error.rows = as_table(rows)  # type: ignore[attr-defined]
        raise
    return as_table(rows)


def as_table(rows: Sequence[Row]) -> pd.DataFrame:
    """Rows of a sweep as a table, with the observers' parameters in the middle."""
    table = pd.DataFrame(rows)
    return table.reindex(columns=[*_BEFORE, *(name for name in table if name not in _BEFORE + _AFTER), *_AFTER])


class Sweep:
    """A checked sweep, which can be run a part at a time. It takes what `sweep` does, or a seed for each task."""

    def __init__(self, tasks: Any, observers: Any, views: Any = CONDITIONS, trials: int = 2000, seed: Any = 0) -> None:
        named = tasks if isinstance(tasks, Mapping) else dict(enumerate(listed(tasks)))
        self._tasks = {name: check_task(task) for name, task in named.items()}
        self._observers = [check_observer(observer) for observer in listed(observers)]
        if not isinstance(views, Mapping):
            views = {checks.choice("views", name, CONDITIONS): name for name in listed(views)}
        self._views = dict(views)
        self._trials = checks.integer("trials", trials, MIN_TRIALS, MAX_TRIALS)
        seeds = seed if isinstance(seed, Mapping) else dict.fromkeys(self._tasks, seed)
        self._seeds = {name: checks.integer("seed", seeds[name], 0) for name in self._tasks}
        for name, given in {"tasks": self._tasks, "observers": self._observers, "views": self._views}.items():
            if not given:
                raise ValueError(f"{name} is empty, so there is nothing to sweep.")
        for condition in self._views.values():
            check_views(next(iter(self._tasks.values())), condition)

    def __len__(self) -> int:
        return len(self._tasks) * len(self._observers) * len(self._views)

    def run(self, executor: Executor | None = None) -> Generator[list[Row], None, None]:
        """Yield the rows in order as they are finished. Closing the generator cancels the rest."""
        groups = [(group, [_describe(observer) for observer in group]) for group in self._groups()]
        places = [(task, views, group) for task in self._tasks for views in self._views for group in groups]
        chunks = (
            (self._tasks[task], group[0], self._views[views], self._trials, self._seeds[task])
            for task, views, group in places
        )
        with closing(in_order(_thresholds, chunks, executor)) as results:
            for (task, views, (_, described)), (estimates, filled_in) in zip(places, results, strict=True):
                place = {"task": task, "kind": self._tasks[task].wire.kind, "views": views}
                yield [
                    place | observer | filled_in | _columns(found)
                    for observer, found in zip(described, estimates, strict=True)
                ]

    def _groups(self) -> Iterator[list[Observer]]:
        """Observers that share a chunk: one each, unless their class searches for many at once."""
        for _, same_class in groupby(self._observers, type):
            group = list(same_class)
            size = max(1, _QUICK_TRIALS_PER_CHUNK // self._trials) if offers(group[0], "search_curves") else 1
            yield from (group[start : start + size] for start in range(0, len(group), size))


def _thresholds(
    task: WireTask, group: list[Observer], views: Any, trials: int, seed: int
) -> tuple[list[Estimate], Row]:
    """A chunk's thresholds, and any parameter that its observer works out from the task."""
    with alone(group[0]):
        filled_in = _describe(settled(task, group[0])) if len(group) == 1 else {}
        return list(thresholds_on(TrialSet(task, views, trials, seed), group)), filled_in


def _describe(observer: Observer) -> Row:
    names = class_names(observer)
    found = {
        f"observer_{key}" if key in _BEFORE + _AFTER else key: value for key, value in parameters(observer).items()
    }
    return {"observer": "(".join(names) + ")" * (len(names) - 1), **found}


def _columns(found: Estimate) -> Row:
    return {"threshold": found.value, "low": found.interval[0], "high": found.interval[1], "reason": found.reason}
