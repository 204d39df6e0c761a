"""What can be told of any observer without running it: its name, its make-up and what it offers."""

import inspect
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeGuard

from workbench import checks
from workbench.simulation.protocols import Chooser, Observer, Scorer

_MOST_ARGUMENT_CHARACTERS = 60


def is_observer(value: object) -> TypeGuard[Observer]:
    """Whether it can score stimuli or choose between them."""
    return is_scorer(value) or is_chooser(value)


def is_scorer(value: object) -> TypeGuard[Scorer]:
    """Whether it has ``score``."""
    return callable(getattr(value, "score", None))


def is_chooser(value: object) -> TypeGuard[Chooser]:
    """Whether it has ``begin_run``, which then decides its answers."""
    return callable(getattr(value, "begin_run", None))


def check_observer(observer: object) -> Observer:
    """Return the argument if it can act as an observer."""
    if isinstance(observer, type):
        raise TypeError(f"observer must be an instance, not a class. Write {observer.__name__}().")
    if not is_observer(observer):
        raise TypeError(f"An observer needs a method score(task, stimuli), and {observer!r:.80} has none.")
    return observer


def listed(given: object) -> list[Any]:
    """One thing, or any number of them, as a list. A string or an observer is one thing."""
    if isinstance(given, Iterable) and not isinstance(given, str) and not is_observer(given):
        return list(given)
    return [given]


def arguments_of(made: object) -> dict[str, object]:
    """The arguments that would make it again: none, unless it keeps each of them under its own name."""
    kind: type = type(made)
    names = _defaults(kind)
    return {name: getattr(made, name) for name in names} if all(hasattr(made, name) for name in names) else {}


def classes_in(observer: Observer) -> list[type]:
    """Its class, then those of the observers inside it."""
    inside = filter(is_observer, arguments_of(observer).values())
    return [type(observer), *(kind for inner in inside for kind in classes_in(inner))]


def is_ours(kind: type) -> bool:
    """Whether a class is the workbench's, and not a user's."""
    return kind.__module__.startswith("workbench.")


def describe(observer: Observer, prefix: str = "") -> str:
    """The call that makes it, without arguments that are at their defaults. Our classes get the prefix."""
    kind = observer.__class__
    arguments = []
    for name, value in arguments_of(observer).items():
        if is_observer(value):
            arguments.append(f"{name}={describe(value, prefix)}")
        elif (text := repr(value)) != repr(_defaults(kind)[name]):
            arguments.append(f"{name}={text}" if text != "inf" else f'{name}=float("inf")')
    return f"{prefix if is_ours(kind) else ''}{kind.__name__}({', '.join(arguments)})"


def briefly(observer: Observer) -> str:
    """`describe`, unless its arguments are too long for a title."""
    call = describe(observer)
    name = type(observer).__name__
    return call if len(call) <= len(name) + _MOST_ARGUMENT_CHARACTERS else f"{name}(…)"


def title(observer: Observer) -> str:
    """Its name in a lab or a plot. A subclass goes by its own name unless it sets ``title`` too."""
    is_named = "title" in vars(type(observer)) or "title" in getattr(observer, "__dict__", {})
    return str(getattr(observer, "title", "")) if is_named else type(observer).__name__


def distinct_titles(observers: Sequence[Observer]) -> list[str]:
    """Their titles, numbered where two are alike."""
    titles = [title(observer) for observer in observers]
    counts = Counter(titles)
    return [name if counts[name] == 1 else f"{titles[: i + 1].count(name)}: {name}" for i, name in enumerate(titles)]


def score_name(observer: Observer) -> str:
    """What its scores are called. A subclass that changes ``score`` names them itself."""
    return str(offered(observer, "score_name") or "score")


def offered(owner: object, name: str, written_for: Sequence[str] = ("score", "begin_run")) -> Any:  # noqa: ANN401
    """An optional member, or None. One is not inherited past a subclass that changes what it was written for."""
    for members in (getattr(owner, "__dict__", {}), *map(vars, type(owner).__mro__)):
        if name in members:
            return getattr(owner, name)
        if any(method in members for method in written_for):
            break
    return None


def run_length(observer: Observer, trials: int) -> int:
    """After how many of these trials it starts afresh."""
    length = getattr(observer, "run_length", None)
    return checks.integer(f"{type(observer).__name__}'s run_length", length, 1) if length else trials


@lru_cache(maxsize=256)
def _defaults(kind: type) -> dict[str, object]:
    """The names of a class's arguments, with their defaults."""
    try:
        return {name: argument.default for name, argument in inspect.signature(kind).parameters.items()}
    except ValueError:  # A class that is written in C may not say.
        return {}
