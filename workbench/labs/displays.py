"""Keeping each plot in step with a lab's settings, in the background, and doing no work twice."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from workbench.widgets.jobs import Job, Worker

Steps = Generator[tuple[float, Any], None, None]
"""A long computation: the share that is done, and the result so far or None. The last one is the whole result."""


def same(first: Any, second: Any) -> bool:
    """Whether two settings are equal. A user's object that cannot say counts as changed."""
    try:
        return first is second or bool(first == second)
    except ValueError:
        return False


class Memo:
    """The last few results of some functions. Unlike `functools.lru_cache`, it takes unhashable observers."""

    def __init__(self, size: int = 64) -> None:
        self._entries: deque[tuple[tuple[Any, ...], Any]] = deque(maxlen=size)

    def __call__(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """``function(*arguments)``."""
        key = (function, *arguments)
        for known, result in list(self._entries):
            if same(known, key):
                return result
        result = function(*arguments)
        self._entries.appendleft((key, result))
        return result


@dataclass(eq=False)
class Display:
    """One thing that a lab shows.

    Attributes
    ----------
    widget
        It has ``show(drawing)`` and a ``stale`` trait.
    inputs, compute
        ``compute(*inputs(settings))`` gives the result or its `Steps`, and runs only when the inputs change.
    marks, draw
        ``draw(result, *marks(settings))`` gives the drawing. A change of marks alone only redraws.
    table
        Called like ``draw``, for the result as columns or rows.
    page
        The tab that it is on, if any. While that is hidden, it costs nothing.
    slow
        Whether it runs apart from the displays that must follow a drag.
    say
        Called like ``draw``, for the lab's sentence while its tab is the chosen one.
    """

    widget: Any
    inputs: Callable[[Any], tuple[Any, ...]]
    compute: Callable[..., Any]
    draw: Callable[..., Any] = lambda result: result
    marks: Callable[[Any], tuple[Any, ...]] = lambda settings: ()
    table: Callable[..., Any] | None = None
    page: str | None = None
    slow: bool = False
    say: Callable[..., str] | None = None

    result: Any = field(default=None, init=False)
    _asked: tuple[Any, ...] | None = field(default=None, init=False)
    _finished: tuple[Any, ...] | None = field(default=None, init=False)
    _marks: tuple[Any, ...] = field(default=(), init=False)

    @property
    def is_current(self) -> bool:
        """Whether the result is whole, and belongs to the latest inputs."""
        return self._asked is not None and self._finished is self._asked

    def numbers(self) -> Any:
        """What ``table`` makes of the result."""
        return self.table(self.result, *self._marks) if self.table else None


class Refresher:
    """Runs the displays of one lab."""

    def __init__(self, displays: Sequence[Display], footer: Any, fail: Callable[[Exception], None]) -> None:
        self.displays, self._footer, self._fail, self._tab = displays, footer, fail, ""
        self._quick, self._slow = Worker(), Worker(lambda share: footer.set_trait("progress", share))
        self._lock = threading.RLock()

    def refresh(self, settings: Any, pages: Sequence[str], tab: str) -> None:
        """Start whatever work these settings need for the pages in view, of which ``tab`` is the chosen one."""
        with self._lock:
            switched, self._tab = tab != self._tab, tab
            for display in self.displays:
                worker = self._slow if display.slow else self._quick
                if display.page is not None and display.page not in pages:
                    if not display.is_current:
                        worker.cancel(display)
                        display._asked = None
                    continue
                inputs, marks = display.inputs(settings), display.marks(settings)
                remarked, display._marks = not same(marks, display._marks), marks
                if not same(inputs, display._asked):
                    display._asked, display.widget.stale = inputs, True
                    self._speak(display)
                    worker.submit(display, self._compute(display, inputs))
                elif (remarked or (switched and display.say)) and display.result is not None:
                    self._quick.submit((display, "marks"), self._redraw(display))

    def cancel(self) -> None:
        """Stop the slow work. What it would have replaced goes on looking stale."""
        self._slow.cancel()

    def forget_unfinished(self) -> None:
        """Let the next refresh start again whatever was cancelled."""
        with self._lock:
            for display in self.displays:
                if not display.is_current:
                    display._asked = None

    def wait(self, timeout: float | None = None) -> bool:
        """Block until all work is done, and say whether that happened in time."""
        return self._slow.wait(timeout) and self._quick.wait(timeout)

    def close(self) -> None:
        """Stop all work, and let none that is still running draw."""
        with self._lock:
            self.displays = []
            self._slow.cancel()
            self._quick.cancel()

    def _compute(self, display: Display, inputs: tuple[Any, ...]) -> Job:
        try:
            with closing(_as_steps(display.compute(*inputs))) as steps:
                for share, result in steps:
                    if result is not None:
                        self._show(display, result, inputs)
                    if share < 1:
                        yield share
            display._finished = inputs
        except Exception as error:
            with self._lock:
                if display._asked is inputs:
                    display._asked, display.widget.stale = None, True
                    self._fail(error)

    def _redraw(self, display: Display) -> Job:
        try:
            self._show(display)
        except Exception as error:
            self._fail(error)
        yield 1

    def _show(self, display: Display, result: Any = None, inputs: tuple[Any, ...] | None = None) -> None:
        # A result that has been overtaken is still drawn, or nothing would move during a long drag.
        with self._lock, display.widget.hold_sync():
            if display not in self.displays:
                return
            if result is not None:
                display.result, display.widget.stale = result, display._asked is not inputs
            display.widget.show(display.draw(display.result, *display._marks))
            self._speak(display, with_words=True)

    def _speak(self, display: Display, with_words: bool = False) -> None:
        if display.say and display.page == self._tab:
            with self._footer.hold_sync():
                self._footer.stale = display.widget.stale
                if with_words:
                    self._footer.sentence = display.say(display.result, *display._marks)


def _as_steps(outcome: Any) -> Steps:
    if isinstance(outcome, Generator):
        yield from outcome
    else:
        yield 1, outcome
