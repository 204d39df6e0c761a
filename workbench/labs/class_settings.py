"""Everything that `ClassResults` shows follows from these settings."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench import checks
from workbench.experiments.outcomes import IDEAL, WIRE_OBSERVERS, Outcome
from workbench.experiments.pooling import Roster, read_class, simulated_class
from workbench.wires.studies import PAPER_AFFINE


@dataclass(frozen=True)
class ClassSettings:
    """See `ClassResults` for what each one means."""

    paths: Any = None
    roster: Roster = field(default_factory=Roster)
    simulated: bool = False
    task: str = "wires"
    observer: str = PAPER_AFFINE
    left_out: frozenset[str] = frozenset()
    effect: float = 1.5

    @cached_property
    def runs(self) -> dict[str, Outcome]:
        """This task's runs, by their labels."""
        return {
            label: each
            for label, each in zip(self.roster.labels(), self.roster.outcomes, strict=True)
            if each.record.task == self.task
        }

    @property
    def included(self) -> tuple[Outcome, ...]:
        """Those that are pooled."""
        return tuple(each for label, each in self.runs.items() if label not in self.left_out)

    @property
    def tasks(self) -> list[str]:
        """The tasks that there are runs of."""
        return list(dict.fromkeys(each.record.task for each in self.roster.outcomes)) or [self.task]

    @property
    def observers(self) -> tuple[str, ...]:
        """Those that this task's efficiencies can be against."""
        return WIRE_OBSERVERS if self.task == "wires" else (IDEAL,)

    def changed(self, **changes: Any) -> "ClassSettings":
        """The settings with some parameters changed, or an error."""
        new = self
        if "paths" in changes:
            paths = changes.pop("paths")
            new = replace(new.with_roster(Roster() if paths is None else read_class(paths)), paths=paths)
        if checks.flag("simulated", changes.pop("simulated", new.simulated)) != new.simulated:
            new = replace(
                new.with_roster(Roster() if new.simulated else simulated_class()),
                paths=None,
                simulated=not new.simulated,
            )
        if "left_out" in changes:
            given = [changes["left_out"]] if isinstance(changes["left_out"], str) else changes["left_out"]
            changes["left_out"] = frozenset(checks.choice("run", label, new.roster.labels()) for label in given)
        new = replace(new, **changes)
        checks.choice("task", new.task, new.tasks)
        checks.number("effect", new.effect, 1.01, 100)
        if "observer" not in changes and new.observer not in new.observers:
            new = replace(new, observer=PAPER_AFFINE if new.task == "wires" else IDEAL)
        checks.choice("observer", new.observer, new.observers)
        for label, outcome in new.runs.items():
            shares = [*outcome.yes.values(), *(track.signal.value for track in outcome.tracks.values())]
            if label not in new.left_out and np.isnan(shares).any():
                raise ValueError(f"{label} has no trials in one of the conditions, so it cannot be pooled.")
        return new

    def with_roster(self, roster: Roster) -> "ClassSettings":
        """The settings for other runs. Flagged ones start left out, and choices about runs that stay are kept."""
        chosen = {
            id(each): label in self.left_out
            for label, each in zip(self.roster.labels(), self.roster.outcomes, strict=True)
        }
        before = dict(zip(map(id, self.roster.outcomes), self.roster.flags(), strict=True))
        left_out = frozenset(
            label
            for label, flag, each in zip(roster.labels(), roster.flags(), roster.outcomes, strict=True)
            if (chosen[id(each)] if before.get(id(each)) == flag else flag)
        )
        new = replace(self, roster=roster, left_out=left_out, simulated=False)
        return replace(new, task=self.task if self.task in new.tasks else new.tasks[0])
