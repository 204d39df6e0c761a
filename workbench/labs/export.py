"""Files that the labs hand to the browser."""

import re
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def file_stem(*words: str) -> str:
    """A file name that is safe everywhere."""
    return "-".join(re.findall(r"[a-z0-9]+", " ".join(words).lower().replace("γ", "gamma")))


def as_csv(table: Any) -> str:
    """A DataFrame as CSV. Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    return str(table.map(_as_text).rename(columns=_as_text).to_csv(index=False, lineterminator="\n"))


def _as_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
