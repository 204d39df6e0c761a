"""Her posterior for depth, over that of `ShadowInference`."""

from dataclasses import dataclass

import numpy as np

from workbench.course.tryouts.tryout import HERS, Columns, Tryout
from workbench.functions import called
from workbench.numerics import Array
from workbench.parameters import borrowed, parameter
from workbench.plots import style
from workbench.plots.style import Figure
from workbench.shadows.inference import Marginal, ShadowInference


@dataclass(frozen=True)
class Posteriors(Tryout):
    """Both are scaled to an area of 1."""

    heading = "Your posterior"

    x: float = parameter(
        2.0, "Displacement x (cm)", "How far the shadow is from its object.", limits=(0.01, 100.0), slider=(0.1, 8.0)
    )
    z_max: float = borrowed(ShadowInference, "z_max")

    def table(self) -> Columns:
        ours = ShadowInference(self.x, self.z_max).depth
        hers = called(self.function, ours.grid, self.x, shape=ours.grid.shape)
        if hers.min() < 0 or not hers.any():
            raise ValueError("A posterior cannot be negative anywhere, or 0 everywhere.")
        hers /= hers.max()
        return {"depth": ours.grid, "yours": hers / np.trapezoid(hers, ours.grid), "ours": ours.density}

    def figure(self, table: Columns) -> Figure:
        hers = _marginal(table)
        estimates = [hers.mode, hers.median, hers.mean]
        heights = np.interp(estimates, hers.grid, hers.density)
        top = style.round_up(1.15 * max(table["yours"].max(), table["ours"].max()))
        data = [
            style.line(table["depth"], table["ours"], style.faint(style.SOFT, 0.4), 8),
            style.line(table["depth"], table["yours"], HERS, 2.5),
            style.scatter(estimates, heights, "markers", marker={"color": style.INK, "size": 9}, cliponaxis=False),
            style.labels(estimates, _label_heights(heights, top), ["mode", "median", "mean"], style.INK),
        ]
        return style.figure(
            data,
            "The posterior for depth, with the light summed out",
            f"{style.coloured('━ yours', HERS)}  wide and grey: the shadow lab's",
            xaxis=style.axis("Depth z (cm)", range=[0, self.z_max]),
            yaxis=style.axis("Probability density (1/cm)", range=[0, top]),
        )

    def sentence(self, table: Columns) -> str:
        hers = _marginal(table)
        return (
            f"By your posterior, the best guess is {hers.mode:.3g} cm if every error costs alike, {hers.median:.3g} cm "
            f"if an error costs its size, and {hers.mean:.3g} cm if it costs its square."
        )


def _label_heights(heights: Array, top: float) -> Array:
    """The median and the mean are often close, so the mean is named under the curve, or else a line higher."""
    gap = 0.07 * top
    return heights + gap * np.array([1, 1, -1 if heights[-1] > 2 * gap else 2])


def _marginal(table: Columns) -> Marginal:
    return Marginal(table["depth"], np.ones_like(table["depth"]), table["yours"])
