"""A smooth mesh of balls joined by rods, quick enough to rebuild at every step of a drag."""

from functools import cache

import numpy as np

from workbench.numerics import Array

_AROUND = 14
_RINGS = 9
_ANGLES = 2 * np.pi * np.arange(_AROUND) / _AROUND


def ball_and_rod(centres: Array, ball_radius: float, rod_radius: float) -> tuple[Array, Array, Array]:
    """The points, unit normals and triangles of a chain (n, 3). A rod radius of 0 leaves the rods out."""
    polar = np.linspace(0, np.pi, _RINGS)[:, None]
    x = np.sin(polar) * np.cos(_ANGLES)
    y = np.sin(polar) * np.sin(_ANGLES)
    z = -np.cos(polar)
    sphere = np.stack(np.broadcast_arrays(x, y, z), axis=-1)
    normals = [np.broadcast_to(sphere, (len(centres), *sphere.shape))]
    points = [centres[:, None, None] + ball_radius * sphere]
    if rod_radius:
        ends = np.stack([centres[:-1], centres[1:]], axis=1)
        rings = _rings_around(ends[:, 1] - ends[:, 0])
        at_both_ends = rings[:, None].repeat(2, axis=1)
        normals.append(at_both_ends)
        points.append(ends[:, :, None] + rod_radius * at_both_ends)
    return _in_rows(points), _in_rows(normals), _faces(len(centres), bool(rod_radius))


def _in_rows(parts: list[Array]) -> Array:
    return np.concatenate([part.reshape(-1, 3) for part in parts])


def _rings_around(axes: Array) -> Array:
    """Unit vectors that go anticlockwise round each axis."""
    along = axes / np.linalg.norm(axes, axis=1, keepdims=True)
    least_parallel = np.eye(3)[np.abs(along).argmin(axis=1)]
    across = np.cross(along, least_parallel)
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    third = np.cross(along, across)
    return np.cos(_ANGLES)[:, None] * across[:, None] + np.sin(_ANGLES)[:, None] * third[:, None]


@cache
def _faces(balls: int, rods: bool) -> Array:
    """Every part is a stack of rings, and each ring but its last is sewn to the next."""
    sewn = [ball * _RINGS + ring for ball in range(balls) for ring in range(_RINGS - 1)]
    if rods:
        sewn += [balls * _RINGS + 2 * rod for rod in range(balls - 1)]
    here = _AROUND * np.array(sewn)[:, None] + np.arange(_AROUND)
    beside = np.roll(here, -1, axis=1)
    return np.stack([here, beside, here + _AROUND, beside, beside + _AROUND, here + _AROUND], axis=-1).reshape(-1, 3)
