"""A run as it is recorded, and its rows as text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from workbench.export import to_cell

TrialRow = Mapping[str, Any]
"""One line of a trial file, by column. A cell holds text, a number, a truth value or None."""

MAX_TRIALS = 2000


@dataclass(frozen=True, eq=False)
class Record:
    """The rows of one run, practice included, in order."""

    file: str
    rows: Sequence[TrialRow] = field(repr=False)

    @property
    def run(self) -> str:
        """What tells it from every other."""
        return self.rows[0]["run"]

    @property
    def task(self) -> str:
        """The name of its experiment."""
        return self.rows[0]["task"]

    @property
    def pseudonym(self) -> str:
        """Whose it is."""
        return self.rows[0]["pseudonym"]

    @property
    def class_code(self) -> str:
        """Her class."""
        return self.rows[0]["class_code"]

    @property
    def started(self) -> str:
        """When, as text that sorts by time."""
        return str(self.rows[0].get("started"))

    @property
    def simulated(self) -> bool:
        """Whether a model gave the answers."""
        return self.rows[0]["source"] == "simulated"

    @property
    def tests(self) -> list[TrialRow]:
        """The test trials."""
        return [row for row in self.rows if row["phase"] == "test"]

    @property
    def finished(self) -> bool:
        """Whether every planned trial is there."""
        return len(self.tests) >= int(self.rows[0]["trials"])

    def answered(self, condition: str) -> list[TrialRow]:
        """The test trials of one condition that have a response."""
        return [row for row in self.tests if row["condition"] == condition and row["response"]]


def as_lines(columns: Sequence[str], rows: Iterable[TrialRow], header: bool = False) -> str:
    """Rows as CSV text."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    if header:
        writer.writerow(columns)
    writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    return to_cell(value)
