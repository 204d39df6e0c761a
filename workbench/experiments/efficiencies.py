"""A class's efficiencies against one observer, pooled on the log scale, since a mean of ratios reads high."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy import stats

from workbench.experiments.outcomes import Pooled
from workbench.numerics import Array
from workbench.psychophysics.efficiencies import in_percent
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.summaries import mean_of

if TYPE_CHECKING:
    from workbench.experiments.staircases import Thresholds


class Reference(NamedTuple):
    """A model to draw beside a class, and the efficiency that it would get in some of the conditions."""

    name: str
    efficiencies: Mapping[str, float]


@dataclass(frozen=True, eq=False)
class Efficiencies(Pooled):
    """Some runs' efficiency against one observer."""

    outcomes: Sequence["Thresholds"] = field(repr=False)
    observer: str

    @cached_property
    def each(self) -> dict[str, list[Estimate]]:
        """By condition, each run's."""
        return {
            condition: [outcome.efficiency(self.observer, condition) for outcome in self.outcomes]
            for condition in self.outcomes[0].tracks
        }

    @cached_property
    def mean(self) -> dict[str, Estimate]:
        """By condition, the geometric mean. For one run, the interval is her staircase's."""
        return {condition: self._mean_in(condition) for condition in self.each}

    @property
    def references(self) -> list[Reference]:
        """The models that help to judge the class."""
        return []

    def of_model(self, model: str, condition: str) -> float:
        """The efficiency that another model would get on the same objects."""
        procedures = [outcome.procedure for outcome in self.outcomes]
        ratios = [
            each.model(self.observer)[condition].value / each.model(model)[condition].value for each in procedures
        ]
        return float(stats.gmean(ratios))

    def logs(self, condition: str) -> Array:
        """The log of each run's."""
        return np.log([each.value for each in self.each[condition]])

    def model_margins(self, condition: str) -> Array:
        """The ends of the model's interval, in logs from its value.

        Everyone with the same objects shares this simulation error, so it does not shrink with the class.
        """
        models = [outcome.procedure.model(self.observer)[condition] for outcome in self.outcomes]
        margins = [np.log(np.divide(model.interval, model.value)) for model in models]
        objects = {outcome.procedure.objects for outcome in self.outcomes}
        return np.mean(margins, axis=0) / math.sqrt(len(objects))

    def by_kind(self) -> dict[str, dict[str, "Efficiencies"]]:
        """For each class of object, its runs' against every observer."""
        groups: dict[str, list[Thresholds]] = {}
        for outcome in self.outcomes:
            groups.setdefault(outcome.procedure.kind, []).append(outcome)
        observers = self.outcomes[0].procedure.observers
        return {kind: {name: Efficiencies(group, name) for name in observers} for kind, group in groups.items()}

    def sentence(self, label: str) -> str:
        name = self.outcomes[0].procedure.condition_name
        parts = [
            with_interval(mean) + (f" on {name(condition)}" if len(self.mean) > 1 else "")
            for condition, mean in self.mean.items()
        ]
        task = self.outcomes[0].record.task
        return f"{label}: the efficiency in the {task} task is {' and '.join(parts)}, on uncalibrated screens."

    def __str__(self) -> str:
        return self.sentence(f"{self.label}, against {self.observer}")

    def _mean_in(self, condition: str) -> Estimate:
        if len(self.outcomes) == 1:
            return self.each[condition][0]
        low, high = np.exp(self.model_margins(condition)).tolist()
        return mean_of(self.logs(condition)).map(math.exp) * Estimate(1, (low, high))


def with_interval(efficiency: Estimate) -> str:
    """An efficiency in percent."""
    low, high = efficiency.interval
    return f"{in_percent(efficiency, 1)} (95% interval {in_percent(low, 1)} to {in_percent(high, 1)})"
