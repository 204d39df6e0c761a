"""Finding trial files on the disk."""

import os
from collections.abc import Iterable
from pathlib import Path

from workbench.trial_files.one_file import MAX_BYTES

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
"""One file or folder, or several."""

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx")
MAX_FILES = 5000


def files_in(paths: Paths) -> list[Path]:
    """The files named, and the tables in the folders named."""
    found: list[Path] = []
    named = [paths] if isinstance(paths, str | os.PathLike) else paths
    for path in (Path(each).expanduser() for each in named):
        if path.is_dir():
            found += filter(_is_a_table, sorted(path.iterdir()))
        else:
            found.append(path)
    if not found:
        raise ValueError(f"There are no {', '.join(SUFFIXES)} files in {paths}.")
    if len(found) > MAX_FILES:
        raise ValueError(f"There are {len(found):,} files, and at most {MAX_FILES:,} can be read at once.")
    return found


def _is_a_table(path: Path) -> bool:
    """Hidden files and a spreadsheet's lock files are not."""
    return path.suffix.lower() in SUFFIXES and not path.name.startswith((".", "~"))


def by_name(files: list[Path]) -> dict[str, Path]:
    """Each file once, under its name. If two share one, all go by their paths from a common folder."""
    distinct = list(dict.fromkeys(Path(os.path.abspath(file)) for file in files))
    if len({file.name for file in distinct}) == len(distinct):
        return {file.name: file for file in distinct}
    folder = os.path.commonpath(distinct)
    return {file.relative_to(folder).as_posix(): file for file in distinct}


def read_bytes(path: Path) -> bytes:
    """A file's content, or enough of it to show that it is too large."""
    if not path.is_file():
        raise ValueError("there is no such file or folder")
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, MAX_BYTES) + 1)
