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
from benchmarks import (
    check_agreement,
    differs,
    duration,
    faster,
    in_new_process,
    memory,
    on_two_cores,
    row,
    seconds,
    within,
)
from benchmarks.baselines import observers, wire_task
from tests.twins import ScoresOnly
from workbench.wires import studies
from workbench.wires.wire import TEACHING_WIRE

TASK = wb.WireTask(TEACHING_WIRE)
VERTICES = TEACHING_WIRE.vertices.copy()
SINGLE_PRECISION = "ours is in single precision"
# A baseline draws trials of its own. With this many, two thresholds differ by 1 or 2%.
MANY_TRIALS = 100_000
AFFINE_BASELINE = partial(observers.affine_ideal, gamma=0.254, m=20)
# Each observer with its baseline, the coordinates that it sees, and a note for its row.
OTHERS = [
    (wb.Ideal2D2D(), observers.ideal_2d2d, 2, SINGLE_PRECISION),
    (wb.AffineNearestNeighbor(), observers.affine_nearest_neighbor, 2, ""),
    (wb.GRBF(1.5), partial(observers.grbf, width=1.5), 2, ""),
    (wb.RecognitionPolynomial(), observers.recognition_polynomial, 2, ""),
    (wb.LinearCombination(), observers.linear_combination, 2, ""),
    (wb.Ideal3D3D(), observers.ideal_3d3d, 3, ""),
]


class Counted:
    """A scoring function that counts its calls. It also serves as an observer."""

    def __init__(self, score, sees_depth=False):
        self.sees_depth = sees_depth
        self.calls = 0
        self._score = score

    def score(self, *arguments):
        self.calls += 1
        return self._score(*arguments)


def check_scores(observer, score, task=TASK, dimensions=2):
    trials = wire_task.Trials(task.wire.vertices, dimensions=dimensions, count=500)
    stimuli = np.concatenate([trials.targets, trials.distractors(1)], axis=-1)
    expected = observer.score(task, stimuli.T)
    difference = np.ptp(score(stimuli) - expected)  # A constant changes no choice.
    check_agreement(f"Scores of {observer}", difference / expected.std(), 1e-6)


def check_threshold(observer, theirs):
    ours = wb.threshold(TASK, observer, trials=MANY_TRIALS).value
    check_agreement(f"Thresholds of {observer}", abs(theirs / ours - 1), 0.05)


def scorings(observer, score, dimensions):
    """How many times our search scores the trials, and how many times the baseline's does."""
    ours = Counted(observer.score, sees_depth=dimensions == 3)
    wb.threshold(TASK, ours)
    theirs = Counted(score)
    wire_task.threshold(theirs.score, wire_task.Trials(VERTICES, dimensions=dimensions))
    return ours.calls, theirs.calls


def baseline_threshold(baseline, dimensions=2, count=2000):
    trials = wire_task.Trials(VERTICES, dimensions=dimensions, count=count)
    return wire_task.threshold(baseline(VERTICES), trials)


def baseline_learning_threshold(count=2000):
    trials = wire_task.Trials(VERTICES, count=count)
    return wire_task.learning_threshold(observers.learning_affine_ideal(VERTICES), trials)


def baseline_sweep(vertices, grid):
    """One object's thresholds, in the order of our table."""
    found = []
    for views in ("learned", "novel"):
        trials = wire_task.Trials(vertices, views)
        found += [wire_task.threshold(observers.affine_ideal(vertices, each.gamma, each.m), trials) for each in grid]
    return np.array(found)


def same_jobs():
    counts = []
    for observer, baseline, dimensions, _ in [(wb.AffineIdeal(0.254, 20), AFFINE_BASELINE, 2, ""), *OTHERS]:
        score = baseline(VERTICES)
        check_scores(observer, score, dimensions=dimensions)
        check_threshold(observer, baseline_threshold(baseline, dimensions, MANY_TRIALS))
        counts.append(scorings(observer, score, dimensions))
    check_threshold(wb.Learning(), baseline_learning_threshold(MANY_TRIALS))
    ours, theirs = np.sum(counts, axis=0)
    what = f"Times that the trials are scored, for {len(counts)} observers' thresholds"
    row(what, f"{ours}, and the baselines {theirs}", note="ours also finds an interval")


def affine():
    ours = seconds(lambda: wb.threshold(TASK, wb.AffineIdeal(0.254, 20)), 200)
    slow = seconds(partial(baseline_threshold, AFFINE_BASELINE), 15)
    faster("Affine ideal, m = 20: a threshold", ours, slow, 30, note=SINGLE_PRECISION)


def sweep():
    tasks = [wb.WireTask(wire) for wire in studies.random_wires(3, seed=0)]
    grid = [wb.AffineIdeal(gamma, m) for gamma in studies.PAPER_GAMMAS for m in studies.PAPER_COPIES]
    one, two = (seconds(partial(wb.sweep, tasks, grid, executor=ThreadPoolExecutor(n), progress=False)) for n in (1, 2))
    start = time.perf_counter()
    baseline_thresholds = baseline_sweep(tasks[0].wire.vertices, grid)
    slow = len(tasks) * (time.perf_counter() - start)
    fast, exact = (wb.sweep(tasks, each, progress=False).threshold for each in (grid, [ScoresOnly(o) for o in grid]))
    for observer in grid:
        check_scores(observer, observers.affine_ideal(tasks[0].wire.vertices, observer.gamma, observer.m), tasks[0])
    # Two thresholds of 2,000 trials differ by about 7%.
    ratios = baseline_thresholds / fast[: len(baseline_thresholds)]
    check_agreement("The sweep's thresholds", np.abs(ratios - 1).max(), 0.25)
    note = f"{SINGLE_PRECISION}, and the baseline is scaled up from one of the {len(tasks)} objects"
    faster("The paper's sweep, 6,120 thresholds", one, slow, 150, note=note)
    on_two_cores(one, two, 1.7)
    differs("Its worst difference from exact scores", np.abs(fast / exact - 1).max(), 0.005)


def other_observers():
    for observer, baseline, dimensions, note in OTHERS:
        slow = seconds(partial(baseline_threshold, baseline, dimensions))
        faster(observer.title, seconds(partial(wb.threshold, TASK, observer)), slow, 20, 0.01, note)
    for observer in (wb.NearestView(), wb.NoMemory(), wb.SimulatedPerson(), wb.Learning2D2D()):
        within(observer.title, seconds(partial(wb.threshold, TASK, observer), 15), 0.01)
    slow = seconds(baseline_learning_threshold)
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
    for part in (same_jobs, affine, sweep, other_observers, large):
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
