"""What a `SweepLab` computes for each display."""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from workbench.labs import sweep_sentences as sentences
from workbench.labs.displays import Display, Memo, Steps
from workbench.labs.sweep_settings import SweepSettings
from workbench.plots import performance
from workbench.plots import sweeps as plots
from workbench.plots.style import Figure
from workbench.widgets.figure import LiveFigure
from workbench.wires import studies
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.protocol import Observer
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

GAMMAS = tuple(sorted((0.01, 0.02, 0.05, 0.5, 1.0, *studies.PAPER_GAMMAS)))
"""The paper's values, and five of ours below and between them."""

Piece = tuple[Any, ...]
"""A function and its arguments, which compare equal when the work would be the same."""


class Study(NamedTuple):
    """A table that is made in pieces, and how to finish it."""

    pieces: Sequence[Piece]
    finish: Piece | None = None


class SweepDisplays:
    """The displays of one lab. Pieces of work are remembered, so a change redoes only those that it touches."""

    def __init__(self) -> None:
        self._memo = Memo(size=400)
        self._studies: dict[str, Callable[[SweepSettings], Study]] = {
            MAP: lambda s: Study(_grid_pieces(s.tasks[s.kind], s.views, s.trials, s.seed)),
            BY_GAMMA: _by_gamma,
            OBSERVERS: lambda s: Study(self._observer_pieces(s, s.tasks)),
            TURNS: lambda s: _each_observer(studies.turning_away, s),
            COUNTS: lambda s: _each_observer(studies.learning_more, s),
            EFFICIENCY: self._efficiency,
        }

    def all(self, figures: Mapping[str, LiveFigure]) -> list[Display]:
        """The displays, in the order in which they are brought up to date."""

        def page(name: str, draw: Callable[..., Figure], say: Callable[..., str], marks: Any = None) -> Display:
            marks, drawn = marks or (lambda s: (s.kind,)), draw if marks else lambda table, _kind: draw(table)
            return Display(
                figures[name], self._studies[name], self._run, drawn, marks, lambda table, *_: table, name, True, say
            )

        return [
            Display(figures[INSPECTOR], lambda s: (s.tasks[s.kind], s.inspected, s.trials, s.seed), _inspect),
            page(MAP, lambda grid, s: plots.gamma_m_map(grid, (s.gamma, s.m)), _on_map, lambda s: (s,)),
            page(BY_GAMMA, plots.by_gamma, sentences.on_gamma),
            page(OBSERVERS, plots.by_observer, sentences.on_observers),
            page(TURNS, plots.by_turn, sentences.on_turns),
            page(COUNTS, plots.by_learned_count, sentences.on_counts),
            page(EFFICIENCY, plots.by_efficiency, sentences.on_efficiency),
        ]

    def _run(self, pieces: Sequence[Piece], finish: Piece | None) -> Steps:
        tables: list[pd.DataFrame] = []
        for piece in pieces:
            yield len(tables) / len(pieces), None
            tables.append(self._memo(*piece))
        table = pd.concat(tables, ignore_index=True)
        yield 1, finish[0](table, *finish[1:]) if finish else table

    def _observer_pieces(self, settings: SweepSettings, kinds: Iterable[str]) -> list[Piece]:
        pieces: list[Piece] = []
        for kind in kinds:
            for name, observer in settings.everyone.items():
                if name == studies.PAPER_AFFINE:
                    pieces.append((self._best_affine, settings.tasks[kind], settings.trials, settings.seed))
                pieces.append(
                    (studies.thresholds, settings.tasks[kind], {name: observer}, settings.trials, settings.seed)
                )
        return pieces

    def _best_affine(self, tasks: Tasks, trials: int, seed: int) -> pd.DataFrame:
        grid = pd.concat(
            [self._memo(*piece) for piece in _grid_pieces(tasks, "novel", trials, seed)], ignore_index=True
        )
        return studies.thresholds(tasks, {studies.BEST_AFFINE: studies.best_affine(grid)}, trials, seed)

    def _efficiency(self, settings: SweepSettings) -> Study:
        kinds = settings.kinds_of_person
        tasks = {number: task for kind in kinds for number, task in settings.tasks[kind].items()}
        simulated = studies.thresholds, tasks, {"person": settings.person}, settings.trials, settings.seed
        person = (studies.typed_thresholds, tasks, settings.thresholds) if settings.thresholds else simulated
        size = settings.trials, settings.seed
        bounds = [(studies.best_2d_thresholds, settings.tasks[kind], *size) for kind in kinds]
        return Study([*bounds, *self._observer_pieces(settings, kinds)], (self._against, person, settings.target_sd))

    def _against(self, models: pd.DataFrame, person: Piece, target_sd: float) -> pd.DataFrame:
        table = studies.efficiencies(models, self._memo(*person), target_sd)
        return table.assign(simulated=person[0] is studies.thresholds)


def compared(settings: SweepSettings) -> dict[str, Observer]:
    """The observers of the line plots: the inspected one, its rival, and one that combines views."""
    everyone = settings.everyone
    return {"Affine, inspected": settings.inspected} | {
        name: everyone[name] for name in (settings.rival, "Linear combination")
    }


def second_m(settings: SweepSettings) -> int:
    """The m that is drawn beside 1: the inspected one, or else that of the paper's Fig. 3."""
    return 5 if settings.m == 1 else settings.m


def _grid_pieces(tasks: Tasks, views: str, trials: int, seed: int) -> list[Piece]:
    return [
        (studies.affine_grid, {number: task}, GAMMAS, studies.PAPER_COPIES, trials, seed, views)
        for number, task in tasks.items()
    ]


def _by_gamma(settings: SweepSettings) -> Study:
    copies = (1, second_m(settings))
    size = (settings.trials, settings.seed)
    return Study(
        [(studies.affine_grid, tasks, GAMMAS, (m,), *size) for tasks in settings.tasks.values() for m in copies]
    )


def _each_observer(study: Callable[..., pd.DataFrame], settings: SweepSettings) -> Study:
    pairs = itertools.product(compared(settings).items(), settings.tasks[settings.kind].items())
    return Study([(study, dict([task]), dict([observer]), settings.trials, settings.seed) for observer, task in pairs])


def _on_map(grid: pd.DataFrame, s: SweepSettings) -> str:
    return sentences.on_map(grid, studies.thresholds(s.tasks[s.kind], {"": s.inspected}, s.trials, s.seed, s.views))


def _inspect(tasks: Tasks, observer: AffineIdeal, trials: int, seed: int) -> Figure:
    number, task = next(iter(tasks.items()))
    curves = {
        views: psychometric_curve(task, observer, views, trials, studies.task_seed(seed, number))
        for views in CONDITIONS
    }
    return performance.curves({"": curves}, title="The inspected γ and m, on the first wire")
