"""From each object's evidence to the proportion correct, at every signal-to-noise ratio.

The ideal observer's posterior is calibrated: of the trials on which an answer has a posterior of p, a share p are
right. So the mean posterior of a rule's answers estimates its accuracy, with an eighth of the variance of a count.
The paper counts, and the pooled method averages posteriors.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from workbench.complexity.design import Design
from workbench.complexity.evidence import LADDER, Evidence
from workbench.numerics import Array, inlined, kernel
from workbench.numerics.lanes import LANES, Lanes, full, load, maximum, store, total, where
from workbench.numerics.special import exp
from workbench.numerics.template_sums import LOG_ZERO

RULES = ("ideal", "nearest")
SNRS = np.geomspace(0.01, 1e6, 927)
"""The ratios at which the proportion correct is kept, 2% apart."""
_IDEAL, _NEAREST = range(2)
_UNKNOWN, _KNOWN = range(2)
_REACH = 4
"""The number of rungs that each ratio is interpolated from."""
_SMOOTHED_STEPS = 9
_ROUNDING = 1e-6
"""A proportion this near the criterion has reached it."""
_TIES = (3e-4, 1e-7)
"""For each rule, scores this near each other are equal but for rounding. Only the ideal's go through exp."""


class _Trials(NamedTuple):
    """Each is (test sets, padded trials)."""

    shown: Array
    weights: Array
    is_varied: Array
    """Whether the shown object is one whose views can be unknown."""


def accuracies(design: Design, evidence: Sequence[Evidence], views: Sequence[int]) -> Array:
    """Proportions correct, (rules, known or not, test sets, SNRS), given this many views of each object.

    For unknown views, the shown view's own template is left out of the observer's memory. With a focus, only that
    object's is, since the others' views are not what is being measured.
    """
    shown = design.shown % len(evidence)
    weights = [(design.priors / np.bincount(objects))[objects] for objects in shown]
    is_varied = np.ones_like(shown) if design.settings.focus is None else shown == design.settings.focus
    padding = ((0, 0), (0, evidence[0].summed.shape[2] - shown.shape[1]))
    trials = _Trials(*(np.pad(each, padding).astype(np.float32) for each in (shown, weights, is_varied)))
    stored = np.array(views)
    # The ideal rule averages over the stored views, and the nearest-neighbour rule ignores their number.
    log_priors = np.log([design.priors / stored, design.priors / (stored - 1), design.priors]).astype(np.float32)
    return _proportions(np.array(evidence), trials, log_priors, *_interpolation(), design.settings.is_pooled)


def crossing(proportions: Array, criterion: float) -> Array:
    """The SNR at which curves (..., SNRS) reach a criterion, or NaN if they are not on both sides of it.

    It is placed by how much of the curve lies below the criterion, which a stray step cannot move far.
    """
    margins = proportions - (criterion - _ROUNDING)
    crosses = (margins[..., 0] < 0) & (margins[..., -1] >= 0)
    return np.where(crosses, SNRS[0] * (SNRS[1] / SNRS[0]) ** below_zero(margins).sum(axis=-1), np.nan)


def pooled_crossing(proportions: Array, criterion: float) -> Array:
    """The same for the mean of test sets, (..., test sets, SNRS).

    Counted trials make it ragged, and where it is shallow one of them could move the crossing by several steps.
    So it is averaged over SNRs within 8%, which moves a smooth curve's by under 0.1%.
    """
    mean = proportions.mean(axis=-2, dtype=float)
    return crossing(uniform_filter1d(mean, _SMOOTHED_STEPS, mode="nearest"), criterion)


def below_zero(values: Array) -> Array:
    """The share of each step between neighbours, along the last axis, in which a straight line is negative."""
    low = np.minimum(values[..., :-1], values[..., 1:])
    high = np.maximum(values[..., :-1], values[..., 1:])
    shares = (high < 0).astype(float)
    return np.divide(low, low - high, out=shares, where=(low < 0) & (high >= 0))


@cache
def _interpolation() -> tuple[Array, Array]:
    """A cubic in s through the nearest rungs, as their weights and the first of them, for each of `SNRS`."""
    rungs = np.sqrt(LADDER)
    wanted = np.sqrt(SNRS)
    firsts = np.clip(np.searchsorted(rungs, wanted) - _REACH // 2, 0, len(rungs) - _REACH)
    near = rungs[firsts[:, None] + np.arange(_REACH)]
    cubic = np.ones_like(near)
    for own, other in np.argwhere(~np.eye(_REACH, dtype=bool)):
        cubic[:, own] *= (wanted - near[:, other]) / (near[:, own] - near[:, other])
    return cubic.astype(np.float32), firsts


@kernel
def _proportions(
    evidence: Array, trials: _Trials, log_priors: Array, cubic: Array, firsts: Array, by_posterior: bool
) -> Array:
    """The weighted share of trials that are right. ``evidence`` is (objects, rules, test sets, ladder, trials)."""
    objects, _, sets, rungs, count = evidence.shape
    found = np.zeros((len(RULES), 2, sets, len(cubic)), np.float32)
    logs = np.empty((len(RULES), objects, LANES), np.float32)
    scores = np.empty((len(RULES), 2, objects, LANES), np.float32)
    shares = np.empty((len(RULES), 2, len(cubic), LANES), np.float32)
    for k in range(sets):
        shares[:] = 0
        for trial in range(0, count, LANES):
            shown = load(trials.shown, k * count + trial)
            weight = load(trials.weights, k * count + trial)
            is_varied = load(trials.is_varied, k * count + trial)
            for snr in range(len(cubic)):
                for rule in range(len(RULES)):
                    for index in range(objects):
                        first = (((index * len(RULES) + rule) * sets + k) * rungs + firsts[snr]) * count + trial
                        value = full(logs, 0)
                        for rung in range(_REACH):
                            value += cubic[snr, rung] * load(evidence, first + rung * count)
                        store(logs, (rule * objects + index) * LANES, value)
                whole = _score(logs, shown, log_priors, scores)
                for rule in range(len(RULES)):
                    known, posterior = _answer(scores, 2 * rule + _KNOWN, shown)
                    unknown, _ = _answer(scores, 2 * rule + _UNKNOWN, shown)
                    right = posterior / whole if by_posterior else known
                    # No posterior is calibrated for unknown views, so the trials that they lose are counted.
                    lost = is_varied * (known - unknown)
                    for column, share in ((_KNOWN, right), (_UNKNOWN, right - lost)):
                        place = ((2 * rule + column) * len(cubic) + snr) * LANES
                        store(shares, place, load(shares, place) + weight * share)
        for rule, column, snr in np.ndindex(len(RULES), 2, len(cubic)):
            found[rule, column, k, snr] = total(load(shares, ((2 * rule + column) * len(cubic) + snr) * LANES))
    return found


@inlined
def _score(logs: Array, shown: Lanes, log_priors: Array, scores: Array) -> Lanes:
    """Write each object's score under each rule, and return the sum of those of the ideal for known views.

    Those are proportional to its posteriors, and the others are logs. A known view adds its own term, which is 0.
    """
    objects = logs.shape[1]
    own = full(logs, 0)
    top = full(logs, LOG_ZERO)
    for index in range(objects):
        own = where(_is(shown, index), log_priors[0, index], own)
        top = maximum(top, load(logs, (_IDEAL * objects + index) * LANES) + log_priors[0, index])
    top = maximum(top, own)
    own = exp(own - top)
    whole = full(logs, 0)
    for index in range(objects):
        is_shown = _is(shown, index)
        summed = load(logs, (_IDEAL * objects + index) * LANES)
        best = load(logs, (_NEAREST * objects + index) * LANES)
        posterior = exp(summed + log_priors[0, index] - top) + where(is_shown, own, 0)
        whole += posterior
        without_own = summed + where(is_shown, full(logs, log_priors[1, index]), log_priors[0, index])
        best_with_own = where(is_shown, maximum(best, 0), best)
        store(scores, ((2 * _IDEAL + _KNOWN) * objects + index) * LANES, posterior)
        store(scores, ((2 * _IDEAL + _UNKNOWN) * objects + index) * LANES, without_own)
        store(scores, ((2 * _NEAREST + _KNOWN) * objects + index) * LANES, best_with_own + log_priors[2, index])
        store(scores, ((2 * _NEAREST + _UNKNOWN) * objects + index) * LANES, best + log_priors[2, index])
    return whole


@inlined
def _answer(scores: Array, row: int, shown: Lanes) -> tuple[Lanes, Lanes]:
    """Whether a row's highest score is the shown object's, and the ideal's score for that answer. Ties share."""
    objects = scores.shape[2]
    top = full(scores, LOG_ZERO)
    for index in range(objects):
        top = maximum(top, load(scores, (row * objects + index) * LANES))
    least = top - _TIES[row // 2]
    tied = right = posterior = full(scores, 0)
    for index in range(objects):
        is_chosen = where(least > load(scores, (row * objects + index) * LANES), full(scores, 0), 1)
        tied += is_chosen
        right += where(_is(shown, index), is_chosen, 0)
        posterior += is_chosen * load(scores, ((2 * _IDEAL + _KNOWN) * objects + index) * LANES)
    share = 1 / tied
    return right * share, posterior * share


@inlined
def _is(shown: Lanes, index: int) -> Lanes:
    return (shown > index - 0.5) & (full(shown, index + 0.5) > shown)
