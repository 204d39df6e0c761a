"""Filling numba's cache ahead of a class."""

import workbench as wb
from workbench.complexity.design import Design, Objects, Settings
from workbench.complexity.live import Memory
from workbench.wires.observers.protocol import explanation
from workbench.wires.studies import OBSERVERS


def compile_kernels() -> None:
    """Run every kernel once, in each precision that it is used in."""
    for target_sd in (0.254, 0.01):
        task = wb.WireTask(wb.Wire.random(), target_sd)
        for observer in OBSERVERS.values():
            wb.threshold(task, observer, trials=20)
            wb.proportion_correct(task, observer, [1], trials=20)
            explanation(task, observer, task.wire.vertices)
    objects = wb.object_set("wires")
    wb.view_complexity(objects, max_views=64, progress=False)
    Memory(Design(Objects(objects), Settings()))
