"""The checks on any task and on what it gives, and the axis of its thresholds."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real
from typing import ClassVar, TypeVar, cast

import numpy as np

from workbench.numerics import Array
from workbench.parallel import check_wanted
from workbench.psychophysics.axes import Levels
from workbench.simulation.asking import alone, has_two_intervals
from workbench.simulation.observers import is_observer
from workbench.simulation.protocols import Task, TaskError, Views

Answer = TypeVar("Answer")

_MEMBERS = {
    "levels": "levels = (lowest, highest)",
    "trials": "a method trials(level, count, rng) that returns the stimuli and the right answers",
    "signal": "a method signal(level) that gives what efficiency is a ratio of, such as level**2",
}
_SIGNALS_TABULATED = 129
_WIDEST_RANGE = 1e30


def check_task(task: object) -> Task:
    """Return the argument if it has what a task needs."""
    name = type(task).__name__
    if isinstance(task, type):
        raise TypeError(f"task must be an instance, not a class. Write {task.__name__}().")
    missing = [] if hasattr(task, "levels") else ["levels"]
    missing += [method for method in ("trials", "signal") if not callable(getattr(task, method, None))]
    if not missing:
        return cast(Task, task)
    if is_observer(task):
        raise TypeError(f"{name} is an observer. The task comes first, and then the observer.")
    needs = "; and ".join(_MEMBERS[member] for member in missing)
    remedy = getattr(task, "_as_a_task", f"It needs {needs}")
    raise TypeError(f"{name} is not a task. {remedy}.")


def checked_levels(task: Task) -> tuple[float, float]:
    """Its lowest and highest level."""
    try:
        low, high = (float(level) for level in task.levels)
    except (TypeError, ValueError):
        raise _fault(task, f"levels must be a pair, (lowest, highest), not {task.levels!r:.60}") from None
    if not 0 < low < high < math.inf:
        raise _fault(
            task,
            f"levels are searched on a log axis, so they must be finite with 0 < lowest < highest, not {task.levels}",
        )
    if high / low > _WIDEST_RANGE:
        raise _fault(task, f"the highest of levels can be at most {_WIDEST_RANGE:g} times the lowest")
    return low, high


def check_views(task: Task, views: Views) -> None:
    """Refuse a view condition if the task has none."""
    if views is None:
        return
    arguments = inspect.signature(task.trials).parameters
    if "views" not in arguments and not any(each.kind is each.VAR_KEYWORD for each in arguments.values()):
        raise ValueError(
            f"{type(task).__name__} has no view conditions, since its trials() takes no views=, but views is "
            f"{views!r:.40}. Leave it out, and give later arguments by name, as in trials=2000."
        )


def draw(task: Task, views: Views, level: float, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Its checked stimuli and right answers."""
    condition = {} if views is None else {"views": views}
    drawn = _call(task, "trials", lambda: task.trials(level, count, rng, **condition))
    if not isinstance(drawn, tuple | list) or len(drawn) != 2:
        raise _fault(task, f"trials returned {type(drawn).__name__}; it must return a pair, (stimuli, answers)")
    stimuli, answers = _call(task, "trials", lambda: [np.asarray(part) for part in drawn])
    first_axes = (count, 2) if has_two_intervals(task) else (count,)
    if stimuli.shape[: len(first_axes)] != first_axes:
        wanted = ", ".join(map(str, first_axes))
        raise _fault(task, f"trials returned stimuli of shape {stimuli.shape} for {count} trials, not ({wanted}, ...)")
    if answers.shape != (count,):
        raise _fault(task, f"trials returned answers of shape {answers.shape} for {count} trials, not ({count},)")
    if answers.dtype.kind not in "biuf" or not ((answers >= 0) & (answers == np.rint(answers))).all():
        raise _fault(
            task,
            f"trials returned answers such as {answers[:4].tolist()}; each must be the index of the right "
            "alternative, counting from 0",
        )
    return stimuli, answers.astype(np.intp)


@dataclass(frozen=True)
class TaskAxis:
    """The axis of a task that gives only its ``levels`` and its ``signal``."""

    task: Task = field(compare=False)
    task_name: str
    levels: tuple[float, float]
    name: ClassVar[str] = "level"
    label: ClassVar[str] = "Level"
    floor: ClassVar[float] = 0

    @classmethod
    def of(cls, task: Task) -> "TaskAxis":
        """Check the task's levels and its signal."""
        axis = cls(task, type(task).__name__, checked_levels(task))
        if not (np.diff(axis._logs[1]) > 0).all():
            raise _fault(
                task,
                "signal must rise with the level, and higher levels must be easier. If lower ones are, as with "
                "noise, let the level be the reciprocal",
            )
        return axis

    def signal(self, level: Levels) -> Levels:
        """The task's own. The open ends of an interval stay open."""
        if isinstance(level, np.ndarray):
            return np.vectorize(self.signal, otypes=[float])(level)
        if not 0 < level < math.inf:
            return level
        signal = _call(self.task, "signal", lambda: self.task.signal(level))
        if not isinstance(signal, Real) or not 0 < float(signal) < math.inf:
            raise _fault(self.task, f"signal({level:g}) returned {signal!r:.40}; it must be a number above 0")
        return float(signal)

    def level(self, signal: Levels) -> Levels:
        """By interpolation on the logs, which is exact for a power law. It stops at the task's range."""
        log_levels, log_signals = self._logs
        with np.errstate(divide="ignore"):
            inside = np.exp(np.interp(np.log(signal), log_signals, log_levels)).clip(*self.levels)
        levels = np.where((signal == 0) | np.isinf(signal), signal, inside)
        return levels if isinstance(signal, np.ndarray) else float(levels)

    @cached_property
    def _logs(self) -> tuple[Array, Array]:
        levels = np.geomspace(*self.levels, _SIGNALS_TABULATED)
        return np.log(levels), np.log([self.signal(level) for level in levels.tolist()])

    def __str__(self) -> str:
        return f"the levels of a {self.task_name}"


def _call(task: Task, method: str, function: Callable[[], Answer]) -> Answer:
    try:
        with alone(type(task)):
            check_wanted()
            return function()
    except Exception as error:
        raise TaskError(f"{type(task).__name__}: {method} raised {type(error).__name__}: {error}") from error


def _fault(task: Task, problem: str) -> TaskError:
    return TaskError(f"{type(task).__name__}: {problem}.")
