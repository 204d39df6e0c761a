"""Figures of what people did: one run, and a class. Each kind of outcome registers its own."""

import itertools
from collections.abc import Sequence
from functools import singledispatch

import numpy as np
from numpy.typing import ArrayLike

from workbench.experiments.efficiencies import Efficiencies
from workbench.experiments.outcomes import Outcome, Pooled
from workbench.experiments.staircases import Thresholds
from workbench.experiments.strategies import Choices, Strategies
from workbench.plots import performance, shadows, strategies, style
from workbench.plots.rows import SMALL_NAMES, offsets, row_axis
from workbench.plots.style import Figure, Trace
from workbench.psychophysics.efficiencies import in_percent
from workbench.psychophysics.estimate import Estimate
from workbench.shadows.experiment import SeenInDepth, ShadowClass
from workbench.simulation.fitting.evidence import Finding
from workbench.wires.planning import Plan

_REFERENCE_MARKS = (
    ("◇", {"symbol": "diamond-open", "size": 13, "color": style.INK, "line": {"width": 1.5}}),
    ("□", {"symbol": "square-open", "size": 9, "color": style.INK}),
)


@singledispatch
def of_run(outcome: Outcome) -> list[Figure]:
    """Up to two figures for the person who has just finished."""
    return []


@singledispatch
def by_person(found: Pooled) -> Figure:
    """Each run's result, and the class's."""
    return style.message(found.label, "This experiment has no figure.")


@singledispatch
def by_observer(found: Pooled, label: str) -> Figure:
    """The class against each of its experiment's observers, if it has any."""
    return by_person(found)


@of_run.register
def _(outcome: SeenInDepth) -> list[Figure]:
    return [shadows.seen_in_depth(ShadowClass([outcome]), "You")]


@by_person.register
def _(found: ShadowClass) -> Figure:
    return shadows.seen_in_depth(found, found.label)


@of_run.register
def _(outcome: Choices) -> list[Figure]:
    if isinstance(outcome.fit, str):
        return []
    agreement = strategies.agreement(outcome.fit, "Which observers chose as you did")
    is_unexplained = outcome.fit.finding in (Finding.TOO_FEW, Finding.COULD_BE_GUESSING)
    return [agreement] if is_unexplained else [agreement, strategies.telling_trials(outcome.fit)]


@by_person.register
def _(found: Strategies) -> Figure:
    return strategies.class_verdicts(found, found.label)


@of_run.register
def _(outcome: Thresholds) -> list[Figure]:
    if not outcome.has_every_threshold:
        return [_own_staircases(outcome)]
    return [_own_staircases(outcome), by_observer(Efficiencies([outcome], outcome.procedure.usual_observer()), "You")]


@by_person.register
def _(found: Efficiencies) -> Figure:
    conditions = list(found.each)
    names = [style.plain(outcome.record.pseudonym) for outcome in found.outcomes]
    percents = 100 * np.array([[each.value for each in found.each[name]] for name in conditions])
    x = np.arange(len(conditions))[:, None] + np.linspace(-0.08, 0.08, len(names))
    joins = style.strokes(np.stack([x.T, percents.T], axis=-1))
    data = [style.polyline(joins, style.faint(style.SOFT, 0.35), 1)]
    for place, name in enumerate(conditions):
        colour, symbol = style.look_of(name, place)
        mean = found.mean[name]
        side = place + (0.25 if place else -0.25)
        dots = {"marker": {"color": colour, "size": 5, "opacity": 0.7}, "text": names}
        words = f"  <b>{in_percent(mean)}</b>  "
        data += [
            style.scatter(
                x[place], percents[place], "markers", hovertemplate="%{text}: %{y:.3g}%<extra></extra>", **dots
            ),
            with_bars([mean], [side], colour, symbol, upright=True),
            style.labels([side], [100 * mean.value], [words], colour, "middle right" if place else "middle left"),
        ]
    key = "large: the class, with its 95% interval"
    shown = [*percents.ravel(), 100]
    for reference, (glyph, marker) in zip(found.references, itertools.cycle(_REFERENCE_MARKS), strict=False):
        places = [conditions.index(name) for name in reference.efficiencies]
        heights = [100 * efficiency for efficiency in reference.efficiencies.values()]
        data.append(style.scatter([at + (0.16 if at else -0.16) for at in places], heights, "markers", marker=marker))
        key += f"  {glyph} {style.plain(reference.name)}"
        shown += heights
    worded = found.outcomes[0].procedure.condition_name
    ticks = [style.plain(worded(name).capitalize()) if len(conditions) > 1 else "" for name in conditions]
    x_axis = style.axis(
        range=[-0.55, len(conditions) - 0.45], showgrid=False, tickvals=list(range(len(conditions))), ticktext=ticks
    )
    y_axis = style.log_axis("Efficiency (%)", *style.span(shown, 1.3))
    title = f"{found.label}: efficiency against {style.plain(found.observer)}"
    return style.figure(data, title, key, xaxis=x_axis, yaxis=y_axis)


@by_observer.register
def _(found: Efficiencies, label: str) -> Figure:
    by_kind = found.by_kind()
    names = [style.plain(name) for name in found.outcomes[0].procedure.observers]
    conditions = list(found.outcomes[0].tracks)
    data = []
    shown = [100.0]
    for panel, by_name in enumerate(by_kind.values()):
        traces = [style.line([100, 100], [-1, len(names)], style.SOFT, 1)]
        for place, (condition, offset) in enumerate(zip(conditions, offsets(len(conditions), 0.15), strict=True)):
            means = [each.mean[condition] for each in by_name.values()]
            rows = np.arange(len(names)) + offset
            traces.append(with_bars(means, rows, *style.look_of(condition, place), upright=False))
            for mean in means:
                shown += (100 * np.clip(mean.interval, mean.value / 5, mean.value * 5)).tolist()
        data += style.on_panel(panel, traces)
    x = style.log_axis("Efficiency (%)", *style.span(shown, 1.3), 6 if len(by_kind) == 1 else 3)
    y = row_axis(names, **SMALL_NAMES)
    key = style.key_of(conditions) + "bars: 95% interval  line: 100%"
    kinds = [style.class_name(kind) for kind in by_kind]
    layout = style.panels(kinds, len(kinds), x, y, height=max(20 * len(names), 80))
    return style.figure(data, f"{label}: efficiency against each observer", key, {"l": 128}, **layout)


def students_needed(plan: Plan) -> Figure:
    """The chance of finding a difference between novel and learned views, against the size of the class."""
    curve = plan.curve()
    hover = "%{x} students: %{y:.0f}%<extra></extra>"
    data = [
        style.line([3, 300], [80, 80], style.SOFT, 1, "dot"),
        style.line(curve["students"], 100 * curve["power"], style.INK, 2.5, hovertemplate=hover),
    ]
    return style.figure(
        data,
        f"Finding efficiencies that differ by a factor of {plan.effect:.3g}",
        f"paired t test on the logs at p &lt; 0.05, with the scatter of {plan.label}",
        xaxis=style.log_axis("Students", 3, 300),
        yaxis=style.axis("Chance of finding it (%)", range=[0, 102]),
    )


def _own_staircases(outcome: Thresholds) -> Figure:
    """A person's trials, and her threshold's interval as it narrowed."""
    procedure = outcome.procedure
    data = []
    for place, (condition, track) in enumerate(outcome.tracks.items()):
        if len(track.levels):
            data += performance.staircase_traces(track.columns, procedure.axis, style.look_of(condition, place)[0])
    length = max(len(track.levels) for track in outcome.tracks.values())
    limits = procedure.from_quest(np.array(procedure.new_quest().limits))
    return style.figure(
        data,
        "The staircases of this run" if len(outcome.tracks) > 1 else "The staircase of this run",
        style.key_of(list(outcome.tracks)) + "✕ wrong  band: 95% interval",
        xaxis=style.axis("Trial", range=[0, length + 1], showgrid=False),
        yaxis=style.log_axis(procedure.axis.label, *style.span(limits, 1.13)),
    )


def with_bars(efficiencies: Sequence[Estimate], places: ArrayLike, colour: str, symbol: str, upright: bool) -> Trace:
    """Some efficiencies in percent, with their intervals."""
    values, lows, highs = 100 * np.array([[each.value, *each.interval] for each in efficiencies]).T
    along = "y" if upright else "x"
    x, y = (places, values) if upright else (values, places)
    return style.scatter(
        x,
        y,
        "markers",
        marker={"color": colour, "size": 12 if upright else 8, "symbol": symbol},
        hovertemplate=f"%{{{along}:.3g}}%<extra></extra>",
        **{f"error_{along}": style.error_bars(values, lows, highs, colour, 2)},
    )
