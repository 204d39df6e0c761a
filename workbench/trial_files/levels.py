"""Which column holds the stimulus level."""

import numpy as np

from workbench.numerics import Array
from workbench.tables.table import Table
from workbench.trial_files import conventions
from workbench.trial_files.request import UnknownColumns, matching, no_such_column


def level_column(table: Table, named: str | None) -> str:
    """The one that was named, or the only one with a usual name that holds numbers and varies."""
    if named:
        if named not in table.columns:
            raise no_such_column(table, "level", named)
        return named
    names = matching(table.columns, conventions.LEVELS)
    if not names:
        raise no_such_column(table, "level")
    filled = [name for name in names if not table.columns[name].blank.all()] or names[:1]
    if len(filled) == 1:
        return filled[0]
    parsed = {name: _numbers(table, name) for name in filled}
    numbers = {name: values for name, values in parsed.items() if values is not None}
    varied = [name for name, values in numbers.items() if np.nanmax(values) > np.nanmin(values)]
    possible = varied or filled
    possible = [name for name in possible if not matching([name], conventions.PRACTICE_COLUMN)] or possible
    for decisive in conventions.DECISIVE_LEVELS:
        possible = matching(possible, decisive) or possible
    first, *others = possible
    for other in others:
        are_numbers = first in numbers and other in numbers
        if not (are_numbers and np.array_equal(numbers[first], numbers[other], equal_nan=True)):
            raise UnknownColumns(f"several columns could be 'level' ({', '.join(possible)}); name one with level=")
    return first


def _numbers(table: Table, name: str) -> Array | None:
    """None for a column of words. One that is mostly numbers and cannot be read is an error, not a reason to pass."""
    column = table.columns[name]
    if not column.is_parsed:
        without_digits = column.matching(r"[^\d]+").sum()
        with_digits = column.matching(r".*\d.*").sum()
        if without_digits > with_digits + column.blank.sum():
            return None
    return table.numbers(name)
