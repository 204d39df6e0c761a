"""The palette, and the parts that every figure shares."""

import html
import math
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from workbench.numerics import Array

Spec = dict[str, Any]
"""Some part of a figure, as plotly's JSON has it."""
Figure = Spec
Trace = Spec

# Okabe and Ito's colour-blind-safe hues, at a lightness that reads on both themes. Each has one meaning.
LEARNED = "#2b8cd0"
NOVEL = "#cc5fa3"
TARGET = "#12b089"
DISTRACTOR = "#ee7a2a"
PROTOTYPE = "#d5dce6"
# The labs swap these two for the page's own.
INK = "#222222"
PAPER = "#ffffff"
SOFT = "#858585"
GRID = "rgba(128,128,128,0.2)"

CONDITION_COLOURS = {"learned": LEARNED, "novel": NOVEL}
CONDITION_SYMBOLS = {"learned": "circle", "novel": "diamond"}
SERIES = [(INK, "circle"), ("#8571d9", "square"), ("#9a9a2e", "diamond"), ("#a9714b", "triangle-up"), (SOFT, "x")]
"""Colours and symbols for things that have no colour of their own, such as observers."""
GLYPHS = {"circle": "●", "square": "■", "diamond": "◆", "triangle-up": "▲", "x": "✕"}
DARK_TO_LIGHT = [[0, "#10141f"], [0.35, "#363d58"], [0.7, "#a39a6f"], [1, "#fff3b8"]]
"""For maps, on which lighter always means better."""

PANEL_HEIGHT = 76
"""The least that a panel needs, in pixels at 13 px type. A figure's ``meta`` asks the labs for its room."""

FONT = "system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif"


def plain(text: object) -> str:
    """Text that plotly will not read as markup, or as a hover template's field."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def wrapped(text: str, width: int = 48) -> str:
    """Text broken into lines, which plotly does not do itself."""
    return "<br>".join(textwrap.wrap(text, width, break_long_words=False))


def round_up(value: float) -> float:
    """The next round number, so that an axis moves only in steps."""
    decade = 10 ** math.floor(math.log10(value))
    return next(step * decade for step in (1, 1.5, 2, 3, 4, 5, 7, 10) if step * decade >= value)


def coloured(text: str, colour: str) -> str:
    """A word of a key, in the colour that it stands for."""
    return f'<span style="color:{colour}"><b>{text}</b></span>'


CONDITION_KEY = f"{coloured('● learned', LEARNED)}  {coloured('◆ novel', NOVEL)}"


def look_of(condition: object, place: int = 0) -> tuple[str, str]:
    """The colour and the symbol of a condition. One that has none of its own gets those of its place in the figure."""
    if condition in CONDITION_COLOURS:
        return CONDITION_COLOURS[str(condition)], CONDITION_SYMBOLS[str(condition)]
    return SERIES[(place + 1) % len(SERIES)]


def key_of(conditions: Sequence[object]) -> str:
    """The start of a key that names the conditions, if there are several."""
    looks = (look_of(condition, place) for place, condition in enumerate(conditions))
    words = [
        coloured(f"{GLYPHS[symbol]} {plain(name)}", colour)
        for name, (colour, symbol) in zip(conditions, looks, strict=True)
    ]
    return "".join(f"{word}  " for word in words) if len(conditions) > 1 else ""


def error_bars(values: ArrayLike, lows: ArrayLike, highs: ArrayLike, colour: str, thickness: float = 1) -> Spec:
    """The ``error_x`` or ``error_y`` of a trace."""
    above = numbers(np.subtract(highs, values))
    below = numbers(np.subtract(values, lows))
    return {"array": above, "arrayminus": below, "color": colour, "thickness": thickness, "width": 0}


def span(values: ArrayLike, slack: float = 1.12) -> tuple[float, float]:
    """The range of a log axis that shows those of some values that it can."""
    flat = np.ravel(values)
    shown = flat[(flat > 0) & np.isfinite(flat)]
    return (float(shown.min()) / slack, float(shown.max()) * slack) if shown.size else (0.1, 1)


def faint(colour: str, opacity: float) -> str:
    """A see-through form of a colour."""
    return f"rgba({', '.join(str(int(colour[i : i + 2], 16)) for i in (1, 3, 5))}, {opacity})"


def figure(
    data: list[Trace], title: str, key: str = "", margin: dict[str, int] | None = None, **layout: object
) -> Figure:
    """A figure with a title that says what it shows, and a line under it that says how to read it."""
    text = f'<b>{title}</b><br><span style="font-size:88%;color:{SOFT}">{key}</span>'
    heading = {"text": text, "font": {"size": 13}, "x": 0, "y": 1, "yanchor": "top", "pad": {"t": 18, "l": 2}}
    return {
        "data": data,
        "layout": {
            "template": {},
            "title": heading,
            "font": {"family": FONT, "size": 12, "color": INK},
            "paper_bgcolor": PAPER,
            "plot_bgcolor": PAPER,
            "margin": {"l": 50, "r": 12, "t": 50, "b": 40} | (margin or {}),
            "showlegend": False,
            "dragmode": False,
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": PAPER, "bordercolor": SOFT, "font": {"family": FONT, "size": 12, "color": INK}},
            "meta": {"least_height": PANEL_HEIGHT},
            **layout,
        },
    }


def message(title: str, text: str) -> Figure:
    """A figure that has only words."""
    return figure([], title, xaxis=hidden_axis(), yaxis=hidden_axis(), annotations=[note(text, 0.5, 0.5)])


def note(text: str, x: float, y: float, **more: object) -> Spec:
    """An annotation, placed in shares of the plotting area."""
    return {"text": text, "x": x, "y": y, "xref": "paper", "yref": "paper", "showarrow": False, **more}


def axis(title: str = "", **more: object) -> Spec:
    """A quiet axis that cannot be zoomed by accident."""
    line = {"gridcolor": GRID, "showline": True, "linecolor": SOFT, "zeroline": False, "fixedrange": True}
    return {"title": {"text": title, "standoff": 6, "font": {"size": 12}}, **line, **more}


def log_axis(title: str, low: float, high: float, most_ticks: int = 7, **more: object) -> Spec:
    """A log axis with a fixed range and plain numbers."""
    decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    for steps in ((1, 1.5, 2, 3, 4, 5, 7), (1, 2, 3, 5), (1, 2, 5), (1, 3), (1,)):
        ticks = [tick for decade in decades for step in steps if low <= (tick := step * 10.0**decade) <= high]
        if len(ticks) <= most_ticks:
            break
    ticks = ticks[:: math.ceil(len(ticks) / most_ticks) or 1]
    labels = {"tickvals": ticks, "ticktext": [f"{tick:,.7g}" for tick in ticks]}
    return axis(title, type="log", range=[math.log10(low), math.log10(high)], **(labels | more))


def colour_bar(title: str) -> Spec:
    """The slim scale beside a map."""
    return {
        "title": {"text": title, "side": "right", "font": {"size": 12}},
        "thickness": 9,
        "outlinewidth": 0,
        "xpad": 4,
        "ypad": 0,
        "exponentformat": "SI",
        "minexponent": 4,
    }


def class_name(kind: str) -> str:
    """How an object class is written."""
    return "Your own" if kind == "custom" else kind.capitalize()


def hidden_axis(**more: object) -> Spec:
    """An axis for a drawing."""
    return {"visible": False, "fixedrange": True, **more}


def numbers(values: ArrayLike) -> list[float | None]:
    """Values as short JSON: five significant digits, and gaps where they are not finite."""
    return [float(f"{value:.5g}") if math.isfinite(value) else None for value in np.ravel(values).tolist()]


def scatter(x: ArrayLike, y: ArrayLike, mode: str, **more: object) -> Trace:
    """A trace of numbers that shows nothing on hover unless it is given a template."""
    quiet = {} if "hovertemplate" in more else {"hoverinfo": "skip"}
    return {"type": "scatter", "x": numbers(x), "y": numbers(y), "mode": mode, **quiet, **more}


def line(x: ArrayLike, y: ArrayLike, colour: str, width: float = 2, dash: str = "solid", **more: object) -> Trace:
    """A plain line."""
    return scatter(x, y, "lines", line={"color": colour, "width": width, "dash": dash}, **more)


def through(points: Array, mode: str, **more: object) -> Trace:
    """A `scatter` of points (k, 2)."""
    return scatter(points[:, 0], points[:, 1], mode, **more)


def polyline(points: Array, colour: str, width: float) -> Trace:
    """A `line` through points (k, 2)."""
    return line(points[:, 0], points[:, 1], colour, width)


def labels(
    x: ArrayLike, y: ArrayLike, text: Sequence[str], colour: str, position: str = "middle center", size: float = 12
) -> Trace:
    """Words at places in the data. Empty ones are left out, since plotly would not draw them once they had text."""
    font = {"color": colour, "size": size}
    kept = [index for index, words in enumerate(text) if words]
    return scatter(
        np.take(x, kept),
        np.take(y, kept),
        "text",
        text=[text[index] for index in kept],
        textposition=position,
        textfont=font,
        cliponaxis=False,
    )


def strokes(paths: Iterable[Array]) -> Array:
    """Separate paths (k, 2), joined by gaps so that one trace draws them all."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap, *(part for path in paths for part in (path, gap))])


def on_panel(index: int, traces: Iterable[Trace]) -> list[Trace]:
    """Traces placed on one of the panels that `panels` lays out."""
    suffix = index + 1 if index else ""
    return [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in traces]


def panels(
    names: Sequence[str], columns: int, x: Spec, y: Spec, gap: float = 0.09, height: float = PANEL_HEIGHT
) -> Spec:
    """The layout of small multiples that share their axes, each under its name and at least ``height`` pixels tall.

    One panel needs no name. More than two columns come with a layout in two, for a narrow page.
    """
    if len(names) == 1:
        return {"xaxis": x, "yaxis": y, "meta": {"least_height": height}}
    rows = math.ceil(len(names) / columns)
    across = 1.03 / columns
    down = (1 + gap - 0.045) / rows
    layout: Spec = {"annotations": [], "meta": {"least_height": height / (down - gap)}}
    for index, name in enumerate(names):
        row, column = divmod(index, columns)
        suffix = index + 1 if index else ""
        left = column * across
        right = min(left + across - 0.03, 1)
        bottom = (rows - 1 - row) * down
        top = bottom + down - gap
        inner = {"title": {"text": ""}}
        layout[f"xaxis{suffix}"] = (
            x | inner | {"domain": [left, right], "anchor": f"y{suffix}", "showticklabels": row == rows - 1}
        )
        layout[f"yaxis{suffix}"] = (
            y | inner | {"domain": [bottom, top], "anchor": f"x{suffix}", "showticklabels": not column}
        )
        layout["annotations"].append(note(plain(name), (left + right) / 2, top, xanchor="center", yanchor="bottom"))
    layout["annotations"] += [
        note(x["title"]["text"], 0.5, 0, yanchor="top", yshift=-20),
        note(y["title"]["text"], 0, 0.5, textangle=-90, xanchor="right", xshift=-30),
    ]
    if columns > 2:
        layout["meta"]["narrow"] = panels(names, 2, x, y, 0.05, height)
    return layout
