"""Whole batches of trials judged by a mixture observer, in compiled code.

``trials`` is `Trials.planes`, and ``known`` is the number of components, or 0 in the padding lanes.
"""

import numpy as np

from workbench.numerics import Array, inlined, kernel
from workbench.numerics.lanes import LANES, full, load, store, total, where
from workbench.numerics.special import exp
from workbench.psychophysics.crossing import Search, next_index
from workbench.wires.observers.mixture_kernel import Components, components, log_mixture


@kernel
def target_scores(mixture: Components, trials: Array, known: Array, sd: float, cutoff: float) -> Array:
    """log Σ p(S | T) for each target."""
    floor = np.full(len(known), -1e30, known.dtype)
    top, mass = log_mixture(mixture, _noisy(trials, 1, sd), known, floor, cutoff)
    for i in range(len(known)):
        if known[i]:
            top[i] += np.log(mass[i])
    return top


@kernel
def count_right(mixture: Components, trials: Array, known: Array, target: Array, sd: float, cutoff: float) -> int:
    """How many distractors score below their targets. Only terms near the target's score are summed."""
    top, mass = log_mixture(mixture, _noisy(trials, 2, sd), known, target, cutoff)
    right = full(top, 0)
    for i in range(0, len(top), LANES):
        below = exp(load(target, i) - load(top, i)) > load(mass, i)
        right += where(below & (load(known, i) > 0), full(top, 1), 0)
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
        mixture = components(templates, priors[row, 0], priors[row, 1], int(priors[row, 2]), known)
        target = target_scores(mixture, trials, known, target_sd, cutoff)
        curve = curves[row]
        index = next_index(search, curve)
        while index >= 0:
            curve[index] = count_right(mixture, trials, known, target, distractor_sds[index], cutoff) / search.trials
            index = next_index(search, curve)
    return curves


@inlined
def _noisy(trials: Array, which: int, sd: float) -> Array:
    images = np.empty(trials.shape[1:], trials.dtype)
    for i in range(0, images.size, LANES):
        store(images, i, load(trials, i) + sd * load(trials, which * images.size + i))
    return images
