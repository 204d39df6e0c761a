"""The results of a room's finished runs, each worked out once, and which of them count."""

import threading
from collections.abc import Mapping
from typing import NamedTuple

from workbench.classroom.room import Room
from workbench.experiments.outcomes import Outcome
from workbench.experiments.reading import outcome_of
from workbench.experiments.records import Record
from workbench.experiments.rosters import Roster


class Basis(NamedTuple):
    """All that a class's result follows from. It is quick to get and to compare."""

    sitting: str
    finished: tuple[str, ...]
    counted_anyway: frozenset[str]
    observer: str


class Count(NamedTuple):
    """The runs that are pooled, and why each flagged run is flagged."""

    outcomes: list[Outcome]
    flags: Mapping[str, str]


class Tally:
    """Any thread may use it.

    Attributes
    ----------
    observer
        The one that the lecturer has chosen, which not every experiment has.
    """

    def __init__(self, room: Room) -> None:
        self.room = room
        self.observer = ""
        self._outcomes: dict[str, Outcome] = {}
        self._lock = threading.Lock()

    def basis(self) -> Basis:
        """As things stand."""
        sitting = self.room.sitting
        procedure = sitting.procedure
        finished = tuple(entry.run for entry in self.room.entries() if entry.done >= entry.trials)
        observer = self.observer if self.observer in procedure.observers else procedure.usual_observer()
        return Basis(sitting.key, finished, self.room.counted_anyway, observer)

    def outcome_of(self, record: Record) -> Outcome:
        """That of a run. A finished one's is remembered."""
        with self._lock:
            if record.run in self._outcomes:
                return self._outcomes[record.run]
            outcome = outcome_of(record)
            if record.finished:
                self._outcomes[record.run] = outcome
            return outcome

    def count(self, basis: Basis) -> Count:
        """Flagged runs are left out, as in `ClassResults`."""
        records = filter(None, map(self.room.register.get, basis.finished))
        roster = Roster(tuple(map(self.outcome_of, records)))
        flags = {each.record.run: flag for each, flag in zip(roster.outcomes, roster.flags(), strict=True) if flag}
        left_out = flags.keys() - basis.counted_anyway
        return Count([each for each in roster.outcomes if each.record.run not in left_out], flags)
