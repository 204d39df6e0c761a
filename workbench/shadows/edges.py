"""Local evidence that several scenes could have caused (Figs. 2 and 3), in our own drawings of linear luminance."""

from functools import cache
from typing import Any

import numpy as np

from workbench import checks
from workbench.numerics import Array

SIZE = 200
LIGHT = 0.6
DARK = 0.14
SAME_WITHIN = 0.16
"""Within this radius of the centre, all five scenes are the same edge."""
GROUND = (0.15, 0.7)
"""The dark and the light half of an X-junction's background."""
_SHADOW_TOLERANCE = 1.12

_X, _Y = np.meshgrid(np.linspace(-1, 1, SIZE), np.linspace(1, -1, SIZE))


def through_aperture(radius: float) -> dict[str, Array]:
    """One edge with five causes, seen through a round hole. At a radius of 1.42 nothing is hidden."""
    hole = _soft(checks.number("aperture", radius, 0.01, 2) - np.hypot(_X, _Y))
    return {cause: _over(np.full_like(_X, 0.03), hole, scene) for cause, scene in _scenes().items()}


def junction(over_dark: float, over_light: float) -> Array:
    """A disc across a dark and a light field, with these luminances where it covers each."""
    right = _soft(_X)
    disc = _soft(0.6 - np.hypot(_X, _Y))
    return _over(GROUND[0] + (GROUND[1] - GROUND[0]) * right, disc, over_dark + (over_light - over_dark) * right)


def metelli(over_dark: Any, over_light: Any) -> tuple[Any, Any]:
    """The transmittance α and the luminance t of a layer for which each patch is α × ground + (1 − α) × t."""
    alpha = (np.asarray(over_light) - over_dark) / (GROUND[1] - GROUND[0])
    with np.errstate(divide="ignore", invalid="ignore"):
        return alpha, (over_dark - alpha * GROUND[0]) / (1 - alpha)


def junction_kind(over_dark: Any, over_light: Any) -> Any:
    """A "shadow" dims both grounds by about one factor, "transparency" needs a possible layer, or it is "neither"."""
    alpha, layer = metelli(over_dark, over_light)
    dimming = np.array([over_dark / GROUND[0], over_light / GROUND[1]])
    shadow = (dimming.max(axis=0) < 1) & (dimming.max(axis=0) <= _SHADOW_TOLERANCE * dimming.min(axis=0))
    transparent = (alpha > 0) & (alpha < 1) & (layer >= 0) & (layer <= 1)
    return np.select([shadow, transparent], ["shadow", "transparency"], "neither")


def junction_row(over_dark: float, over_light: float) -> dict[str, float | str]:
    """A pair of luminances, with its `metelli` layer and its `junction_kind`."""
    alpha, layer = metelli(over_dark, over_light)
    return {
        "over_dark": over_dark,
        "over_light": over_light,
        "transmittance": float(alpha),
        "layer_luminance": float(layer),
        "kind": str(junction_kind(over_dark, over_light)),
    }


@cache
def _scenes() -> dict[str, Array]:
    room = np.where(_Y > -0.35, 0.05 + 0.03 * (_Y + 1), 0.22 + 0.1 * _Y)
    card = _polygon((-0.8, -0.6), (0.8, -0.6), (0.8, 0.6), (-0.8, 0.6))
    paint = np.where(np.floor(_X / 0.4) % 2 == np.floor((_Y + 0.2) / 0.4) % 2, DARK, LIGHT)
    material = _over(room, card, _over(paint, _polygon((-0.4, -0.2), (0.4, -0.2), (0.4, 0.2), (-0.4, 0.2)), _edge()))

    wall = _over(np.full_like(_X, DARK), _polygon((-1.1, -1.1), (1.1, -1.1), (1.1, -0.45), (-1.1, -0.45)), 0.3)
    slab = _over(wall, _polygon((-0.6, -0.8), (0, -0.8), (0, 0.55), (-0.6, 0.55)), LIGHT)
    slab = _over(slab, _polygon((-0.6, 0.55), (0, 0.55), (-0.2, 0.7), (-0.8, 0.7)), 0.85)
    depth = _over(slab, _polygon((-0.8, -0.65), (-0.6, -0.8), (-0.6, 0.55), (-0.8, 0.7)), 0.38)

    sides = _polygon((-0.65, -0.5), (0, -0.8), (0.65, -0.5), (0.65, 0.55), (-0.65, 0.55))
    orientation = _over(_over(room, sides, _edge()), _polygon((-0.65, 0.55), (0, 0.28), (0.65, 0.55), (0, 0.78)), 0.85)

    radius = np.hypot(_X - 0.2, _Y + 0.1)
    ball = _over(room, _soft(0.75 - radius), DARK * np.sqrt(1 - 0.93 * np.clip((radius - 0.42) / 0.33, 0, 1) ** 2))
    bent = _X - 0.9 * np.maximum(np.abs(_Y) - 0.17, 0) ** 2 + 0.5 * np.minimum(_X + 0.17, 0) * -(_Y**2) * 4
    window = np.minimum(np.minimum(_soft(-bent), _soft(bent + 0.36)), _soft(0.22 - np.abs(_Y - 0.04)))
    highlight = _over(ball, window * (1 - _soft(0.012 - np.abs(bent + 0.2))), LIGHT)

    floor = _over(np.full_like(_X, LIGHT), _polygon((-1.1, 0.62), (1.1, 0.62), (1.1, 1.1), (-1.1, 1.1)), 0.3)
    cast = np.maximum(
        _polygon((0, -0.45), (0.22, -0.45), (0.22, 0.4), (0, 0.4)),
        _soft(1 - np.hypot((_X - 0.11) / 0.32, (_Y + 0.62) / 0.26)),
    )
    post = _over(
        _over(floor, cast, DARK),
        _polygon((0, 0.38), (0.22, 0.38), (0.22, 0.72), (0, 0.72)),
        0.02 + 0.25 * (_X - 0.11) ** 2 * 20,
    )
    knob = np.hypot(_X - 0.11, _Y - 0.8)
    shadow = _over(post, _soft(0.18 - knob), 0.02 + 0.3 * np.clip(_Y - 0.8, 0, 1) / 0.18)
    return {"Paint": material, "Depth": depth, "Corner": orientation, "Highlight": highlight, "Shadow": shadow}


def _soft(inside: Array) -> Array:
    """Coverage from a signed distance, with an edge about a pixel wide."""
    return np.clip(0.5 + inside * SIZE / 3, 0, 1)


def _edge() -> Array:
    return LIGHT + (DARK - LIGHT) * _soft(_X)


def _polygon(*corners: tuple[float, float]) -> Array:
    """Coverage of a convex polygon whose corners go anticlockwise."""
    sides = zip(corners, (*corners[1:], corners[0]), strict=True)
    return _soft(
        np.min([((u - x) * (_Y - y) - (v - y) * (_X - x)) / np.hypot(u - x, v - y) for (x, y), (u, v) in sides], axis=0)
    )


def _over(under: Array, coverage: Array, luminance: Array | float) -> Array:
    return under + coverage * (luminance - under)
