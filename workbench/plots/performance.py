"""Staircases and psychometric curves, on learned and novel views, a panel for each observer."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from workbench.numerics import Array
from workbench.plots import style
from workbench.plots.style import CONDITION_COLOURS, CONDITION_SYMBOLS, Figure, Spec, Trace
from workbench.psychophysics.axes import Axis
from workbench.simulation.curves import Curve
from workbench.simulation.staircases import Staircase

NOISE_AXIS = "Distractor noise σ<sub>d</sub> (cm)"
_UNDER_CHANCE = 44


def staircases(
    runs: Mapping[str, Mapping[str, Staircase]], target_sd: float, cursor: tuple[str, int] | None = None
) -> Figure:
    """Runs by observer and condition. With a cursor, that staircase is drawn only up to that trial."""
    every = [run for by_condition in runs.values() for run in by_condition.values()]
    length = max(len(run.columns["trial"]) for run in every)
    highest = max(run.columns["distractor_sd"].max() for run in every)
    top = target_sd * 2 ** max(3, math.ceil(math.log2(1.05 * highest / target_sd)))
    data = []
    for panel, by_condition in enumerate(runs.values()):
        traces = []
        for condition, run in by_condition.items():
            shown = cursor[1] if cursor and cursor[0] == condition else None
            traces += staircase_traces(
                run.columns, run.axis, CONDITION_COLOURS[condition], run.long_run.value, shown, small=len(runs) > 1
            )
        heights = _apart([run.columns["estimate"][-1] for run in by_condition.values()], top / target_sd, len(runs))
        for (condition, run), height in zip(by_condition.items(), heights, strict=True):
            found = run.threshold
            text = f" <b>{condition}</b> " + (f"{found.value:.2g}" if found.known else "none")
            traces.append(
                style.labels([length], [min(height, top)], [text], CONDITION_COLOURS[condition], "middle right")
            )
        data += style.on_panel(panel, traces)
    x = style.axis("Trial", range=[0, length + 1], showgrid=False)
    y = style.log_axis("Distractor σ<sub>d</sub> (cm)", 0.9 * target_sd, top, 7 if len(runs) < 3 else 3)
    key = "● right  ✕ wrong  band: 95% interval  dashed: long-run value"
    layout = style.panels(list(runs), 1, x, y, gap=0.065)
    return style.figure(data, "QUEST staircases close in on 75% correct", key, {"r": 88}, **layout)


def staircase_traces(
    every: Mapping[str, Array],
    axis: Axis,
    colour: str,
    long_run: float = math.nan,
    shown: int | None = None,
    small: bool = False,
) -> list[Trace]:
    """One staircase's trials and band, up to a trial that is ringed, and a dashed line at its long-run value."""
    length = len(every["trial"])
    columns = {name: values[:shown] for name, values in every.items()}
    trial = columns["trial"]
    level = columns[axis.name]
    right = columns["correct"]
    high = np.minimum(columns["high"], 100 * every[axis.name].max())  # An open end runs off the plot.
    band = np.r_[trial, trial[::-1]], np.r_[columns["low"], high[::-1]]
    hover = "trial %{x}: %{y:.3g}<extra></extra>"
    size = 3.5 if small else 4.5
    traces = [
        style.line(*band, colour, 0, fill="toself", fillcolor=style.faint(colour, 0.17)),
        style.line([0, length], [long_run] * 2, colour, 1.2, "dash"),
        style.scatter(
            trial[right], level[right], "markers", marker={"color": colour, "size": size}, hovertemplate=hover
        ),
        style.scatter(
            trial[~right],
            level[~right],
            "markers",
            marker={"symbol": "x-thin", "size": size + 1.5, "line": {"color": colour, "width": 1.4}},
            hovertemplate=hover,
        ),
    ]
    if shown:
        ring = {"symbol": "circle-open", "size": 15, "color": style.INK, "line": {"width": 2}}
        traces.append(style.scatter(trial[-1:], level[-1:], "markers", marker=ring, cliponaxis=False))
    return traces


def _apart(heights: Sequence[float], axis_ratio: float, panels: int) -> list[float]:
    """Two heights on a log axis, moved apart if their labels would touch."""
    first, second = np.log(heights)
    overlap = max(0, 0.055 * panels * math.log(axis_ratio) - abs(second - first))
    push = math.copysign(overlap / 2, second - first)
    return [math.exp(first - push), math.exp(second + push)]


def curves(
    by_observer: Mapping[str, Mapping[str, Curve]],
    distractor_sd: float | None = None,
    title: str = "Psychometric curves and their thresholds",
) -> Figure:
    """Curves by observer and condition, with a line at the noise that is on the stage."""
    data = []
    for panel, by_condition in enumerate(by_observer.values()):
        sds = next(iter(by_condition.values())).levels
        traces = [style.line(sds[[0, -1]], [75, 75], style.SOFT, 1, "dot")]
        if distractor_sd:
            traces.append(style.line([distractor_sd] * 2, [0, 105], style.DISTRACTOR, 1.5))
        for condition, curve in by_condition.items():
            traces += _curve(curve, condition)
        data += style.on_panel(panel, traces)
    x = style.log_axis(NOISE_AXIS, sds[0] / 1.1, sds[-1], 6)
    y = _correct_axis([curve for by_condition in by_observer.values() for curve in by_condition.values()])
    key = f"{style.CONDITION_KEY}  bars: 95% interval"
    if distractor_sd:
        key += f"  {style.coloured('│ on stage', style.DISTRACTOR)}"
    return style.figure(data, title, key, **style.panels(list(by_observer), 1, x, y, gap=0.065))


def chance_line(chance: float) -> Spec:
    """The shape of a dotted line across a plot of percent correct."""
    height = 100 * chance
    dotted = {"color": style.SOFT, "width": 1, "dash": "dot"}
    return {"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": height, "y1": height, "line": dotted}


def _correct_axis(drawn: Sequence[Curve]) -> Spec:
    """It starts just under chance, unless an observer does worse, as one does whose scores have the wrong sign."""
    lowest = 100 * min(curve.proportions.min() for curve in drawn)
    if lowest >= _UNDER_CHANCE:
        return style.axis("Correct (%)", range=[_UNDER_CHANCE, 102], tickvals=[50, 75, 100])
    return style.axis("Correct (%)", range=[lowest - 4, 102], tickvals=[0, 25, 50, 75, 100])


def _curve(curve: Curve, condition: str) -> list[Trace]:
    colour = CONDITION_COLOURS[condition]
    found = curve.threshold
    hover = f"{condition}: %{{y:.1f}}% at %{{x:.3g}} cm<extra></extra>"
    traces = [style.line(curve.levels, 100 * curve.proportions, colour, 2.5, hovertemplate=hover)]
    if found and found.known:
        marker = {"color": colour, "size": 10, "symbol": CONDITION_SYMBOLS[condition]}
        clear_of_marker = {"mode": "markers+text", "marker": {"size": 12, "opacity": 0}}
        position = "top left" if condition == "learned" else "bottom right"
        traces += [
            style.line(np.minimum(found.interval, curve.levels[-1]), [75, 75], colour, 4),
            style.scatter([found.value], [75], "markers", marker=marker),
            style.labels([found.value], [75], [f"<b>{found.value:.2g}</b>"], colour, position) | clear_of_marker,
        ]
    return traces
