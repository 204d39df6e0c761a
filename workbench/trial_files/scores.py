"""Which column says whether an answer was right."""

import numpy as np

from workbench.numerics import Array
from workbench.tables.columns import BLANKS, Column
from workbench.tables.table import Table
from workbench.trial_files import conventions
from workbench.trial_files.request import UnknownColumns, matching, no_such_column

_MINUS_ONE = {"-1", "-1.0", "-1,0", "−1"}
_SPARSE = 0.1
"""A column with under this share of another's answers belongs to some other screen."""


def score_columns(trials: Table, named: str | None) -> list[str]:
    """The one that was named, or those with a usual name that hold true or false. They must all agree."""
    if named:
        if named not in trials.columns:
            raise no_such_column(trials, "correct", named)
        return [named]
    names = [name for pattern in conventions.SCORES for name in matching(trials.columns, pattern)]
    if not names:
        raise no_such_column(trials, "correct")
    answers = {name: (~trials.columns[name].blank).sum() for name in names if _mostly_truths(trials.columns[name])}
    possible = [name for name, count in answers.items() if count > _SPARSE * max(answers.values())]
    if not possible:
        return [max(names, key=lambda name: (~trials.columns[name].blank).sum())]
    # OpenSesame gives every item a copy of "correct", which is stale on the trials that skip that item.
    if "correct" in possible and "response_time" in trials.columns:
        possible = [name for name in possible if not name.startswith("correct_")]
    first, *others = (scores(trials, name) for name in possible)
    if not all(np.array_equal(first == 1, other == 1) for other in others):
        raise UnknownColumns(f"several columns could be 'correct' ({', '.join(possible)}); name one with correct=")
    return possible


def scores(trials: Table, name: str, silent: Array | None = None) -> Array:
    """1 for right, 0 for wrong and NaN for none. Rows with no response, if given, are ``silent``."""
    column = trials.columns[name]
    found, minus_one = column.truths(), column.among(_MINUS_ONE)
    if (odd := np.isnan(found) & ~column.blank & ~minus_one).any():
        raise trials.bad_cell(
            name, odd, "is not true or false, 1 or 0. If that is the answer key, name the score with correct="
        )
    if silent is None or not (unexplained := minus_one & ~silent).any() or not (found[~silent] == 0).any():
        return np.where(minus_one, 0, found)
    raise trials.bad_cell(name, unexplained, "beside 0 and 1 could mean wrong, or no answer. Make it 0, or empty")


def check_is_no_answer_key(trials: Table, name: str, response: str) -> None:
    """Refuse a column called "correct" that may hold the right response, and not whether hers was right."""
    key, given = trials.columns[name], trials.columns[response]
    words = set(key.words) - BLANKS
    if (
        name != "correct"
        or not words
        or not set(given.words) - BLANKS >= words
        or _is_borne_out(trials, name, response)
    ):
        return
    both = ~key.blank & ~given.blank
    as_key = np.mean(_same(key, given)[both]) if both.any() else 0
    # 0 and 1 are too common to go by. There it must also fit better, since most answers are right.
    if words <= {"0", "1", *_MINUS_ONE} and as_key <= np.mean(key.truths()[~key.blank] == 1):
        return
    raise UnknownColumns(
        f"column {name!r} has the same values as {response!r}, so it could be the answer key or whether she was right. "
        f"If it is whether she was right, give correct={name!r}. If it is the key, add a column of scores"
    )


def _is_borne_out(trials: Table, name: str, response: str) -> bool:
    """Whether the responses match another column on just the trials that are called right."""
    given, is_right = trials.columns[response], trials.columns[name].truths() == 1
    others = (column for other, column in trials.columns.items() if other not in (name, response))
    answered = ~given.blank
    return any(
        np.array_equal(_same(column, given)[answered], is_right[answered]) for column in others if not column.is_parsed
    )


def _same(first: Column, second: Column) -> Array:
    return np.array(first.words, object)[first.codes] == np.array(second.words, object)[second.codes]


def _mostly_truths(column: Column) -> bool:
    """A stray cell does not rule a column out, since that would quietly hand its place to another."""
    if column.is_parsed:
        return False
    is_truth = ~np.isnan(column.truths()) | column.among(_MINUS_ONE)
    return bool(is_truth.sum() >= 0.9 * (~column.blank).sum())
