"""Compiling the kernels ahead of a class, in the order in which the course needs them."""

import workbench as wb


def compile_scores() -> None:
    """What the first lab's stage waits for. It shares little with the thresholds, so another core can take it."""
    task = wb.WireTask(wb.Wire.random())
    wb.AffineIdeal().score(task, task.templates)


def compile_kernels() -> None:
    """Run every kernel once, in each precision that it is used in."""
    wb.threshold(wb.WireTask(wb.Wire.random()), wb.AffineIdeal(), trials=20)
    _compile_observers()
    wb.threshold(wb.ImageTask(wb.letters("AB", size=16)), wb.PixelIdeal(), trials=20)
    _compile_complexity()


# These import for themselves, so that the first lab's kernels do not wait for pandas and trimesh.
def _compile_observers() -> None:
    from workbench.wires.observers.catalogue import OBSERVERS
    from workbench.wires.observers.protocol import explanation

    for target_sd in (0.254, 0.01):
        task = wb.WireTask(wb.Wire.random(), target_sd)
        for observer in OBSERVERS.values():
            wb.threshold(task, observer, trials=20)
            wb.proportion_correct(task, observer, [1], trials=20)
            explanation(task, observer, task.wire.vertices)
    task = wb.WireTask(wb.Wire.random(seed=1))
    wb.fit_observers(task, wb.choose_trials(task, 10), [0] * 10)


def _compile_complexity() -> None:
    from workbench.complexity.design import Design, Objects
    from workbench.complexity.live import Memory
    from workbench.complexity.settings import Settings

    objects = wb.object_set("wires")
    wb.view_complexity(objects, max_views=64, progress=False)
    Memory(Design(Objects(objects), Settings()))
