"""How fast and how often the fit gets a simulated person right, on wires that it was not tuned to."""

import itertools
import tempfile
import time
from pathlib import Path

import numpy as np

import workbench as wb
from benchmarks import row, seconds, within
from benchmarks.labs import step
from tests.outsiders import OUTSIDERS, STRANGERS, choices_of
from tests.run_tools import simulated_run
from workbench.course import class_task
from workbench.labs import StrategyLab
from workbench.simulation.fitting.evidence import Hypotheses
from workbench.wires.inquiry import WireInquiry
from workbench.wires.strategies import CANDIDATES

BUILT_IN = {each.name: each.observer for each in CANDIDATES if each.family == "2D"} | {"GRBF": wb.GRBF(1.0)}


def times(folder):
    tasks = [class_task(f"timed {number}") for number in range(4)]
    each_task = itertools.cycle(tasks)
    within("`choose_trials`, 60 trials", seconds(lambda: wb.choose_trials(next(each_task)), 3), 2)
    pairs = wb.choose_trials(tasks[0])
    seeds = itertools.count()  # A new seed, so that nothing is remembered.
    fit = seconds(lambda: wb.fit_observers(tasks[0], pairs, np.arange(60) % 2, seed=next(seeds)), 5)
    within("`fit_observers`, 60 trials", fit, 1)
    for task in ("strategy", "wires"):
        (folder / task).mkdir()
        for seed in range(30):
            simulated_run(folder / task, f"student {seed}", seed, task=task)
        start = time.process_time()
        wb.read_class(folder / task).strategies()
        within(f"Thirty files of the {task} test to verdicts, in CPU time", time.process_time() - start, 10)
    lab = StrategyLab(trials=120)
    for lab.tab in StrategyLab.tabs:
        within(
            f"Strategy lab, {lab.tab}: noise, at 120 trials", step(lab, "internal_sd", np.linspace(0.2, 2, 83), 10), 0.1
        )


def verdicts_on(task):
    """The two ideals' shares of right verdicts, and each 2D strategy's worst share of "3D"."""
    pairs = np.array(wb.choose_trials(task))
    hypotheses = Hypotheses(WireInquiry(task).chances(CANDIDATES, pairs, 0))
    rng = np.random.default_rng(0)

    def shares(observer, noise):
        return hypotheses.judged(choices_of(task, observer, pairs, noise, 200, rng)).shares(2)

    flat = BUILT_IN | OUTSIDERS | STRANGERS
    false = {name: max(shares(observer, noise)[0] for noise in (0.3, 0.9)) for name, observer in flat.items()}
    return {"3D/2D": shares(wb.Ideal3D2D(), 0.9)[0], "2D/2D": shares(wb.Ideal2D2D(), 0.9)[1]} | false


def verdicts(what, tasks):
    found = [verdicts_on(task) for task in tasks]
    for name in ("3D/2D", "2D/2D"):
        shares = [each[name] for each in found]
        measured = f"{np.mean(shares):.0%}, worst wire {min(shares):.0%}"
        row(f"{what}: {name} people at 0.9 cm are right", measured, "≥ 90%", min(shares) >= 0.9)
    for kind, names in (("built-in", BUILT_IN), ("other", OUTSIDERS), ("held-out", STRANGERS)):
        worst, name = max((each[name], name) for each in found for name in names)
        over = sum(each[name] > 0.05 for each in found for name in names)
        row(
            f"{what}: the worst of {len(names)} {kind} 2D strategies is called 3D",
            f"{worst:.1%}" + f" ({name}). Over 5% in {over} of {len(found) * len(names)} cases" * bool(over),
            "≤ 5%",
            worst <= 0.05,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        times(Path(scratch))
    verdicts("Twelve class wires", [class_task(f"new {number}") for number in range(12)])
    for kind in ("irregular", "symmetric"):
        verdicts(f"Six {kind} wires of equal segments", [wb.WireTask(wb.Wire.random(kind, 500 + i)) for i in range(6)])
