"""Rotation matrices. A view R takes an object's point v to R v, with x to the right, y up and z towards the eye."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from workbench import checks
from workbench.numerics import Array

Rotations: TypeAlias = ArrayLike | Rotation
"""As a caller may give them: a matrix (3, 3), several (k, 3, 3), or SciPy's own."""
Matrix = tuple[tuple[float, ...], ...]
"""A rotation that can be compared and hashed."""
IDENTITY: Matrix = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
_MOST_SKEW = 1e-3
"""How far R Rᵀ may be from the identity, so that a matrix can be typed to a few decimals."""


def random_rotations(count: int, rng: np.random.Generator) -> Array:
    """Rotations drawn uniformly from SO(3)."""
    return Rotation.from_quat(rng.standard_normal((count, 4))).as_matrix()


def as_rotations(name: str, views: Rotations) -> Array:
    """Return (k, 3, 3) rotation matrices from one or more matrices or a SciPy ``Rotation``."""
    matrices = checks.finite_array(name, views.as_matrix() if isinstance(views, Rotation) else views)
    if matrices.ndim not in (2, 3) or matrices.shape[-2:] != (3, 3) or not matrices.size:
        raise ValueError(f"{name} must be rotation matrices of shape (k, 3, 3), not shape {matrices.shape}.")
    matrices = matrices.reshape(-1, 3, 3)
    skew = np.abs(matrices @ matrices.mT - np.eye(3)).max(axis=(1, 2))
    bad = np.flatnonzero((skew > _MOST_SKEW) | (np.linalg.det(matrices) < 0))
    if len(bad):
        raise ValueError(f"{name}[{bad[0]}] is not a rotation: it must be orthogonal with determinant +1.")
    return matrices.copy()


def one_rotation(name: str, view: Rotations) -> Matrix:
    """Return exactly one rotation."""
    matrices = as_rotations(name, view)
    if len(matrices) != 1:
        raise ValueError(f"{name} must be one rotation, not {len(matrices)}.")
    return as_matrix(matrices[0])


def as_matrix(rotation: Array) -> Matrix:
    """An array (3, 3) as tuples."""
    return tuple(map(tuple, rotation.tolist()))


def seen_from(longitudes: ArrayLike, latitudes: ArrayLike) -> Array:
    """The upright views from places on the viewing sphere, in degrees. At 0, 0 the object is not turned."""
    angles = np.c_[-np.asarray(longitudes), latitudes]
    return Rotation.from_euler("yx", angles, degrees=True).as_matrix()
