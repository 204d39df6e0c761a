"""The six kinds of object of Tjan and Legge, rebuilt from their descriptions. The paper gives no dimensions."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import trimesh

from workbench import checks
from workbench.complexity import solids
from workbench.complexity.heads import head
from workbench.complexity.solids import Solid, centred, joined, ring, rod
from workbench.numerics import Array
from workbench.rendering.surfaces import CREASE_DEGREES, shaded

_SEGMENT = 0.53
_SEGMENTS = 5
_WIRE_RADIUS = 0.015


def object_set(name: str) -> list[trimesh.Trimesh]:
    """Three objects, in half image widths, each with its name in ``metadata["name"]``.

    The sets are "geometric", "peas", "wires", "mechanical", "faces" (synthetic) and "bracelets".

    Examples
    --------
    >>> [mesh.metadata["name"] for mesh in object_set("geometric")]
    ['wedge', 'cone', 'cylinder']
    """
    return [named_object(each) for each in SETS[checks.choice("object set", name, SETS)]]


def named_object(name: str) -> trimesh.Trimesh:
    """Any one object of the sets, or the "pyramid"."""
    return _built(checks.choice("object", name, RECIPES)).copy(include_cache=True)


@cache
def _built(name: str) -> trimesh.Trimesh:
    # Peas and heads are smooth all over, however coarse their meshes.
    return shaded(*RECIPES[name](), name, crease=80 if name in SETS["peas"] + SETS["faces"] else CREASE_DEGREES + 15)


def _roofed(ridge: float) -> Solid:
    """A 0.8 × 0.8 base under a ridge of this length, 1.15 above it."""
    base = [(x, y, -0.575) for x in (-0.4, 0.4) for y in (-0.4, 0.4)]
    return solids.of(trimesh.convex.convex_hull([*base, (0, -ridge / 2, 0.575), (0, ridge / 2, 0.575)]))


def _pea(twist: float, bend: float) -> Solid:
    """A long, flattened ellipsoid, twisted about and then bent along its long axis by these whole angles."""
    radius = 1.7 / np.radians(bend)

    def warp(x: Array, y: Array, along: Array) -> tuple[Array, Array, Array]:
        section = (0.32 * x + 0.16j * y) * np.exp(0.5j * np.radians(twist) * along)
        arc = (radius - section.imag) * np.exp(0.5j * np.radians(bend) * along)
        return section.real, radius - arc.real, arc.imag

    return centred(solids.warped_sphere(warp, 19, 20))


def _joints(seed: int) -> Array:
    """A chain that bends by 60° to 120° at each joint and stays in the image."""
    rng = checks.generator(seed)
    while True:
        steps = trimesh.util.unitize(rng.standard_normal((_SEGMENTS, 3)))
        joints = _SEGMENT * np.cumsum([np.zeros(3), *steps], axis=0)
        joints -= (joints[1:] + joints[:-1]).mean(axis=0) / 2
        if np.abs((steps[1:] * steps[:-1]).sum(axis=1)).max() < 0.5 and np.linalg.norm(joints, axis=1).max() < 0.9:
            return joints


def _wire(seed: int) -> Solid:
    joints = _joints(seed)
    overhangs = np.diff(joints, axis=0) * (_WIRE_RADIUS / 2 / _SEGMENT)
    return joined(
        rod(a - over, b + over, _WIRE_RADIUS, 8) for a, b, over in zip(joints, joints[1:], overhangs, strict=False)
    )


def _bracelet(seed: int, charm: str) -> Solid:
    """A wire with a geometric object, a quarter of its size, on the middle segment."""
    points, faces = centred(RECIPES[charm](), 0.25)
    return joined([_wire(seed), (points + _joints(seed)[2:4].mean(axis=0), faces)])


def _wishbone() -> Solid:
    arms = [rod((x, -0.5, 0), (x / 20, 0.55, 0), 0.065) for x in (-0.42, 0.42)]
    bushes = [ring((x - 0.13, -0.58, 0), (x + 0.13, -0.58, 0), 0.06, 0.125) for x in (-0.44, 0.44)]
    joint = [ring((0, 0.62, -0.08), (0, 0.62, 0.08), 0.05, 0.16), rod((0, 0.62, -0.02), (0, 0.62, 0.3), 0.052)]
    return centred(joined([*arms, *bushes, *joint, rod((-0.28, -0.15, 0), (0.28, -0.15, 0), 0.05)]))


def _damper() -> Solid:
    along = np.linspace(0, 1, 61)[:, None]
    around = 2 * np.pi * np.arange(8) / 8
    coil = (0.2 + 0.035 * np.cos(around)) * np.exp(10j * np.pi * along)
    spring = solids.sheet(np.stack([coil.real, 0.85 * along - 0.3 + 0.035 * np.sin(around), coil.imag], axis=-1))
    seats = [rod((0, y, 0), (0, y + 0.05, 0), 0.26, 24) for y in (-0.35, 0.55)]
    eyes = [ring((0, y, -0.07), (0, y, 0.07), 0.045, 0.11) for y in (-0.78, 0.72)]
    body = [rod((0, -0.7, 0), (0, 0.15, 0), 0.11), rod((0, 0.14, 0), (0, 0.64, 0), 0.04)]
    return centred(joined([spring, *seats, *eyes, *body]))


def _hub() -> Solid:
    places = 0.26 * np.exp(2j * np.pi * np.arange(4) / 4)
    studs = [rod((at.real, at.imag, 0.1), (at.real, at.imag, 0.36), 0.035, 10) for at in places]
    wheel = [rod((0, 0, 0.05), (0, 0, 0.13), 0.46, 32), ring((0, 0, -0.2), (0, 0, 0.3), 0.07, 0.15)]
    upright = [rod((0, -0.62, -0.17), (0, 0.62, -0.17), 0.085), rod((0, -0.3, -0.17), (0.5, -0.38, -0.4), 0.055)]
    return centred(joined([*studs, *wheel, *upright]))


RECIPES: dict[str, Callable[[], Solid]] = {
    "wedge": partial(_roofed, 0.8),
    "cone": lambda: centred(solids.of(trimesh.creation.cone(0.38, 1.1, sections=32))),
    "cylinder": lambda: rod((0, 0, -0.715), (0, 0, 0.715), 0.5, 32),
    "pyramid": partial(_roofed, 0),
    **{f"pea {i}": partial(_pea, *angles) for i, angles in enumerate([(90, 90), (120, 80), (150, 100)], 1)},
    **{f"wire {i}": partial(_wire, i) for i in (1, 2, 3)},
    "wishbone": _wishbone,
    "damper": _damper,
    "hub": _hub,
    **{f"synthetic head {i}": lambda i=i: centred(head(i), 0.055) for i in (1, 2, 3)},
    **{f"bracelet {i}": partial(_bracelet, i, charm) for i, charm in enumerate(["wedge", "cone", "cylinder"], 1)},
}
SETS = {
    "geometric": ("wedge", "cone", "cylinder"),
    "peas": ("pea 1", "pea 2", "pea 3"),
    "wires": ("wire 1", "wire 2", "wire 3"),
    "mechanical": ("wishbone", "damper", "hub"),
    "faces": ("synthetic head 1", "synthetic head 2", "synthetic head 3"),
    "bracelets": ("bracelet 1", "bracelet 2", "bracelet 3"),
}
