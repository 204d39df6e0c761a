"""Everything that `ClassResults` shows follows from these settings."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from workbench import checks
from workbench.experiments.outcomes import Outcome
from workbench.experiments.procedure import procedure_named
from workbench.experiments.rosters import Roster, read_class, task_among
from workbench.export import unused_name
from workbench.labs.framework.settings import Changes, LabSettings
from workbench.parameters import Parameter, derived, parameter
from workbench.trial_files.paths import Paths
from workbench.wires.experiment import WireProcedure
from workbench.wires.planning import simulated_class
from workbench.wires.strategy_experiment import StrategyProcedure

_HEADLINE = StrategyProcedure.name
"""The task that comes into view when its first run arrives."""


class _Mark(NamedTuple):
    """What tells a run from others even when it is read again, and whether it is flagged."""

    key: Hashable
    is_flagged: bool


@dataclass(frozen=True)
class ClassSettings(LabSettings):
    """The folder's runs and the uploaded ones are held apart, so that a change to one never costs the other."""

    paths: Paths | None = parameter(None, "Folder", "A folder of trial files, or some files. More can be uploaded.")
    simulated: bool = parameter(
        False, "Simulate a class", "Show thirty simulated 2D students instead. Your own runs are kept meanwhile."
    )
    task: str = parameter(WireProcedure.name, "Task", "Whose runs are shown.")
    observer: str = parameter(
        WireProcedure.usual_observer(), "Against", "The observer that efficiency is measured against."
    )
    effect: float = parameter(
        1.5,
        "Factor to find",
        "The ratio of novel to learned efficiency that you hope to find. The last tab plans for it.",
        limits=(1.01, 100.0),
        slider=(1.1, 4.0),
    )
    from_paths: Roster = field(default_factory=Roster)
    uploads: Mapping[str, bytes] = field(default_factory=dict)
    uploaded: Roster = field(default_factory=Roster)
    overruled: frozenset[Hashable] = frozenset()
    """The runs that are pooled despite a flag, or left out without one. A new flag ends that choice."""

    @derived(Parameter("Left out", "The runs that are not pooled, by their names in the list."))
    def left_out(self) -> frozenset[str]:
        return self._left_out

    @cached_property
    def roster(self) -> Roster:
        """The runs on show."""
        return simulated_class() if self.simulated else Roster(self.from_paths.outcomes + self.uploaded.outcomes)

    @cached_property
    def runs(self) -> dict[str, Outcome]:
        """This task's runs, by their labels."""
        labelled = zip(self._marks, self.roster.outcomes, strict=True)
        return {label: each for label, each in labelled if each.record.task == self.task}

    @property
    def included(self) -> tuple[Outcome, ...]:
        """Those that are pooled."""
        return tuple(each for label, each in self.runs.items() if label not in self.left_out)

    @property
    def tasks(self) -> list[str]:
        """The tasks that there are runs of."""
        return list(dict.fromkeys(each.record.task for each in self.roster.outcomes)) or [self.task]

    @property
    def observers(self) -> list[str]:
        """Those that this task's efficiencies can be against."""
        return list(procedure_named(self.task).observers)

    def changed(self, changes: Changes) -> Self:
        """The task and the observer follow the runs that there are, unless they are given."""
        given = dict(changes)
        left_out = given.pop("left_out", None)
        if "paths" in given:
            given["from_paths"] = Roster() if given["paths"] is None else read_class(given["paths"])
            given.setdefault("simulated", self.simulated and given["paths"] is None)
        new = super().changed(given)
        if "task" not in given and _HEADLINE in new.tasks and _HEADLINE not in self.tasks:
            new = replace(new, task=_HEADLINE)
        elif "task" not in given and new.task not in new.tasks:
            new = replace(new, task=new.tasks[0])
        task_among(new.task, new.tasks)
        if new.observers:
            if "observer" not in given and new.observer not in new.observers:
                new = replace(new, observer=procedure_named(new.task).usual_observer())
            checks.choice("observer", new.observer, new.observers)
        if left_out is not None:
            new = new._leaving_out([left_out] if isinstance(left_out, str) else left_out)
        for label, outcome in new.runs.items():
            if label not in new.left_out and not outcome.can_be_pooled:
                raise ValueError(f"{label} has no trials in one of the conditions, so it cannot be pooled.")
        return new

    def with_uploads(self, files: Sequence[tuple[str, bytes]]) -> Self:
        """The settings with more files. Those that cannot be read are only named, in ``uploaded.problems``."""
        uploads = dict(self.uploads)
        roster = Roster(self.uploaded.outcomes)
        for given, content in files:
            name = unused_name(given, uploads)
            before = len(roster.outcomes)
            roster = roster.with_files([(name, content)])
            if len(roster.outcomes) > before:
                uploads[name] = content
        simulated = self.simulated and uploads == self.uploads
        return self.changed({"uploads": uploads, "uploaded": roster, "simulated": simulated})

    def with_only_its_runs(self) -> Self:
        """The opening settings, with the runs that are here, since uploaded files may be nowhere else."""
        kept = {name: getattr(self, name) for name in ("paths", "from_paths", "uploads", "uploaded", "simulated")}
        return type(self)(**kept).changed({})

    @cached_property
    def _marks(self) -> dict[str, _Mark]:
        records = [outcome.record for outcome in self.roster.outcomes]
        return {
            label: _Mark((record.file, record.run, flag), bool(flag))
            for label, record, flag in zip(self.roster.labels(), records, self.roster.flags(), strict=True)
        }

    @cached_property
    def _left_out(self) -> frozenset[str]:
        return frozenset(
            label for label, mark in self._marks.items() if mark.is_flagged != (mark.key in self.overruled)
        )

    def _leaving_out(self, labels: Iterable[str]) -> Self:
        chosen = {checks.choice("run", label, self._marks) for label in labels}
        on_show = {mark.key for mark in self._marks.values()}
        overruled = {mark.key for label, mark in self._marks.items() if mark.is_flagged != (label in chosen)}
        return replace(self, overruled=self.overruled - on_show | overruled)
