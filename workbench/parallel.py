"""Spreading work over the cores, or over any executor, without changing its result."""

import math
import os
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextvars import ContextVar
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")

_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_AHEAD_ON_A_CLUSTER = 256
_BYTES_AHEAD = 200_000_000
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
    quota, period = _QUOTA.read_text().split() if _QUOTA.exists() else ("max", "")
    return visible if quota == "max" else max(1, min(visible, math.ceil(int(quota) / int(period))))


def in_order(
    function: Callable[..., Result],
    chunks: Iterable[tuple[Any, ...]],
    executor: Executor | None = None,
    chunk_bytes: int = 1,
) -> Generator[Result, None, None]:
    """Yield ``function(*chunk)`` for each chunk in turn. Closing the generator cancels the rest.

    A chunk that has started on a thread then stops at its next `check_wanted`. One in another process runs on.
    """
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise TypeError(f"executor must be a concurrent.futures.Executor or None, not {executor!r}.")
    pool = executor or ThreadPoolExecutor(granted_cpus(), thread_name_prefix="workbench")
    # Enough goes out to keep a cluster busy, but not so much that the copies fill the memory.
    ahead = max(8, min(_AHEAD_ON_A_CLUSTER, _BYTES_AHEAD // chunk_bytes)) if executor else 4 * granted_cpus()
    abandoned = threading.Event()
    if isinstance(pool, ThreadPoolExecutor):
        function = partial(_until, abandoned, function)
    waiting = iter(chunks)
    running: deque[Future[Result]] = deque()
    try:
        while True:
            running.extend(pool.submit(function, *chunk) for chunk in islice(waiting, ahead - len(running)))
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


def _until(abandoned: threading.Event, function: Callable[..., Result], *chunk: Any) -> Result:
    token = _abandoned.set(abandoned)
    try:
        return function(*chunk)
    finally:
        _abandoned.reset(token)
