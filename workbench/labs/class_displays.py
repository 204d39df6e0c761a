"""What `ClassResults` computes for each display."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from operator import attrgetter, itemgetter
from typing import Any

from workbench.experiments.outcomes import Outcome, prepare
from workbench.experiments.pooling import pooled, scatter_of_gains
from workbench.experiments.rosters import simulated_class
from workbench.labs import people_sentences as sentences
from workbench.labs.displays import Display, Steps
from workbench.parallel import in_order
from workbench.plots import people, style
from workbench.plots.style import Figure
from workbench.widgets.figure import LiveFigure

PEOPLE = "By person"
OBSERVERS = "By observer and object"
POWER = "How many students?"
_EMPTY = "Upload the class's trial files, name their folder, or tick a run. With no files yet, try the simulated class."
_FEWEST_FOR_SCATTER = 5


def displays(figures: Mapping[str, LiveFigure]) -> list[Display]:
    """Each computes a figure and its sentence together."""

    def page(name: str, second: str, compute: Callable[..., Any]) -> Display:
        return Display(
            figures[name],
            attrgetter("included", second),
            compute,
            itemgetter(0),
            page=name,
            slow=True,
            say=itemgetter(1),
        )

    return [
        page(PEOPLE, "observer", _by_person),
        page(OBSERVERS, "observer", _by_observer),
        page(POWER, "effect", _power),
    ]


def _label(outcomes: Sequence[Outcome]) -> str:
    simulated = sum(each.record.simulated for each in outcomes)
    if simulated == len(outcomes):
        return f"{simulated} simulated student{'s' * (simulated > 1)}"
    return f"{len(outcomes)} run{'s' * (len(outcomes) > 1)}" + f" ({simulated} simulated)" * bool(simulated)


def _with_models(
    outcomes: Sequence[Outcome], observers: Sequence[str], draw: Callable[[], tuple[Figure, str]]
) -> Steps:
    """Each new object needs its models' thresholds first. Naming no observers means all of them."""
    if not outcomes:
        yield 1, (style.message("No runs to pool", ""), _EMPTY)
    elif outcomes[0].yes:
        yield 1, (people.seen_in_depth(outcomes, _label(outcomes)), sentences.on_shadows(outcomes, _label(outcomes)))
    else:
        objects = list({each.wire_task: (each, observers or each.observers) for each in outcomes}.values())
        with closing(in_order(prepare, objects)) as prepared:
            for done, _ in enumerate(prepared):
                yield done / len(objects), None
        yield 1, draw()


def _by_person(outcomes: Sequence[Outcome], observer: str) -> Steps:
    def draw() -> tuple[Figure, str]:
        found = pooled(outcomes, observer)
        label = _label(outcomes)
        return people.by_person(
            found, [each.record.pseudonym for each in outcomes], observer, label
        ), sentences.on_class(found, label)

    return _with_models(outcomes, [observer], draw)


def _by_observer(outcomes: Sequence[Outcome], observer: str) -> Steps:
    def draw() -> tuple[Figure, str]:
        by_kind = {
            kind: [each for each in outcomes if each.kind == kind]
            for kind in dict.fromkeys(each.kind for each in outcomes)
        }
        found = {kind: {name: pooled(group, name) for name in group[0].observers} for kind, group in by_kind.items()}
        return people.by_observer(found, _label(outcomes)), sentences.on_class(
            pooled(outcomes, observer), f"Against {observer}"
        )

    return _with_models(outcomes, [], draw)


def has_own_scatter(outcomes: Sequence[Outcome]) -> bool:
    """Whether these runs can say how much students vary. If not, the simulated class stands in."""
    return len(outcomes) >= _FEWEST_FOR_SCATTER and outcomes[0].wire_task is not None


def scatter_for_planning(outcomes: Sequence[Outcome]) -> tuple[float, str]:
    """The sd that the last tab plans with, and whose it is."""
    sample = outcomes if has_own_scatter(outcomes) else simulated_class().outcomes
    return scatter_of_gains(sample), _label(sample)


def _power(outcomes: Sequence[Outcome], effect: float) -> tuple[Figure, str]:
    log_sd, label = scatter_for_planning(outcomes)
    return people.students_needed(log_sd, effect, label), sentences.on_power(log_sd, effect, label)
