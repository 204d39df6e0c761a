"""Shutting down the app's kernels whose page has gone without a word, as a phone's does.

It is also a Jupyter Server extension, for the app behind Binder or a hub. Jupyter's own culling would take the
notebooks' kernels too, and counts from a kernel's last work, so that it may strike during a moment's loss of Wi-Fi.
"""

import time
from collections.abc import Awaitable, Callable

from jupyter_core.utils import ensure_async
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.kernelmanager import MappingKernelManager
from tornado.ioloop import IOLoop, PeriodicCallback

GRACE_SECONDS = 90
_CHECK_EVERY_MS = 10_000


class Sweeper:
    """Shuts down each kernel that no page has been connected to for a while, unless it ``is_spared``."""

    def __init__(self, kernels: MappingKernelManager, is_spared: Callable[[str], Awaitable[bool]]) -> None:
        self._kernels = kernels
        self._is_spared = is_spared
        self._alone_since: dict[str, float] = {}

    def start(self) -> None:
        """Sweep for as long as the server runs."""
        IOLoop.current().add_callback(PeriodicCallback(lambda: self.sweep(time.monotonic()), _CHECK_EVERY_MS).start)

    async def sweep(self, now: float) -> None:
        """Look once."""
        alone = [kernel["id"] for kernel in self._kernels.list_kernels() if not kernel["connections"]]
        self._alone_since = {kernel: self._alone_since.get(kernel, now) for kernel in alone}
        for kernel, since in self._alone_since.items():
            if now - since >= GRACE_SECONDS and not await self._is_spared(kernel):
                await ensure_async(self._kernels.shutdown_kernel(kernel))


def _load_jupyter_server_extension(server: ServerApp) -> None:
    async def has_session(kernel: str) -> bool:
        # A notebook or a console has a session, and a Voilà page has none.
        return any(session["kernel"]["id"] == kernel for session in await server.session_manager.list_sessions())

    Sweeper(server.kernel_manager, has_session).start()


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
