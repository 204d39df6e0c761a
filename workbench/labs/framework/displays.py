"""Keeping each plot in step with a lab's settings, in the background, and doing no work twice."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from workbench.labs.framework.settings import Settings
from workbench.widgets.frame import Footer
from workbench.widgets.jobs import Job, Worker

Value = TypeVar("Value")
Inputs = tuple[object, ...]
Steps = Generator[tuple[float, object], None, None]
"""A long computation: the share that is done, and the result so far or None. The last one is the whole result."""


def same(first: object, second: object) -> bool:
    """Whether two settings are equal. A user's object that cannot say counts as changed."""
    try:
        return first is second or bool(first == second)
    except ValueError:
        return False


class Memo:
    """The last few results of some functions. Unlike `functools.lru_cache`, it takes unhashable observers."""

    def __init__(self, size: int = 64) -> None:
        self._entries: deque[tuple[Inputs, Any]] = deque(maxlen=size)

    def __call__(self, function: Callable[..., Value], *arguments: object) -> Value:
        """``function(*arguments)``."""
        key = (function, *arguments)
        for known, result in list(self._entries):
            if same(known, key):
                return result
        result = function(*arguments)
        self._entries.appendleft((key, result))
        return result


@dataclass(eq=False)
class Display(Generic[Settings]):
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
    inputs: Callable[[Settings], Inputs]
    compute: Callable[..., object] = lambda only_input: only_input
    draw: Callable[..., object] = lambda result: result
    marks: Callable[[Settings], Inputs] = lambda settings: ()
    table: Callable[..., object] | None = None
    page: str | None = None
    slow: bool = False
    say: Callable[..., str] | None = None

    result: object = field(default=None, init=False)
    _asked: Inputs | None = field(default=None, init=False)
    _finished: Inputs | None = field(default=None, init=False)
    _marks: Inputs = field(default=(), init=False)

    @property
    def is_current(self) -> bool:
        """Whether the result is whole, and belongs to the latest inputs."""
        return self._asked is not None and self._finished is self._asked

    def numbers(self) -> object:
        """What ``table`` makes of the result."""
        return self.table(self.result, *self._marks) if self.table else None


class Refresher(Generic[Settings]):
    """Runs the displays of one lab.

    ``fail`` is given whatever a display raises, and ``finish`` is called whenever all that is in view is up to date.
    """

    def __init__(
        self,
        displays: Sequence[Display[Settings]],
        footer: Footer,
        fail: Callable[[BaseException], None],
        finish: Callable[[], None],
    ) -> None:
        self._displays = displays
        self._footer = footer
        self._fail = fail
        self._finish = finish
        self._pages: Sequence[str] = []
        self._tab = ""
        self._quick = Worker(fail)
        self._slow = Worker(fail, lambda share: footer.set_trait("progress", share))
        self._lock = threading.RLock()

    @property
    def chosen(self) -> list[Display[Settings]]:
        """The displays of the chosen tab, and those that are always in view."""
        return [display for display in self._displays if display.page in (None, self._tab)]

    @property
    def is_finished(self) -> bool:
        """Whether everything in view is up to date."""
        return all(display.is_current for display in self._displays if display.page in (None, *self._pages))

    def refresh(self, settings: Settings, pages: Sequence[str], tab: str) -> None:
        """Start whatever work these settings need for the pages in view, of which ``tab`` is the chosen one.

        Work that was cancelled starts again.
        """
        with self._lock:
            switched = tab != self._tab
            self._pages = pages
            self._tab = tab
            self._footer.stopped = False
            for display in self._displays:
                if display.page is None or display.page in pages:
                    self._bring_up_to_date(display, settings, reword=switched)
                elif not display.is_current:
                    self._worker_of(display).cancel(display)
                    display._asked = None
            if self.is_finished:
                self._finish()

    def cancel(self) -> None:
        """Stop the slow work. What it would have replaced goes on looking stale."""
        with self._lock:
            self._slow.cancel()
            for display in self._displays:
                if display.slow and display._asked is not None and not display.is_current:
                    display._asked = None
                    self._footer.stopped = True

    def wait(self, timeout: float | None = None) -> bool:
        """Block until all work is done, and say whether that happened in time."""
        return self._slow.wait(timeout) and self._quick.wait(timeout)

    def close(self) -> None:
        """Stop all work, and let none that is still running draw."""
        with self._lock:
            self._displays = []
            self._slow.cancel()
            self._quick.cancel()

    def _worker_of(self, display: Display[Settings]) -> Worker:
        return self._slow if display.slow else self._quick

    def _bring_up_to_date(self, display: Display[Settings], settings: Settings, reword: bool) -> None:
        inputs = display.inputs(settings)
        marks = display.marks(settings)
        needs_drawing = not same(marks, display._marks) or (reword and display.say)
        display._marks = marks
        if not same(inputs, display._asked):
            display._asked = inputs
            display.widget.stale = True
            self._worker_of(display).submit(display, self._compute(display, inputs))
        elif needs_drawing and display.result is not None:
            self._quick.submit((display, "marks"), self._redraw(display))
        self._speak(display)

    def _compute(self, display: Display[Settings], inputs: Inputs) -> Job:
        try:
            with closing(_as_steps(display.compute(*inputs))) as steps:
                for share, result in steps:
                    if result is not None:
                        self._show(display, result, inputs)
                    if share < 1:
                        yield share
        except (Exception, SystemExit) as error:
            with self._lock:
                if display._asked is inputs:
                    display._asked = None
                    display.widget.stale = True
                    self._fail(error)
            return
        with self._lock:
            display._finished = inputs
            if self.is_finished:
                self._finish()

    def _redraw(self, display: Display[Settings]) -> Job:
        self._show(display)
        yield 1

    def _show(self, display: Display[Settings], result: object = None, inputs: Inputs | None = None) -> None:
        # A result that has been overtaken is still drawn, or nothing would move during a long drag.
        with self._lock, display.widget.hold_sync():
            if display not in self._displays:
                return
            if result is not None:
                if display._asked is None:
                    return  # It was cancelled, and the footer says so.
                display.result = result
                display.widget.stale = display._asked is not inputs
            display.widget.show(display.draw(display.result, *display._marks))
            self._speak(display, with_words=True)

    def _speak(self, display: Display[Settings], with_words: bool = False) -> None:
        if display.say and display.page == self._tab:
            with self._footer.hold_sync():
                self._footer.stale = display.widget.stale
                if with_words:
                    self._footer.sentence = display.say(display.result, *display._marks)


def _as_steps(outcome: object) -> Steps:
    if isinstance(outcome, Generator):
        yield from outcome
    else:
        yield 1, outcome
