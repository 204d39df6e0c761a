"""The best observer of a family, of those that we can try.

Each search has trials of its own, so that the winner's threshold is not flattered by the choice.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

import numpy as np

from workbench.simulation.protocols import Observer
from workbench.simulation.sources import TrialSet
from workbench.simulation.thresholds import thresholds_on
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.radial import GRBF
from workbench.wires.observers.sequential import Learning
from workbench.wires.task import WireTask

Candidate = TypeVar("Candidate", bound=Observer)

AFFINE_GAMMAS = (0.01, 0.02, 0.05, 0.1016, 0.1524, 0.254, 0.5, 1.0, 2.54, 25.4)
AFFINE_COPIES = (1, 5, 20, 80)
_AFFINE_TRIALS = 4000
_COPIES_2D = 20
_TRIALS_2D = 1200
_SEARCH_SEED = 1999


def best_affine_for(tasks: Iterable[WireTask], views: str = "novel") -> AffineIdeal:
    """The affine ideal whose γ and m give the lowest mean threshold on these tasks."""
    return _best_affine(tuple(tasks), views)


def best_2d(tasks: Iterable[WireTask], views: str) -> Observer:
    """The best observer that has only 2D images, on tasks that share their target noise.

    Beating one 2D observer shows nothing about 3D, since another may do better. Only the best bounds them all, and
    on novel views that is one which assumes more noise than there is and adds each trial's images to its templates.
    """
    if views == "learned":
        return AffineIdeal(gamma=0, m=1)  # The Bayes classifier for exactly these views.
    given = list(tasks)
    return _best(candidates_2d(given[0].target_sd), given, views, _TRIALS_2D)


def candidates_2d(target_sd: float) -> list[Observer]:
    """Affine ideals from rigid to free that assume up to six times the noise, some that learn, and the GRBF network."""
    fixed = [AffineIdeal(gamma, _COPIES_2D, k * target_sd) for gamma in (0, 0.1, 0.5, 2.54) for k in (1, 2, 4, 6)]
    learners = [Learning(AffineIdeal(gamma, _COPIES_2D, k * target_sd)) for gamma in (0, 0.1, 0.5) for k in (2, 4)]
    return [*fixed, *learners, GRBF()]


@lru_cache(maxsize=64)
def _best_affine(tasks: tuple[WireTask, ...], views: str) -> AffineIdeal:
    grid = [AffineIdeal(gamma, m) for gamma in AFFINE_GAMMAS for m in AFFINE_COPIES]
    return _best(grid, tasks, views, _AFFINE_TRIALS)


def _best(candidates: Sequence[Candidate], tasks: Sequence[WireTask], views: str, trials: int) -> Candidate:
    trial_sets = (TrialSet(task.trial_source(views), trials, _SEARCH_SEED) for task in tasks)
    found = [[each.value for each in thresholds_on(trial_set, candidates)] for trial_set in trial_sets]
    means = np.nan_to_num(np.mean(found, axis=0), nan=np.inf)
    return candidates[means.argmin()]
