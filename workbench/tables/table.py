"""The rows under a header."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.tables import numerals
from workbench.tables.columns import BLANKS, Column, Mask

MAX_CELLS = 50_000_000
HEADER_WITHIN = 50
"""The header is among this many first rows."""
REPEAT_MARK = " #"
"""It stands between a name that a file has twice and the number that tells its columns apart."""
_PLAIN_SPACES = {"\xa0": " ", "\u202f": " ", "\u2009": " ", "\u200b": "", "\ufeff": ""}

HeaderScore = Callable[[Sequence[str]], float]
"""How much a row, in lower case, looks like the header that is sought, from 0 to 1."""


class Row(NamedTuple):
    """A row's line in its file, and its cells."""

    line: int
    cells: list[str]

    @property
    def names(self) -> list[str]:
        """Its cells as a header's."""
        return [" ".join(cell.lower().split()) for cell in self.cells]


class Style(NamedTuple):
    """How a file writes numbers. ``mark`` is the decimal mark if the user has given it.

    ``proven`` finds the decimal marks that the whole file shows, which is seldom needed.
    """

    separator: str
    mark: str | None
    proven: Callable[[], set[str]]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns by their names, which are in lower case, and each row's line in the file.

    ``cut`` is the line of a half-written last row, which is left out. ``header`` is the row that gave the names.
    """

    columns: Mapping[str, Column]
    lines: NDArray[np.integer]
    style: Style
    header: Row
    cut: int | None = None

    @classmethod
    def of(
        cls,
        header: Row,
        columns: Sequence[Column],
        lines: Sequence[int] | NDArray[np.integer],
        separator: str,
        mark: str | None,
        sample: Sequence[Row] = (),
    ) -> "Table":
        """Without empty rows, repeats of the header, or columns that have no name.

        A ``sample`` of rows shows how the columns that are already numbers were written.
        """
        named: dict[str, Column] = {}
        is_empty = np.ones(len(lines), bool)
        is_header = np.ones(len(lines), bool)
        for name, column in zip(header.names, columns, strict=True):
            if is_empty.any():
                is_empty &= column.blank
            if is_header.any():
                is_header &= False if column.is_parsed else column.among({name})
            if name:
                named[_unused(name, named)] = column

        @cache
        def proven() -> set[str]:
            texts = (column.words for column in named.values() if not column.is_parsed)
            return numerals.proven_marks(chain(*texts, *(row.names for row in sample)))

        whole = cls(named, np.asarray(lines), Style(separator, mark, proven), header)
        return whole.take(~is_empty & ~is_header)

    @classmethod
    def of_rows(cls, header: Row, rows: Sequence[Row], separator: str, mark: str | None) -> "Table":
        """From rows of any length. Cells past the header's last are dropped."""
        check_size(len(rows), len(header.cells))
        with_header = [header.cells, *(row.cells[: len(header.cells)] for row in rows)]
        columns = [Column.of_texts(cells[1:]) for cells in zip_longest(*with_header, fillvalue="")]
        return cls.of(header, columns, [row.line for row in rows], separator, mark)

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, keep: Mask) -> "Table":
        """Some of its rows."""
        if keep.all():
            return self
        columns = {name: column.take(keep) for name, column in self.columns.items()}
        return replace(self, columns=columns, lines=self.lines[keep])

    def numbers(self, name: str) -> NDArray[np.float64]:
        """A column as numbers. Blanks are NaN."""
        column = self.columns[name]
        if column.is_parsed:
            return column.by_row
        odd = next((word for word in column.words if word not in BLANKS and not numerals.is_numeral(word)), None)
        if odd is not None:
            raise self.bad_cell(name, column.among({odd}), "is not a number")
        mark = self.style.mark or self._decimal_mark(name, column)
        odd = numerals.with_wrong_mark(column.words, mark)
        if odd is not None:
            raise self.bad_cell(name, column.among({odd}), f"is not a number with a decimal {numerals.MARKS[mark]}")
        return numerals.as_floats(column.words, mark)[column.codes]

    def bad_cell(self, name: str, rows: Mask, fault: str) -> ValueError:
        """The error for the first of these rows."""
        row = int(rows.argmax())
        cell = self.columns[name].text_at(row)
        return ValueError(f"line {self.lines[row]} has {cell[:60]!r} in column {name!r}, which {fault}")

    def _decimal_mark(self, name: str, column: Column) -> str:
        """What the column shows, or else the rest of the file, or else what goes with the separator."""
        doubtful = numerals.in_doubt(column.words)
        own = numerals.proven_marks(column.words)
        if not doubtful:
            return min(own, default=".")
        used = {mark for mark in numerals.MARKS if any(mark in word for word in column.words)}
        usual = {"," if self.style.separator == ";" else "."}
        if len(used) == 1 and used == (own or self.style.proven() or usual):
            return min(used)
        fault = 'could have a mark for decimals or thousands. Give decimal="." or decimal=","'
        raise self.bad_cell(name, column.among({doubtful}), fault)


def _unused(name: str, taken: Mapping[str, Column]) -> str:
    """A repeated name gets its column's number."""
    return f"{name}{REPEAT_MARK}{len(taken) + 1}" if name in taken else name


def best_header(tops: Iterable[tuple[str, Row]], score: HeaderScore) -> tuple[str, Row]:
    """Of rows with their separators, the one that scores highest, then the widest, and then the first."""

    def merit(top: tuple[str, Row]) -> tuple[float, int, int]:
        _, row = top
        return score(row.names), len(row.cells), -row.line

    return max(tops, key=merit)


def check_size(rows: int, width: int) -> None:
    """Refuse a table with too many cells."""
    if rows * width > MAX_CELLS:
        raise ValueError(f"it has {rows:,} rows of {width:,} cells, and the limit is {MAX_CELLS:,} cells")


def with_plain_spaces(text: str) -> str:
    """Without the spaces that look like others, or like nothing, and that pasting brings in."""
    if text.isascii():
        return text
    for odd, plain in _PLAIN_SPACES.items():
        text = text.replace(odd, plain)
    return text
