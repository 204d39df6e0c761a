"""What `ClassResults` computes for each display."""

from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter

from workbench.experiments.outcomes import Outcome
from workbench.labs.class_results import pages
from workbench.labs.class_results.pages import OBSERVERS, PEOPLE, VERDICTS, Page
from workbench.labs.class_results.settings import ClassSettings
from workbench.labs.framework.displays import Display, Steps
from workbench.plots import people
from workbench.widgets.figure import LiveFigure
from workbench.wires.planning import Plan

POWER = "How many students?"


def displays(figures: Mapping[str, LiveFigure]) -> list[Display[ClassSettings]]:
    """Each computes a figure and its sentence together."""

    def page(name: str, setting: str, compute: Callable[..., Steps | Page]) -> Display[ClassSettings]:
        inputs = attrgetter("included", setting)
        return Display(
            figures[name], inputs, compute, attrgetter("figure"), page=name, slow=True, say=attrgetter("sentence")
        )

    return [
        page(VERDICTS, "observer", pages.verdicts),
        page(PEOPLE, "observer", pages.by_person),
        page(OBSERVERS, "observer", pages.by_observer),
        page(POWER, "effect", _power),
    ]


def _power(outcomes: Sequence[Outcome], effect: float) -> Page:
    plan = Plan.of(outcomes, effect)
    return Page(people.students_needed(plan), str(plan))
