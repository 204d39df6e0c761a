"""Reading our trial files back into runs."""

from collections.abc import Iterator

import pandas as pd

from workbench import checks
from workbench.experiments.outcomes import Outcome
from workbench.experiments.procedure import Procedure, procedure_named, procedures
from workbench.experiments.records import MAX_TRIALS, Record, TrialRow
from workbench.trial_files.one_file import read_file
from workbench.trial_files.request import Request, UnknownColumns

_OF_THE_RUN = ("run", "task", "pseudonym", "class_code", "source", "seed", "trials")
_NEEDED = (*_OF_THE_RUN, "phase", "trial", "condition", "response")
_NOT_OURS = "it is not a trial file from one of the workbench's tests"
_LOWER_CASE = ("run", "task", "source", "phase", "condition", "response", "answer")


def parse_records(name: str, content: bytes) -> list[Record]:
    """The runs in one of our trial files, however it has been saved since."""
    try:
        readings = read_file(name, content, Request(keep_practice=True))
    except UnknownColumns:
        raise ValueError(_NOT_OURS) from None
    if not all(reading.is_ours for reading in readings):
        raise ValueError(_NOT_OURS)
    runs: dict[str, dict[tuple[bool, float], TrialRow]] = {}
    for reading in readings:
        for row in _rows_of(reading.trials):
            place = row["phase"] == "test", row["trial"]
            runs.setdefault(str(row["run"]), {})[place] = row
    records = [Record(name, [rows[place] for place in sorted(rows)]) for rows in runs.values()]
    return [_completed(_checked(record)) for record in records]


def procedure_of(row: TrialRow) -> Procedure:
    """The procedure of a recorded run, before any of its trials."""
    checks.number("its column 'trials'", row["trials"], 1, MAX_TRIALS)
    if row["task"] not in procedures():
        raise ValueError(f"its task {row['task']!r} is unknown. If it is your own, define or import its class first")
    try:
        return procedure_named(row["task"]).from_row(row)
    except KeyError as error:
        raise ValueError(f"its column {error} is missing") from None


def outcome_of(record: Record) -> Outcome:
    """What a run comes to, by its own experiment's analysis."""
    return procedure_of(record.rows[0]).outcome(record)


def plain_text(cell: object) -> str:
    """A cell of one of the columns whose letter case and spaces make no difference."""
    return " ".join(str(cell or "").lower().split())


def _rows_of(table: pd.DataFrame) -> Iterator[TrialRow]:
    for column in _NEEDED:
        if column not in table:
            raise ValueError(f"its column {column!r} is missing")
    names = list(table.columns)
    for cells in table.to_numpy(dtype=object).tolist():
        row = {name: None if cell is pd.NA or cell != cell else cell for name, cell in zip(names, cells, strict=True)}
        row |= {name: plain_text(row.get(name)) for name in _LOWER_CASE}
        for name in ("trial", "trials", "seed"):
            checks.number(f"its column {name!r}", row[name])
        yield row


def _checked(record: Record) -> Record:
    """Refuse a run with a cell that no experiment wrote. Left in, it would drop out of the result without a word."""
    first = record.rows[0]
    procedure = procedure_of(first)
    allowed: dict[str, tuple[object, ...]] = {
        "condition": procedure.conditions,
        "response": ("", *(choice.value for choice in procedure.choices)),
        **{name: (first.get(name),) for name in ("task", "seed", "trials", *procedure.settings())},
    }
    for row in record.rows:
        for name, values in allowed.items():
            if row.get(name) not in values:
                wanted = " or ".join(repr(value)[:40] for value in values if value != "")
                raise ValueError(f"trial {row['trial']:g} has {row.get(name)!r:.40} in column {name!r}, not {wanted}")
        if row["answer"] and row["correct"] not in (None, row["response"] == row["answer"]):
            raise ValueError(f"trial {row['trial']:g} has a 'correct' that its 'response' and 'answer' contradict")
        if row["answer"] and row["response"] and row["correct"] is None:
            raise ValueError(f"trial {row['trial']:g} has a 'response' and an 'answer', but no 'correct'")
    return record


def _completed(record: Record) -> Record:
    """Score an answer that the browser took after the kernel had stopped. The browser never knows the right one."""
    last = record.rows[-1]
    if last["answer"] or not last["response"]:
        return record
    procedure = procedure_of(last)
    procedure.replay(record.rows[:-1])
    earlier = procedure.practice if last["phase"] == "test" else 0
    secret = procedure.question(earlier + int(last["trial"]) - 1).secret
    if not secret["answer"]:
        return record  # No answer is right.
    scored = {**last, **secret, "correct": last["response"] == secret["answer"]}
    return Record(record.file, [*record.rows[:-1], scored])
