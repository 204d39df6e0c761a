"""A wire observer's whole psychometric curve, with its threshold."""

from dataclasses import replace

import numpy as np

from workbench.simulation.curves import Curve, curve_at
from workbench.simulation.protocols import Observer, Views
from workbench.simulation.thresholds import threshold
from workbench.wires.task import WireTask

_SHARES_OF_THE_AXIS = np.linspace(0.06, 1, 20) ** 1.6
"""Points crowd towards the target's noise, where the best observers' curves rise."""


def psychometric_curve(task: WireTask, observer: Observer, views: Views, trials: int, seed: int) -> Curve:
    """The curve from just above the target's noise to about the wire's size, which spans every observer's."""
    top = max(12 * task.target_sd, 0.6 * task.wire.segment_length)
    sds = task.target_sd * (top / task.target_sd) ** _SHARES_OF_THE_AXIS
    curve = curve_at(task, observer, sds, views, trials, seed)
    return replace(curve, threshold=threshold(task, observer, views, trials, seed))
