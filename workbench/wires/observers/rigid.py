"""The 2D/2D ideal observer (Kersten 1999, section 3)."""

from dataclasses import dataclass
from typing import ClassVar

from workbench.wires.observers.mixture import MixtureObserver, Prior
from workbench.wires.observers.mixture_kernel import ALL_ANGLES
from workbench.wires.task import WireTask, assumed_sd


@dataclass(frozen=True)
class Ideal2D2D(MixtureObserver):
    """The best observer that can only turn its templates in the image plane.

    For each template, read from either end, the turn integrates out to

        (2πσ²)⁻ⁿ exp(−(‖S‖² + ‖T‖²)/2σ²) I₀(ρ/σ²), with ρ = hypot(Σ sᵢ·tᵢ, Σ sᵢ×tᵢ),

    and the score is the log of their mean. It is `AffineIdeal` at γ = 0 as m grows without bound.

    Parameters
    ----------
    sigma
        The noise that it assumes, in cm. By default, the target's.
    """

    sigma: float | None = None

    title: ClassVar[str] = "2D/2D ideal"
    note: ClassVar[str] = "posterior weights, and the best in-plane turn"

    def __post_init__(self) -> None:
        object.__setattr__(self, "sigma", assumed_sd(self.sigma))

    def prior(self, task: WireTask) -> Prior:
        """Rigid templates at every angle."""
        return Prior(self.sigma or task.target_sd, 0.0, ALL_ANGLES)
