"""The class's result on the lecturer's screen, which follows the room in the background."""

import time
from collections import Counter, deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from workbench.classroom.sittings import Sitting
from workbench.experiments.outcomes import Outcome
from workbench.experiments.procedure import Procedure
from workbench.labs.class_results import pages
from workbench.labs.class_results.pages import OBSERVERS, PEOPLE, VERDICTS, Page
from workbench.labs.classroom.tally import Basis, Count, Tally
from workbench.plots import style
from workbench.widgets.figure import figure_json
from workbench.widgets.jobs import Job, Worker

_PAGES = {VERDICTS: pages.verdicts, PEOPLE: pages.by_person, OBSERVERS: pages.by_observer}
_FITTING_SECONDS = 1.0
"""After this long, the verdicts so far are drawn."""


class Asked(NamedTuple):
    """A result to draw."""

    basis: Basis
    tab: str
    has_names: bool

    def is_like(self, other: "Asked") -> bool:
        """Whether they differ only in their runs, so that one may stand in while the other is drawn."""
        mine = self.basis.sitting, self.basis.observer, self.tab, self.has_names
        return mine == (other.basis.sitting, other.basis.observer, other.tab, other.has_names)


class Drawn(NamedTuple):
    """A result. ``figure`` is JSON, and ``flags`` are those of `Count`."""

    asked: Asked
    figure: str
    sentence: str
    flags: Mapping[str, str]


def tabs_of(procedure: Procedure) -> list[str]:
    """Those that differ from each other for this experiment, with its headline first."""
    if not procedure.observers:
        return [VERDICTS if procedure.fits_strategies else PEOPLE]
    return [PEOPLE, OBSERVERS, VERDICTS] if procedure.fits_strategies else [PEOPLE, OBSERVERS]


def stand_in_name(number: int) -> str:
    """What the projector calls a student while pseudonyms are hidden."""
    return f"Student {number}"


class Projection:
    """Of one room."""

    def __init__(self, tally: Tally) -> None:
        self._tally = tally
        self._worker = Worker(lambda error: None)  # Preparing fails again, and says so, when its result is wanted.
        self._fitter = Worker(lambda error: None)  # So does a fit.
        self._fitted: Basis | None = None
        self._asked: Asked | None = None
        self._drawn: Drawn | None = None

    @property
    def is_busy(self) -> bool:
        """Whether more is to come."""
        return not self._worker.wait(0)

    def prepare(self) -> None:
        """Simulate the experiment's observers while the students are still answering."""
        self._worker.submit("models", _preparing(self._tally.room.sitting))

    def fit_ahead(self) -> None:
        """Fit the runs as they finish, so that the verdicts are ready when their tab is opened."""
        basis = self._tally.basis()
        if basis != self._fitted and self._tally.room.sitting.procedure.fits_strategies:
            self._fitted = basis
            self._fitter.submit("fits", self._fitting(basis))

    def follow(self, tab: str, has_names: bool) -> Drawn | None:
        """Start on the result as things stand, and return the latest that is like it."""
        asked = Asked(self._tally.basis(), tab, has_names)
        if asked != self._asked:
            self._asked = asked
            self._worker.submit("result", self._drawing(asked))
        drawn = self._drawn
        return drawn if drawn and drawn.asked.is_like(asked) else None

    def wait(self, timeout: float | None) -> bool:
        """See `Worker.wait`."""
        return self._worker.wait(timeout)

    def close(self) -> None:
        """Stop all work."""
        self._worker.cancel()
        self._fitter.cancel()

    def _fitting(self, basis: Basis) -> Job:
        for outcome in self._tally.count(basis).outcomes:
            self._worker.wait()  # What is on screen comes first.
            yield 0
            _ = outcome.fit

    def _drawing(self, asked: Asked) -> Job:
        """It draws before it yields, or a stream of finishing runs would keep it from ever drawing."""
        try:
            count = self._tally.count(asked.basis)
            while True:
                ready = _fitted_soon(count.outcomes) if asked.tab == VERDICTS else count.outcomes
                page = self._page(asked, ready)
                sentence = page.sentence + _on_the_rest(asked.basis, count, len(ready))
                self._drawn = Drawn(asked, figure_json(page.figure), sentence, count.flags)
                if len(ready) == len(count.outcomes):
                    return
                yield len(ready) / len(count.outcomes)
        except Exception as error:
            sentence = f"The result could not be worked out ({error}). The trial files are whole."
            self._drawn = Drawn(asked, figure_json(style.message("No result", "")), sentence, {})

    def _page(self, asked: Asked, outcomes: Sequence[Outcome]) -> Page:
        if not outcomes:
            return Page(style.message("No result yet", "It appears once a finished run counts."), "No run counts yet.")
        if not asked.has_names:
            number_of = self._tally.room.register.number_of
            outcomes = [each.renamed(stand_in_name(number_of(each.record.pseudonym))) for each in outcomes]
        [(_share, page)] = deque(_PAGES[asked.tab](outcomes, asked.basis.observer), maxlen=1)
        assert isinstance(page, Page)
        return page


def _preparing(sitting: Sitting) -> Job:
    sitting.prepare()
    yield 1


def _fitted_soon(outcomes: Sequence[Outcome]) -> list[Outcome]:
    until = time.monotonic() + _FITTING_SECONDS
    for outcome in outcomes:
        if outcome.fit and time.monotonic() > until:
            break
    return [each for each in outcomes if each.is_fitted]


def _on_the_rest(basis: Basis, count: Count, drawn: int) -> str:
    flags = Counter(flag for run, flag in count.flags.items() if run not in basis.counted_anyway)
    left_out = ", ".join(f"{number} {flag}" for flag, number in flags.items())
    waiting = len(count.outcomes) - drawn
    return (f" Left out: {left_out}." if flags else "") + (f" Still being fitted: {waiting}." if waiting else "")
