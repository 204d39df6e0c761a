"""Everything that `ClassResults` shows follows from these settings."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench import checks
from workbench.experiments.outcomes import IDEAL, WIRE_OBSERVERS, Outcome
from workbench.experiments.rosters import Roster, read_class, simulated_class
from workbench.export import unused_name
from workbench.wires.studies import PAPER_AFFINE


@dataclass(frozen=True)
class ClassSettings:
    """See `ClassResults` for what each one means.

    The folder's runs and the uploaded ones are held apart, so that a change to one never costs the other.
    """

    paths: Any = None
    from_paths: Roster = field(default_factory=Roster)
    uploads: Mapping[str, bytes] = field(default_factory=dict)
    uploaded: Roster = field(default_factory=Roster)
    simulated: bool = False
    task: str = "wires"
    observer: str = PAPER_AFFINE
    overruled: frozenset[Hashable] = frozenset()
    """The runs that are pooled despite a flag, or left out without one. A new flag ends that choice."""
    effect: float = 1.5

    @cached_property
    def roster(self) -> Roster:
        """The runs on show."""
        return simulated_class() if self.simulated else Roster(self.from_paths.outcomes + self.uploaded.outcomes)

    @cached_property
    def left_out(self) -> frozenset[str]:
        """The labels of the runs that are not pooled."""
        return frozenset(label for label, (key, flagged) in self._marks.items() if flagged != (key in self.overruled))

    @cached_property
    def runs(self) -> dict[str, Outcome]:
        """This task's runs, by their labels."""
        labelled = zip(self.roster.labels(), self.roster.outcomes, strict=True)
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
    def observers(self) -> tuple[str, ...]:
        """Those that this task's efficiencies can be against."""
        return WIRE_OBSERVERS if self.task == "wires" else (IDEAL,)

    def changed(self, **changes: Any) -> "ClassSettings":
        """The settings with some parameters changed, or an error."""
        left_out = changes.pop("left_out", None)
        if "paths" in changes:
            changes["from_paths"] = Roster() if changes["paths"] is None else read_class(changes["paths"])
            changes.setdefault("simulated", self.simulated and changes["paths"] is None)
        new = replace(self, **changes)
        checks.flag("simulated", new.simulated)
        if "task" not in changes and new.task not in new.tasks:
            new = replace(new, task=new.tasks[0])
        checks.choice("task", new.task, new.tasks)
        if "observer" not in changes and new.observer not in new.observers:
            new = replace(new, observer=PAPER_AFFINE if new.task == "wires" else IDEAL)
        checks.choice("observer", new.observer, new.observers)
        checks.number("effect", new.effect, 1.01, 100)
        if left_out is not None:
            new = new._leaving_out([left_out] if isinstance(left_out, str) else left_out)
        for label, outcome in new.runs.items():
            shares = [*outcome.yes.values(), *(track.signal.value for track in outcome.tracks.values())]
            if label not in new.left_out and np.isnan(shares).any():
                raise ValueError(f"{label} has no trials in one of the conditions, so it cannot be pooled.")
        return new

    def with_uploads(self, files: Sequence[tuple[str, bytes]]) -> "ClassSettings":
        """The settings with more files. Those that cannot be read are only named, in ``uploaded.problems``."""
        uploads = dict(self.uploads)
        roster = Roster(self.uploaded.outcomes)
        for given, content in files:
            name = unused_name(given, uploads)
            before = len(roster.outcomes)
            roster = roster.with_files([(name, content)])
            if len(roster.outcomes) > before:
                uploads[name] = content
        return self.changed(uploads=uploads, uploaded=roster, simulated=self.simulated and uploads == self.uploads)

    @cached_property
    def _marks(self) -> dict[str, tuple[Hashable, bool]]:
        """For each label, what tells its run from others even when it is read again, and whether it is flagged."""
        records = [outcome.record for outcome in self.roster.outcomes]
        return {
            label: ((record.file, record.run, flag), bool(flag))
            for label, record, flag in zip(self.roster.labels(), records, self.roster.flags(), strict=True)
        }

    def _leaving_out(self, labels: Sequence[str]) -> "ClassSettings":
        chosen = {checks.choice("run", label, self._marks) for label in labels}
        on_show = {key for key, _ in self._marks.values()}
        overruled = {key for label, (key, flagged) in self._marks.items() if flagged != (label in chosen)}
        return replace(self, overruled=self.overruled - on_show | overruled)
