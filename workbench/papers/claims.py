"""A published claim, our measurement of it, and the rules that turn the two into a verdict."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from workbench.numerics import Array
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.statistics import mean_of

REPRODUCED = "reproduced"
CALIBRATED = "calibrated"
NOT_REPRODUCED = "not reproduced"
INCONCLUSIVE = "inconclusive"
EQUAL_WITHIN = 1.05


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
    """

    source: str
    statement: str
    paper: str
    ours: Estimate
    holds: bool
    calibrated: bool = False
    inconclusive: bool = False

    @property
    def verdict(self) -> str:
        """Reproduced, calibrated, inconclusive or not reproduced."""
        if self.inconclusive:
            return INCONCLUSIVE
        return NOT_REPRODUCED if not self.holds else CALIBRATED if self.calibrated else REPRODUCED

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


def above_one(source: str, statement: str, ratio: Estimate) -> Claim:
    """It holds if the whole interval is above 1."""
    return Claim(source, statement, "> 1", ratio, ratio.interval[0] > 1)


def equal_to_one(source: str, statement: str, ratio: Estimate) -> Claim:
    """It holds if the whole interval is within 5% of 1."""
    low, high = ratio.interval
    return Claim(source, statement, "1", ratio, low > 1 / EQUAL_WITHIN and high < EQUAL_WITHIN)


def at_most_one(source: str, statement: str, ratio: Estimate) -> Claim:
    """It holds if the whole interval is below 1.05."""
    return Claim(source, statement, "≤ 1", ratio, ratio.interval[1] < EQUAL_WITHIN)


def at_least(source: str, statement: str, ratio: Estimate, bound: float) -> Claim:
    """It holds if the estimate reaches the bound and the whole interval is above 1."""
    return Claim(source, statement, f"≥ {bound:g}", ratio, ratio.value >= bound and ratio.interval[0] > 1)


def near(source: str, statement: str, values: Array, paper: float, its_objects: int, calibrated: bool) -> Claim:
    """It holds if a mean over as few objects as the paper's could round to the paper's value."""
    ours = _mean_of_known(values)
    margin = (ours.interval[1] - ours.value) * math.sqrt(1 + len(values) / its_objects)
    holds = abs(ours.value - paper) <= margin + 0.005
    return Claim(source, statement, f"{paper:.2f}", _kept_positive(ours), holds, calibrated)


def _kept_positive(mean: Estimate) -> Estimate:
    """A mean of positive values, with its margin taken as a factor. Thresholds are skewed, and never negative."""
    factor = math.exp((mean.interval[1] - mean.value) / mean.value)
    return replace(mean, interval=(mean.value / factor, mean.value * factor))
