"""What every route has in common: a small message, a refusal in plain text, and no record of who asked."""

import json
import logging
from http import HTTPStatus
from types import TracebackType
from typing import Any

from tornado.web import HTTPError, RequestHandler, stream_request_body

from workbench.classroom.limits import MAX_MESSAGE_BYTES, Refused, WrongGuesses

SECRET_HEADER = "X-Secret"
NO_SUCH_ROOM = "No room is open at this address. Scan the code on the screen again, or check what you typed."

_HEADERS = {
    "Server": "workbench",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
}
_log = logging.getLogger("workbench")


@stream_request_body
class Route(RequestHandler):
    """A request is admitted or refused before its message is read."""

    def initialize(self, guesses: WrongGuesses) -> None:
        self._guesses = guesses
        self.content = b""

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    async def prepare(self) -> None:
        length = self.request.headers.get("Content-Length", "0")
        if not length.isdecimal() or float(length) > MAX_MESSAGE_BYTES:
            raise Refused(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"A message may have {MAX_MESSAGE_BYTES} bytes at most.")
        # This stops one that did not state its length.
        self.request.connection.set_max_body_size(MAX_MESSAGE_BYTES)  # type: ignore[union-attr]
        if not self.admits():
            await self._guesses.hold()
            raise Refused(HTTPStatus.NOT_FOUND, NO_SUCH_ROOM)

    def admits(self) -> bool:
        """Whether the request has the key. This route is that of every other address, and admits none."""
        return False

    def data_received(self, chunk: bytes) -> None:
        self.content += chunk

    @property
    def secret(self) -> str:
        """It is never in an address, which a proxy would log and a projector would show."""
        return self.request.headers.get(SECRET_HEADER, "")

    def message(self) -> dict[str, Any]:
        """What was sent."""
        try:
            found = json.loads(self.content)
        except (ValueError, RecursionError):
            found = None
        if not isinstance(found, dict):
            raise Refused(HTTPStatus.BAD_REQUEST, "The message must be a JSON object.")
        return found

    def reply(self, content: bytes | str, kind: str = "application/json") -> None:
        """Send the answer."""
        self.set_header("Content-Type", kind)
        self.finish(content)

    def write_error(self, status_code: int, **details: object) -> None:
        raised = details.get("exc_info")
        error = raised[1] if isinstance(raised, tuple) else None
        text = str(error) if isinstance(error, Refused) else HTTPStatus(status_code).phrase
        self.reply(text, "text/plain; charset=utf-8")

    def compute_etag(self) -> None:
        return None

    # Tornado's logs and Jupyter's name the visitor's address, and Jupyter's her browser too.
    def log_exception(
        self, _kind: type[BaseException] | None, error: BaseException | None, _trace: TracebackType | None
    ) -> None:
        if not isinstance(error, HTTPError):
            _log.error("The classroom could not answer a request.", exc_info=error)

    def _log(self) -> None:
        pass
