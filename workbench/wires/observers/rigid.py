"""The 2D/2D ideal observer (Kersten 1999, section 3)."""

from dataclasses import dataclass
from typing import ClassVar

from workbench.parameters import Declared
from workbench.wires.noise import assumed_noise
from workbench.wires.observers.mixture import MixtureObserver, Prior
from workbench.wires.observers.mixture_kernel import ALL_ANGLES
from workbench.wires.task import WireTask


@dataclass(frozen=True)
class Ideal2D2D(MixtureObserver, Declared):
    """The best observer that can only turn its templates in the image plane.

    For each template, read from either end, the turn integrates out to

        (2πσ²)⁻ⁿ exp(−(‖S‖² + ‖T‖²)/2σ²) I₀(ρ/σ²), with ρ = hypot(Σ sᵢ·tᵢ, Σ sᵢ×tᵢ),

    and the score is the log of their mean. It is `AffineIdeal` at γ = 0 as m grows without bound.
    """

    sigma: float | None = assumed_noise()

    title: ClassVar[str] = "2D/2D ideal"
    note: ClassVar[str] = "posterior weights, and the best in-plane turn"

    def prior(self, task: WireTask) -> Prior:
        """Rigid templates at every angle."""
        return Prior(self.sigma or task.target_sd, 0.0, ALL_ANGLES)
