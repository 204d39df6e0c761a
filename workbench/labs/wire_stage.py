"""Wires on a stage."""

from workbench.numerics import Array
from workbench.rendering.ball_and_rod import ball_and_rod
from workbench.widgets.stage import Stage
from workbench.wires.wire import BALL_RADIUS, SEGMENT_LENGTH, Wire


def ball_radius(prototype: Wire) -> float:
    """How thick a wire and its copies are drawn, in cm."""
    return max(BALL_RADIUS * prototype.segment_length / SEGMENT_LENGTH, prototype.radius / 30)


def show_wire(stage: Stage, bay: int, prototype: Wire, vertices: Array) -> None:
    """Draw vertices in a bay, in the manner and at the thickness of their prototype."""
    radius = ball_radius(prototype)
    rod_radius = 0.5 * radius if prototype.has_rods else 0
    stage.put(bay, *ball_and_rod(vertices, radius, rod_radius))
