"""How an observer's evidence is spread without the signal and with it, and all that follows from that."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from workbench import checks
from workbench.numerics import Array

_SHOWN_SDS = 3.2
_SHOWN_SHARE = 0.005


class Evidence(ABC):
    """Two distributions. The observer says "yes" when its evidence is above a criterion."""

    is_exact: ClassVar[bool]

    @abstractmethod
    def rates(self, criteria: ArrayLike) -> tuple[Array, Array]:
        """The chances of a false alarm and of a hit."""

    @property
    @abstractmethod
    def area(self) -> float:
        """Under the ROC. It is also the proportion correct in a choice between two intervals."""

    @property
    @abstractmethod
    def reach(self) -> float:
        """Nearly all of the evidence is this near to 0."""

    @abstractmethod
    def pairs(self, count: int, seed: int) -> tuple[Array, Array]:
        """Of some two-interval trials: that of the interval without the signal, and of the one with it."""

    @abstractmethod
    def criteria(self) -> Array:
        """Enough of them, rising, to draw the ROC."""

    @property
    def d_prime(self) -> float:
        """The separation of two equally wide Gaussians that have this `area`."""
        return math.sqrt(2) * float(ndtri(self.area))

    def densities(self, edges: Array) -> tuple[Array, Array]:
        """Without the signal and with it, between some edges."""
        absent, present = (-np.diff(rate) / np.diff(edges) for rate in self.rates(edges))
        return absent, present


@dataclass(frozen=True)
class Gaussians(Evidence):
    """The log likelihood ratio for a known signal. Its means are ∓d²/2, and its standard deviation is d."""

    d: float
    is_exact = True

    def rates(self, criteria: ArrayLike) -> tuple[Array, Array]:
        z = np.asarray(criteria) / self.d
        return ndtr(-z - self.d / 2), ndtr(-z + self.d / 2)

    @property
    def area(self) -> float:
        return float(ndtr(self.d / math.sqrt(2)))

    @property
    def d_prime(self) -> float:
        return self.d

    @property
    def reach(self) -> float:
        return self.d**2 / 2 + _SHOWN_SDS * self.d

    def pairs(self, count: int, seed: int) -> tuple[Array, Array]:
        absent, present = self.d * checks.generator(seed).standard_normal((2, count))
        return absent - self.d**2 / 2, present + self.d**2 / 2

    def criteria(self) -> Array:
        return np.linspace(-self.reach, self.reach, 121)


@dataclass(frozen=True, eq=False)
class Samples(Evidence):
    """From simulated trials. Each noise was shown once without the signal and once with it."""

    absent: Array
    present: Array
    is_exact = False

    def rates(self, criteria: ArrayLike) -> tuple[Array, Array]:
        false_alarms, hits = (1 - each.searchsorted(criteria, "right") / len(each) for each in self._sorted)
        return false_alarms, hits

    @cached_property
    def area(self) -> float:
        """Ties count half."""
        absent, present = self._sorted
        below = absent.searchsorted(present, "left") + absent.searchsorted(present, "right")
        return float(below.mean() / (2 * len(absent)))

    @property
    def reach(self) -> float:
        return float(np.quantile(np.abs(self._sorted), 1 - _SHOWN_SHARE))

    def pairs(self, count: int, seed: int) -> tuple[Array, Array]:
        return self.absent[:count], self.present[-count:]

    def criteria(self) -> Array:
        return np.quantile(self._sorted, np.linspace(0, 1, 121))

    @cached_property
    def _sorted(self) -> Array:
        return np.sort([self.absent, self.present], axis=1)
