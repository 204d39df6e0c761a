"""The scene of the illusion as meshes, to be seen from the side."""

import numpy as np

from workbench.numerics import Array
from workbench.rendering.ball_and_rod import ball_and_rod
from workbench.shadows.scene import BOARD, CHECK, DEPTHS, SQUARE, Illusion

Mesh = tuple[Array, Array, Array]
"""Points, their normals, and triangles."""
PATCH_LAYERS = 12
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_LAMP_DEPTH = 4.6


def checks_of(light: bool) -> Mesh:
    """The board's light checks, or its dark ones."""
    along = np.arange(-BOARD, BOARD, CHECK) + CHECK / 2
    columns, rows = np.indices((len(along), len(along)))
    places = np.argwhere((columns + rows) % 2 == light)
    centres = np.c_[along[places], np.zeros(len(places))]
    return _squares(centres, np.full(len(centres), CHECK / 2))


def moving_parts(illusion: Illusion, arrangement: str, frame: int) -> tuple[Mesh, Mesh, Mesh | None]:
    """The square; the patch, as nested see-through layers that make its soft edge; and the lamp with its rays."""
    layout = illusion.layout(arrangement, frame)
    depth = DEPTHS[frame]
    offset = -depth * illusion.slope
    layers = (np.arange(PATCH_LAYERS) + 0.5) / PATCH_LAYERS
    layer_depths = layout.patch_depth + 0.01 + 0.02 * layers
    centres = np.c_[np.tile(offset, (PATCH_LAYERS, 1)), layer_depths]
    patch = _squares(centres, SQUARE + depth * illusion.spread * (0.5 - layers))
    square = _squares(np.array([[0, 0, layout.square_depth]]), np.array([SQUARE]))
    if layout.light_slope is None:
        return square, patch, None
    towards = np.r_[layout.light_slope, 1]
    lamp = np.r_[offset, 0] + _LAMP_DEPTH * towards / np.sqrt(np.linalg.norm(towards))
    parts = [ball_and_rod(lamp[None], ball_radius=0.15 + layout.light_spread, rod_radius=0)]
    for corner in np.c_[offset + SQUARE * _CORNERS, np.zeros(4)]:
        ray = np.array([corner, corner + (layout.square_depth + 0.9) * towards])
        parts.append(ball_and_rod(ray, ball_radius=0.02, rod_radius=0.02))
    return square, patch, _joined(parts)


def _joined(parts: list[Mesh]) -> Mesh:
    points, normals, faces = zip(*parts, strict=True)
    starts = np.cumsum([0, *map(len, points[:-1])])
    renumbered = [each + start for each, start in zip(faces, starts, strict=True)]
    return np.concatenate(points), np.concatenate(normals), np.concatenate(renumbered)


def _squares(centres: Array, halves: Array) -> Mesh:
    """Squares that face the viewer, from their centres and half widths."""
    unit_square = np.c_[_CORNERS, np.zeros(4)]
    points = (centres[:, None] + halves[:, None, None] * unit_square).reshape(-1, 3)
    normals = np.tile([0.0, 0, 1], (len(points), 1))
    first_corners = 4 * np.arange(len(centres))
    faces = first_corners[:, None, None] + [[0, 1, 2], [0, 2, 3]]
    return points, normals, faces.reshape(-1, 3)
