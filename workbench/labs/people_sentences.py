"""What a run's and a class's numbers mean, in words."""

from collections.abc import Sequence

import numpy as np

from workbench.experiments.outcomes import IDEAL, Outcome
from workbench.experiments.pooling import Pooled, pooled, power, shadow_contrasts
from workbench.papers.kersten_1999 import REPORTED_Z
from workbench.psychophysics.estimate import Estimate
from workbench.wires.studies import PAPER_AFFINE


def on_own(outcome: Outcome) -> str:
    """To the person who has just finished."""
    if outcome.yes:
        seen = ", ".join(f"{share:.0%} with {name.replace(' ', ' light from ')}" for name, share in outcome.yes.items())
        return f"The square's image never moved. You saw it move in depth {seen}."
    found = {name: track.threshold for name, track in outcome.tracks.items()}
    if missing := [
        f"{each.reason}" + f" on {name} views" * (len(found) > 1) for name, each in found.items() if not each.known
    ]:
        return (
            f"Not identified: your staircase's threshold is missing ({'; '.join(missing)}), so it gives no efficiency."
        )
    if outcome.wire_task is None:
        return (
            f"You needed a contrast of {_ranged(found['noise'])} for 79% correct, an efficiency of "
            f"{_percent(pooled([outcome], IDEAL).mean['noise'])}: the ideal "
            "observer needs that share of your signal-to-noise "
            "ratio. An uncalibrated screen scales signal and noise nearly "
            "alike, but a dim or washed-out one lowers this."
        )
    ideal, affine = pooled([outcome], "3D/2D ideal"), pooled([outcome], PAPER_AFFINE)
    over = " Over 100% means that you beat that observer, so it cannot be all that you do." * (
        affine.mean["novel"].value > 1
    )
    return (
        f"Your thresholds are {_ranged(found['learned'])} cm on learned views and "
        f"{_ranged(found['novel'])} cm on novel ones. "
        f"So you use {ideal.mean['learned'].value:.0%} and "
        f"{ideal.mean['novel'].value:.0%} of the information that the ideal "
        f"3D/2D observer does. Against the paper's affine observer you reach {affine.mean['learned'].value:.0%} and "
        f"{affine.mean['novel'].value:.0%}, where a purely 2D person would "
        f"reach {affine.null:.0%} on novel views.{over} "
        "One run says little: see how long the bars are."
    )


def on_class(found: Pooled, label: str) -> str:
    """On the class's efficiencies against one observer."""
    if found.control is None:
        return (
            f"{label}: the efficiency for naming objects in noise is "
            f"{_percent(found.mean['noise'])}, on uncalibrated screens."
        )
    start = (
        f"{label}: {found.mean['learned'].value:.0%} on learned views and {found.mean['novel'].value:.0%} on novel ones"
    )
    if found.gain is None or found.beyond_null is None:
        return f"{start}. It takes more runs to test the difference."
    verdict = "is above that" if found.beyond_null.p < 0.05 else "is not clearly above that"
    moral = "which suggests more than a 2D strategy" if found.beyond_null.p < 0.05 else "so this shows no 3D knowledge"
    return (
        f"{start} ({found.gain}). A purely 2D person with internal noise would get {found.null:.0%} on novel views. "
        f"The class {verdict} (p = {found.beyond_null.p:.2g}), {moral}."
    )


def on_shadows(outcomes: Sequence[Outcome], label: str) -> str:
    """On the two contrasts, beside the paper's."""
    parts = [
        f"{name}, "
        + ("no difference to test" if test is None else f"z = {test.z:.2f}, one-sided p = {test.p:.2g}")
        + f" (the paper: z = {REPORTED_Z[name]})"
        for name, test in shadow_contrasts(outcomes).items()
    ]
    return f"{label}: {'; '.join(parts)}."


def on_power(log_sd: float, effect: float, label: str) -> str:
    """How many students it takes."""
    students = np.arange(3, 5001)
    enough = students[power(students, effect, log_sd) >= 0.8]
    needed = f"{enough[0]} students" if len(enough) else "over 5,000 students"
    return (
        f"To find a factor of {effect:.3g} between novel and learned efficiency four times in five, you need {needed}. "
        f"That is with the scatter of {label.lower()}, whose ratios vary by ×/÷ {np.exp(log_sd):.2g}."
    )


def _ranged(found: Estimate) -> str:
    return f"{found.value:.2g} ({found.interval[0]:.2g} to {found.interval[1]:.2g})"


def _percent(found: Estimate) -> str:
    return f"{found.value:.1%} (95% interval {found.interval[0]:.1%} to {found.interval[1]:.1%})"
