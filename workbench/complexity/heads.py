"""Synthetic heads, from a profile and a few dozen bumps whose sizes vary about as people's do. No one was scanned.

Lengths are in cm, with y up from the level of the eyes and the face towards +z.
"""

from collections.abc import Callable

import numpy as np
from scipy.interpolate import PchipInterpolator

from workbench import checks
from workbench.complexity import solids
from workbench.complexity.solids import Solid
from workbench.numerics import Array

# Height, half width, and how far forward the front and the back are.
_PROFILE = np.array(
    [
        (-15.5, 5.6, 2.9, -8.0),
        (-13.2, 5.2, 3.3, -7.4),
        (-12.2, 5.2, 4.6, -7.2),
        (-11.4, 5.2, 7.9, -7.1),
        (-10.0, 5.4, 9.0, -7.0),
        (-7.5, 6.1, 9.2, -7.2),
        (-4.0, 6.8, 9.1, -8.3),
        (0.0, 7.3, 8.8, -9.7),
        (3.0, 7.5, 9.0, -10.1),
        (6.0, 7.1, 8.3, -9.6),
        (8.5, 5.9, 6.6, -8.0),
        (10.2, 4.0, 3.9, -5.7),
        (11.0, 2.0, 1.4, -3.4),
        (11.25, 0.5, -0.4, -1.6),
    ]
)


def head(seed: int) -> Solid:
    """One head, with a neck and ears."""
    rng = checks.generator(seed)

    def varied(mean: float, spread: float) -> float:
        return mean * (1 + spread * float(np.clip(rng.standard_normal(), -2, 2)))

    heights = np.r_[
        np.linspace(-15.5, -12.6, 3), np.linspace(-12.2, 3, 52), 3 + 8.25 * np.sin(np.linspace(0.1, np.pi / 2, 11))
    ]
    width, front, back = PchipInterpolator(_PROFILE[:, 0], _PROFILE[:, 1:])(heights).T[..., None]
    y = heights[:, None]
    # Points crowd towards the face, where the detail is.
    turn = np.linspace(-1, 1, 56, endpoint=False)
    angle = np.pi * (0.36 * turn + 0.64 * turn**3)
    jaw = np.exp(-(((y + 10) / 3) ** 2))
    x = (
        width
        * np.sin(angle)
        * (1 - varied(0.3, 0.35) * jaw * np.cos(angle).clip(0) ** 2)
        * (1 + (varied(1, 0.06) - 1) * jaw)
    )
    z = (front + back) / 2 + (front - back) / 2 * np.sign(np.cos(angle)) * np.abs(np.cos(angle)) ** 0.85
    z = z + _features(np.abs(x), y, varied) * (np.cos(angle) > 0)
    ear = varied(1, 0.08)
    ears = [_ear(side, ear, varied(0.35, 0.25)) for side in (-1, 1)]
    points, faces = solids.joined([solids.sheet(np.stack(np.broadcast_arrays(x, y, z), axis=-1)), *ears])
    return points * [varied(1, 0.035), varied(1, 0.035), varied(1, 0.03)], faces


def _features(x: Array, y: Array, varied: Callable[[float, float], float]) -> Array:
    """How far the face stands out from the skull, at a distance x from the midline."""

    def bump(across: float, up: float | Array, wide: float | Array, tall: float | Array) -> Array:
        return np.exp(-(((x - across) / wide) ** 2) - ((y - up) / tall) ** 2)

    eye = varied(3.15, 0.06)
    tip = -varied(3.7, 0.08)
    mouth = -varied(7.1, 0.04)
    nose = varied(1.0, 0.13)
    lips = varied(2.1, 0.1)
    smile = mouth + varied(0.02, 1) * x**2
    ridge = bump(0, tip, nose * (1 + 0.08 * (tip - y).clip(-4, 0)), np.where(y > tip, 3.0, 0.85))
    return (
        varied(2.3, 0.14) * ridge
        + varied(0.8, 0.2) * bump(1.35 * nose, tip - 0.35, 0.6, 0.65)
        + varied(0.45, 0.35) * bump(2.6, 1.9, 2.8, 0.8)
        - varied(1.15, 0.15) * bump(eye - 0.3, 0.1, 1.9, 1.3)
        + 0.75 * bump(eye, 0, 1.3, 0.7)
        - 0.22 * bump(eye, -0.05, 1.2, 0.25)
        + varied(0.55, 0.35) * bump(4.4, -2.8, 1.9, 1.9)
        + 0.45 * bump(0, mouth, 2.8, 2.0)
        + varied(0.5, 0.25) * (bump(0, smile + 0.55, lips, 0.45) + bump(0, smile - 0.65, 0.85 * lips, 0.5))
        - 0.4 * bump(0, smile, 1.25 * lips, 0.25)
        + varied(0.6, 0.4) * bump(0, -10.3, 1.9, 1.2)
    )


def _ear(side: int, size: float, flare: float) -> Solid:
    def warp(out: Array, forward: Array, up: Array) -> tuple[Array, Array, Array]:
        hollow = 0.75 * np.exp(-(forward**2 + up**2) / 0.35) * (out > 0)
        depth = 1.6 * size * forward * (1 + 0.25 * up) - 0.5 * up
        return side * (7.35 + 0.5 * out - hollow - flare * depth + 0.3 * up), 3 * size * up - 1.5, depth - 0.9

    return solids.warped_sphere(warp, 9, 14)
