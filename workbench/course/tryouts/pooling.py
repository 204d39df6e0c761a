"""Her way of pooling efficiencies, on many classes whose true one is known."""

from dataclasses import dataclass

import numpy as np

from workbench import checks
from workbench.course.tryouts.tryout import HERS, OTHER, Columns, Tryout
from workbench.functions import called
from workbench.labs.framework.settings import SEED
from workbench.numerics import Array
from workbench.parameters import declared_as, parameter
from workbench.plots import style
from workbench.plots.style import Figure
from workbench.psychophysics.estimate import Z_95

TRUE_EFFICIENCY = 0.24
_CLASSES = 2000


@dataclass(frozen=True)
class Classes(Tryout):
    """Every student has the same true efficiency, and is measured with some error."""

    heading = "Your pooling"

    students: int = parameter(30, "Students", "In each class.", limits=(1, 1000), slider=(2, 300), log=True)
    error_factor: float = parameter(
        2.6,
        "One student's error ×/÷",
        "Her measured efficiency is within this factor of the true one, 19 times in 20.",
        limits=(1.01, 10.0),
        slider=(1.2, 6.0),
    )
    seed: int = declared_as(SEED, 0)

    def table(self) -> Columns:
        errors = checks.generator(self.seed).standard_normal((self.students, _CLASSES)).T
        measured = TRUE_EFFICIENCY * self.error_factor ** (errors / Z_95)
        ordinary = measured.mean(axis=1)
        return {"yours": np.array([called(self.function, each) for each in measured]), "ordinary_mean": ordinary}

    def figure(self, table: Columns) -> Figure:
        hers = 100 * table["yours"]
        ordinary = 100 * table["ordinary_mean"]
        low, high = np.quantile([hers, ordinary], [0.001, 0.999])
        edges = np.linspace(low, high, 26)
        middles = (edges[1:] + edges[:-1]) / 2
        counts = [np.histogram(each, edges)[0] for each in (hers, ordinary)]
        top = style.round_up(1.1 * np.max(counts))
        data = [
            style.line(middles, counts[0], HERS, 2.5, fill="tozeroy", fillcolor=style.faint(HERS, 0.2)),
            style.line(middles, counts[1], OTHER, 2.5, "dash"),
            style.line([100 * TRUE_EFFICIENCY] * 2, [0, top], style.INK, 1.5, "dot"),
        ]
        return style.figure(
            data,
            f"The results of {_CLASSES:,} simulated classes",
            f"{style.coloured('━ yours', HERS)}  {style.coloured('┄ the ordinary mean', OTHER)}  dotted: the truth",
            xaxis=style.axis("Pooled efficiency (%)"),
            yaxis=style.axis("Classes", range=[0, top]),
        )

    def sentence(self, table: Columns) -> str:
        return (
            f"Simulated. The true efficiency is {TRUE_EFFICIENCY:.0%}. Your function {_reading(table['yours'])}. "
            f"The ordinary mean {_reading(table['ordinary_mean'])}."
        )


def _reading(results: Array) -> str:
    too_high = np.mean(results > TRUE_EFFICIENCY)
    return f"typically gives {100 * np.median(results):.3g}%, and is too high in {too_high:.0%} of classes"
