import asyncio
from concurrent.futures import ThreadPoolExecutor

from workbench.app_kernels import GRACE_SECONDS, Sweeper


class Kernels:
    def __init__(self, **connections):
        self.connections = connections

    def list_kernels(self):
        return [{"id": name, "connections": count} for name, count in self.connections.items()]

    async def shutdown_kernel(self, name):
        del self.connections[name]


def run(coroutine):
    with ThreadPoolExecutor() as pool:  # After a browser test, Playwright's loop is running on this thread.
        pool.submit(asyncio.run, coroutine).result()


def test_only_an_app_kernel_that_stays_without_a_page_is_shut_down():
    async def is_notebook(name):
        return name == "notebook"

    kernels = Kernels(gone=0, open=1, notebook=0, flaky=0)
    sweeper = Sweeper(kernels, is_notebook)
    for now, flaky in [(0, 0), (GRACE_SECONDS / 2, 1), (GRACE_SECONDS - 1, 0)]:
        kernels.connections["flaky"] = flaky
        run(sweeper.sweep(now))
    assert "gone" in kernels.connections
    run(sweeper.sweep(GRACE_SECONDS))
    assert set(kernels.connections) == {"open", "notebook", "flaky"}
