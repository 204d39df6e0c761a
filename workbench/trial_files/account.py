"""Saying how the files were read."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from workbench.numerics import Array
from workbench.trial_files import conventions
from workbench.trial_files.one_file import Reading
from workbench.trial_files.request import matching

_MOST_LISTED = 6


def account(readings: Sequence[Reading], failures: Sequence[str], trials: pd.DataFrame) -> dict[str, Any]:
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


def in_one_line(attrs: dict[str, Any], files: int) -> str:
    """What `account` gives, for a person to read."""
    rows = attrs["rows"]
    roles = ", ".join(f"{role} = {' or '.join(map(repr, names))}" for role, names in attrs["columns"].items())
    sentences = [f"Read {rows['trials']:,} trials from {files:,} file{'s' * (files > 1)}: {roles}"]
    if rows["unanswered"]:
        sentences.append(f"{rows['unanswered']:,} with no answer to score")
    if skipped := [_rows(count, what) for what, count in rows["skipped"].items()]:
        sentences.append(f"Skipped {_listed(skipped)}")
    if attrs["remarks"]:
        remarks = _listed(attrs["remarks"])
        sentences.append(remarks[0].upper() + remarks[1:])
    if groups := [f"{found['count']:,} values of {name!r}" for name, found in attrs["groups"].items()]:
        sentences.append(f"It has {_listed(groups)}, which one fit would pool")
    return ". ".join(sentences) + "."


def _groups(trials: pd.DataFrame, readings: Sequence[Reading]) -> dict[str, dict[str, int]]:
    """The columns that tell participants or staircases apart, where there are several."""
    names = matching(trials.columns, conventions.PEOPLE) or ["file"] * (len(readings) > 1)
    names += matching(trials.columns, conventions.STAIRCASES)
    if any(reading.is_ours for reading in readings):
        names += matching(trials.columns, "task|condition")
    sizes = {name: _sizes(trials[name]) for name in names}
    return {
        name: {"count": len(each), "most_trials": int(each.max()) + len(trials) - int(each.sum())}
        for name, each in sizes.items()
        if 1 < len(each) < len(trials)
    }


def _sizes(labels: pd.Series) -> Array:
    codes, distinct = pd.factorize(np.asarray(labels))
    return np.bincount(codes[codes >= 0])[distinct != ""]


def _rows(count: int, what: str) -> str:
    return f"{count:,} row{'s' * (count > 1)} {what}"


def _listed(items: Sequence[str]) -> str:
    return "; ".join(items[:_MOST_LISTED]) + "; and more, in attrs" * (len(items) > _MOST_LISTED)
