"""The experiment that a room is on."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from workbench.experiments.procedure import Procedure
from workbench.experiments.reading import procedure_of
from workbench.experiments.records import TrialRow, as_lines
from workbench.experiments.runs import Run, new_identity, planned_procedure
from workbench.simulation.protocols import Task


@dataclass(frozen=True, eq=False)
class Sitting:
    """The arguments are those of `Experiment`. Bad ones raise now, and not when the first student joins."""

    class_code: str
    task: str | Task
    trials: int | None = None
    kind: str | None = None
    procedure: Procedure = field(init=False, repr=False)
    """That of a run which nobody takes."""

    def __post_init__(self) -> None:
        procedure = planned_procedure(self.task, self.identity_for("anyone", "person"), self.kind)
        object.__setattr__(self, "procedure", procedure)

    @cached_property
    def key(self) -> str:
        """See `sitting_key`."""
        return sitting_key(self.procedure)

    def prepare(self) -> None:
        """Simulate the observers that its results will need. Those are of the objects as a file rounds them."""
        recorded = procedure_of({**self.identity_for("anyone", "person"), **self.procedure.constants()})
        recorded.prepare(list(recorded.observers))

    def identity_for(self, pseudonym: str, source: str) -> TrialRow:
        """That of a new run."""
        return new_identity(self.task, pseudonym, self.class_code, self.trials, source=source)

    def run_of(self, identity: TrialRow, folder: Path) -> Run:
        """A run at its first page."""
        return Run.planned(self.task, identity, folder, self.kind)


def sitting_key(procedure: Procedure) -> str:
    """Equal for runs of one experiment on the same objects, however many trials they have."""
    constants = procedure.constants()
    recorded = as_lines(list(constants), [constants])
    return f"{procedure.name}-{hashlib.sha256(recorded.encode()).hexdigest()[:10]}"
