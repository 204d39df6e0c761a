"""Figures of which observer chose as a person did, and of a class's verdicts."""

import math
from collections.abc import Sequence

import numpy as np

from workbench.experiments.strategies import Strategies
from workbench.numerics import Array
from workbench.plots import style
from workbench.plots.rows import SMALL_NAMES, row_axis, shortened
from workbench.plots.style import Figure, Spec, Trace
from workbench.simulation.fitting.candidates import UNDECIDED, families_of
from workbench.simulation.fitting.evidence import DECISIVE
from workbench.simulation.fitting.fits import ObserverFit

_MOST_BARS = 9
_LONGEST_NAME = 28
_TELLING = 4
_DECADES = 5


def look_of(family: str, families: Sequence[str]) -> tuple[str, str]:
    """A family's colour and symbol. What is no family is grey."""
    return style.SERIES[1 + families.index(family) % 3] if family in families else (style.SOFT, "circle")


def key_of(families: Sequence[str]) -> str:
    """The families' names, in their colours."""
    return "  ".join(_in_its_colour(name, families) for name in families)


def agreement(fit: ObserverFit, title: str = "Which observers made these choices") -> Figure:
    """The most probable observers, with the best of each family, and how often each would have chosen the same."""
    families = families_of(fit.candidates)
    ranked = np.argsort(-fit.probabilities[:-1], kind="stable").tolist()
    kept = list(dict.fromkeys([*fit.closest.values(), *ranked]))[:_MOST_BARS]
    order = [index for index in ranked if index in kept]
    percents = 100 * fit.agreement[order]
    rows = list(range(len(order)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": style.numbers(percents),
        "y": rows,
        "marker": {"color": [look_of(fit.candidates[index].family, families)[0] for index in order]},
        "customdata": style.numbers(100 * fit.probabilities[order]),
        "hovertemplate": "same choice: %{x:.0f}%<br>probability: %{customdata:.1f}%<extra></extra>",
    }
    chance = 100 / fit.predictions.shape[-1]
    data = [
        bars,
        style.line([chance, chance], [-1, len(rows)], style.INK, 1, "dot"),
        style.labels(np.full(len(rows), 101), rows, [f"{each:.0f}%" for each in percents], style.INK, "middle right"),
    ]
    names = [shortened(fit.candidates[index].name, _LONGEST_NAME) for index in order]
    named = f"{key_of(families)}  " if len(families) < min(len(fit.candidates), 4) else ""
    return style.figure(
        data,
        title,
        f"{named}most probable first  dotted: chance",
        {"l": 22 + 6 * max(map(len, names)), "r": 42},
        xaxis=style.axis("Same choice (% of trials)", range=[0, 102], dtick=25),
        yaxis=row_axis([style.plain(name) for name in names], **SMALL_NAMES, showgrid=False),
        meta={"least_height": max(style.PANEL_HEIGHT, 19 * len(rows))},
    )


def telling_trials(fit: ObserverFit) -> Figure:
    """The pairs of wires that told most, and under each wire who picked it. Hovering lists every observer."""
    families = families_of(fit.candidates)
    picks = fit.predictions.argmax(axis=-1)
    all_agree = np.ptp(picks[list(fit.closest.values())], axis=0) == 0
    trials = np.lexsort([-fit.weights, all_agree])[:_TELLING].tolist()
    images = centred(fit.stimuli[trials, ..., :2])
    reach = 1.12 * np.abs(images).max()
    data = []
    for panel, trial in enumerate(trials):
        traces = []
        for side, middle in enumerate((-reach, reach)):
            is_hers = fit.choices[trial] == side
            agreeing = [family for family, index in fit.closest.items() if picks[index, trial] == side]
            who = ["<b>you</b>"] if is_hers else []
            who += [_in_its_colour(family, families) for family in agreeing]
            everyone = [
                style.plain(each.name)
                for each, pick in zip(fit.candidates, picks[:, trial], strict=True)
                if pick == side
            ]
            hover = f"Picked by:<br>{'<br>'.join(everyone) or 'no observer'}<extra></extra>"
            traces += [
                wire(images[panel, side] + [middle, 0], style.INK if is_hers else style.SOFT, hovertemplate=hover),
                style.labels([middle], [-reach], [", ".join(who)], style.INK, "bottom center"),
            ]
        data += style.on_panel(panel, traces)
    names = [f"Trial {fit.numbers[trial] + 1}" for trial in trials]
    layout = drawing_panels(names, 2, (-2 * reach, 2 * reach), (-1.45 * reach, reach))
    key = "  ".join(
        f"{_in_its_colour(name, families)}: {style.plain(fit.candidates[index].name)}"
        for name, index in fit.closest.items()
    )
    return style.figure(
        data, "The trials that told most: who picked which", key, {"l": 8, "r": 8, "t": 58, "b": 8}, **layout
    )


def class_verdicts(found: Strategies, label: str) -> Figure:
    """Each run's evidence above, and the class's share of each family below."""
    if not found.fits:
        return style.message(label, "No run has trials that can be fitted.")
    families = found.families
    data = _runs(found, families)
    for row, (name, share) in enumerate(found.shares.items()):
        colour, symbol = look_of(name, families)
        low, high = 100 * np.array(share.interval)
        marker = {"color": colour, "symbol": symbol, "size": 12}
        hover = f"%{{x:.0f}}% ({low:.0f}% to {high:.0f}%)<extra></extra>"
        data += style.on_panel(
            1,
            [
                style.line([low, high], [row, row], style.faint(colour, 0.45), 8),
                style.scatter([100 * share.value], [row], "markers", marker=marker, hovertemplate=hover),
            ],
        )
    first, *others = map(style.plain, families)
    counts = []
    for name in (*families, UNDECIDED):
        colour, symbol = look_of(name, families)
        counts.append(style.coloured(f"{style.GLYPHS[symbol]} {style.plain(name)}: {found.verdicts[name]}", colour))
    return style.figure(
        data,
        f"{label}: which observer?",
        "  ".join([*counts, "bars: 95% interval"]),
        {"l": 56, "r": 18},
        xaxis=style.axis(
            f"← {' or '.join(others)}     each run's Bayes factor     {first} →",
            range=[-_DECADES - 0.4, _DECADES + 0.4],
            tickvals=[-4, -2, 0, 2, 4],
            ticktext=["10,000", "100", "1", "100", "10,000"],
        ),
        yaxis=style.hidden_axis(range=[-0.1, 1.1], domain=[0.62, 1]),
        xaxis2=style.axis("Share of people like these (%)", range=[-3, 103], dtick=25, anchor="y2"),
        yaxis2=row_axis([style.plain(name) for name in found.shares], domain=[0, 0.38], anchor="x2", showgrid=False),
        meta={"least_height": 240},
    )


def wire(points: Array, colour: str, width: float = 2.5, **more: object) -> Trace:
    """An image of a wire, (n, 2)."""
    look = {"line": {"color": colour, "width": width}, "marker": {"color": colour, "size": 2 * width + 1}}
    return style.through(points, "lines+markers", **look, **more)


def centred(images: Array) -> Array:
    """Each (..., n, 2) moved to the middle of its own bounding box."""
    return images - (images.max(axis=-2, keepdims=True) + images.min(axis=-2, keepdims=True)) / 2


def drawing_panels(names: Sequence[str], columns: int, across: tuple[float, float], up: tuple[float, float]) -> Spec:
    """Panels without axes, in which a centimetre is as long across as up."""
    untitled = {"title": {"text": ""}}
    x = style.hidden_axis(range=list(across), **untitled)
    layout = style.panels(names, columns, x, style.hidden_axis(range=list(up), **untitled), height=90)
    for index in range(len(names)):
        suffix = index + 1 if index else ""
        layout[f"yaxis{suffix}"] |= {"scaleanchor": f"x{suffix}"}
    return layout | {"annotations": [each for each in layout.get("annotations", []) if each["text"]]}


def _in_its_colour(family: str, families: Sequence[str]) -> str:
    return style.coloured(style.plain(family), look_of(family, families)[0])


def _runs(found: Strategies, families: Sequence[str]) -> list[Trace]:
    """A dot for each, to the right for the first family. Between the dotted lines, none is decided."""
    fits = list(found.fits.values())
    signed = np.array([fit.log_factor if fit.leader == families[0] else -fit.log_factor for fit in fits])
    decades = (signed / math.log(10)).clip(-_DECADES, _DECADES)
    # Neighbours go to heights that the golden ratio keeps apart.
    heights = (0.5 + 0.618034 * decades.argsort(kind="stable").argsort()) % 1
    colours, symbols = zip(*(look_of(fit.verdict, families) for fit in fits), strict=True)
    words = [f"{style.plain(each.record.pseudonym)}: {style.plain(fit.verdict)}" for each, fit in found.fits.items()]
    marker = {"color": colours, "symbol": symbols, "size": 9 if len(fits) < 80 else 5, "opacity": 0.85}
    edge = math.log10(DECISIVE)
    return [
        *(style.line([at, at], [-1, 2], style.SOFT, 1, "dot") for at in (-edge, edge)),
        style.scatter(decades, heights, "markers", marker=marker, text=words, hovertemplate="%{text}<extra></extra>"),
    ]
