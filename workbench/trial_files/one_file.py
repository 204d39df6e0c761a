"""The trials in one file."""

import itertools
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.numerics import Array
from workbench.tables.columns import Mask
from workbench.tables.delimited import read_delimited, read_headless
from workbench.tables.table import Table
from workbench.tables.workbooks import read_workbook
from workbench.trial_files import conventions, counts, own_format
from workbench.trial_files.answer_keys import check_is_no_answer_key
from workbench.trial_files.levels import level_column
from workbench.trial_files.other_columns import staircase_numbers, typed
from workbench.trial_files.request import Request, matching
from workbench.trial_files.responses import responses
from workbench.trial_files.rows import check_one_row_a_trial, rows_to_skip
from workbench.trial_files.scores import score_columns, scores

MAX_BYTES = 50_000_000
_NO_LEVEL = "with no level, such as instructions"
_HALF_WRITTEN = "half written, at line {}"


@dataclass(frozen=True, eq=False)
class Reading:
    """The trials of one file or sheet, and how they were found.

    Attributes
    ----------
    used
        The column that was taken for each of "level", "correct" and, if any, "response" and "trials".
    skipped
        The number of rows that were left out, by what they are.
    remarks
        Anything else that was decided.
    """

    file: str
    trials: pd.DataFrame
    used: dict[str, str]
    skipped: Counter[str] = field(default_factory=Counter)
    remarks: tuple[str, ...] = ()
    is_ours: bool = False


def read_file(name: str, content: bytes, request: Request) -> list[Reading]:
    """A reading for the file, or for each sheet of it."""
    suffix = PurePath(name).suffix.lower()
    if suffix in conventions.OTHER_FORMATS:
        raise ValueError(f"it is {conventions.OTHER_FORMATS[suffix]}")
    if len(content) > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES // 10**6} MB")
    if suffix == ".xlsx":
        return _read_sheets(name, read_workbook(content, request.header_score, request.decimal), request)
    content, broken = own_format.without_broken_rows(content)
    table = read_delimited(content, request.header_score, request.decimal, conventions.READ_AS_TEXT)
    if counts.could_be_bare_counts(table.header):
        bare = read_headless(content, counts.HEADER, table.style.separator, request.decimal)
        if counts.are_bare_counts(bare):
            remark = "with no header, three columns were taken for the level, the count right and the count of trials"
            return [replace(_read_table(name, bare, request), remarks=(remark,))]
    reading = _read_table(name, table, request)
    reading.skipped.update(_HALF_WRITTEN.format(line) for line in broken)
    return [reading]


def _read_sheets(name: str, sheets: dict[str, Table], request: Request) -> list[Reading]:
    """PsychoPy gives each staircase a sheet. In any other workbook, one sheet of trials may be a copy of another."""
    scored = {title: request.header_score(list(table.columns)) for title, table in sheets.items()}
    best_score = max(scored.values())
    titles = [title for title, score in scored.items() if score == best_score]
    titles = [title for title in titles if not matching([title.lower()], conventions.PRACTICE)] or titles
    chosen = request.rows.get("sheet") if "sheet" not in sheets[titles[0]].columns else None
    if chosen:
        lacking = chosen - {title.lower() for title in sheets}
        if lacking:
            raise ValueError(f"it has no sheet {min(lacking)!r}. It has: {', '.join(sheets)}")
        titles = [title for title in sheets if title.lower() in chosen]
        request = replace(request, rows={column: words for column, words in request.rows.items() if column != "sheet"})
    elif len(titles) > 1 and best_score == 1 and not all(_is_a_staircase(sheets[title]) for title in titles):
        raise ValueError(f'it has several sheets of trials. Choose from them with rows={{"sheet": {titles}}}')
    if len(sheets) == 1:
        return [_read_table(name, sheets[titles[0]], request)]
    remarks = tuple(f"the sheet {title!r} was not read" for title in sheets if title not in titles)
    readings = (_read_table(name, sheets[title], request) for title in titles)
    return [
        replace(reading, trials=reading.trials.assign(sheet=title), remarks=reading.remarks + remarks)
        for title, reading in zip(titles, readings, strict=True)
    ]


def _is_a_staircase(sheet: Table) -> bool:
    return "all responses" in sheet.columns


def _read_table(name: str, table: Table, request: Request) -> Reading:
    is_ours = own_format.is_ours(table)
    if is_ours:
        table = own_format.checked(table)
        request = replace(request, level=request.level or "level", correct=request.correct or "correct")
    found = _found(table, request, is_ours)
    count_names = None if is_ours else counts.count_columns(found.trials, request.correct)
    if count_names:
        return _from_counts(name, found, *count_names)
    return _from_scores(name, found, request, is_ours)


class _Found(NamedTuple):
    """A table, its level's column, and the trials: the rows that are wanted and have a level."""

    table: Table
    level: str
    is_wanted: Mask
    is_trial: Mask
    trials: Table
    skipped: Counter[str]


def _found(table: Table, request: Request, is_ours: bool) -> _Found:
    unwanted = rows_to_skip(table, request, is_ours)
    is_wanted = np.ones(len(table), bool)
    for rows in unwanted.values():
        is_wanted &= ~rows
    level = level_column(table.take(is_wanted), request.level)
    is_trial, skipped = _counted(unwanted | {_NO_LEVEL: table.columns[level].blank}, len(table))
    if not is_trial.any():
        why = "; ".join(f"{count} rows are {what}" for what, count in skipped.items()) or f"column {level!r} is empty"
        remedy = "" if is_wanted.all() else ". To keep some, name their column in rows="
        raise ValueError(f"it has no trials: {why}{remedy}")
    if table.cut:
        skipped[_HALF_WRITTEN.format(table.cut)] = 1
    trials = table.take(is_trial)
    check_one_row_a_trial(trials)
    return _Found(table, level, is_wanted, is_trial, trials, skipped)


def _from_counts(name: str, found: _Found, right: str, other: str) -> Reading:
    places, answers = counts.as_trials(found.trials, right, other)
    role = "wrong" if matching([other], conventions.WRONG_COUNTS) else "trials"
    used = {"level": found.level, "correct": right, role: other}
    frame = _frame(name, found.trials, found.level, (right, other)).iloc[places].reset_index(drop=True)
    return Reading(name, _with_answers(frame, answers), used, found.skipped)


def _from_scores(name: str, found: _Found, request: Request, is_ours: bool) -> Reading:
    table, level, is_wanted, is_trial, trials, skipped = found
    score, *twins = score_columns(trials, request.correct)
    if not is_ours and trials.columns[score].blank.all():
        raise ValueError(f"it has no answers: column {score!r} is empty on every trial. Name another with correct=")
    given = responses(table, is_trial, level, [score, *twins], request.response)
    if given.columns and not request.correct and not twins:
        check_is_no_answer_key(trials, score, given.columns[0])
    answers = np.where(given.silent, np.nan, scores(trials, score, given.silent))

    used = {"level": level, "correct": score}
    if given.columns:
        used["response"] = " and ".join(given.columns)
    only_scored = int((is_wanted & ~is_trial & ~table.columns[score].blank).sum())
    skipped = skipped - Counter({_NO_LEVEL: only_scored}) + Counter({"with a score but no level": only_scored})
    remarks = ("a withheld response is an answer, since some are scored right",) if given.withholding else ()
    frame = _with_answers(_frame(name, trials, level, (score,)), answers)
    return Reading(name, frame, used, skipped, remarks, is_ours)


def _counted(unwanted: dict[str, Mask], length: int) -> tuple[Mask, Counter[str]]:
    """The rows that are left, and how many went for each reason. A row goes for its first."""
    left = np.ones(length, bool)
    skipped: Counter[str] = Counter()
    for what, rows in unwanted.items():
        count = int((rows & left).sum())
        if count:
            skipped[what] = count
        left &= ~rows
    return left, skipped


def _frame(name: str, trials: Table, level: str, consumed: tuple[str, ...]) -> pd.DataFrame:
    levels = trials.numbers(level)
    if not np.isfinite(levels).all():
        raise trials.bad_cell(level, ~np.isfinite(levels), "is not a number")
    columns: dict[str, object] = {"file": name, "level": levels}
    for other in trials.columns:
        if other != level and other not in consumed:
            is_taken = other in ("file", "level", "correct") or (other == "format" and not own_format.is_ours(trials))
            columns[_numbered(other, trials) if is_taken else other] = typed(trials, other)
    if matching([level], conventions.INTENSITY):
        staircases = staircase_numbers(trials, level)
        if staircases is not None:
            columns["staircase"] = staircases
    return pd.DataFrame(columns, copy=False)


def _numbered(name: str, trials: Table) -> str:
    """A name for a column whose own is taken, such as "level_1"."""
    names = (f"{name}_{number}" for number in itertools.count(1))
    return next(each for each in names if each not in trials.columns)


def _with_answers(frame: pd.DataFrame, answers: Array) -> pd.DataFrame:
    frame.insert(2, "correct", pd.arrays.BooleanArray(answers == 1, np.isnan(answers)))
    return frame
