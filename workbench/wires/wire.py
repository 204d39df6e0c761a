"""Wire objects: chains of vertices in 3D, in centimetres."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.numerics import Array
from workbench.numerics.rotations import random_rotations

KINDS = ("balls", "irregular", "symmetric", "v-shaped")
MIN_VERTICES = 4
MAX_VERTICES = 50
SEGMENT_LENGTH = 5.08
BALL_RADIUS = 0.55
MIN_DEPTH = 0.8
SIZES = (1e-3, 1e4)
"""The least and the greatest radius, in cm."""
_MIRRORED_KINDS = ("symmetric", "v-shaped")


@dataclass(frozen=True, eq=False, repr=False)
class Wire:
    """A prototype object, centred on its centroid.

    Parameters
    ----------
    vertices
        The x, y and z of 4 to 50 vertices, (n, 3), in cm, in their order along the wire.
    kind
        The object class. It is only a label, except that "balls" is drawn without rods.

    Examples
    --------
    >>> Wire.random("symmetric", seed=1).vertices.shape
    (5, 3)
    """

    vertices: Array
    kind: str = "custom"

    _as_a_task: ClassVar[str] = "Use WireTask(wire)"
    """The remedy that an error gives if a wire is passed for a task."""

    def __post_init__(self) -> None:
        checks.choice("object class", self.kind, (*KINDS, "custom"))
        vertices = _checked(self.vertices)
        centroid = vertices.mean(axis=0)
        # Leaving rounding error alone makes Wire(wire.vertices) the same wire, to the bit.
        is_off_centre = np.abs(centroid).max() > 1e-12 * np.abs(vertices).max()
        centred = vertices - centroid * is_off_centre
        centred.flags.writeable = False
        object.__setattr__(self, "vertices", centred)
        least, most = SIZES
        if not least <= self.radius <= most:
            raise ValueError(
                f"The wire's radius must be from {least:g} to {most:g} cm, not {self.radius:g}. Rescale it."
            )

    @classmethod
    def random(
        cls,
        kind: str = "irregular",
        seed: int = 0,
        *,
        n_vertices: int = 5,
        allow_flat: bool = False,
        unequal: bool = False,
    ) -> Self:
        """Draw a wire with equal segments of 5.08 cm, in a random pose.

        Parameters
        ----------
        kind
            "balls" and "irregular" turn in independent directions. "symmetric" mirrors one arm, and
            "v-shaped" mirrors a straight one. With an even number of vertices, the mirror halves the
            middle segment.
        seed
            A whole number from 0. The same arguments always give the same wire.
        n_vertices
            From 4 to 50.
        allow_flat
            A nearly flat wire has no novel views to speak of, so wires with an rms depth under 0.8 cm
            are drawn again unless this is set or the class is flat by construction.
        unequal
            Make the segments of balls and irregular wires 0.6 to 1.4 times as long. Noise lengthens segments,
            so equal ones let an observer that has learned nothing do well.

        Returns
        -------
        Wire
            Of that class, with no two vertices so near that their balls would touch.
        """
        checks.choice("object class", kind, KINDS)
        checks.integer("n_vertices", n_vertices, MIN_VERTICES, MAX_VERTICES)
        rng = checks.generator(seed, KINDS.index(kind))
        may_be_flat = allow_flat or kind == "v-shaped" or (kind == "symmetric" and n_vertices == 4)
        while True:
            chain = SEGMENT_LENGTH * _chain(kind, n_vertices, rng)
            if unequal and kind not in _MIRRORED_KINDS:
                stretches = rng.permutation(np.linspace(0.6, 1.4, n_vertices - 1))[:, None]
                chain[1:] = (stretches * np.diff(chain, axis=0)).cumsum(axis=0)
            balls_are_apart = _gaps(chain).min() > 2 * BALL_RADIUS
            if balls_are_apart and (may_be_flat or _depth(chain) >= MIN_DEPTH):
                return cls(chain @ random_rotations(1, rng)[0].T, kind)

    @cached_property
    def radius(self) -> float:
        """The distance from the centroid to the farthest vertex, in cm."""
        return float(np.linalg.norm(self.vertices, axis=1).max())

    @property
    def depth(self) -> float:
        """The rms distance of the vertices from their best plane, in cm."""
        return _depth(self.vertices)

    @property
    def has_rods(self) -> bool:
        """Whether it is drawn with its vertices joined."""
        return self.kind != "balls"

    @property
    def segment_length(self) -> float:
        """The mean length of a segment, in cm."""
        return float(np.linalg.norm(np.diff(self.vertices, axis=0), axis=1).mean())

    def with_vertex(self, index: int, position: Array) -> "Wire":
        """The wire with one vertex moved so that, centred anew, it lies at ``position``.

        Parameters
        ----------
        index
            The vertex to move, counting from 0.
        position
            Its x, y and z, (3,), in cm from the new centroid.

        Returns
        -------
        Wire
            A new wire, whose class is "custom" unless it was "balls".
        """
        vertices = self.vertices.copy()
        n = len(self.vertices)
        vertices[index] += (position - vertices[index]) * n / (n - 1)
        return Wire(vertices, "balls" if self.kind == "balls" else "custom")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Wire):
            return False
        return self.kind == other.kind and np.array_equal(self.vertices, other.vertices)

    def __hash__(self) -> int:
        without_negative_zeros = self.vertices + 0.0
        return hash((self.kind, without_negative_zeros.tobytes()))

    def __repr__(self) -> str:
        return f"Wire({self.vertices.tolist()}, kind={self.kind!r})"


def _checked(vertices: ArrayLike) -> Array:
    points = checks.finite_array("vertices", vertices)
    if points.ndim != 2 or points.shape[1] != 3:
        raise ValueError(f"vertices must have shape (n, 3), a row of x, y, z for each, not {points.shape}.")
    checks.integer("The number of vertices", len(points), MIN_VERTICES, MAX_VERTICES)
    gaps = _gaps(points)
    if gaps.min() <= 1e-9 * np.ptp(points, axis=0).max():
        first, second = np.unravel_index(gaps.argmin(), gaps.shape)
        raise ValueError(f"Vertices {first} and {second} (counting from 0) coincide. Move or remove one.")
    return points


def _gaps(points: Array) -> Array:
    gaps = np.linalg.norm(points[:, None] - points, axis=-1)
    np.fill_diagonal(gaps, np.inf)
    return gaps


def _depth(points: Array) -> float:
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return float(spreads[-1] / np.sqrt(len(points)))


def _chain(kind: str, n: int, rng: np.random.Generator) -> Array:
    """Vertices joined by unit segments."""
    steps = rng.standard_normal((n - 1, 3))
    steps /= np.linalg.norm(steps, axis=1, keepdims=True)
    if kind in _MIRRORED_KINDS:
        arm_length = (n - 1) // 2
        arm = steps[:arm_length] if kind == "symmetric" else steps[:1].repeat(arm_length, axis=0)
        other_arm = arm[::-1] * [1, -1, -1]
        crossbar = np.array([[1.0, 0, 0]]) if n % 2 == 0 else np.empty((0, 3))
        steps = np.concatenate([other_arm, crossbar, arm])
    return np.concatenate([np.zeros((1, 3)), steps.cumsum(axis=0)])


TEACHING_WIRE = Wire(
    np.array(
        [(5.49, 2.60, 4.47), (3.97, -0.58, 0.82), (0.24, 1.33, -2.06), (-2.63, -2.72, -0.94), (-7.06, -0.63, -2.29)]
    ),
    "irregular",
)
"""A wire deep enough that its learned and novel views clearly differ."""
