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

    neck = np.linspace(-15.5, -12.6, 3)
    face = np.linspace(-12.2, 3, 52)
    crown = 3 + 8.25 * np.sin(np.linspace(0.1, np.pi / 2, 11))
    heights = np.r_[neck, face, crown]
    profile = PchipInterpolator(_PROFILE[:, 0], _PROFILE[:, 1:])
    width, front, back = profile(heights).T[..., None]
    y = heights[:, None]

    # Points crowd towards the face, where the detail is.
    turn = np.linspace(-1, 1, 56, endpoint=False)
    angle = np.pi * (0.36 * turn + 0.64 * turn**3)
    forward = np.cos(angle)
    jaw = np.exp(-(((y + 10) / 3) ** 2))
    chin_taper = 1 - varied(0.3, 0.35) * jaw * forward.clip(0) ** 2
    jaw_width = 1 + (varied(1, 0.06) - 1) * jaw
    x = width * np.sin(angle) * chin_taper * jaw_width
    skull = (front + back) / 2 + (front - back) / 2 * np.sign(forward) * np.abs(forward) ** 0.85
    z = skull + _features(np.abs(x), y, varied) * (forward > 0)
    skin = solids.sheet(np.stack(np.broadcast_arrays(x, y, z), axis=-1))

    ear_size = varied(1, 0.08)
    ears = [_ear(side, ear_size, flare=varied(0.35, 0.25)) for side in (-1, 1)]
    points, faces = solids.joined([skin, *ears])
    stretch = [varied(1, 0.035), varied(1, 0.035), varied(1, 0.03)]
    return points * stretch, faces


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
    ridge_width = nose * (1 + 0.08 * (tip - y).clip(-4, 0))
    ridge_length = np.where(y > tip, 3.0, 0.85)

    ridge = varied(2.3, 0.14) * bump(0, tip, ridge_width, ridge_length)
    nostril = varied(0.8, 0.2) * bump(1.35 * nose, tip - 0.35, 0.6, 0.65)
    brow = varied(0.45, 0.35) * bump(2.6, 1.9, 2.8, 0.8)
    socket = varied(1.15, 0.15) * bump(eye - 0.3, 0.1, 1.9, 1.3)
    eyeball = 0.75 * bump(eye, 0, 1.3, 0.7)
    eye_slit = 0.22 * bump(eye, -0.05, 1.2, 0.25)
    cheek = varied(0.55, 0.35) * bump(4.4, -2.8, 1.9, 1.9)
    muzzle = 0.45 * bump(0, mouth, 2.8, 2.0)
    upper_lip = bump(0, smile + 0.55, lips, 0.45)
    lower_lip = bump(0, smile - 0.65, 0.85 * lips, 0.5)
    both_lips = varied(0.5, 0.25) * (upper_lip + lower_lip)
    parting = 0.4 * bump(0, smile, 1.25 * lips, 0.25)
    chin = varied(0.6, 0.4) * bump(0, -10.3, 1.9, 1.2)
    return ridge + nostril + brow - socket + eyeball - eye_slit + cheek + muzzle + both_lips - parting + chin


def _ear(side: int, size: float, flare: float) -> Solid:
    def warp(out: Array, forward: Array, up: Array) -> tuple[Array, Array, Array]:
        hollow = 0.75 * np.exp(-(forward**2 + up**2) / 0.35) * (out > 0)
        depth = 1.6 * size * forward * (1 + 0.25 * up) - 0.5 * up
        x = side * (7.35 + 0.5 * out - hollow - flare * depth + 0.3 * up)
        y = 3 * size * up - 1.5
        return x, y, depth - 0.9

    return solids.warped_sphere(warp, rings=9, around=14)
