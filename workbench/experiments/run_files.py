"""A run's file on the disk, which only ever holds whole rows of that one run."""

import codecs
import os
from pathlib import Path

from workbench.experiments.reading import parse_records
from workbench.experiments.records import Record
from workbench.export import file_stem, unused_name
from workbench.trial_files.paths import read_bytes


class ContinuedElsewhere(Exception):
    """Another tab or kernel has added to the run's file."""


class RunFile:
    """Keeps one file in step with a run's text."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder = folder
        self._name = name
        self.path: Path | None = None
        self._size = 0

    def adopt(self, run: str, text: str) -> None:
        """Go on in a file of this run that holds the start of the text, if there is one."""
        for path in files_of(self._folder, run):
            saved = read_bytes(path)
            if saved != _encoded(text) and whole_rows(saved) == _encoded(text):
                saved = whole_rows(saved)
                os.truncate(path, len(saved))
            if _encoded(text).startswith(saved):
                self.path = path
                self._size = len(saved)
                return

    def save(self, text: str) -> None:
        """Add what the file lacks, and do not return until it is on the disk. If this raises, nothing has changed."""
        if self.path is None or not self.path.exists():
            self._create()
        assert self.path is not None
        content = _encoded(text)
        with self.path.open("r+b", buffering=0) as file:
            if file.seek(0, os.SEEK_END) != self._size:
                raise ContinuedElsewhere
            try:
                while file.tell() < len(content):
                    file.write(content[file.tell() :])
                os.fsync(file.fileno())
            except OSError:
                file.truncate(self._size)
                raise
        self._size = len(content)

    def _create(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / unused_name(self._name, os.listdir(self._folder))
        path.touch(exist_ok=False)
        self.path = path
        self._size = 0


def saved_records(folder: Path, run: str) -> list[Record]:
    """What a folder holds of one run. A file that cannot be read is passed over."""
    records = []
    for path in files_of(folder, run):
        try:
            records += [record for record in parse_records(path.name, read_bytes(path)) if record.run == run]
        except (ValueError, TypeError, OSError):
            continue
    return records


def files_of(folder: Path, run: str) -> list[Path]:
    """Those that are named for a run."""
    return sorted(folder.glob(f"*-{file_stem(run)}*.csv"))


def whole_rows(content: bytes) -> bytes:
    """A file without a last row that a power cut has left unfinished. That answer was never acknowledged."""
    return content[: content.rfind(b"\n") + 1]


def _encoded(text: str) -> bytes:
    return codecs.BOM_UTF8 + text.encode()
