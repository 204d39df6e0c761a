"""A measured quantity with its uncertainty."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval.

    Attributes
    ----------
    value
        NaN where the data cannot fix it.
    interval
        An end is infinite where the data do not bound it.
    reason
        Why there is no value, or what to bear in mind about it. Usually empty.
    """

    value: float
    interval: tuple[float, float]
    reason: str = ""

    @classmethod
    def unknown(cls, reason: str) -> Self:
        """An estimate that the data cannot fix."""
        return cls(math.nan, (math.nan, math.nan), reason)

    @classmethod
    def exact(cls, value: float) -> Self:
        """A value with no uncertainty."""
        return cls(value, (value, value))

    @property
    def known(self) -> bool:
        """Whether there is a value."""
        return not math.isnan(self.value)

    def map(self, rising: Callable[[float], float]) -> "Estimate":
        """The same estimate on another axis, given a rising function from this one."""
        if not self.known:
            return self
        low, high = self.interval
        return Estimate(float(rising(self.value)), (float(rising(low)), float(rising(high))), self.reason)

    def __str__(self) -> str:
        if not self.known:
            return self.reason
        return f"{self.value:.3g} (95% interval {self.interval[0]:.3g} to {self.interval[1]:.3g})"
