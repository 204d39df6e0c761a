"""Text that the labs hand to the user: file names, tables and source code."""

import re
from collections.abc import Sequence
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def file_stem(*words: str) -> str:
    """A file name that is safe everywhere."""
    return "-".join(re.findall(r"[a-z0-9]+", " ".join(words).lower().replace("γ", "gamma")))


def as_csv(table: Any) -> str:
    """A DataFrame as CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return str(table.map(_as_text).rename(columns=_as_text).to_csv(index=False, lineterminator="\n"))


def source_list(items: Sequence[str], brackets: str = "[]") -> str:
    """Python source for a list or a dictionary, an item to a line."""
    return brackets[0] + "\n" + "".join(f"    {item},\n" for item in items) + brackets[1]


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
