"""A room used from outside, on 127.0.0.1: its command, and students who speak HTTP. The benchmarks use it too."""

import contextlib
import gzip
import http.client
import json
import secrets
import subprocess
import sys
import time
from typing import NamedTuple
from urllib.parse import urlsplit


class Reply(NamedTuple):
    status: int
    content: bytes
    headers: http.client.HTTPMessage

    @property
    def text(self):
        is_gzipped = self.headers.get("Content-Encoding") == "gzip"
        return (gzip.decompress(self.content) if is_gzipped else self.content).decode()

    @property
    def json(self):
        """Of a screen, the line before its pixels."""
        assert self.status == 200, (self.status, self.content)
        return json.loads(self.content.partition(b"\n")[0])


def request(url, message=None, secret=None, headers=()):
    """POST a message, or else GET. No proxy is asked, and no redirect is followed."""
    parts = urlsplit(url)
    assert parts.hostname == "127.0.0.1"
    body = json.dumps(message) if isinstance(message, dict) else message
    sent = dict(headers) | ({} if secret is None else {"X-Secret": secret})
    path = parts.path + (f"?{parts.query}" if parts.query else "")
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=60)) as connection:
        connection.request("GET" if message is None else "POST", path, body, sent)
        response = connection.getresponse()
        return Reply(response.status, response.read(), response.headers)


class Student:
    """She does what the page does, and asks again if the room is away or tells her to wait."""

    def __init__(self, link, pseudonym):
        self.link = link
        self.pseudonym = pseudonym
        self.secret = secrets.token_hex(16)
        self.view = None
        self.given = []

    def ask(self, route, message=None):
        return request(f"{self.link}/{route}", message, self.secret)

    def insist(self, route, message=None):
        for _ in range(1200):
            with contextlib.suppress(OSError, http.client.HTTPException):
                reply = self.ask(route, message)
                if reply.status not in (429, 502, 503):
                    return reply
            time.sleep(0.1)
        raise TimeoutError(route)

    def join(self):
        self.view = self.insist("join", {"pseudonym": self.pseudonym}).json
        return self

    def message(self, choice=0):
        """Its reaction time numbers it, so that a file shows which answers it has."""
        response = self.view["choices"][choice % len(self.view["choices"])]["value"]
        return {"step": self.view["step"], "response": response, "rt_ms": len(self.given) + 1, "onset_ms": 0}

    def step(self, choice=0):
        message = self.message(choice)
        reply = self.insist("answer", message)
        if self.view["kind"] == "trial":
            self.given.append(message)
        self.view = reply.json
        return reply

    def answer(self, trials):
        """Read any pages, and answer this many trials or to the end."""
        wanted = len(self.given) + trials
        while len(self.given) < wanted and self.view["kind"] != "end":
            self.step(len(self.given))
        return self

    def finish(self):
        return self.answer(10_000)

    def result(self, seen=None):
        return self.insist("result", {"seen": seen}).json


class Served(NamedTuple):
    """A running `workbench class`."""

    link: str
    lecturers_link: str
    process: subprocess.Popen

    def lecturer(self, route, **message):
        page, key = self.lecturers_link.split("#")
        return request(page + route, message, key)


@contextlib.contextmanager
def workbench_class(folder, *arguments, before=()):
    command = [*before, sys.executable, "-m", "workbench", "class", *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            students = process.stdout.readline().removeprefix("Students: ").strip()
            lecturers = process.stdout.readline().removeprefix("Lecturer: ").strip()
            assert students.startswith("http"), students
            yield Served(students, lecturers, process)
        finally:
            process.kill()
