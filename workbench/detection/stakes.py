"""Priors and payoffs, and the criterion that they call for."""

import math
from dataclasses import dataclass

from numpy.typing import ArrayLike

from workbench.detection.evidence import Evidence
from workbench.numerics import Array
from workbench.parameters import Declared, parameter


@dataclass(frozen=True)
class Stakes(Declared):
    """How often the signal comes, and what each mistake costs. A reward that is missed counts as a cost."""

    prior: float = parameter(
        0.5, "Prior P(signal)", "The share of trials that have the signal.", limits=(0.001, 0.999), slider=(0.02, 0.98)
    )
    miss_cost: float = parameter(
        1.0,
        "Cost of a miss",
        "The points lost by saying no to the signal.",
        limits=(0.001, 1000.0),
        slider=(0.1, 10.0),
        log=True,
    )
    false_alarm_cost: float = parameter(
        1.0,
        "Cost of a false alarm",
        "The points lost by saying yes to noise alone.",
        limits=(0.001, 1000.0),
        slider=(0.1, 10.0),
        log=True,
    )

    @property
    def weights(self) -> tuple[float, float]:
        """On the chances of a false alarm and of a miss."""
        return (1 - self.prior) * self.false_alarm_cost, self.prior * self.miss_cost

    @property
    def bayes_criterion(self) -> float:
        """The best one for evidence that is a true log likelihood ratio."""
        on_false_alarms, on_misses = self.weights
        return math.log(on_false_alarms / on_misses)

    def cost(self, evidence: Evidence, criteria: ArrayLike) -> Array:
        """The mean points lost in a trial."""
        false_alarms, hits = evidence.rates(criteria)
        on_false_alarms, on_misses = self.weights
        return on_false_alarms * false_alarms + on_misses * (1 - hits)
