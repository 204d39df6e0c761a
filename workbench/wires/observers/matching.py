"""Observers that match an image to each template and pool the matches."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from workbench.numerics import Array, log_sum_exp
from workbench.parallel import check_wanted
from workbench.parameters import Declared, parameter
from workbench.wires.observers.protocol import Explanation
from workbench.wires.task import WireTask
from workbench.wires.views import both_orders, centred

_MATCHES_AT_ONCE = 16_000


def in_blocks(score: Callable[..., Array], templates: int, images: Array, *alongside: Array) -> Array:
    """Score images (..., n, d) a block at a time, so that the table of matches stays in the CPU's cache."""
    flat = images.reshape(-1, *images.shape[-2:])
    scores = np.empty(len(flat))
    size = max(32, _MATCHES_AT_ONCE // templates)
    for start in range(0, len(flat), size):
        check_wanted()
        block = slice(start, start + size)
        scores[block] = score(flat[block], *(part.ravel()[block] for part in alongside))
    return scores.reshape(images.shape[:-2])


def flattened(images: Array) -> Array:
    """Images (k, n, 2) as vectors (k, 2n)."""
    return images.reshape(len(images), -1)


def energies(images: Array) -> Array:
    """‖S‖² of images (k, n, 2)."""
    return np.einsum("kvi,kvi->k", images, images)


def squared_distances(templates: Array, images: Array) -> Array:
    """‖S − T‖², a row for each template and a column for each image."""
    return energies(templates)[:, None] + energies(images) - 2 * flattened(templates) @ flattened(images).T


class MatchingObserver(ABC):
    """Scores and explains any observer that names its distance and its pooling."""

    family: ClassVar[str] = "2D"
    note: ClassVar[str]

    @abstractmethod
    def distances(self, templates: Array, images: Array) -> Array:
        """Squared distances, a row for each template and a column for each image."""

    @abstractmethod
    def pool(self, distances: Array, known: Array | bool) -> Array:
        """One score for each column, from the rows that are known."""

    @abstractmethod
    def shares(self, distances: Array) -> Array:
        """Each template's share in one image's score."""

    @abstractmethod
    def fit(self, template: Array, image: Array) -> Array:
        """The template as it is matched to the image."""

    def score(self, task: WireTask, images: ArrayLike) -> Array:
        """The pooled match of images: (..., n, 2) to (...)."""
        templates = both_orders(task.templates)
        return in_blocks(
            lambda block: self.pool(self.distances(templates, block), True), len(templates), task.check_stimuli(images)
        )

    def score_knowing(self, task: WireTask, images: Array, known: Array) -> Array:
        """Score each image against only its first ``known`` templates."""
        templates = both_orders(task.templates)
        age = np.arange(len(templates))[:, None] // 2
        return in_blocks(
            lambda block, limit: self.pool(self.distances(templates, block), age < limit), len(templates), images, known
        )

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """Each template's share, and the nearest one as it is matched."""
        templates = both_orders(task.templates)
        distances = self.distances(templates, task.check_stimuli(image)[None])[:, 0]
        weights = self.shares(distances).reshape(-1, 2).sum(axis=1)
        return Explanation(weights, self.fit(templates[distances.argmin()], image), self.note)


@dataclass(frozen=True)
class NearestView(MatchingObserver):
    """Minus the squared distance to the nearest template, read from either end and not transformed."""

    title: ClassVar[str] = "Nearest view"
    score_name: ClassVar[str] = "−distance², cm²"
    note: ClassVar[str] = "the nearest template, as it was learned"

    def distances(self, templates: Array, images: Array) -> Array:
        return squared_distances(templates, images)

    def pool(self, distances: Array, known: Array | bool) -> Array:
        return -distances.min(axis=0, where=known, initial=np.inf)

    def shares(self, distances: Array) -> Array:
        return (np.arange(len(distances)) == distances.argmin()).astype(float)

    def fit(self, template: Array, image: Array) -> Array:
        return template


@dataclass(frozen=True)
class AffineNearestNeighbor(MatchingObserver, Declared):
    """Werman and Weinshall's distance after the best affine map (Liu and Kersten 1998, Eq. 14).

    On centred images, D² = 1 − tr(T⁺T SᵀS)/‖S‖²: the share of the image that no affine map of the
    template accounts for. It ignores size.
    """

    pooling: str = parameter(
        "exp",
        "Pooling",
        "Over templates, it scores log Σ exp(−D²/2 width²) or −Σ D².",
        options={"exp": "exp", "sum": "sum"},
    )
    width: float = parameter(
        0.125,
        "Width",
        "Of the match, which has no unit. So the target's noise cannot set it, and the default is our calibration.",
        limits=(1e-6, 1e3),
        slider=(0.02, 10.0),
        log=True,
    )
    transform: str = parameter(
        "template",
        "Transform",
        "Which of the two is mapped. The paper's prose says the template, and its equation the stimulus.",
        options={"template": "template", "stimulus": "stimulus"},
    )

    title: ClassVar[str] = "Affine nearest neighbour"
    score_name: ClassVar[str] = "pooled match"
    note: ClassVar[str] = "shares of the match, and the best affine map"

    def distances(self, templates: Array, images: Array) -> Array:
        if self.transform == "template":
            return _unexplained(centred(templates), centred(images))
        return _unexplained(centred(images), centred(templates)).T

    def pool(self, distances: Array, known: Array | bool) -> Array:
        if self.pooling == "sum":
            return -distances.sum(axis=0, where=known)
        return log_sum_exp(np.where(known, distances * (-0.5 / self.width**2), -np.inf), axis=0)

    def shares(self, distances: Array) -> Array:
        if self.pooling == "sum":
            return np.full(len(distances), 1 / len(distances))
        return softmax(-0.5 * distances / self.width**2)

    def fit(self, template: Array, image: Array) -> Array:
        basis = _orthonormal(centred(template[None]))[:, 0]
        return basis.T @ basis @ image + image.mean(axis=0)


def _orthonormal(images: Array) -> Array:
    """A basis (2, k, n) for the x and y of each image, with zeros where the image is a line."""
    tiny = 1e-20 * energies(images)

    def unit(vectors: Array) -> Array:
        squares = np.einsum("kv,kv->k", vectors, vectors)
        return vectors / np.sqrt(np.where(squares > tiny, squares, np.inf))[:, None]

    first = unit(images[..., 0])
    y = images[..., 1]
    return np.array([first, unit(y - np.einsum("kv,kv->k", first, y)[:, None] * first)])


def _unexplained(mapped: Array, fixed: Array) -> Array:
    """D², a row for each mapped image and a column for each fixed one."""
    columns = np.ascontiguousarray(fixed.T)
    explained = sum((axis @ column) ** 2 for axis in _orthonormal(mapped) for column in columns)
    return 1 - explained / np.maximum(energies(fixed), 1e-300)
