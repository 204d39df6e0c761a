"""For figures that give each named thing a row."""

from collections.abc import Sequence

import numpy as np

from workbench.numerics import Array
from workbench.plots import style
from workbench.plots.style import Spec

SMALL_NAMES: Spec = {"tickfont": {"size": 11}}


def row_axis(names: Sequence[str], **more: object) -> Spec:
    """A y axis on which the rows are at 0, 1, 2, … from the top."""
    places = list(range(len(names)))
    return style.axis("", range=[len(names) - 0.5, -0.5], tickvals=places, ticktext=list(names), **more)


def offsets(count: int, reach: float) -> Array:
    """How far from the middle of their row or column to put some marks, so that they do not hide each other."""
    return np.linspace(-reach, reach, count) if count > 1 else np.zeros(1)


def shortened(name: str, longest: int) -> str:
    """A name that ends in an ellipsis if it had to be cut."""
    return name if len(name) <= longest else f"{name[: longest - 1]}…"
