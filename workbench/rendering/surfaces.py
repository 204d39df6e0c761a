"""Making any triangle mesh ready to shade: faces that agree on their outside, and normals that keep edges sharp."""

from collections.abc import Mapping

import numpy as np
import trimesh
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from workbench.numerics import Array
from workbench.numerics.lanes import LANES, padded
from workbench.rendering.raster import Surface

CREASE_DEGREES = 35
_MOST_LEAN_DEGREES = 25
"""Normals that are all this near their faces' round off no corner, wherever they came from."""
_WELD_STEPS = 2**21
"""Vertices are joined on a grid with this many steps a side, so that three coordinates fit one integer."""
_FACES_AT_ONCE = 2**15
"""The temporaries for a whole scan would take 100 MB."""


def welded(vertices: Array, faces: Array) -> tuple[Array, Array]:
    """The mesh with coincident vertices joined, and without faces that have no area or that repeat another."""
    used = np.flatnonzero(np.bincount(faces.ravel(), minlength=len(vertices)))
    points = vertices[used]
    extent = max(np.ptp(points, axis=0).max(), 1e-300)
    grid = np.rint((points - points.min(axis=0)) * ((_WELD_STEPS - 1) / extent))
    keys = grid.astype(np.int64) @ [1, _WELD_STEPS, _WELD_STEPS**2]
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    renumbered = np.zeros(len(vertices), np.int64)
    renumbered[used] = inverse
    points = points[first]
    joined = _without_repeats(renumbered[faces])
    has_area = _crossed(points, joined).any(axis=1)
    return points, joined[has_area]


def _without_repeats(faces: Array) -> Array:
    # Sorting the faces by their sorted corners puts repeats side by side.
    corners = np.sort(faces, axis=1)
    order = np.lexsort(corners.T)
    is_new = np.r_[True, np.diff(corners[order], axis=0).any(axis=1)]
    return faces[np.sort(order[is_new])]


def shaded(vertices: Array, faces: Array, name: str = "", crease: float = CREASE_DEGREES) -> trimesh.Trimesh:
    """A mesh that faces outwards, with smooth normals except across edges that bend by more than ``crease`` degrees."""
    points, faces = welded(np.asarray(vertices, float), np.asarray(faces))
    faces = _outwards(points, faces)
    crossed = _crossed(points, faces)
    normals = trimesh.util.unitize(crossed)
    limit = np.cos(np.radians(crease))

    fans = _smooth_fans(faces, normals, limit)
    angles = trimesh.triangles.angles(points[faces])
    weighted = (angles[..., None] * crossed[:, None]).reshape(-1, 3)
    fan_sums = np.column_stack([np.bincount(fans, column) for column in weighted.T])
    at_corner = trimesh.util.unitize(fan_sums)[fans]

    # All round a cone's tip every edge is smooth, yet no one normal suits it.
    own = normals.repeat(3, axis=0)
    apart = np.einsum("ij,ij->i", at_corner, own) <= limit
    at_corner[apart] = own[apart]
    fans[apart] = fans.max() + 1 + np.arange(apart.sum())
    _, first, inverse = np.unique(fans, return_index=True, return_inverse=True)
    return trimesh.Trimesh(
        points[faces.ravel()[first]],
        inverse.reshape(-1, 3),
        vertex_normals=at_corner[first],
        process=False,
        metadata={"name": name, "crease": crease},
    )


def _smooth_fans(faces: Array, normals: Array, least_cosine: float) -> Array:
    """A label for each corner, shared by those that meet across smooth edges. Corner 3f + i is face f's vertex i."""
    one, other, _ = _shared_edges(faces)
    smooth = np.einsum("ij,ij->i", normals[one // 3], normals[other // 3]) > least_cosine
    one = one[smooth]
    other = other[smooth]
    on_one_side = np.r_[one, _next(one)]
    on_the_other = np.r_[_next(other), other]
    vertex_of = faces.ravel()
    meet = vertex_of[on_one_side] == vertex_of[on_the_other]
    return _components(on_one_side[meet], on_the_other[meet], faces.size)


def with_normals(mesh: trimesh.Trimesh, name: str = "The mesh") -> trimesh.Trimesh:
    """A checked mesh that keeps any normals that it was given, and is otherwise `shaded`.

    The normals that trimesh makes up are smooth across every edge, so that a box would look round.
    """
    if not isinstance(mesh, trimesh.Trimesh):
        raise TypeError(f"{name} must be a trimesh.Trimesh, not {type(mesh).__name__}. Use load_objects for files.")
    points = np.asarray(mesh.vertices)
    faces = np.asarray(mesh.faces)
    check_triangles(points, faces, name)
    radius = float(np.linalg.norm(points[faces.ravel()], axis=1).max())
    if radius > 1e4:
        raise ValueError(
            f"{name} reaches {radius:.3g} half image widths from the centre. Use load_objects to scale it."
        )
    normals = np.asarray(mesh.vertex_normals)
    leans = np.einsum("fci,fi->fc", normals[faces], trimesh.util.unitize(_crossed(points, faces)))
    if leans.min() > np.cos(np.radians(_MOST_LEAN_DEGREES)):
        return mesh
    made_up = trimesh.Trimesh(points, faces, process=False).vertex_normals
    if not np.allclose(normals, made_up, atol=1e-4):
        return mesh
    return shaded(points, faces, mesh.metadata.get("name", ""), mesh.metadata.get("crease", CREASE_DEGREES))


def as_surface(mesh: trimesh.Trimesh, name: str = "The mesh") -> Surface:
    """Check a mesh, and lay it out for the renderer."""
    mesh = with_normals(mesh, name)
    points = np.asarray(mesh.vertices)
    faces = np.asarray(mesh.faces)
    closed = _is_closed(*welded(points, faces))
    return laid_out(points, np.nan_to_num(mesh.vertex_normals), faces, closed)


def laid_out(points: Array, normals: Array, faces: Array, closed: bool) -> Surface:
    """A mesh that is known to be sound, for the renderer."""
    corners = _in_groups(points[faces])
    radius = float(np.linalg.norm(corners, axis=2).max())
    return Surface(corners, _in_groups(normals[faces]), closed, radius)


def _in_groups(vectors: Array) -> Array:
    """Vectors (faces, 3 corners, 3 axes) as (groups, 3, 3, 16) of float32, with zeros to fill the last group."""
    filled = np.zeros((padded(len(vectors)), 3, 3), np.float32)
    filled[: len(vectors)] = vectors
    return np.ascontiguousarray(filled.reshape(-1, LANES, 3, 3).transpose(0, 2, 3, 1))


def name_of(mesh: object, number: int) -> str:
    """The name in its metadata, or else one from its place in a list, counted from 1."""
    return str(getattr(mesh, "metadata", {}).get("name") or f"object {number}")


def check_listed(objects: object) -> None:
    """Refuse a name or a dict where a list of meshes was meant."""
    if isinstance(objects, str):
        raise TypeError(
            f'objects must be meshes. For one of our sets, write object_set("{objects}"). For files, use load_objects.'
        )
    if isinstance(objects, Mapping) and any(isinstance(each, trimesh.Trimesh) for each in objects.values()):
        raise TypeError('Give meshes as a list, not a dict. Each is named by its metadata["name"].')


def check_triangles(vertices: Array, faces: Array, name: str) -> None:
    """Refuse a mesh that has nothing to draw or that cannot be drawn."""
    if not len(faces):
        raise ValueError(f"{name} has no faces. It may be a point cloud, empty, or cut short.")
    if faces.min() < 0 or faces.max() >= len(vertices):
        raise ValueError(f"{name} has faces that refer to vertices it does not have. It may be cut short.")
    if not np.isfinite(vertices.sum(axis=1))[faces].all():
        raise ValueError(f"{name} has vertices that are NaN or infinite.")
    if not _crossed(vertices, faces).any():
        raise ValueError(f"{name} has no face with any area.")


def _crossed(points: Array, faces: Array) -> Array:
    """Each face's normal, as long as twice its area."""
    crossed = np.empty((len(faces), 3))
    for start in range(0, len(faces), _FACES_AT_ONCE):
        block = slice(start, start + _FACES_AT_ONCE)
        a, b, c = points[faces[block].T]
        crossed[block] = np.cross(b - a, c - a)
    return crossed


def _next(corners: Array) -> Array:
    return corners - corners % 3 + (corners + 1) % 3


def _shared_edges(faces: Array) -> tuple[Array, Array, Array]:
    """The two corners that start each edge of exactly two faces, and whether they run it in opposite directions."""
    start = faces.ravel()
    end = np.roll(faces, -1, axis=1).ravel()
    keys = np.minimum(start, end) * (faces.max() + 1) + np.maximum(start, end)
    order = np.argsort(keys, kind="stable")
    _, first, counts = np.unique(keys[order], return_index=True, return_counts=True)
    one = order[first[counts == 2]]
    other = order[first[counts == 2] + 1]
    return one, other, start[one] == end[other]


def _components(one: Array, other: Array, count: int) -> Array:
    """The label of each node's component, in the graph that links ``one`` to ``other``."""
    links = coo_array((np.ones(len(one), bool), (one, other)), (count, count))
    _, labels = connected_components(links, directed=False)
    return labels


def _volumes(points: Array, faces: Array, bodies: Array) -> Array:
    """The signed volume of each face's body."""
    from_centre = points[faces[:, 0]] - points.mean(axis=0)
    cones = np.einsum("ij,ij->i", from_centre, _crossed(points, faces))
    return np.bincount(bodies, cones)[bodies]


def _outwards(points: Array, faces: Array) -> Array:
    """Flip faces so that neighbours agree, and then whole bodies so that they enclose a positive volume."""
    one, other, agree = _shared_edges(faces)
    count = len(faces)
    # Node f is a face as it is and node f + count is that face flipped, so each body appears twice.
    face = one // 3
    partner = other // 3 + count * ~agree
    flipped_partner = (partner + count) % (2 * count)
    sides = _components(np.r_[face, face + count], np.r_[partner, flipped_partner], 2 * count)
    as_it_is = sides[:count]
    flipped = sides[count:]
    faces = np.where((as_it_is > flipped)[:, None], faces[:, ::-1], faces)
    inside_out = _volumes(points, faces, bodies=np.minimum(as_it_is, flipped)) < 0
    return np.where(inside_out[:, None], faces[:, ::-1], faces)


def _is_closed(points: Array, faces: Array) -> bool:
    if not len(faces):
        return False
    one, other, agree = _shared_edges(faces)
    if 2 * len(one) != faces.size or not agree.all():
        return False
    bodies = _components(one // 3, other // 3, len(faces))
    return bool((_volumes(points, faces, bodies) > 0).all())
