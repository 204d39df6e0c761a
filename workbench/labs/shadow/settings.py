"""Everything that a `ShadowLab` shows follows from these settings."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from workbench.labs.framework.settings import Changes, LabSettings
from workbench.parameters import borrowed, parameter
from workbench.shadows.edges import GROUND, SAME_WITHIN
from workbench.shadows.inference import LOSSES, ShadowInference
from workbench.shadows.scene import ARRANGEMENTS, Illusion


def _over(field: str, default: float, ground: float) -> float:
    return parameter(
        default,
        f"Disc over the {field} field",
        f"Its luminance, where the field's is {ground:g}.",
        limits=(0.0, 1.0),
        slider=(0.0, 1.0),
    )


@dataclass(frozen=True)
class ShadowSettings(LabSettings):
    """The film, the inference, and the two pictures of edges."""

    light: str = borrowed(Illusion, "light")
    source: str = borrowed(Illusion, "source")
    bright: bool = borrowed(Illusion, "bright")
    arrangement: str = parameter(
        ARRANGEMENTS[0],
        "What really happens",
        "Four scenes that give one film.",
        options={name.capitalize(): name for name in ARRANGEMENTS},
    )
    x: float = borrowed(ShadowInference, "x")
    z_max: float = borrowed(ShadowInference, "z_max")
    noise_sd: float = borrowed(ShadowInference, "noise_sd")
    light_prior: str = borrowed(ShadowInference, "light_prior")
    penumbra: float = borrowed(ShadowInference, "penumbra")
    explicit: str = parameter(
        "depth",
        "Question",
        "What the task asks for; the other is integrated out.",
        options={"Ask for depth": "depth", "Ask for the light": "direction"},
    )
    loss: str = parameter(
        "all-or-none", "Loss", "What an error costs.", options={f"{name.capitalize()} loss": name for name in LOSSES}
    )
    aperture: float = parameter(
        SAME_WITHIN,
        "Aperture (half widths)",
        "How much of each scene is seen, as a radius in half widths of the picture.",
        limits=(0.01, 2.0),
        slider=(0.05, 1.5),
        log=True,
    )
    over_dark: float = _over("dark", 0.3, GROUND[0])
    over_light: float = _over("light", 0.55, GROUND[1])

    @cached_property
    def illusion(self) -> Illusion:
        """The film's condition."""
        return Illusion(self.light, self.source, self.bright)

    @cached_property
    def inference(self) -> ShadowInference:
        """The measurement and the priors."""
        return ShadowInference(self.x, self.z_max, self.noise_sd, self.light_prior, self.penumbra)

    def changed(self, changes: Changes) -> Self:
        """The film and the inference share one scene, so the light's side and the sign of x follow each other."""
        new = super().changed(changes)
        if "x" not in changes:
            new = replace(new, x=math.copysign(new.x, 1 if new.light == "above" else -1))
        elif new.x:
            new = replace(new, light="above" if new.x > 0 else "below")
        _ = new.inference  # It raises if its parameters do not go together.
        return new
