"""Figures of view complexity."""

from collections.abc import Mapping

import numpy as np

from workbench.complexity.estimates import PLATEAU_GAP, Complexity
from workbench.complexity.results import ComplexityResult
from workbench.complexity.settings import CRITERION
from workbench.complexity.toy import AXIS, ToyTask
from workbench.plots import style
from workbench.plots.rows import row_axis
from workbench.plots.style import Figure
from workbench.psychophysics.crossing import percent

_KEY = "  ".join(
    [style.coloured("● known views", style.LEARNED), style.coloured("◆ unknown", style.NOVEL), "⋯ nearest neighbour"]
)


def threshold_curve(result: ComplexityResult, criterion: float = CRITERION) -> Figure:
    """Threshold SNR against the number of views, with the fit and VX once it is whole (Figs. 2 and 4–6)."""
    found = result.estimate(criterion)
    if result.problem:
        return style.message("No thresholds", style.wrapped(style.plain(result.problem)))
    title = f"View complexity: {found}" if found.fits or found.at_most else "Threshold against the number of views"
    sizes = np.array(result.sizes)
    known = result.curve(criterion)
    unknown = result.curve(criterion, known=False)
    nearest = result.curve(criterion, "nearest")
    # Only the paper's method fits each test set's own curve.
    each_set = np.empty((0, len(sizes))) if result.settings.is_pooled else result.snrs(criterion)
    top = style.round_up(1.4 * np.nanmax([1, *known, *each_set.ravel()]))
    hover = "%{y:.3g} at %{x:,} views<extra></extra>"
    data = [
        *(style.line(sizes, curve, style.faint(style.LEARNED, 0.3), 1) for curve in each_set),
        style.line(sizes, nearest, style.SOFT, 1.5, "dot", hovertemplate=hover),
        style.scatter(
            sizes, unknown, "lines+markers", marker={"color": style.NOVEL, "symbol": "diamond"}, hovertemplate=hover
        ),
        style.scatter(sizes, known, "markers", marker={"color": style.LEARNED, "size": 8}, hovertemplate=hover),
    ]
    has_a_knee = found.plateau and not found.at_most
    if has_a_knee:
        dense = np.geomspace(sizes[0], sizes[-1], 80)
        fitted = np.mean([fit(dense) for fit in found.fits], axis=0)
        band = np.array(found.interval).clip(1, 10 * sizes[-1])[[0, 1, 1, 0]]
        data += [
            style.line(dense, fitted, style.INK, 2),
            style.line(band, [0, 0, top, top], style.SOFT, 0, fill="toself", fillcolor=style.faint(style.SOFT, 0.15)),
            style.line([found.views] * 2, [0, np.interp(found.views, dense, fitted)], style.INK, 1, "dash"),
            style.labels([found.views], [0.06 * top], [f" VX (fit R = {found.r:.2f})"], style.INK, "middle right"),
        ]
    if has_a_knee and found.enough > sizes[0]:
        enough = found.enough.value
        height = np.interp(np.log(enough), np.log(sizes), PLATEAU_GAP * known)
        data += [
            style.line([enough] * 2, [height, 0.88 * top], style.NOVEL, 1, "dot"),
            style.labels([enough], [0.92 * top], ["within 10%"], style.NOVEL, "middle center"),
        ]
    key = f"{_KEY}  band: 95% interval" if has_a_knee else _KEY
    focus = result.settings.focus
    whose = "each object" if focus is None else style.plain(result.names[focus])
    x = style.log_axis(f"Stored views of {whose}", 6.5, 1.25 * result.settings.max_views, 6)
    return style.figure(
        data, title, key, xaxis=x, yaxis=style.axis(f"Threshold SNR for {percent(criterion)} correct", range=[0, top])
    )


def complexities(found: Mapping[str, Complexity], title: str) -> Figure:
    """Several estimates side by side (Figs. 7 and 9). One with no plateau is an arrow at the most views tried."""
    data = []
    names = [style.plain(name) for name in found]
    for row, each in enumerate(found.values()):
        if each.plateau and not each.at_most:
            data.append(style.line(each.interval, [row] * 2, style.INK, 1.5))
        symbol = "triangle-left" if each.at_most else "circle" if each.plateau else "triangle-right"
        marker = {"color": style.INK, "size": 10, "symbol": symbol}
        data.append(
            style.scatter(
                [each.more_than or each.views], [row], "markers", marker=marker, hovertemplate=f"{each}<extra></extra>"
            )
        )
    reach = max([100, *(each.more_than or each.views for each in found.values() if each.fits)])
    y = row_axis(names, automargin=True)
    key = "bars: 95% interval  ▶ more than this  ◀ at most this"
    return style.figure(
        data, title, key, xaxis=style.log_axis("View complexity (views per object)", 6, 3 * reach), yaxis=y
    )


def toy(tasks: Mapping[str, ToyTask]) -> Figure:
    """The decision regions that a few stored views give (Fig. 3)."""
    data = []
    for panel, task in enumerate(tasks.values()):
        regions = {
            "type": "heatmap",
            "x": style.numbers(AXIS),
            "y": style.numbers(AXIS),
            "z": task.second.round(2).tolist(),
            "zmin": 0,
            "zmax": 1,
            "zsmooth": "fast",
            "colorscale": [[0, "#f4efd9"], [1, "#b9aeee"]],
            "showscale": False,
            "hoverinfo": "skip",
        }
        traces = [regions]
        for views, symbol, colour in zip(task.views, ("circle", "square"), ("#77771c", "#4a359f"), strict=True):
            traces.append(
                style.through(views, "markers", marker={"symbol": f"{symbol}-open", "size": 6, "color": colour})
            )
            traces.append(
                style.through(views[: task.stored], "markers", marker={"symbol": symbol, "size": 10, "color": colour})
            )
        data += style.on_panel(panel, traces)
    x, y = (style.axis(f"Feature {i}", range=[0, 1], showgrid=False, tickvals=[0.25, 0.75]) for i in (1, 2))
    key = "○ □ two objects' views  filled: stored  shading: what it answers"
    return style.figure(data, "A simple boundary takes few views", key, **style.panels(list(tasks), 2, x, y))
