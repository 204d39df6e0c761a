"""The ratio and the difference of two independent estimates, with intervals.

Each side of the interval combines the matching sides of the two (Zou and Donner's method of variance
estimates recovery), so skewed and one-sided intervals carry through.
"""

import math

from workbench.psychophysics.estimate import Estimate


def difference(first: Estimate, second: Estimate) -> Estimate:
    """first − second."""
    if not (first.known and second.known):
        return Estimate.unknown(first.reason or second.reason)
    value = first.value - second.value
    below = math.hypot(first.value - first.interval[0], second.interval[1] - second.value)
    above = math.hypot(first.interval[1] - first.value, second.value - second.interval[0])
    return Estimate(value, (value - below, value + above))


def ratio(first: Estimate, second: Estimate) -> Estimate:
    """first / second for positive quantities, with the interval found on their logs."""
    return difference(first.map(_log), second.map(_log)).map(math.exp)


def _log(value: float) -> float:
    return math.log(value) if value > 0 else -math.inf
