"""What is particular to an observer of wires, beyond `workbench.simulation.protocols`.

Its ``score(task, images)`` maps (..., n, 2) to (...). It may add:

``sees_depth = True``
    It is given stimuli of shape (..., n, 3).
``explain(task, image)``
    An `Explanation` of one score, for the labs.
``judge(trials)``
    A faster route to the number of trials that it gets right, as a function of the distractor's noise.
``search_curves(observers, trials, search)``
    A faster route to the whole threshold search, for several observers of its class.
``score_knowing(task, images, known)``
    A faster route for `Learning`: each image's score against its first ``known`` templates.

A subclass that changes ``score`` does not inherit the last four, which would describe its parent.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from workbench.numerics import Array
from workbench.simulation import asking
from workbench.simulation.observers import offered
from workbench.simulation.protocols import Observer

if TYPE_CHECKING:
    from workbench.wires.task import WireTask


@dataclass(frozen=True, eq=False)
class Explanation:
    """How an observer accounts for one image.

    Parameters
    ----------
    weights
        Each template's share of the evidence, (k,), summing to 1; None if it compares no templates.
    fit
        The noiseless image, (n, 2) in cm, that it finds closest; None if it fits nothing.
    note
        What the weights and the fit are, in a few words.
    """

    weights: Array | None = None
    fit: Array | None = None
    note: str = ""


def dimensions(observer: Observer) -> int:
    """How many coordinates of each vertex it sees."""
    return 3 if getattr(observer, "sees_depth", False) else 2


def scores(task: "WireTask", observer: Observer, stimuli: Array) -> Array:
    """Its checked scores of stimuli (..., n, 2 or 3). Depth is hidden from it unless it sees depth."""
    flat = stimuli.reshape(-1, *stimuli.shape[-2:])
    seen = np.array(flat[..., : dimensions(observer)])
    return asking.score_each(task, observer, seen).reshape(stimuli.shape[:-2])


def explanation(task: "WireTask", observer: Observer, stimulus: Array) -> Explanation:
    """Its account of one stimulus, which is empty if it offers none."""
    explain = offered(observer, "explain")
    if explain is None:
        return Explanation(note="This observer gives no account of its scores.")
    return asking.call(observer, "explain", explain, task, np.array(stimulus[:, : dimensions(observer)]))
