"""Standard deviations of the noise on a wire's vertices, in cm."""

from workbench import checks
from workbench.parameters import parameter

TARGET_SD = 0.254
NOISE_SDS = (1e-5, 1e5)


def noise_sd(name: str, value: object) -> float:
    """Return a standard deviation that double precision can tell from none and from infinity."""
    return checks.number(name, checks.positive(name, value), *NOISE_SDS)


def assumed_noise() -> float | None:
    """The parameter ``sigma`` of a Bayesian observer."""
    return parameter(
        None,
        "Assumed noise σ (cm)",
        "The noise that the observer expects, which is the target's until it is set. In cm.",
        check=noise_sd,
        slider=(0.02, 3.0),
        log=True,
    )
