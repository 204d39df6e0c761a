"""A measured quantity with its uncertainty."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

from workbench.psychophysics.axes import Axis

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
    axis
        For a task's threshold, what it measures, which `efficiency` needs to know.
    """

    value: float
    interval: tuple[float, float]
    reason: str = ""
    axis: Axis | None = field(default=None, repr=False)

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

    def on(self, axis: Axis) -> Self:
        """The same estimate, knowing that it is a threshold on this axis."""
        return replace(self, axis=axis)

    def map(self, rising: Callable[[float], float]) -> "Estimate":
        """The same estimate on another axis, given a rising function from this one."""
        if not self.known:
            return Estimate.unknown(self.reason)
        low, high = self.interval
        return Estimate(float(rising(self.value)), (float(rising(low)), float(rising(high))), self.reason)

    def __str__(self) -> str:
        if not self.known:
            return self.reason
        note = self.reason and f"; {self.reason}"
        return f"{self.value:.3g} (95% interval {self.interval[0]:.3g} to {self.interval[1]:.3g}{note})"
