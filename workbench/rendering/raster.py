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
    bit_count,
    bits,
    floor,
    full,
    largest,
    load,
    lowest_bit,
    maximum,
    maximum_of_positive,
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
_TINY = 3
"""Triangles that span at most this many pixel centres each way can be drawn side by side, a pixel at a time."""
_FAR_OUTSIDE = 1e6

# The rows of `view`. They give a point's column and row from the centre, its depth from the middle, and its grey.
_TO_COLUMN, _TO_ROW, _TO_DEPTH, _TO_GREY = range(4)

# The rows of `setup`, which has a column for each of 16 triangles with corners a, b and c.
_AX, _LEFT, _RIGHT, _AY, _TOP, _BOTTOM = range(6)
# Three rows each. For u and v: the change along x, that along y, and the least that is inside.
# For depth and grey: the value at a, and the changes with u and with v.
_U, _V, _DEPTH, _GREY = range(6, 18, 3)
_EDGE_AC, _EDGE_AB, _EDGE_BC = range(18, 27, 3)
_SETUP_ROWS = 27
# The rows of an edge, counted from its first.
_SLOPE, _LOW, _HIGH = range(3)

Triple = tuple[Lanes, Lanes, Lanes]
Planes = tuple[Triple, Triple, Triple, Triple]
"""The rows of u, v, depth and grey."""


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
    hits = np.empty((2, _TINY * LANES), np.float32)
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
            if bit_count(to_draw) > _TINY:
                to_draw = _draw_tiny(setup, to_draw, tiles_across, hits, buffer)
            while to_draw:
                _draw(setup, lowest_bit(to_draw), tiles_across, buffer)
                to_draw &= to_draw - 1
        for i in range(0, len(buffer), LANES):
            store_bytes(images, k * len(buffer) + i, load(buffer, i))
            store(buffer, i, full(buffer, 0))
    return images


@inlined
def _at_corners(vectors: Array, group: int, view: Array, row: int, offset: float) -> Triple:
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
    _write(setup, _AX, (ax, left, right, ay, top, bottom))
    _write(setup, _U, (ux, uy, 0 - slack, vx, vy, 0 - slack))
    _write(setup, _DEPTH, (depth, depth_b - depth, depth_c - depth))
    _write(setup, _GREY, (side * grey + 0.5, side * (grey_b - grey), side * (grey_c - grey)))
    if wanted & bits(right - left > _NARROW - 0.5):
        _write(setup, _EDGE_AC, _edge(ux, uy, slack, ax))
        _write(setup, _EDGE_AB, _edge(vx, vy, slack, ax))
        _write(setup, _EDGE_BC, _edge(0 - ux - vx, 0 - uy - vy, 1 + slack, ax))
    return wanted


@inlined
def _edge(along: Lanes, down: Lanes, constant: Lanes, ax: Lanes) -> Triple:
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
    planes = _planes_of(setup, i)
    x = load(_TILE_X, 0) - setup[_AX, i]
    y = load(_TILE_Y, 0) - setup[_AY, i]
    if right - left < _NARROW:
        # One loop, whose end is one branch to mispredict. Most triangles are this small.
        row = top
        column = left >> 2
        while row <= bottom:
            _draw_tile(planes, x + 4 * column, y + 4 * row, row * across + column, buffer)
            wraps = column == right >> 2
            row = row + wraps
            column = left >> 2 if wraps else column + 1
        return
    for row in range(top, bottom + 1):
        down = np.float32(4 * row) - setup[_AY, i]
        low = left
        high = right
        for edge in (_EDGE_AC, _EDGE_AB, _EDGE_BC):
            shift = setup[edge + _SLOPE, i] * down
            low = max(low, int(setup[edge + _LOW, i] + shift))
            high = min(high, int(setup[edge + _HIGH, i] + shift + _SPARE))
        for column in range(low >> 2, (high >> 2) + 1):
            _draw_tile(planes, x + 4 * column, y + 4 * row, row * across + column, buffer)


@inlined
def _draw_tile(planes: Planes, x: Lanes, y: Lanes, tile: int, buffer: Array) -> None:
    store(buffer, LANES * tile, maximum_of_positive(load(buffer, LANES * tile), _pixels(planes, x, y)))


@inlined
def _draw_tiny(setup: Array, wanted: int, across: int, hits: Array, buffer: Array) -> int:
    """Draw a group's tiny triangles together, if that is less work than a tile each. Return those that are left."""
    ax, left, right = _read(setup, _AX)
    ay, top, bottom = _read(setup, _AY)
    width = right - left + 1
    height = bottom - top + 1
    is_tiny = full(width, _TINY + 0.5) > maximum(width, height)
    tiny = wanted & bits(is_tiny)
    columns = int(largest(where(is_tiny, width, 0)))
    rows = int(largest(where(is_tiny, height, 0)))
    if bit_count(tiny) * 3 <= 2 * rows * columns:
        return wanted
    planes = _read(setup, _U), _read(setup, _V), _read(setup, _DEPTH), _read(setup, _GREY)
    for down in range(rows):
        row = top + down
        row_place = _place_along(row, LANES * across, 8, 2)
        found = 0
        for along in range(columns):
            column = left + along
            pixels = _pixels(planes, column - ax, row - ay)
            store(hits, LANES * along, pixels)
            store(hits, LANES * (_TINY + along), row_place + _place_along(column, LANES, 4, 1))
            found |= (tiny & bits((pixels > 0) & (width > along) & (height > down))) << (LANES * along)
        while found:
            hit = np.uint64(lowest_bit(found))
            place = np.uint64(np.int32(hits[1, hit]))
            buffer[place] = max(buffer[place], hits[0, hit])
            found &= found - 1
    return wanted & ~tiny


@inlined
def _place_along(position: Lanes, per_tile: int, per_square: int, per_pixel: int) -> Lanes:
    """What a pixel's row or column adds to its place in a tiled image."""
    tile = floor(0.25 * position)
    square = floor(0.5 * position)
    return per_pixel * position + (per_square - 2 * per_pixel) * square + (per_tile - 2 * per_square) * tile


@inlined
def _pixels(planes: Planes, x: Lanes, y: Lanes) -> Lanes:
    """depth × 256 + grey at these offsets from corner a, or 0 outside the triangle."""
    (ux, uy, least), (vx, vy, _), (depth_a, depth_u, depth_v), (grey_a, grey_u, grey_v) = planes
    u = ux * x + uy * y
    v = vx * x + vy * y
    inside = minimum(minimum(u, v), 1 - u - v) > least
    depth = floor(minimum(depth_a + u * depth_u + v * depth_v, _MAX_DEPTH))
    grey = floor(minimum(maximum_of_positive(grey_a + u * grey_u + v * grey_v, 0), 255))
    return where(inside, 256 * depth + grey, 0)


@inlined
def _planes_of(setup: Array, i: int) -> Planes:
    """Triangle i's, in every lane."""
    return _spread(setup, _U, i), _spread(setup, _V, i), _spread(setup, _DEPTH, i), _spread(setup, _GREY, i)


@inlined
def _spread(setup: Array, first: int, i: int) -> Triple:
    return full(setup, setup[first, i]), full(setup, setup[first + 1, i]), full(setup, setup[first + 2, i])


@inlined
def _read(setup: Array, first: int) -> Triple:
    return load(setup, LANES * first), load(setup, LANES * (first + 1)), load(setup, LANES * (first + 2))
