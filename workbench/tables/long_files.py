"""The columns of a long text file, through pandas' parser, which is several times quicker than a row at a time."""

import io
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike

from workbench.tables import numerals
from workbench.tables.columns import BLANKS, Column
from workbench.tables.table import Row

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})([.,]\d+)?(e[+-]?\d+)?")
_USUAL_BLANKS = ("", "null", "NULL", "None", "NA", "nan", "NaN", "--")
_SHORT = np.dtype("S8")
"""Cells that fit in these bytes are compared as integers."""


def parsed_columns(
    body: str, separator: str, mark: str | None, sample: Sequence[Row], keeps_text: Sequence[bool]
) -> list[Column] | None:
    """The columns of the text under a header, or None if it has a row that is too wide or a quote that is open.

    A ``sample`` of its first rows shows which columns are measurements, and can be parsed as numbers straight away.
    """
    width = len(keeps_text)
    words = [{row.cells[index].lower() for row in sample if index < len(row.cells)} for index in range(width)]
    marks = {mark} if mark else numerals.proven_marks(set().union(*words))
    is_settled = marks <= {"."} if separator == "," else len(marks) == 1
    measured = []
    types: dict[int, DTypeLike] = {}
    for index, seen in enumerate(words):
        is_varied = len(seen) > len(sample) / 10
        if is_settled and not keeps_text[index] and is_varied and all(map(_is_plain, seen)):
            measured.append(index)
        elif all(len(word) < _SHORT.itemsize for word in seen):
            types[index] = _SHORT
        else:
            types[index] = object
    content = body.encode()
    while True:
        try:
            frame = pd.read_csv(
                io.BytesIO(content),
                sep=separator,
                names=range(width),
                decimal="," if marks == {","} else ".",
                dtype=types,
                na_values=dict.fromkeys(measured, _USUAL_BLANKS),
                keep_default_na=False,
                skipinitialspace=True,
                skip_blank_lines=False,
                low_memory=False,
            )
        except pd.errors.ParserError:
            return None
        columns = [_short(frame[index]) if types.get(index) is _SHORT else _other(frame[index]) for index in frame]
        if None not in columns:
            return list(filter(None, columns))
        types |= {index: object for index, column in enumerate(columns) if column is None}


def _is_plain(word: str) -> bool:
    return word in BLANKS or bool(_PLAIN_NUMBER.fullmatch(word))


def _short(cells: pd.Series) -> Column | None:
    """None if a cell fills the bytes, since it may have been longer."""
    codes, distinct = pd.factorize(np.ascontiguousarray(cells, _SHORT).view(np.uint64))
    texts = distinct.view(_SHORT).tolist()
    if any(len(text) == _SHORT.itemsize for text in texts):
        return None
    return Column(np.array([text.decode().strip() for text in texts], object), codes)


def _other(cells: pd.Series) -> Column:
    return Column.of_numbers(cells.to_numpy()) if cells.dtype.kind in "iuf" else Column.of_texts(cells.to_numpy())
