"""Her log likelihood, as evidence that mounts for a 3D person and for a 2D one."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

import workbench as wb
from workbench import checks
from workbench.course.questions import class_task
from workbench.course.tryouts.tryout import HERS, OTHER, Columns, Tryout
from workbench.functions import called
from workbench.labs.framework.settings import SEED
from workbench.numerics import Array
from workbench.parameters import declared_as, parameter
from workbench.plots import style
from workbench.plots.style import Figure
from workbench.simulation.fitting.evidence import DECISIVE
from workbench.simulation.protocols import Scorer
from workbench.wires.task import WireTask

_TRIALS = 60
_LOG_DECISIVE = math.log(DECISIVE)
_LEAST_REACH = 30
_ORDINARY_LEVEL = 0.7
_OBSERVERS: dict[str, Scorer] = {"knows_3d": wb.Ideal3D2D(), "matches_2d": wb.Ideal2D2D()}


@dataclass(frozen=True)
class Leads(Tryout):
    """Each person is one of the two observers. Their chances are at the noise that fits all of her choices best."""

    heading = "Your evidence"

    internal_sd: float = parameter(
        0.9, "Their noise σ (cm)", "Each person adds it to every vertex.", limits=(0.15, 2.0), slider=(0.15, 2.0)
    )
    chosen: bool = parameter(
        True,
        "Kind of trial",
        f"Chosen to tell observers apart, or else novel views with a distractor's noise of {_ORDINARY_LEVEL} cm.",
        options={"Chosen": True, "Ordinary": False},
    )
    seed: int = declared_as(SEED, 0)

    def table(self) -> Columns:
        return {"trials": np.arange(1, _TRIALS + 1)} | {name: self._lead(each) for name, each in _OBSERVERS.items()}

    def figure(self, table: Columns) -> Figure:
        data = [
            *(style.line([0, _TRIALS], [bar, bar], style.INK, 1.5, "dot") for bar in (-_LOG_DECISIVE, _LOG_DECISIVE)),
            style.line(table["trials"], table["knows_3d"], HERS, 2.5),
            style.line(table["trials"], table["matches_2d"], OTHER, 2.5, "dash"),
        ]
        reach = style.round_up(max(_LEAST_REACH, np.abs([table[name] for name in _OBSERVERS]).max()))
        people = f"{style.coloured('━ she knows 3D', HERS)}  {style.coloured('┄ she matches 2D views', OTHER)}"
        return style.figure(
            data,
            "The evidence on two simulated people",
            f"{people}  dotted: a factor of {DECISIVE}",
            xaxis=style.axis("Trials", range=[0, _TRIALS]),
            yaxis=style.axis("Log likelihood, 3D − 2D", range=[-reach, reach]),
        )

    def sentence(self, table: Columns) -> str:
        return (
            f"Simulated. After {_TRIALS} trials the 3D person's choices {_reading(table['knows_3d'][-1])}, and the 2D "
            f"person's {_reading(table['matches_2d'][-1])}. "
            f"These are logs, in which a factor of {DECISIVE} is {_LOG_DECISIVE:.1f}."
        )

    def _lead(self, person: Scorer) -> Array:
        task = _task()
        pairs = _pairs(self.chosen)
        seen = pairs + self.internal_sd * checks.generator(self.seed).standard_normal(pairs.shape)
        choices = np.argmax(person.score(task, seen), axis=1)
        fit = wb.fit_observers(task, pairs, choices, list(_OBSERVERS.values()))
        three_d, two_d = (
            np.array([called(self.function, chances[:end], choices[:end]) for end in range(1, _TRIALS + 1)])
            for chances in fit.predictions[..., 0]
        )
        return three_d - two_d


@cache
def _task() -> WireTask:
    return class_task("demo")


@cache
def _pairs(chosen: bool) -> Array:
    if chosen:
        return np.asarray(wb.choose_trials(_task(), _TRIALS))
    pairs, _answers = _task().trials(_ORDINARY_LEVEL, _TRIALS, checks.generator(0), "novel")
    return pairs


def _reading(lead: float) -> str:
    return "favour neither" if abs(lead) < 0.05 else f"favour {'3D' if lead > 0 else '2D'} by {abs(lead):.3g}"
