"""A square over a chequerboard, and its shadow (Figs. 4–6). Lengths are in cm, with y up and z towards the eye.

The view is orthographic and the square moves along the line of sight, so its image never changes. The light
is distant, at θ from the board's normal. At depth z the shadow is displaced by z tan θ, and a light panel
that spans ``spread`` in tan θ gives it a penumbra z × spread wide.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.parameters import Declared, parameter
from workbench.rendering.film import Frames

BOARD = 4.0
CHECK = 1.0
SQUARE = 1.4
"""Half the board's side, a check's side, and half the square's side."""
LUMINANCES = {"light": 0.62, "dark": 0.36, "square": 0.8}
SHADOW = 0.25
BRIGHTENING = 1.55
"""What a full shadow, and the unnatural light one, multiply the board's luminance by."""
DEPTHS = np.linspace(0.12, 2.0, 64)
SPREAD = 0.45
PIXELS = 384
ARRANGEMENTS = ("moving square", "moving light", "transparent patch", "transparent background")


class Layout(NamedTuple):
    """One way to make a frame: the depths of the square and of the dark patch, and the light if one casts it."""

    square_depth: float
    patch_depth: float
    light_slope: Array | None
    """The x and y of the direction to the light, for a z of 1."""
    light_spread: float


@dataclass(frozen=True)
class Illusion(Declared):
    """One condition of Fig. 4."""

    light: str = parameter(
        "above", "Light", "Where the light is.", options={"Light from above": "above", "Light from below": "below"}
    )
    source: str = parameter(
        "extended",
        "Source",
        "An extended light casts a penumbra that grows with depth.",
        options={"Extended light": "extended", "Point light": "point"},
    )
    bright: bool = parameter(
        False,
        "Shadow",
        "No light casts a shadow that is lighter than its surround. If this is true, the film has one all the same.",
        options={"A dark shadow": False, "A light “shadow”, which is unnatural": True},
    )

    @property
    def lighting(self) -> str:
        """Its light, in words."""
        return f"{self.source} light from {self.light}"

    @property
    def slope(self) -> Array:
        """The x and y of the direction to the light, for a z of 1. It is 45° from the board's normal."""
        return np.sqrt(0.5) * np.array([-1, 1 if self.light == "above" else -1])

    @property
    def spread(self) -> float:
        """The light's width in tan θ."""
        return SPREAD if self.source == "extended" else 0.0

    def frames(self) -> Frames:
        """The film, a frame for each of `DEPTHS`."""
        x = (np.arange(PIXELS) + 0.5) * 2 * BOARD / PIXELS - BOARD
        odd = np.floor(x / CHECK) % 2
        inside = np.abs(x) < SQUARE
        back = np.where(odd[:, None] == odd, LUMINANCES["light"], LUMINANCES["dark"])
        # A point light's edge still takes one pixel, or it would jump from pixel to pixel.
        penumbrae = np.maximum(DEPTHS * self.spread, 2 * BOARD / PIXELS)[:, None]
        columns, rows = (
            np.clip((SQUARE - np.abs(along + DEPTHS[:, None] * slope)) / penumbrae + 0.5, 0, 1)
            for along, slope in zip((x, -x), self.slope, strict=True)
        )
        gain = (BRIGHTENING if self.bright else SHADOW) - 1
        return Frames(back, LUMINANCES["square"] * np.outer(inside, inside), rows, columns, gain)

    def layout(self, arrangement: str, frame: int) -> Layout:
        """Where things would be, in one of the `ARRANGEMENTS`, to give this frame."""
        depth = DEPTHS[frame]
        held = 1.0
        return {
            "moving square": Layout(depth, 0, self.slope, self.spread),
            "moving light": Layout(held, 0, self.slope * depth / held, self.spread * depth / held),
            "transparent patch": Layout(held, held / 2, None, 0),
            "transparent background": Layout(held, -1.5, None, 0),
        }[checks.choice("arrangement", arrangement, ARRANGEMENTS)]


CONDITIONS = {
    f"{source} {light}": Illusion(light, source) for source in ("extended", "point") for light in ("above", "below")
}
"""The four of Fig. 4, by the names that trial files give them."""
