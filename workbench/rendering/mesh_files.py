"""Users' meshes, read through trimesh and made ready for the observer."""

import gc
import io
import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import fast_simplification
import numpy as np
import trimesh

from workbench import checks
from workbench.numerics import Array
from workbench.rendering.camera import MAX_SIZE
from workbench.rendering.surfaces import check_triangles, shaded, welded

FORMATS = ("obj", "stl", "ply", "gltf", "glb")
MAX_FILE_BYTES = 500_000_000
RADIUS = 0.95
"""The largest object reaches this far, in half image widths, so that no view clips it."""
_TRIANGLES_PER_PIXEL = 4


class Shape(NamedTuple):
    """A centred mesh in its file's own units, and its number of triangles before any simplifying."""

    mesh: trimesh.Trimesh
    original_triangles: int

    @property
    def note(self) -> str:
        """What was done to it, if anything."""
        if len(self.mesh.faces) > 0.6 * self.original_triangles:
            return ""
        counts = f"from {self.original_triangles:,} to {len(self.mesh.faces):,} triangles"
        return f"{self.mesh.metadata['name']} is far finer than the image can show, and was simplified {counts}."


def load_objects(
    paths: Any, *, equal_size: bool = False, size: int = 128, simplify: bool = True
) -> list[trimesh.Trimesh]:
    """Read OBJ, STL, PLY and glTF or GLB files as objects for `view_complexity`, a file to an object.

    Scene transforms are applied, and each object is centred on its bounding box. Faces are turned
    outwards, and normals are made anew: smooth, except across edges that bend by more than 35°.

    Parameters
    ----------
    paths
        Files of up to 500 MB, or meshes that are already in memory.
    equal_size
        By default the objects are scaled together, since size is a cue, so their files need the same
        unit. With this, each is scaled to fill the image.
    size, simplify
        A mesh with over eight triangles to each pixel of a size × size image is simplified to four, with a warning.
    """
    checks.flag("equal_size", equal_size)
    limit = triangle_budget(size) if checks.flag("simplify", simplify) else None
    sources = [paths] if isinstance(paths, str | os.PathLike | trimesh.Trimesh) else list(paths)
    if not sources:
        raise ValueError("paths is empty. Name at least one mesh file.")
    shapes = [
        prepared(source, source.metadata.get("name") or f"Object {number}", limit)
        if isinstance(source, trimesh.Trimesh)
        else read_shape(Path(source), limit=limit)
        for number, source in enumerate(sources, 1)
    ]
    for note in filter(None, (shape.note for shape in shapes)):
        warnings.warn(note, stacklevel=2)
    return scaled([shape.mesh for shape in shapes], equal_size)


def triangle_budget(size: int) -> int:
    """As many triangles as an image of this size can show."""
    return _TRIANGLES_PER_PIXEL * max(checks.integer("size", size, 4, MAX_SIZE), 64) ** 2


def read_shape(path: Path, content: bytes | None = None, limit: int | None = None) -> Shape:
    """Read one file. If its content is given, the path is only its name, and nothing is read from disk."""
    mesh = _read(path, content)
    gc.collect()  # trimesh's scenes hold cycles, and a scan's take 100 MB.
    return prepared(mesh, path.name, limit)


def _read(path: Path, content: bytes | None) -> trimesh.Trimesh:
    kind = path.suffix[1:].lower()
    if kind not in FORMATS:
        raise ValueError(f"{path.name} is not a mesh file that can be read. Save it as OBJ, STL, PLY, glTF or GLB.")
    resolver = None
    if content is None:
        if not path.is_file():
            raise ValueError(f"There is no file {path}.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"{path.name} is over {MAX_FILE_BYTES // 10**6} MB. Simplify it in a mesh editor first.")
        content, resolver = path.read_bytes(), trimesh.resolvers.FilePathResolver(str(path))
    try:
        with np.errstate(all="ignore"):
            scene = trimesh.load_scene(io.BytesIO(content), kind, resolver, process=False, skip_materials=True)
            mesh = _flattened(scene)
    except Exception as error:
        hint = " A .gltf file needs its .bin file beside it, which .glb does not." if kind == "gltf" else ""
        raise ValueError(
            f"{path.name} cannot be read as {kind.upper()}. It may be cut short, or of another kind.{hint}"
        ) from error
    if len(mesh.faces) and _is_cut_short(kind, content, scene):
        raise ValueError(f"{path.name} is cut short: it ends before its last face.")
    return mesh


def prepared(mesh: trimesh.Trimesh, name: str, limit: int | None) -> Shape:
    """A mesh checked, centred, shaded and, if it has over twice ``limit`` triangles, simplified to that."""
    points, faces = np.asarray(mesh.vertices), np.asarray(mesh.faces)
    check_triangles(points, faces, name)
    points, faces = welded(points, faces)
    points, original = points - (points.min(axis=0) + points.max(axis=0)) / 2, len(faces)
    if limit and original > 2 * limit:
        # The simplifier's tolerances are absolute, so it is given one size whatever the file's unit.
        unit = np.abs(points).max()
        points, faces = fast_simplification.simplify(points / unit, faces, target_count=limit)
        points = points * unit
    return Shape(shaded(points, faces, name), original)


def scaled(meshes: Sequence[trimesh.Trimesh], equal_size: bool = False) -> list[trimesh.Trimesh]:
    """Copies of centred meshes that fit the image in every view."""
    radii = np.array([np.linalg.norm(mesh.vertices, axis=1).max() for mesh in meshes])
    factors = RADIUS / (radii if equal_size else np.full(len(radii), radii.max()))
    return [
        trimesh.Trimesh(
            mesh.vertices * factor,
            mesh.faces,
            vertex_normals=mesh.vertex_normals,
            process=False,
            metadata=dict(mesh.metadata),
        )
        for mesh, factor in zip(meshes, factors, strict=True)
    ]


def _flattened(scene: trimesh.Scene) -> trimesh.Trimesh:
    """Every placed copy of every mesh, as bare triangles. trimesh's own way copies materials too."""
    points: list[Array] = [np.empty((0, 3))]
    faces: list[Array] = [np.empty((0, 3), int)]
    count = 0
    for node in scene.graph.nodes_geometry:
        transform, name = scene.graph[node]
        part = scene.geometry[name]
        if isinstance(part, trimesh.Trimesh) and len(part.faces):
            faces.append(part.faces + count)
            points.append(trimesh.transform_points(part.vertices, transform))
            count += len(part.vertices)
    return trimesh.Trimesh(np.concatenate(points), np.concatenate(faces), process=False)


def _is_cut_short(kind: str, content: bytes, scene: trimesh.Scene) -> bool:
    """trimesh reads what there is of a text file, without a word."""
    if kind == "ply":
        faces = next(iter(scene.geometry.values())).metadata["_ply_raw"]["face"]
        read = next(iter(faces["data"].values())) if isinstance(faces["data"], dict) else faces["data"]
        return len(read) < faces["length"]
    if kind == "stl":
        return content.isascii() and content.rfind(b"vertex") > content.rfind(b"endsolid") >= 0
    last = content[-1000:].rstrip().rsplit(b"\n", 1)[-1].split()
    return kind == "obj" and last[:1] in ([b"f"], [b"v"]) and len(last) < 4
