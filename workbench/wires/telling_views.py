"""Images that can tell 2D from 3D: true views that look unfamiliar, and false ones that look familiar."""

import numpy as np

from workbench.numerics import Array
from workbench.numerics.rotations import random_rotations
from workbench.wires.observers.blends import Blends
from workbench.wires.observers.solid import Ideal3D2D
from workbench.wires.task import WireTask
from workbench.wires.views import project, turned

TRUE_VIEWS = 800
FALSE_VIEWS = 1500
_TRUE_VIEWS_TRIED = 3000
_TRIED_OF_EACH_KIND = 2000
_BLENDS = 40
_GENERATIONS = 8
_MUTATION = 0.45
"""In units of the person's noise."""
_FALSE_ENOUGH = 4.5
"""A distance from every true view, in those units, past which a false view gains nothing."""
_FAMILIARITY_WEIGHT = 1.4
_FAMILIAR_ENOUGH = -0.5
_LUCK = 0.8
"""Random merit that keeps the images varied. Otherwise they would all share some trait that gives them away."""


def telling_views(task: WireTask, size: float, internal_sd: float, rng: np.random.Generator) -> Array:
    """`TRUE_VIEWS` and then `FALSE_VIEWS`, for a wire that is ``size`` times the usual one."""
    true = project(task.wire.vertices, random_rotations(_TRUE_VIEWS_TRIED, rng))
    judge = _Judge(task, true, internal_sd, rng)
    false = _distorted(task, size, rng)
    false = false[_among_the_best(judge.merit(false), FALSE_VIEWS, rng)]
    merits = judge.merit(false)
    for _ in range(_GENERATIONS):
        offspring = false + _MUTATION * internal_sd * _centred_noise(false.shape, rng)
        their_merits = judge.merit(offspring)
        is_better = their_merits > merits
        false[is_better] = offspring[is_better]
        merits[is_better] = their_merits[is_better]
    return np.concatenate([true[_among_the_best(judge.strangeness(true), TRUE_VIEWS, rng)], false])


class _Judge:
    """It sets images against a sample of true views."""

    def __init__(self, task: WireTask, true: Array, internal_sd: float, rng: np.random.Generator) -> None:
        self._task = task
        self._ideal = Ideal3D2D().allowing_for(task, internal_sd)
        self._usual_score = np.median(self._ideal.score(task, true))
        self._blends = Blends(task, _BLENDS, rng)
        usual = self._log_distances(true)
        self._means = usual.mean(axis=1, keepdims=True)
        self._spreads = usual.std(axis=1, keepdims=True) + 1e-6

    def strangeness(self, images: Array) -> Array:
        """How far each is from the templates in 2D ways, as a z among true views."""
        return ((self._log_distances(images) - self._means) / self._spreads).mean(axis=0)

    def merit(self, images: Array) -> Array:
        """As a false view: far from any true one, and not strange."""
        shortfall = np.maximum(self._usual_score - self._ideal.score(self._task, images), 0)
        falseness = np.minimum(np.sqrt(2 * shortfall), _FALSE_ENOUGH)
        return falseness - _FAMILIARITY_WEIGHT * np.maximum(self.strangeness(images), _FAMILIAR_ENOUGH)

    def _log_distances(self, images: Array) -> Array:
        return np.log(self._blends.distances(images).clip(1e-6))


def _among_the_best(merits: Array, count: int, rng: np.random.Generator) -> Array:
    return np.argsort(-merits - _LUCK * rng.gumbel(size=len(merits)))[:count]


def _distorted(task: WireTask, size: float, rng: np.random.Generator) -> Array:
    """Images that are like the wire's in some 2D way, but that no view of it gives."""
    each = _TRIED_OF_EACH_KIND

    def templates() -> Array:
        return task.templates[rng.integers(len(task.templates), size=each)]

    def views() -> Array:
        return project(task.wire.vertices, random_rotations(each, rng))

    def jittered(images: Array, least: float, most: float) -> Array:
        return images + size * rng.uniform(least, most, (each, 1, 1)) * _centred_noise(images.shape, rng)

    sheared = templates() @ (np.eye(2) + 0.4 * rng.standard_normal((each, 2, 2)))
    upright = jittered(templates(), 0.7, 1.9)
    rolled = turned(jittered(templates(), 0.7, 1.9), rng.uniform(0, 2 * np.pi, each))
    bent = _bent(np.concatenate([templates(), views()]), rng)
    # Noise mostly lengthens, so without these a false view could be told by one distance that is too long.
    shrunk = jittered(templates(), 0.3, 1.2) * rng.uniform(0.55, 0.85, (each, 1, 1))
    return np.concatenate([sheared, upright, rolled, jittered(views(), 1.0, 2.2), bent, shrunk])


def _centred_noise(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    noise = rng.standard_normal(shape)
    return noise - noise.mean(axis=1, keepdims=True)


def _bent(images: Array, rng: np.random.Generator) -> Array:
    """With each segment turned a little, and its length kept."""
    segments = np.diff(images @ [1, 1j], axis=1)
    points = np.cumsum(segments * np.exp(0.5j * rng.standard_normal(segments.shape)), axis=1)
    points = np.column_stack([np.zeros(len(images)), points])
    points -= points.mean(axis=1, keepdims=True)
    return np.stack([points.real, points.imag], axis=-1)
