"""A room: who is in it, the experiment that it is on, and every run of its class. Any thread may use it."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from workbench.classroom import keys
from workbench.classroom.limits import MAX_STUDENTS, Refused, as_sent
from workbench.classroom.register import Register
from workbench.classroom.seats import Seat
from workbench.classroom.shelves import Shelf, StoredRoom
from workbench.classroom.sittings import Sitting
from workbench.experiments.records import Record
from workbench.experiments.run_files import ContinuedElsewhere
from workbench.experiments.runs import Run, checked_name

CLOSED = "The room is closed."


class Entry(NamedTuple):
    """How far one student has got in the sitting.

    ``number`` stands for her on the projector, and ``prepared`` is her share of the pages and the practice.
    """

    run: str
    number: int
    pseudonym: str
    done: int
    trials: int
    prepared: float


class Room:
    """It has no socket. What it tells a student is on the disk first.

    Attributes
    ----------
    key, lecturer_key
        None while it is not open.
    ip, port
        Where its server last listened.
    counted_anyway
        The runs that the lecturer pools despite a flag.
    trouble
        Why the latest answer could not be taken, for the lecturer.
    """

    def __init__(self, sitting: Sitting, folder: Path) -> None:
        self.sitting = sitting
        self.shelf = Shelf(folder, sitting.class_code)
        self.register = Register(self.shelf.records())
        self.key: str | None = None
        self.lecturer_key: str | None = None
        self.ip = ""
        self.port = 0
        self.revealed = False
        self.counted_anyway: frozenset[str] = frozenset()
        self.trouble = ""
        self._seats: dict[str, Seat] = {}
        self._lock = threading.RLock()

    @property
    def is_open(self) -> bool:
        """Whether its keys work."""
        return self.key is not None

    # What the lecturer does.

    def open(self) -> None:
        """Make new keys, or go on with those of a room that was left open."""
        if self.is_open:
            return
        self.sitting.procedure.get_ready()
        self.shelf.hold()
        try:
            with self._lock:
                self._take_up(self.shelf.stored())
                self._seat_everyone()
        except BaseException:
            self.suspend()
            raise

    def listening_at(self, ip: str, port: int) -> None:
        """Remember it, since the link must stay the same after a restart."""
        with self._lock:
            self.ip = ip
            self.port = port
            self._store()

    def suspend(self) -> None:
        """Let go of the folder, and leave the room there to be taken up again."""
        self._shut()
        self.shelf.let_go()

    def close(self) -> None:
        """End its keys and every seat's secret."""
        with self._holding():
            was_open = self.is_open
            self._shut()
            self.shelf.forget()
            if was_open:
                self.shelf.let_go()

    def move(self, sitting: Sitting) -> None:
        """Put everyone on another experiment. A run that is left half done goes on if the room comes back to it."""
        if self.is_open:
            sitting.procedure.get_ready()
        with self._lock:
            self.revealed &= sitting.key == self.sitting.key
            self.sitting = sitting
            self._seat_everyone()

    def reveal(self, revealed: bool) -> None:
        """Show the class's result, or hide it."""
        with self._lock:
            self.revealed = revealed
            self._store()

    def count_anyway(self, run: str, counts: bool) -> None:
        """Pool a run despite its flag, or leave it out again."""
        with self._lock:
            self.counted_anyway = self.counted_anyway | {run} if counts else self.counted_anyway - {run}
            self._store()

    def remove(self, run: str) -> None:
        """Set a run's file aside. Its student's seat ends, unless she has answered in another sitting too."""
        with self._holding():
            with self._lock:
                hers = [seat for seat in self._seats.values() if run in _run_ids(seat)]
                for seat in hers:
                    seat.runs = {key: identity for key, identity in seat.runs.items() if identity["run"] != run}
                    seat.is_removed = not any(map(self.register.get, _run_ids(seat)))
                self._seats = {digest: seat for digest, seat in self._seats.items() if not seat.is_removed}
                self._seat_everyone()
            for seat in hers:
                with seat.lock:  # An answer that is being written is finished first.
                    seat.run = None
            self.shelf.set_aside(run)
            self.register.drop(run)

    def take_in(self, name: str, content: bytes) -> None:
        """Add a run's file from elsewhere, unless the run is here or was removed."""
        record = self.shelf.record_in(name, content)
        with self._holding():
            if not self.register.get(record.run) and not self.shelf.is_set_aside(record.run):
                self.register.note(self.shelf.add(record, content))

    def entries(self) -> list[Entry]:
        """The sitting's runs, and the students who have not answered yet, in the order of joining."""
        with self._lock:
            key = self.sitting.key
            counts = {seat.runs[key]["run"]: (seat.runs[key], 0) for seat in self._seats.values()}
            prepared = {run.id: run.prepared for seat in self._seats.values() if (run := seat.run)}
        for record in self.register.of_sitting(key):
            counts[record.run] = record.rows[0], max(len(record.rows) - self.sitting.procedure.practice, 0)
        entries = []
        for run, (row, done) in counts.items():
            number = self.register.number_of(row["pseudonym"])
            entries.append(Entry(run, number, row["pseudonym"], done, int(row["trials"]), prepared.get(run, 0)))
        return sorted(entries, key=lambda entry: entry.number)

    # What a student does.

    def join(self, secret: str, pseudonym: str, source: str = "person") -> Seat:
        """Give her a seat. Her browser makes the secret, so that asking twice gives the same one."""
        with as_sent():
            if not re.fullmatch("[0-9a-f]{32}", secret):
                raise ValueError("The secret must be 32 random hexadecimal digits.")
            pseudonym = checked_name("pseudonym", pseudonym)
        digest = keys.digest(secret)
        with self._lock:
            self._check_open()
            if digest in self._seats:
                return self._seats[digest]
            if len(self._seats) >= MAX_STUDENTS:
                raise Refused(HTTPStatus.CONFLICT, f"The room is full: it has {MAX_STUDENTS} students.")
            if any(entry.pseudonym.casefold() == pseudonym.casefold() for entry in self.entries()):
                raise Refused(HTTPStatus.CONFLICT, "Someone here has that pseudonym. Choose another.")
            seat = Seat(pseudonym, source, {self.sitting.key: self.sitting.identity_for(pseudonym, source)})
            self._seats[digest] = seat
            self.register.number_of(pseudonym)
            try:
                self._store()
            except OSError as error:
                del self._seats[digest]
                raise self._unsaved(error) from None
            return seat

    def seat_of(self, secret: str) -> Seat | None:
        """The one that has this secret."""
        return self._seats.get(keys.digest(secret))

    @contextmanager
    def run_of(self, seat: Seat) -> Iterator[Run]:
        """Her run in this sitting. The block ends without an error only if all of her answers are on the disk."""
        with seat.lock:
            self._check_open()
            try:
                run = self._loaded(seat)
                if run.unsaved:
                    run.save()
                if run.unsaved:
                    raise self._unsaved(run.unsaved)
                yield run
            except ContinuedElsewhere:
                seat.run = None  # It goes on in a new file.
                raise Refused(HTTPStatus.SERVICE_UNAVAILABLE, "Your file was changed meanwhile.") from None
            if run.unsaved:
                raise self._unsaved(run.unsaved)
            self.trouble = ""
            if run.path and run.rows:
                self.register.note(Record(run.path.name, tuple(run.rows)))

    def record_of(self, seat: Seat) -> Record | None:
        """Her run in this sitting, if it has an answer."""
        with self._lock:
            identity = seat.runs.get(self.sitting.key)
        return self.register.get(identity["run"]) if identity else None

    def finished_by(self, seat: Seat) -> list[Record]:
        """The runs whose files she may have. An unfinished one's seed would give its answers away."""
        records = (self.register.get(run) for run in _run_ids(seat))
        return [record for record in records if record and record.finished]

    # Its own.

    def _loaded(self, seat: Seat) -> Run:
        with self._lock:
            if seat.is_removed:
                raise Refused(HTTPStatus.FORBIDDEN, "Your lecturer has removed that run.")
            sitting = self.sitting
            identity = seat.runs[sitting.key]
        if seat.run is None or seat.run.id != identity["run"]:
            record = self.register.get(identity["run"])
            folder = self.shelf.folder
            seat.run = Run.resume(record, folder) if record else sitting.run_of(identity, folder)
        return seat.run

    def _take_up(self, stored: StoredRoom | None) -> None:
        self.register = Register(self.shelf.records(), stored["pseudonyms"] if stored else self.register.pseudonyms)
        if stored is None:
            self.key = keys.new_room_key()
            self.lecturer_key = keys.new_secret()
            self.revealed = False
            return
        self.key = stored["key"]
        self.lecturer_key = stored["lecturer_key"]
        self.ip = stored["ip"]
        self.port = stored["port"]
        self.revealed = stored["revealed"] and stored["sitting"] == self.sitting.key
        self.counted_anyway = frozenset(stored.get("counted_anyway", ()))
        self._seats = {digest: Seat(**seat) for digest, seat in stored["seats"].items()}

    def _seat_everyone(self) -> None:
        """Each seat gets a run in this sitting. One that has no answer yet takes its number of trials."""
        sitting = self.sitting
        for seat in self._seats.values():
            planned = seat.runs.get(sitting.key)
            if planned and (planned["trials"] == sitting.procedure.trials or self.register.get(planned["run"])):
                continue
            seat.runs = seat.runs | {sitting.key: sitting.identity_for(seat.pseudonym, seat.source)}
        self._store()

    def _store(self) -> None:
        if self.key is None or self.lecturer_key is None:
            return
        self.shelf.store(
            StoredRoom(
                class_code=self.sitting.class_code,
                key=self.key,
                lecturer_key=self.lecturer_key,
                ip=self.ip,
                port=self.port,
                sitting=self.sitting.key,
                trials=self.sitting.procedure.trials,
                revealed=self.revealed,
                counted_anyway=sorted(self.counted_anyway),
                pseudonyms=self.register.pseudonyms,
                seats={
                    digest: {"pseudonym": seat.pseudonym, "source": seat.source, "runs": seat.runs}
                    for digest, seat in self._seats.items()
                },
            )
        )

    def _shut(self) -> None:
        with self._lock:
            self.key = self.lecturer_key = None
            seats = list(self._seats.values())
            self._seats = {}
        for seat in seats:
            with seat.lock:  # An answer that is being written is finished first.
                seat.run = None

    @contextmanager
    def _holding(self) -> Iterator[None]:
        self.shelf.hold()
        try:
            yield
        finally:
            self.shelf.let_go()

    def _check_open(self) -> None:
        if not self.is_open:
            raise Refused(HTTPStatus.GONE, CLOSED)

    def _unsaved(self, error: OSError) -> Refused:
        self.trouble = (
            f"Answers cannot be saved in {self.shelf.folder} ({error.strerror}). Students wait until they can."
        )
        return Refused(HTTPStatus.SERVICE_UNAVAILABLE, "The room cannot save just now.")


def _run_ids(seat: Seat) -> list[str]:
    return [identity["run"] for identity in seat.runs.values()]
