"""Where a simulated two-alternative psychometric function crosses a criterion, in few measurements.

The curve is an array of proportions correct at fixed, rising levels, with NaN where it has not been
measured. Between neighbours it is a straight line in log odds, so a crossing depends on the two
measurements around it and not on the path that found them. The search keeps no state, so that
Python and compiled code can both drive it::

    while (index := next_index(search, curve)) >= 0:
        curve[index] = measure(search.levels[index])
"""

import math
from typing import NamedTuple

from workbench.numerics import Array, inlined, kernel
from workbench.psychophysics.estimate import Z_95, Estimate


class Search(NamedTuple):
    """What is sought. ``levels`` rise in a constant ratio, from chance at 0, and ``start`` is tried first."""

    levels: Array
    criterion: float
    trials: int
    start: int


@kernel
def next_index(search: Search, curve: Array) -> int:
    """The level to measure next, or −1 once the crossing and both ends of its interval are bracketed."""
    return _crossings(search, curve)[0]


def estimate(search: Search, curve: Array) -> Estimate:
    """The level at the criterion. Its interval holds every level that a binomial test would accept."""
    _, level, low, high = _crossings(search, curve)
    if level == math.inf:
        return Estimate.unknown(f"never reached {search.criterion:.0%} correct")
    if level == 0:
        return Estimate.unknown(f"already above {search.criterion:.0%} correct at the lowest level")
    return Estimate(level, (min(low, level), max(high, level)))


@kernel
def nearest_index(levels: Array, level: float) -> int:
    """The index of the level that is nearest in ratio."""
    inside = min(max(level, levels[0]), levels[-1])
    return round(math.log(inside / levels[0]) / math.log(levels[1] / levels[0]))


@kernel
def _crossings(search: Search, curve: Array) -> tuple[int, float, float, float]:
    criterion = search.criterion
    wanted, level = _crossing(search, curve, criterion, search.start)
    low = 0.0
    high = math.inf
    if wanted < 0 and low < level < high:
        margin = Z_95 * math.sqrt(criterion * (1 - criterion) / search.trials)
        near = nearest_index(search.levels, level)
        if criterion - margin > 0.5:
            wanted, low = _crossing(search, curve, criterion - margin, near)
        if wanted < 0 and criterion + margin < 1:
            wanted, high = _crossing(search, curve, criterion + margin, near)
    return wanted, level, low, high


@kernel
def _crossing(search: Search, curve: Array, proportion: float, index: int) -> tuple[int, float]:
    """An index that is yet to be measured, or else −1 and the level: 0 or infinity if it is off the ends."""
    levels = search.levels
    goal = math.log(proportion / (1 - proportion))
    below = -1
    above = len(levels)
    level = 0.0
    while above - below > 1:
        index = min(max(index, below + 1), above - 1)
        if math.isnan(curve[index]):
            return index, 0.0
        odds = _log_odds(curve[index], search.trials)
        below, above = (index, above) if odds < goal else (below, index)
        if below >= 0 and above < len(levels):
            under = _log_odds(curve[below], search.trials)
            over = _log_odds(curve[above], search.trials)
            level = levels[below] + (levels[above] - levels[below]) * (goal - under) / (over - under)
        else:
            # While one side is open, extrapolate along a typical power law.
            level = levels[index] * (goal / max(odds, goal / 4)) ** 1.15
        index = nearest_index(levels, level)
    return -1, 0.0 if below < 0 else level if above < len(levels) else math.inf


@inlined
def _log_odds(proportion: float, trials: int) -> float:
    inside = min(max(proportion, 0.25 / trials), 1 - 0.25 / trials)
    return math.log(inside / (1 - inside))
