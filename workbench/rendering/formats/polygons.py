"""Turning the faces of a file into triangles."""

import mapbox_earcut
import numpy as np

from workbench.numerics import Array

Triangles = tuple[Array, Array]
"""Points (n, 3), and the corners of each triangle (k, 3)."""

MAX_TRIANGLES = 10_000_000
CUT_SHORT = "is cut short: it ends before its last face"


def check_count(triangles: int) -> None:
    """Refuse more triangles than a file may have."""
    if triangles > MAX_TRIANGLES:
        raise ValueError(
            f"has {triangles:,} triangles, and the limit is {MAX_TRIANGLES:,}. Simplify it in a mesh editor first"
        )


def check_corners(corners: Array, points: Array) -> None:
    """Refuse corners that are not among the points, or that are nowhere."""
    if corners.size and not 0 <= corners.min() <= corners.max() < len(points):
        raise ValueError("has faces that refer to vertices it does not have")
    if not np.isfinite(points).all() and not np.isfinite(points[corners]).all():
        raise ValueError("has vertices that are NaN or infinite")


def from_polygons(points: Array, corners: Array, sizes: Array) -> Triangles:
    """Polygons, convex or not, whose corners are listed one after another. Those under three corners have no area."""
    check_count(int(np.maximum(sizes - 2, 0).sum()))
    check_corners(corners, points)
    starts = np.cumsum(sizes) - sizes
    parts = [np.empty((0, 3), np.int64)]
    for size in np.unique(sizes[sizes >= 3]):
        polygons = corners[starts[sizes == size, None] + np.arange(size)]
        parts.append(polygons if size == 3 else _divided(points, polygons))
    return points, np.concatenate(parts)


def fans(polygons: Array) -> Array:
    """The triangles round each polygon's first corner: (..., n) to (..., n − 2, 3)."""
    return np.stack(np.broadcast_arrays(polygons[..., :1], polygons[..., 1:-1], polygons[..., 2:]), axis=-1)


def strip(corners: Array) -> Array:
    """The triangles of every three neighbours. Their winding is put right with the rest of the mesh's."""
    return np.stack([corners[:-2], corners[1:-1], corners[2:]], axis=-1)


def _divided(points: Array, polygons: Array) -> Array:
    """A fan covers a polygon if none of its triangles folds back. The other polygons have their ears cut."""
    spokes = points[polygons[:, 1:]] - points[polygons[:, :1]]
    crossed = np.cross(spokes[:, :-1], spokes[:, 1:])
    normals = crossed.sum(axis=1)
    folds = (np.einsum("kij,kj->ki", crossed, normals) < 0).any(axis=1)

    concave = polygons[folds]
    normal_first = np.linalg.svd(normals[folds, None])[2]
    aligned = (points[concave] - points[concave[:, :1]]) @ normal_first.mT
    return np.concatenate([fans(polygons[~folds]).reshape(-1, 3), *map(_ears, concave, aligned)])


def _ears(polygon: Array, aligned: Array) -> Array:
    """``aligned`` has each corner's height above the polygon's plane, and its place in it."""
    heights = aligned[:, 0]
    outline = aligned[:, 1:].copy()
    ring_ends = np.array([len(polygon)], np.uint32)
    ears = mapbox_earcut.triangulate_float64(outline, ring_ends).reshape(-1, 3)
    # Corners that add no area to the outline are dropped. In a badly warped face they add some, and a fan keeps them.
    if len(ears) < len(polygon) - 2 and np.ptp(heights) > 0.1 * np.ptp(outline):
        return fans(polygon)
    return polygon[ears]
