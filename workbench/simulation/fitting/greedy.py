"""Picking, one at a time, the trials that tell observers apart.

The chance of mistaking one observer for another is at most the product over trials of their Bhattacharyya overlaps,
Σ √(p q). Each pick lowers the sum of those bounds, so the pairs that are still confused count most.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from workbench.numerics import Array

_LAPSES = 0.04
_DECOY_WEIGHT = 0.35
_DECOY_RATE = 0.5
"""A decoy's weight grows by e to this power with each trial on which it passes."""
_PACE = 0.085
"""The fall of the worst log bound with each trial that gives a verdict in about sixty."""
_LEEWAY = (-0.7, 1.0)
"""In logs, how much less weight the decoys may get while the picks are behind that pace, and how much more if ahead."""


class Rivals(NamedTuple):
    """Two models to tell apart, by their indices, and how much evidence they need relative to other pairs."""

    first: int
    second: int
    demand: float = 1


class Pool(NamedTuple):
    """Trials to pick from.

    Attributes
    ----------
    chances
        Of each alternative, (models, trials, alternatives). A model is an observer at one noise.
    rivals
        The pairs of models that the trials are for.
    parts
        What each trial is made of, (trials, k). Nothing is used twice.
    decoys
        For some further observers, 1 where one passes for the family that it must not be taken for, and 0 where
        it does not, (decoys, trials). Picks keep each one's share low.
    least_share
        A share this low is avoided as much as one of a half.
    """

    chances: Array
    rivals: Sequence[Rivals]
    parts: Array
    decoys: Array | None = None
    least_share: float = 0


def most_telling(pool: Pool, count: int) -> Array:
    """The indices of the trials, in an order whose every start is a good design too."""
    overlaps = overlaps_of(pool.chances, pool.rivals)
    overlaps **= np.array([[1 / each.demand] for each in pool.rivals], np.float32)
    decoys = np.asarray(np.zeros((1, len(pool.parts))) if pool.decoys is None else pool.decoys, np.float32)
    log_bounds = np.zeros(len(overlaps), np.float32)
    passes = np.zeros(len(decoys), np.float32)
    is_used = np.zeros(pool.parts.max() + 1, bool)
    is_spent = np.zeros(len(pool.parts), bool)
    picks = []
    for done in range(count):
        mirrored = done * (0.5 + pool.least_share) - passes
        surpluses, shortfalls = softmax(_DECOY_RATE * np.array([passes, mirrored]))
        lead = -log_bounds.max() - _PACE * done
        decoy_weight = _DECOY_WEIGHT * np.exp(np.clip(2 * lead, *_LEEWAY))
        costs = softmax(log_bounds) @ overlaps + decoy_weight * (surpluses - shortfalls) @ decoys
        pick = int(np.where(is_spent, np.inf, costs).argmin())
        picks.append(pick)
        log_bounds += np.log(overlaps[:, pick])
        passes += decoys[:, pick]
        is_used[pool.parts[pick]] = True
        is_spent = np.logical_or.reduce([is_used[part] for part in pool.parts.T])
    return np.array(picks)


def overlaps_of(chances: Array, rivals: Sequence[Rivals]) -> Array:
    """For each pair of models and each trial, 1 if they choose alike, and less the more they differ."""
    with_lapses = (1 - _LAPSES) * chances + _LAPSES / chances.shape[-1]
    roots = np.sqrt(with_lapses.transpose(0, 2, 1), dtype=np.float32, order="C")
    return np.array([(roots[each.first] * roots[each.second]).sum(axis=0) for each in rivals])
