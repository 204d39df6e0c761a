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
_TILE_Y = np.array([0, 0, 1, 1] * 2 + [2, 2, 3, 3] * 2, np.float32)
_HALF_DEPTH = 32_500
_SETUP_ROWS = 26
_SPARE = np.float32(0.05)
_OVERLAP = 1e-4
"""Triangles reach this many pixels past their edges, so that rounding leaves no crack between them."""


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
    return -(-LANES * ((size + 3) // 4) ** 2 // PIXEL_MULTIPLE) * PIXEL_MULTIPLE


def untiled(images: Array, size: int) -> Array:
    """Tiled images (..., pixels) as rows and columns (..., size, size)."""
    return images.take(_tiled_places(size), axis=-1)


@cache
def _tiled_places(size: int) -> Array:
    row, column = np.indices((size, size))
    tile = row // 4 * -(-size // 4) + column // 4
    return LANES * tile + 8 * (row % 4 // 2) + 4 * (column % 4 // 2) + 2 * (row % 2) + column % 2


@kernel
def rasterise(surface: Surface, rotations: Array, size: int, light: Array, silhouette: bool) -> Array:
    """Tiled images (k, pixels) of uint8. The image spans −1 to 1, and the light is in the viewer's frame."""
    images = np.empty((len(rotations), tiled_pixels(size)), np.uint8)
    buffer = np.zeros(images.shape[1], np.float32)
    setup = np.empty((_SETUP_ROWS, LANES), np.float32)
    view = np.empty((4, 3), np.float32)
    for k in range(len(rotations)):
        # The rows give a point's column and row from the centre, its depth from the middle, and its grey.
        for axis in range(3):
            x, y, z = rotations[k, :, axis]
            view[0, axis] = x * size / 2
            view[1, axis] = -y * size / 2
            view[2, axis] = z * _HALF_DEPTH / surface.radius
            view[3, axis] = 255 * (light[0] * x + light[1] * y + light[2] * z)
        for group in range(len(surface.points)):
            left = _set_up(surface, group, view, size, silhouette, setup)
            while left:
                _draw(setup, lowest_bit(left), (size + 3) >> 2, buffer)
                left &= left - 1
        for i in range(0, len(buffer), LANES):
            store_bytes(images, k * len(buffer) + i, load(buffer, i))
            store(buffer, i, full(buffer, 0))
    return images


@inlined
def _at_corners(vectors: Array, group: int, view: Array, row: int, offset: float) -> tuple[Lanes, Lanes, Lanes]:
    x = view[row, 0]
    y = view[row, 1]
    z = view[row, 2]
    first = 9 * LANES * group
    a = x * load(vectors, first) + y * load(vectors, first + LANES) + z * load(vectors, first + 2 * LANES)
    b = (
        x * load(vectors, first + 3 * LANES)
        + y * load(vectors, first + 4 * LANES)
        + z * load(vectors, first + 5 * LANES)
    )
    c = (
        x * load(vectors, first + 6 * LANES)
        + y * load(vectors, first + 7 * LANES)
        + z * load(vectors, first + 8 * LANES)
    )
    return a + offset, b + offset, c + offset


@inlined
def _covered(a: Lanes, b: Lanes, c: Lanes, size: int) -> tuple[Lanes, Lanes]:
    """The first and last pixel centre within a triangle's extent along one axis."""
    return maximum(0 - floor(0 - minimum(minimum(a, b), c)), 0), minimum(floor(maximum(maximum(a, b), c)), size - 1)


@inlined
def _set_up(surface: Surface, group: int, view: Array, size: int, silhouette: bool, setup: Array) -> int:
    """Write what `_draw` needs for 16 triangles, and return a bit for each that may cover a pixel."""
    ax, bx, cx = _at_corners(surface.points, group, view, 0, size / 2 - 0.5)
    ay, by, cy = _at_corners(surface.points, group, view, 1, size / 2 - 0.5)
    area = (cx - ax) * (by - ay) - (bx - ax) * (cy - ay)
    left, right = _covered(ax, bx, cx, size)
    top, bottom = _covered(ay, by, cy, size)
    wanted = bits(((area if surface.closed else _size(area)) > 1e-7) & (right + 1 > left) & (bottom + 1 > top))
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
    depth, depth_b, depth_c = _at_corners(surface.points, group, view, 2, _HALF_DEPTH + 2)
    grey, grey_b, grey_c = _at_corners(surface.normals, group, view, 3, 0)
    if silhouette:
        grey = grey_b = grey_c = 255 * side
    _write(setup, 0, (ax, ay, left, right, top, bottom, ux, uy, vx, vy, slack))
    _write(
        setup,
        11,
        (depth, depth_b - depth, depth_c - depth, side * grey, side * (grey_b - grey), side * (grey_c - grey)),
    )
    _write(setup, 17, _edge(ux, uy, slack, ax))
    _write(setup, 20, _edge(vx, vy, slack, ax))
    _write(setup, 23, _edge(0 - ux - vx, 0 - uy - vy, 1 + slack, ax))
    return wanted


@inlined
def _edge(along: Lanes, down: Lanes, constant: Lanes, ax: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Where along·x + down·y + constant ≥ 0 somewhere in four rows from y: columns low + slope·y to high + slope·y."""
    upright = _size(along) > 1e-3 * _size(down)
    slope = 0 - down / along
    reach = ax - (constant + maximum(3 * down, 0)) / along
    return (
        where(upright, slope, 0),
        where(upright & (along > 0), reach, -1e6),
        where(upright & (0 - along > 0), reach, 1e6),
    )


@inlined
def _size(x: Lanes) -> Lanes:
    return maximum(x, 0 - x)


@inlined
def _write(setup: Array, first: int, rows: tuple[Lanes, ...]) -> None:
    for row in range(len(rows)):
        store(setup, LANES * (first + row), rows[row])


@inlined
def _draw(setup: Array, i: int, across: int, buffer: Array) -> None:
    left = int(setup[2, i])
    right = int(setup[3, i])
    top = int(setup[4, i]) >> 2
    bottom = int(setup[5, i]) >> 2
    if right - left < 8:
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
        y = np.float32(4 * row) - setup[1, i]
        low = left
        high = right
        for edge in (17, 20, 23):
            shift = setup[edge, i] * y
            low = max(low, int(setup[edge + 1, i] + shift))
            high = min(high, int(setup[edge + 2, i] + shift + _SPARE))
        for column in range(low >> 2, (high >> 2) + 1):
            _draw_tile(setup, i, row, column, across, buffer)


@inlined
def _draw_tile(setup: Array, i: int, row: int, column: int, across: int, buffer: Array) -> None:
    x = load(_TILE_X, 0) - setup[0, i] + 4 * column
    y = load(_TILE_Y, 0) - setup[1, i] + 4 * row
    u = setup[6, i] * x + setup[7, i] * y
    v = setup[8, i] * x + setup[9, i] * y
    inside = minimum(minimum(u, v), 1 - u - v) > -setup[10, i]
    depth = floor(minimum(setup[11, i] + u * setup[12, i] + v * setup[13, i], 65_535))
    grey = floor(minimum(maximum(setup[14, i] + np.float32(0.5) + u * setup[15, i] + v * setup[16, i], 0), 255))
    place = LANES * (row * across + column)
    store(buffer, place, maximum(load(buffer, place), where(inside, 256 * depth + grey, 0)))
