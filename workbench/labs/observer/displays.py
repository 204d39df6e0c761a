"""What an `ObserverLab` computes for each display, and how it words it."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from workbench.labs.framework.displays import Display, Inputs, Memo, Steps
from workbench.labs.observer.sentences import on_thresholds
from workbench.labs.observer.settings import ObserverSettings
from workbench.numerics.rotations import Matrix
from workbench.plots import performance, style
from workbench.plots.sphere import sphere
from workbench.plots.trial import opened_trial
from workbench.psychophysics.estimate import Estimate
from workbench.simulation.curves import Curve
from workbench.simulation.observers import distinct_titles, is_chooser, is_scorer, score_name, title
from workbench.simulation.protocols import Observer
from workbench.simulation.staircases import Staircase, staircase_given
from workbench.simulation.thresholds import threshold
from workbench.widgets.figure import LiveFigure
from workbench.widgets.frame import Footer
from workbench.widgets.scoreboard import Cell, Scoreboard, ScoreRow
from workbench.wires.inspection import (
    STAIRCASE_TRIALS,
    Decision,
    OpenedTrial,
    ScoreScale,
    StagedTrial,
    decide,
    decision_rows,
    having_studied_others,
    open_up,
)
from workbench.wires.sphere import SphereMap, coordinates, sphere_map
from workbench.wires.task import WireTask
from workbench.wires.thresholds import psychometric_curve
from workbench.wires.views import CONDITIONS, pose

if TYPE_CHECKING:
    import pandas as pd

TRIALS = 2000
STAIRCASES = "Staircases"
CURVES = "Curves"
TRIAL = "This trial"
SPHERE = "View map"

_IN_WORDS = {1: "✓ Picks the target", 0: "A tie: it guesses", -1: "✗ Picks the distractor"}
_IN_SIGNS = {1: "✓", 0: "=", -1: "✗"}


class Verdicts(NamedTuple):
    """The observers' decisions on the stage's trial, by name, and the scoreboard's rows for them."""

    decisions: dict[str, Decision]
    rows: list[ScoreRow]


class ObserverDisplays:
    """The displays of one lab, which share their simulations."""

    def __init__(self) -> None:
        self._memo = Memo()

    def all(self, board: Scoreboard, footer: Footer, figures: dict[str, LiveFigure]) -> list[Display[ObserverSettings]]:
        """The displays, in the order in which they are brought up to date."""
        return [
            Display(
                board,
                lambda s: (s.staged, s.view, s.observers, s.recorded),
                self._verdicts,
                lambda verdicts: verdicts.rows,
                table=lambda verdicts: decision_rows(verdicts.decisions),
            ),
            Display(footer, lambda s: (s.task, s.observer, s.seed), self._sentence, slow=True),
            Display(
                figures[STAIRCASES],
                inputs=_simulation_inputs,
                compute=lambda *inputs: _by_observer(self.staircase, *inputs),
                draw=performance.staircases,
                marks=lambda s: (s.target_sd, (s.condition, s.trial) if s.trial else None),
                table=lambda runs, *_: _long_table(runs, _staircase_columns),
                page=STAIRCASES,
                slow=True,
            ),
            Display(
                figures[CURVES],
                inputs=_simulation_inputs,
                compute=lambda *inputs: _by_observer(self._curve, *inputs),
                draw=performance.curves,
                marks=lambda s: (s.distractor_sd,),
                table=lambda curves, *_: _long_table(curves, _curve_columns),
                page=CURVES,
                slow=True,
            ),
            Display(
                figures[TRIAL],
                lambda s: (s.staged, s.view, s.observer),
                _opened,
                lambda opened: opened_trial(*opened),
                table=OpenedTrial.columns,
                page=TRIAL,
            ),
            Display(
                figures[SPHERE],
                inputs=lambda s: (s.task, s.observer),
                compute=_map_of,
                draw=_draw_sphere,
                marks=lambda s: (s.view, score_name(s.observer)),
                table=lambda found, *_: found.columns() if found else {},
                page=SPHERE,
            ),
        ]

    def staircase(self, task: WireTask, observer: Observer, condition: str, seed: int) -> Staircase:
        """The staircase that is drawn and replayed."""
        long_run = self._threshold(task, observer, condition, seed)
        return self._memo(staircase_given, long_run, task, observer, condition, STAIRCASE_TRIALS, seed)

    def _threshold(self, task: WireTask, observer: Observer, condition: str, seed: int) -> Estimate:
        return self._memo(threshold, task, observer, condition, TRIALS, seed)

    def _curve(self, task: WireTask, observer: Observer, condition: str, seed: int) -> Curve:
        return self._memo(psychometric_curve, task, observer, condition, TRIALS, seed)

    def _sentence(self, task: WireTask, observer: Observer, seed: int) -> str:
        learned, novel = (self._threshold(task, observer, condition, seed) for condition in CONDITIONS)

        def unlearned() -> Estimate:
            return threshold(having_studied_others(task, seed), observer, task.learned_views, TRIALS, seed)

        return on_thresholds(title(observer), learned, novel, unlearned)

    def _verdicts(
        self, staged: StagedTrial, view: Matrix, observers: Sequence[Observer], recorded: tuple[int, bool] | None
    ) -> Verdicts:
        stimuli = pose(staged.objects, np.array(view))
        decisions = [decide(staged.task, observer, stimuli, staged.seed) for observer in observers]
        if recorded:
            index, correct = recorded
            decisions[index] = decisions[index].as_recorded(correct)
        names = distinct_titles(observers)
        wording = _IN_SIGNS if len(observers) > 1 else _IN_WORDS
        rows = [
            ScoreRow(
                name=name,
                decision=wording[decision.preference],
                unit=_unit(observer),
                cells=[self._cell(staged.task, observer, decision, index) for index in range(2)],
            )
            for name, observer, decision in zip(names, observers, decisions, strict=True)
        ]
        return Verdicts(dict(zip(names, decisions, strict=True)), rows)

    def _cell(self, task: WireTask, observer: Observer, decision: Decision, index: int) -> Cell:
        picked = decision.preference == (1, -1)[index]
        if decision.scores is None:
            return Cell(text="–", exact="nan", bar=0, picked=picked)
        score = float(decision.scores[index])
        scale = self._memo(ScoreScale.of, task, observer)
        return Cell(text=_worded(score), exact=repr(score), bar=scale(score), picked=picked)


def _unit(observer: Observer) -> str:
    """A learner or a simulated person may pick the lower score, since more goes into its choice."""
    if not is_chooser(observer):
        return score_name(observer)
    return f"before {getattr(observer, 'scored_before', 'its run')}"


def _simulation_inputs(settings: ObserverSettings) -> Inputs:
    return settings.task, settings.observers, settings.seed


def _by_observer(simulate: Callable[..., object], task: WireTask, observers: Sequence[Observer], seed: int) -> Steps:
    results: dict[str, dict[str, object]] = {name: {} for name in distinct_titles(observers)}
    work = list(itertools.product(zip(results, observers, strict=True), CONDITIONS))
    for done, ((name, observer), condition) in enumerate(work, 1):
        results[name][condition] = simulate(task, observer, condition, seed)
        yield done / len(work), results if done == len(work) else None


def _opened(staged: StagedTrial, view: Matrix, observer: Observer) -> OpenedTrial:
    return open_up(staged.task, observer, pose(staged.objects, np.array(view)))


def _map_of(task: WireTask, observer: Observer) -> SphereMap | Literal[False]:
    """False if it gives no scores. To a display, None would mean that there is no result yet."""
    return sphere_map(task, observer) if is_scorer(observer) else False


def _draw_sphere(found: SphereMap | Literal[False], view: Matrix, name: str) -> style.Figure:
    if not found:
        return style.message(
            "How well each view is explained", "This observer only chooses.<br>It gives no scores to map."
        )
    return sphere(found, coordinates(np.array(view)), name)


def _worded(score: float) -> str:
    if 0 < abs(score) < 1e-200:
        return "≈ 0"
    digits = f"{score:.1f}" if 10 <= abs(score) < 1e4 else f"{score:.3g}"
    return digits.replace("-", "−").replace("inf", "∞")


def _staircase_columns(run: Staircase) -> dict[str, object]:
    return {"threshold": run.long_run.value, **run.columns, **run.record}


def _curve_columns(curve: Curve) -> dict[str, object]:
    assert curve.threshold is not None
    return {"threshold": curve.threshold.value, **curve.columns()}


def _long_table(
    results: Mapping[str, Mapping[str, object]], columns_of: Callable[..., dict[str, object]]
) -> "pd.DataFrame":
    import pandas as pd  # It takes as long to import as the lab takes to draw.

    parts = [
        pd.DataFrame({"observer": name, "views": condition, **columns_of(result)})
        for name, by_condition in results.items()
        for condition, result in by_condition.items()
    ]
    return pd.concat(parts, ignore_index=True)
