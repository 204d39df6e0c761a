"""Local evidence that several scenes could have caused (Figs. 2 and 3), in our own drawings of linear luminance."""

import itertools
from functools import cache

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
"""A shadow's dimming of the two grounds may differ by this factor."""

_X, _Y = np.meshgrid(np.linspace(-1, 1, SIZE), np.linspace(1, -1, SIZE))


def through_aperture(radius: float) -> dict[str, Array]:
    """One edge with five causes, seen through a round hole. At a radius of 1.42 nothing is hidden."""
    hole = _soft(checks.number("aperture", radius, 0.01, 2) - np.hypot(_X, _Y))
    return {cause: _over(np.full_like(_X, 0.03), hole, scene) for cause, scene in _scenes().items()}


def junction(over_dark: float, over_light: float) -> Array:
    """A disc across a dark and a light field, with these luminances where it covers each."""
    right = _soft(_X)
    disc = _soft(0.6 - np.hypot(_X, _Y))
    dark, light = GROUND
    ground = dark + (light - dark) * right
    patches = over_dark + (over_light - over_dark) * right
    return _over(ground, disc, patches)


def metelli(over_dark: Array | float, over_light: Array | float) -> tuple[Array, Array]:
    """The transmittance α and the luminance t of a layer for which each patch is α × ground + (1 − α) × t."""
    dark, light = GROUND
    alpha = (np.asarray(over_light) - over_dark) / (light - dark)
    with np.errstate(divide="ignore", invalid="ignore"):
        layer = (over_dark - alpha * dark) / (1 - alpha)
    return alpha, layer


def junction_kind(over_dark: Array | float, over_light: Array | float) -> Array:
    """A "shadow" dims both grounds by about one factor, "transparency" needs a possible layer, or it is "neither"."""
    alpha, layer = metelli(over_dark, over_light)
    dark, light = GROUND
    dimming = np.array([over_dark / dark, over_light / light])
    weakest = dimming.max(axis=0)
    strongest = dimming.min(axis=0)
    shadow = (weakest < 1) & (weakest <= _SHADOW_TOLERANCE * strongest)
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
    return {"Paint": _paint(), "Depth": _depth(), "Corner": _corner(), "Highlight": _highlight(), "Shadow": _shadow()}


def _paint() -> Array:
    """A chequered card."""
    is_dark = np.floor(_X / 0.4) % 2 == np.floor((_Y + 0.2) / 0.4) % 2
    chequers = np.where(is_dark, DARK, LIGHT)
    card = _over(chequers, _rectangle(-0.4, -0.2, 0.4, 0.2), _edge())
    return _over(_room(), _rectangle(-0.8, -0.6, 0.8, 0.6), card)


def _depth() -> Array:
    """A light slab before a dark wall."""
    floor = _rectangle(-1.1, -1.1, 1.1, -0.45)
    front = _rectangle(-0.6, -0.8, 0, 0.55)
    top = _polygon((-0.6, 0.55), (0, 0.55), (-0.2, 0.7), (-0.8, 0.7))
    side = _polygon((-0.8, -0.65), (-0.6, -0.8), (-0.6, 0.55), (-0.8, 0.7))
    return _layered(np.full_like(_X, DARK), (floor, 0.3), (front, LIGHT), (top, 0.85), (side, 0.38))


def _corner() -> Array:
    """A box that is lit from the left."""
    sides = _polygon((-0.65, -0.5), (0, -0.8), (0.65, -0.5), (0.65, 0.55), (-0.65, 0.55))
    top = _polygon((-0.65, 0.55), (0, 0.28), (0.65, 0.55), (0, 0.78))
    return _layered(_room(), (sides, _edge()), (top, 0.85))


def _highlight() -> Array:
    """A window's reflection in a dark ball."""
    radius = np.hypot(_X - 0.2, _Y + 0.1)
    towards_rim = np.clip((radius - 0.42) / 0.33, 0, 1)
    shading = DARK * np.sqrt(1 - 0.93 * towards_rim**2)
    ball = _soft(0.75 - radius)

    # The window curves with the ball, but only away from the centre, where its edge must be straight.
    bend_at_ends = 0.9 * np.maximum(np.abs(_Y) - 0.17, 0) ** 2
    bend_at_left = 2 * np.minimum(_X + 0.17, 0) * _Y**2
    bent_x = _X - bend_at_ends - bend_at_left
    across = np.minimum(_soft(-bent_x), _soft(bent_x + 0.36))
    window = np.minimum(across, _soft(0.22 - np.abs(_Y - 0.04)))
    bar = _soft(0.012 - np.abs(bent_x + 0.2))
    return _layered(_room(), (ball, shading), (window * (1 - bar), LIGHT))


def _shadow() -> Array:
    """A post with a knob, and its shadow on a light floor."""
    wall = _rectangle(-1.1, 0.62, 1.1, 1.1)
    post_shadow = _rectangle(0, -0.45, 0.22, 0.4)
    knob_shadow = _soft(1 - np.hypot((_X - 0.11) / 0.32, (_Y + 0.62) / 0.26))
    shadow = np.maximum(post_shadow, knob_shadow)
    post = _rectangle(0, 0.38, 0.22, 0.72)
    post_shading = 0.02 + 5 * (_X - 0.11) ** 2
    knob = _soft(0.18 - np.hypot(_X - 0.11, _Y - 0.8))
    knob_shading = 0.02 + 0.3 * np.clip(_Y - 0.8, 0, 1) / 0.18
    floor = np.full_like(_X, LIGHT)
    return _layered(floor, (wall, 0.3), (shadow, DARK), (post, post_shading), (knob, knob_shading))


def _room() -> Array:
    wall = 0.05 + 0.03 * (_Y + 1)
    floor = 0.22 + 0.1 * _Y
    return np.where(_Y > -0.35, wall, floor)


def _soft(inside: Array) -> Array:
    """Coverage from a signed distance, with an edge about a pixel wide."""
    return np.clip(0.5 + inside * SIZE / 3, 0, 1)


def _edge() -> Array:
    return LIGHT + (DARK - LIGHT) * _soft(_X)


def _polygon(*corners: tuple[float, float]) -> Array:
    """Coverage of a convex polygon whose corners go anticlockwise."""
    distances = []
    for (x, y), (next_x, next_y) in itertools.pairwise((*corners, corners[0])):
        dx = next_x - x
        dy = next_y - y
        distances.append((dx * (_Y - y) - dy * (_X - x)) / np.hypot(dx, dy))
    return _soft(np.min(distances, axis=0))


def _rectangle(left: float, bottom: float, right: float, top: float) -> Array:
    return _polygon((left, bottom), (right, bottom), (right, top), (left, top))


def _layered(background: Array, *layers: tuple[Array, Array | float]) -> Array:
    """Each layer is a coverage and a luminance, and lies over those before it."""
    image = background
    for coverage, luminance in layers:
        image = _over(image, coverage, luminance)
    return image


def _over(under: Array, coverage: Array, luminance: Array | float) -> Array:
    return under + coverage * (luminance - under)
