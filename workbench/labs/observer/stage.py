"""The prototype, the target and the distractor, side by side."""

from collections.abc import Callable

import numpy as np

from workbench.labs.wire_stage import ball_radius, show_wire
from workbench.numerics import Array
from workbench.plots import style
from workbench.widgets.stage import Stage
from workbench.wires.inspection import StagedTrial
from workbench.wires.views import angle_to_nearest
from workbench.wires.wire import Wire


class TrialStage(Stage):
    """``on_reshape`` is given the new prototype while one of its vertices is dragged."""

    def __init__(self, on_turn: Callable[[Array], None], on_reshape: Callable[[Wire], None]) -> None:
        super().__init__([style.PROTOTYPE, style.TARGET, style.DISTRACTOR], on_turn, self._move_vertex)
        self._on_reshape = on_reshape
        self._trial: StagedTrial | None = None
        self._reach = 0.0
        self._is_reshaping = False

    def show_trial(self, trial: StagedTrial, view: Array) -> None:
        """Send only what differs from the last."""
        wire = trial.task.wire
        if self._trial is None or self._trial.task.wire != wire:
            show_wire(self, 0, wire, wire.vertices)
            # The scale holds still under a dragged vertex.
            self._reach = self._reach if self._is_reshaping else 1.02 * wire.radius
        if self._trial is not trial:
            for bay, vertices in enumerate(trial.objects, 1):
                show_wire(self, bay, wire, vertices)
        self._trial = trial
        angle = angle_to_nearest(view, trial.task.learned_views)
        place = "A learned view" if angle < 0.5 else f"{angle:.0f}° from the nearest learned view"
        farthest = float(np.linalg.norm(trial.objects, axis=-1).max())
        extent = max(self._reach, farthest) + ball_radius(wire)
        self.frame(extent, ["Prototype", "Target", "Distractor"], wire.vertices, f"{place}. Drag to turn")
        self.turn_to(view)

    def _move_vertex(self, index: int, position: Array) -> None:
        assert self._trial is not None
        distance = max(float(np.linalg.norm(position)), 1e-12)
        try:
            reshaped = self._trial.task.wire.with_vertex(index, position * min(1, self._reach / distance))
        except ValueError:
            return  # It is exactly on another vertex, and the drag will move on.
        self._is_reshaping = True
        try:
            self._on_reshape(reshaped)
        finally:
            self._is_reshaping = False
