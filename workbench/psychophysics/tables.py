"""Tables of text, from files as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import PurePath
from typing import NamedTuple

from bs4 import UnicodeDammit

MAX_BYTES = 50_000_000
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50
_BLANKS = {"", "null", "none", "nan", "na", "n/a", "#n/a", "undefined"}
_TRUTHS = {
    **dict.fromkeys(
        ("1", "1.0", "1,0", "true", "t", "yes", "y", "correct", "wahr", "vrai", "verdadero", "vero", "waar"), True
    ),
    **dict.fromkeys(
        ("0", "0.0", "0,0", "false", "f", "no", "n", "incorrect", "wrong", "falsch", "faux", "falso", "onwaar"), False
    ),
}
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")


class Row(NamedTuple):
    """A row's line in its file, and its cells."""

    line: int
    cells: list[str]


class Table(NamedTuple):
    """The rows under a header, whose names are in lower case. ``cut`` is the line of a half-written last row."""

    names: list[str]
    rows: list[Row]
    separator: str
    cut: int | None = None

    def column(self, name: str) -> list[str]:
        """One column's cells."""
        index = self.names.index(name)
        return [row.cells[index] for row in self.rows]

    def numbers(self, name: str) -> list[float]:
        """A column as numbers, with a decimal point or a decimal comma. Blanks are NaN."""
        cells = [cell.replace("−", "-") for cell in self.column(name)]
        commas = [cell for cell in cells if "," in cell]
        for row, cell in zip(self.rows, cells, strict=True):
            if not is_blank(cell) and not _NUMBER.fullmatch(cell):
                raise ValueError(f"line {row.line} has {cell!r} in column {name!r}, which is not a number")
        grouped = commas and all(map(_THOUSANDS.fullmatch, commas)) and self.separator != ";"
        if grouped or (commas and any("." in cell for cell in cells)):
            raise ValueError(
                f"the comma of {commas[0]!r} in column {name!r} could mark decimals or thousands; use a point"
            )
        return [float("nan" if is_blank(cell) else cell.replace(",", ".")) for cell in cells]

    def truths(self, name: str) -> list[bool | None]:
        """A column as true or false. Blanks are None."""
        cells = self.column(name)
        for row, cell in zip(self.rows, cells, strict=True):
            if not is_blank(cell) and cell.lower() not in _TRUTHS:
                raise ValueError(f"line {row.line} has {cell!r} in column {name!r}, which is not true or false, 1 or 0")
        return [_TRUTHS.get(cell.lower()) for cell in cells]


def is_blank(cell: str) -> bool:
    """Whether a cell says that there is no value."""
    return cell.lower() in _BLANKS


def read_table(name: str, content: bytes, header_score: Callable[[Sequence[str]], int]) -> Table:
    """Read a file. Its header is the first row, under any separator, whose names score highest."""
    if len(content) > MAX_BYTES:
        raise ValueError(f"it is over {MAX_BYTES // 10**6} MB")
    suffix, text = PurePath(name).suffix.lower(), ""
    readings: dict[str, Callable[[], Iterator[Row]]]
    if suffix == ".xlsx":
        readings = {"": _sheet_rows(content).__iter__}
    else:
        text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
        if not text.strip() or "\0" in text:
            raise ValueError("it is empty, or is not text. Save it as CSV or .xlsx")
        readings = {separator: partial(_text_rows, text, separator) for separator in _SEPARATORS}
    try:
        tops = [(separator, row) for separator, rows in readings.items() for row in islice(rows(), _HEADER_WITHIN)]
        if not tops:
            raise ValueError("it is empty")
        separator, header = max(tops, key=lambda top: (header_score(_names(top[1])), len(top[1].cells), -top[1].line))
        rows = [row for row in readings[separator]() if row.line > header.line and _names(row) != _names(header)]
    except csv.Error as error:
        raise ValueError(f"it is not a table ({error})") from None
    names, cut = _names(header), None
    if text and rows and not text.endswith(("\n", "\r")) and len(rows[-1].cells) < len((header, *rows)[-2].cells):
        cut = rows.pop().line
    for row in rows:
        if any(row.cells[len(names) :]) and header_score(names):
            raise ValueError(f"line {row.line} has more cells than the header. Is a decimal comma also the separator?")
    return Table(
        names, [Row(row.line, row.cells + [""] * (len(names) - len(row.cells))) for row in rows], separator, cut
    )


def _names(row: Row) -> list[str]:
    return [cell.lstrip("\ufeff").lower() for cell in row.cells]


def _text_rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows = (Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return (row for row in rows if any(row.cells))


def _sheet_rows(content: bytes) -> list[Row]:
    import pandas as pd  # Only spreadsheets need its reader.

    try:
        sheets = pd.read_excel(io.BytesIO(content), sheet_name=None, header=None, dtype=object, na_filter=False)
    except Exception as error:
        raise ValueError(f"it cannot be read as a workbook ({error})") from error
    filled = [name for name, sheet in sheets.items() if len(sheet) > 1]
    if len(filled) > 1:
        raise ValueError(f"it has several sheets with rows ({', '.join(filled)}). Save the trials' sheet by itself")
    cells = sheets[filled[0]].to_numpy().tolist() if filled else []
    rows = (Row(line, [str(cell).strip() for cell in row]) for line, row in enumerate(cells, 1))
    return [row for row in rows if any(row.cells)]
