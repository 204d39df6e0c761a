"""Users' meshes, read and made ready for the observer."""

import os
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

import fast_simplification
import numpy as np
import trimesh

from workbench import checks
from workbench.numerics import Array
from workbench.rendering.camera import MAX_SIZE
from workbench.rendering.formats import gltf, obj, off, ply, stl
from workbench.rendering.formats.polygons import Triangles
from workbench.rendering.surfaces import check_triangles, shaded, welded

MeshSource: TypeAlias = str | os.PathLike[str] | trimesh.Trimesh
"""A mesh file's path, or a mesh."""

_READERS: dict[str, Callable[[bytes], Triangles]] = {"obj": obj.read, "stl": stl.read, "ply": ply.read, "off": off.read}
FORMATS = (*_READERS, "gltf", "glb")
UP_AXES = {
    "y": ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    "z": ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
    "x": ((0, -1, 0), (1, 0, 0), (0, 0, 1)),
    "-y": ((1, 0, 0), (0, -1, 0), (0, 0, -1)),
    "-z": ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    "-x": ((0, 1, 0), (-1, 0, 0), (0, 0, 1)),
}
"""The rotation that stands an object upright, by the axis that is up in its file."""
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
    paths: MeshSource | Iterable[MeshSource],
    *,
    equal_size: bool = False,
    up: str = "y",
    size: int = 128,
    simplify: bool = True,
) -> list[trimesh.Trimesh]:
    """Read OBJ, STL, PLY, OFF and glTF or GLB files as objects for `view_complexity`, a file to an object.

    Scene transforms are applied, and each object is centred on its bounding box. Faces are turned
    outwards, and normals are made anew: smooth, except across edges that bend by more than 35°.

    Parameters
    ----------
    paths
        Files of up to 500 MB and 10 million triangles, or meshes that are already in memory.
    equal_size
        By default the objects are scaled together, since size is a cue, so their files need the same
        unit. With this, each is scaled to fill the image.
    up
        The axis that points up in the files: "y", "z", "x", or one of them after a minus. Scans and CAD
        parts often have "z", and their −y side then faces the viewer.
    size
        The width in pixels of the images that the objects are for.
    simplify
        A mesh with over eight triangles to each pixel of a size × size image is simplified to four, with a warning.

    Returns
    -------
    list of trimesh.Trimesh
        In the order given, in half image widths, so that the largest reaches 0.95 from the centre. Each has its
        name in ``metadata["name"]``.
    """
    checks.flag("equal_size", equal_size)
    checks.choice("up axis", up, UP_AXES)
    limit = triangle_budget(size) if checks.flag("simplify", simplify) else None
    if isinstance(paths, trimesh.Scene):
        raise TypeError("paths is a trimesh.Scene. Give its file, or scene.to_mesh() to take it as one object.")
    sources = [paths] if isinstance(paths, str | os.PathLike | trimesh.Trimesh) else list(paths)
    if not sources:
        raise ValueError("paths is empty. Name at least one mesh file.")
    shapes = [_shape_of(source, number, limit) for number, source in enumerate(sources, 1)]
    for shape in shapes:
        if shape.note:
            warnings.warn(shape.note, stacklevel=2)
    return scaled([shape.mesh for shape in shapes], equal_size, up)


def _shape_of(source: MeshSource, number: int, limit: int | None) -> Shape:
    if not isinstance(source, trimesh.Trimesh):
        return read_shape(Path(source).expanduser(), limit=limit)
    name = source.metadata.get("name") or f"Object {number}"
    return prepared(np.asarray(source.vertices), np.asarray(source.faces), name, limit)


def triangle_budget(size: int) -> int:
    """As many triangles as an image of this size can show."""
    side = max(checks.integer("size", size, 4, MAX_SIZE), 64)
    return _TRIANGLES_PER_PIXEL * side**2


def read_shape(path: Path, content: bytes | None = None, limit: int | None = None) -> Shape:
    """Read one file. If its content is given, the path is only its name, and nothing is read from disk."""
    return prepared(*_read(path, content), path.name, limit)


def _read(path: Path, content: bytes | None) -> Triangles:
    kind = path.suffix[1:].lower()
    if kind not in FORMATS:
        raise ValueError(f"{path.name} is not a mesh file that can be read. Save it as OBJ, STL, PLY, OFF or GLB.")
    folder = path.parent if content is None else None
    if folder and not path.is_file():
        raise ValueError(f"There is no file {path}.")
    read = _READERS.get(kind) or partial(gltf.read, beside=partial(_beside, folder))
    try:
        content = _content(path) if content is None else content
        if not content:
            raise ValueError("is empty")
        with np.errstate(all="ignore"):
            return read(content)
    except ValueError as error:
        raise ValueError(f"{path.name} {error}.") from error


def _content(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"is over {MAX_FILE_BYTES // 10**6} MB. Simplify it in a mesh editor first")
    return path.read_bytes()


def _beside(folder: Path | None, name: str) -> bytes:
    """A file that a glTF file names, from its own folder or below."""
    is_inside = not Path(name).anchor and ".." not in Path(name).parts
    if not (folder and is_inside and (folder / name).is_file()):
        raise ValueError(f"needs the file {name[:80]!r} in its folder. Exported as .glb, it would need no other")
    return _content(folder / name)


def prepared(points: Array, faces: Array, name: str, limit: int | None) -> Shape:
    """A mesh checked, centred, shaded and, if it has over twice ``limit`` triangles, simplified to that."""
    check_triangles(points, faces, name)
    points, faces = welded(points, faces)
    if not len(faces):
        raise ValueError(f"{name} has no face with any area at its own scale. A stray vertex may lie very far away.")
    points = points - (points.min(axis=0) + points.max(axis=0)) / 2
    original = len(faces)
    if limit and original > 2 * limit:
        # The simplifier's tolerances are absolute, so it is given one size whatever the file's unit.
        unit = np.abs(points).max()
        points, faces = fast_simplification.simplify(points / unit, faces, target_count=limit)
        points = points * unit
    return Shape(shaded(points, faces, name), original)


def scaled(meshes: Sequence[trimesh.Trimesh], equal_size: bool = False, up: str = "y") -> list[trimesh.Trimesh]:
    """Copies of centred meshes that stand upright, and fit the image in every view."""
    radii = np.array([np.linalg.norm(mesh.vertices, axis=1).max() for mesh in meshes])
    factors = RADIUS / (radii if equal_size else np.full(len(radii), radii.max()))
    upright = np.transpose(UP_AXES[up])
    return [
        trimesh.Trimesh(
            factor * mesh.vertices @ upright,
            mesh.faces,
            vertex_normals=mesh.vertex_normals @ upright,
            process=False,
            metadata=dict(mesh.metadata),
        )
        for mesh, factor in zip(meshes, factors, strict=True)
    ]
