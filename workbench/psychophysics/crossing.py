"""Where a simulated psychometric function crosses a criterion, in few measurements.

The curve is an array of proportions correct at fixed, rising levels, with NaN where it has not been
measured. Between neighbours it is a straight line in log odds, so a crossing depends on the two
measurements around it and not on the path that found them. The search keeps no state, so that
Python and compiled code can both drive it::

    while (index := next_index(search, curve)) >= 0:
        curve[index] = measure(search.levels[index])
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.numerics import Array, inlined, kernel
from workbench.psychophysics.estimate import Z_95, Estimate, Status

_LARGEST_STEP = 0.12
"""The rise in the proportion correct between two levels that can still be interpolated."""
_ERRORS_IN_A_STEP = 6
_ZOOM = 8


class Search(NamedTuple):
    """What is sought. ``levels`` rise in a constant ratio, from ``chance`` at 0, and ``start`` is tried first."""

    levels: Array
    criterion: float
    chance: float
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
        return Estimate.unknown(f"never reached {percent(search.criterion)} correct", Status.NEVER_REACHED)
    if level == 0:
        reason = f"already above {percent(search.criterion)} correct at the lowest level"
        return Estimate.unknown(reason, Status.BELOW_RANGE)
    return Estimate(level, (min(low, level), max(high, level)))


def finer_search(search: Search, curve: Array, found: Estimate, is_smooth: bool) -> Search | None:
    """A search on closer levels round a crossing, if the curve rises too fast there for these."""
    if not found.known or not _is_too_steep(search, curve, _bracket(search, found), is_smooth):
        return None
    levels = search.levels
    low, high = (end if 0 < end < math.inf else found.value for end in found.interval)
    first = max(int(levels.searchsorted(low)) - 1, 0)
    last = min(int(levels.searchsorted(high, "right")), len(levels) - 1)
    closer = np.geomspace(levels[first], levels[last], _ZOOM * (last - first) + 1)
    return search._replace(levels=closer, start=nearest_index(closer, found.value))


def bracketed(search: Search, found: Estimate) -> Estimate:
    """With an interval that holds the levels on both sides, for a curve that jumps somewhere between them."""
    above = _bracket(search, found)
    low, high = found.interval
    return Estimate(found.value, (min(low, float(search.levels[above - 1])), max(high, float(search.levels[above]))))


def _bracket(search: Search, found: Estimate) -> int:
    """The index of the first level above a crossing."""
    return min(max(int(search.levels.searchsorted(found.value)), 1), len(search.levels) - 1)


def _is_too_steep(search: Search, curve: Array, above: int, is_smooth: bool) -> bool:
    """A curve of unknown shape may jump or level off, so it is interpolated only within about its own error."""
    step = curve[above] - curve[above - 1]
    if is_smooth:
        return bool(step > _LARGEST_STEP + 2 / math.sqrt(search.trials))
    error = math.sqrt(search.criterion * (1 - search.criterion) / search.trials)
    return bool(step > _ERRORS_IN_A_STEP * error)


def percent(proportion: float) -> str:
    """A criterion in words, such as 75% or 70.7%. One just under 1 is not rounded up to 100%."""
    digits = 3 if proportion < 0.999 else 8
    return f"{100 * proportion:.{digits}g}%"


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
        if criterion - margin > search.chance:
            wanted, low = _crossing(search, curve, criterion - margin, near)
        if wanted < 0 and criterion + margin < 1:
            wanted, high = _crossing(search, curve, criterion + margin, near)
    return wanted, level, low, high


@kernel
def _crossing(search: Search, curve: Array, proportion: float, index: int) -> tuple[int, float]:
    """An index that is yet to be measured, or else −1 and the level: 0 or infinity if it is off the ends."""
    levels = search.levels
    goal = _logit(proportion) - _logit(search.chance)
    below = -1
    above = len(levels)
    level = 0.0
    while above - below > 1:
        index = min(max(index, below + 1), above - 1)
        if math.isnan(curve[index]):
            return index, 0.0
        odds = _log_odds(search, curve[index])
        if odds < goal:
            below = index
        else:
            above = index
        if below >= 0 and above < len(levels):
            under = _log_odds(search, curve[below])
            over = _log_odds(search, curve[above])
            level = levels[below] + (levels[above] - levels[below]) * (goal - under) / (over - under)
        else:
            # While one side is open, extrapolate along a typical power law.
            level = levels[index] * (goal / max(odds, goal / 4)) ** 1.15
        index = nearest_index(levels, level)
    if below < 0:
        return -1, 0.0
    return -1, level if above < len(levels) else math.inf


@inlined
def _log_odds(search: Search, proportion: float) -> float:
    """Counted from chance. A perfect score is taken to be a quarter of a trial short."""
    least = 0.25 / search.trials
    return _logit(min(max(proportion, least), 1 - least)) - _logit(search.chance)


@inlined
def _logit(proportion: float) -> float:
    return math.log(proportion / (1 - proportion))
