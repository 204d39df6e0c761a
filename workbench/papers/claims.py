"""A published claim, our measurement of it, and the rules that turn the two into a verdict."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from workbench.numerics import Array
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.summaries import mean_of

REPRODUCED = "reproduced"
CALIBRATED = "calibrated"
NOT_REPRODUCED = "not reproduced"
INCONCLUSIVE = "inconclusive"
ARITHMETIC_AGREES = "arithmetic agrees"
ARITHMETIC_DIFFERS = "arithmetic differs"
VERDICTS = (REPRODUCED, CALIBRATED, INCONCLUSIVE, NOT_REPRODUCED, ARITHMETIC_AGREES, ARITHMETIC_DIFFERS)
EQUAL_WITHIN = 1.05
WIDEST = 4
"""A range that spans a larger factor would agree with too much."""


@dataclass(frozen=True)
class Claim:
    """One row of the report.

    Attributes
    ----------
    source, statement, paper
        Where it is made, what is measured, and the paper's value.
    holds
        Whether our measurement agrees.
    calibrated
        Whether we chose something that the paper leaves open in order to land near this value.
    inconclusive
        Whether our measurement is too vague either to agree or to disagree.
    is_arithmetic
        Whether it only works one of the paper's numbers out again from others, and so tests no model.
    """

    source: str
    statement: str
    paper: str
    ours: Estimate
    holds: bool
    calibrated: bool = False
    inconclusive: bool = False
    is_arithmetic: bool = False

    @property
    def verdict(self) -> str:
        """Reproduced, calibrated, inconclusive or not reproduced; or how the arithmetic came out."""
        if self.is_arithmetic:
            return ARITHMETIC_AGREES if self.holds else ARITHMETIC_DIFFERS
        if self.inconclusive:
            return INCONCLUSIVE
        if not self.holds:
            return NOT_REPRODUCED
        return CALIBRATED if self.calibrated else REPRODUCED

    @property
    def measured(self) -> str:
        """Our value with its 95% interval."""
        low, high = self.ours.interval
        value = self.ours.value
        if not self.ours.known:
            return self.ours.reason
        note = self.ours.reason and f"; {self.ours.reason}"
        return _short(value) if low == high else f"{_short(value)} ({_short(low)} to {_short(high)}{note})"


def _short(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.0f}" if abs(value) >= 99.95 else f"{value:#.3g}"


def mean_ratio(numerators: ArrayLike, denominators: ArrayLike) -> Estimate:
    """The geometric mean of paired ratios."""
    return _mean_of_known(np.log(np.asarray(numerators) / np.asarray(denominators))).map(math.exp)


def _mean_of_known(values: Array) -> Estimate:
    """A paper has a number for each of its objects, so ours that have none are left out, and counted."""
    known = values[~np.isnan(values)]
    mean = mean_of(known)
    return replace(mean, reason=f"{len(known)} of {len(values)} objects") if 0 < len(known) < len(values) else mean


def within(source: str, statement: str, paper: str, ours: Estimate, low: float, high: float) -> Claim:
    """It holds if our whole interval is inside a range, fails if it is all outside, and is otherwise inconclusive."""
    least, most = ours.interval
    holds = low < least and most <= high
    fails = most < low or least >= high
    return Claim(source, statement, paper, ours, holds, inconclusive=not (holds or fails))


def above_one(source: str, statement: str, ratio: Estimate) -> Claim:
    """It holds if the whole interval is above 1. Otherwise it fails if all of it is below 1.05."""
    claim = within(source, statement, "> 1", ratio, 1, math.inf)
    return replace(claim, inconclusive=False) if ratio.interval[1] < EQUAL_WITHIN else claim


def equal_to_one(source: str, statement: str, ratio: Estimate) -> Claim:
    """It holds if the whole interval is within 5% of 1."""
    return within(source, statement, "1", ratio, 1 / EQUAL_WITHIN, EQUAL_WITHIN)


def at_most_one(source: str, statement: str, ratio: Estimate) -> Claim:
    """It holds if the whole interval is below 1.05."""
    return within(source, statement, "≤ 1", ratio, -math.inf, EQUAL_WITHIN)


def at_least(source: str, statement: str, ratio: Estimate, bound: float) -> Claim:
    """It holds if the whole interval is above the bound."""
    return within(source, statement, f"≥ {bound:g}", ratio, bound, math.inf)


def near(source: str, statement: str, values: Array, paper: float, its_objects: int, calibrated: bool) -> Claim:
    """It holds if a mean over as few objects as the paper's could round to the paper's value, and not to just any."""
    ours = _mean_of_known(values)
    our_objects = np.count_nonzero(~np.isnan(values))
    margin = (ours.interval[1] - ours.value) * math.sqrt(1 + our_objects / its_objects)
    holds = abs(ours.value - paper) <= margin + 0.005
    is_vague = holds and ours.value + margin > WIDEST * (ours.value - margin)
    return Claim(source, statement, f"{paper:.2f}", _kept_positive(ours), holds, calibrated, is_vague)


def _kept_positive(mean: Estimate) -> Estimate:
    """A mean of positive values, with its margin taken as a factor. Thresholds are skewed, and never negative."""
    factor = math.exp((mean.interval[1] - mean.value) / mean.value)
    return replace(mean, interval=(mean.value / factor, mean.value * factor))
