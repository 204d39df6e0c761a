"""Figures of an image task: confusions, classification images, and curves against contrast."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np
from scipy import ndimage

from workbench.images.classification import ClassificationImage
from workbench.images.confusions import Confusion
from workbench.images.task import ImageTask
from workbench.numerics import Array
from workbench.plots import style
from workbench.plots.performance import chance_line
from workbench.plots.rows import shortened
from workbench.plots.style import Figure
from workbench.simulation.curves import Curve

MOST_TEMPLATES = 5
_MOST_TICKS = 36
_LONGEST_NAME = 11
_WIDTHS_TO_A_BLUR = 64
_GREYS = [[0, "#000000"], [1, "#ffffff"]]


def confusions(found: Confusion) -> Figure:
    """The matrix, with what was shown down the side."""
    percents = [style.numbers(row) for row in 100 * found.shares]
    names = [style.plain(name) for name in found.classes]
    places = list(range(len(names)))
    cells = {
        "type": "heatmap",
        "z": percents,
        "zmin": 0,
        "zmax": 100,
        "colorscale": [[share**2, colour] for share, colour in style.DARK_TO_LIGHT],  # type: ignore[operator]
        "colorbar": style.colour_bar("% of the row") | {"len": 0.6},
        "hoverinfo": "z",
    }
    if len(names) <= _MOST_TICKS:
        pairs = [[f"{shown} named {named}" for named in names] for shown in names]
        cells |= {"text": pairs, "hoverinfo": None, "hovertemplate": "%{text}: %{z:.1f}%<extra></extra>"}
    step = 1 + (len(names) - 1) // _MOST_TICKS
    labels = _short(found.classes)[::step]
    ticks = {"tickvals": places[::step], "ticktext": labels, "showgrid": False, "showline": False, "automargin": True}
    small = {"tickfont": {"size": 9}} if len(labels) > 12 else {}
    upright = {"tickangle": 0 if max(map(len, found.classes)) == 1 else -90}
    d_prime = f", d′ {found.d_prime:.2f}" if found.d_prime.known else ""
    return style.figure(
        [cells],
        f"{style.plain(found.observer)}: confusions",
        f"{found.proportion_correct:.0%} right of {found.counts.sum():,.0f} trials{d_prime}",
        {"l": 40},
        xaxis=style.axis("Named", constrain="domain", **ticks, **small, **upright),
        yaxis=style.axis("Shown", autorange="reversed", scaleanchor="x", constrain="domain", **ticks, **small),
        meta={"least_height": max(120, 9 * len(labels))},
    )


def classification(found: ClassificationImage, including: int = 0) -> Figure:
    """A few classes' images above their ideal templates. Both rows are blurred alike, and each has its own scale."""
    count = min(len(found.classes), MOST_TEMPLATES)
    first = min(including // count * count, len(found.classes) - count)
    drawn = slice(first, first + count)
    height, width = found.images.shape[1:]
    gap = max(1, width // 16)
    label_room = max(2, height // 4)
    rows = [_side_by_side(each[drawn], gap) for each in (found.images, found.templates)]
    sheet = np.vstack([rows[0], np.full((label_room, rows[0].shape[1]), np.nan), rows[1]])
    cells = {"type": "heatmap", "z": _whole_numbers(sheet), "zmin": -100, "zmax": 100, "colorscale": _GREYS}
    centres = (width + gap) * np.arange(count) + (width - 1) / 2
    names = _short(found.classes)[drawn]
    between = [height + (label_room - 1) / 2] * count
    some = f" ({count} of {len(found.classes)})" if count < len(found.classes) else ""
    return style.figure(
        [cells | {"showscale": False, "hoverinfo": "skip"}, style.labels(centres, between, names, style.INK)],
        f"{style.plain(found.observer)}: classification images{some}",
        f"Above, from {found.trials:,} trials. Below, the ideal's templates. Both are blurred.",
        {"l": 4, "r": 4, "b": 8},
        xaxis=style.hidden_axis(constrain="domain", range=[-0.5, sheet.shape[1] - 0.5]),
        yaxis=style.hidden_axis(scaleanchor="x", constrain="domain", range=[len(sheet) - 0.5, -0.5]),
        meta={"least_height": 150},
    )


def curves(found: Sequence[Curve], task: ImageTask, contrast: float, limits: tuple[float, float]) -> Figure:
    """Psychometric curves against the contrast in a task's noise, with a line at one. The axis holds them all."""
    data = [style.line([contrast] * 2, [0, 102], style.SOFT, 1.5, "dash")]
    words = []
    for curve, (colour, symbol) in zip(found, style.SERIES, strict=False):
        data.append(
            style.scatter(
                task.contrast(curve.levels),
                100 * curve.proportions,
                "lines+markers",
                line={"color": colour, "width": 2, "shape": "spline", "smoothing": 0.6},
                marker={"color": colour, "symbol": symbol, "size": 6},
                hovertemplate="%{y:.1f}% at %{x:.3g}<extra></extra>",
            )
        )
        words.append(style.coloured(f"{style.GLYPHS[symbol]} {style.plain(curve.observer)}", colour))
    known = [task.contrast(curve.threshold.value) for curve in found if curve.threshold and curve.threshold.known]
    low = min([limits[0], *(each / 5 for each in known)])
    high = max([limits[1], *(each * 2 for each in known)])
    return style.figure(
        data,
        "Psychometric curves",
        "  ".join(words),
        xaxis=style.log_axis("Contrast a (dashed: the stimulus)", low, high, 5),
        yaxis=style.axis("Correct (%)", range=[0, 102]),
        shapes=[chance_line(found[0].chance)],
        meta={"least_height": 120},
    )


def _short(names: Sequence[str]) -> list[str]:
    """Long names lose what they all begin and end with, and then their ends."""
    if max(map(len, names)) > _LONGEST_NAME:
        start = _alike_for(names)
        end = _alike_for([name[start:][::-1] for name in names])
        names = [f"{'…' * bool(start)}{name[start : len(name) - end]}{'…' * bool(end)}" for name in names]
    return [style.plain(shortened(name, _LONGEST_NAME)) for name in names]


def _alike_for(names: Sequence[str]) -> int:
    """How many first characters they all share."""
    return len(list(takewhile(lambda each: len(set(each)) == 1, zip(*names, strict=False))))


def _side_by_side(images: Array, gap: int) -> Array:
    blur = images.shape[2] / _WIDTHS_TO_A_BLUR
    blurred = ndimage.gaussian_filter(images, (0, blur, blur))
    scaled = blurred / (np.abs(blurred).max() or 1)
    return np.hstack(list(np.pad(scaled, [(0, 0), (0, 0), (0, gap)], constant_values=np.nan)))[:, :-gap]


def _whole_numbers(sheet: Array) -> list[list[int | None]]:
    """In percent, with gaps."""
    percents = np.rint(100 * np.nan_to_num(sheet)).astype(int).astype(object)
    percents[np.isnan(sheet)] = None
    return percents.tolist()
