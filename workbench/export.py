"""Text that is handed to the user: file names, tables and source code."""

import itertools
import os
import re
from collections.abc import Container, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def file_stem(*words: str) -> str:
    """A file name that is safe everywhere."""
    text = " ".join(words).lower().replace("γ", "gamma")
    return "-".join(re.findall(r"[a-z0-9]+", text))


def unused_name(name: str, taken: Container[str]) -> str:
    """A file's name, numbered if it is taken: "a.stl" becomes "a (2).stl"."""
    stem, suffix = os.path.splitext(name)
    numbered = (f"{stem} ({number}){suffix}" for number in itertools.count(2))
    return next(each for each in itertools.chain([name], numbered) if each not in taken)


def as_csv(table: "pd.DataFrame") -> str:
    """A DataFrame as CSV."""
    cells = table.map(to_cell).rename(columns=to_cell)
    return str(cells.to_csv(index=False, lineterminator="\n"))


def source_list(items: Sequence[str], brackets: str = "[]") -> str:
    """Python source for a list or a dictionary, an item to a line."""
    lines = "".join(f"    {item},\n" for item in items)
    return f"{brackets[0]}\n{lines}{brackets[1]}"


def to_cell(value: object) -> object:
    """A value for a CSV cell. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value.lstrip("'")) else value


def from_cell(text: str) -> str:
    """The text that `to_cell` was given."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text.lstrip("'")) else text
