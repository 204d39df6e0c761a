"""Arithmetic on independent measurements, each a value with the two ends of its interval.

Each side of the result combines the matching sides of the two (Zou and Donner's method of variance estimates
recovery), so skewed and one-sided intervals carry through. Products and ratios do that on the logs.
"""

import math
from typing import NamedTuple

import numpy as np


class Span(NamedTuple):
    """A value, and the ends of its interval."""

    value: float
    low: float
    high: float


def negated(span: Span) -> Span:
    """−span."""
    return Span(-span.value, -span.high, -span.low)


def total(first: Span, second: Span) -> Span:
    """first + second."""
    value = first.value + second.value
    below = math.hypot(first.value - first.low, second.value - second.low)
    above = math.hypot(first.high - first.value, second.high - second.value)
    return Span(value, value - below, value + above)


def difference(first: Span, second: Span) -> Span:
    """first − second."""
    return total(first, negated(second))


def product(first: Span, second: Span) -> Span:
    """first × second. If either could be negative it has no log, and the interval holds every product of the two."""
    value = first.value * second.value
    if _has_a_log(first) and _has_a_log(second):
        logs = total(_log(first), _log(second))
        return Span(value, min(math.exp(logs.low), value), max(math.exp(logs.high), value))
    corners = [a * b if a and b else 0.0 for a in first[1:] for b in second[1:]]
    return Span(value, min(corners), max(corners))


def quotient(first: Span, second: Span) -> Span:
    """first / second."""
    value = first.value / second.value
    _, low, high = product(first, power(second, -1))
    return Span(value, min(low, value), max(high, value))


def power(span: Span, exponent: float) -> Span:
    """span ** exponent. A fractional power takes only the part of the interval that is not negative."""
    is_whole = float(exponent).is_integer()
    if span.value < 0 and not is_whole:
        raise ValueError(f"{span.value:.3g} is negative, so it has no power {exponent:g}.")
    ends = [span.low if is_whole else max(span.low, 0.0), span.high]
    if ends[0] < 0 <= ends[1]:
        ends += [-0.0, 0.0]
    with np.errstate(divide="ignore"):
        powers = np.power(np.array(ends, dtype=float), exponent)
    return Span(span.value**exponent, float(powers.min()), float(powers.max()))


def _has_a_log(span: Span) -> bool:
    return span.low >= 0 and 0 < span.value < math.inf


def _log(span: Span) -> Span:
    return Span(*(math.log(each) if each else -math.inf for each in span))
