"""The paper's designs, and ours beside them, as tables with a row for each object."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

from workbench import checks
from workbench.numerics.rotations import random_rotations
from workbench.psychophysics.efficiencies import efficiency
from workbench.simulation.protocols import Observer, Views
from workbench.simulation.sweeps import Sweep
from workbench.wires.best import best_2d, best_affine_for
from workbench.wires.noise import TARGET_SD
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.catalogue import BEST_2D, BEST_AFFINE
from workbench.wires.observers.catalogue import PAPER_AFFINE as PAPER_AFFINE
from workbench.wires.task import WireTask
from workbench.wires.views import CONDITIONS
from workbench.wires.wire import KINDS, Wire

PAPER_GAMMAS = tuple(round(g * TARGET_SD, 6) for g in (0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, *range(10, 101, 10)))
"""The paper's 17 values as standard deviations of the prior. Its closed form counts γ in units of σ."""
PAPER_COPIES = (1, 3, 5, 7, 9, 10, 11, 13, 15, 17, 19, 20, 40, 60, 80)
TURNS = tuple(range(0, 61, 5))
LEARNED_COUNTS = (1, 2, 3, 5, 8, 11, 20, 40, 100)
_TURN_AXES = 24

Tasks = Mapping[int, WireTask]
"""Tasks by a number, which gives each its own trials so that their errors average out."""


def random_wires(per_class: int, seed: int, allow_flat: bool = False) -> tuple[Wire, ...]:
    """Some wires of each of the four classes."""
    return tuple(Wire.random(kind, 1000 * seed + i, allow_flat=allow_flat) for kind in KINDS for i in range(per_class))


def task_seed(seed: int, number: int) -> int:
    """The seed of one numbered task's trials."""
    return 1000 * checks.integer("seed", seed, 0) + number


def thresholds(
    tasks: Tasks,
    observers: Mapping[str, Observer],
    trials: int,
    seed: int,
    views: Views = CONDITIONS,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """A `sweep` in which each task has its own trials, and `observer` holds the given names."""
    seeds = {number: task_seed(seed, number) for number in tasks}
    plan = Sweep(tasks, list(observers.values()), views, trials, seeds)
    table = plan.table([row for part in plan.run(executor) for row in part])
    return table.assign(observer=np.resize(list(observers), len(table)))


def affine_grid(
    tasks: Tasks,
    gammas: Sequence[float],
    copies: Sequence[int],
    trials: int,
    seed: int,
    views: Views = CONDITIONS,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """The affine ideal at every γ and m."""
    grid = {f"γ = {gamma:g}, m = {m}": AffineIdeal(gamma, m) for gamma in gammas for m in copies}
    return thresholds(tasks, grid, trials, seed, views, executor)


def with_best_marked(grid: pd.DataFrame, tasks: Tasks, views: str) -> pd.DataFrame:
    """An `affine_grid` of these tasks in one condition, with `is_best` for the setting that wins on other trials."""
    best = best_affine_for(tasks.values(), views)
    return grid.assign(is_best=(grid["gamma"] == best.gamma) & (grid["m"] == best.m))


def best_affine_thresholds(tasks: Tasks, trials: int, seed: int) -> pd.DataFrame:
    """`thresholds` for the affine ideal that does best on novel views of these tasks, on other trials."""
    return thresholds(tasks, {BEST_AFFINE: best_affine_for(tasks.values())}, trials, seed)


def best_2d_thresholds(tasks: Tasks, trials: int, seed: int) -> pd.DataFrame:
    """`thresholds` for the `best_2d` observer of these tasks, which is another in each condition."""
    best = {views: best_2d(tasks.values(), views) for views in CONDITIONS}
    tables = [thresholds(tasks, {BEST_2D: observer}, trials, seed, views) for views, observer in best.items()]
    return pd.concat(tables, ignore_index=True)


def turning_away(tasks: Tasks, observers: Mapping[str, Observer], trials: int, seed: int) -> pd.DataFrame:
    """Thresholds for views that are turned in depth by `turn` degrees from a learned one, in any direction."""
    directions = 2 * np.pi * np.arange(_TURN_AXES) / _TURN_AXES
    axes = np.c_[np.cos(directions), np.sin(directions), np.zeros(_TURN_AXES)]
    learned = next(iter(tasks.values())).learned_views
    views = {
        turn: (Rotation.from_rotvec(turn * axes, degrees=True).as_matrix()[:, None] @ learned).reshape(-1, 3, 3)
        for turn in TURNS
    }
    return thresholds(tasks, observers, trials, seed, views).rename(columns={"views": "turn"})


def learning_more(tasks: Tasks, observers: Mapping[str, Observer], trials: int, seed: int) -> pd.DataFrame:
    """Thresholds on novel views after `learned` random views. Each set holds the smaller ones."""
    views = {number: random_rotations(max(LEARNED_COUNTS), checks.generator(seed, number)) for number in tasks}
    tables = []
    for count in LEARNED_COUNTS:
        taught = {number: replace(task, learned_views=views[number][:count]) for number, task in tasks.items()}
        tables.append(thresholds(taught, observers, trials, seed, "novel").assign(learned=count))
    return pd.concat(tables, ignore_index=True)


def typed_thresholds(tasks: Tasks, by_kind: Mapping[str, Sequence[float | None]]) -> pd.DataFrame:
    """A person's learned and novel threshold for each class, as the table that `efficiencies` takes."""
    rows = [
        (number, views, value)
        for number, task in tasks.items()
        for views, value in zip(CONDITIONS, by_kind.get(task.wire.kind, (None, None)), strict=True)
        if value is not None
    ]
    return pd.DataFrame(rows, columns=["task", "views", "threshold"])


def efficiencies(models: pd.DataFrame, person: pd.DataFrame, target_sd: float) -> pd.DataFrame:
    """A person's efficiency against each model.

    Both tables are from `thresholds`; the person's needs only `task`, `views` and `threshold`.
    """
    keys = ["task", "views"]
    table = models.merge(person[[*keys, "threshold"]].rename(columns={"threshold": "person"}), on=keys)

    def of_pair(model: float, human: float) -> float:
        return np.nan if np.isnan(model + human) else efficiency(model, human, target_sd).value

    return table.assign(efficiency=list(map(of_pair, table["threshold"], table["person"])))


def summary(table: pd.DataFrame, by: Sequence[str], value: str = "threshold", geometric: bool = False) -> pd.DataFrame:
    """The `mean` over objects, and `low` and `high` one standard error away.

    If any object has no value, the mean has none: leaving it out would flatter the observer.
    """
    groups = (np.log(table[value]) if geometric else table[value]).groupby([table[name] for name in by], sort=False)
    mean = groups.mean().where(groups.count() == groups.size())
    error = groups.sem().fillna(0)
    found = pd.DataFrame({"mean": mean, "low": mean - error, "high": mean + error})
    return (np.exp(found) if geometric else found).reset_index()
