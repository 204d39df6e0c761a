"""What a `StrategyLab` computes for each display."""

from collections.abc import Mapping

from workbench.labs.framework.displays import Display, Memo
from workbench.labs.strategy import sentences
from workbench.labs.strategy.settings import StrategySettings
from workbench.plots import demonstration as plots
from workbench.plots import strategies
from workbench.plots.demonstration import Account
from workbench.plots.style import Figure
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Gallery, Tile
from workbench.wires.demonstration import CHOSEN, Course, Demonstration, fits_table, growth_table, sittings
from workbench.wires.observers.protocol import explanation
from workbench.wires.pictures import FIELD, shaded_picture
from workbench.wires.strategies import THREE_D, TWO_D
from workbench.wires.task import WireTask
from workbench.wires.views import pose

EVIDENCE = "Evidence"
OBSERVERS = "Observers"
TRIAL = "One trial"
RECOVERY = "Recovery"

Courses = dict[str, Course]


def displays(figures: Mapping[str, LiveFigure], studied: Gallery) -> list[Display[StrategySettings]]:
    """The first three tabs share one run."""
    memo = Memo(1)

    def courses(demonstration: Demonstration, person: str) -> Courses:
        return memo(Demonstration.courses, demonstration, person)

    def opened(demonstration: Demonstration, person: str, trial: int) -> tuple[Figure, str]:
        fit = courses(demonstration, person)[CHOSEN].fit
        accounts = _accounts(demonstration, trial - 1)
        figure = plots.one_trial(fit.stimuli[trial - 1], accounts, trial, fit.choices[trial - 1])
        return figure, sentences.on_trial(accounts)

    return [
        Display(studied, lambda s: (s.demonstration.task,), _studied_views),
        Display(
            figures[EVIDENCE],
            inputs=lambda s: (s.demonstration, s.person),
            compute=courses,
            draw=lambda found, _person: plots.growth(found),
            marks=lambda s: (None if s.hidden else s.person,),
            table=lambda found, _person: growth_table(found),
            page=EVIDENCE,
            say=sentences.on_growth,
        ),
        Display(
            figures[OBSERVERS],
            inputs=lambda s: (s.demonstration, s.person),
            compute=courses,
            draw=lambda found: strategies.agreement(found[CHOSEN].fit, "Who chose as she did, on chosen trials"),
            table=fits_table,
            page=OBSERVERS,
            say=sentences.on_fit,
        ),
        Display(
            figures[TRIAL],
            inputs=lambda s: (s.demonstration, s.person, s.trial),
            compute=opened,
            draw=lambda page: page[0],
            page=TRIAL,
            say=lambda page: page[1],
        ),
        Display(
            figures[RECOVERY],
            inputs=lambda s: (s.demonstration,),
            compute=Demonstration.recovery,
            draw=plots.recovery,
            table=lambda table: table,
            page=RECOVERY,
            say=sentences.on_recovery,
        ),
    ]


def _studied_views(task: WireTask) -> list[Tile]:
    filling = task.wire.vertices * (0.9 * FIELD / task.wire.radius)
    return [Tile(shaded_picture(each, task.wire.has_rods)[::3, ::3]) for each in pose(filling, task.learned_views)]


def _accounts(demonstration: Demonstration, index: int) -> list[Account]:
    """Of the first observer of each family that is tried."""
    task = demonstration.task
    pair = sittings(task)[CHOSEN].stimuli[index]
    chances = demonstration.chances(CHOSEN).of_trials([index])
    accounts = []
    for family in (THREE_D, TWO_D):
        place, candidate = next((i, each) for i, each in enumerate(chances.candidates) if each.family == family)
        observer = candidate.with_noise(task, demonstration.internal_sd)
        fits = [explanation(task, observer, image).fit for image in pair]
        accounts.append(Account(candidate.name, family, chances.at([demonstration.internal_sd])[place, 0, 0], fits))
    return accounts
