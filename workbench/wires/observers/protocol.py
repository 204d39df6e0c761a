"""What the simulator and the labs ask of an observer, and the checks on what it answers.

The least is ``score(task, images)``, which maps (..., n, 2) to (...); the higher score is chosen.
An observer may add:

``sees_depth = True``
    It is given stimuli of shape (..., n, 3).
``begin_run(task, rng)``, in place of ``score``
    It returns ``choose(first, second)``, which is called with (k, n, 2) stimuli in trial order, any
    number of times, and gives k numbers: positive for the first, negative for the second, 0 for a
    tie. With ``run_length``, a new run begins after that many trials.
``explain(task, image)``
    An `Explanation` of one score, for the labs.
``judge(trials)``
    A faster route to the number of trials that it gets right, as a function of the distractor's noise.
``search_curves(observers, trials, search)``
    A faster route to the whole threshold search, for several observers of its class.
``score_knowing(task, images, known)``
    A faster route for `Learning`: each image's score against its first ``known`` templates.

A subclass that changes ``score`` does not inherit the last four, which would describe its parent.
"""

import inspect
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from workbench.numerics import Array
from workbench.parallel import check_wanted
from workbench.wires.task import WireTask
from workbench.wires.trials import Trials

Observer = Any
Judge = Callable[[float], float]
Choose = Callable[[Array, Array], Array]

_ONE_AT_A_TIME = threading.RLock()


class ObserverError(ValueError):
    """An observer raised an exception or gave an answer that cannot be used."""


@dataclass(frozen=True, eq=False)
class Explanation:
    """How an observer accounts for one image.

    Attributes
    ----------
    weights
        Each template's share of the evidence, (k,), summing to 1; None if it compares no templates.
    fit
        The noiseless image, (n, 2), that it finds closest; None if it fits nothing.
    note
        What the weights and the fit are, in a few words.
    """

    weights: Array | None = None
    fit: Array | None = None
    note: str = ""


def check_observer(observer: Observer) -> Observer:
    """Return the argument if it can act as an observer."""
    if isinstance(observer, type):
        raise TypeError(f"observer must be an instance, not a class. Write {observer.__name__}().")
    if not is_observer(observer):
        raise TypeError(f"An observer needs a method score(task, images), and {observer!r} has none.")
    return observer


def is_observer(value: Any) -> bool:
    """Whether it can score images or choose between them."""
    return callable(getattr(value, "score", None)) or callable(getattr(value, "begin_run", None))


def listed(given: Any) -> list[Any]:
    """One thing, or any number of them, as a list. A string or an observer is one thing."""
    several = isinstance(given, Iterable) and not isinstance(given, str) and not is_observer(given)
    return list(given) if several else [given]


def own_parameters(observer: Observer) -> dict[str, Any]:
    """The arguments that would make it again: none, unless it keeps each of them under its own name."""
    names = _arguments(type(observer))  # type: ignore[arg-type]
    return {name: getattr(observer, name) for name in names} if all(hasattr(observer, name) for name in names) else {}


def class_names(observer: Observer, qualified: bool = False) -> list[str]:
    """Its class, then those of the observers inside it."""
    kind = type(observer)
    inside = [inner for inner in own_parameters(observer).values() if is_observer(inner)]
    own = f"{kind.__module__}.{kind.__name__}" if qualified else kind.__name__
    return [own, *(name for inner in inside for name in class_names(inner, qualified))]


def alone(observer: Observer) -> AbstractContextManager[Any]:
    """Keeps a user's observer, which may have state, from running on two threads at once. Ours have none."""
    ours = all(name.startswith("workbench.") for name in class_names(observer, qualified=True))
    return nullcontext() if ours else _ONE_AT_A_TIME


def describe(observer: Observer, prefix: str = "") -> str:
    """The call that makes it, without arguments that are at their defaults. Our classes get the prefix."""
    kind = type(observer)
    arguments = []
    for name, value in own_parameters(observer).items():
        if is_observer(value):
            arguments.append(f"{name}={describe(value, prefix)}")
        elif (text := repr(value)) != repr(_arguments(kind)[name]):  # type: ignore[arg-type]
            arguments.append(f"{name}={text}" if text != "inf" else f'{name}=float("inf")')
    return f"{prefix if kind.__module__.startswith('workbench.') else ''}{kind.__name__}({', '.join(arguments)})"


def title(observer: Observer) -> str:
    """Its name in a lab or a plot. A subclass goes by its own name unless it sets ``title`` too."""
    named = "title" in vars(type(observer)) or "title" in getattr(observer, "__dict__", {})
    return str(observer.title) if named else type(observer).__name__


def score_name(observer: Observer) -> str:
    """What its scores are called. A subclass that changes ``score`` names them itself."""
    return str(observer.score_name) if offers(observer, "score_name") else "score"


def settled(task: WireTask, observer: Observer) -> Observer:
    """The observer with whatever it works out from the task filled in."""
    return observer.settled(task) if hasattr(observer, "settled") else observer


def offers(observer: Observer, method: str) -> bool:
    """Whether it has a method that was written for the way in which it now decides."""
    for owner in (getattr(observer, "__dict__", {}), *map(vars, type(observer).__mro__)):
        if method in owner or "score" in owner or "begin_run" in owner:
            return method in owner
    return False


def dimensions(observer: Observer) -> int:
    """How many coordinates of each vertex it sees."""
    return 3 if getattr(observer, "sees_depth", False) else 2


def run_length(observer: Observer, trials: int) -> int:
    """After how many of these trials it starts afresh."""
    return getattr(observer, "run_length", None) or trials


def scores(task: WireTask, observer: Observer, stimuli: Array) -> Array:
    """Its checked scores of stimuli (..., n, 2 or 3). Depth is hidden from it unless it sees depth."""
    flat = np.array(stimuli.reshape(-1, *stimuli.shape[-2:])[..., : dimensions(observer)])
    return _answers(observer, "score", len(flat), observer.score, task, flat).reshape(stimuli.shape[:-2])


def explanation(task: WireTask, observer: Observer, stimulus: Array) -> Explanation:
    """Its account of one stimulus, which is empty if it offers none."""
    if not offers(observer, "explain"):
        return Explanation(note="This observer gives no account of its scores.")
    return _call(observer, "explain", observer.explain, task, np.array(stimulus[:, : dimensions(observer)]))


def preference(first: Array, second: Array) -> Array:
    """1 where the first score is higher, −1 where the second is, and 0 for a tie, even of infinities."""
    return (first > second).astype(float) - (first < second)


def begin_run(task: WireTask, observer: Observer, rng: np.random.Generator) -> Choose:
    """Its checked choices between pairs, whichever of the two methods it has."""
    if not hasattr(observer, "begin_run"):
        return lambda first, second: preference(*scores(task, observer, np.array([first, second])))
    choose = _call(observer, "begin_run", observer.begin_run, task, rng)
    return lambda first, second: np.sign(_answers(observer, "choose", len(first), choose, first, second))


def judge(observer: Observer, trials: Trials) -> Judge:
    """How many of these trials it gets right at any distractor noise. A tie counts half."""
    if offers(observer, "judge"):
        return observer.judge(trials)
    if hasattr(observer, "begin_run"):
        return lambda distractor_sd: _count_right(_run_through(observer, trials, distractor_sd))
    task = trials.task
    seen = dimensions(observer)
    target = scores(task, observer, trials.targets(seen))
    return lambda sd: _count_right(preference(target, scores(task, observer, trials.distractors(sd, seen))))


def prefers_target(choose: Choose, targets: Array, distractors: Array, target_first: Array) -> Array:
    """Show each pair with the target on the given side, and return the preference for the target."""
    sides = target_first[:, None, None]
    first = choose(np.where(sides, targets, distractors), np.where(sides, distractors, targets))
    return np.where(target_first, first, -first)


@lru_cache(maxsize=256)
def _arguments(kind: type) -> dict[str, Any]:
    """The names of a class's arguments, with their defaults."""
    return {name: parameter.default for name, parameter in inspect.signature(kind).parameters.items()}


def _run_through(observer: Observer, trials: Trials, distractor_sd: float) -> Array:
    rng = trials.observer_rng()
    seen = dimensions(observer)
    shown = trials.targets(seen), trials.distractors(distractor_sd, seen), rng.random(trials.count) < 0.5
    length = run_length(observer, trials.count)
    runs = ([part[start : start + length] for part in shown] for start in range(0, trials.count, length))
    return np.concatenate([prefers_target(begin_run(trials.task, observer, rng), *run) for run in runs])


def _count_right(preferences: Array) -> float:
    return float(len(preferences) + preferences.sum()) / 2


def _call(observer: Observer, method: str, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        with alone(observer):
            check_wanted()
            return function(*arguments)
    except ObserverError:
        raise
    except Exception as error:
        raise ObserverError(f"{describe(observer)}: {method} raised {type(error).__name__}: {error}") from error


def _answers(observer: Observer, method: str, count: int, function: Callable[..., Any], *arguments: Any) -> Array:
    answer = _call(observer, method, function, *arguments)
    values = _call(observer, method, np.asarray, answer)
    if values.dtype.kind not in "fiu":
        problem = f"returned {type(answer).__name__} of {values.dtype}; it must return real numbers"
    elif values.shape != (count,):
        problem = f"returned shape {values.shape} for {count} stimuli; it must return one number each, ({count},)"
    elif np.isnan(values).any():
        problem = f"returned NaN for {np.isnan(values).sum()} of {count} stimuli"
    else:
        return values
    raise ObserverError(f"{describe(observer)}: {method} {problem}.")
