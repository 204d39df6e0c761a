"""The lecturer's page with no notebook. It has a port of its own on this machine alone, so no proxy passes it on.

GET  /         the page, which holds nothing of the room
POST /state    the room, and its figure unless that is the one ``seen``
POST /act      one of her requests
POST /zip      everything
POST /plotly   the library that draws the figure

All but the first need the lecturer's key, which her link has after its #.
"""

import asyncio
import hashlib
import json
import threading
from http import HTTPStatus

from tornado.web import Application

from workbench.classroom import keys
from workbench.classroom.handlers import Route
from workbench.classroom.limits import Refused, WrongGuesses
from workbench.classroom.listener import Listener
from workbench.classroom.reaches import LOOPBACK
from workbench.classroom.routes import PageRoute
from workbench.labs.classroom.desk import Desk
from workbench.labs.classroom.messages import Message, carry_out, state_of, worded
from workbench.widgets import pages, plotly_library


class Console:
    """The server of an open room's desk. With no ``port`` it takes the one after the students', if that is free.

    Attributes
    ----------
    closed
        It is set when she has closed the room.
    """

    def __init__(self, desk: Desk, port: int | None) -> None:
        self.closed = threading.Event()
        self.desk = desk
        shared = {"guesses": WrongGuesses()}
        routes = [("/", _Home, shared), ("/(state|act|zip|plotly)", _Keyed, shared), (".*", Route, shared)]
        wanted = (desk.room.port + 1) % 65536 if port is None else port
        self._listener = Listener(Application(routes, console=self), LOOPBACK, wanted, port is not None)
        self.link = f"http://{LOOPBACK}:{self._listener.port}/#{desk.room.lecturer_key}"

    def stop(self) -> None:
        """Stop listening."""
        self._listener.stop()

    def answer(self, route: str, message: Message) -> tuple[bytes | str, str]:
        """The content and its type."""
        match route:
            case "plotly":
                return plotly_library(), "application/gzip"
            case "zip":
                name, content = self.desk.zipped()
                return json.dumps({"name": name}).encode() + b"\n" + content, "application/octet-stream"
            case "act":
                self._act(message)
        state, figure = state_of(self.desk)
        version = hashlib.sha256(figure.encode()).hexdigest()
        new = {} if version == message.get("seen") else {"figure": figure}
        return json.dumps({"state": state, "version": version, **new}), "application/json"

    def _act(self, message: Message) -> None:
        try:
            carry_out(self.desk, message)
        except Exception as error:
            raise Refused(HTTPStatus.BAD_REQUEST, worded(error)) from None
        if not self.desk.room.is_open:
            self.closed.set()


class _Home(PageRoute):
    def admits(self) -> bool:
        return True

    def get(self) -> None:
        self.reply_with_page(pages.desk_page())


class _Keyed(Route):
    def admits(self) -> bool:
        key = self.settings["console"].desk.room.lecturer_key
        return key is not None and keys.matches(self.secret, key)

    async def post(self, route: str) -> None:
        self.reply(*await asyncio.to_thread(self.settings["console"].answer, route, self.message()))
