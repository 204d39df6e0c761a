"""The observers that a person's choices are set against."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.simulation import asking
from workbench.simulation.observers import briefly, check_observer, distinct_titles, listed, offered, title
from workbench.simulation.protocols import Observer, Task

GUESSING = "Guessing"
UNDECIDED = "undecided"
MOST_CANDIDATES = 200
_RESERVED_NAMES = (GUESSING, UNDECIDED, "trial", "choice", "weight")

Observers = Observer | Iterable[Observer] | Mapping[str, Observer]


@dataclass(frozen=True)
class Candidate:
    """An observer, its name, and the family that a verdict would name.

    One that ``knows_her_noise`` allows for a person's internal noise in its own assumptions, if it can. Its
    ``weight`` is its share of its family's prior, relative to the others. An observer that was not tried may happen to
    follow it on a share ``imitation`` of the trials, and a verdict for its family must rule that out.
    """

    name: str
    family: str
    observer: Observer
    knows_her_noise: bool = True
    weight: float = 1
    imitation: float = 0

    def with_noise(self, task: Task, internal_sd: float) -> Observer:
        """The observer of a person who has this much noise, which a Bayesian one would allow for."""
        allowing = offered(self.observer, "allowing_for")
        return allowing(task, internal_sd) if allowing and self.knows_her_noise else asking.settled(task, self.observer)


def candidates_from(observers: Observers) -> tuple[Candidate, ...]:
    """A user's observers, alone, in a list or by name. Each that has no ``family`` is a family of its own."""
    unchecked = observers.values() if isinstance(observers, Mapping) else listed(observers)
    given = [check_observer(each) for each in unchecked]
    checks.integer("The number of observers", len(given), 1, MOST_CANDIDATES)
    names = [str(name) for name in observers] if isinstance(observers, Mapping) else _names(given)
    for name in names:
        if name in _RESERVED_NAMES:
            raise ValueError(f"{name!r} is a name that the fit uses itself. Give that observer another.")
    return tuple(Candidate(name, _family(each, name), each) for name, each in zip(names, given, strict=True))


def families_of(candidates: Sequence[Candidate]) -> list[str]:
    """The verdicts that they could give."""
    return list(dict.fromkeys(each.family for each in candidates))


def prior_of(candidates: Sequence[Candidate]) -> Array:
    """Of each candidate, and last of guessing. Each family is as likely as guessing, and its members share that."""
    totals = {name: sum(each.weight for each in candidates if each.family == name) for name in families_of(candidates)}
    return np.array([*(each.weight / totals[each.family] for each in candidates), 1]) / (len(totals) + 1)


def _names(observers: Sequence[Observer]) -> list[str]:
    """Their titles, or where those are alike, the calls that make them, or else numbers."""
    titles = [title(each) for each in observers]
    names = [name if titles.count(name) == 1 else briefly(each) for name, each in zip(titles, observers, strict=True)]
    return names if len(set(names)) == len(names) else distinct_titles(observers)


def _family(observer: Observer, name: str) -> str:
    return str(offered(observer, "family") or name)
