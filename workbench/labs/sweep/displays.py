"""What a `SweepLab` computes for each display."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import pandas as pd

from workbench.labs.framework.displays import Display, Memo, Steps
from workbench.labs.sweep import sentences
from workbench.labs.sweep.settings import SweepSettings
from workbench.plots import performance
from workbench.plots import sweeps as plots
from workbench.plots.style import Figure
from workbench.simulation.protocols import Observer
from workbench.widgets.figure import LiveFigure
from workbench.wires import studies
from workbench.wires.best import AFFINE_GAMMAS
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.catalogue import LINEAR_COMBINATION, PAPER_AFFINE
from workbench.wires.studies import Tasks
from workbench.wires.thresholds import psychometric_curve
from workbench.wires.views import CONDITIONS

MAP = "γ × m"
BY_GAMMA = "By γ"
OBSERVERS = "Observers"
TURNS = "Turning"
COUNTS = "More views"
EFFICIENCY = "Efficiency"
INSPECTOR = "Inspector"
GAMMAS = tuple(sorted({*AFFINE_GAMMAS, *studies.PAPER_GAMMAS}))
"""The paper's values, and five of ours below and between them."""

_FIGURE_3_COPIES = 5


class Piece(NamedTuple):
    """A function that makes a table, and its arguments. Two compare equal when the work would be the same."""

    function: Callable[..., pd.DataFrame]
    arguments: tuple[object, ...]


def piece(function: Callable[..., pd.DataFrame], *arguments: object) -> Piece:
    """A call that is yet to be made."""
    return Piece(function, arguments)


class Study(NamedTuple):
    """A table that is made in pieces, and a last step that is given them joined."""

    pieces: Sequence[Piece]
    finish: Piece | None = None


class SweepDisplays:
    """The displays of one lab. Pieces of work are remembered, so a change redoes only those that it touches."""

    def __init__(self) -> None:
        self._memo = Memo(size=400)

    def all(self, figures: Mapping[str, LiveFigure]) -> list[Display[SweepSettings]]:
        """The displays, in the order in which they are brought up to date."""

        def page(
            name: str,
            study: Callable[[SweepSettings], Study],
            draw: Callable[[pd.DataFrame], Figure],
            say: Callable[[pd.DataFrame, str], str],
        ) -> Display[SweepSettings]:
            return Display(
                figures[name],
                inputs=study,
                compute=self._run,
                draw=lambda table, _kind: draw(table),
                marks=lambda s: (s.kind,),
                table=lambda table, _kind: table,
                page=name,
                slow=True,
                say=say,
            )

        return [
            Display(figures[INSPECTOR], lambda s: (s.tasks[s.kind], s.inspected, s.trials, s.seed), _inspect),
            Display(
                figures[MAP],
                inputs=_map,
                compute=self._run,
                draw=lambda grid, s: plots.gamma_m_map(grid, s.inspected),
                marks=lambda s: (s,),
                table=lambda grid, _s: grid,
                page=MAP,
                slow=True,
                say=_on_map,
            ),
            page(BY_GAMMA, _by_gamma, plots.by_gamma, sentences.on_gamma),
            page(OBSERVERS, lambda s: Study(_every_observer(s, s.tasks)), plots.by_observer, sentences.on_observers),
            page(TURNS, lambda s: _each_compared(studies.turning_away, s), plots.by_turn, sentences.on_turns),
            page(
                COUNTS, lambda s: _each_compared(studies.learning_more, s), plots.by_learned_count, sentences.on_counts
            ),
            page(EFFICIENCY, self._efficiency, plots.by_efficiency, sentences.on_efficiency),
        ]

    def _run(self, pieces: Sequence[Piece], finish: Piece | None) -> Steps:
        tables: list[pd.DataFrame] = []
        for function, arguments in pieces:
            yield len(tables) / len(pieces), None
            tables.append(self._memo(function, *arguments))
        table = pd.concat(tables, ignore_index=True)
        yield 1, finish.function(table, *finish.arguments) if finish else table

    def _efficiency(self, settings: SweepSettings) -> Study:
        kinds = settings.kinds_of_person
        tasks = {number: task for kind in kinds for number, task in settings.tasks[kind].items()}
        if settings.thresholds:
            person = piece(studies.typed_thresholds, tasks, settings.thresholds)
        else:
            person = piece(studies.thresholds, tasks, {"person": settings.person}, settings.trials, settings.seed)
        bounds = [
            piece(studies.best_2d_thresholds, settings.tasks[kind], settings.trials, settings.seed) for kind in kinds
        ]
        finish = piece(self._against, person, settings.target_sd, not settings.thresholds)
        return Study([*bounds, *_every_observer(settings, kinds)], finish)

    def _against(self, models: pd.DataFrame, person: Piece, target_sd: float, simulated: bool) -> pd.DataFrame:
        hers = self._memo(person.function, *person.arguments)
        return studies.efficiencies(models, hers, target_sd).assign(simulated=simulated)


def compared(settings: SweepSettings) -> dict[str, Observer]:
    """The observers of the line plots: the inspected one, its rival, and one that combines views."""
    everyone = settings.everyone
    others = {name: everyone[name] for name in (settings.rival, LINEAR_COMBINATION)}
    return {"Affine, inspected": settings.inspected, **others}


def second_m(settings: SweepSettings) -> int:
    """The m that is drawn beside 1: the inspected one, or else that of the paper's Fig. 3."""
    return _FIGURE_3_COPIES if settings.m == 1 else settings.m


def _map(s: SweepSettings) -> Study:
    tasks = s.tasks[s.kind]
    grids = [
        piece(studies.affine_grid, {number: task}, GAMMAS, studies.PAPER_COPIES, s.trials, s.seed, s.views)
        for number, task in tasks.items()
    ]
    return Study(grids, piece(studies.with_best_marked, tasks, s.views))


def _by_gamma(s: SweepSettings) -> Study:
    cells = itertools.product(s.tasks.values(), (1, second_m(s)))
    return Study([piece(studies.affine_grid, tasks, GAMMAS, (m,), s.trials, s.seed) for tasks, m in cells])


def _every_observer(s: SweepSettings, kinds: Iterable[str]) -> list[Piece]:
    pieces = []
    for kind, (name, observer) in itertools.product(kinds, s.everyone.items()):
        if name == PAPER_AFFINE:
            pieces.append(piece(studies.best_affine_thresholds, s.tasks[kind], s.trials, s.seed))
        pieces.append(piece(studies.thresholds, s.tasks[kind], {name: observer}, s.trials, s.seed))
    return pieces


def _each_compared(study: Callable[..., pd.DataFrame], s: SweepSettings) -> Study:
    pieces = [
        piece(study, {number: task}, {name: observer}, s.trials, s.seed)
        for name, observer in compared(s).items()
        for number, task in s.tasks[s.kind].items()
    ]
    return Study(pieces)


def _on_map(grid: pd.DataFrame, s: SweepSettings) -> str:
    return sentences.on_map(grid, studies.thresholds(s.tasks[s.kind], {"": s.inspected}, s.trials, s.seed, s.views))


def _inspect(tasks: Tasks, observer: AffineIdeal, trials: int, seed: int) -> Figure:
    number, task = next(iter(tasks.items()))
    own_seed = studies.task_seed(seed, number)
    curves = {views: psychometric_curve(task, observer, views, trials, own_seed) for views in CONDITIONS}
    return performance.curves({"": curves}, title="The inspected γ and m, on the first wire")
