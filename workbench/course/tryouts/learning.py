"""Her nearest-neighbour learner, on solids and on wires."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import workbench as wb
from workbench import checks
from workbench.course.tryouts.tryout import HERS, OTHER, Columns, Tryout
from workbench.functions import called
from workbench.labs.framework.settings import SEED
from workbench.numerics import Array
from workbench.parameters import declared_as, parameter
from workbench.plots import style
from workbench.plots.style import Figure

_STORED = np.array([1, 4, 16, 64, 256])
_TESTED = 40
_SIZE = 32
_OBJECTS = 3


@dataclass(frozen=True)
class LearningCurves(Tryout):
    """It stores some random views of each of three objects, and is tested on others."""

    heading = "Your learner"

    noise_sd: float = parameter(
        0.0, "Noise σ", "On each pixel of a test image, where white is 1.", limits=(0.0, 100.0), slider=(0.0, 2.0)
    )
    seed: int = declared_as(SEED, 0)

    def table(self) -> Columns:
        return {"views_stored": _STORED, "solids": self._curve("geometric"), "wires": self._curve("wires")}

    def figure(self, table: Columns) -> Figure:
        def curve(name: str, colour: str, symbol: str) -> style.Trace:
            marker = {"color": colour, "symbol": symbol, "size": 9}
            return style.scatter(_STORED, 100 * table[name], "lines+markers", line={"color": colour}, marker=marker)

        ends = style.span(_STORED, 1.2)
        guessing = style.line(ends, [100 / _OBJECTS] * 2, style.INK, 1.5, "dot")
        return style.figure(
            [guessing, curve("solids", HERS, "square"), curve("wires", OTHER, "diamond")],
            "Naming views that it has not stored",
            f"{style.coloured('■ solids', HERS)}  {style.coloured('◆ wires', OTHER)}  dotted: guessing",
            xaxis=style.log_axis("Views stored of each object", *ends, tickvals=_STORED, ticktext=_STORED),
            yaxis=style.axis("Correct (%)", range=[0, 104]),
        )

    def sentence(self, table: Columns) -> str:
        return (
            f"From {_STORED[-1]} views of each object it names {table['solids'][-1]:.0%} of the solids and "
            f"{table['wires'][-1]:.0%} of the wires. Each point is from {_OBJECTS * _TESTED} images, which fix it to "
            "about 9 points either way."
        )

    def _curve(self, name: str) -> Array:
        stored, tested = np.split(_views(name, self.seed), [_STORED[-1]], axis=1)
        noise = checks.generator(self.seed).standard_normal(tested.shape, np.float32)
        images = (tested + self.noise_sd * noise).reshape(-1, _SIZE, _SIZE)
        answers = np.repeat(range(_OBJECTS), _TESTED)
        shares = []
        for count in _STORED:
            views = stored[:, :count]
            named = [called(self.function, image, views, shape=(_OBJECTS,)).argmin() for image in images]
            shares.append(np.mean(answers == named))
        return np.array(shares)


@lru_cache(maxsize=2)
def _views(name: str, seed: int) -> Array:
    return np.array(list(wb.mesh_views(wb.object_set(name), int(_STORED[-1]) + _TESTED, _SIZE, seed).values()))
