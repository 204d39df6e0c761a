"""A class's result as figures with their sentences, from files and in the live classroom alike."""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from workbench.experiments.outcomes import Outcome, Pooled
from workbench.experiments.pooling import pooled, preparing
from workbench.experiments.strategies import Strategies, fitting
from workbench.labs.framework.displays import Steps
from workbench.plots import people, style
from workbench.plots.style import Figure

VERDICTS = "Verdicts"
PEOPLE = "By person"
OBSERVERS = "By observer and object"


class Page(NamedTuple):
    """What one tab shows."""

    figure: Figure
    sentence: str


_EMPTY = Page(
    style.message("No runs to pool", ""),
    "Upload the class's trial files, name their folder, or tick a run. With no files yet, try the simulated class.",
)


def verdicts(outcomes: Sequence[Outcome], observer: str) -> Steps:
    """A test that observers cannot be fitted to has its own result as its headline."""
    if not outcomes or not outcomes[0].procedure.fits_strategies:
        yield from by_person(outcomes, observer)
        return
    with closing(fitting(outcomes)) as shares:
        for share in shares:
            yield share, None
    found = Strategies(outcomes)
    yield 1, Page(people.by_person(found), str(found))


def by_person(outcomes: Sequence[Outcome], observer: str) -> Steps:
    """Each run's result, and the class's."""

    def draw(found: Pooled) -> Page:
        return Page(people.by_person(found), found.sentence(found.label))

    return _pooled_page(outcomes, observer, [observer], draw)


def by_observer(outcomes: Sequence[Outcome], observer: str) -> Steps:
    """The class against every observer. The sentence is about this one."""
    everyone = list(outcomes[0].procedure.observers) if outcomes else []

    def draw(found: Pooled) -> Page:
        label = f"Against {observer}" if everyone else found.label
        return Page(people.by_observer(found, found.label), found.sentence(label))

    return _pooled_page(outcomes, observer, everyone, draw)


def _pooled_page(
    outcomes: Sequence[Outcome], observer: str, needed: Sequence[str], draw: Callable[[Pooled], Page]
) -> Steps:
    """Each new object needs its models' thresholds first."""
    if not outcomes:
        yield 1, _EMPTY
        return
    with closing(preparing(outcomes, needed)) as shares:
        for share in shares:
            yield share, None
    yield 1, draw(pooled(outcomes, observer))
