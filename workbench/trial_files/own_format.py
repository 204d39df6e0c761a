"""What is particular to the files that our own experiments write."""

import re
from dataclasses import replace

import numpy as np

from workbench.tables.table import Table

FORMAT_NAME = "workbench-trials"
FORMAT_VERSION = 1
FORMAT = f"{FORMAT_NAME}-v{FORMAT_VERSION}"

# A file as the experiment writes it. Each row begins with the task and the run, and ends with the format.
_START = re.compile(rb"(?:\xef\xbb\xbf)?task,run,[^\n]*,format\n([a-z]+,r[0-9a-f]{10},)")
_END = re.compile(rf",{FORMAT_NAME}-v\d+\s*$".encode())


def without_broken_rows(content: bytes) -> tuple[bytes, list[int]]:
    """Our own file without the parts of rows that a full disk or a crash left in it, and the lines that had them.

    Such a part may end inside quotes or inside a letter, and have the whole row written again straight after it.
    """
    start = _START.match(content)
    if not start:
        return content, []
    row_start = start[1]
    if _END.search(content[-100:]) and content.count(row_start) == content.count(b"\n" + row_start):
        return content, []
    lines = content.split(b"\n")
    broken = []
    for index, line in enumerate(lines[1:], 1):
        is_cut = index == len(lines) - 1 and not _END.search(line)
        last_row_at = max(line.rfind(row_start), 0)
        lines[index] = b"" if is_cut else line[last_row_at:]
        if lines[index] != line:
            broken.append(index + 1)
    return (b"\n".join(lines) if broken else content), broken


def is_ours(table: Table) -> bool:
    """Whether it says that it is in one of our formats."""
    return "format" in table.columns and any(word.startswith(FORMAT_NAME) for word in table.columns["format"].words)


def holds_choices(table: Table, name: str) -> bool:
    """Whether a column has an experiment's own words, of which "none" or "null" is as good as any other."""
    return name in ("response", "answer") and is_ours(table) and any(table.columns[name].words)


def checked(table: Table) -> Table:
    """Refuse our own files from a later release. Their last cell is the format, so a cut inside it shows."""
    last = table.columns["format"].text_at(-1).lower()
    if last != FORMAT and FORMAT.startswith(last):
        all_but_last = np.arange(len(table)) < len(table) - 1
        table = replace(table.take(all_but_last), cut=int(table.lines[-1]))
    others = set(table.columns["format"].words) - {FORMAT, ""}
    if others:
        raise ValueError(f"its format is {others.pop()!r}, and this release reads {FORMAT!r}. Update the workbench")
    for name in ("phase", "level", "correct"):
        if name not in table.columns:
            raise ValueError(f"its column {name!r} is missing")
    odd = ~table.columns["phase"].among({"practice", "test"}) & ~table.columns["level"].blank
    if odd.any():
        raise table.bad_cell("phase", odd, "is not practice or test")
    return table
