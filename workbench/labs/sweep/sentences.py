"""One sentence on what each of a `SweepLab`'s tables means."""

import numpy as np
import pandas as pd

from workbench.plots.style import class_name
from workbench.wires.observers.catalogue import BEST_2D, CONTROL, IDEAL_3D2D, PAPER_AFFINE
from workbench.wires.studies import summary

_CLEARLY_WORSE = 1.03


def on_map(grid: pd.DataFrame, inspected: pd.DataFrame) -> str:
    """The inspected cell against the one that did best on other trials."""
    cell = summary(inspected, ["gamma", "m", "views"]).iloc[0]
    best = summary(grid[grid["is_best"]], ["gamma", "m"]).iloc[0]
    start = (
        f"At γ = {cell['gamma']:.3g} and m = {cell['m']:.0f}, the affine ideal's threshold "
        f"on {cell['views']} views of these wires is {_cm(cell['mean'])}."
    )
    if np.isnan(cell["mean"] + best["mean"]):
        return start
    if cell["mean"] <= _CLEARLY_WORSE * best["mean"]:
        return f"{start} The starred setting does not do clearly better."
    saving = 1 - best["mean"] / cell["mean"]
    return (
        f"{start} At its best, γ = {best['gamma']:.3g} and m = {best['m']:.0f}, it is {_cm(best['mean'])}: "
        f"{saving:.0%} less."
    )


def on_gamma(grid: pd.DataFrame, kind: str) -> str:
    """What turned copies buy at each end of the γ axis."""
    kind = _at_hand(grid, kind)
    means = summary(_novel(grid, kind), ["gamma", "m"]).pivot(index="gamma", columns="m", values="mean")
    stiff, stiff_copies = means.iloc[0]
    loose, loose_copies = means.iloc[-1]
    return (
        f"On novel views of {class_name(kind).lower()} wires, going from 1 to {means.columns[-1]} turned copies takes "
        f"the threshold from {_cm(stiff)} to {_cm(stiff_copies)} at the narrowest prior, and from {_cm(loose)} to "
        f"{_cm(loose_copies)} at the widest, which can turn a template itself."
    )


def on_observers(table: pd.DataFrame, kind: str) -> str:
    """The ideal, the paper's observer and the control."""
    kind = _at_hand(table, kind)
    means = summary(_novel(table, kind), ["observer"]).set_index("observer")["mean"]
    return (
        f"On novel views of {class_name(kind).lower()} wires, the ideal that knows the 3D shape needs "
        f"{_cm(means[IDEAL_3D2D])} of distractor noise, the paper's affine observer {_cm(means[PAPER_AFFINE])}, "
        f"and a control that has learned nothing {_cm(means[CONTROL])}."
    )


def on_turns(table: pd.DataFrame, _kind: str) -> str:
    """How far the inspected observer's threshold rises."""
    means = _inspected(table, "turn")
    worst = means.fillna(np.inf).idxmax()
    return (
        f"The inspected affine observer's threshold is {_cm(means.iloc[0])} at a learned view and at worst "
        f"{_cm(means[worst])}, {worst}° away. Learned views are 60° apart, so a longer turn can near the next one."
    )


def on_counts(table: pd.DataFrame, _kind: str) -> str:
    """What more views buy the inspected observer."""
    means = _inspected(table, "learned")
    return (
        f"The inspected affine observer's threshold goes from {_cm(means.iloc[0])} with one learned view to "
        f"{_cm(means.iloc[-1])} with {means.index[-1]}. Linear combination has all that it can use after two."
    )


def on_efficiency(table: pd.DataFrame, kind: str) -> str:
    """Efficiency against the paper's setting, and against the one 2D observer that it would mean something to beat."""
    kind = _at_hand(table, kind)
    part = table[table["kind"] == kind]
    means = summary(part, ["observer", "views"], "efficiency", geometric=True).set_index(["observer", "views"])["mean"]

    def percent(observer: str, views: str) -> str:
        found = means.get((observer, views), np.nan)
        return "unknown" if np.isnan(found) else f"{found:.0%}"

    simulated = part["simulated"].iloc[0]
    if simulated:
        moral = "This simulated person has only 2D templates."
    elif means.get((BEST_2D, "novel"), np.nan) > 1:
        moral = "If the typed threshold is exact, no 2D observer tried can match it on novel views."
    else:
        moral = "Only over 100% of that one, on novel views, would rule out the 2D observers tried."
    return (
        f"{'Simulated efficiency' if simulated else 'Efficiency'} on {class_name(kind).lower()} wires, "
        f"learned and novel: {percent(PAPER_AFFINE, 'learned')} and {percent(PAPER_AFFINE, 'novel')} against the "
        f"paper's affine observer, {percent(BEST_2D, 'learned')} and {percent(BEST_2D, 'novel')} against the "
        f"best 2D observer tried. {moral}"
    )


def _at_hand(table: pd.DataFrame, kind: str) -> str:
    """This class, or else the table's first: the table may be about to be replaced, or be of typed thresholds."""
    return kind if (table["kind"] == kind).any() else str(table["kind"].iloc[0])


def _novel(table: pd.DataFrame, kind: str) -> pd.DataFrame:
    return table[(table["kind"] == kind) & (table["views"] == "novel")]


def _inspected(table: pd.DataFrame, by: str) -> pd.Series:
    return summary(table[table["observer"] == table["observer"].iloc[0]], [by]).set_index(by)["mean"]


def _cm(threshold: float) -> str:
    return "more than any noise tried" if np.isnan(threshold) else f"{threshold:.2g} cm"
