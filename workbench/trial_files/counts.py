"""Tables with a row for each level, and its numbers of right answers and of trials."""

import numpy as np

from workbench.numerics import Array
from workbench.tables.numerals import is_numeral
from workbench.tables.table import Row, Table
from workbench.trial_files import conventions
from workbench.trial_files.request import matching

MAX_TRIALS = 2_000_000
HEADER = Row(0, ["level", "n_correct", "n_trials"])
"""psignifit's order, in which such a table is often saved with no header."""


def count_columns(table: Table, named: str | None) -> tuple[str, str] | None:
    """The columns of right answers and of trials, unless some column scores single trials."""
    rights = [named] if named in table.columns else matching(table.columns, conventions.RIGHT_COUNTS)
    totals = [name for name in matching(table.columns, conventions.TRIAL_COUNTS) if name not in rights]
    scores = [named] if named else [name for each in conventions.SCORES for name in matching(table.columns, each)]
    if len(rights) != 1 or len(totals) != 1 or rights[0] is None or named not in (None, *rights):
        return None
    for name in scores:
        column = table.columns[name]
        if (column.blank | ~np.isnan(column.truths()) | column.among({"-1"})).all():
            return None
    return rights[0], totals[0]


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
    if total.sum() > MAX_TRIALS:
        raise ValueError(f"it counts over {MAX_TRIALS:,} trials. Give the counts to fit_psychometric, with trials=")
    repeats = np.column_stack([right, total - right]).astype(int).ravel()
    return np.arange(len(table)).repeat(2).repeat(repeats), np.tile([1.0, 0.0], len(table)).repeat(repeats)


def _checked(table: Table, right_name: str, total_name: str) -> tuple[Array, Array]:
    right, total = table.numbers(right_name), table.numbers(total_name)
    for name, values in ((right_name, right), (total_name, total)):
        if (odd := ~np.isfinite(values) | (values < 0) | (values != values.round())).any():
            raise table.bad_cell(name, odd, "is not a count")
    if (right > total).any():
        raise table.bad_cell(right_name, right > total, f"is a count above that in {total_name!r}")
    return right, total
