"""Which observer each person resembles, and a class's share of each family."""

from collections import Counter
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Self

from workbench.experiments.outcomes import Outcome, Pooled
from workbench.parallel import in_order
from workbench.psychophysics.estimate import Estimate
from workbench.simulation.fitting.candidates import UNDECIDED
from workbench.simulation.fitting.fits import ObserverFit
from workbench.simulation.fitting.shares import NEITHER, family_shares


@dataclass(frozen=True, eq=False)
class Strategies(Pooled):
    """Some runs' verdicts. People may differ, so their evidence is never added up."""

    outcomes: Sequence[Outcome] = field(repr=False)

    @cached_property
    def fits(self) -> dict[Outcome, ObserverFit]:
        """Of the runs that have one."""
        return {each: each.fit for each in self.outcomes if isinstance(each.fit, ObserverFit)}

    @property
    def verdicts(self) -> Counter[str]:
        """How many runs got each."""
        return Counter(self.fits[each].verdict if each in self.fits else UNDECIDED for each in self.outcomes)

    @cached_property
    def shares(self) -> dict[str, Estimate]:
        """Of people like these, by family. An undecided run counts for the little that it shows."""
        return family_shares(list(self.fits.values())) if self.fits else {}

    @property
    def families(self) -> list[str]:
        """Those that a verdict can name."""
        return [name for name in self.shares if name != NEITHER]

    def sentence(self, label: str) -> str:
        if not self.fits:
            return f"{label}: undecided. {self.outcomes[0].fit}"
        counts = ", ".join(f"{self.verdicts[name]} “{name}”" for name in self.families)
        shares = ", ".join(f"{name} {_as_percent(share)}" for name, share in self.shares.items())
        return (
            f"{label}: of the observers tried, the verdicts are {counts} and {self.verdicts[UNDECIDED]} undecided. "
            f"Among people like these the shares are {shares}, with 95% intervals."
        )


@dataclass(frozen=True, eq=False)
class Choices(Outcome):
    """A run whose whole result is its fit."""

    def rows(self) -> list[dict[str, object]]:
        return [{"trials": len(self.record.tests), **verdict_cells(self)}]

    def sentence(self) -> str:
        if isinstance(self.fit, str):
            return f"Undecided. {self.fit}"
        return f"{self.fit.sentence('your')} A strategy that was not tried can be mistaken for one that was."

    @classmethod
    def pool(cls, outcomes: Sequence[Self], observer: str) -> Strategies:
        return Strategies(outcomes)


def verdict_cells(outcome: Outcome) -> dict[str, object]:
    """A run's verdict as part of a table's row."""
    fit = outcome.fit
    if isinstance(fit, str):
        return {"verdict": UNDECIDED, "reason": fit}
    return {
        "verdict": fit.verdict,
        "closest": fit.best,
        **{f"probability_{family}": share for family, share in fit.family_probabilities.items()},
        **fit.internal_sd.cells("internal_sd"),
        "reason": fit.sentence(),
    }


def fitting(outcomes: Sequence[Outcome]) -> Generator[float, None, None]:
    """Fit some runs on every core, and yield the share that is done."""
    with closing(in_order(attrgetter("fit"), [(each,) for each in outcomes])) as fits:
        for done, _ in enumerate(fits):
            yield done / len(outcomes)


def _as_percent(share: Estimate) -> str:
    low, high = share.interval
    return f"{share:.0%} ({low:.0%} to {high:.0%})"
