"""The system's Firefox, driven over WebDriver BiDi. Playwright needs a Firefox of its own build."""

import contextlib
import json
import subprocess
import time

import websocket
from jupyter_driver import free_port

ENTER, ARROW_UP, TAB = "\ue007", "\ue013", "\ue004"


def eventually(attempt, seconds=60):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(ConnectionError):
            if result := attempt():
                return result
        time.sleep(0.1)
    raise TimeoutError


@contextlib.contextmanager
def firefox_at(path, profile):
    port = free_port()
    command = [path, "--headless", "--profile", profile, f"--remote-debugging-port={port}"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            address = f"ws://127.0.0.1:{port}/session"
            connection = eventually(lambda: websocket.create_connection(address, 60, suppress_origin=True))
            with contextlib.closing(connection):
                yield Firefox(connection)
        finally:
            process.terminate()


class Firefox:
    def __init__(self, connection):
        self._connection = connection
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.create", type="tab")["context"]
        self._ask("browsingContext.setViewport", context=self._tab, viewport={"width": 1366, "height": 768})

    def _ask(self, method, **parameters):
        self._connection.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        answer = json.loads(self._connection.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    def go_to(self, address):
        self._ask("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def reload(self):
        self._ask("browsingContext.reload", context=self._tab, wait="complete")

    def evaluate(self, expression):
        code = f"JSON.stringify(({expression}) ?? null)"
        answer = self._ask("script.evaluate", expression=code, target={"context": self._tab}, awaitPromise=False)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r})?.textContent") or ""

    def type(self, selector, keys):
        """Wait for an element, give it the focus and press keys."""
        eventually(lambda: self.evaluate(f"document.querySelector({selector!r})?.checkVisibility()"))
        self.evaluate(f"document.querySelector({selector!r}).focus()")
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._ask("input.performActions", context=self._tab, actions=[{"type": "key", "id": "0", "actions": strokes}])
