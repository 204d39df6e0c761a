"""Kersten (1999), "High-level vision as statistical inference": the claims of its section 2."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import optimize

from workbench.papers.claims import Claim
from workbench.psychophysics.estimate import Estimate
from workbench.shadows.inference import ShadowInference

DISPLACEMENTS = (0.3, 1.0, 2.0, 7.0)


def all_claims() -> list[Claim]:
    """That z = x is both the most robust depth and the most probable one, each found by a search."""
    robust = [_least(partial(_shadow_movement, x)) / x for x in DISPLACEMENTS]
    probable = [ShadowInference(x, 10, noise_sd=1e-3 * x).depth.mode / x for x in DISPLACEMENTS]
    return [
        _is_one("§2, Fig. 6", "z ÷ x where a change of light moves the shadow least", robust),
        _is_one("Footnote 2", "z ÷ x at the mode of the posterior, as noise goes to 0", probable),
    ]


def _shadow_movement(x: float, z: float) -> float:
    theta = np.arctan2(x, z)
    return float(z * (np.tan(theta + 1e-5) - np.tan(theta - 1e-5)))


def _least(function: Callable[[float], float]) -> float:
    return float(optimize.minimize_scalar(function, bounds=(0.01, 10)).x)


def _is_one(source: str, statement: str, ratios: list[float]) -> Claim:
    """The ratio is the worst over the displacements."""
    worst = max(ratios, key=lambda ratio: abs(ratio - 1))
    return Claim(source, statement, "1", Estimate.exact(worst), abs(worst - 1) < 0.01)
