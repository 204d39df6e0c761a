"""The best observer that has only 2D images, of those that we can try.

Beating one 2D observer shows nothing about 3D, since another may do better. Only the best bounds them all, and
on novel views that is one which assumes more noise than there is and adds each trial's images to its templates.
"""

from collections.abc import Iterable

import numpy as np

from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.protocol import Observer
from workbench.wires.observers.radial import GRBF
from workbench.wires.observers.sequential import Learning
from workbench.wires.task import WireTask
from workbench.wires.thresholds import threshold

BEST_2D = "Best 2D tried"
_COPIES = 20
_SEARCH_TRIALS = 1200
_SEARCH_SEED = 1999


def best_2d(tasks: Iterable[WireTask], views: str) -> Observer:
    """The candidate with the lowest mean threshold on these tasks, which share their target noise.

    The search has trials of its own, so that the winner's threshold is not flattered by the choice.
    """
    if views == "learned":
        return AffineIdeal(gamma=0, m=1)  # The Bayes classifier for exactly these views.
    given = list(tasks)

    def mean_threshold(observer: Observer) -> float:
        found = [threshold(task, observer, views, _SEARCH_TRIALS, _SEARCH_SEED).value for task in given]
        return float(np.nan_to_num(np.mean(found), nan=np.inf))

    return min(candidates(given[0].target_sd), key=mean_threshold)


def candidates(target_sd: float) -> list[Observer]:
    """Affine ideals from rigid to free that assume up to six times the noise, some that learn, and the GRBF network."""
    fixed = [AffineIdeal(gamma, _COPIES, k * target_sd) for gamma in (0, 0.1, 0.5, 2.54) for k in (1, 2, 4, 6)]
    learners = [Learning(AffineIdeal(gamma, _COPIES, k * target_sd)) for gamma in (0, 0.1, 0.5) for k in (2, 4)]
    return [*fixed, *learners, GRBF()]
