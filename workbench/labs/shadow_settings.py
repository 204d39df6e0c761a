"""Everything that a `ShadowLab` shows follows from these settings."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from workbench import checks
from workbench.shadows.edges import SAME_WITHIN
from workbench.shadows.inference import LOSSES, ShadowInference
from workbench.shadows.scene import ARRANGEMENTS, Illusion


@dataclass(frozen=True)
class ShadowSettings:
    """See `ShadowLab` for what each one means."""

    light: str = "above"
    source: str = "extended"
    bright: bool = False
    arrangement: str = ARRANGEMENTS[0]
    x: float = 2.0
    z_max: float = 10.0
    noise_sd: float = 0.0
    light_prior: str = "uniform"
    penumbra: float = 0.0
    explicit: str = "depth"
    loss: str = "all-or-none"
    aperture: float = SAME_WITHIN
    over_dark: float = 0.3
    over_light: float = 0.55

    @cached_property
    def illusion(self) -> Illusion:
        """The film's condition."""
        return Illusion(self.light, self.source, self.bright)

    @cached_property
    def inference(self) -> ShadowInference:
        """The measurement and the priors."""
        return ShadowInference(self.x, self.z_max, self.noise_sd, self.light_prior, self.penumbra)

    def changed(self, **changes: Any) -> "ShadowSettings":
        """The settings with some parameters changed, or an error.

        The film and the inference share one scene, so the light's side and the sign of x follow each other.
        """
        new = replace(self, **changes)
        checks.choice("light", new.light, ("above", "below"))
        if "x" not in changes:
            new = replace(new, x=math.copysign(new.x, 1 if new.light == "above" else -1))
        elif checks.number("x", new.x):
            new = replace(new, light="above" if new.x > 0 else "below")
        _ = new.inference, new.illusion.layout(new.arrangement, 0)  # These raise if their parameters are bad.
        checks.choice("explicit", new.explicit, ("depth", "direction"))
        checks.choice("loss", new.loss, LOSSES)
        checks.number("aperture", new.aperture, 0.01, 2)
        for name in ("over_dark", "over_light"):
            checks.number(name, getattr(new, name), 0, 1)
        return new
