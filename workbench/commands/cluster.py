"""An executor on a Dask cluster."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from importlib.util import find_spec


@contextmanager
def executor_at(scheduler: str | None) -> Iterator[Executor | None]:
    """The executor of the scheduler at this address, or None for the local cores. Its workers need this package."""
    if scheduler is None:
        yield None
        return
    if find_spec("distributed") is None:
        raise ValueError('--scheduler needs Dask. Install it with: pip install "dask[distributed]"')
    from distributed import Client

    with Client(scheduler, timeout=10, set_as_default=False) as client:
        yield client.get_executor()
