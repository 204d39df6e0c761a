"""The columns that are carried along beside the level and the score."""

import contextlib
import re

import numpy as np
import pandas as pd

from workbench.export import from_cell
from workbench.numerics import Array
from workbench.tables.columns import BLANKS
from workbench.tables.numerals import is_numeral
from workbench.tables.table import Table
from workbench.trial_files import conventions, own_format
from workbench.trial_files.request import matching

_IS_A_CODE = re.compile(r"0\d+|\d{16,}")
"""Digits that a float would not keep."""
_WHOLE = re.compile(r"0|-?[1-9]\d{0,14}")


def typed(table: Table, name: str) -> Array | pd.api.extensions.ExtensionArray:
    """Numbers where nothing is lost by that, and otherwise text. Labels stay text until `numbered_labels`."""
    column = table.columns[name]
    if column.is_parsed:
        return table.numbers(name)
    is_label = matching([name], conventions.LABELS) or own_format.holds_choices(table, name)
    if not is_label and all(map(_is_a_quantity, column.cells)):
        with contextlib.suppress(ValueError):
            return table.numbers(name)
    texts = [from_cell(cell) if cell.startswith("'") else cell for cell in column.cells.tolist()]
    return pd.Series(texts, dtype=str).array.take(column.codes)


def _is_a_quantity(cell: str) -> bool:
    word = cell.lower()
    return word in BLANKS or (is_numeral(word) and not _IS_A_CODE.fullmatch(word))


def numbered_labels(trials: pd.DataFrame) -> dict[str, Array]:
    """The columns of labels that lose nothing as numbers, in any of the files. 007 and 3.10 would."""
    numbered = {}
    for name in set(matching(trials.columns, conventions.LABELS)) - set(conventions.ALWAYS_TEXT):
        is_plain = _WHOLE.fullmatch if matching([name], conventions.PEOPLE) else _survives
        first = str(trials[name].iloc[0]).lower()
        if first not in BLANKS and not is_plain(first):
            continue
        codes, labels = pd.factorize(trials[name])
        words = [str(label).lower() for label in labels]
        if all(word in BLANKS or is_plain(word) for word in words):
            numbers = [np.nan if word in BLANKS else float(word.replace(",", ".")) for word in words]
            numbers.append(np.nan)  # A missing label has the code −1.
            numbered[name] = np.array(numbers)[codes]
    return numbered


def staircase_numbers(table: Table, level: str) -> Array | None:
    """Where a PsychoPy loop ran its one staircase several times, which of them each trial is in. Otherwise None."""
    counter = level.removesuffix("intensity") + "thistrialn"
    if counter not in table.columns or matching(table.columns, conventions.STAIRCASES):
        return None
    starts = table.columns[counter].truths() == 0
    return starts.cumsum().astype(float) if starts.sum() > 1 else None


def _survives(word: str) -> bool:
    """Whether a number would be written in this way again."""
    return bool(_WHOLE.fullmatch(word) or re.fullmatch(r"-?(0|[1-9]\d*)[.,](0|\d*[1-9])", word))
