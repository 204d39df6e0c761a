"""Tables with a row for each level, and its numbers of right answers and of trials."""

import numpy as np

from workbench.numerics import Array
from workbench.numerics.counts import one_by_one
from workbench.tables.numerals import is_numeral
from workbench.tables.table import Row, Table
from workbench.trial_files import conventions
from workbench.trial_files.request import matching
from workbench.trial_files.scores import sides, usual_scores

MAX_TRIALS = 2_000_000
HEADER = Row(0, ["level", "n_correct", "n_trials"])
"""psignifit's order, in which such a table is often saved with no header."""


def count_columns(table: Table, named: str | None) -> tuple[str, str] | None:
    """The columns of right answers and of trials or wrong answers, unless some column scores single trials."""
    if named:
        rights = [name for name in table.columns if name == named]
    else:
        rights = matching(table.columns, conventions.RIGHT_COUNTS)
    others = [name for name in table.columns if name not in rights]
    totals = matching(others, conventions.TRIAL_COUNTS) or matching(others, conventions.WRONG_COUNTS)
    if len(rights) != 1 or len(totals) != 1:
        return None
    for name in [named] if named else usual_scores(table):
        column = table.columns[name]
        is_score = column.blank | ~np.isnan(sides(column))
        if is_score.all() and (name in rights or not _is_their_share(table, name, rights[0], totals[0])):
            return None
    return rights[0], totals[0]


def _is_their_share(table: Table, name: str, right_name: str, total_name: str) -> bool:
    """An "accuracy" that is 1 at every level looks like a score."""
    try:
        right, total = _checked(table, right_name, total_name)
    except ValueError:
        return False
    return np.array_equal(table.columns[name].truths() * total, right)


def could_be_bare_counts(header: Row) -> bool:
    """Whether the row that was taken for a header is three numbers."""
    return len(header.cells) == len(HEADER.cells) and all(map(is_numeral, header.names))


def are_bare_counts(table: Table) -> bool:
    """Whether numbers under `HEADER` can only be counts, and not a score beside a time or a block's number."""
    try:
        right, total = _checked(table, "n_correct", "n_trials")
    except ValueError:
        return False
    return bool(right.sum() >= total.sum() / 4 and (right.max() > 1 or total.max() == 1))


def as_trials(table: Table, right_name: str, total_name: str) -> tuple[Array, Array]:
    """For each trial, its row of the table and whether it was right."""
    right, total = _checked(table, right_name, total_name)
    if len(total) > 5 and np.array_equal(total, np.arange(1, len(total) + 1)):
        raise ValueError(f"its {total_name!r} is a running total. It needs a column of 1 and 0, named with correct=")
    if not total.any():
        raise ValueError("it has no trials: every count is 0")
    if total.sum() > MAX_TRIALS:
        raise ValueError(f"it counts over {MAX_TRIALS:,} trials. Give the counts to fit_psychometric, with trials=")
    places, answers = one_by_one(right, total - right)
    return places, answers.astype(float)


def _checked(table: Table, right_name: str, total_name: str) -> tuple[Array, Array]:
    right = table.numbers(right_name)
    total = table.numbers(total_name)
    for name, values in ((right_name, right), (total_name, total)):
        odd = ~np.isfinite(values) | (values < 0) | (values != values.round())
        if odd.any():
            raise table.bad_cell(name, odd, "is not a count")
    if matching([total_name], conventions.WRONG_COUNTS):
        return right, right + total
    if (right > total).any():
        raise table.bad_cell(right_name, right > total, f"is a count above that in {total_name!r}")
    return right, total
