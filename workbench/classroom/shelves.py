"""A room's folder: its trial files, those that were removed, and what it takes to go on after a crash."""

import io
import json
import os
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NotRequired, TypedDict

import filelock

from workbench.experiments.procedure import class_key, class_seed
from workbench.experiments.reading import parse_records
from workbench.experiments.records import Record, TrialRow, as_lines
from workbench.experiments.run_files import files_of, whole_rows
from workbench.experiments.runs import file_name_of
from workbench.export import unused_name
from workbench.trial_files.paths import read_bytes

FORMAT = "workbench-room-v1"
_REMOVED = "removed"


class InUse(ValueError):
    """Another server has the room."""


class StoredSeat(TypedDict):
    """``runs`` has the identity of her run in each sitting, by its key."""

    pseudonym: str
    source: str
    runs: dict[str, TrialRow]


class StoredRoom(TypedDict):
    """It is on the disk for as long as the room is open. Seats are under the digests of their secrets."""

    class_code: str
    key: str
    lecturer_key: str
    ip: str
    port: int
    sitting: str
    trials: int
    revealed: bool
    counted_anyway: NotRequired[list[str]]
    pseudonyms: list[str]
    seats: dict[str, StoredSeat]


def class_left_open(folders: Iterable[Path]) -> str | None:
    """The class code of the room among these that was used last and never closed."""
    states = sorted((path for folder in folders for path in folder.glob(".room-*.json")), key=os.path.getmtime)
    return _stored_in(states[-1])["class_code"] if states else None


def _stored_in(path: Path) -> StoredRoom:
    try:
        found = json.loads(path.read_bytes())
    except ValueError:
        found = None
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise ValueError(f"{path} is damaged or from a later version. Delete it: it holds no answers.")
    return found["room"]


class Shelf:
    """One class's part of a folder. Nothing is made there until the room is opened."""

    def __init__(self, folder: Path, class_code: str) -> None:
        self.folder = folder
        self._class_code = class_code
        self._state = folder / f".room-{class_seed(class_code)}.json"
        self._lock = filelock.FileLock(self._state.with_suffix(".lock"), thread_local=False)

    def hold(self) -> None:
        """Keep every other server out, until as many calls of `let_go` or the end of this process."""
        self.folder.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire(timeout=0)
        except filelock.Timeout:
            raise InUse(
                f"The room {self._class_code} is open in another notebook, tab or terminal. "
                "Use it there, or stop that. A tab of the app that has gone lets go of it within two minutes."
            ) from None

    def let_go(self) -> None:
        """See `hold`."""
        self._lock.release()

    def stored(self) -> StoredRoom | None:
        """The room, if it was left open."""
        try:
            return _stored_in(self._state)
        except FileNotFoundError:
            return None

    def store(self, room: StoredRoom) -> None:
        """It is on the disk, whole and readable by this user alone, before this returns."""
        draft = self._state.with_suffix(".new")
        with open(draft, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(json.dumps({"format": FORMAT, "room": room}).encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self._state)

    def forget(self) -> None:
        """End every key and secret."""
        self._state.unlink(missing_ok=True)

    def records(self) -> Iterator[Record]:
        """Those of this class that are in files of their own, as a test writes them."""
        for path in sorted(self.folder.glob("*.csv")):
            try:
                record = self.record_in(path.name, read_bytes(path))
            except (ValueError, TypeError, KeyError, OSError):
                continue
            if record.run in path.name:
                yield record

    def record_in(self, name: str, content: bytes) -> Record:
        """The run in a file."""
        records = parse_records(name, whole_rows(content))
        if len(records) != 1 or class_key(records[0].class_code) != class_key(self._class_code):
            raise ValueError(f"{name} is not the file of one run of {self._class_code}.")
        return records[0]

    def content_of(self, record: Record) -> bytes:
        """The whole rows of a run's file. If that has gone from the disk, they are written out again from memory."""
        try:
            return whole_rows((self.folder / record.file).read_bytes())
        except FileNotFoundError:
            return as_lines(list(record.rows[0]), record.rows, header=True).encode("utf-8-sig")

    def add(self, record: Record, content: bytes) -> Record:
        """Write a file from elsewhere, under a name of ours."""
        name = unused_name(file_name_of(record.rows[0]), os.listdir(self.folder))
        (self.folder / name).write_bytes(content)
        return Record(name, record.rows)

    def set_aside(self, run: str) -> None:
        """Move a run's files to where no reader of the folder finds them."""
        aside = self.folder / _REMOVED
        for path in files_of(self.folder, run):
            aside.mkdir(exist_ok=True)
            path.rename(aside / unused_name(path.name, os.listdir(aside)))

    def is_set_aside(self, run: str) -> bool:
        """Whether it was removed."""
        return bool(files_of(self.folder / _REMOVED, run))

    def names_set_aside(self) -> list[str]:
        """Those of the files that were removed."""
        return [path.name for path in (self.folder / _REMOVED).glob("*.csv")]

    def zipped(self, records: list[Record], texts: Mapping[str, str]) -> bytes:
        """Some runs' files, the removed ones, and some more texts by name."""
        removed = Shelf(self.folder / _REMOVED, self._class_code)
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for record in records:
                archive.writestr(f"trial-files/{record.file}", self.content_of(record))
            for record in removed.records():
                archive.writestr(f"{_REMOVED}/{record.file}", removed.content_of(record))
            for name, text in texts.items():
                archive.writestr(name, text.encode("utf-8-sig"))
        return content.getvalue()
