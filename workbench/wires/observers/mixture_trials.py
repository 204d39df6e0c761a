"""Whole batches of trials judged by a mixture observer, in compiled code.

``trials`` is `Trials.planes`, and ``known`` is the number of components, or 0 in the padding lanes.
"""

import numpy as np

from workbench.numerics import Array, inlined, kernel
from workbench.numerics.lanes import LANES, full, load, store, total, where
from workbench.numerics.special import exp
from workbench.psychophysics.crossing import Search, next_index
from workbench.wires.observers.mixture_kernel import Components, components, log_mixture

# The first axis of ``trials``: the images without noise, and then the unit noise of each kind of stimulus.
_TARGET_NOISE, _DISTRACTOR_NOISE = range(1, 3)
# The columns of ``priors``.
_SIGMA, _KAPPA, _COPIES = range(3)
_LOG_ZERO = -1e30
"""It stands for −∞, and fits single precision."""


@kernel
def target_scores(mixture: Components, trials: Array, known: Array, sd: float, cutoff: float) -> Array:
    """log Σ p(S | T) for each target."""
    floor = np.full(len(known), _LOG_ZERO, known.dtype)
    targets = _noisy(trials, _TARGET_NOISE, sd)
    top, mass = log_mixture(mixture, targets, known, floor, cutoff)
    for i in range(len(known)):
        if known[i]:
            top[i] += np.log(mass[i])
    return top


@kernel
def count_right(mixture: Components, trials: Array, known: Array, target: Array, sd: float, cutoff: float) -> int:
    """How many distractors score below their targets. Only terms near the target's score are summed."""
    distractors = _noisy(trials, _DISTRACTOR_NOISE, sd)
    top, mass = log_mixture(mixture, distractors, known, target, cutoff)
    right = full(top, 0)
    for i in range(0, len(top), LANES):
        below = exp(load(target, i) - load(top, i)) > load(mass, i)
        is_trial = load(known, i) > 0
        right += where(below & is_trial, full(top, 1), 0)
    return int(total(right))


@kernel
def searched_curves(
    templates: Array,
    priors: Array,
    trials: Array,
    known: Array,
    cutoff: float,
    target_sd: float,
    distractor_sds: Array,
    search: Search,
) -> Array:
    """For each row of σ, κ and m, the points of the psychometric curve that the search needs."""
    curves = np.full((len(priors), len(distractor_sds)), np.nan)
    for row in range(len(priors)):
        sigma = priors[row, _SIGMA]
        kappa = priors[row, _KAPPA]
        copies = int(priors[row, _COPIES])
        mixture = components(templates, sigma, kappa, copies, known)
        target = target_scores(mixture, trials, known, target_sd, cutoff)
        curve = curves[row]
        index = next_index(search, curve)
        while index >= 0:
            right = count_right(mixture, trials, known, target, distractor_sds[index], cutoff)
            curve[index] = right / search.trials
            index = next_index(search, curve)
    return curves


@inlined
def _noisy(trials: Array, which: int, sd: float) -> Array:
    images = np.empty(trials.shape[1:], trials.dtype)
    for i in range(0, images.size, LANES):
        clean = load(trials, i)
        noise = load(trials, which * images.size + i)
        store(images, i, clean + sd * noise)
    return images
