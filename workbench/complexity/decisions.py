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
from workbench.numerics.template_sums import LOG_ZERO

RULES = ("ideal", "nearest")
SNRS = np.geomspace(LADDER[0], LADDER[-1], 1852)
"""The ratios at which the proportion correct is kept, 1% apart."""
_REACH = 8
"""The number of rungs that each ratio is interpolated from."""
_ROUNDING = 1e-6
"""A proportion this near the criterion has reached it."""


def accuracies(design: Design, evidence: Sequence[Evidence], views: Sequence[int]) -> Array:
    """Proportions correct, (rules, known or not, test sets, SNRS), given this many views of each object.

    For unknown views, the shown view's own template is left out of the observer's memory. With a focus, only that
    object's is, since the others' views are not what is being measured.
    """
    sets, trials = design.shown.shape
    count = len(evidence)
    shown_objects = design.shown % count
    padded_trials = evidence[0].summed.shape[2]
    truth = np.zeros((sets, padded_trials), np.float32)
    truth[:, :trials] = shown_objects
    weights = np.zeros((sets, padded_trials), np.float32)
    for k, shown in enumerate(shown_objects):
        weight_of_object = design.priors / np.bincount(shown)
        weights[k, :trials] = weight_of_object[shown]

    spline, firsts = _spline()
    found = np.empty((len(RULES), 2, sets, len(SNRS)), np.float32)
    logs = np.empty((sets, count, len(LADDER), padded_trials), np.float32)
    for rule, known in itertools.product(RULES, (False, True)):
        for index, of_object in enumerate(evidence):
            is_shown = (truth == index)[:, None]
            is_known = known or design.settings.focus not in (None, index)
            logs[:, index] = _log_evidence(of_object, rule, is_known, is_shown)
            # The ideal rule averages over the stored views, and the nearest-neighbour rule ignores their number.
            left_out = is_shown * (0 if is_known else 1)
            stored = views[index] - left_out if rule == "ideal" else 1
            logs[:, index] += np.log(design.priors[index] / stored)
        found[RULES.index(rule), int(known)] = _proportions(logs, truth, weights, spline, firsts)
    return found


def _log_evidence(evidence: Evidence, rule: str, known: bool, is_shown: Array) -> Array:
    """One object's evidence under a rule. A known view adds its own template, whose term is 0."""
    others = evidence.summed if rule == "ideal" else evidence.best
    if not known:
        return others
    with_own = log_add(others, 0) if rule == "ideal" else np.maximum(others, 0)
    return np.where(is_shown, with_own, others)


def crossing(proportions: Array, criterion: float) -> Array:
    """The SNR at which curves (..., SNRS) reach a criterion, or NaN if they are not on both sides of it.

    It is placed by how much of the curve lies below the criterion, which a stray step cannot move far.
    """
    goal = criterion - _ROUNDING
    steps_below = (proportions < goal).sum(axis=-1)
    crosses = (proportions[..., 0] < goal) & (proportions[..., -1] >= goal)
    step = SNRS[1] / SNRS[0]
    return np.where(crosses, SNRS[0] * step ** (steps_below - 0.5), np.nan)


@cache
def _spline() -> tuple[Array, Array]:
    """A cubic spline in s as weights on the nearest rungs, and the first of those, for each of `SNRS`."""
    rungs = np.sqrt(LADDER)
    wanted = np.sqrt(SNRS)
    firsts = np.clip(np.searchsorted(rungs, wanted) - _REACH // 2, 0, len(rungs) - _REACH)
    weights = np.empty((len(wanted), _REACH), np.float32)
    for first in np.unique(firsts):
        basis = CubicSpline(rungs[first : first + _REACH], np.eye(_REACH))
        starts_here = firsts == first
        weights[starts_here] = basis(wanted[starts_here])
    return weights, firsts


@kernel
def _proportions(logs: Array, truth: Array, weights: Array, spline: Array, firsts: Array) -> Array:
    """The weighted share of trials on which the shown object has the most evidence, (test sets, SNRS)."""
    sets, objects, rungs, trials = logs.shape
    found = np.zeros((sets, len(spline)))
    for k in range(sets):
        for snr in range(len(spline)):
            correct = full(logs, 0)
            for trial in range(0, trials, LANES):
                shown = load(truth, k * trials + trial)
                right = wrong = full(logs, LOG_ZERO)
                for index in range(objects):
                    value = full(logs, 0)
                    first = ((k * objects + index) * rungs + firsts[snr]) * trials + trial
                    for rung in range(_REACH):
                        value += spline[snr, rung] * load(logs, first + rung * trials)
                    is_other = (shown - index) * (shown - index) > 0.5
                    right = where(is_other, right, value)
                    wrong = where(is_other, maximum(wrong, value), wrong)
                correct += where(right > wrong, load(weights, k * trials + trial), 0)
            found[k, snr] = total(correct)
    return found
