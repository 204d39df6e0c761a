"""What a run's and a class's numbers mean, in words."""

from collections.abc import Sequence

import numpy as np

from workbench.experiments.outcomes import IDEAL, Outcome
from workbench.experiments.pooling import Pooled, pooled, shadow_contrasts, students_needed
from workbench.papers.kersten_1999 import REPORTED_Z
from workbench.psychophysics.estimate import Estimate


def on_own(outcome: Outcome) -> str:
    """To the person who has just finished, and may have read nothing."""
    if outcome.yes:
        seen = ", ".join(f"{share:.0%} with {name.replace(' ', ' light from ')}" for name, share in outcome.yes.items())
        return (
            f"The square's image never moved: only its shadow did. Of the trials, you saw it move in depth on {seen}."
        )
    found = {name: track.threshold for name, track in outcome.tracks.items()}
    missing = [each.reason + f" on {name} views" * (len(found) > 1) for name, each in found.items() if not each.known]
    if missing:
        return (
            "The test adjusts its difficulty to find your threshold, and this run did not find one "
            f"({'; '.join(missing)}). That happens with few trials, with guessing, or with the keys mixed up."
        )
    if outcome.wire_task is None:
        return (
            f"Your threshold is a contrast of {_ranged(found['noise'])}: that faint, you name 79% of the objects. "
            f"Your efficiency is {_percent(pooled([outcome], IDEAL).mean['noise'])}: the ideal observer, a model that "
            "makes the best use of every pixel, needs that share of your signal-to-noise ratio. "
            "A dim or washed-out screen lowers it."
        )
    ideal = pooled([outcome], "3D/2D ideal")
    assert ideal.against_best_2d is not None
    return (
        "Your threshold is how distorted the wrong wire must be for you to be right 75% of the time, so lower is "
        f"better: {_ranged(found['learned'])} cm on the views that you studied (“learned”), and "
        f"{_ranged(found['novel'])} cm on new ones (“novel”). Efficiency sets that against a model's, and 100% is as "
        f"good as the model. Against one that knows the wire in 3D, yours is {ideal.mean['learned'].value:.0%} and "
        f"{ideal.mean['novel'].value:.0%}. {_on_2d('you reach', ideal.against_best_2d)} "
        "One run says little: the ranges in brackets are 95% intervals."
    )


def on_class(found: Pooled, label: str) -> str:
    """On the class's efficiencies against one observer."""
    if found.against_best_2d is None:
        efficiency = _percent(found.mean["noise"])
        return f"{label}: the efficiency for naming objects in noise is {efficiency}, on uncalibrated screens."
    learned = found.mean["learned"].value
    novel = found.mean["novel"].value
    test = f" ({found.gain})" if found.gain else ""
    return (
        f"{label}: {learned:.0%} on learned views and {novel:.0%} on novel ones{test}. "
        f"{_on_2d('they reach', found.against_best_2d)}"
    )


def _on_2d(who_reaches: str, efficiency: Estimate) -> str:
    """Only beating the best 2D observer rules the others out, and failing to rules nothing out."""
    low, high = efficiency.interval
    start = (
        f"On novel views {who_reaches} {efficiency.value:.0%} ({low:.0%} to {high:.0%}) of the best 2D observer tried"
    )
    if low > 1:
        return f"{start}, so none of the 2D observers tried could do this."
    return f"{start}. That is not clearly over 100%, so it does not tell 2D from 3D."


def on_shadows(outcomes: Sequence[Outcome], label: str) -> str:
    """On the two contrasts, beside the paper's."""
    untested = "too few runs to test" if len(outcomes) < 2 else "no difference to test"
    parts = [
        f"{name}, "
        + (untested if test is None else f"z = {test.z:.2f}, one-sided p = {test.p:.2g}")
        + f" (the paper: z = {REPORTED_Z[name]})"
        for name, test in shadow_contrasts(outcomes).items()
    ]
    return f"{label}: {'; '.join(parts)}."


def on_power(log_sd: float, effect: float, label: str) -> str:
    """How many students it takes."""
    students = students_needed(effect, log_sd)
    needed = f"{students:,} students" if students else "over 5,000 students"
    return (
        f"In the wire task, to find a factor of {effect:.3g} between novel and learned efficiency four times in five, "
        f"you need {needed}. That is with the scatter of {label.lower()}, "
        f"whose ratios vary by ×/÷ {np.exp(log_sd):.2g}."
    )


def _ranged(found: Estimate) -> str:
    return f"{found.value:.2g} ({found.interval[0]:.2g} to {found.interval[1]:.2g})"


def _percent(found: Estimate) -> str:
    return f"{found.value:.1%} (95% interval {found.interval[0]:.1%} to {found.interval[1]:.1%})"
