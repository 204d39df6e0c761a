"""Background work in which the newest request wins."""

import logging
import threading
import time
from collections.abc import Callable, Generator, Hashable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

Job = Generator[float, None, None]
"""A generator that works between its yields. It yields the share that is done, and may be dropped there."""

_REPORT_INTERVAL = 0.1
_log = logging.getLogger("workbench")


class _Running(NamedTuple):
    key: Hashable
    stopped: threading.Event


class Worker:
    """Runs jobs one at a time, on a thread that exists only while there is work. No error stops it.

    Parameters
    ----------
    fail
        Called with whatever a job or ``report`` raises.
    report
        Called with the share done, at most ten times a second, and with None when no work is left.
    """

    def __init__(
        self, fail: Callable[[BaseException], None], report: Callable[[float | None], None] = lambda share: None
    ) -> None:
        self._fail = fail
        self._report = report
        self._lock = threading.Lock()
        self._waiting: dict[Hashable, Job] = {}
        self._running: _Running | None = None
        self._thread: threading.Thread | None = None
        self._reported_at = 0.0

    def submit(self, key: Hashable, job: Job) -> None:
        """Queue a job in place of any other with this key. One that has started stops at its next yield."""
        with self._lock:
            self._waiting[key] = job
            self._stop_running(key)
            if self._thread is None:
                self._thread = threading.Thread(target=self._work, name="workbench-lab", daemon=True)
                self._thread.start()

    def cancel(self, key: Hashable | None = None) -> None:
        """Drop the job with this key, or all jobs."""
        with self._lock:
            self._waiting = {other: job for other, job in self._waiting.items() if key not in (None, other)}
            self._stop_running(key)

    def wait(self, timeout: float | None = None) -> bool:
        """Block until there is no work, and say whether that happened in time."""
        thread = self._thread
        if thread is not None and thread is not threading.current_thread():
            thread.join(timeout)
        return self._thread is None

    def _stop_running(self, key: Hashable | None) -> None:
        if self._running and key in (None, self._running.key):
            self._running.stopped.set()

    def _work(self) -> None:
        self._tell(0.0)
        while task := self._next():
            with self._surviving():
                self._run(*task)

    def _run(self, job: Job, stopped: threading.Event) -> None:
        with closing(job):
            for share in job:
                if stopped.is_set():
                    return
                if time.monotonic() > self._reported_at + _REPORT_INTERVAL:
                    self._tell(share)

    def _next(self) -> tuple[Job, threading.Event] | None:
        with self._lock:
            if not self._waiting:
                self._tell(None)
                self._running = None
                self._thread = None
                return None
            key = next(iter(self._waiting))
            stopped = threading.Event()
            self._running = _Running(key, stopped)
            return self._waiting.pop(key), stopped

    def _tell(self, share: float | None) -> None:
        self._reported_at = time.monotonic()
        with self._surviving():
            self._report(share)

    @contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:  # A user's observer may even call sys.exit().
            try:
                self._fail(error)
            except Exception:
                _log.exception("A lab could not show an error.")
