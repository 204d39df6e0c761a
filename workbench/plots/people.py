"""Figures of what people did: one run, and a class."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from workbench.experiments import shadow_procedure
from workbench.experiments.outcomes import Outcome
from workbench.experiments.pooling import Pooled, power_curve
from workbench.plots import performance, style
from workbench.plots.style import CONDITION_COLOURS, CONDITION_SYMBOLS, Figure, Trace
from workbench.psychophysics.estimate import Estimate

_BEST_2D = {"symbol": "diamond-open", "size": 13, "color": style.INK, "line": {"width": 1.5}}


def own_staircases(outcome: Outcome) -> Figure:
    """A person's trials, and her threshold's interval as it narrowed."""
    data = []
    tracks = {name: track for name, track in outcome.tracks.items() if len(track.levels)}
    for condition, track in tracks.items():
        data += performance.staircase_traces(track.columns, condition if outcome.wire_task else "learned")
    length = max((len(track.levels) for track in tracks.values()), default=1)
    y = (
        style.log_axis(performance.NOISE_AXIS, 0.25, 4.5)
        if outcome.wire_task
        else style.log_axis("Contrast", 0.009, 0.33)
    )
    key = f"{style.CONDITION_KEY}  " * bool(outcome.wire_task) + "✕ wrong  band: 95% interval"
    return style.figure(
        data,
        "The staircases of this run",
        key,
        xaxis=style.axis("Trial", range=[0, length + 1], showgrid=False),
        yaxis=y,
    )


def by_person(found: Pooled, names: Sequence[str], observer: str, label: str) -> Figure:
    """Each run's efficiency in each condition, with the class's mean and the two references."""
    conditions = list(found.each)
    values = 100 * np.array([[each.value for each in found.each[name]] for name in conditions])
    x = np.arange(len(conditions))[:, None] + np.linspace(-0.08, 0.08, len(names))
    data = [style.polyline(style.strokes(np.stack([x.T, values.T], axis=-1)), style.faint(style.SOFT, 0.35), 1)]
    for place, name in enumerate(conditions):
        colour = CONDITION_COLOURS.get(name, style.LEARNED)
        side = place + (0.25 if place else -0.25)
        dots = {"marker": {"color": colour, "size": 5, "opacity": 0.7}, "text": [style.plain(each) for each in names]}
        data.append(
            style.scatter(x[place], values[place], "markers", hovertemplate="%{text}: %{y:.0f}%<extra></extra>", **dots)
        )
        data.append(_interval([found.mean[name]], [side], name, upright=True))
        data.append(
            style.labels(
                [side],
                [100 * found.mean[name].value],
                [f"  <b>{found.mean[name].value:.0%}</b>  "],
                colour,
                "middle right" if place else "middle left",
            )
        )
    key = "large: the class, with its 95% interval"
    shown = [*values.ravel(), 100]
    if found.control:
        control = [100 * found.control[name] for name in conditions]
        data += [
            style.scatter([1.16], [100 * found.best_2d], "markers", marker=_BEST_2D),
            style.scatter(
                [-0.16, 1.16], control, "markers", marker={"symbol": "square-open", "size": 9, "color": style.INK}
            ),
        ]
        key += "  ◇ best 2D observer tried  □ no-memory control"
        shown += [*control, 100 * found.best_2d]
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(conditions))),
        "ticktext": [f"{name.capitalize()} views" if found.control else "" for name in conditions],
    }
    x_axis = style.axis(range=[-0.55, len(conditions) - 0.45], showgrid=False, **ticks)
    y_axis = style.log_axis("Efficiency (%)", min(shown) / 1.3, max(shown) * 1.3)
    return style.figure(data, f"{label}: efficiency against {style.plain(observer)}", key, xaxis=x_axis, yaxis=y_axis)


def by_observer(found: Mapping[str, Mapping[str, Pooled]], label: str) -> Figure:
    """Efficiency against each observer, a panel for each object class."""
    data = []
    names = list(next(iter(found.values())))
    shown = [100.0]
    for panel, by_name in enumerate(found.values()):
        traces = [style.line([100, 100], [-1, len(names)], style.SOFT, 1)]
        rows = np.arange(len(names))
        for condition in next(iter(by_name.values())).mean:
            means = [each.mean[condition] for each in by_name.values()]
            traces.append(
                _interval(means, rows + {"learned": -0.15, "novel": 0.15}.get(condition, 0), condition, upright=False)
            )
            shown += [
                100 * end
                for mean in means
                for end in (mean.value, *np.clip(mean.interval, mean.value / 5, mean.value * 5))
            ]
        data += style.on_panel(panel, traces)
    x = style.log_axis("Efficiency (%)", min(shown) / 1.3, max(shown) * 1.3, 6 if len(found) == 1 else 3)
    y = style.axis(
        range=[len(names) - 0.5, -0.5], tickvals=list(range(len(names))), ticktext=names, tickfont={"size": 11}
    )
    key = f"{style.CONDITION_KEY}  " * (len(names) > 1) + "bars: 95% interval  line: 100%"
    layout = style.panels([style.class_name(kind) for kind in found], len(found), x, y, height=max(20 * len(names), 80))
    return style.figure(data, f"{label}: efficiency against each observer", key, {"l": 128}, **layout)


def students_needed(log_sd: float, effect: float, label: str) -> Figure:
    """The chance of finding a difference between novel and learned views, against the size of the class."""
    curve = power_curve(effect, log_sd)
    data = [
        style.line([3, 300], [80, 80], style.SOFT, 1, "dot"),
        style.line(
            curve["students"],
            100 * curve["power"],
            style.INK,
            2.5,
            hovertemplate="%{x} students: %{y:.0f}%<extra></extra>",
        ),
    ]
    key = f"paired t test on the logs at p &lt; 0.05, with the scatter of {label.lower()}"
    x = style.log_axis("Students", 3, 300)
    y = style.axis("Chance of finding it (%)", range=[0, 102])
    return style.figure(data, f"Finding efficiencies that differ by a factor of {effect:.3g}", key, xaxis=x, yaxis=y)


def seen_in_depth(outcomes: Sequence[Outcome], label: str) -> Figure:
    """How often the square seemed to move in depth (Kersten's Fig. 4)."""
    names = list(shadow_procedure.CONDITIONS)
    shares = 100 * np.array([[each.yes[name] for name in names] for each in outcomes])
    x = np.arange(len(names)) + (np.linspace(-0.25, 0.25, len(shares))[:, None] if len(shares) > 1 else 0)
    bars = {
        "type": "bar",
        "x": list(range(len(names))),
        "y": style.numbers(shares.mean(axis=0)),
        "marker": {"color": style.faint(style.SOFT, 0.45)},
    }
    dots = style.scatter(x, shares, "markers", marker={"color": style.INK, "size": 4}, cliponaxis=False)
    ticks = [name.replace(" ", ",<br>").capitalize() for name in names]
    x_axis = style.axis("The light, and where it is", tickvals=list(range(len(names))), ticktext=ticks, tickangle=0)
    y_axis = style.axis("Seen to move in depth (%)", range=[0, 104])
    return style.figure(
        [bars, dots],
        f"{label}: motion in depth, by light",
        "bars: the mean  dots: each person",
        {"b": 66},
        xaxis=x_axis,
        yaxis=y_axis,
    )


def _interval(estimates: Sequence[Estimate], places: Any, condition: str, upright: bool) -> Trace:
    colour = CONDITION_COLOURS.get(condition, style.LEARNED)
    values = 100 * np.array([each.value for each in estimates])
    low, high = 100 * np.array([each.interval for each in estimates]).T
    bars = {
        "array": style.numbers(high - values),
        "arrayminus": style.numbers(values - low),
        "color": colour,
        "thickness": 2,
        "width": 0,
    }
    marker = {"color": colour, "size": 12 if upright else 8, "symbol": CONDITION_SYMBOLS.get(condition, "circle")}
    along = "y" if upright else "x"
    x, y = (places, values) if upright else (values, places)
    return style.scatter(
        x, y, "markers", marker=marker, hovertemplate=f"%{{{along}:.3g}}%<extra></extra>", **{f"error_{along}": bars}
    )
