"""Which column says whether an answer was right."""

import numpy as np

from workbench.numerics import Array
from workbench.tables.columns import Column
from workbench.tables.table import Table
from workbench.trial_files import conventions
from workbench.trial_files.request import UnknownColumns, matching, no_such_column

_SPARSE = 0.1
"""A column with under this share of another's answers belongs to some other screen."""
_MOSTLY = 0.9


def score_columns(trials: Table, named: str | None) -> list[str]:
    """The one that was named, or those with a usual name that hold true or false. They must all agree."""
    if named:
        if named not in trials.columns:
            raise no_such_column(trials, "correct", named)
        return [named]
    names = usual_scores(trials)
    if not names:
        raise no_such_column(trials, "correct")
    answers = {name: (~trials.columns[name].blank).sum() for name in names if _mostly_truths(trials.columns[name])}
    possible = [name for name, count in answers.items() if count > _SPARSE * max(answers.values())]
    if not possible:
        return [max(names, key=lambda name: (~trials.columns[name].blank).sum())]
    # OpenSesame goes on logging an item that has finished, and E-Prime scores 0 for a screen that asks nothing.
    is_stale = {name: _is_stale(name, trials.columns[name]) for name in possible}
    fresh = [name for name in possible if not is_stale[name]]
    possible = sorted(fresh or possible, key=lambda name: -answers[name])
    fullest, *others = (scores(trials, name) for name in possible)
    if not all(_agrees(other, fullest) for other in others):
        raise UnknownColumns(f"several columns could be 'correct' ({', '.join(possible)}); name one with correct=")
    return possible


def usual_scores(table: Table) -> list[str]:
    """The columns with a score's name. One such as "correct_side" is an item's only if that item has a response."""
    names = [name for pattern in conventions.SCORES for name in matching(table.columns, pattern)]
    return [name for name in names if name.replace("correct_", "response_", 1) in table.columns]


def scores(trials: Table, name: str, silent: Array | None = None) -> Array:
    """1 for right, 0 for wrong and NaN for none. Rows with no response, if given, are ``silent``."""
    column = trials.columns[name]
    found = sides(column)
    odd = np.isnan(found) & ~column.blank
    if odd.any():
        raise trials.bad_cell(
            name, odd, "is not true or false, 1 or 0. If that is the answer key, name the score with correct="
        )
    if silent is not None:
        unexplained = column.marked(conventions.MINUS_ONE) & ~silent
        has_zeros = (column.truths()[~silent] == 0).any()
        if unexplained.any() and has_zeros:
            fault = "beside 0 and 1 could mean wrong, or no answer. Make it 0, or empty"
            raise trials.bad_cell(name, unexplained, fault)
    return found


def sides(column: Column) -> Array:
    """1 or 0 for each of two values, however they are spelt, with −1 as 0. Anything else is NaN."""
    return np.where(column.marked(conventions.MINUS_ONE), 0, column.truths())


def _agrees(some: Array, fullest: Array) -> bool:
    """Whether some scores, wherever they are given, call the same trials right."""
    is_given = ~np.isnan(some)
    return np.array_equal(some[is_given] == 1, fullest[is_given] == 1)


def _is_stale(name: str, column: Column) -> bool:
    words = column.filled_words
    if name.startswith("correct_"):
        return len(words) == 1
    return ".acc" in name and words == {"0"}


def _mostly_truths(column: Column) -> bool:
    """A stray cell does not rule a column out, since that would quietly hand its place to another."""
    if column.is_parsed:
        return False
    is_truth = ~np.isnan(sides(column))
    return bool(is_truth.sum() >= _MOSTLY * (~column.blank).sum())
