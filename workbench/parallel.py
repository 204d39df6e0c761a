"""Spreading work over the cores, or over any executor, without changing its result."""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextvars import ContextVar
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeVar

Result = TypeVar("Result")

_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_AHEAD_ON_A_CLUSTER = 256
_FEWEST_AHEAD = 8
_AHEAD_FOR_EACH_CPU = 4
_BYTES_AHEAD = 200_000_000
_LOOK_SECONDS = 0.1
_abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


class _Abandoned(BaseException):
    """It ends a chunk whose result no one waits for, past every handler of an observer's errors."""


def check_wanted() -> None:
    """Stop here if this thread is on a chunk of an `in_order` that has been closed. Call it in every long loop."""
    abandoned = _abandoned.get()
    if abandoned and abandoned.is_set():
        raise _Abandoned


def granted_cpus() -> int:
    """The CPUs that this process can really use. A container may show 64 and grant one."""
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not _QUOTA.exists():
        return visible
    quota, period = _QUOTA.read_text().split()
    if quota == "max":
        return visible
    allowed = math.ceil(int(quota) / int(period))
    return max(1, min(visible, allowed))


def in_order(
    function: Callable[..., Result],
    chunks: Iterable[tuple[object, ...]],
    executor: Executor | None = None,
    chunk_bytes: int = 1,
) -> Generator[Result, None, None]:
    """Yield ``function(*chunk)`` for each chunk in turn. Closing the generator cancels the rest.

    A chunk that has started on a thread then stops at its next `check_wanted`. One in another process runs on.
    """
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise TypeError(f"executor must be a concurrent.futures.Executor or None, not {executor!r}.")
    pool = executor or ThreadPoolExecutor(granted_cpus(), thread_name_prefix="workbench")
    ahead = _ahead_on_a_cluster(chunk_bytes) if executor else _AHEAD_FOR_EACH_CPU * granted_cpus()
    abandoned = threading.Event()
    if isinstance(pool, ThreadPoolExecutor):
        function = partial(_until, abandoned, function)
    waiting = iter(chunks)
    running: deque[Future[Result]] = deque()
    try:
        while True:
            for chunk in islice(waiting, ahead - len(running)):
                running.append(pool.submit(function, *chunk))
            if not running:
                return
            yield running[0].result()
            running.popleft()
    finally:
        abandoned.set()
        for future in running:
            future.cancel()
        if executor is None:
            pool.shutdown(wait=False)


def stoppable(function: Callable[[], Result]) -> Generator[tuple[float, Result | None], None, None]:
    """Yield (0, None) while a function runs on another thread, and then (1, its result).

    Closing the generator stops it at its next `check_wanted`.
    """
    abandoned = threading.Event()
    pool = ThreadPoolExecutor(1, thread_name_prefix="workbench")
    try:
        running = pool.submit(_until, abandoned, function)
        while wait([running], _LOOK_SECONDS).not_done:
            yield 0, None
        yield 1, running.result()
    finally:
        abandoned.set()
        pool.shutdown(wait=False)


def _ahead_on_a_cluster(chunk_bytes: int) -> int:
    """Enough chunks to keep a cluster busy, but not so many that the copies fill the memory."""
    fitting = _BYTES_AHEAD // chunk_bytes
    return max(_FEWEST_AHEAD, min(_AHEAD_ON_A_CLUSTER, fitting))


def _until(abandoned: threading.Event, function: Callable[..., Result], *chunk: object) -> Result:
    token = _abandoned.set(abandoned)
    try:
        return function(*chunk)
    finally:
        _abandoned.reset(token)
