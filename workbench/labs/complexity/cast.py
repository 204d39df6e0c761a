"""The objects in a `ComplexityLab`: ours by name, and the user's own from files or from memory."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import trimesh

from workbench import checks
from workbench.complexity.design import Objects
from workbench.complexity.object_sets import RECIPES, SETS, named_object
from workbench.export import unused_name
from workbench.numerics import Array
from workbench.rendering import mesh_files
from workbench.rendering.camera import Camera
from workbench.rendering.surfaces import with_normals

MOST_OBJECTS = 8


@dataclass(frozen=True, eq=False)
class OwnObject:
    """One of the user's objects.

    Attributes
    ----------
    mesh
        From a file, it is centred and in the file's unit. From memory, it is shown as it is.
    path
        Where a script finds its file, if it has one.
    note
        What was done to it on reading, if anything.
    """

    name: str
    mesh: trimesh.Trimesh
    path: str | None = None
    note: str = ""

    @classmethod
    def read(cls, path: Path, content: bytes | None = None) -> "OwnObject":
        """From a file, or from its uploaded content."""
        shape = mesh_files.read_shape(path, content, mesh_files.triangle_budget(Camera().size))
        return cls(path.name, shape.mesh, str(path), shape.note)

    @classmethod
    def from_fields(cls, name: str, path: str | None, **arrays: Array) -> "OwnObject":
        """The object that gave these `fields`."""
        return cls(name, trimesh.Trimesh(**arrays, process=False), path)

    def fields(self) -> dict[str, object]:
        """Its name and path, and its mesh as arrays."""
        return {"name": self.name, "path": self.path, **self.arrays()}

    def arrays(self) -> dict[str, Array]:
        """The arguments that make its mesh."""
        return {name: np.asarray(getattr(self.mesh, name)) for name in ("vertices", "faces", "vertex_normals")}


Member = str | OwnObject
GivenObject: TypeAlias = Member | os.PathLike[str] | trimesh.Trimesh
GivenObjects: TypeAlias = GivenObject | Iterable[GivenObject]


class Placing(NamedTuple):
    """How the user's files are sized and stood up: the arguments of `load_objects` of these names."""

    equal_size: bool = False
    up: str = "y"


@dataclass(frozen=True, eq=False)
class Cast:
    """The objects in the lab: as they were asked for, once read, as scaled meshes, and ready to render."""

    given: GivenObjects
    members: tuple[Member, ...]
    placing: Placing
    meshes: tuple[trimesh.Trimesh, ...]
    objects: Objects

    @classmethod
    def of(cls, given: GivenObjects, placing: Placing) -> "Cast":
        """From a set's name, or from a list of objects' names, meshes and files."""
        if isinstance(given, str) and not os.path.splitext(given)[1]:
            return cls._of_members(given, SETS[checks.choice("object set", given, SETS)], placing)
        given = (given,) if isinstance(given, str | os.PathLike | trimesh.Trimesh | OwnObject) else tuple(given)
        if len(given) > MOST_OBJECTS:
            raise ValueError(f"There can be up to {MOST_OBJECTS} objects in the lab, not {len(given)}.")
        return cls._of_members(given, _named_apart(map(_member, given)), placing)

    def placed(self, placing: Placing) -> "Cast":
        """The same objects, with their files sized and stood up in this way."""
        return self if placing == self.placing else self._of_members(self.given, self.members, placing)

    @property
    def set_name(self) -> str:
        """The built-in set that it is, if any."""
        return next((name for name, members in SETS.items() if self.members == members), "")

    @property
    def own(self) -> dict[str, OwnObject]:
        """The objects that are the user's, by name."""
        return {member.name: member for member in self.members if isinstance(member, OwnObject)}

    @classmethod
    def _of_members(cls, given: GivenObjects, members: Sequence[Member], placing: Placing) -> "Cast":
        # However they arrived, the files are scaled as one call of `load_objects` would scale them.
        files = [member for member in members if isinstance(member, OwnObject) and member.path]
        scaled = iter(mesh_files.scaled([file.mesh for file in files], *placing) if files else [])
        meshes = []
        for member in members:
            if isinstance(member, str):
                meshes.append(named_object(member))
            else:
                meshes.append(next(scaled) if member.path else member.mesh.copy(include_cache=True))
                meshes[-1].metadata["name"] = member.name
        return cls(given, tuple(members), placing, tuple(meshes), Objects(meshes))


def same_shape(first: trimesh.Trimesh, second: trimesh.Trimesh) -> bool:
    """Whether two meshes have the same points and triangles."""
    return np.array_equal(first.vertices, second.vertices) and np.array_equal(first.faces, second.faces)


def _member(given: GivenObject) -> Member:
    if isinstance(given, OwnObject):
        return given
    if isinstance(given, str | os.PathLike):
        is_file = os.path.splitext(given)[1]
        return OwnObject.read(Path(given)) if is_file else checks.choice("object", str(given), RECIPES)
    if not isinstance(given, trimesh.Trimesh):
        raise TypeError(f"Each object must be a name, a file or a trimesh.Trimesh, not {type(given).__name__}.")
    name = str(given.metadata.get("name") or "object")
    if name in RECIPES and same_shape(given, named_object(name)):
        return name
    return OwnObject(name, with_normals(given, name))


def _named_apart(members: Iterable[Member]) -> list[Member]:
    taken = set(RECIPES)
    named = []
    for member in members:
        if isinstance(member, OwnObject):
            name = unused_name(member.name, taken)
            taken.add(name)
            member = member if name == member.name else replace(member, name=name)
        named.append(member)
    return named
