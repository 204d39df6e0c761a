"""What a room refuses. Nothing is counted by address, since a whole room may share one."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from tornado.web import HTTPError

MAX_STUDENTS = 300
MAX_MESSAGE_BYTES = 2048
REQUESTS_A_SECOND = 10
"""For each student. The screen takes no answer sooner than 120 ms after the last."""
BURST = 40
JOINS_A_SECOND = 30
"""For the room, after a burst that fills it."""
GUESS_SECONDS = 1.0
MOST_GUESSES_HELD = 32


class Refused(HTTPError):
    """A request that is not carried out, and what to tell the person who made it."""

    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(status.value)
        self.message = message

    def __str__(self) -> str:
        return self.message


@contextmanager
def as_sent() -> Iterator[None]:
    """Refuse a request whose message fails a check in this block."""
    try:
        yield
    except (ValueError, TypeError, OverflowError) as error:
        raise Refused(HTTPStatus.BAD_REQUEST, str(error)) from None


def too_many() -> Refused:
    """The refusal of a request that came too soon."""
    return Refused(HTTPStatus.TOO_MANY_REQUESTS, "Too many requests at once. Wait a moment.")


class Allowance:
    """A burst, and then a steady rate."""

    def __init__(self, rate: float, burst: float) -> None:
        self._rate = rate
        self._burst = burst
        self._left = burst
        self._counted_at = time.monotonic()

    def spend(self, cost: float = 1) -> None:
        """Count a request, or refuse it."""
        now = time.monotonic()
        self._left = min(self._burst, self._left + self._rate * (now - self._counted_at))
        self._counted_at = now
        if self._left < cost:
            raise too_many()
        self._left -= cost


class WrongGuesses:
    """Keeps each wrong key waiting. A right one never waits, so guessing cannot lock the class out."""

    def __init__(self) -> None:
        self._held = 0

    async def hold(self) -> None:
        """Wait, or refuse at once if too many are waiting."""
        if self._held >= MOST_GUESSES_HELD:
            raise too_many()
        self._held += 1
        try:
            await asyncio.sleep(GUESS_SECONDS)
        finally:
            self._held -= 1
