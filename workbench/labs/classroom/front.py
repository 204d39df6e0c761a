"""What a student is shown besides her trials: her page, her result, and her class's."""

import json
import time
from typing import NamedTuple

from workbench.experiments.outcomes import Outcome, Pooled
from workbench.experiments.pooling import pooled
from workbench.experiments.records import Record
from workbench.labs.classroom.tally import Basis, Tally
from workbench.plots import people
from workbench.plots.beside_class import beside_class
from workbench.widgets import pages, plotly_library
from workbench.widgets.figure import figure_json

LEAST_CLASS = 3
"""With fewer runs, a student could work out another's result from the class's."""
_REST_SECONDS = 1.0
_HIDDEN = "The class's result will appear here when your lecturer reveals it."
_TOO_FEW = f"The class's result will appear here once {LEAST_CLASS} runs count."


class _ClassResult(NamedTuple):
    version: str
    sentence: str
    found: Pooled | None = None


class StudentFront:
    """One thread at a time asks it for results."""

    def __init__(self, tally: Tally) -> None:
        self.page = pages.student_page()
        self._tally = tally
        self._basis: Basis | None = None
        self._pooled_at = -_REST_SECONDS
        self._pooled = _ClassResult("few", _TOO_FEW)

    def library(self) -> bytes:
        """plotly.js, gzipped."""
        return plotly_library()

    def result_of(self, record: Record, seen: object) -> str:
        """Her own is sent only to a browser that has seen no version, and the class's only if it is new."""
        ours = self._class_result() if self._tally.room.revealed else _ClassResult("hidden", _HIDDEN)
        reply: dict[str, object] = {"run": record.run, "version": ours.version}
        try:
            hers = self._tally.outcome_of(record)
            if seen is None:
                reply["own"] = {"sentence": hers.sentence(), "figures": list(map(figure_json, people.of_run(hers)))}
            if seen != ours.version:
                reply["class"] = {"sentence": ours.sentence, "figures": _figures(ours.found, hers)}
        except Exception as error:
            self._tally.room.trouble = f"A student's result could not be worked out ({error})."
            reply["own"] = {"sentence": "Your result could not be worked out. Your trials are whole.", "figures": []}
        return json.dumps(reply)

    def _class_result(self) -> _ClassResult:
        """It is pooled again at most once a second, however many ask."""
        is_same_sitting = self._basis is not None and self._basis.sitting == self._tally.room.sitting.key
        if is_same_sitting and time.monotonic() < self._pooled_at + _REST_SECONDS:
            return self._pooled
        basis = self._tally.basis()
        if basis != self._basis:
            self._pooled = self._pool(basis)
            self._basis = basis
        self._pooled_at = time.monotonic()
        return self._pooled

    def _pool(self, basis: Basis) -> _ClassResult:
        try:
            outcomes = self._tally.count(basis).outcomes
            if len(outcomes) < LEAST_CLASS:
                return _ClassResult("few", _TOO_FEW)
            found = pooled(outcomes, basis.observer)
            return _ClassResult(str(time.time_ns()), str(found), found)
        except Exception:  # The lecturer's screen has the cause, which may name another student.
            return _ClassResult("failed", "The class's result could not be worked out.")


def _figures(found: Pooled | None, hers: Outcome) -> list[str]:
    figure = None if found is None else beside_class(found, hers)
    return [] if figure is None else [figure_json(figure)]
