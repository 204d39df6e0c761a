"""From each object's evidence to the proportion correct, at every signal-to-noise ratio."""

import itertools
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.interpolate import CubicSpline

from workbench.complexity.design import Design
from workbench.complexity.evidence import LADDER, Evidence, log_add
from workbench.numerics import Array, kernel
from workbench.numerics.lanes import LANES, full, load, maximum, total, where

RULES = ("ideal", "nearest")
SNRS = np.geomspace(LADDER[0], LADDER[-1], 1852)
"""The ratios at which the proportion correct is kept, 1% apart."""
_REACH = 8


def accuracies(design: Design, evidence: Sequence[Evidence], views: Sequence[int]) -> Array:
    """Proportions correct, (rules, known or not, test sets, SNRS), given this many views of each object.

    For unknown views, the shown view's own template is left out of the observer's memory.
    """
    sets, trials = design.shown.shape
    count = len(evidence)
    truth, weights = np.zeros((2, sets, evidence[0].summed.shape[2]), np.float32)
    truth[:, :trials] = design.shown % count
    for k, shown in enumerate(design.shown % count):
        weights[k, :trials] = (design.priors / np.bincount(shown))[shown]
    found = np.empty((len(RULES), 2, sets, len(SNRS)), np.float32)
    logs = np.empty((sets, count, *evidence[0].summed.shape[1:]), np.float32)
    for rule, known in itertools.product(range(len(RULES)), (0, 1)):
        for index, parts in enumerate(evidence):
            is_shown = (truth == index)[:, None]
            others = parts[rule]
            logs[:, index] = np.where(is_shown, (log_add, np.maximum)[rule](others, 0), others) if known else others
            # The ideal rule averages over the stored views, and the nearest-neighbour rule ignores their number.
            stored = views[index] - is_shown * (1 - known) if rule == 0 else 1
            logs[:, index] += np.log(design.priors[index] / stored)
        found[rule, known] = _proportions(logs, truth, weights, *_spline())
    return found


def crossing(proportions: Array, criterion: float) -> Array:
    """The SNR at which curves (..., SNRS) reach a criterion, or NaN if they are not on both sides of it.

    It is placed by how much of the curve lies below the criterion, which a stray step cannot move far.
    """
    below = (proportions < criterion - 1e-6).sum(axis=-1)
    crosses = (proportions[..., 0] < criterion - 1e-6) & (proportions[..., -1] >= criterion - 1e-6)
    return np.where(crosses, SNRS[0] * (SNRS[1] / SNRS[0]) ** (below - 0.5), np.nan)


@cache
def _spline() -> tuple[Array, Array]:
    """A cubic spline in s as weights on the nearest rungs, and the first of those, for each of `SNRS`."""
    rungs = np.sqrt(LADDER)
    wanted = np.sqrt(SNRS)
    firsts = np.clip(np.searchsorted(rungs, wanted) - _REACH // 2, 0, len(rungs) - _REACH)
    weights = np.empty((len(wanted), _REACH), np.float32)
    for first in np.unique(firsts):
        weights[firsts == first] = CubicSpline(rungs[first : first + _REACH], np.eye(_REACH))(wanted[firsts == first])
    return weights, firsts


@kernel
def _proportions(logs: Array, truth: Array, weights: Array, spline: Array, firsts: Array) -> Array:
    sets, objects, rungs, trials = logs.shape
    found = np.zeros((sets, len(spline)))
    for k in range(sets):
        for snr in range(len(spline)):
            correct = full(logs, 0)
            for trial in range(0, trials, LANES):
                shown = load(truth, k * trials + trial)
                right = wrong = full(logs, -1e35)
                for index in range(objects):
                    value = full(logs, 0)
                    first = ((k * objects + index) * rungs + firsts[snr]) * trials + trial
                    for rung in range(_REACH):
                        value += spline[snr, rung] * load(logs, first + rung * trials)
                    other = (shown - index) * (shown - index) > 0.5
                    right = where(other, right, value)
                    wrong = where(other, maximum(wrong, value), wrong)
                correct += where(right > wrong, load(weights, k * trials + trial), 0)
            found[k, snr] = total(correct)
    return found
