"""Views: rotations of the object, then orthographic projection along z.

A view is a 3×3 matrix R. The image of a vertex v is the first two rows of R v, with x to the right
and y up, and the third row of R points from the object to the eye.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from workbench.numerics import Array
from workbench.numerics.lanes import padded

CONDITIONS = ("learned", "novel")
RANK_TOLERANCE = 1e-5
"""Singular values below this share of the largest are 0, or a flat wire typed to six decimals is solid."""

_ANGLES = [(x, 0, 0) for x in range(0, 360, 60)] + [(0, y, 0) for y in range(60, 360, 60)]
PAPER_VIEWS = Rotation.from_rotvec(_ANGLES, degrees=True).as_matrix()
"""The 11 learned views: 0°, 60°, … 300° about x, then 60°, … 300° about y."""
PAPER_VIEWS.flags.writeable = False


def pose(points: Array, views: Array) -> Array:
    """Points (..., n, 3) in the viewer's frame. Dropping z gives the image."""
    return points @ views.mT


def project(points: Array, views: Array) -> Array:
    """The images (..., n, 2) of points (..., n, 3)."""
    return points @ views[..., :2, :].mT


def centred(points: Array) -> Array:
    """Points (..., n, d) less their centroid."""
    n = points.shape[-2]
    # A product with a vector is ten times as fast as a mean over so short an axis.
    return points - (np.full(n, 1 / n) @ points)[..., None, :]


def both_orders(templates: Array) -> Array:
    """Each template followed by itself read from the other end: (k, n, d) to (2k, n, d)."""
    return np.stack([templates, templates[:, ::-1]], axis=1).reshape(-1, *templates.shape[1:])


def in_plane_turn(source: Array, goal: Array) -> Array:
    """The anticlockwise angle that turns images (..., n, 2) closest to others."""
    products = source.mT @ goal
    sine = products[..., 0, 1] - products[..., 1, 0]
    cosine = products[..., 0, 0] + products[..., 1, 1]
    return np.arctan2(sine, cosine)


def turned(images: Array, angles: ArrayLike) -> Array:
    """Images (..., n, 2) turned anticlockwise about the origin by angles (...)."""
    turns = np.exp(1j * np.asarray(angles))
    points = (images @ [1, 1j]) * turns[..., None]
    return np.stack([points.real, points.imag], axis=-1)


def as_planes(stimuli: Array, dtype: type = np.float64) -> Array:
    """Stimuli (..., n, d) as kernels read them: (d, n, count), with zeros to fill the last lanes."""
    flat = stimuli.reshape(-1, *stimuli.shape[-2:])
    count, n, dimensions = flat.shape
    planes: Array = np.zeros((dimensions, n, padded(count)), dtype)
    planes[..., :count] = flat.T
    return planes


def angle_to_nearest(view: Array, others: Array) -> float:
    """The smallest rotation, in degrees, that takes a view to one of some others (k, 3, 3)."""
    traces = np.einsum("ij,kij->k", view, others)
    cosine = np.clip((traces.max() - 1) / 2, -1, 1)
    return float(np.degrees(np.arccos(cosine)))
