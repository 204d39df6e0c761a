"""An HTTP server on a thread of its own, so that it answers while a notebook's cell runs."""

import asyncio
import errno
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from tornado.httpserver import HTTPServer
from tornado.web import Application

from workbench.classroom.limits import MAX_MESSAGE_BYTES

_BACKLOG = 1024
_PATIENCE_SECONDS = 10
_MOST_HEADER_BYTES = 32_768
"""A proxy passes on every cookie of its host."""


class Listener:
    """It listens as soon as it is made, and calls ``on_stop`` when it no longer does.

    If the port is taken and not ``is_required``, it takes a free one.
    """

    def __init__(
        self,
        application: Application,
        ip: str,
        port: int,
        is_required: bool,
        on_stop: Callable[[], None] = lambda: None,
    ) -> None:
        self._on_stop = on_stop
        listening = _bound(ip, port, is_required)
        listening.setblocking(False)
        self.port: int = listening.getsockname()[1]
        self._stopping = asyncio.Event()
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = self._runner.get_loop()
        self._thread = threading.Thread(
            target=self._run, args=(application, listening), name="workbench-room", daemon=True
        )
        self._thread.start()

    def stop_in(self, seconds: float) -> None:
        """Go on answering for a moment, and do not wait for that."""
        self._loop.call_soon_threadsafe(self._loop.call_later, seconds, self._stopping.set)

    def stop(self) -> None:
        """Free the port and the thread."""
        with suppress(RuntimeError):  # It has stopped already.
            self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()

    def _run(self, application: Application, listening: socket.socket) -> None:
        with self._runner:
            self._runner.run(self._serve(application, listening))
        self._on_stop()

    async def _serve(self, application: Application, listening: socket.socket) -> None:
        # No connection is kept: macOS gives a process 256 files, and a room may have more phones than that.
        server = HTTPServer(
            application,
            no_keep_alive=True,
            max_header_size=_MOST_HEADER_BYTES,
            max_body_size=MAX_MESSAGE_BYTES,
            idle_connection_timeout=_PATIENCE_SECONDS,
            body_timeout=_PATIENCE_SECONDS,
        )
        server.add_socket(listening)
        await self._stopping.wait()
        server.stop()
        await server.close_all_connections()


def _bound(ip: str, port: int, is_required: bool) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in ip else socket.AF_INET
        return socket.create_server((ip, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise ValueError(f"{ip} is not an address of this computer, or is no longer one.") from None
        if is_required or not port:
            raise ValueError(f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Choose another.") from None
        return _bound(ip, 0, True)
