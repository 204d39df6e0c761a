"""An orthographic, Lambertian z-buffer renderer.

Images are kept in tiles of 4×4 pixels, one to a set of lanes, and within a tile in squares of 2×2. A
pixel's depth and grey share one float, depth × 256 + grey, so the depth test is a single maximum.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from workbench.numerics import Array, inlined, kernel
from workbench.numerics.byte_products import PIXEL_MULTIPLE
from workbench.numerics.lanes import (
    LANES,
    Lanes,
    bits,
    floor,
    full,
    load,
    lowest_bit,
    maximum,
    minimum,
    store,
    store_bytes,
    where,
)

_TILE_X = np.array([0, 1, 0, 1, 2, 3, 2, 3] * 2, np.float32)
"""Each lane's column within its tile."""
_TILE_Y = np.array([0, 0, 1, 1] * 2 + [2, 2, 3, 3] * 2, np.float32)
"""Each lane's row within its tile."""
_HALF_DEPTH = 32_500
_MAX_DEPTH = 65_535
"""With a byte of grey, this fills a float's 24 bits."""
_SPARE = np.float32(0.05)
"""Pixels added to the right end of a span, against rounding."""
_OVERLAP = 1e-4
"""Triangles reach this many pixels past their edges, so that rounding leaves no crack between them."""
_LEAST_AREA = 1e-7
_NARROW = 8
"""A triangle narrower than this many pixels is drawn on every tile of its bounding box."""
_FAR_OUTSIDE = 1e6

# The rows of `view`. They give a point's column and row from the centre, its depth from the middle, and its grey.
_TO_COLUMN, _TO_ROW, _TO_DEPTH, _TO_GREY = range(4)

# The rows of `setup`, which has a column for each of 16 triangles with corners a, b and c.
_AX, _AY, _LEFT, _RIGHT, _TOP, _BOTTOM = range(6)
_UX, _UY, _VX, _VY, _SLACK = range(6, 11)
_DEPTH, _DEPTH_U, _DEPTH_V = range(11, 14)
_GREY, _GREY_U, _GREY_V = range(14, 17)
_EDGE_AC, _EDGE_AB, _EDGE_BC = range(17, 26, 3)
_SETUP_ROWS = 26
# The rows of an edge, counted from its first.
_SLOPE, _LOW, _HIGH = range(3)


class Surface(NamedTuple):
    """A mesh as the renderer reads it."""

    points: Array
    """The corners of the faces, in groups of 16: (groups, 3 corners, 3 axes, 16) of float32."""
    normals: Array
    """The unit normals at those corners. Corners go anticlockwise, seen from the side that these are on."""
    closed: bool
    """Whether no face can be seen from behind, so that those turned away can be skipped."""
    radius: float


@register_jitable
def tiled_pixels(size: int) -> int:
    """The length of a tiled image, padded for `products`."""
    tiles_across = (size + 3) // 4
    pixels = LANES * tiles_across**2
    return (pixels + PIXEL_MULTIPLE - 1) // PIXEL_MULTIPLE * PIXEL_MULTIPLE


def untiled(images: Array, size: int) -> Array:
    """Tiled images (..., pixels) as rows and columns (..., size, size)."""
    return images.take(_tiled_places(size), axis=-1)


@cache
def _tiled_places(size: int) -> Array:
    row, column = np.indices((size, size))
    tiles_across = (size + 3) // 4
    tile = row // 4 * tiles_across + column // 4
    square = 2 * (row % 4 // 2) + column % 4 // 2
    pixel = 2 * (row % 2) + column % 2
    return LANES * tile + 4 * square + pixel


@kernel
def rasterise(surface: Surface, rotations: Array, size: int, light: Array, silhouette: bool) -> Array:
    """Tiled images (k, pixels) of uint8. The image spans −1 to 1, and the light is in the viewer's frame."""
    images = np.empty((len(rotations), tiled_pixels(size)), np.uint8)
    buffer = np.zeros(images.shape[1], np.float32)
    setup = np.empty((_SETUP_ROWS, LANES), np.float32)
    view = np.empty((4, 3), np.float32)
    tiles_across = (size + 3) >> 2
    for k in range(len(rotations)):
        for axis in range(3):
            x, y, z = rotations[k, :, axis]
            view[_TO_COLUMN, axis] = x * size / 2
            view[_TO_ROW, axis] = -y * size / 2
            view[_TO_DEPTH, axis] = z * _HALF_DEPTH / surface.radius
            view[_TO_GREY, axis] = 255 * (light[0] * x + light[1] * y + light[2] * z)
        for group in range(len(surface.points)):
            to_draw = _set_up(surface, group, view, size, silhouette, setup)
            while to_draw:
                _draw(setup, lowest_bit(to_draw), tiles_across, buffer)
                to_draw &= to_draw - 1
        for i in range(0, len(buffer), LANES):
            store_bytes(images, k * len(buffer) + i, load(buffer, i))
            store(buffer, i, full(buffer, 0))
    return images


@inlined
def _at_corners(vectors: Array, group: int, view: Array, row: int, offset: float) -> tuple[Lanes, Lanes, Lanes]:
    """One row of the view applied to the three corners of a group's triangles."""
    x = view[row, 0]
    y = view[row, 1]
    z = view[row, 2]
    first = 9 * LANES * group
    a = _dot(x, y, z, vectors, first)
    b = _dot(x, y, z, vectors, first + 3 * LANES)
    c = _dot(x, y, z, vectors, first + 6 * LANES)
    return a + offset, b + offset, c + offset


@inlined
def _dot(x: float, y: float, z: float, vectors: Array, first: int) -> Lanes:
    return x * load(vectors, first) + y * load(vectors, first + LANES) + z * load(vectors, first + 2 * LANES)


@inlined
def _covered(a: Lanes, b: Lanes, c: Lanes, size: int) -> tuple[Lanes, Lanes]:
    """The first and last pixel centre within a triangle's extent along one axis."""
    least = minimum(minimum(a, b), c)
    most = maximum(maximum(a, b), c)
    ceiling = 0 - floor(0 - least)
    return maximum(ceiling, 0), minimum(floor(most), size - 1)


@inlined
def _set_up(surface: Surface, group: int, view: Array, size: int, silhouette: bool, setup: Array) -> int:
    """Write what `_draw` needs for 16 triangles, and return a bit for each that may cover a pixel."""
    centre = size / 2 - 0.5
    ax, bx, cx = _at_corners(surface.points, group, view, _TO_COLUMN, centre)
    ay, by, cy = _at_corners(surface.points, group, view, _TO_ROW, centre)
    area = (cx - ax) * (by - ay) - (bx - ax) * (cy - ay)
    left, right = _covered(ax, bx, cx, size)
    top, bottom = _covered(ay, by, cy, size)
    visible_area = area if surface.closed else _size(area)
    wanted = bits((visible_area > _LEAST_AREA) & (right + 1 > left) & (bottom + 1 > top))
    if not wanted:
        return 0
    # u and v are the shares of corners b and c in a point. Each is linear in the point's offset from a.
    inverse = 1 / area
    side = where(area > 0, full(area, 1), -1)
    ux = (ay - cy) * inverse
    uy = (cx - ax) * inverse
    vx = (by - ay) * inverse
    vy = (ax - bx) * inverse
    slack = _OVERLAP * (_size(ux) + _size(uy) + _size(vx) + _size(vy))
    depth, depth_b, depth_c = _at_corners(surface.points, group, view, _TO_DEPTH, _HALF_DEPTH + 2)
    grey, grey_b, grey_c = _at_corners(surface.normals, group, view, _TO_GREY, 0)
    if silhouette:
        grey = grey_b = grey_c = 255 * side
    _write(setup, _AX, (ax, ay, left, right, top, bottom))
    _write(setup, _UX, (ux, uy, vx, vy, slack))
    _write(setup, _DEPTH, (depth, depth_b - depth, depth_c - depth))
    _write(setup, _GREY, (side * grey, side * (grey_b - grey), side * (grey_c - grey)))
    _write(setup, _EDGE_AC, _edge(ux, uy, slack, ax))
    _write(setup, _EDGE_AB, _edge(vx, vy, slack, ax))
    _write(setup, _EDGE_BC, _edge(0 - ux - vx, 0 - uy - vy, 1 + slack, ax))
    return wanted


@inlined
def _edge(along: Lanes, down: Lanes, constant: Lanes, ax: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Where along·x + down·y + constant ≥ 0 somewhere in four rows from y: columns low + slope·y to high + slope·y."""
    upright = _size(along) > 1e-3 * _size(down)
    slope = 0 - down / along
    reach = ax - (constant + maximum(3 * down, 0)) / along
    low = where(upright & (along > 0), reach, -_FAR_OUTSIDE)
    high = where(upright & (0 - along > 0), reach, _FAR_OUTSIDE)
    return where(upright, slope, 0), low, high


@inlined
def _size(x: Lanes) -> Lanes:
    return maximum(x, 0 - x)


@inlined
def _write(setup: Array, first: int, rows: tuple[Lanes, ...]) -> None:
    for row in range(len(rows)):
        store(setup, LANES * (first + row), rows[row])


@inlined
def _draw(setup: Array, i: int, across: int, buffer: Array) -> None:
    """Draw triangle i of a group. Rows and columns here are those of tiles, of which there are ``across`` in a row."""
    left = int(setup[_LEFT, i])
    right = int(setup[_RIGHT, i])
    top = int(setup[_TOP, i]) >> 2
    bottom = int(setup[_BOTTOM, i]) >> 2
    if right - left < _NARROW:
        # One loop, whose end is one branch to mispredict. Most triangles are this small.
        row = top
        column = left >> 2
        while row <= bottom:
            _draw_tile(setup, i, row, column, across, buffer)
            wraps = column == right >> 2
            row = row + wraps
            column = left >> 2 if wraps else column + 1
        return
    for row in range(top, bottom + 1):
        y = np.float32(4 * row) - setup[_AY, i]
        low = left
        high = right
        for edge in (_EDGE_AC, _EDGE_AB, _EDGE_BC):
            shift = setup[edge + _SLOPE, i] * y
            low = max(low, int(setup[edge + _LOW, i] + shift))
            high = min(high, int(setup[edge + _HIGH, i] + shift + _SPARE))
        for column in range(low >> 2, (high >> 2) + 1):
            _draw_tile(setup, i, row, column, across, buffer)


@inlined
def _draw_tile(setup: Array, i: int, row: int, column: int, across: int, buffer: Array) -> None:
    x = load(_TILE_X, 0) - setup[_AX, i] + 4 * column
    y = load(_TILE_Y, 0) - setup[_AY, i] + 4 * row
    u = setup[_UX, i] * x + setup[_UY, i] * y
    v = setup[_VX, i] * x + setup[_VY, i] * y
    inside = minimum(minimum(u, v), 1 - u - v) > -setup[_SLACK, i]
    depth = setup[_DEPTH, i] + u * setup[_DEPTH_U, i] + v * setup[_DEPTH_V, i]
    depth = floor(minimum(depth, _MAX_DEPTH))
    grey = setup[_GREY, i] + np.float32(0.5) + u * setup[_GREY_U, i] + v * setup[_GREY_V, i]
    grey = floor(minimum(maximum(grey, 0), 255))
    place = LANES * (row * across + column)
    behind = load(buffer, place)
    drawn = where(inside, 256 * depth + grey, 0)
    store(buffer, place, maximum(behind, drawn))
