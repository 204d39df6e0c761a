"""Figures of many thresholds at once. Each takes a table from `workbench.wires.studies`."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.plots import style
from workbench.plots.rows import SMALL_NAMES, row_axis, shortened
from workbench.plots.style import CONDITION_COLOURS, CONDITION_SYMBOLS, Figure, Spec, Trace
from workbench.wires.noise import TARGET_SD
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.studies import summary

THRESHOLD_AXIS = "Threshold (cm)"
GAMMA_AXIS = f"Prior width γ (the paper's γ × {TARGET_SD})"
_INSPECTED = {"symbol": "square-open", "size": 19, "color": "#e23b3b", "line": {"color": "black", "width": 2.5}}
_ERRORS = "bars: standard error over objects"
_LONGEST_NAME = 22


def gamma_m_map(grid: pd.DataFrame, inspected: AffineIdeal | None = None) -> Figure:
    """The mean threshold of one class and condition at each γ and m. A cell's ``customdata`` is those two.

    A grid from `with_best_marked` gets a star.
    """
    means = summary(grid, ["gamma", "m"]).pivot(index="m", columns="gamma", values="mean")
    gammas = means.columns.tolist()
    copies = means.index.tolist()
    low, high = style.span(means, 1)
    cells = {
        "type": "heatmap",
        "z": [style.numbers(row) for row in means.to_numpy()],
        "zmin": low,
        # Differences within the simulation's own noise must not be shaded as if they were a pattern.
        "zmax": max(high, 1.25 * low),
        "customdata": [[[gamma, m] for gamma in gammas] for m in copies],
        "colorscale": style.DARK_TO_LIGHT,
        "reversescale": True,
        "colorbar": style.colour_bar(THRESHOLD_AXIS),
        "hovertemplate": "γ = %{customdata[0]:.3g}, m = %{customdata[1]}: %{z:.3f} cm<extra></extra>",
    }
    starred = grid[grid["is_best"]] if "is_best" in grid else grid[:0]
    best = AffineIdeal(starred["gamma"].iloc[0], starred["m"].iloc[0]) if len(starred) else None
    white = {"color": "white", "line": {"color": "black", "width": 1.2}}
    marks = [
        (best, "☆ best on other trials", white | {"symbol": "star", "size": 13}),
        (AffineIdeal(), "○ the paper's choice", white | {"symbol": "circle", "size": 10}),
        (inspected, "□ inspected: click a cell", _INSPECTED),
    ]
    data = [cells]
    key = ["lighter is better"]
    for observer, words, marker in marks:
        if observer is not None:
            column = np.interp(np.log(max(observer.gamma, gammas[0])), np.log(gammas), range(len(gammas)))
            row = np.interp(observer.m, copies, range(len(copies)))
            data.append(style.scatter([column], [row], "markers", marker=marker, cliponaxis=False))
            key.append(words)
    return style.figure(
        data,
        f"{style.class_name(grid['kind'].iloc[0])} wires, {grid['views'].iloc[0]} views: the affine ideal's threshold",
        "  ".join(key),
        {"r": 66},
        xaxis=_cell_axis(GAMMA_AXIS, [f"{gamma:.2g}" for gamma in gammas], 2),
        yaxis=_cell_axis("In-plane copies m", [str(m) for m in copies], 1),
        meta={"least_height": 13 * len(copies)},
    )


def by_gamma(grid: pd.DataFrame) -> Figure:
    """Threshold against γ for each class and condition, at one or two values of m (Figs. 2 and 3)."""
    means = summary(grid, ["kind", "views", "m", "gamma"])
    data = []
    kinds = list(means["kind"].unique())
    copies = sorted(means["m"].unique())
    for (kind, condition, m), part in means.groupby(["kind", "views", "m"], sort=False):
        look = (CONDITION_COLOURS[condition], CONDITION_SYMBOLS[condition], "solid" if m == copies[0] else "dot")
        data += style.on_panel(kinds.index(kind), [_series(part, "gamma", f"{condition}, m = {m}", *look)])
    x = style.log_axis(GAMMA_AXIS, *style.span(means["gamma"], 1.25), 4)
    y = style.log_axis(THRESHOLD_AXIS, *style.span(means[["low", "high"]]), 5)
    dashes = [f"{dash}: m = {m}" for dash, m in zip(("solid", "dotted"), copies, strict=False)]
    key = "  ".join([style.CONDITION_KEY, *dashes, _ERRORS])
    layout = style.panels([style.class_name(kind) for kind in kinds], 2, x, y)
    return style.figure(data, "The affine ideal's threshold against its prior's width", key, **layout)


def by_observer(table: pd.DataFrame) -> Figure:
    """Every observer's thresholds, by class and condition (Fig. 5)."""
    means = summary(table, ["kind", "observer", "views"])
    x = style.log_axis(f"{THRESHOLD_AXIS}; lower is better", *style.span(means[["low", "high"]]), 3)
    return _dot_plot(means, x, "Every observer, by object class and view", f"{style.CONDITION_KEY}  {_ERRORS}")


def by_efficiency(table: pd.DataFrame) -> Figure:
    """A person's efficiency against every observer (Figs. 4, 6 and 7, and Kersten's Fig. 8)."""
    percent = table.assign(efficiency=100 * table["efficiency"])
    means = summary(percent, ["kind", "observer", "views"], "efficiency", geometric=True)
    low, high = style.span(pd.concat([means["low"], means["high"], pd.Series([100])]), 1.4)
    x = style.log_axis("Efficiency (%)", low, high, 3)
    who = "A simulated person" if table["simulated"].any() else "Typed thresholds"
    drawn = _dot_plot(means, x, f"{who}: efficiency against each observer", f"{style.CONDITION_KEY}  line: 100%")
    hundred = style.line([100, 100], [-1, means["observer"].nunique()], style.SOFT, 1)
    for panel in range(means["kind"].nunique()):
        drawn["data"] += style.on_panel(panel, [hundred])
    return drawn


def by_turn(table: pd.DataFrame) -> Figure:
    """Threshold against the turn away from a learned view."""
    x = style.axis("Turn in depth from a learned view (°)", dtick=10)
    return _lines(table, "turn", x, "the cost of leaving a learned view")


def by_learned_count(table: pd.DataFrame) -> Figure:
    """Threshold on novel views against the number of learned views."""
    x = style.log_axis("Learned views, drawn at random", *style.span(table["learned"]))
    return _lines(table, "learned", x, "novel views as more are learned")


def _lines(table: pd.DataFrame, x_name: str, x: Spec, title: str) -> Figure:
    means = summary(table, ["observer", x_name])
    data = []
    key = []
    for (name, part), (colour, symbol) in zip(means.groupby("observer", sort=False), style.SERIES, strict=False):
        data.append(_series(part, x_name, style.plain(name), colour, symbol, "solid"))
        key.append(style.coloured(f"{style.GLYPHS[symbol]} {style.plain(name)}", colour))
    return style.figure(
        data,
        f"{style.class_name(table['kind'].iloc[0])} wires: {title}",
        "  ".join([*key, _ERRORS]),
        xaxis=x,
        yaxis=style.log_axis(THRESHOLD_AXIS, *style.span(means[["low", "high"]])),
    )


def _series(part: pd.DataFrame, x_name: str, name: str, colour: str, symbol: str, dash: str) -> Trace:
    return style.scatter(
        part[x_name],
        part["mean"],
        "lines+markers",
        name=name,
        line={"color": colour, "width": 2, "dash": dash},
        marker={"symbol": symbol, "size": 5.5 if dash == "solid" else 3},
        error_y=_error_bars(part, colour),
        hovertemplate=f"{name}: %{{y:.3f}} cm at %{{x:.3g}}<extra></extra>",
    )


def _dot_plot(means: pd.DataFrame, x: Spec, title: str, key: str) -> Figure:
    kinds = list(means["kind"].unique())
    names = list(means["observer"].unique())
    data = []
    for (kind, condition), part in means.groupby(["kind", "views"], sort=False):
        colour = CONDITION_COLOURS[condition]
        rows = np.array([names.index(name) for name in part["observer"]])
        offset = 0.14 if condition == "novel" else -0.14
        dots = style.scatter(
            part["mean"],
            rows + offset,
            "markers",
            marker={"color": colour, "symbol": CONDITION_SYMBOLS[condition], "size": 7},
            error_x=_error_bars(part, colour),
            text=[style.plain(name) for name in part["observer"]],
            hovertemplate=f"%{{text}}, {condition}: %{{x:.3g}}<extra></extra>",
        )
        missing = rows[part["mean"].isna()]
        centre = np.full(len(missing), 10 ** np.mean(x["range"]))
        none = style.labels(centre, missing + 3 * offset, ["none"] * len(missing), colour, size=9.5)
        data += style.on_panel(kinds.index(kind), [dots, none])
    y = row_axis([style.plain(shortened(name, _LONGEST_NAME)) for name in names], **SMALL_NAMES)
    layout = style.panels(
        [style.class_name(kind) for kind in kinds], len(kinds), x | {"tickangle": 0}, y, height=15 * len(names)
    )
    return style.figure(data, title, key, {"l": 132}, **layout)


def _error_bars(part: pd.DataFrame, colour: str) -> Spec:
    return style.error_bars(part["mean"], part["low"], part["high"], colour)


def _cell_axis(title: str, names: Sequence[str], every: int) -> Spec:
    ticks = {"tickvals": list(range(len(names)))[::every], "ticktext": list(names[::every]), "tickangle": 0}
    return style.axis(title, range=[-0.5, len(names) - 0.5], showgrid=False, tickfont={"size": 11}, **ticks)
