"""Keeping the lecturer's browser's copy of the trial files up to date, for a server whose disk can vanish."""

from collections.abc import Mapping
from typing import NamedTuple

from workbench.classroom.room import Room


class Piece(NamedTuple):
    """The end of a file, from ``offset`` on."""

    name: str
    offset: int
    content: bytes


class Copier:
    """For one room, and a browser that holds files of these sizes."""

    def __init__(self, room: Room, sizes: Mapping[str, int]) -> None:
        self.room = room
        self._sizes = dict(sizes)
        self._rows: dict[str, int] = {}

    def pieces(self) -> list[Piece]:
        """What it has not been given yet."""
        found = []
        for record in self.room.register.records():
            if self._rows.get(record.file) == len(record.rows):
                continue
            content = self.room.shelf.content_of(record)
            held = self._sizes.get(record.file, 0)
            if len(content) > held:
                found.append(Piece(record.file, held, content[held:]))
                self._sizes[record.file] = len(content)
            self._rows[record.file] = len(record.rows)
        return found

    def absent(self) -> tuple[list[str], list[str]]:
        """Of its files that the room lacks, those that were removed, and those that have been lost."""
        lacking = self._sizes.keys() - {record.file for record in self.room.register.records()}
        removed = lacking.intersection(self.room.shelf.names_set_aside()) if lacking else set()
        for name in removed:
            del self._sizes[name]
        return sorted(removed), sorted(lacking - removed)
