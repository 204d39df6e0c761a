"""Simulated students, who join a room and take whatever experiment it is on."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from workbench import checks
from workbench.classroom import keys
from workbench.classroom.limits import Refused
from workbench.classroom.room import Room
from workbench.classroom.seats import Seat
from workbench.experiments.screens import Responder

STUDENTS = 30
JOINING_SECONDS = 3.0
RUN_SECONDS = (6.0, 24.0)
_REST_SECONDS = 0.1


@dataclass
class _Student:
    """``began`` and ``respond`` are those of the run that she is on."""

    pseudonym: str
    arrives: float
    seconds: float
    seat: Seat | None = None
    run: str = ""
    began: float = 0
    respond: Responder | None = None


class Rehearsal:
    """They begin at once, on a thread of their own. Their files say that they are simulated."""

    def __init__(self, room: Room, fail: Callable[[BaseException], None]) -> None:
        self._room = room
        self._fail = fail
        rng = checks.generator(0)
        start = time.monotonic()
        self._students = [
            _Student(f"simulated {number}", start + JOINING_SECONDS * number / STUDENTS, rng.uniform(*RUN_SECONDS))
            for number in range(1, STUDENTS + 1)
        ]
        self._stopped = threading.Event()
        self._thread = threading.Thread(target=self._run, name="workbench-rehearsal", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Send them home."""
        self._stopped.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopped.wait(_REST_SECONDS):
            for student in [each for each in self._students if each.arrives <= time.monotonic()]:
                try:
                    self._catch_up(student)
                except Refused:
                    self._students.remove(student)
                except Exception as error:
                    self._fail(error)
                    return

    def _catch_up(self, student: _Student) -> None:
        student.seat = student.seat or self._room.join(keys.new_secret(), student.pseudonym, "simulated")
        with self._room.run_of(student.seat) as run:
            if student.respond is None or student.run != run.id:
                student.run = run.id
                student.began = time.monotonic()
                student.respond = run.stand_in()
            due = run.progress[1] * (time.monotonic() - student.began) / student.seconds
            while not run.finished and run.progress[0] < due and not self._stopped.is_set():
                run.answer_by(student.respond)
