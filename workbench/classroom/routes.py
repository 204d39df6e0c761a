"""The students' routes, which are all that a room exposes. Each is under the room's key.

GET  /KEY/         the page
GET  /KEY/about    the class and the experiment's title
POST /KEY/join     a pseudonym, and the secret that her browser has made; then as ``screen``
POST /KEY/screen   her screen: a line of JSON, and then its pixels
POST /KEY/answer   a response to a step; then as ``screen``
POST /KEY/result   her result and, once it is revealed, the class's
GET  /KEY/files    her finished runs
GET  /KEY/plotly   the library that draws her result

All but the first three need her secret.
"""

import asyncio
import json
import re
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from http import HTTPStatus
from typing import Any, ClassVar, Protocol

from tornado.web import Application

from workbench.classroom import keys, relays, seats
from workbench.classroom.handlers import Route
from workbench.classroom.limits import BURST, JOINS_A_SECOND, MAX_STUDENTS, Allowance, Refused, WrongGuesses
from workbench.classroom.room import CLOSED, Room
from workbench.classroom.seats import Seat, Step
from workbench.experiments.records import Record
from workbench.experiments.runs import Run
from workbench.experiments.views import view_of
from workbench.text import decoded

Message = Mapping[str, Any]

_FAREWELL = "Your answers are with your lecturer. Keep this page open."
_WRITERS = 4
"""Enough that a slow disk holds nobody up."""


class Page(Protocol):
    """A whole page."""

    @property
    def gzipped(self) -> bytes:
        """Its HTML."""

    @property
    def policy(self) -> str:
        """Its Content-Security-Policy."""


class Front(Protocol):
    """What students see that takes drawing."""

    @property
    def page(self) -> Page:
        """Theirs."""

    def library(self) -> bytes:
        """plotly.js, gzipped."""

    def result_of(self, record: Record, seen: object) -> str:
        """A finished run's, as JSON. ``seen`` tells which one her browser has."""


class Service:
    """What the routes of one open room share."""

    def __init__(self, room: Room, front: Front) -> None:
        assert room.key is not None
        self.room = room
        self.front = front
        self.key = room.key
        self.mark = keys.new_secret()
        self.joins = Allowance(JOINS_A_SECOND, 2 * MAX_STUDENTS)
        self.trials = ThreadPoolExecutor(_WRITERS, "workbench-room")
        # No trial waits behind a result.
        self.results = ThreadPoolExecutor(1, "workbench-room")

    def application(self, prefix: str) -> Application:
        """It answers with or without the path that a proxy puts in front."""
        start = rf"(?:{re.escape(prefix)})?/([^/]+)"
        shared = {"guesses": WrongGuesses()}
        routes = [(start + path, route, shared) for path, route in _ROUTES.items()]
        return Application([*routes, (".*", Route, shared)], service=self)

    def close(self) -> None:
        """Free its threads."""
        self.trials.shutdown(cancel_futures=True)
        self.results.shutdown(wait=False, cancel_futures=True)


class PageRoute(Route):
    """A route that can send a page."""

    def reply_with_page(self, page: Page) -> None:
        """Every browser takes gzip."""
        self.set_header("Content-Encoding", "gzip")
        self.set_header("Content-Security-Policy", page.policy)
        self.reply(page.gzipped, "text/html; charset=utf-8")


class _InRoom(Route):
    @property
    def service(self) -> Service:
        return self.settings["service"]

    @property
    def room(self) -> Room:
        return self.service.room

    def set_default_headers(self) -> None:
        super().set_default_headers()
        self.set_header(relays.MARK_HEADER, self.service.mark)

    def admits(self) -> bool:
        if not keys.matches(self.path_args[0], self.service.key):
            return False
        if self.room.key != self.service.key:
            raise Refused(HTTPStatus.GONE, CLOSED)
        return True

    async def work(self, executor: Executor, job: Callable[[Message], bytes | str], kind: str) -> None:
        """Reply with what a job makes of the message."""
        self.reply(await asyncio.wrap_future(executor.submit(job, self.message())), kind)

    def screen_after(self, seat: Seat, act: Callable[[Run], object]) -> bytes:
        try:
            with self.room.run_of(seat) as run:
                act(run)
                fields, pixels = view_of(run, _FAREWELL)
                fields |= {"step": Step.of(run), "student": self.room.register.number_of(seat.pseudonym)}
        except Refused:
            raise
        except Exception as error:
            self.room.trouble = f"A student's next trial could not be made ({error})."
            raise
        return json.dumps(fields).encode() + b"\n" + pixels


class _Seated(_InRoom):
    cost: ClassVar[float] = 1

    async def prepare(self) -> None:
        await super().prepare()
        seat = self.room.seat_of(self.secret)
        if seat is None:
            await self._guesses.hold()
            raise Refused(HTTPStatus.FORBIDDEN, "That run is no longer in this room. You can join again.")
        seat.allowance.spend(self.cost)
        self.seat = seat


class _Typed(_InRoom):
    def get(self, _key: str) -> None:
        """The page's requests are relative to its address, which must therefore end in a slash."""
        self.redirect(f"{self.service.key}/")


class _Home(_InRoom, PageRoute):
    def get(self, _key: str) -> None:
        self.reply_with_page(self.service.front.page)


class _About(_InRoom):
    def get(self, _key: str) -> None:
        sitting = self.room.sitting
        self.reply(json.dumps({"class_code": sitting.class_code, "title": sitting.procedure.title}))


class _Join(_InRoom):
    async def post(self, _key: str) -> None:
        self.service.joins.spend()
        if seat := self.room.seat_of(self.secret):
            seat.allowance.spend()
        await self.work(self.service.trials, self._join, "application/octet-stream")

    def _join(self, message: Message) -> bytes:
        seat = self.room.join(self.secret, message.get("pseudonym", ""))
        return self.screen_after(seat, lambda run: None)


class _Screen(_Seated):
    async def post(self, _key: str) -> None:
        await self.work(self.service.trials, self._screen, "application/octet-stream")

    def _screen(self, message: Message) -> bytes:
        step = message.get("step")
        return self.screen_after(self.seat, lambda run: step and seats.catch_up(run, Step.read(step)))


class _Answer(_Seated):
    async def post(self, _key: str) -> None:
        await self.work(self.service.trials, self._answer, "application/octet-stream")

    def _answer(self, message: Message) -> bytes:
        return self.screen_after(self.seat, lambda run: seats.take(run, message))


class _Result(_Seated):
    async def post(self, _key: str) -> None:
        await self.work(self.service.results, self._result, "application/json")

    def _result(self, message: Message) -> str:
        """With no finished run in this sitting, the room has moved on and she must fetch her screen."""
        record = self.room.record_of(self.seat)
        if record is None or not record.finished:
            return json.dumps({"run": None})
        return self.service.front.result_of(record, message.get("seen"))


class _Files(_Seated):
    cost = BURST / 8

    def get(self, _key: str) -> None:
        files = [
            {"name": record.file, "task": record.task, "text": decoded(self.room.shelf.content_of(record))}
            for record in self.room.finished_by(self.seat)
        ]
        self.reply(json.dumps({"files": files}))


class _Library(_Seated):
    cost = BURST / 2

    def get(self, _key: str) -> None:
        self.set_header("Cache-Control", "private, max-age=86400")
        self.reply(self.service.front.library(), "application/gzip")


_ROUTES = {
    "": _Typed,
    "/": _Home,
    "/about": _About,
    "/join": _Join,
    "/screen": _Screen,
    "/answer": _Answer,
    "/result": _Result,
    "/files": _Files,
    "/plotly": _Library,
}
