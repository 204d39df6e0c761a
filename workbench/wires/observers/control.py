"""A control that has learned nothing."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from workbench.numerics import Array
from workbench.wires.observers.protocol import Explanation
from workbench.wires.task import WireTask


@dataclass(frozen=True)
class NoMemory:
    """Picks the image whose longest segment is shorter.

    Noise lengthens segments, so equal segments leak the answer. This control is ours, not the papers'.
    """

    title: ClassVar[str] = "No memory (control)"
    score_name: ClassVar[str] = "−longest segment, cm"
    family: ClassVar[str] = "2D"
    uses_templates: ClassVar[bool] = False

    def score(self, task: WireTask, images: ArrayLike) -> Array:
        """Minus the length of the longest segment: (..., n, 2) to (...)."""
        segments = np.diff(task.check_stimuli(images), axis=-2)
        return -np.sqrt((segments[..., 0] ** 2 + segments[..., 1] ** 2).max(axis=-1))

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """There is nothing to show."""
        return Explanation(note="it uses no template, only the longest segment")
