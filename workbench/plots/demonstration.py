"""The figures of `StrategyLab`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.numerics import Array
from workbench.plots import strategies, style
from workbench.plots.rows import SMALL_NAMES, row_axis
from workbench.plots.style import Figure, Trace
from workbench.simulation.fitting.candidates import GUESSING, UNDECIDED, families_of
from workbench.wires.demonstration import Course
from workbench.wires.strategies import THREE_D, TWO_D

_FAMILIES = [THREE_D, TWO_D]


class Account(NamedTuple):
    """One observer's view of a trial: its chance of picking each image, and the closest image that it can make."""

    name: str
    family: str
    chances: Array
    fits: Sequence[Array | None]


def growth(courses: Mapping[str, Course]) -> Figure:
    """The observers' probabilities, stacked: 3D from the bottom, 2D from the top, and guessing between them."""
    data = []
    for panel, course in enumerate(courses.values()):
        data += style.on_panel(panel, _bands(course, panel))
    trials = len(next(iter(courses.values())).fit.choices)
    names = [f"{kind.capitalize()} trials: {each.fit.verdict}" for kind, each in courses.items()]
    x = style.axis("Trials answered", range=[0, trials], showgrid=False, **({"dtick": 1} if trials < 8 else {}))
    y = style.axis("Probability (%)", range=[0, 100], tickvals=[0, 50, 100], showgrid=False)
    key = f"{strategies.key_of(_FAMILIES)}  {style.coloured('guessing', style.SOFT)}  each band is one observer"
    return style.figure(data, "Which observer is this simulated person?", key, **style.panels(names, 1, x, y, gap=0.12))


def one_trial(pair: Array, accounts: Sequence[Account], number: int, choice: int) -> Figure:
    """A row for each observer, with its closest account laid over each image."""
    middles = pair - strategies.centred(pair)
    reach = 1.3 * np.abs(pair - middles).max()
    data = []
    for panel, account in enumerate(accounts):
        colour, _ = strategies.look_of(account.family, _FAMILIES)
        traces = []
        for side, across in enumerate((-reach, reach)):
            shift = [across, 0] - middles[side, 0]
            chance = f"{account.chances[side]:.0%}"
            words = style.coloured(f"picks this {chance}", colour) if account.chances[side] > 0.5 else chance
            fit = account.fits[side]
            traces += [
                strategies.wire(pair[side] + shift, style.INK),
                strategies.wire(np.empty((0, 2)) if fit is None else fit + shift, style.faint(colour, 0.8), 3.5),
                style.labels([across], [-0.9 * reach], [words], style.SOFT, "bottom center"),
            ]
        data += style.on_panel(panel, traces)
    layout = strategies.drawing_panels(
        [each.name for each in accounts], 1, (-2 * reach, 2 * reach), (-1.3 * reach, reach)
    )
    title = f"Chosen trial {number}: she picked the {('left', 'right')[choice]} image"
    return style.figure(
        data,
        title,
        "plain: the two images  in colour: each observer's closest match",
        {"l": 8, "r": 8, "t": 58, "b": 8},
        **layout,
    )


def recovery(table: pd.DataFrame) -> Figure:
    """For each kind of trial, a row for each person and a column for each verdict."""
    verdicts = [*_FAMILIES, UNDECIDED]
    people = list(dict.fromkeys(table["person"]))
    rows = list(range(len(people)))
    data = []
    for panel, (_, of_kind) in enumerate(table.groupby("design", sort=False)):
        traces = []
        for column, verdict in enumerate(verdicts):
            colour, _ = strategies.look_of(verdict, _FAMILIES)
            percents = 100 * of_kind[verdict].to_numpy()
            shades = {
                "colorscale": [[0, style.faint(colour, 0.04)], [1, style.faint(colour, 0.75)]],
                "zmin": 0,
                "zmax": 100,
            }
            cells = {"type": "heatmap", "x": [column - 0.5, column + 0.5], "y": rows, "z": percents[:, None].tolist()}
            traces += [
                cells | shades | {"showscale": False, "hoverinfo": "skip", "xgap": 2, "ygap": 2},
                style.labels(np.full(len(rows), column), rows, [f"{each:.0f}" for each in percents], style.INK),
            ]
        data += style.on_panel(panel, traces)
    colours = [strategies.look_of(family, _FAMILIES)[0] for family in table["family"][: len(people)]]
    ticks = [style.coloured(style.plain(name), colour) for name, colour in zip(people, colours, strict=True)]
    plain: style.Spec = {"showgrid": False, "showline": False, "ticks": ""}
    x = style.axis("Verdict (?: undecided)", range=[-0.5, 2.5], tickvals=[0, 1, 2], ticktext=[*_FAMILIES, "?"], **plain)
    y = row_axis(ticks, **SMALL_NAMES, **plain)
    names = [kind.capitalize() for kind in dict.fromkeys(table["design"])]
    layout = style.panels(names, 2, x, y, height=22 * len(rows))
    key = f"of 100 simulated people of each kind  {strategies.key_of(_FAMILIES)}"
    return style.figure(data, "How often each person gets each verdict", key, {"l": 134}, **layout)


def _bands(course: Course, panel: int) -> list[Trace]:
    candidates = course.fit.candidates
    families = families_of(candidates)
    lower, upper = ([i for i, each in enumerate(candidates) if each.family == name] for name in families)
    names = [*(each.name for each in candidates), GUESSING]
    bands = []
    for members, family in ((lower, families[0]), ([len(candidates)], GUESSING), (upper[::-1], families[1])):
        colour, _ = strategies.look_of(family, families)
        for index in members:
            is_ideal = index in (lower[0], upper[0])
            opacity = 0.25 if family == GUESSING else 0.85 if is_ideal else 0.4 + 0.2 * (index % 2)
            bands.append(
                {
                    "type": "scatter",
                    "y": (100 * course.growth[index]).round(1).tolist(),
                    "mode": "none",
                    "stackgroup": str(panel),
                    "fillcolor": style.faint(colour, opacity),
                    "hoveron": "fills",
                    "hoverinfo": "text",
                    "text": style.plain(names[index]),
                }
            )
    return bands
