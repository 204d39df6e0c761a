"""Thresholds and sweeps against the NumPy baselines."""

import os
import signal
import tempfile
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

import workbench as wb
from benchmarks import duration, faster, in_new_process, memory, row, seconds, within
from benchmarks.baselines import affine_sweep, observers
from tests.twins import ScoresOnly
from workbench.wires import studies
from workbench.wires.wire import TEACHING_WIRE

TASK = wb.WireTask(TEACHING_WIRE)
VERTICES = TEACHING_WIRE.vertices.copy()


def affine():
    ours = seconds(lambda: wb.threshold(TASK, wb.AffineIdeal(0.254, 20)), 200)
    faster("Affine ideal, m = 20: a threshold", ours, seconds(lambda: affine_sweep.threshold(VERTICES, 0.254, 20)), 30)


def sweep():
    tasks = [wb.WireTask(wire) for wire in studies.random_wires(3, seed=0)]
    grid = [wb.AffineIdeal(gamma, m) for gamma in studies.PAPER_GAMMAS for m in studies.PAPER_COPIES]
    one, two = (seconds(partial(wb.sweep, tasks, grid, executor=ThreadPoolExecutor(n), progress=False)) for n in (1, 2))
    # The baseline's cost does not depend on γ, so one γ of one object and condition is timed and scaled up.
    baseline = (
        12 * 2 * 17 * seconds(lambda: [affine_sweep.threshold(VERTICES, 0.254, m) for m in affine_sweep.COPIES], 2)
    )
    faster("The paper's sweep, 6,120 thresholds", one, baseline, 150)
    row("The same on two cores", f"{duration(two)}, {one / two:.2f}× one core", "≥ 1.7×", one / two >= 1.7)
    fast, exact = (wb.sweep(tasks, each, progress=False).threshold for each in (grid, [ScoresOnly(o) for o in grid]))
    worst = np.abs(fast / exact - 1).max()
    row("Its worst difference from exact scores", f"{worst:.2%}", "≤ 0.5%", worst <= 0.005)


def learning_affine():
    """The baseline's affine score, a trial at a time, against a memory that grows through runs of 120."""
    learned = affine_sweep.learned_views(VERTICES)

    def score(vertices, images):
        memories = (np.concatenate([learned, images[i - i % 120 : i]]) for i in range(len(images)))
        return np.concatenate([affine_sweep.score(images[[i]], views, 2.54, 1) for i, views in enumerate(memories)])

    return score


def other_observers():
    def with_depth(vertices, images):
        return observers.ideal_3d3d(vertices, np.pad(images, [(0, 0), (0, 0), (0, 1)]))

    for observer, baseline in [
        (wb.Ideal2D2D(), observers.ideal_2d2d),
        (wb.AffineNearestNeighbor(), observers.affine_nearest_neighbor),
        (wb.GRBF(1.5), partial(observers.grbf, width=1.5)),
        (wb.RecognitionPolynomial(), observers.polynomial),
        (wb.LinearCombination(), observers.linear_combination),
        (wb.Ideal3D3D(), with_depth),
    ]:
        slow = seconds(partial(observers.threshold, baseline, VERTICES, "novel", N=2000), 1, warm=False)
        faster(observer.title, seconds(partial(wb.threshold, TASK, observer)), slow, 20, 0.01)
    for observer in (wb.NearestView(), wb.NoMemory(), wb.SimulatedPerson(), wb.Learning2D2D()):
        within(observer.title, seconds(partial(wb.threshold, TASK, observer), 15), 0.01)
    slow = seconds(partial(observers.threshold, learning_affine(), VERTICES, "novel", N=2000), 1, warm=False)
    faster("Affine ideal, learning", seconds(partial(wb.threshold, TASK, wb.Learning()), 15), slow, 20, 0.01)
    within("3D/2D ideal", seconds(lambda: wb.threshold(TASK, wb.Ideal3D2D())), 0.3)
    within("GRBF, learning", seconds(lambda: wb.threshold(TASK, wb.Learning(wb.GRBF()))), 1)
    for bend in (0, 0.3):
        vertices = np.outer(range(5), [5.08, 0, 0]) + np.random.default_rng(0).normal(0, bend, (5, 3))
        thin = partial(wb.threshold, wb.WireTask(wb.Wire(vertices), 0.025), wb.Ideal3D2D())
        within(f"3D/2D ideal at σ = 0.025, on a wire that is straight to {bend} cm", seconds(thin, 1), 1)
    for count in (500, 2000):
        task = wb.WireTask(TASK.wire, learned_views=Rotation.random(count, rng=0))
        within(
            f"GRBF, {count:,} views, searching for its width",
            seconds(partial(wb.threshold, task, wb.GRBF()), 1, False),
            1,
        )
    within("The same with its width given", seconds(partial(wb.threshold, task, wb.GRBF(1.1)), 1, False), 1)
    within("A sweep's threads stop after an interrupt", stopping(), 1)


def stopping():
    task = wb.WireTask(TASK.wire, 0.025)
    threading.Timer(0.5, lambda: os.kill(os.getpid(), signal.SIGINT)).start()
    start = time.perf_counter() + 0.5
    with warnings.catch_warnings(action="ignore"):
        wb.sweep([task] * 4, [wb.Ideal3D2D(), wb.AffineIdeal()], trials=10**6, progress=False)
    for thread in threading.enumerate():
        if thread.name.startswith("workbench"):
            thread.join()
    return time.perf_counter() - start


def large():
    task = wb.WireTask(wb.Wire.random(seed=7, n_vertices=20), learned_views=Rotation.random(100, rng=0))
    for observer in (wb.AffineIdeal(0.1, 20), wb.AffineNearestNeighbor(), wb.Ideal3D2D(), wb.RecognitionPolynomial()):
        row(f"20 vertices, 100 views: {observer.title}", duration(seconds(partial(wb.threshold, task, observer), 1)))
    took, peak = in_new_process(
        "from workbench import *; "
        "sweep(WireTask(Wire.random()), [AffineIdeal(0.1, 20), GRBF(1.5)], trials=10**6, progress=False)"
    )
    memory(f"Four thresholds of a million trials ({duration(took)})", peak, 500)


if __name__ == "__main__":
    for part in (affine, sweep, other_observers, large):
        part()
    with tempfile.TemporaryDirectory() as empty:
        cold = f"import os; os.environ['NUMBA_CACHE_DIR'] = {empty!r}; "
        first = cold + "from workbench import *; threshold(WireTask(Wire.random()), AffineIdeal())"
        row(
            "A first threshold in a new process: cold, then warm",
            ", ".join(duration(in_new_process(first)[0]) for _ in range(2)),
        )
        row(
            "`workbench warm`, after that",
            duration(in_new_process(cold + "from workbench.commands import cli; cli.main(['warm'])")[0]),
        )
    within("`import workbench`", in_new_process("import workbench")[0], 1)
    within(
        "`workbench --help`", in_new_process("from workbench.commands import cli; cli._parser().format_help()")[0], 0.5
    )
