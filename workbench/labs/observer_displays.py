"""What an `ObserverLab` computes for each display, and how it words it."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from workbench.labs.displays import Display, Memo, Steps
from workbench.labs.observer_settings import STAIRCASE_TRIALS, ObserverSettings, Showing
from workbench.labs.wire_parts import distinct_titles
from workbench.numerics.rotations import Matrix
from workbench.plots import performance, style
from workbench.plots.sphere import sphere
from workbench.plots.trial import opened_trial
from workbench.psychophysics.estimate import Estimate
from workbench.widgets.figure import LiveFigure
from workbench.widgets.frame import Footer
from workbench.widgets.scoreboard import Row, Scoreboard
from workbench.wires.inspection import ScoreScale, decide
from workbench.wires.observers.protocol import Observer, explanation, score_name, title
from workbench.wires.sphere import coordinates, sphere_map
from workbench.wires.staircases import Staircase, staircase
from workbench.wires.task import WireTask
from workbench.wires.thresholds import Curve, psychometric_curve, threshold
from workbench.wires.views import CONDITIONS, pose

TRIALS = 2000
STAIRCASES, CURVES, TRIAL, SPHERE = "Staircases", "Curves", "This trial", "View map"

_DECISIONS = {1: ("✓ Picks the target", "✓"), 0: ("A tie: it guesses", "="), -1: ("✗ Picks the distractor", "✗")}


class ObserverDisplays:
    """The displays of one lab, which share their simulations."""

    def __init__(self) -> None:
        self._memo = Memo()

    def all(
        self, board: Scoreboard, footer: Footer, figures: dict[str, LiveFigure], wide: Callable[[], bool]
    ) -> list[Display]:
        """The displays, in the order in which they are brought up to date."""
        return [
            Display(board, lambda s: (s.showing, s.view, s.observers), self._verdicts, table=_verdict_rows),
            Display(footer, lambda s: (s.task, s.observer, s.seed), self._sentence, slow=True),
            Display(
                figures[STAIRCASES],
                _simulation_inputs,
                lambda *inputs: _by_observer(self._run, *inputs),
                performance.staircases,
                lambda s: (s.target_sd, (s.condition, s.trial) if s.trial else None),
                lambda runs, *_: _long_table(runs, lambda run: run.staircase.columns),
                STAIRCASES,
                slow=True,
            ),
            Display(
                figures[CURVES],
                _simulation_inputs,
                lambda *inputs: _by_observer(self._curve, *inputs),
                performance.curves,
                lambda s: (s.distractor_sd,),
                lambda curves, *_: _long_table(curves, _curve_columns),
                CURVES,
                slow=True,
            ),
            Display(
                figures[TRIAL],
                lambda s: (s.showing, s.view, s.observer),
                _opened,
                lambda opened, is_wide: opened_trial(*opened, wide=is_wide),
                lambda s: (wide(),),
                _weight_columns,
                TRIAL,
            ),
            Display(
                figures[SPHERE],
                lambda s: (s.task, s.observer),
                lambda task, observer: sphere_map(task, observer) if hasattr(observer, "score") else False,
                _draw_sphere,
                lambda s: (s.view, score_name(s.observer)),
                lambda found, *_: found.columns() if found else {},
                SPHERE,
            ),
        ]

    def staircase(self, task: WireTask, observer: Observer, condition: str, seed: int) -> Staircase:
        """The staircase that is drawn and replayed."""
        return self._memo(staircase, task, observer, condition, STAIRCASE_TRIALS, seed)

    def _threshold(self, task: WireTask, observer: Observer, condition: str, seed: int) -> Estimate:
        return self._memo(threshold, task, observer, condition, TRIALS, seed)

    def _run(self, *where: Any) -> performance.Run:
        return performance.Run(self.staircase(*where), self._threshold(*where))

    def _curve(self, task: WireTask, observer: Observer, condition: str, seed: int) -> Curve:
        return self._memo(psychometric_curve, task, observer, condition, TRIALS, seed)

    def _sentence(self, task: WireTask, observer: Observer, seed: int) -> str:
        learned, novel = (self._threshold(task, observer, condition, seed) for condition in CONDITIONS)
        if not (learned.known and novel.known):
            found = (f"{each.value:.2g} cm" if each.known else f"none ({each.reason})" for each in (learned, novel))
            return "{}: the threshold on learned views is {}, and on novel views {}.".format(title(observer), *found)
        if novel.interval[0] > learned.interval[1]:
            moral = f"{novel.value / learned.value:.1f} times as much, so what it knows is tied to the learned views"
        elif learned.interval[0] > novel.interval[1]:
            moral = "less, so these learned views happen to be the harder ones"
        else:
            moral = "about the same, so the view makes no difference to it"
        return (
            f"{title(observer)}: to be right 75% of the time it needs {learned.value:.2g} cm of distractor noise "
            f"on learned views, and {novel.value:.2g} cm on novel ones. That is {moral}."
        )

    def _verdicts(self, showing: Showing, view: Matrix, observers: Sequence[Observer]) -> list[Row]:
        task, stimuli, rows = showing.task, pose(showing.objects, np.array(view)), []
        for name, observer in zip(distinct_titles(observers), observers, strict=True):
            decision = decide(task, observer, stimuli, showing.seed)
            row = Row(
                name=name,
                decision=_DECISIONS[decision.preference][len(observers) > 1],
                unit=score_name(observer),
                cells=[],
            )
            for index, side in enumerate((1, -1)):
                score = None if decision.scores is None else float(decision.scores[index])
                bar = 0 if score is None else self._memo(ScoreScale.of, task, observer)(score)
                row["cells"].append(
                    {
                        "text": _worded(score),
                        "exact": "nan" if score is None else repr(score),
                        "bar": bar,
                        "picked": decision.preference == side,
                    }
                )
            rows.append(row)
        return rows


def _simulation_inputs(settings: ObserverSettings) -> tuple[Any, ...]:
    return settings.task, settings.observers, settings.seed


def _by_observer(simulate: Callable[..., Any], task: WireTask, observers: Sequence[Observer], seed: int) -> Steps:
    results: dict[str, dict[str, Any]] = {name: {} for name in distinct_titles(observers)}
    work = list(itertools.product(zip(results, observers, strict=True), CONDITIONS))
    for done, ((name, observer), condition) in enumerate(work, 1):
        results[name][condition] = simulate(task, observer, condition, seed)
        yield done / len(work), results if done == len(work) else None


def _opened(showing: Showing, view: Matrix, observer: Observer) -> tuple[Any, ...]:
    stimuli = pose(showing.objects, np.array(view))
    return (showing.task.templates, stimuli[..., :2], [explanation(showing.task, observer, each) for each in stimuli])


def _draw_sphere(found: Any, view: Matrix, name: str) -> style.Figure:
    if not found:
        return style.message(
            "How well each view is explained", "This observer only chooses.<br>It gives no scores to map."
        )
    return sphere(found, coordinates(np.array(view)), name)


def _worded(score: float | None) -> str:
    if score is None:
        return "–"
    return (f"{score:.1f}" if 10 <= abs(score) < 1e4 else f"{score:.3g}").replace("-", "−").replace("inf", "∞")


def _verdict_rows(rows: list[Row]) -> list[dict[str, Any]]:
    return [
        {"observer": row["name"], "stimulus": stimulus, "score": float(cell["exact"]), "picked": cell["picked"]}
        for row in rows
        for stimulus, cell in zip(("target", "distractor"), row["cells"], strict=True)
    ]


def _long_table(results: dict[str, dict[str, Any]], columns: Callable[[Any], dict[str, Any]]) -> list[dict[str, Any]]:
    rows = []
    for name, by_condition in results.items():
        for condition, result in by_condition.items():
            shared, own = ({"observer": name, "views": condition, "threshold": result.threshold.value}, columns(result))
            rows += [shared | dict(zip(own, values, strict=True)) for values in zip(*own.values(), strict=True)]
    return rows


def _curve_columns(curve: Curve) -> dict[str, Any]:
    return {"distractor_sd": curve.distractor_sds, "proportion_correct": curve.proportions}


def _weight_columns(opened: tuple[Any, ...], _wide: bool) -> dict[str, Any]:
    templates, _, (target, distractor) = opened
    return {
        "template": np.arange(1, len(templates) + 1),
        "target_weight": target.weights,
        "distractor_weight": distractor.weights,
    }
