"""One student's place in a room, and what her browser may say."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from workbench import checks
from workbench.classroom.limits import BURST, REQUESTS_A_SECOND, Allowance, as_sent
from workbench.experiments.records import TrialRow
from workbench.experiments.runs import Run

_LONGEST_MS = 1e11


@dataclass(eq=False)
class Seat:
    """Her requests take turns, by ``lock``.

    Attributes
    ----------
    runs
        The identity of her run in each sitting that she has been in, by its key.
    run
        The one that is in memory.
    """

    pseudonym: str
    source: str
    runs: dict[str, TrialRow] = field(default_factory=dict)
    run: Run | None = None
    is_removed: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)
    allowance: Allowance = field(default_factory=lambda: Allowance(REQUESTS_A_SECOND, BURST))


class Step(NamedTuple):
    """A screen of a run. It is the same after a restart, so an answer that names it counts once whenever it comes."""

    run: str
    answered: int
    pages_left: int

    @classmethod
    def of(cls, run: Run) -> Self:
        """The one on show."""
        return cls(run.id, len(run.rows), run.pages_left)

    @classmethod
    @as_sent()
    def read(cls, sent: object) -> Self:
        """What a browser sent."""
        if not isinstance(sent, list) or len(sent) != len(cls._fields):
            raise ValueError("step must be the one that came with the screen.")
        run, answered, pages_left = sent
        return cls(str(run), checks.integer("step", answered, 0), checks.integer("step", pages_left, 0))


def catch_up(run: Run, step: Step) -> bool:
    """Say whether the step is on show. Pages leave no trace on the disk, so her browser says how far she has read."""
    if step.run == run.id and step.answered == len(run.rows):
        run.skip_pages(step.pages_left)
    return step == Step.of(run)


def take(run: Run, message: Mapping[str, Any]) -> None:
    """Take an answer, unless it is a repeat or late."""
    if not catch_up(run, Step.read(message.get("step"))) or run.finished:
        return
    if run.pages_left:
        run.respond("")
        return
    with as_sent():
        response = checks.choice("response", message.get("response"), run.responses)
        rt_ms, onset_ms = (checks.number(name, message.get(name), 0, _LONGEST_MS) for name in ("rt_ms", "onset_ms"))
    run.respond(response, rt_ms, onset_ms)
