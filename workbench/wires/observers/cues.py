"""Simple things that a person might look at in a flat image. These observers are ours, not the papers'."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from workbench.numerics import Array
from workbench.wires.observers.matching import in_blocks
from workbench.wires.task import WireTask

Cue = Callable[[Array], Array]
"""Images as complex points, (n, k), to some real numbers for each, (numbers, k)."""

_TINY = 1e-12
_RIDGE = 0.1


def segment_lengths(points: Array) -> Array:
    """In cm."""
    return np.abs(np.diff(points, axis=0))


def segment_shares(points: Array) -> Array:
    """Each one's share of the whole length."""
    lengths = segment_lengths(points)
    return lengths / (lengths.sum(axis=0) + _TINY)


def segment_directions(points: Array) -> Array:
    """The x and y of a unit vector along each."""
    directions = _unit(np.diff(points, axis=0))
    return np.concatenate([directions.real, directions.imag])


def bends(points: Array) -> Array:
    """The cosine of the turn at each joint, and the size of its sine. A mirror image has the same."""
    turns = _turns(points)
    return np.concatenate([turns.real, np.abs(turns.imag)])


def signed_bends(points: Array) -> Array:
    """The cosine and the sine of the turn at each joint."""
    turns = _turns(points)
    return np.concatenate([turns.real, turns.imag])


def distances(points: Array) -> Array:
    """Between every two vertices."""
    first, second = np.triu_indices(len(points), 1)
    return np.abs(points[first] - points[second])


def radii(points: Array) -> Array:
    """Of each vertex from the centroid."""
    return np.abs(points - points.mean(axis=0))


def spreads(points: Array) -> Array:
    """The standard deviations along the longest and the shortest axis."""
    offsets = points - points.mean(axis=0)
    both = (np.abs(offsets) ** 2).mean(axis=0)
    difference = np.abs((offsets**2).mean(axis=0))
    return np.sqrt(np.maximum([both + difference, both - difference], 0) / 2)


def corner_areas(points: Array) -> Array:
    """Twice the signed area of the triangle at each joint."""
    segments = np.diff(points, axis=0)
    return (segments[1:] * segments[:-1].conj()).imag


def outline(points: Array) -> Array:
    """How far the shape reaches from its centroid in each of eight directions."""
    offsets = points - points.mean(axis=0)
    return np.array([(offsets * np.exp(0.25j * np.pi * step)).real.max(axis=0) for step in range(8)])


def orientation_energies(points: Array) -> Array:
    """The length of wire that each of eight broadly tuned orientation channels sees."""
    segments = np.diff(points, axis=0)
    lengths = np.abs(segments) + _TINY
    along = [(segments * np.exp(0.125j * np.pi * step)).real for step in range(8)]
    return np.array([(np.square(part**2) / lengths**3).sum(axis=0) for part in along])


CUES: dict[str, Cue] = {
    "places": lambda points: np.concatenate([points.real, points.imag]),
    "places across": lambda points: points.real,
    "places upward": lambda points: points.imag,
    "segment lengths": segment_lengths,
    "sorted lengths": lambda points: np.sort(segment_lengths(points), axis=0),
    "lengths at one end": lambda points: segment_lengths(points)[:2],
    "segment shares": segment_shares,
    "segment directions": segment_directions,
    "joint angles": bends,
    "signed joint angles": signed_bends,
    "corner areas": lambda points: np.abs(corner_areas(points)),
    "signed corner areas": corner_areas,
    "distances": distances,
    "distances at one end": lambda points: distances(points[:3]),
    "distances over a joint": lambda points: np.abs(points[2:] - points[:-2]),
    "distances between midpoints": lambda points: distances((points[1:] + points[:-1]) / 2),
    "radii": radii,
    "spreads": spreads,
    "outline": outline,
    "orientation energies": orientation_energies,
    "harmonics": lambda points: np.abs(np.fft.fft(points, axis=0)[1:]),
    "extents": lambda points: np.array([np.ptp(points.real, axis=0), np.ptp(points.imag, axis=0)]),
}
"""Several numbers for each image."""

TRAITS: dict[str, Callable[[Array], Array]] = {
    "size": lambda points: np.hypot(*spreads(points)),
    "thickness": lambda points: spreads(points)[1],
    "roundness": lambda points: np.divide(*(spreads(points)[::-1] + _TINY)),
    "length": lambda points: segment_lengths(points).sum(axis=0),
    "longest segment": lambda points: segment_lengths(points).max(axis=0),
    "shortest segment": lambda points: segment_lengths(points).min(axis=0),
    "unevenness": lambda points: segment_shares(points).std(axis=0),
    "span": lambda points: np.abs(points[-1] - points[0]),
    "straightness": lambda points: _turns(points).real.sum(axis=0),
    "sharpest bend": lambda points: _turns(points).real.min(axis=0),
    "curl": lambda points: np.abs(_turns(points).imag.sum(axis=0)),
    "closest approach": lambda points: distances(points).min(axis=0),
    "area": lambda points: np.abs(corner_areas(points)).sum(axis=0),
    "offset": lambda points: np.abs(points.mean(axis=0)),
    "width": lambda points: np.ptp(points.real, axis=0),
    "height": lambda points: np.ptp(points.imag, axis=0),
}
"""One number for each image."""


def _to_nearest(known: Array, seen: Array) -> Array:
    return (seen**2).sum(axis=0) + ((known**2).sum(axis=0)[:, None] - 2 * known.T @ seen).min(axis=0)


def _to_typical(known: Array, seen: Array) -> Array:
    return ((seen - known.mean(axis=1, keepdims=True)) ** 2).sum(axis=0)


def _to_range(known: Array, seen: Array) -> Array:
    inside = seen.clip(known.min(axis=1, keepdims=True), known.max(axis=1, keepdims=True))
    return ((seen - inside) ** 2).sum(axis=0)


def _to_cloud(known: Array, seen: Array) -> Array:
    covariance = np.atleast_2d(np.cov(known, bias=True))
    ridge = (_RIDGE * np.diag(covariance).mean() + _TINY) * np.eye(len(known))
    offsets = seen - known.mean(axis=1, keepdims=True)
    return (offsets * (np.linalg.inv(covariance + ridge) @ offsets)).sum(axis=0)


def _over_ceiling(known: Array, seen: Array) -> Array:
    return (np.maximum(seen - known.max(axis=1, keepdims=True), 0) ** 2).sum(axis=0)


def _worst_ratio(known: Array, seen: Array) -> Array:
    return (np.abs(seen) / (np.abs(known).max(axis=1, keepdims=True) + _TINY)).max(axis=0)


_DISTANCES = {
    "nearest": _to_nearest,
    "typical": _to_typical,
    "range": _to_range,
    "cloud": _to_cloud,
    "ceiling": _over_ceiling,
    "ratio": _worst_ratio,
}
COMPARISONS = tuple(_DISTANCES)


@dataclass(frozen=True)
class CueMatcher:
    """It compares one of the `CUES` with the templates', read from ``either_end`` or only from the first.

    The score is minus the squared distance to the "nearest" template, to the "typical" one, which is their mean, or to
    the "range" that they span in each number. Or only what is larger than in any template counts: the squared
    excess over that "ceiling", or the worst "ratio" to it. Against their "cloud", it is a Mahalanobis distance.
    """

    cue: str
    against: str = "nearest"
    either_end: bool = True

    family: ClassVar[str] = "2D"

    def score(self, task: WireTask, images: ArrayLike) -> Array:
        """(..., n, 2) to (...)."""
        cue = CUES[self.cue]
        orders = [cue(as_points(templates)) for templates in (task.templates, task.templates[:, ::-1])]
        orders = orders if self.either_end else orders[:1]
        distance = _DISTANCES[self.against]

        def of_block(block: Array) -> Array:
            seen = cue(as_points(block))
            return -np.min([distance(known, seen) for known in orders], axis=0)

        return in_blocks(of_block, len(task.templates) // 4 + 1, task.check_stimuli(images))


@dataclass(frozen=True)
class Preference:
    """It has learned nothing, and likes more of one of the `TRAITS`, or with a ``sign`` of −1, less."""

    trait: str
    sign: int

    family: ClassVar[str] = "2D"

    def score(self, task: WireTask, images: ArrayLike) -> Array:
        """(..., n, 2) to (...)."""
        return self.sign * in_blocks(lambda block: TRAITS[self.trait](as_points(block)), 4, task.check_stimuli(images))


def as_points(images: Array) -> Array:
    """Images (k, n, 2) as complex points, (n, k)."""
    return np.ascontiguousarray(np.ascontiguousarray(images).view(complex)[..., 0].T)


def _unit(vectors: Array) -> Array:
    return vectors / (np.abs(vectors) + _TINY)


def _turns(points: Array) -> Array:
    segments = np.diff(points, axis=0)
    return _unit(segments[1:] * segments[:-1].conj())
