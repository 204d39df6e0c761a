"""The two-feature toy of Fig. 3: how many views it takes to draw a simple and a winding boundary."""

from dataclasses import dataclass

import numpy as np

from workbench import checks
from workbench.numerics import Array, log_sum_exp

VIEWS = 50
AXIS = np.linspace(0, 1, 60)
_NOISE_SD = 0.05


@dataclass(frozen=True, eq=False)
class ToyTask:
    """Two objects whose views are points in a square.

    Attributes
    ----------
    views
        (2, 50, 2). The first ``stored`` of each object are in memory.
    second
        The posterior of the second object from the stored views, on the grid of `AXIS`.
    correct
        The share of all 100 views that it names rightly.
    """

    views: Array
    stored: int
    second: Array
    correct: float


def toy_tasks(stored: int, seed: int) -> dict[str, ToyTask]:
    """Task A, which a straight line divides, and task B, which is a chequerboard."""
    checks.integer("toy_views", stored, 1, VIEWS)
    cells = np.indices((10, 10)).reshape(2, -1).T
    cells = cells[checks.generator(seed).permutation(len(cells))]
    blocks = np.digitize(cells, [3, 5, 7])
    is_second = {"A: a straight boundary": cells[:, 0] >= 5, "B: a winding one": blocks.sum(axis=1) % 2 == 1}
    centres = (cells + 0.5) / 10
    tasks = {}
    for name, second in is_second.items():
        views = np.array([centres[~second], centres[second]])
        tasks[name] = _task(views, stored)
    return tasks


def rows(tasks: dict[str, ToyTask]) -> list[dict[str, str | float]]:
    """The tasks as a table."""
    return [{"task": name, "stored": task.stored, "correct": task.correct} for name, task in tasks.items()]


def _task(views: Array, stored: int) -> ToyTask:
    def second(points: Array) -> Array:
        distances = ((points[..., None, None, :] - views[:, :stored]) ** 2).sum(axis=-1)
        logs = log_sum_exp(-distances / (2 * _NOISE_SD**2))
        return (1 + np.tanh((logs[..., 1] - logs[..., 0]) / 2)) / 2

    of_first, of_second = second(views)
    for_the_truth = np.array([1 - of_first, of_second])
    grid = np.stack(np.meshgrid(AXIS, AXIS), axis=-1)
    return ToyTask(views, stored, second(grid), correct=float(np.mean(for_the_truth > 0.5)))
