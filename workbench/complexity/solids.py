"""Simple solids to build objects from. Each is a pair of vertices and triangles."""

from collections.abc import Callable, Iterable

import numpy as np
import trimesh
from numpy.typing import ArrayLike

from workbench.numerics import Array

Solid = tuple[Array, Array]


def of(mesh: trimesh.Trimesh) -> Solid:
    """One of trimesh's primitives."""
    return np.asarray(mesh.vertices), np.asarray(mesh.faces)


def joined(parts: Iterable[Solid]) -> Solid:
    """Several solids as one. They may overlap."""
    points, faces = zip(*parts, strict=True)
    return trimesh.util.append_faces(points, faces)


def centred(solid: Solid, scale: float = 1) -> Solid:
    """A solid with the middle of its bounding box at the origin."""
    points, faces = solid
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return scale * (points - middle), faces


def rod(start: ArrayLike, end: ArrayLike, radius: float, sides: int = 16) -> Solid:
    """A closed cylinder between two points."""
    return of(trimesh.creation.cylinder(radius, segment=[start, end], sections=sides))


def ring(start: ArrayLike, end: ArrayLike, inner: float, outer: float) -> Solid:
    """A thick-walled tube between two points."""
    return of(trimesh.creation.annulus(inner, outer, segment=[start, end], sections=20))


def sheet(points: Array) -> Solid:
    """The closed surface through a stack of rings (rings, around, 3), with a cap on each end."""
    rings, around, _ = points.shape
    ends = [np.broadcast_to(points[end].mean(axis=0), (1, around, 3)) for end in (0, -1)]
    here = np.arange((rings + 1) * around).reshape(-1, around)
    beside = np.roll(here, -1, axis=1)
    faces = np.stack([here, beside, here + around, beside, beside + around, here + around], axis=-1)
    return np.concatenate([ends[0], points, ends[1]]).reshape(-1, 3), faces.reshape(-1, 3)


def warped_sphere(warp: Callable[[Array, Array, Array], tuple[Array, Array, Array]], rings: int, around: int) -> Solid:
    """The unit sphere with its poles on z, sent through a function of x, y and z."""
    polar = np.linspace(0, np.pi, rings + 2)[1:-1, None]
    angle = 2 * np.pi * np.arange(around) / around
    x, y, z = np.broadcast_arrays(np.sin(polar) * np.cos(angle), np.sin(polar) * np.sin(angle), np.cos(polar))
    return sheet(np.stack(warp(x, y, z), axis=-1))
