"""What `ClassResults` computes for each display."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from operator import attrgetter
from typing import NamedTuple

from workbench.experiments.outcomes import Outcome, Pooled
from workbench.experiments.pooling import pooled, preparing
from workbench.experiments.strategies import Strategies, fitting
from workbench.labs.class_results.settings import ClassSettings
from workbench.labs.framework.displays import Display, Steps
from workbench.plots import people, style
from workbench.plots.style import Figure
from workbench.widgets.figure import LiveFigure
from workbench.wires.planning import Plan

VERDICTS = "Verdicts"
PEOPLE = "By person"
OBSERVERS = "By observer and object"
POWER = "How many students?"


class _Page(NamedTuple):
    figure: Figure
    sentence: str


_EMPTY = _Page(
    style.message("No runs to pool", ""),
    "Upload the class's trial files, name their folder, or tick a run. With no files yet, try the simulated class.",
)


def displays(figures: Mapping[str, LiveFigure]) -> list[Display[ClassSettings]]:
    """Each computes a figure and its sentence together."""

    def page(name: str, setting: str, compute: Callable[..., Steps | _Page]) -> Display[ClassSettings]:
        inputs = attrgetter("included", setting)
        return Display(
            figures[name], inputs, compute, attrgetter("figure"), page=name, slow=True, say=attrgetter("sentence")
        )

    return [
        page(VERDICTS, "observer", _verdicts),
        page(PEOPLE, "observer", _by_person),
        page(OBSERVERS, "observer", _by_observer),
        page(POWER, "effect", _power),
    ]


def _verdicts(outcomes: Sequence[Outcome], observer: str) -> Steps:
    """A test that observers cannot be fitted to has its own result as its headline."""
    if not outcomes or not outcomes[0].procedure.fits_strategies:
        yield from _by_person(outcomes, observer)
        return
    with closing(fitting(outcomes)) as shares:
        for share in shares:
            yield share, None
    found = Strategies(outcomes)
    yield 1, _Page(people.by_person(found), str(found))


def _by_person(outcomes: Sequence[Outcome], observer: str) -> Steps:
    def draw(found: Pooled) -> _Page:
        return _Page(people.by_person(found), found.sentence(found.label))

    return _pooled_page(outcomes, observer, [observer], draw)


def _by_observer(outcomes: Sequence[Outcome], observer: str) -> Steps:
    everyone = list(outcomes[0].procedure.observers) if outcomes else []

    def draw(found: Pooled) -> _Page:
        label = f"Against {observer}" if everyone else found.label
        return _Page(people.by_observer(found, found.label), found.sentence(label))

    return _pooled_page(outcomes, observer, everyone, draw)


def _pooled_page(
    outcomes: Sequence[Outcome], observer: str, needed: Sequence[str], draw: Callable[[Pooled], _Page]
) -> Steps:
    """Each new object needs its models' thresholds first."""
    if not outcomes:
        yield 1, _EMPTY
        return
    with closing(preparing(outcomes, needed)) as shares:
        for share in shares:
            yield share, None
    yield 1, draw(pooled(outcomes, observer))


def _power(outcomes: Sequence[Outcome], effect: float) -> _Page:
    plan = Plan.of(outcomes, effect)
    return _Page(people.students_needed(plan), str(plan))
