"""A run as it is recorded: reading our trial files, and wording their rows."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from workbench import checks
from workbench.experiments.naming_procedure import NamingProcedure
from workbench.experiments.procedure import Procedure, Row
from workbench.experiments.shadow_procedure import ShadowProcedure
from workbench.experiments.wire_procedure import WireProcedure
from workbench.export import to_cell
from workbench.trial_files.one_file import read_file
from workbench.trial_files.request import Request, UnknownColumns

PROCEDURES: dict[str, type[Procedure]] = {"wires": WireProcedure, "naming": NamingProcedure, "shadows": ShadowProcedure}
MAX_TRIALS = 2000
_NEEDED = (
    "run",
    "task",
    "pseudonym",
    "class_code",
    "source",
    "seed",
    "trials",
    "phase",
    "trial",
    "condition",
    "response",
)
_NOT_OURS = "it is not a trial file from one of the workbench's tests"
_SAME_IN_EVERY_ROW = ("task", "seed", "trials", "target_sd", "noise_sd")
_LOWER_CASE = ("run", "task", "source", "phase", "condition", "response", "answer")


@dataclass(frozen=True, eq=False)
class Record:
    """The rows of one run, practice included, in order."""

    file: str
    rows: Sequence[Row] = field(repr=False)

    run = property(lambda self: self.rows[0]["run"])
    task = property(lambda self: self.rows[0]["task"])
    pseudonym = property(lambda self: self.rows[0]["pseudonym"])
    class_code = property(lambda self: self.rows[0]["class_code"])
    started = property(lambda self: str(self.rows[0].get("started")))
    simulated = property(lambda self: self.rows[0]["source"] == "simulated")
    planned = property(lambda self: int(self.rows[0]["trials"]))

    @property
    def tests(self) -> list[Row]:
        """The test trials."""
        return [row for row in self.rows if row["phase"] == "test"]

    @property
    def finished(self) -> bool:
        """Whether every planned trial is there."""
        return len(self.tests) >= self.planned


def parse_records(name: str, content: bytes) -> list[Record]:
    """The runs in one of our trial files, however it has been saved since."""
    try:
        readings = read_file(name, content, Request(keep_practice=True))
    except UnknownColumns:
        raise ValueError(_NOT_OURS) from None
    if not all(reading.is_ours for reading in readings):
        raise ValueError(_NOT_OURS)
    runs: dict[str, dict[Any, Row]] = {}
    for reading in readings:
        for row in _rows_of(reading.trials):
            runs.setdefault(str(row["run"]), {})[row["phase"] == "test", row["trial"]] = row
    return [_completed(_checked(Record(name, [rows[key] for key in sorted(rows)]))) for rows in runs.values()]


def _rows_of(table: pd.DataFrame) -> Iterator[Row]:
    for column in _NEEDED:
        if column not in table:
            raise ValueError(f"its column {column!r} is missing")
    names = list(table.columns)
    for cells in table.to_numpy(dtype=object).tolist():
        row = {
            key: None if value is pd.NA or value != value else value for key, value in zip(names, cells, strict=True)
        }
        row |= {key: " ".join(str(row.get(key) or "").lower().split()) for key in _LOWER_CASE}
        for name in ("trial", "trials", "seed"):
            checks.number(f"its column {name!r}", row[name])
        yield row


def _checked(record: Record) -> Record:
    """Refuse a run with a cell that no experiment wrote. Left in, it would drop out of the result without a word."""
    kind = PROCEDURES[checks.choice("task", record.task, PROCEDURES)]
    allowed: dict[str, tuple[Any, ...]] = {"condition": kind.conditions, "response": ("", *kind.responses)}
    allowed |= {name: (record.rows[0].get(name),) for name in _SAME_IN_EVERY_ROW}
    for row in record.rows:
        for name, values in allowed.items():
            if row.get(name) not in values:
                wanted = " or ".join(repr(value)[:40] for value in values if value != "")
                raise ValueError(f"trial {row['trial']:g} has {row.get(name)!r:.40} in column {name!r}, not {wanted}")
        if row["answer"] and row["correct"] not in (None, row["response"] == row["answer"]):
            raise ValueError(f"trial {row['trial']:g} has a 'correct' that its 'response' and 'answer' contradict")
    return record


def procedure_of(row: Row) -> Procedure:
    """The procedure of a recorded run, before any of its trials."""
    checks.number("its column 'trials'", row["trials"], 1, MAX_TRIALS)
    try:
        return PROCEDURES[checks.choice("task", row["task"], PROCEDURES)].from_row(row)
    except KeyError as error:
        raise ValueError(f"its column {error} is missing") from None


def as_lines(columns: Sequence[str], rows: Iterable[Row], header: bool = False) -> str:
    """Rows as CSV text."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([columns] * header + [[_cell(row.get(name)) for name in columns] for row in rows])
    return text.getvalue()


def _cell(value: Any) -> Any:
    return (
        int(value) if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()) else to_cell(value)
    )


def _completed(record: Record) -> Record:
    """Score an answer that the browser took after the kernel had stopped. The browser never knows the right one."""
    last = record.rows[-1]
    if last["answer"] or not last["response"] or record.task == "shadows":
        return record
    procedure = procedure_of(last)
    for row in record.tests[:-1]:
        if row["correct"] is not None:
            procedure.learn(row)
    secret = procedure.question(int(last["trial"]) - 1 + procedure.practice * (last["phase"] == "test")).secret
    return Record(record.file, [*record.rows[:-1], {**last, **secret, "correct": last["response"] == secret["answer"]}])
