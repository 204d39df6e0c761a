"""CSV and its kin."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, zip_longest
from typing import TYPE_CHECKING

import numpy as np

from workbench.tables.long_files import parsed_columns
from workbench.tables.table import HEADER_WITHIN, HeaderScore, Row, Table, best_header, check_size, with_plain_spaces
from workbench.text import decoded

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ",;\t|"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_SAMPLE_ROWS = 300
_LONG_FILE_LINES = 3000
_ENDING_CHARACTERS = 50_000
"""The last two lines are sought in so much of a file."""


def read_delimited(content: bytes, score: HeaderScore, mark: str | None, keep_text: str) -> Table:
    """The header is the first row, under any separator, that scores highest.

    ``keep_text`` matches the names of columns whose numerals must keep their spelling.
    """
    text = with_plain_spaces(decoded(content))
    if not text or text.isspace():
        raise ValueError("it is empty")
    if "\0" in text:
        raise ValueError("it is not text. Save it as CSV or .xlsx")
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # One cell may hold a picture or a gaze track.
    separator, header = best_header(_possible_headers(text, score), score)
    if not score(header.names):
        return Table.of_rows(header, [], separator, mark)
    text, cut = _without_cut_row(text, separator, header)
    table = _long_table(text, separator, header, mark, keep_text)
    if table is None:
        rows = list(_rows(text, separator, len(header.cells), header.line + 1))
        for row in rows:
            if any(map(str.strip, row.cells[len(header.cells) :])):
                raise ValueError(
                    f"line {row.line} has more cells than the header. Is a decimal comma also the separator?"
                )
        table = Table.of_rows(header, rows, separator, mark)
    return replace(table, cut=cut)


def read_headless(content: bytes, header: Row, separator: str, mark: str | None) -> Table:
    """Every row of a file that has no header of its own."""
    rows = list(_rows(with_plain_spaces(decoded(content)), separator, len(header.cells)))
    return Table.of_rows(header, rows, separator, mark)


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in _LINE.finditer(text))


def _reader(lines: Iterable[str], separator: str) -> "Reader":
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _top_rows(text: str, separator: str) -> Iterator[Row]:
    """The rows that could be the header, each with the line on which it ends."""
    reader = _reader(_lines(text), separator)
    filled = (Row(reader.line_num, cells) for cells in reader if any(map(str.strip, cells)))
    return islice(filled, HEADER_WITHIN)


def _possible_headers(text: str, score: HeaderScore) -> list[tuple[str, Row]]:
    """The first rows under each separator, as far as one that has all that is sought."""
    found: list[tuple[str, Row]] = []
    for rows in zip_longest(*(_top_rows(text, separator) for separator in _SEPARATORS)):
        found += [(separator, row) for separator, row in zip(_SEPARATORS, rows, strict=True) if row]
        if any(row and score(row.names) == 1 for row in rows):
            break
    if not found:
        raise ValueError("it is empty")
    return found


def _without_cut_row(text: str, separator: str, header: Row) -> tuple[str, int | None]:
    """A last line with no end, and with fewer cells than the one before, was being written when its program stopped."""
    if text.endswith(("\n", "\r")):
        return text, None
    ending = list(_lines(text[-_ENDING_CHARACTERS:]))[-2:]
    if len(ending) < 2 or _closes_a_quote(ending[1]):
        return text, None
    before = next(_reader([ending[0]], separator))
    last = next(_reader([ending[1]], separator))
    if not any(last) or len(last) >= len(before) or last == header.cells:
        return text, None
    whole = text[: -len(ending[1])]
    return whole, _count_lines(whole) + 1


def _closes_a_quote(line: str) -> bool:
    """Whether a line is the end of a cell that began on an earlier one."""
    return line.count('"') % 2 == 1 and bool(re.search(rf'[^{_SEPARATORS}]"($|[{_SEPARATORS}])', line))


def _count_lines(text: str) -> int:
    ends = text.count("\n")
    if "\r" in text:
        ends += text.count("\r") - text.count("\r\n")
    return ends if text.endswith(("\n", "\r")) else ends + 1


def _rows(text: str, separator: str, width: int, first_line: int = 1) -> Iterator[Row]:
    """A cell in quotes may hold several lines, but not whole rows, and its quotes must close."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for line in islice(_lines(text), first_line - 1, None):
            taken.append(line)
            yield line
        taken.append("")

    number = first_line
    for cells in _reader(lines(), separator):
        if len(taken) > 1 and _swallows_rows(taken, separator, width):
            raise ValueError(f'line {number} opens a quote (") that it does not close')
        if any(cells):
            yield Row(number, cells)
        number += len(taken)
        taken.clear()


def _swallows_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of one record run to the end of the file, or are each a row in themselves."""
    if not lines[-1]:
        return True
    filled = [line for line in lines if line.strip()]
    fewest_separators = max(width - 2, 1)
    return len(filled) > 1 and all(line.count(separator) >= fewest_separators for line in filled)


def _long_table(text: str, separator: str, header: Row, mark: str | None, keep_text: str) -> Table | None:
    """None unless the file is long, and each line is a row that fits the header."""
    count = _count_lines(text) - header.line
    width = len(header.cells)
    if count < _LONG_FILE_LINES:
        return None
    check_size(count, width)
    sample = list(islice(_rows(text, separator, width, header.line + 1), _SAMPLE_ROWS))
    if not sample or max(len(row.cells) for row in sample) > width:
        return None
    header_end = sum(map(len, islice(_lines(text), header.line)))
    body = text[header_end:]
    keeps_text = [bool(re.fullmatch(keep_text, name)) for name in header.names]
    columns = parsed_columns(body, separator, mark, sample, keeps_text)
    if columns is None or len(columns[0].codes) != count:
        return None
    return Table.of(header, columns, header.line + 1 + np.arange(count), separator, mark, sample)
