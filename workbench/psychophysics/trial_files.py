"""Trial files: ours, PsychoPy's, jsPsych's and spreadsheets, as one table."""

import contextlib
import logging
import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.export import from_cell
from workbench.psychophysics.tables import MAX_BYTES, SUFFIXES, Table, is_blank, read_table

FORMAT_NAME, FORMAT_VERSION = "workbench-trials", 1
FORMAT = f"{FORMAT_NAME}-v{FORMAT_VERSION}"
MAX_FILES = 5000

# In order of preference. PsychoPy puts a loop's or a component's name and a point in front.
_LEVELS = ("level", r"(.*\.)?intensity", r"(stim(ulus)?[ _.]?)?(level|intensity|strength)", r"contrast|coherence")
_CORRECTS = ("correct", r"(.*\.)?corr", r"is[ _]?correct|accuracy|acc", r".*\.response")
_TEXT_COLUMNS = ("pseudonym", "participant", "class_code", "run")
# A file as the experiment writes it. Each row begins with the task and the run, and ends with the format.
_OWN_START = re.compile(rb"(?:\xef\xbb\xbf)?task,run,[^\n]*,format\n([a-z]+,r[0-9a-f]{10},)")
_OWN_END = re.compile(rf",{FORMAT_NAME}-v\d+\s*$".encode())
_log = logging.getLogger("workbench")


class UnknownColumns(ValueError):
    """A table's level or correctness cannot be told from its header."""


def read_trials(paths: Any, level: str | None = None, correct: str | None = None) -> pd.DataFrame:
    """Read trial files into one table, merged by column name.

    Any separator, decimal comma, encoding, letter case or column order will do, and so will .xlsx, title
    rows and empty rows. A file that cannot be read is named in a warning, and the rest load.

    Parameters
    ----------
    paths
        Files, or folders of them.
    level, correct
        The columns with the stimulus level and with whether the answer was right, if they are not found
        by their usual names.

    Returns
    -------
    DataFrame
        A row for each trial: `file`, `level`, `correct` and the file's other columns, in lower case. `correct`
        is ``pd.NA`` where no answer was given. ``attrs["skipped"]`` lists what was left out and why.
    """
    tables, skipped, failures = [], [], []
    for path in files_in(paths):
        try:
            table, notes = parse_trials(path.name, read_bytes(path), level, correct)
        except (ValueError, OSError) as error:
            failures.append(f"{path.name}: {error}")
            continue
        if "format" in table and (practice := table["phase"] == "practice").any():
            table, notes = table[~practice], [*notes, f"{practice.sum()} practice trials"]
        tables.append(table)
        skipped += [f"{path.name}: {note}" for note in notes]
    if not tables:
        raise ValueError(f"No trials could be read. {'; '.join(failures)}.")
    for failure in failures:
        warnings.warn(f"Skipped {failure}.", stacklevel=2)
    if skipped:
        _log.warning("Skipped %s%s.", "; ".join(skipped[:3]), ', and more: see attrs["skipped"]' * (len(skipped) > 3))
    merged = pd.concat(tables, ignore_index=True)
    merged.attrs["skipped"] = failures + skipped
    return merged


def files_in(paths: Any) -> list[Path]:
    """The files named, and the tables in the folders named."""
    found: list[Path] = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        inside = sorted(path.iterdir()) if path.is_dir() else None
        found += (
            [path] if inside is None else [f for f in inside if f.suffix.lower() in SUFFIXES and f.name[0] not in ".~"]
        )
    if not found:
        raise ValueError(f"There are no {', '.join(SUFFIXES)} files in {paths}.")
    if len(found) > MAX_FILES:
        raise ValueError(f"There are {len(found):,} files, and at most {MAX_FILES:,} can be read at once.")
    return found


def read_bytes(path: Path) -> bytes:
    """A file's content, or enough of it to show that it is too large."""
    if not path.is_file():
        raise ValueError("there is no such file or folder")
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, MAX_BYTES) + 1)


def parse_trials(
    name: str, content: bytes, level: str | None = None, correct: str | None = None
) -> tuple[pd.DataFrame, list[str]]:
    """One file's trials, and notes on the rows that were skipped."""
    wanted = [
        (re.escape(given.strip().lower()),) if given else usual
        for given, usual in ((level, _LEVELS), (correct, _CORRECTS))
    ]
    content, broken = _without_broken_rows(content)
    table = read_table(name, content, lambda names: sum(bool(_matching(names, patterns)) for patterns in wanted))
    level, correct = (_only(table, patterns, role) for patterns, role in zip(wanted, ("level", "correct"), strict=True))
    table = _checked_format(table)
    notes = [f"line {line}, which is half written" for line in [*broken, table.cut] if line]
    trials = table._replace(
        rows=[row for row, cell in zip(table.rows, table.column(level), strict=True) if not is_blank(cell)]
    )
    if not trials.rows:
        raise ValueError(f"it has no trials: column {level!r} is empty")
    if others := len(table.rows) - len(trials.rows):
        notes.append(f"{others} row{'s' * (others > 1)} with no level, such as instructions")
    answers = [
        None if silent else right
        for right, silent in zip(trials.truths(correct), _unanswered(trials, correct), strict=True)
    ]
    columns: dict[str, Any] = {
        "file": name,
        "level": trials.numbers(level),
        "correct": pd.array(answers, dtype="boolean"),
    }
    for other in filter(None, trials.names):
        if other not in (level, correct):
            columns[f"{other}_1" if other in columns else other] = _typed(trials, other)
    return pd.DataFrame(columns), notes


def _without_broken_rows(content: bytes) -> tuple[bytes, list[int]]:
    """Our own file without the parts of rows that a full disk or a crash left in it, and the lines that had them.

    Such a part may end inside quotes or inside a letter, and have the whole row written again straight after it.
    """
    start = _OWN_START.match(content)
    if not start:
        return content, []
    lines = content.split(b"\n")
    broken = []
    for index, line in enumerate(lines[1:], 1):
        is_cut = index == len(lines) - 1 and not _OWN_END.search(line)
        lines[index] = b"" if is_cut else line[max(line.rfind(start[1]), 0) :]
        if lines[index] != line:
            broken.append(index + 1)
    return b"\n".join(lines), broken


def _matching(names: Sequence[str], patterns: Sequence[str]) -> list[str]:
    return next(filter(None, ([name for name in names if re.fullmatch(pattern, name)] for pattern in patterns)), [])


def _only(table: Table, patterns: Sequence[str], role: str) -> str:
    found = _matching(table.names, patterns)
    if len(found) == 1:
        return found[0]
    if found:
        raise UnknownColumns(f"several columns could be {role!r} ({', '.join(found)}); name one with {role}=")
    if not any(re.search("[a-z]{2}", name) for name in table.names):
        raise UnknownColumns("it has no header row. Add one with 'level' and 'correct', and a row for each trial")
    raise UnknownColumns(
        f"it has no {role!r} column; name one with {role}=. It has: {', '.join(filter(None, table.names))[:400]}"
    )


def _checked_format(table: Table) -> Table:
    """Refuse our own files from a later release. Their last cell is the format, so a cut inside it shows."""
    formats = [cell.lower() for cell in table.column("format")] if "format" in table.names else []
    if not formats or not formats[0].startswith(FORMAT_NAME):
        return table._replace(names=["format_1" if name == "format" else name for name in table.names])
    if formats[-1] != FORMAT and FORMAT.startswith(formats[-1]):
        table, formats = table._replace(rows=table.rows[:-1], cut=table.rows[-1].line), formats[:-1]
    for other in set(formats) - {FORMAT, ""}:
        raise ValueError(f"its format is {other!r}, and this release reads {FORMAT!r}. Update the workbench")
    if "phase" not in table.names:
        raise ValueError("its column 'phase' is missing")
    return table


def _unanswered(trials: Table, correct: str) -> list[bool]:
    """PsychoPy and jsPsych score a trial with no response as wrong, so look at the response itself."""
    keys = [name for name in trials.names if name.endswith(".keys") and any(trials.column(name))]
    candidates = [re.sub(r"\.corr$", ".keys", correct), "response", "key_press", *(keys if len(keys) == 1 else [])]
    name = next(
        (name for name in candidates if name in trials.names and name != correct and any(trials.column(name))), None
    )
    return [cell in ("", "None", "null", "[]") for cell in trials.column(name)] if name else [False] * len(trials.rows)


def _typed(trials: Table, name: str) -> list[Any]:
    if name not in _TEXT_COLUMNS:
        with contextlib.suppress(ValueError):
            return trials.numbers(name)
    return [from_cell(cell) for cell in trials.column(name)]
