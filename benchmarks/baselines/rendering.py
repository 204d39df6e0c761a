"""An orthographic z-buffer renderer with Gouraud shading. NumPy has no quick way to do this, so it is compiled.

Lengths are in half image widths.
"""

import numpy as np
from numba import njit

_UP, _LEFT = np.radians([21, 15])
LIGHT = np.array([-np.sin(_LEFT) * np.cos(_UP), np.sin(_UP), np.cos(_LEFT) * np.cos(_UP)])
COLUMN, ROW, DEPTH, GREY = range(4)

compiled = njit(cache=True, fastmath=True, error_model="numpy")
inlined = njit(inline="always")


@compiled
def render(points, normals, faces, rotations, size):
    """(views, size²) of uint8."""
    images = np.zeros((len(rotations), size * size), np.uint8)
    depths = np.empty(size * size, np.float32)
    corners = np.empty((len(points), 4))
    for view in range(len(rotations)):
        _project(points, normals, rotations[view], size, corners)
        image = images[view]
        depths[:] = -1e9
        for face in range(len(faces)):
            a = _corner(corners, faces[face, 0])
            b = _corner(corners, faces[face, 1])
            c = _corner(corners, faces[face, 2])
            area = _cross(a, b, c, COLUMN, ROW)
            if area < -1e-9:  # It faces the viewer.
                _fill(image, depths, size, a, b, c, area)
    return images


@inlined
def _project(points, normals, rotation, size, corners):
    half = size / 2
    light = LIGHT[0] * rotation[0] + LIGHT[1] * rotation[1] + LIGHT[2] * rotation[2]
    right, up, forward = rotation[0], rotation[1], rotation[2]
    for i in range(len(points)):
        corners[i, COLUMN] = half - 0.5 + half * _along(right, points, i)
        corners[i, ROW] = half - 0.5 - half * _along(up, points, i)
        corners[i, DEPTH] = _along(forward, points, i)
        corners[i, GREY] = 255 * max(0.0, _along(light, normals, i))


@inlined
def _along(axis, vectors, i):
    return axis[0] * vectors[i, 0] + axis[1] * vectors[i, 1] + axis[2] * vectors[i, 2]


@inlined
def _corner(corners, i):
    return corners[i, COLUMN], corners[i, ROW], corners[i, DEPTH], corners[i, GREY]


@inlined
def _cross(a, b, c, first, second):
    """Twice the triangle's signed area in two of its four coordinates."""
    return (b[first] - a[first]) * (c[second] - a[second]) - (b[second] - a[second]) * (c[first] - a[first])


@inlined
def _plane(a, b, c, area, quantity):
    """A quantity at pixel (0, 0) of the triangle's plane, and its change with each column and each row."""
    per_column = _cross(a, b, c, quantity, ROW) / area
    per_row = _cross(a, b, c, COLUMN, quantity) / area
    return a[quantity] - per_column * a[COLUMN] - per_row * a[ROW], per_column, per_row


@inlined
def _slope(start, end):
    return (end[COLUMN] - start[COLUMN]) / max(end[ROW] - start[ROW], 1e-12)


@inlined
def _pixels_between(low, high, size):
    return range(max(0, int(np.ceil(low))), min(size, int(np.ceil(high))))


@inlined
def _fill(image, depths, size, a, b, c, area):
    depth_origin, depth_per_column, depth_per_row = _plane(a, b, c, area, DEPTH)
    grey_origin, grey_per_column, grey_per_row = _plane(a, b, c, area, GREY)
    top, middle, bottom = a, b, c
    if top[ROW] > middle[ROW]:
        top, middle = middle, top
    if middle[ROW] > bottom[ROW]:
        middle, bottom = bottom, middle
    if top[ROW] > middle[ROW]:
        top, middle = middle, top
    long_slope = _slope(top, bottom)
    upper_slope = _slope(top, middle)
    lower_slope = _slope(middle, bottom)
    for row in _pixels_between(top[ROW], bottom[ROW], size):
        long_edge = top[COLUMN] + long_slope * (row - top[ROW])
        short_slope = upper_slope if row < middle[ROW] else lower_slope
        short_edge = middle[COLUMN] + short_slope * (row - middle[ROW])
        for column in _pixels_between(min(long_edge, short_edge), max(long_edge, short_edge), size):
            pixel = np.uint64(row * size + column)  # Unsigned, so that numba does not test for a negative index.
            depth = depth_origin + depth_per_column * column + depth_per_row * row
            if depth > depths[pixel]:
                depths[pixel] = depth
                image[pixel] = np.uint8(grey_origin + grey_per_column * column + grey_per_row * row + 0.5)
