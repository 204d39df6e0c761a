"""A Jupyter Server extension that lets students reach a room through a Binder's or a hub's public address.

It does nothing anywhere else. It passes on only the students' routes, only to a room that has been opened, and no
cookie or token goes either way. Its handler is not one of Jupyter's, whose pages can hold the token.
"""

import atexit
import re
import shutil
import tempfile
from datetime import UTC, datetime
from http import HTTPStatus

from jupyter_server.auth.decorator import allow_unauthenticated
from jupyter_server.serverapp import ServerApp
from tornado.httpclient import HTTPClientError
from tornado.simple_httpclient import SimpleAsyncHTTPClient

from workbench.classroom import relays
from workbench.classroom.handlers import SECRET_HEADER, Route
from workbench.classroom.limits import MAX_STUDENTS, Refused, WrongGuesses
from workbench.classroom.reaches import LOOPBACK, on_a_hub

_PASSED_BACK = ("Content-Type", "Content-Encoding", "Content-Security-Policy", "Cache-Control", "Location")


class _Relay(Route):
    def admits(self) -> bool:
        self._room = relays.find(self.path_args[0])
        return self._room is not None

    @allow_unauthenticated
    async def get(self, key: str, rest: str) -> None:
        await self._pass_on(key + rest, None)

    @allow_unauthenticated
    async def post(self, key: str, rest: str) -> None:
        await self._pass_on(key + rest, self.content)

    def check_xsrf_cookie(self) -> None:
        """No cookie admits anyone here, so there is no request to forge."""

    async def _pass_on(self, path: str, content: bytes | None) -> None:
        assert self._room is not None
        silent = Refused(HTTPStatus.BAD_GATEWAY, "The room is not answering. Wait a moment, and try again.")
        try:
            response = await self.settings["workbench_class_client"].fetch(
                f"http://{LOOPBACK}:{self._room.port}/{path}",
                method=self.request.method,
                headers={SECRET_HEADER: self.secret},
                body=content,
                follow_redirects=False,
                decompress_response=False,
                raise_error=False,
            )
        except (OSError, HTTPClientError):
            raise silent from None
        # After a room is killed, another program may get its port.
        if response.headers.get(relays.MARK_HEADER) != self._room.mark:
            raise silent
        # Jupyter counts any setting that ends like this, and Binder stops a server that seems idle.
        self.settings["workbench_class_last_activity"] = datetime.now(UTC)
        self.set_status(response.code)
        for name in _PASSED_BACK:
            if name in response.headers:
                self.set_header(name, response.headers[name])
        self.finish(response.body)


def _load_jupyter_server_extension(server: ServerApp) -> None:
    if not on_a_hub():
        return
    folder = tempfile.mkdtemp(prefix="workbench-rooms-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    base = f"{server.base_url}class/"
    relays.announce(folder, base)
    client = SimpleAsyncHTTPClient(force_instance=True, max_clients=MAX_STUDENTS)
    server.web_app.settings["workbench_class_client"] = client
    shared = {"guesses": WrongGuesses()}
    routes = [(rf"{re.escape(base)}([\w-]+)(|/[a-z]*)", _Relay, shared), (rf"{re.escape(base)}.*", Route, shared)]
    server.web_app.add_handlers(".*", routes)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
