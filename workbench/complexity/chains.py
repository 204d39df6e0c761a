"""The wire task's objects in the naming task, with noise on their pixels or on their vertices.

Tjan and Legge's section 5.1 proposes a view complexity under structural noise, and Liu and Kersten's vertex noise is
one. The "image" is then the x and y of each vertex, in their order along the wire, and Eq. 1 holds as it stands.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import trimesh

from workbench import checks
from workbench.complexity.design import Design, Objects
from workbench.complexity.object_sets import wire_through
from workbench.complexity.settings import MAX_OBJECTS
from workbench.numerics import Array
from workbench.numerics.byte_products import PIXEL_MULTIPLE
from workbench.rendering.camera import Camera

_REACH = 0.9
"""Of the largest wire, in half image widths."""
_CENTRE = 128
"""Coordinates are kept as bytes, in steps of under 1% of the largest wire's radius."""


class Chain(Protocol):
    """A `Wire`."""

    @property
    def vertices(self) -> Array:
        """(n, 3), about their centroid."""


def is_chain(given: object) -> bool:
    """Whether it has vertices and no surface."""
    return hasattr(given, "vertices") and not isinstance(given, trimesh.Geometry)


def as_meshes(wires: Sequence[Chain]) -> list[trimesh.Trimesh]:
    """Thin tubes, scaled together."""
    return [wire_through(_REACH * joints, f"wire {number}") for number, joints in enumerate(_scaled(wires), 1)]


def _scaled(wires: Sequence[Chain]) -> list[Array]:
    radius = max(np.linalg.norm(wire.vertices, axis=1).max() for wire in wires)
    return [wire.vertices / radius for wire in wires]


class Chains(Objects):
    """Wires as their vertices, of which the farthest is 1 from its centre."""

    def __init__(self, wires: Sequence[Chain]) -> None:
        checks.integer("The number of wires", len(wires), 2, MAX_OBJECTS)
        if len({len(wire.vertices) for wire in wires}) > 1:
            raise ValueError("With vertex noise, the wires must have the same number of vertices.")
        self.vertices = np.array(_scaled(wires))
        self.names = tuple(f"wire {number}" for number in range(1, len(wires) + 1))
        self.digest = hashlib.sha256(self.vertices.tobytes()).hexdigest()

    @property
    def nbytes(self) -> int:
        return self.vertices.nbytes


@dataclass(frozen=True)
class VertexDesign(Design):
    """Views of wires as the image positions of their vertices."""

    objects: Chains

    def __post_init__(self) -> None:
        if self.settings.camera != Camera():
            raise ValueError("size, light and silhouette are for pixel noise. Leave them out with vertex noise.")
        super().__post_init__()

    @property
    def pixels(self) -> int:
        return PIXEL_MULTIPLE

    @property
    def zero(self) -> int:
        return _CENTRE

    def _seen(self, index: int, views: Array) -> Array:
        positions = (views[:, :2] @ self.objects.vertices[index].T).reshape(len(views), -1)
        rows = np.full((len(views), self.pixels), _CENTRE, np.uint8)
        rows[:, : positions.shape[1]] = np.rint(_CENTRE + (_CENTRE - 1) * positions)
        return rows
