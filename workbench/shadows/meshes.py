"""The scene of the illusion as meshes, to be seen from the side."""

import numpy as np

from workbench.numerics import Array
from workbench.rendering.ball_and_rod import ball_and_rod
from workbench.shadows.scene import BOARD, CHECK, DEPTHS, SQUARE, Illusion

Mesh = tuple[Array, Array, Array]
PATCH_LAYERS = 12
_CORNERS = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_LAMP_DEPTH = 4.6


def checks_of(light: bool) -> Mesh:
    """The board's light checks, or its dark ones."""
    along = np.arange(-BOARD, BOARD, CHECK) + CHECK / 2
    centres = np.array([(x, y, 0) for i, x in enumerate(along) for j, y in enumerate(along) if (i + j) % 2 == light])
    return _squares(centres, np.full(len(centres), CHECK / 2))


def moving_parts(illusion: Illusion, arrangement: str, frame: int) -> tuple[Mesh, Mesh, Mesh | None]:
    """The square; the patch, as nested see-through layers that make its soft edge; and the lamp with its rays."""
    layout = illusion.layout(arrangement, frame)
    depth = DEPTHS[frame]
    offset = -depth * illusion.slope
    layers = (np.arange(PATCH_LAYERS) + 0.5) / PATCH_LAYERS
    centres = np.c_[np.tile(offset, (PATCH_LAYERS, 1)), layout.patch_depth + 0.01 + 0.02 * layers]
    patch = _squares(centres, SQUARE + depth * illusion.spread * (0.5 - layers))
    square = _squares(np.array([[0, 0, layout.square_depth]]), np.array([SQUARE]))
    if layout.light_slope is None:
        return square, patch, None
    towards = np.r_[layout.light_slope, 1]
    lamp = np.r_[offset, 0] + _LAMP_DEPTH * towards / np.sqrt(np.linalg.norm(towards))
    parts = [ball_and_rod(lamp[None], 0.15 + layout.light_spread, 0)]
    for corner in np.c_[offset + SQUARE * _CORNERS, np.zeros(4)]:
        parts.append(ball_and_rod(np.array([corner, corner + (layout.square_depth + 0.9) * towards]), 0.02, 0.02))
    starts = np.cumsum([0, *(len(part[0]) for part in parts)])
    points, normals = (np.concatenate([part[i] for part in parts]) for i in (0, 1))
    return (
        square,
        patch,
        (points, normals, np.concatenate([part[2] + start for part, start in zip(parts, starts, strict=False)])),
    )


def _squares(centres: Array, halves: Array) -> Mesh:
    points = (centres[:, None] + halves[:, None, None] * np.c_[_CORNERS, np.zeros(4)]).reshape(-1, 3)
    faces = (4 * np.arange(len(centres))[:, None, None] + [[0, 1, 2], [0, 2, 3]]).reshape(-1, 3)
    return points, np.tile([0.0, 0, 1], (len(points), 1)), faces
