"""The six kinds of object of Tjan and Legge, rebuilt from their descriptions. The paper gives no dimensions."""

from collections.abc import Callable
from functools import cache, partial
from itertools import pairwise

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
_CREASE = CREASE_DEGREES + 15


def object_set(name: str) -> list[trimesh.Trimesh]:
    """One of the paper's six sets of objects.

    Parameters
    ----------
    name
        "geometric", "peas", "wires", "mechanical", "faces" (synthetic) or "bracelets".

    Returns
    -------
    list of trimesh.Trimesh
        Three new meshes, in half image widths, each with its name in ``metadata["name"]``.

    Examples
    --------
    >>> [mesh.metadata["name"] for mesh in object_set("geometric")]
    ['wedge', 'cone', 'cylinder']
    """
    return [named_object(each) for each in SETS[checks.choice("object set", name, SETS)]]


def named_object(name: str) -> trimesh.Trimesh:
    """Any one object of the sets, or the pyramid.

    Parameters
    ----------
    name
        "wedge", "cone", "cylinder", "pyramid", "wishbone", "damper" or "hub"; or "pea", "wire", "synthetic head" or
        "bracelet" with a number from 1 to 3, as in "pea 2".

    Returns
    -------
    trimesh.Trimesh
        A new mesh, in half image widths, with its name in ``metadata["name"]``.
    """
    return _built(checks.choice("object", name, RECIPES)).copy(include_cache=True)


@cache
def _built(name: str) -> trimesh.Trimesh:
    # Peas and heads are smooth all over, however coarse their meshes.
    is_smooth = name in SETS["peas"] + SETS["faces"]
    points, faces = RECIPES[name]()
    return shaded(points, faces, name, crease=80 if is_smooth else _CREASE)


def _roofed(ridge: float) -> Solid:
    """A 0.8 × 0.8 base under a ridge of this length, 1.15 above it."""
    base = [(x, y, -0.575) for x in (-0.4, 0.4) for y in (-0.4, 0.4)]
    top = [(0, -ridge / 2, 0.575), (0, ridge / 2, 0.575)]
    return solids.of(trimesh.convex.convex_hull([*base, *top]))


def _cone() -> Solid:
    return centred(solids.of(trimesh.creation.cone(radius=0.38, height=1.1, sections=32)))


def _head(seed: int) -> Solid:
    return centred(head(seed), scale=0.055)


def _pea(twist: float, bend: float) -> Solid:
    """A long, flattened ellipsoid, twisted about and then bent along its long axis by these whole angles."""
    radius = 1.7 / np.radians(bend)

    def warp(x: Array, y: Array, along: Array) -> tuple[Array, Array, Array]:
        section = (0.32 * x + 0.16j * y) * np.exp(0.5j * np.radians(twist) * along)
        arc = (radius - section.imag) * np.exp(0.5j * np.radians(bend) * along)
        return section.real, radius - arc.real, arc.imag

    return centred(solids.warped_sphere(warp, rings=19, around=20))


def _joints(seed: int) -> Array:
    """A chain that bends by 60° to 120° at each joint and stays in the image."""
    rng = checks.generator(seed)
    while True:
        steps = trimesh.util.unitize(rng.standard_normal((_SEGMENTS, 3)))
        joints = _SEGMENT * np.cumsum([np.zeros(3), *steps], axis=0)
        joints -= (joints[1:] + joints[:-1]).mean(axis=0) / 2
        bend_cosines = (steps[1:] * steps[:-1]).sum(axis=1)
        reach = np.linalg.norm(joints, axis=1).max()
        if np.abs(bend_cosines).max() < 0.5 and reach < 0.9:
            return joints


def wire_through(joints: Array, name: str) -> trimesh.Trimesh:
    """A wire as thin as those of the set."""
    return shaded(*_rods(joints), name, crease=_CREASE)


def _wire(seed: int) -> Solid:
    return _rods(_joints(seed))


def _rods(joints: Array) -> Solid:
    rods = []
    for start, end in pairwise(joints):
        overhang = trimesh.util.unitize(end - start) * (_WIRE_RADIUS / 2)
        rods.append(rod(start - overhang, end + overhang, _WIRE_RADIUS, sides=8))
    return joined(rods)


def _bracelet(seed: int, charm: str) -> Solid:
    """A wire with a geometric object, a quarter of its size, on the middle segment."""
    points, faces = centred(RECIPES[charm](), 0.25)
    middle = _joints(seed)[2:4].mean(axis=0)
    return joined([_wire(seed), (points + middle, faces)])


def _wishbone() -> Solid:
    arms = [rod((x, -0.5, 0), (x / 20, 0.55, 0), 0.065) for x in (-0.42, 0.42)]
    bushes = [ring((x - 0.13, -0.58, 0), (x + 0.13, -0.58, 0), 0.06, 0.125) for x in (-0.44, 0.44)]
    joint = [ring((0, 0.62, -0.08), (0, 0.62, 0.08), 0.05, 0.16), rod((0, 0.62, -0.02), (0, 0.62, 0.3), 0.052)]
    brace = rod((-0.28, -0.15, 0), (0.28, -0.15, 0), 0.05)
    return centred(joined([*arms, *bushes, *joint, brace]))


def _damper() -> Solid:
    along = np.linspace(0, 1, 61)[:, None]
    around = 2 * np.pi * np.arange(8) / 8
    coil = (0.2 + 0.035 * np.cos(around)) * np.exp(10j * np.pi * along)
    height = 0.85 * along - 0.3 + 0.035 * np.sin(around)
    spring = solids.sheet(np.stack([coil.real, height, coil.imag], axis=-1))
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
    "cone": _cone,
    "cylinder": lambda: rod((0, 0, -0.715), (0, 0, 0.715), 0.5, 32),
    "pyramid": partial(_roofed, 0),
    "pea 1": partial(_pea, twist=90, bend=90),
    "pea 2": partial(_pea, twist=120, bend=80),
    "pea 3": partial(_pea, twist=150, bend=100),
    "wire 1": partial(_wire, seed=1),
    "wire 2": partial(_wire, seed=2),
    "wire 3": partial(_wire, seed=3),
    "wishbone": _wishbone,
    "damper": _damper,
    "hub": _hub,
    "synthetic head 1": partial(_head, seed=1),
    "synthetic head 2": partial(_head, seed=2),
    "synthetic head 3": partial(_head, seed=3),
    "bracelet 1": partial(_bracelet, seed=1, charm="wedge"),
    "bracelet 2": partial(_bracelet, seed=2, charm="cone"),
    "bracelet 3": partial(_bracelet, seed=3, charm="cylinder"),
}
SETS = {
    "geometric": ("wedge", "cone", "cylinder"),
    "peas": ("pea 1", "pea 2", "pea 3"),
    "wires": ("wire 1", "wire 2", "wire 3"),
    "mechanical": ("wishbone", "damper", "hub"),
    "faces": ("synthetic head 1", "synthetic head 2", "synthetic head 3"),
    "bracelets": ("bracelet 1", "bracelet 2", "bracelet 3"),
}
