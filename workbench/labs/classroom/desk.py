"""What a lecturer does with a room, from a notebook, the app or a terminal."""

import tempfile
import threading
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from workbench import checks
from workbench.classroom.hosting import Host
from workbench.classroom.reaches import THIS_COMPUTER, Reach, offered
from workbench.classroom.rehearsal import Rehearsal
from workbench.classroom.room import Room
from workbench.classroom.sittings import Sitting
from workbench.experiments.procedure import class_key
from workbench.experiments.rosters import Roster
from workbench.experiments.runs import checked_name
from workbench.export import as_csv, file_stem
from workbench.labs.classroom.front import StudentFront
from workbench.labs.classroom.menu import Menu
from workbench.labs.classroom.projection import Drawn, Projection, tabs_of
from workbench.labs.classroom.tally import Tally
from workbench.simulation.protocols import Task

USUAL_FOLDER = Path("trial-files")


class _Aside(NamedTuple):
    """What a rehearsal goes back to, and the folder that it uses meanwhile."""

    sitting: Sitting
    reach: Reach
    scratch: "tempfile.TemporaryDirectory[str]"


class Desk:
    """The arguments are those of `Classroom`. Whoever calls it from a second thread holds ``lock``.

    Attributes
    ----------
    was_left_open
        Whether opening the room would go on with its keys and its students.
    origin
        The server in the lecturer's address bar, which a link through a hub needs.
    tab
        The chosen result, or nothing for the list of students.
    """

    def __init__(
        self,
        class_code: str,
        task: str | Task,
        kind: str | None,
        trials: int | None,
        folder: Path | None,
        reach: Reach | None,
        port: int | None,
    ) -> None:
        self.lock = threading.RLock()
        self.menu = Menu(kind)
        self.menu.choice_of(task)  # A room that was left open may be on it.
        self.origin = ""
        self._asked = reach
        self.reach = self.reaches()[0]
        self._port = None if port is None else checks.integer("port", port, 0, 65535)
        self._folder = folder
        self._usual_folder = USUAL_FOLDER.resolve()
        self._host: Host | None = None
        self._rehearsal: Rehearsal | None = None
        self._aside: _Aside | None = None
        self._sit_at(self._class_room(self.menu.sitting(class_code, task, trials)))

    @property
    def is_rehearsal(self) -> bool:
        """Whether the room is one of simulated students."""
        return self._aside is not None

    @property
    def link(self) -> str | None:
        """The students', while the room is open."""
        if self._host is None or not self.room.is_open:
            return None
        return (self.origin if self.reach.is_relayed else "") + self._host.link

    def reaches(self) -> list[Reach]:
        """As they are now: a laptop may have joined the room's Wi-Fi meanwhile."""
        return offered(self._asked)

    def choose(self, class_code: str, task: str | Task, trials: int | None) -> None:
        """Turn to another class, while the room is not open. One that was left open is on its own experiment."""
        if checked_name("class code", class_code) == self.room.sitting.class_code:
            self.move(task, trials)
            return
        self._check_not_open()
        room = self._class_room(self.menu.sitting(class_code, task, trials))
        self.projection.close()
        self._sit_at(room)

    def move(self, task: str | Task, trials: int | None) -> None:
        """Put the room on another experiment."""
        sitting = self.menu.sitting(self.room.sitting.class_code, task, trials)
        self.room.move(sitting)
        self.menu.remember(sitting)
        if self.room.is_open:
            self.projection.prepare()

    def open(self) -> None:
        """Let students in."""
        if self.room.is_open:
            return
        is_new = self.room.shelf.stored() is None
        self.room.open()
        try:
            self._listen(self.reach)
        except BaseException:
            if is_new:
                self.room.close()
            else:
                self.room.suspend()
            raise
        self.was_left_open = False
        self.tab = tabs_of(self.room.sitting.procedure)[0] if self.room.revealed else ""
        self.has_names = False
        self.projection.prepare()

    def reach_by(self, reach: Reach) -> None:
        """Choose who can join. An open room keeps its keys."""
        if self.room.is_open and reach != self.reach:
            try:
                self._listen(reach)
            except ValueError:
                self._listen(self.reach)
                raise
        self.reach = reach

    def rehearse(self) -> None:
        """Open a room of simulated students, in a folder that is thrown away, and on no network if that can be."""
        self._check_not_open()
        scratch = tempfile.TemporaryDirectory(prefix="workbench-rehearsal-")
        self._aside = _Aside(self.room.sitting, self.reach, scratch)
        self.projection.close()
        self._sit_at(Room(self.room.sitting, Path(scratch.name)))
        self.reach = THIS_COMPUTER if THIS_COMPUTER in self.reaches() else self.reach
        try:
            self.open()
        except BaseException:
            self.close_room()
            raise
        self._rehearsal = Rehearsal(self.room, self._note_failure)

    def reveal(self, revealed: bool) -> None:
        """Show the class's result here and on the phones, or hide it."""
        self.room.reveal(revealed)
        self.tab = tabs_of(self.room.sitting.procedure)[0] if revealed else ""

    def close_room(self) -> None:
        """End every key. The class's runs stay in view, and a rehearsal's are thrown away."""
        if self._rehearsal:
            self._rehearsal.stop()
            self._rehearsal = None
        if self.room.is_open or self.was_left_open:
            self.room.close()
        self.was_left_open = False
        if self._host:
            self._host.say_farewell()
        if self._aside:
            sitting, self.reach, scratch = self._aside
            self._aside = None
            self.projection.close()
            scratch.cleanup()
            self._sit_at(self._class_room(sitting))

    def leave(self) -> None:
        """Stop listening and working. A class's room can be opened again, and goes on."""
        if self.is_rehearsal:
            self.close_room()
        self.projection.close()
        self._stop_listening()
        if self.room.is_open:
            self.room.suspend()
            self.was_left_open = True

    def result(self) -> Drawn | None:
        """The class's, if it is revealed and has been drawn."""
        if self.room.is_open:
            self.projection.fit_ahead()
        if not self.room.revealed:
            return None
        tabs = tabs_of(self.room.sitting.procedure)
        return self.projection.follow(self.tab if self.tab in tabs else tabs[0], self.has_names)

    def table(self) -> pd.DataFrame:
        """Every run of the class, as in `Roster.table`."""
        roster = Roster(tuple(map(self.tally.outcome_of, self.room.register.records())))
        runs = [each.record.run for each in roster.outcomes]
        included = [not flag or run in self.room.counted_anyway for run, flag in zip(runs, roster.flags(), strict=True)]
        return roster.table(included)

    def zipped(self) -> tuple[str, bytes]:
        """A file name, and everything. No failure of the analysis keeps the trials from her."""
        try:
            texts = {"results.csv": as_csv(self.table())}
        except Exception as error:
            texts = {"no-results.txt": f"The results could not be worked out ({error}). The trial files are whole.\n"}
        name = file_stem("class", self.room.sitting.class_code, "simulated" if self.is_rehearsal else "")
        return f"{name}.zip", self.room.shelf.zipped(self.room.register.records(), texts)

    def _class_room(self, sitting: Sitting) -> Room:
        code = sitting.class_code
        room = Room(sitting, self._folder or self._usual_folder / (file_stem(class_key(code)) or "class"))
        if stored := room.shelf.stored():
            room.move(next(self.menu.left_on(code, stored), sitting))
            self.reach = self._asked or self._reach_at(stored["ip"])
        return room

    def _reach_at(self, ip: str) -> Reach:
        """A room that was open to one network is not opened to another unasked."""
        return next((each for each in self.reaches() if each.ip == ip), THIS_COMPUTER)

    def _sit_at(self, room: Room) -> None:
        self.room = room
        self.menu.remember(room.sitting)
        self.tally = Tally(room)
        self.projection = Projection(self.tally)
        self.was_left_open = room.shelf.stored() is not None
        self.tab = ""
        self.has_names = False

    def _listen(self, reach: Reach) -> None:
        self._stop_listening()
        self._host = Host(self.room, StudentFront(self.tally), reach, self._port)

    def _stop_listening(self) -> None:
        if self._host:
            self._host.stop()
            self._host = None

    def _check_not_open(self) -> None:
        if self.room.is_open:
            raise ValueError("The room is open. Close it first.")

    def _note_failure(self, error: BaseException) -> None:
        self.room.trouble = f"The simulated students have stopped ({error})."
