"""The figure behind each result's ``plot()``."""

from functools import singledispatch

import numpy as np
from plotly import graph_objects

from workbench.complexity.results import ComplexityResult
from workbench.experiments.outcomes import Pooled
from workbench.images.answers import Answers
from workbench.images.classification import ClassificationImage
from workbench.images.confusions import Confusion
from workbench.images.recognition import ImageThreshold
from workbench.numerics import Array
from workbench.plots import any_sweep, complexity, images, people, performance, strategies, style
from workbench.plots.style import Figure, Spec, Trace
from workbench.psychophysics.crossing import percent
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.psychometric import SHAPES, PsychometricFit, level_groups
from workbench.psychophysics.summaries import proportion_intervals
from workbench.simulation.curves import Curve
from workbench.simulation.fitting.fits import ObserverFit
from workbench.simulation.staircases import Staircase
from workbench.simulation.tables import SweepTable
from workbench.simulation.thresholds import CRITERION

_WIDTH = 720
_LEAST_HEIGHT = 420
_MARGINS = 110
_PADDING = 10


def plotted(result: object, *options: object) -> graph_objects.Figure:
    """A figure that stands by itself, at a size that suits a notebook and a page."""
    figure = spec_of(result, *options)
    layout = figure["layout"]
    height = max(_LEAST_HEIGHT, _MARGINS + int(layout.pop("meta")["least_height"]))
    margin = {side: pixels + _PADDING for side, pixels in layout["margin"].items()}
    title = layout["title"] | {"pad": {side: pixels + _PADDING for side, pixels in layout["title"]["pad"].items()}}
    alone = {"width": _WIDTH, "height": height, "margin": margin, "title": title}
    return graph_objects.Figure({"data": figure["data"], "layout": layout | alone})


@singledispatch
def spec_of(result: object, *options: object) -> Figure:
    """The figure as a lab or a report takes it."""
    raise TypeError(f"There is no figure for a {type(result).__name__}.")


spec_of.register(ComplexityResult, complexity.threshold_curve)
spec_of.register(ClassificationImage, images.classification)
spec_of.register(Confusion, images.confusions)
spec_of.register(ImageThreshold, lambda found: spec_of(found.curve()))
spec_of.register(Answers, lambda found: spec_of(found.psychometric, CRITERION))
spec_of.register(ObserverFit, strategies.agreement)
spec_of.register(Pooled, people.by_person)
spec_of.register(SweepTable, any_sweep.thresholds)


@spec_of.register
def _(run: Staircase) -> Figure:
    colour, _ = style.look_of(run.views)
    levels = run.columns[run.axis.name]
    return style.figure(
        performance.staircase_traces(run.columns, run.axis, colour, run.long_run.value),
        f"Staircase of {_whose(run.observer, run.views)}",
        f"{_worded(run.threshold, run.criterion)}<br>● right  ✕ wrong  band: 95% interval  dashed: long-run value",
        {"t": 66},
        xaxis=style.axis("Trial", range=[0, len(levels) + 1], showgrid=False),
        yaxis=style.log_axis(run.axis.label, *style.span([*levels, run.long_run.value, *run.threshold.interval], 1.25)),
    )


@spec_of.register
def _(curve: Curve) -> Figure:
    colour, symbol = style.look_of(curve.views)
    order = np.argsort(curve.levels)
    levels = curve.levels[order]
    trials = np.full(len(levels), curve.record["trials"])
    points = _proportions(levels, curve.proportions[order], trials, colour, symbol)
    data = [points | {"mode": "lines+markers", "line": {"color": colour, "width": 2}}]
    if curve.threshold and curve.threshold.known:
        data += _threshold_marks(curve.threshold, (curve.threshold.performance or [CRITERION])[0], levels)
    return style.figure(
        data,
        f"Psychometric curve of {_whose(curve.observer, curve.views)}",
        f"bars: 95% interval from {curve.record['trials']:,} simulated trials  dotted: chance",
        **_percent_correct(_level_axis(curve.axis.label, levels, in_logs=True), curve.chance, curve.proportions),
    )


@spec_of.register
def _(fit: PsychometricFit, criterion: float) -> Figure:
    found = fit.threshold(criterion)
    title = f"{fit.shape.capitalize()} fit to {len(fit.levels):,} trials"
    if not len(fit.levels):
        return style.message(title, "No trial has an answer.")
    colour, symbol = style.look_of(None)
    in_logs = SHAPES[fit.shape].in_logs
    group = level_groups(fit.levels)
    counts = np.bincount(group)
    hits = np.bincount(group, fit.correct)
    data = [_proportions(np.bincount(group, fit.levels) / counts, hits / counts, counts, colour, symbol)]
    if not fit.problem:
        dense = (np.geomspace if in_logs else np.linspace)(fit.levels.min(), fit.levels.max(), 120)
        data.append(style.line(dense, 100 * fit.predict(dense), colour, 2.5))
    if found.known:
        data += _threshold_marks(found, criterion, fit.levels)
    return style.figure(
        data,
        title,
        f"{_worded(found, criterion)}<br>points: the answers, grouped by level  bars: 95% interval  dotted: chance",
        {"t": 66},
        **_percent_correct(_level_axis("Level", fit.levels, in_logs), fit.guess_rate, hits / counts),
    )


def _whose(observer: str, views: str) -> str:
    return style.plain(f"{observer}, {views} views" if views else observer)


def _worded(threshold: Estimate, criterion: float) -> str:
    return style.plain(f"{percent(criterion)} threshold: {threshold}")


def _proportions(levels: Array, proportions: Array, trials: Array, colour: str, symbol: str) -> Trace:
    lows, highs = proportion_intervals(proportions, trials)
    return style.scatter(
        levels,
        100 * proportions,
        "markers",
        marker={"color": colour, "symbol": symbol, "size": 7},
        error_y=style.error_bars(100 * proportions, 100 * lows, 100 * highs, colour),
        hovertemplate="%{y:.1f}% at %{x:.3g}<extra></extra>",
    )


def _threshold_marks(threshold: Estimate, criterion: float, levels: Array) -> list[Trace]:
    ends = np.clip(threshold.interval, levels.min(), levels.max())
    height = 100 * criterion
    return [
        style.line(ends, [height, height], style.INK, 3),
        style.line([threshold.value] * 2, [0, height], style.INK, 1, "dash"),
    ]


def _level_axis(label: str, levels: Array, in_logs: bool) -> Spec:
    return style.log_axis(label, *style.span(levels)) if in_logs and (levels > 0).all() else style.axis(label)


def _percent_correct(x: Spec, chance: float, proportions: Array) -> Spec:
    """The layout of a curve, with a dotted line at chance."""
    lowest = 100 * proportions.min(initial=chance)
    return {
        "xaxis": x,
        "yaxis": style.axis("Correct (%)", range=[max(lowest - 8, -2), 102]),
        "shapes": [performance.chance_line(chance)],
    }
