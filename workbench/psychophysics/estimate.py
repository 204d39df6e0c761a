"""A measured quantity with its uncertainty."""

import enum
import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from numbers import Real
from typing import Self, SupportsFloat, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from workbench.numerics import Array
from workbench.psychophysics import intervals
from workbench.psychophysics.axes import Axis
from workbench.psychophysics.intervals import Span
from workbench.results import Summarised

Z_95 = 1.959963984540054

Operand: TypeAlias = "Estimate | float"


class Status(enum.Enum):
    """Whether an estimate has a value, and if not, why. Its `reason` says the same in words."""

    MEASURED = enum.auto()
    NEVER_REACHED = enum.auto()
    """The answers are below the criterion even at the easiest level."""
    BELOW_RANGE = enum.auto()
    """They are above it even at the hardest."""
    UNDETERMINED = enum.auto()


@dataclass(frozen=True)
class Estimate(Summarised):
    """A value and its 95% interval.

    It stands for its value in ``float``, ``round``, format strings, comparisons and NumPy. Arithmetic gives
    another estimate, whose interval takes the two operands to be independent, and a plain number to be exact.

    Parameters
    ----------
    value
        NaN where the data cannot fix it.
    interval
        Its low and high end. An end is infinite where the data do not bound it.
    reason
        Why there is no value, or what to bear in mind about it. Usually empty.
    axis
        For a task's threshold, what it measures, which `efficiency` needs to know.
    status
        Whether there is a value and if not why, for a program to read.
    performance
        For a threshold, the proportion correct that it is for, and that of guessing.

    Examples
    --------
    >>> novel, learned = Estimate(0.6, (0.5, 0.72)), Estimate(0.3, (0.28, 0.32))
    >>> f"{novel:.2f} cm", round(learned, 1), novel > learned
    ('0.60 cm', 0.3, True)
    >>> print(novel / learned)
    2 (95% interval 1.65 to 2.43)
    """

    value: float
    interval: tuple[float, float]
    reason: str = ""
    axis: Axis | None = field(default=None, repr=False)
    status: Status = field(default=Status.MEASURED, repr=False)
    performance: tuple[float, float] | None = field(default=None, repr=False, compare=False)

    __array_priority__ = 100  # So that a NumPy number on the left leaves the arithmetic to us.

    @classmethod
    def unknown(cls, reason: str, status: Status = Status.UNDETERMINED) -> Self:
        """An estimate that the data cannot fix.

        Parameters
        ----------
        reason, status
            Why not, in words and as a fact.

        Returns
        -------
        Estimate
            Its value and its interval are NaN.
        """
        return cls(math.nan, (math.nan, math.nan), reason, status=status)

    @classmethod
    def exact(cls, value: float) -> Self:
        """A value with no uncertainty.

        Parameters
        ----------
        value
            Any number.

        Returns
        -------
        Estimate
            Both ends of its interval are the value.
        """
        return cls(value, (value, value))

    @property
    def known(self) -> bool:
        """Whether there is a value."""
        return not math.isnan(self.value)

    def on(self, axis: Axis, performance: tuple[float, float] | None = None) -> "Estimate":
        """The same estimate, as a threshold.

        Parameters
        ----------
        axis, performance
            What it measures, and the criterion and chance.

        Returns
        -------
        Estimate
            It knows that axis.
        """
        return Estimate(self.value, self.interval, self.reason, axis, self.status, performance)

    def map(self, rising: Callable[[float], float]) -> "Estimate":
        """The same estimate on another axis.

        Parameters
        ----------
        rising
            An increasing function, such as ``math.log``.

        Returns
        -------
        Estimate
            That function of the value and of each end.
        """
        if not self.known:
            return Estimate.unknown(self.reason, self.status)
        low, high = self.interval
        return Estimate(float(rising(self.value)), (float(rising(low)), float(rising(high))), self.reason)

    def cells(self, name: str) -> dict[str, float]:
        """The estimate as part of a table's row.

        Parameters
        ----------
        name
            Of the value's column.

        Returns
        -------
        dict
            The value, and the ends under that name with ``_low`` and ``_high``.
        """
        return {name: self.value, f"{name}_low": self.interval[0], f"{name}_high": self.interval[1]}

    def __str__(self) -> str:
        if not self.known:
            return self.reason
        note = self.reason and f"; {self.reason}"
        return f"{self.value:.3g} (95% interval {self.interval[0]:.3g} to {self.interval[1]:.3g}{note})"

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else str(self)

    def __float__(self) -> float:
        return float(self.value)

    def __int__(self) -> int:
        return int(self.value)

    def __round__(self, digits: int | None = None) -> float:
        if digits is None and not self.known:
            raise ValueError(f"There is no value to round: {self.reason}.")
        return round(self.value, digits)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        return np.array(self.value, dtype)

    def __lt__(self, other: SupportsFloat) -> bool:
        return self.value < _plain(other)

    def __le__(self, other: SupportsFloat) -> bool:
        return self.value <= _plain(other)

    def __gt__(self, other: SupportsFloat) -> bool:
        return self.value > _plain(other)

    def __ge__(self, other: SupportsFloat) -> bool:
        return self.value >= _plain(other)

    def __pos__(self) -> "Estimate":
        return self

    def __neg__(self) -> "Estimate":
        return 0 - self

    def __abs__(self) -> "Estimate":
        return (self**2) ** 0.5

    def __add__(self, other: Operand) -> "Estimate":
        return _combined(operator.add, self, other)

    def __radd__(self, other: float) -> "Estimate":
        return _combined(operator.add, other, self)

    def __sub__(self, other: Operand) -> "Estimate":
        return _combined(operator.sub, self, other)

    def __rsub__(self, other: float) -> "Estimate":
        return _combined(operator.sub, other, self)

    def __mul__(self, other: Operand) -> "Estimate":
        return _combined(operator.mul, self, other)

    def __rmul__(self, other: float) -> "Estimate":
        return _combined(operator.mul, other, self)

    def __truediv__(self, other: Operand) -> "Estimate":
        return _combined(operator.truediv, self, other)

    def __rtruediv__(self, other: float) -> "Estimate":
        return _combined(operator.truediv, other, self)

    def __rpow__(self, base: float) -> "Estimate":
        if base < 1:
            return (1 / base) ** -self
        return self.map(lambda exponent: base**exponent)

    def __pow__(self, exponent: float) -> "Estimate":
        if not self.known:
            return Estimate.unknown(self.reason, self.status)
        value, low, high = intervals.power(_span(self), exponent)
        return Estimate(value, (low, high), self.reason)


_WITH_INTERVALS = {
    operator.add: intervals.total,
    operator.sub: intervals.difference,
    operator.mul: intervals.product,
    operator.truediv: intervals.quotient,
}


def _combined(operation: Callable[..., Estimate], first: Operand, second: Operand) -> Estimate:
    if not all(isinstance(each, Estimate | Real) for each in (first, second)):
        return operation(_plain(first), _plain(second))  # With an array or a column, it is just its value.
    estimates = [each for each in (first, second) if isinstance(each, Estimate)]
    for estimate in estimates:
        if not estimate.known:
            return Estimate.unknown(estimate.reason, estimate.status)
    value, low, high = _WITH_INTERVALS[operation](_span(first), _span(second))
    caveats = dict.fromkeys(estimate.reason for estimate in estimates if estimate.reason)
    return Estimate(value, (low, high), "; ".join(caveats))


def _plain(operand: SupportsFloat) -> float:
    return operand.value if isinstance(operand, Estimate) else operand  # type: ignore[return-value]


def _span(operand: Operand) -> Span:
    ends = operand.interval if isinstance(operand, Estimate) else (operand, operand)
    return Span(float(operand), float(ends[0]), float(ends[1]))
