"""Diagrams of arguments."""

import numpy as np
from scipy.special import ndtr, ndtri

import workbench as wb
from workbench.course.drawing import INK, Drawing
from workbench.plots import style
from workbench.wires.task import WireTask
from workbench.wires.wire import TEACHING_WIRE

_PERSON = style.SERIES[1][0]


def summing_out() -> Drawing:
    """The best single cell is in one row, and the larger sum in the other."""
    drawing = Drawing(190, "Object A has the likeliest single view, and object B the larger sum over all views.")
    joint = {"Object A": [1, 1, 1, 30, 1, 1, 1, 1], "Object B": [2, 7, 12, 14, 13, 9, 4, 2]}
    drawing.text(350, 12, "generic: the view, which nobody asked for", style.SOFT)
    drawing.text(52, 12, "explicit", style.SOFT)
    drawing.text(690, 12, "the sum", style.SOFT)
    for row, (name, shares) in enumerate(joint.items()):
        top = 28 + 62 * row
        drawing.text(52, top + 28, name, size=16)
        for column, share in enumerate(shares):
            drawing.box(110 + 60 * column, top, 57, 58, _PERSON, 0.06 + share / 36)
            drawing.text(138 + 60 * column, top + 29, f"{share}%")
        drawing.arrow((600, top + 29), (645, top + 29))
        drawing.text(690, top + 29, f"{sum(shares)}%", size=20)
    drawing.text(380, 172, "A made-up posterior. A has the likeliest single cell, but B is the likelier object.")
    return drawing


def efficiency() -> Drawing:
    """Two curves, and the ratio of their thresholds."""
    drawing = Drawing(235, "A person's psychometric curve lies to the right of the ideal's, by a factor of five.")
    snrs = np.geomspace(0.03, 100, 80)
    at_threshold = 2 * ndtri(0.75) ** 2

    def place(snr: np.ndarray | float, correct: np.ndarray | float) -> np.ndarray:
        return np.stack(np.broadcast_arrays(320 + 165 * np.log10(snr), 185 - 340 * (correct - 0.5)), axis=-1)

    drawing.line([(65, 10), (65, 185), (660, 185)], style.SOFT, 1)
    for correct in (0.5, 0.75, 1):
        drawing.text(58, place(1, correct)[1], f"{correct:.0%}", anchor="end")
    for tick in (0.1, 1, 10, 100):
        drawing.text(place(tick, 0.5)[0], 198, f"{tick:g}")
    drawing.text(360, 222, "signal-to-noise ratio (log axis), against the proportion correct in two intervals")
    for factor, colour in ((1, INK), (5, _PERSON)):
        drawing.line(place(snrs, ndtr(np.sqrt(snrs / factor / 2))), colour, 2.5)
        drawing.line(place(factor * at_threshold, np.array([0.75, 0.5])), colour, 1, is_dashed=True)
    drawing.arrow(place(at_threshold, 0.75), place(5 * at_threshold, 0.75))
    drawing.text(385, 86, "× 5")
    drawing.text(340, 50, "the ideal", size=16)
    drawing.text(485, 100, "a person who needs five\ntimes as much has an\nefficiency of 20%", _PERSON, 15, "start")
    return drawing


def internal_noise() -> Drawing:
    """One internal noise, beside a small threshold and a large one."""
    drawing = Drawing(165, "The same internal noise is most of a learned threshold, and little of a novel one.")
    task = WireTask(TEACHING_WIRE)
    noise = 0.25
    needs = {views: task.signal(wb.threshold(task, wb.AffineIdeal(), views).value) for views in ("learned", "novel")}
    scale = 500 / (max(needs.values()) + noise)
    drawing.text(380, 12, "Coloured: what the model needs, Δ. Grey: a person's internal noise N, the same on both.")
    for row, (views, need) in enumerate(needs.items()):
        top = 36 + 62 * row
        colour = style.CONDITION_COLOURS[views]
        drawing.text(72, top + 22, views, colour, 16, "end")
        drawing.box(82, top, scale * need, 44, colour)
        drawing.box(82 + scale * need, top, scale * noise, 44, style.SOFT, 0.45)
        drawing.text(82 + scale * (need + noise / 2), top + 22, "N")
        words = f"Δ/(Δ + N) = {need / (need + noise):.0%}"
        drawing.text(94 + scale * (need + noise), top + 22, words, size=16, anchor="start")
    return drawing


def shadow() -> Drawing:
    """From the side: two scenes with one image."""
    drawing = Drawing(250, "A near square under a low light and a far one under a high light cast the same shadow.")
    ground = 205
    edge = 330
    shadow_edge = 420
    drawing.line([(110, ground), (620, ground)], style.SOFT, 2)
    drawing.text(630, ground, "the background", style.SOFT, anchor="start")
    drawing.box(shadow_edge - 70, ground - 3, 70, 7)
    for depth, colour, name in ((40, style.SERIES[2][0], "near, slanting light"), (125, _PERSON, "far, steep light")):
        corner = np.array([edge, ground - depth])
        ray = corner - [shadow_edge, ground]
        lamp = corner + ray / np.linalg.norm(ray) * (150 if depth < 90 else 75)
        drawing.box(edge - 70, ground - depth - 3, 70, 6, colour)
        drawing.line([lamp, (shadow_edge, ground)], colour, 1.5, is_dashed=True)
        drawing.dot(lamp[0], lamp[1], 9, colour)
        drawing.text(lamp[0] - 16, lamp[1], name, colour, anchor="end")
    drawing.line([(edge, 20), (edge, ground + 30)], style.SOFT, 1)
    drawing.text(edge - 9, 52, "θ", _PERSON, 16)
    drawing.text(edge + 10, 20, "the line of sight", style.SOFT, anchor="start")
    drawing.arrow((edge, ground + 22), (shadow_edge, ground + 22))
    drawing.text(shadow_edge + 8, ground + 22, "x: the shadow's displacement, which you see", anchor="start")
    drawing.arrow((470, ground), (470, ground - 125), _PERSON)
    drawing.text(480, ground - 85, "z: the square's depth,\nwhich you want", _PERSON, anchor="start")
    return drawing
