"""Saying how the files were read."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

import numpy as np
import pandas as pd

from workbench.numerics import Array
from workbench.trial_files import conventions
from workbench.trial_files.one_file import Reading
from workbench.trial_files.request import matching

_MOST_LISTED = 6


class RowCounts(TypedDict):
    """The trials, those of them with no answer, and the rows that were left out, by what they are."""

    trials: int
    unanswered: int
    skipped: dict[str, int]


class Groups(TypedDict):
    """How many values a column has, and the most trials that could belong to one of them."""

    count: int
    most_trials: int


class Account(TypedDict):
    """The ``attrs`` of a table from `read_trials`."""

    columns: dict[str, list[str]]
    rows: RowCounts
    skipped: list[str]
    remarks: list[str]
    groups: dict[str, Groups]


def account(readings: Sequence[Reading], failures: Sequence[str], trials: pd.DataFrame) -> Account:
    """The table's ``attrs``. pandas copies them at every step, so they hold nothing for single rows."""
    columns: dict[str, list[str]] = {}
    for role, name in dict.fromkeys(pair for reading in readings for pair in reading.used.items()):
        columns.setdefault(role, []).append(name)
    skipped = sum((reading.skipped for reading in readings), Counter[str]())
    by_file = [f"{each.file}: {_rows(count, what)}" for each in readings for what, count in each.skipped.items()]
    return {
        "columns": columns,
        "rows": {"trials": len(trials), "unanswered": int(trials["correct"].isna().sum()), "skipped": dict(skipped)},
        "skipped": [*failures, *by_file],
        "remarks": list(dict.fromkeys(remark for reading in readings for remark in reading.remarks)),
        "groups": _groups(trials, readings),
    }


def in_one_line(attrs: Account, files: int) -> str:
    """What `account` gives, for a person to read."""
    rows = attrs["rows"]
    roles = ", ".join(f"{role} = {' or '.join(map(repr, names))}" for role, names in attrs["columns"].items())
    sentences = [f"Read {rows['trials']:,} trials from {_counted(files, 'file')}: {roles}"]
    if rows["unanswered"]:
        sentences.append(f"{rows['unanswered']:,} with no answer to score")
    skipped = [_rows(count, what) for what, count in rows["skipped"].items()]
    if skipped:
        sentences.append(f"Skipped {_listed(skipped)}")
    if attrs["remarks"]:
        remarks = _listed(attrs["remarks"])
        sentences.append(remarks[0].upper() + remarks[1:])
    groups = [f"{found['count']:,} values of {name!r}" for name, found in attrs["groups"].items()]
    if groups:
        sentences.append(f"It has {_listed(groups)}, which one fit would pool")
    return ". ".join(sentences) + "."


def _groups(trials: pd.DataFrame, readings: Sequence[Reading]) -> dict[str, Groups]:
    """The columns that tell participants or staircases apart, where there are several."""
    names = matching(trials.columns, conventions.PEOPLE)
    if not names and len(readings) > 1:
        names = ["file"]
    names += matching(trials.columns, conventions.STAIRCASES)
    if any(reading.is_ours for reading in readings):
        names += matching(trials.columns, "task|condition")
    groups = {}
    for name in names:
        sizes = _sizes(trials[name])
        if 1 < len(sizes) < len(trials):
            unlabelled = len(trials) - int(sizes.sum())
            groups[name] = Groups(count=len(sizes), most_trials=int(sizes.max()) + unlabelled)
    return groups


def _sizes(labels: pd.Series) -> Array:
    codes, distinct = pd.factorize(np.asarray(labels))
    return np.bincount(codes[codes >= 0])[distinct != ""]


def _rows(count: int, what: str) -> str:
    return f"{_counted(count, 'row')} {what}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}s" if count > 1 else f"{count:,} {noun}"


def _listed(items: Sequence[str]) -> str:
    listed = "; ".join(items[:_MOST_LISTED])
    return f"{listed}; and more, in attrs" if len(items) > _MOST_LISTED else listed
