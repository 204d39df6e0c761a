"""Psychometric fits against psignifit, a class's files, and the remaining public functions."""

import itertools
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psignifit
from scipy.spatial.transform import Rotation

import workbench as wb
from benchmarks import check_agreement, costs, duration, faster, in_new_process, row, seconds, within
from tests.run_tools import simulated_run


def fits():
    rng = np.random.default_rng(0)
    for trials, levels in ((120, 12), (120, 120)):
        shown = rng.uniform(0.2, 3, levels).repeat(trials // levels)
        correct = rng.random(trials) < 0.99 - 0.49 * np.exp(-((shown / 1.2) ** 2.5))
        distinct, group = np.unique(shown, return_inverse=True)
        data = np.c_[distinct, np.bincount(group, correct), np.bincount(group)]
        with warnings.catch_warnings(action="ignore"):
            peer_fit = partial(psignifit.psignifit, data, experiment_type="2AFC")
            peer = seconds(peer_fit, 1)
            peer_threshold, _ = peer_fit().threshold(0.75)
        ours = seconds(lambda shown=shown, correct=correct: wb.fit_psychometric(shown, correct, "normal").threshold())
        found = wb.fit_psychometric(shown, correct, "normal").threshold(0.75)
        low, high = found.interval
        check_agreement(
            "Thresholds, as a share of our interval", abs(peer_threshold - found.value) / (high - low), 0.25
        )
        what = f"A fit with its interval, {trials} trials at {levels} levels"
        faster(what, ours, peer, 20, note="psignifit, which also fits overdispersion")
    shown = rng.uniform(0.2, 3, 10**6)
    row(
        "A fit to a million trials",
        duration(seconds(lambda: wb.fit_psychometric(shown, rng.random(10**6) < 0.5 + shown / 7), 1)),
    )


def classes(folder):
    def to_plots(students):
        """In a new kernel that has done its imports, as when the files are dropped on an empty lab."""
        files = folder / str(students)
        files.mkdir()
        for seed in range(students):
            simulated_run(files, f"student {seed}", seed)
        code = f"""
import time
from workbench.labs import ClassResults
lab = ClassResults(tab="By person")
lab.wait()
start = time.perf_counter()
lab.paths = {str(files)!r}
lab.wait()
assert not lab.error
open({str(folder / "time")!r}, "w").write(str(time.perf_counter() - start))
"""
        in_new_process(code)
        return float((folder / "time").read_text())

    thirty = to_plots(30)
    three_hundred = to_plots(300)
    within("Thirty files to the class's efficiencies", thirty, 3)
    costs("300 files", three_hundred, thirty, "thirty", 10)


def the_rest():
    task = wb.WireTask(wb.Wire.random(seed=3, n_vertices=20), learned_views=Rotation.random(100, rng=0))
    head = wb.named_object("synthetic head 2")
    views = Rotation.random(1000, rng=0)
    noisy = task.templates[:3] + np.random.default_rng(0).normal(0, 0.1, (3, 20, 2))
    design = pd.DataFrame(itertools.product(range(300), range(4), range(2)), columns=["who", "a", "b"])
    design["y"] = np.random.default_rng(0).normal(size=len(design))
    for what, call in {
        "`Wire.random`, 50 vertices": lambda: wb.Wire.random(n_vertices=50),
        "`staircase`, 20 vertices and 100 views": lambda: wb.staircase(task, wb.AffineIdeal(0.1, 20)),
        "`recover_wire`, the same": lambda: wb.recover_wire(task.templates),
        "`three_view_test`, noisy images of the same": lambda: wb.three_view_test(*noisy, 0.1),
        "`render`, 1,000 views of a head at 256×256": lambda: wb.render(head, views, 256),
        "`repeated_measures_anova`, 300 subjects in 4 × 2 cells": lambda: wb.repeated_measures_anova(
            design, "y", "who", ["a", "b"]
        ),
        "`ShadowInference`, with noise": lambda: wb.ShadowInference(noise_sd=0.3).depth.median,
    }.items():
        row(what, duration(seconds(call, 3)))
    for command in (["key", "demo"], ["reproduce", "shadows"], ["reproduce", "wires"], ["reproduce", "complexity"]):
        row(
            f"`workbench {' '.join(command)}`",
            duration(in_new_process(f"from workbench.commands import cli; cli.main({command})")[0]),
        )


if __name__ == "__main__":
    fits()
    with tempfile.TemporaryDirectory() as scratch:
        classes(Path(scratch))
    the_rest()
