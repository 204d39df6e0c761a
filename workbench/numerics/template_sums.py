"""Tjan and Legge's Eq. 1: the sum of the likelihoods of some templates, on sixteen trials at once.

For the stimulus aX + σN and s = a/σ, the log likelihood of a template T is, but for a constant of the trial,

    −s² ‖T − X‖²/2 + s N·T.

An array of terms holds those two parts, (templates, 2, LANES), so that one array serves at every s.
"""

import math

from workbench.numerics import Array, inlined
from workbench.numerics.lanes import LANES, Lanes, bits, full, load, maximum, store
from workbench.numerics.special import rough_exp2

DISTANCE, NOISE = range(2)
"""The middle axis of the terms."""
LEFT_OUT = 1e20
"""The distance that takes a template out of a sum."""
LOG_ZERO = -1e35
"""It stands for −∞, and fits single precision."""
_NEGLIGIBLE = 14.0
"""Terms this many nats below the largest do not show in a sum."""


@inlined
def template_sum(terms: Array, first: int, count: int, s: Lanes) -> tuple[Lanes, Lanes]:
    """Of some templates, the largest log likelihood, and the sum of exp(each − largest)."""
    half = -0.5 * s
    in_bits = s * (1 / math.log(2))
    top = full(terms, LOG_ZERO)
    for t in range(first, first + count):
        top = maximum(top, _term(terms, t, half))
    total = full(terms, 0)
    for t in range(first, first + count):
        total += rough_exp2(in_bits * (_term(terms, t, half) - top))
    return s * top, total


@inlined
def pruned(terms: Array, count: int, s: Lanes, distance: Lanes, noise: Lanes) -> int:
    """Move the templates that still matter to the front, and return their number.

    ``distance`` and ``noise`` are those of the nearest template. One that is negligible beside that at this s
    is so at every higher s.
    """
    half = -0.5 * s
    nearest = half * distance + noise
    rounding = 1e-6 * maximum(nearest, 0 - nearest)
    floor = nearest - (_NEGLIGIBLE / s + rounding)
    kept = 0
    for t in range(count):
        matters = bits(_term(terms, t, half) > floor) != 0
        for part in (DISTANCE, NOISE):
            store(terms, (2 * kept + part) * LANES, load(terms, (2 * t + part) * LANES))
        kept += matters
    return kept


@inlined
def _term(terms: Array, t: int, half: Lanes) -> Lanes:
    """Template t's log likelihood over s, where ``half`` is −s/2."""
    return half * load(terms, (2 * t + DISTANCE) * LANES) + load(terms, (2 * t + NOISE) * LANES)
