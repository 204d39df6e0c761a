"""A person's threshold set against a model's (Liu and Kersten 1998, Eqs. 18–19)."""

from workbench import checks
from workbench.psychophysics.comparison import difference, ratio
from workbench.psychophysics.estimate import Estimate
from workbench.wires.task import TARGET_SD, noise_sd


def efficiency(model: Estimate | float, human: Estimate | float, target_sd: float = TARGET_SD) -> Estimate:
    """Statistical efficiency, (θ²_model − σ_t²)/(θ²_human − σ_t²), for two thresholds θ in cm.

    Above 1, the person did better than the model can. A plain number is taken as exact, and two
    estimates as independent.

    Examples
    --------
    >>> round(efficiency(model=0.5, human=0.7, target_sd=0.1).value, 3)
    0.5
    """
    return ratio(_excess_variance("model", model, target_sd), _excess_variance("human", human, target_sd))


def equivalent_noise(model: Estimate | float, human: Estimate | float, target_sd: float = TARGET_SD) -> Estimate:
    """Equivalent internal noise N = θ²_human − θ²_model, in cm². It is negative if the person did better."""
    return difference(_excess_variance("human", human, target_sd), _excess_variance("model", model, target_sd))


def _excess_variance(name: str, threshold: Estimate | float, target_sd: float) -> Estimate:
    noise_sd("target_sd", target_sd)
    if not isinstance(threshold, Estimate):
        threshold = Estimate.exact(checks.number(name, threshold))
    if not threshold.known:
        return Estimate.unknown(f"the {name} threshold is unknown: {threshold.reason}")
    if threshold.value <= target_sd:
        raise ValueError(
            f"The {name} threshold, {threshold.value:g} cm, must be above the target's noise, {target_sd:g} cm. "
            "Give the distractor's standard deviation at 75% correct."
        )
    return threshold.map(lambda sd: max(sd, target_sd) ** 2 - target_sd**2)
