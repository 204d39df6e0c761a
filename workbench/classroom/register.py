"""Every run of a class that is on the disk, and the number that stands for each pseudonym."""

import threading
from collections.abc import Iterable
from typing import NamedTuple

from workbench.classroom.sittings import sitting_key
from workbench.experiments.reading import procedure_of
from workbench.experiments.records import Record


class _Filed(NamedTuple):
    record: Record
    sitting: str


class Register:
    """Any thread may use it. ``pseudonyms`` are those that have their numbers already, in order."""

    def __init__(self, records: Iterable[Record], pseudonyms: Iterable[str] = ()) -> None:
        self._lock = threading.Lock()
        self._filed: dict[str, _Filed] = {}
        self._numbers = {pseudonym: number for number, pseudonym in enumerate(pseudonyms, 1)}
        for record in sorted(records, key=lambda each: (each.started, len(each.rows))):
            self.note(record)

    @property
    def pseudonyms(self) -> list[str]:
        """In the order of their numbers."""
        return list(self._numbers)

    def number_of(self, pseudonym: str) -> int:
        """A new one gets the next."""
        with self._lock:
            return self._numbers.setdefault(pseudonym, len(self._numbers) + 1)

    def note(self, record: Record) -> None:
        """Take the latest state of a run."""
        known = self._filed.get(record.run)
        if known and known.record.file == record.file and len(known.record.rows) == len(record.rows):
            return
        sitting = known.sitting if known else sitting_key(procedure_of(record.rows[0]))
        self.number_of(record.pseudonym)
        self._filed[record.run] = _Filed(record, sitting)

    def drop(self, run: str) -> None:
        """Forget a run."""
        self._filed.pop(run, None)

    def get(self, run: str) -> Record | None:
        """A run, if it has an answer."""
        filed = self._filed.get(run)
        return filed.record if filed else None

    def records(self) -> list[Record]:
        """Of every experiment."""
        return [each.record for each in list(self._filed.values())]

    def of_sitting(self, key: str) -> list[Record]:
        """Of one."""
        return [each.record for each in list(self._filed.values()) if each.sitting == key]
