"""Her staircase rule, on the ideal observer of two intervals."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from workbench import checks
from workbench.course.tryouts.tryout import HERS, Columns, Tryout
from workbench.functions import called
from workbench.labs.framework.settings import SEED
from workbench.numerics import Array
from workbench.parameters import declared_as, parameter
from workbench.plots import style
from workbench.plots.style import Figure
from workbench.simulation.thresholds import CRITERION

THRESHOLD = math.sqrt(2) * float(ndtri(CRITERION))
_RUNS = 20
_LEVELS = (0.001, 1000.0)


@dataclass(frozen=True)
class Staircases(Tryout):
    """Twenty runs. The level is d′."""

    heading = "Your staircase"

    start: float = parameter(
        4.0, "First level d′", "Where each run begins.", limits=_LEVELS, slider=(0.1, 30.0), log=True
    )
    trials: int = parameter(300, "Trials", "In each run.", limits=(10, 2000), slider=(20, 500))
    seed: int = declared_as(SEED, 0)

    def table(self) -> Columns:
        levels = np.array([self._track(checks.generator(self.seed, run).random(self.trials)) for run in range(_RUNS)])
        run, trial = np.indices(levels.shape) + 1
        return {"run": run.ravel(), "trial": trial.ravel(), "level": levels.ravel()}

    def figure(self, table: Columns) -> Figure:
        first, *others = np.column_stack([table["trial"], table["level"]]).reshape(_RUNS, -1, 2)
        data = [
            style.polyline(style.strokes(others), style.faint(style.SOFT, 0.3), 1),
            style.polyline(first, HERS, 2.5),
            style.line([0, self.trials], [THRESHOLD] * 2, style.INK, 1.5, "dot"),
        ]
        return style.figure(
            data,
            f"{_RUNS} simulated runs of your rule",
            f"{style.coloured('━ the first', HERS)}  faint: the others  dotted: the true threshold",
            xaxis=style.axis("Trial", range=[0, self.trials]),
            yaxis=style.log_axis("Level d′", *style.span([*table["level"], THRESHOLD], 1.3)),
        )

    def sentence(self, table: Columns) -> str:
        late = table["level"].reshape(_RUNS, -1)[:, self.trials // 2 :]
        estimates = np.exp(np.log(late).mean(axis=1))
        moving = " They are still on their way." if _is_drifting(np.log(late)) else ""
        return (
            f"Simulated. In their second halves the runs are {_correct(late).mean():.0%} correct.{moving} Their mean "
            f"levels are {estimates.min():.2g} to {estimates.max():.2g}, and the true threshold is {THRESHOLD:.2g}."
        )

    def _track(self, chances: Array) -> list[float]:
        levels = [self.start]
        for chance in chances[:-1]:
            after_right, after_wrong = called(self.function, levels[-1], shape=(2,)).tolist()
            following = after_right if chance < _correct(levels[-1]) else after_wrong
            levels.append(min(max(following, _LEVELS[0]), _LEVELS[1]))
        return levels


def _correct(d: Array | float) -> Array:
    return ndtr(d / math.sqrt(2))


def _is_drifting(logs: Array) -> bool:
    """Whether nearly every run ends on one side of where it began."""
    return abs(np.sign(logs[:, -1] - logs[:, 0]).mean()) >= 0.9
