"""What a `StrategyLab` says."""

import math
from collections.abc import Mapping, Sequence

import pandas as pd

from workbench.plots.demonstration import Account
from workbench.simulation.fitting.candidates import GUESSING, UNDECIDED
from workbench.wires.demonstration import CHOSEN, STAIRCASE, Course, family_of
from workbench.wires.strategies import THREE_D, TWO_D

_SIDES = ("left", "right")


def on_growth(courses: Mapping[str, Course], person: str | None) -> str:
    """Both verdicts, and whether they are right, unless she is hidden."""
    verdicts = {kind: each.fit.verdict for kind, each in courses.items()}
    start = (
        f"Of the observers tried, the verdict is “{verdicts[STAIRCASE]}” on a staircase's trials "
        f"and “{verdicts[CHOSEN]}” on chosen ones."
    )
    if person is None:
        return f"{start} Who is she? Add trials, then reveal her."
    truth = "She only guesses." if person == GUESSING else f"She is “{person}”, a {family_of(person)} observer."
    wrong = [verdict for verdict in verdicts.values() if verdict not in (UNDECIDED, family_of(person))]
    if not wrong:
        return f"{start} {truth}"
    was_tried = person in [GUESSING, *(each.name for each in courses[CHOSEN].fit.candidates)]
    cause = "by bad luck" if was_tried else "and her strategy was not among those tried"
    return f"{start} {truth} So “{wrong[0]}” is wrong, {cause}."


def on_fit(courses: Mapping[str, Course]) -> str:
    """The verdict on the chosen trials, with her noise."""
    fit = courses[CHOSEN].fit
    if not fit.internal_sd.known:
        return fit.sentence("her")
    low, high = fit.internal_sd.interval
    ends = f"{low:.2g} to {high:.2g}" if math.isfinite(high) else f"from {low:.2g} up"
    return f"{fit.sentence('her')} Her noise is put at {fit.internal_sd:.2g} cm (95% interval {ends})."


def on_trial(accounts: Sequence[Account]) -> str:
    """Who prefers which image, and what each is able to match it to."""
    solid, flat = accounts
    first, second = (_SIDES[each.chances.argmax()] for each in accounts)
    agrees = " too" if first == second else ""
    return (
        f"“{solid.name}”, which can turn the wire in depth, prefers the {first} image. "
        f"“{flat.name}”, which can only match the images that it studied, prefers the {second}{agrees}."
    )


def on_recovery(table: pd.DataFrame) -> str:
    """How often the 3D ideal is found, and the worst false claim of 3D."""
    parts = []
    for kind, rows in table.groupby("design", sort=False):
        flat = rows[rows["family"] == TWO_D]
        worst = flat[THREE_D].max()
        false = f"a 2D person up to {worst:.0%}" if worst else "no 2D person is"
        person, found = rows.iloc[0][["person", THREE_D]]
        parts.append(f"On {kind} trials, “{person}” is called 3D {found:.0%} of the time, and {false}.")
    return " ".join(parts)
