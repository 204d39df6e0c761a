"""A random sample of the ways to match a flat image to the templates, so that trials need not rely on a list of them.

Each blend takes one or two cues, gives their numbers random weights, and measures by those how far the image is from
the nearest template, the third nearest, or the middle one.
"""

import numpy as np

from workbench.numerics import Array
from workbench.wires.observers.cues import CUES, Cue, as_points, distances, orientation_energies
from workbench.wires.task import WireTask

_CUES: tuple[tuple[Cue, int], ...] = (
    (distances, 4),
    (lambda points: distances(points) ** 2, 2),
    (lambda points: distances(points) / (distances(points).mean(axis=0) + 1e-12), 1),
    (lambda points: np.sort(distances(points), axis=0), 1),
    (CUES["distances between midpoints"], 2),
    (CUES["segment lengths"], 2),
    (CUES["radii"], 3),
    (CUES["harmonics"], 2),
    (CUES["corner areas"], 1),
    (CUES["joint angles"], 1),
    (CUES["places"], 1),
    (CUES["outline"], 1),
    (orientation_energies, 2),
)
"""Each with its odds of being used. Distances come most often, since they say most about the wire."""
_NUMBERS_AT_ONCE = 1_000_000


class Blends:
    """Some random blends for one task."""

    def __init__(self, task: WireTask, count: int, rng: np.random.Generator) -> None:
        known = cues_of(np.concatenate([task.templates, task.templates[:, ::-1]]))
        scales = np.concatenate([np.full(len(cue), 1 / (cue.var(axis=1).sum() + 1e-9)) for cue in known])
        self._weights = (scales * _random_weights([len(cue) for cue in known], count, rng)).astype(np.float32)
        templates = np.concatenate(known).T.astype(np.float32)
        self._weighted = self._weights[:, None] * templates
        self._constants = (self._weighted * templates).sum(axis=-1)
        last = len(task.templates) - 1
        self._ranks = rng.choice([0, min(2, last), last], count, p=[0.5, 0.15, 0.35])
        reads_one_way = (rng.random(count) < 0.3) & (self._ranks == 0)
        self._constants[reads_one_way, len(task.templates) :] = np.inf

    def distances(self, images: Array) -> Array:
        """Squared, (blends, images). A blend prefers the nearer image."""
        blocks = 1 + len(images) * self._constants.size // _NUMBERS_AT_ONCE
        return np.concatenate([self._of_block(block) for block in np.array_split(images, blocks)]).T

    def _of_block(self, images: Array) -> Array:
        """Σ w (x − t)² = Σ w x² − 2 Σ w t x + Σ w t², for every template and blend in one product."""
        seen = np.concatenate(cues_of(images)).T.astype(np.float32)
        products = seen @ self._weighted.reshape(-1, seen.shape[1]).T
        by_template = self._constants - 2 * products.reshape(len(seen), *self._constants.shape)
        by_template.sort(axis=-1)
        return by_template[:, np.arange(len(self._ranks)), self._ranks] + seen**2 @ self._weights.T


def cues_of(images: Array) -> list[Array]:
    """Each cue of some images, (numbers, images)."""
    points = as_points(images)
    return [cue(points) for cue, _ in _CUES]


def _random_weights(sizes: list[int], count: int, rng: np.random.Generator) -> Array:
    """(count, numbers), from nearly even to mostly on a few."""
    cue_of_number = np.repeat(np.arange(len(sizes)), sizes)
    odds = np.array([odds for _, odds in _CUES])
    first, second = rng.choice(len(sizes), (2, count, 1), p=odds / odds.sum())
    has_second = rng.random((count, 1)) < 0.5
    is_used = (cue_of_number == first) | ((cue_of_number == second) & has_second)
    evenness = rng.choice([0.1, 0.4, 1, 5], (count, 1))
    return is_used * rng.gamma(evenness, size=is_used.shape)
