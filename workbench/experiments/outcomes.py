"""What a run comes to, and what several come to together. Each experiment has its own kinds of both."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from workbench.experiments.records import Record
from workbench.results import Result

if TYPE_CHECKING:
    from workbench.experiments.procedure import Procedure
    from workbench.simulation.fitting.fits import ObserverFit


@dataclass(frozen=True, eq=False)
class Outcome(ABC):
    """One run's result, from its file's rows alone."""

    record: Record
    procedure: "Procedure" = field(repr=False)

    @property
    def at_chance(self) -> bool:
        """Whether she seems to have guessed."""
        return False

    @property
    def can_be_pooled(self) -> bool:
        """Whether it has trials in every condition."""
        return all(self.record.answered(condition) for condition in self.procedure.conditions)

    @property
    def fit(self) -> "ObserverFit | str":
        """Which observer made her choices, or why that cannot be asked. One bad run must not stop a class's result."""
        # Python 3.11's cached_property has one lock for all instances, so a class could not be fitted on two cores.
        if not self.is_fitted:
            try:
                vars(self)["_fit"] = self.procedure.fit(self.record)
            except ValueError as error:
                vars(self)["_fit"] = str(error)
        return vars(self)["_fit"]

    @property
    def is_fitted(self) -> bool:
        """Whether `fit` has been worked out."""
        return "_fit" in vars(self)

    def renamed(self, pseudonym: str) -> Self:
        """The same result under another name, with all that has been worked out."""
        first, *rest = self.record.rows
        other = copy.copy(self)
        vars(other)["record"] = Record(self.record.file, [{**first, "pseudonym": pseudonym}, *rest])
        return other

    @abstractmethod
    def rows(self) -> list[dict[str, object]]:
        """Its part of a class's table."""

    @abstractmethod
    def sentence(self) -> str:
        """What to tell the person who has just finished, and may have read nothing."""

    @classmethod
    @abstractmethod
    def pool(cls, outcomes: Sequence[Self], observer: str) -> "Pooled":
        """See `pooled`."""


class Pooled(Result, ABC):
    """What some runs of one experiment come to together."""

    outcomes: Sequence[Outcome]

    @property
    def label(self) -> str:
        """How many runs they are, and how many of them are simulated."""
        return label_of(self.outcomes)

    @abstractmethod
    def sentence(self, label: str) -> str:
        """What its numbers mean, after a label."""

    def __str__(self) -> str:
        return self.sentence(self.label)


def label_of(outcomes: Sequence[Outcome]) -> str:
    """How many runs these are, and how many of them are simulated."""
    simulated = sum(each.record.simulated for each in outcomes)
    plural = "s" if len(outcomes) > 1 else ""
    if simulated == len(outcomes):
        return f"{simulated} simulated student{plural}"
    return f"{len(outcomes)} run{plural}" + (f" ({simulated} simulated)" if simulated else "")
