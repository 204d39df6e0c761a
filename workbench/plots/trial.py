"""One trial opened up: the fit to each stimulus, and the weight of each template."""

import math
from collections.abc import Sequence

import numpy as np

from workbench.numerics import Array
from workbench.plots import style
from workbench.plots.style import Figure, Trace
from workbench.wires.observers.protocol import Explanation

MOST_TEMPLATES = 12
_COLUMNS = 6
_TEMPLATES_TOP = -6.3
_STIMULI = (("Target", style.TARGET), ("Distractor", style.DISTRACTOR))


def opened_trial(templates: Array, images: Array, accounts: Sequence[Explanation]) -> Figure:
    """Templates (k, n, 2), the target and distractor (2, n, 2), and an observer's account of each.

    A template's ``customdata`` is its index. Of more than 12, the heaviest are drawn.
    """
    # Each stimulus has a cell of 6 × 6 units, and each template one of 2 × 2.7 under them.
    extent = max(1.05 * np.linalg.norm(templates, axis=-1).max(), np.abs(images).max())
    data = []
    for index, (image, account) in enumerate(zip(images, accounts, strict=True)):
        data += _stimulus(image, account.fit, np.array([3 + 6 * index, -3.6]), 2.7 / extent, index)
    bar = 10 ** math.floor(math.log10(extent))
    bar *= 5 if 5 * bar <= extent else 1
    height = -6.1
    data += [
        style.line(6 + np.array([-1.35, 1.35]) * bar / extent, [height] * 2, style.SOFT, 1.5),
        style.labels([6], [height + 0.05], [f"{bar:g} cm"], style.SOFT, "top center", 11),
    ]
    data += _templates(templates, [account.weights for account in accounts])
    return style.figure(
        data,
        "The trial opened up. Click a template to turn to it",
        style.plain(accounts[0].note) + ("" if accounts[0].fit is None else " (○)"),
        {"l": 2, "r": 2, "b": 2, "t": 44},
        xaxis=style.hidden_axis(range=[0, 12]),
        yaxis=style.hidden_axis(range=[-11.7, 0], scaleanchor="x"),
        hoverdistance=40,
    )


def _stimulus(image: Array, fit: Array | None, centre: Array, scale: float, index: int) -> list[Trace]:
    name, colour = _STIMULI[index]
    seen = centre + scale * image
    traces = [style.through(seen, "lines+markers", line={"color": colour, "width": 3.5}, marker={"size": 8})]
    caption = f"<b>{name}</b>"
    if fit is not None:
        fitted = centre + scale * fit
        dotted = {"color": style.INK, "width": 1.2, "dash": "dot"}
        traces += [
            style.polyline(style.strokes(np.stack([seen, fitted], axis=1)), colour=style.INK, width=2.5),
            style.through(fitted, "lines+markers", line=dotted, marker={"size": 6, "symbol": "circle-open"}),
        ]
        caption += f"<br>fit {np.sqrt(((image - fit) ** 2).sum(axis=1).mean()):.2f} cm off"
    return [*traces, style.labels([centre[0]], [-0.65], [caption], colour)]


def _templates(templates: Array, weights: Sequence[Array | None]) -> list[Trace]:
    given = [weight for weight in weights if weight is not None]
    heaviness = sum(given, np.zeros(len(templates)))
    chosen = np.sort(np.argsort(-heaviness, kind="stable")[:MOST_TEMPLATES])
    row, column = np.divmod(np.arange(len(chosen)), _COLUMNS)
    centres = np.c_[1 + 2 * column, _TEMPLATES_TOP - 1 - 2.7 * row]
    drawn = centres[:, None] + 0.85 * templates[chosen] / np.abs(templates).max()
    traces = [
        style.through(
            style.strokes(drawn), "lines+markers", line={"color": style.LEARNED, "width": 1.5}, marker={"size": 3.5}
        ),
        style.through(
            centres,
            "markers",
            marker={"size": 44, "symbol": "square", "opacity": 0},
            customdata=chosen.tolist(),
            text=[f"Turn to learned view {index + 1}" for index in chosen],
            hovertemplate="%{text}<extra></extra>",
        ),
    ]
    for index, weight in enumerate(given):
        _, colour = _STIMULI[index]
        starts = centres + np.array([-0.9, -1.1 - 0.36 * index])
        shares = weight[chosen]
        percents = [f"{share:.0%}" if share >= 0.005 else "" for share in shares]
        traces += [
            _bars(starts, np.ones(len(shares)), style.GRID),
            _bars(starts, shares, colour),
            style.labels(starts[:, 0] + 0.95, starts[:, 1], percents, colour, "middle right", 10.5),
        ]
    return traces


def _bars(starts: Array, shares: Array, colour: str) -> Trace:
    ends = starts + np.outer(shares, [0.9, 0])
    return style.polyline(style.strokes(np.stack([starts, ends], axis=1)), colour, width=5)
