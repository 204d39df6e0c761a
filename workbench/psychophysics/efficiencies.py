"""A person's threshold set against a model's (Liu and Kersten 1998, Eqs. 18–19)."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from workbench import checks
from workbench.psychophysics.axes import NAMED_AXES, Axis, DistractorNoise
from workbench.psychophysics.estimate import Estimate

Threshold = Estimate | float


def efficiency(
    model: Threshold, human: Threshold, target_sd: float | None = None, *, axis: str | None = None
) -> Estimate:
    """Statistical efficiency: the signal that the model needs, over the signal that the person needs.

    For two thresholds θ of the wire task that is (θ²_model − σ_t²)/(θ²_human − σ_t²). A plain number is taken as
    exact, and two estimates as independent.

    Parameters
    ----------
    model, human
        The two thresholds. A result of `threshold` or `staircase` knows its task's axis, and the other is taken to
        be on the same.
    target_sd, axis
        If neither knows, say what they are: distractor noises in cm, against a target with this noise in cm;
        or each an "snr", an "energy" or a "contrast".

    Returns
    -------
    Estimate
        A ratio, where 1 is 100%. Above 1, the person did better than the model can.

    Examples
    --------
    >>> round(efficiency(model=0.5, human=0.7, target_sd=0.1), 3)
    0.5
    >>> f"{efficiency(35, 700, axis='snr'):.0%}"
    '5%'
    """
    of_model, of_human = _signals(model, human, target_sd, axis)
    return of_model / of_human


def equivalent_noise(
    model: Threshold, human: Threshold, target_sd: float | None = None, *, axis: str | None = None
) -> Estimate:
    """The further signal that the person needs. For the wire task, her internal noise N = θ²_human − θ²_model.

    Parameters
    ----------
    model, human
        The two thresholds, as in `efficiency`.
    target_sd, axis
        What they are, if neither knows, as in `efficiency`.

    Returns
    -------
    Estimate
        In the unit of the task's signal, which for wires is cm². It is negative if she did better.
    """
    of_model, of_human = _signals(model, human, target_sd, axis)
    return of_human - of_model


def _signals(
    model: Threshold, human: Threshold, target_sd: float | None, name: str | None
) -> tuple[Estimate, Estimate]:
    of_model = _as_estimate("model", model)
    of_human = _as_estimate("human", human)
    _check_performances(of_model, of_human)
    said: dict[str, Axis | None] = {
        "the model threshold": of_model.axis,
        "the human threshold": of_human.axis,
        "target_sd": None if target_sd is None else DistractorNoise(checks.positive("target_sd", target_sd)),
        "axis": None if name is None else NAMED_AXES[checks.choice("axis", name, NAMED_AXES)],
    }
    levels = [each.value for each in (of_model, of_human) if each.value > 0]
    axis = _agreed({source: axis for source, axis in said.items() if axis is not None}, levels)
    return _signal("model", of_model, axis), _signal("human", of_human, axis)


def _as_estimate(name: str, threshold: Threshold) -> Estimate:
    if hasattr(threshold, "threshold"):
        raise TypeError(f"{name} is a whole {type(threshold).__name__}. Give its .threshold.")
    return threshold if isinstance(threshold, Estimate) else Estimate.exact(checks.number(name, threshold))


def _check_performances(model: Estimate, human: Estimate) -> None:
    if model.performance and human.performance and not np.allclose(model.performance, human.performance, atol=0.002):
        first, second = (
            f"{criterion:.1%} where chance is {chance:.1%}"
            for criterion, chance in (model.performance, human.performance)
        )
        raise ValueError(
            f"Both thresholds must be for the same proportion correct on one task, but the model's is for {first}, "
            f"and the human's for {second}."
        )


def _agreed(said: Mapping[str, Axis], levels: Sequence[float]) -> Axis:
    """Two axes agree if they give these levels the same signals. Two objects of a user's task need not be equal."""
    if not said:
        raise ValueError(
            "Say what these two thresholds are. For distractor noises in cm, give the target's noise, as in "
            'target_sd=0.254 (the papers\' value). Otherwise give axis="snr", "energy" or "contrast".'
        )
    first, *others = said.values()
    for other in others:
        if not all(math.isclose(first.signal(level), other.signal(level)) for level in levels):
            sources = "; ".join(f"{source} says {axis}" for source, axis in said.items())
            raise ValueError(f"Both thresholds must come from one task, but their signals differ: {sources}.")
    return first


def _signal(name: str, threshold: Estimate, axis: Axis) -> Estimate:
    if not threshold.known:
        return Estimate.unknown(f"the {name} threshold is unknown: {threshold.reason}")
    if threshold.value <= axis.floor:
        raise ValueError(
            f"The {name} threshold, {threshold.value:g}, must be above {axis.floor:g}: on this axis ({axis}) "
            "there is no signal below that."
        )
    return threshold.map(lambda level: axis.signal(max(level, axis.floor)))


def in_percent(ratio: float | Estimate, decimals: int = 0) -> str:
    """An efficiency in words. A small one gets the digits that keep it from reading as nothing."""
    percents = 100 * float(ratio)
    if 0 < percents < 1:
        decimals = max(decimals, -math.floor(math.log10(percents)))
    return f"{percents:.{decimals}f}%"
