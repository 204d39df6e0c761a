"""Putting trials to an observer, and checking what it answers."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar, cast

import numpy as np

from workbench.numerics import Array
from workbench.parallel import check_wanted
from workbench.simulation.observers import briefly, classes_in, is_chooser, is_ours
from workbench.simulation.protocols import Choose, Observer, ObserverError, Scorer, Task

Answer = TypeVar("Answer")

_ONE_AT_A_TIME = threading.RLock()


def alone(*kinds: type) -> AbstractContextManager[object]:
    """Keeps users' classes, which may have state, from running on two threads at once. Ours have none."""
    return nullcontext() if all(map(is_ours, kinds)) else _ONE_AT_A_TIME


def call(observer: Observer, method: str, function: Callable[..., Answer], *arguments: object) -> Answer:
    """Run one of its methods. Whatever that raises becomes an `ObserverError` that names it."""
    try:
        with alone(*classes_in(observer)):
            check_wanted()
            return function(*arguments)
    except ObserverError:
        raise
    except Exception as error:
        raise ObserverError(f"{briefly(observer)}: {method} raised {type(error).__name__}: {error}") from error


def settled(task: Task, observer: Observer) -> Observer:
    """The observer with whatever it works out from the task filled in."""
    return call(observer, "settled", observer.settled, task) if hasattr(observer, "settled") else observer


def has_two_intervals(task: Task) -> bool:
    """Whether an observer meets a trial's two stimuli one by one."""
    return bool(getattr(task, "two_intervals", False))


def score_each(task: Task, observer: Observer, stimuli: Array) -> Array:
    """Its score for each in a flat list of a two-interval task's stimuli."""
    answer = call(observer, "score", cast(Scorer, observer).score, task, stimuli)
    return _checked(observer, "score", answer, len(stimuli), per_alternative=False)


def preference(first: Array, second: Array) -> Array:
    """1 where the first score is higher, −1 where the second is, and 0 for a tie, even of infinities."""
    return (first > second).astype(float) - (first < second)


def begin_run(task: Task, observer: Observer, rng: np.random.Generator) -> Choose:
    """Its checked ``choose`` for one run, whichever of the two methods it has."""
    in_intervals = has_two_intervals(task)

    def by_score(*shown: Array) -> Array:
        if in_intervals:
            return preference(*score_each(task, observer, np.concatenate(shown)).reshape(2, -1))
        answer = call(observer, "score", cast(Scorer, observer).score, task, *shown)
        return _checked(observer, "score", answer, len(shown[0]), per_alternative=True)

    if not is_chooser(observer):
        return by_score
    choose = call(observer, "begin_run", observer.begin_run, task, rng)

    def by_choice(*shown: Array) -> Array:
        answer = call(observer, "choose", choose, *shown)
        return _checked(observer, "choose", answer, len(shown[0]), per_alternative=not in_intervals)

    return by_choice


def scores_of(task: Task, choose: Choose, stimuli: Array) -> Array:
    """What a run of `begin_run` makes of its next trials, as (count, alternatives) for any task."""
    if not has_two_intervals(task):
        return choose(stimuli)
    for_first = np.sign(choose(stimuli[:, 0], stimuli[:, 1]))
    return np.array([for_first, np.zeros(len(stimuli))]).T


def choice_shares(scores: Array) -> Array:
    """1 for each trial's highest score, or a share of that in a tie."""
    is_highest = scores == scores.max(axis=-1, keepdims=True)
    return is_highest / is_highest.sum(axis=-1, keepdims=True)


def credit(scores: Array, answers: Array) -> Array:
    """For each trial: 1 if the right alternative alone scores highest, its share of a tie, or else 0."""
    by_alternative = np.ascontiguousarray(scores.T)
    is_highest = by_alternative == by_alternative.max(axis=0)
    return is_highest[answers, np.arange(len(answers))] / is_highest.sum(axis=0)


def _checked(observer: Observer, method: str, answer: object, count: int, per_alternative: bool) -> Array:
    values = call(observer, method, np.asarray, answer)
    if values.dtype.kind not in "fiu":
        problem = f"returned {type(answer).__name__} of {values.dtype}; it must return real numbers"
    elif per_alternative and (values.ndim != 2 or len(values) != count or values.shape[1] < 2):
        problem = (
            f"returned shape {values.shape} for {count} trials; it must return a score for each of two or more "
            f"alternatives, ({count}, alternatives). For yes or no, score “no” as 0 beside the evidence for “yes”"
        )
    elif not per_alternative and values.shape != (count,):
        problem = f"returned shape {values.shape} for {count} stimuli; it must return one number each, ({count},)"
    elif np.isnan(values).any():
        spoilt = np.isnan(values).reshape(count, -1).any(axis=1).sum()
        problem = f"returned NaN for {spoilt} of {count} stimuli"
    else:
        return values
    raise ObserverError(f"{briefly(observer)}: {method} {problem}.")
