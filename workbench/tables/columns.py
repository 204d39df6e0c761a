"""A column's cells. Each distinct text is looked at once, however many rows have it."""

import math
import re
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.numerics import Array

Mask = NDArray[np.bool_]

BLANKS = frozenset({"", "null", "none", "nan", "na", "n/a", "#n/a", "undefined", "--"})
_TRUE = ("1", "1.0", "1,0", "+1", "true", "t", "yes", "y", "correct", "wahr", "vrai", "verdadero", "vero", "waar")
_FALSE = (
    "0",
    "0.0",
    "0,0",
    "false",
    "f",
    "no",
    "n",
    "incorrect",
    "wrong",
    "error",
    "falsch",
    "faux",
    "falso",
    "onwaar",
)
TRUTHS = {**dict.fromkeys(_TRUE, 1.0), **dict.fromkeys(_FALSE, 0.0)}


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds ``cells[codes[i]]``.

    The cells are text, with no space round it. In a long file, those of a plainly numeric column are floats.
    """

    cells: Array
    codes: NDArray[np.integer]

    @classmethod
    def of_texts(cls, texts: Sequence[str] | Array) -> "Column":
        """From a cell for each row, where NaN is empty."""
        codes, distinct = pd.factorize(np.asarray(texts, object))
        cells = [str(cell).strip() for cell in distinct.tolist()]
        is_empty = codes < 0
        if is_empty.any():
            codes[is_empty] = len(cells)
            cells.append("")
        return cls(np.array(cells, object), codes)

    @classmethod
    def of_numbers(cls, numbers: Array) -> "Column":
        """From a number for each row, where NaN is blank."""
        return cls(numbers.astype(float), np.arange(len(numbers)))

    @property
    def is_parsed(self) -> bool:
        """Whether its cells are floats."""
        return self.cells.dtype != object

    def take(self, rows: Mask | NDArray[np.integer]) -> "Column":
        """Some of its rows, by a mask or by their positions."""
        codes = self.codes[rows]
        if self.is_parsed:
            return Column.of_numbers(self.cells[codes])
        is_used = np.bincount(codes, minlength=len(self.cells)) > 0
        new_codes = is_used.cumsum() - 1
        return Column(self.cells[is_used], new_codes[codes])

    @cached_property
    def words(self) -> list[str]:
        """The cells as text in lower case."""
        return list(map(_written if self.is_parsed else str.lower, self.cells.tolist()))

    @property
    def filled_words(self) -> set[str]:
        """The distinct `words` that are not blank."""
        return set(self.words) - BLANKS

    @property
    def by_row(self) -> Array:
        """Each row's cell."""
        return self.cells[self.codes]

    @cached_property
    def blank(self) -> Mask:
        """The rows that say that there is no value."""
        return np.isnan(self.cells)[self.codes] if self.is_parsed else self.among(BLANKS)

    def among(self, words: Container[str]) -> Mask:
        """The rows that hold one of these words, in any letter case."""
        return self.where(words.__contains__)

    def matching(self, pattern: str) -> Mask:
        """The rows whose whole cell, in lower case, matches."""
        return self.where(re.compile(pattern).fullmatch)

    def marked(self, pattern: str) -> Mask:
        """`matching`, for a pattern that matches no number but −1, 0 or 1. It spares writing floats out as text."""
        if not self.is_parsed:
            return self.matching(pattern)
        marks = [number for number in (-1, 0, 1) if re.fullmatch(pattern, str(number))]
        return np.isin(self.by_row, marks)

    def where(self, test: Callable[[str], object]) -> Mask:
        """The rows whose cell, in lower case, passes a test."""
        passes = np.fromiter(map(bool, map(test, self.words)), bool, len(self.words))
        return passes.take(self.codes)

    def truths(self) -> NDArray[np.float64]:
        """1 for true, 0 for false, and NaN for anything else."""
        if self.is_parsed:
            return np.where(np.isin(self.cells, (0, 1)), self.cells, np.nan)[self.codes]
        return np.array([TRUTHS.get(word, np.nan) for word in self.words], float)[self.codes]

    def text_at(self, row: int) -> str:
        """One row's cell."""
        cell = self.cells[self.codes[row]]
        return _written(float(cell)) if self.is_parsed else str(cell)


def _written(number: float) -> str:
    return "" if math.isnan(number) else repr(number).removesuffix(".0")
