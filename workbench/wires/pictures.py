"""A wire as a person sees it in an experiment."""

import numpy as np

from workbench.numerics import Array
from workbench.rendering.ball_and_rod import ball_and_rod
from workbench.rendering.camera import Camera
from workbench.rendering.surfaces import Surface, laid_out
from workbench.wires.wire import BALL_RADIUS

FIELD = 16.0
"""Half the side of a picture in cm. Size is part of the judgement, so the rare distractor that leaves it is cut off."""
PIXELS = 420
_BACKGROUND = 20


def shaded_picture(vertices: Array, has_rods: bool) -> Array:
    """Vertices (n, 3) in the viewer's frame, with some ambient light and smooth edges."""
    surface = _surface(vertices, has_rods)
    lit, covered = (_rendered(surface, silhouette) for silhouette in (False, True))
    return _halved(_BACKGROUND + (3 * lit + covered // 2) // 4)


def flat_picture(points: Array, has_rods: bool) -> Array:
    """An image (n, 2) in one grey, so that neither shading nor overlap tells of depth."""
    vertices = np.column_stack([points, np.zeros(len(points))])
    return _halved(_BACKGROUND + 2 * _rendered(_surface(vertices, has_rods), silhouette=True) // 3)


def _surface(vertices: Array, has_rods: bool) -> Surface:
    radius = BALL_RADIUS / FIELD
    return laid_out(*ball_and_rod(vertices / FIELD, radius, 0.5 * radius * has_rods), closed=True)


def _rendered(surface: Surface, silhouette: bool) -> Array:
    return Camera(2 * PIXELS, silhouette=silhouette).images(surface, np.eye(3)[None])[0].astype(np.uint16)


def _halved(fine: Array) -> Array:
    """The rounded mean of each 2×2 block."""
    sums = fine[::2, ::2] + fine[1::2, ::2] + fine[::2, 1::2] + fine[1::2, 1::2]
    return ((sums + 2) // 4).astype(np.uint8)
