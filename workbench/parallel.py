"""Spreading work over the cores, or over any executor, without changing its result."""

import math
import os
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")

_QUOTA = Path("/sys/fs/cgroup/cpu.max")
_AHEAD_ON_A_CLUSTER, _BYTES_AHEAD = 256, 200_000_000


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
    """Yield ``function(*chunk)`` for each chunk in turn. Closing the generator cancels the rest."""
    if executor is not None and not callable(getattr(executor, "submit", None)):
        raise TypeError(f"executor must be a concurrent.futures.Executor or None, not {executor!r}.")
    pool = executor or ThreadPoolExecutor(granted_cpus(), thread_name_prefix="workbench")
    # Enough goes out to keep a cluster busy, but not so much that the copies fill the memory.
    ahead = max(8, min(_AHEAD_ON_A_CLUSTER, _BYTES_AHEAD // chunk_bytes)) if executor else 4 * granted_cpus()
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
        for future in running:
            future.cancel()
        if executor is None:
            pool.shutdown(wait=False)
