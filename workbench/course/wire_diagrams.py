"""Diagrams of wires."""

import numpy as np
from scipy.spatial.transform import Rotation

import workbench as wb
from workbench import checks
from workbench.course.drawing import INK, Drawing
from workbench.numerics import Array
from workbench.plots import style
from workbench.simulation.protocols import Scorer
from workbench.wires.task import WireTask
from workbench.wires.wire import TEACHING_WIRE


def affine_fit() -> Drawing:
    """A template is stretched towards a novel view."""
    drawing = Drawing(215, "A stored view is stretched and sheared to fit a new one, and small gaps remain.")
    template = WireTask(TEACHING_WIRE).templates[0]
    image = _seen(TEACHING_WIRE.vertices, 50, 35)
    basis = np.column_stack([template, np.ones(len(template))])
    fit = basis @ np.linalg.lstsq(basis, image)[0]
    drawing.wire(template, 105, 85, 12, style.LEARNED)
    drawing.text(105, 198, "a stored view T", style.LEARNED)
    drawing.arrow((205, 110), (285, 110))
    drawing.text(245, 127, "stretch,\nshear, move")
    drawing.wire(fit, 380, 85, 12, style.LEARNED)
    drawing.text(380, 198, "AT + t", style.LEARNED)
    fitted = drawing.wire(fit, 630, 85, 12, style.LEARNED)
    seen = drawing.wire(image, 630, 85, 12, style.NOVEL)
    for gap in zip(fitted, seen, strict=True):
        drawing.line(gap, width=3)
    drawing.text(630, 181, "the image S", style.NOVEL)
    drawing.text(630, 198, "and the gaps that are left for noise")
    return drawing


def learned_views() -> Drawing:
    """All that a view-based observer has."""
    drawing = Drawing(215, "The eleven learned views of a wire, and one novel view of it.")
    for index, template in enumerate(WireTask(TEACHING_WIRE).templates):
        row, column = divmod(index + (index > 5), 6)
        drawing.wire(template, 125 + 88 * column, 52 + 105 * row, 5.2, style.LEARNED)
    drawing.text(2, 44, "learned:\nturned\nabout x", style.LEARNED, anchor="start")
    drawing.text(2, 157, "and about y", style.LEARNED, anchor="start")
    drawing.line([(625, 10), (625, 205)], style.SOFT, 1)
    drawing.wire(_seen(TEACHING_WIRE.vertices, 50, 35), 695, 95, 5.2, style.NOVEL)
    drawing.text(695, 160, "novel:\nany other view", style.NOVEL)
    return drawing


def virtual_view() -> Drawing:
    """One image of a symmetric wire is two views."""
    drawing = Drawing(205, "A symmetric wire, and one image of it numbered from each end.")
    arm = np.array([[-5.0, 3.0, 3.0], [-3.5, -3.0, -1.0]])
    vertices = np.concatenate([arm, np.zeros((1, 3)), arm[::-1] * [-1, 1, 1]])
    drawing.line([(120, 15), (120, 150)], style.SOFT, 1, is_dashed=True)
    image = _seen(vertices, 20, 40)
    panels = [
        (120, vertices[:, :2], 1, style.SOFT, "a symmetric wire,\nfrom the front"),
        (380, image, 1, style.LEARNED, "one view of it"),
        (630, image, -1, style.NOVEL, "numbered from the other end,\nit is another true view"),
    ]
    for x, points, step, colour, caption in panels:
        for number, vertex in enumerate(drawing.wire(points, x, 85, 15, colour)[::step], 1):
            drawing.text(vertex[0] + 13, vertex[1] + 5, str(number))
        drawing.text(x, 175, caption, INK if colour == style.SOFT else colour)
    return drawing


def telling_trial() -> Drawing:
    """Two observers' picks on a trial that tells them apart, and on one that does not."""
    drawing = Drawing(235, "Two observers agree on one trial, and disagree on a true view against a bent template.")
    task = WireTask(TEACHING_WIRE)
    rng = checks.generator(1)
    learned = task.templates[1]
    pairs = {
        "They agree, so her choice tells nothing": [learned, learned + rng.normal(0, 1.5, learned.shape)],
        "They disagree, so her choice tells": [
            _seen(TEACHING_WIRE.vertices, 50, 35),
            learned + rng.normal(0, 0.4, learned.shape),
        ],
    }
    names = [("a learned view", "a distorted one"), ("a true novel view", "a learned one, bent")]
    observers: dict[str, Scorer] = {"3D": wb.Ideal3D2D(), "2D": wb.Ideal2D2D()}
    for left, (heading, pair), captions in zip((0, 390), pairs.items(), names, strict=True):
        drawing.text(left + 185, 12, heading, size=15)
        for side, (image, caption) in enumerate(zip(pair, captions, strict=True)):
            drawing.wire(image, left + 95 + 180 * side, 95, 9)
            drawing.text(left + 95 + 180 * side, 172, caption)
        for row, (name, observer) in enumerate(observers.items()):
            pick = int(np.argmax(observer.score(task, np.array(pair))))
            drawing.text(left + 95 + 180 * pick, 198 + 20 * row, f"▲ {name} picks this", style.SERIES[1 + row][0])
    drawing.line([(380, 5), (380, 228)], style.SOFT, 1)
    return drawing


def _seen(vertices: Array, about_x: float, about_y: float) -> Array:
    return Rotation.from_euler("xy", [about_x, about_y], degrees=True).apply(np.array(vertices))[:, :2]
