"""The experiment in the notebook."""

import os
from pathlib import Path
from typing import Any

import ipywidgets

from workbench import checks
from workbench.experiments.outcomes import Outcome, outcome_of
from workbench.experiments.pooling import Roster, pooled
from workbench.experiments.procedure import Screen
from workbench.experiments.records import as_lines, parse_records
from workbench.experiments.runs import Run, saved_runs
from workbench.labs.people_sentences import on_own
from workbench.plots import people, style
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.frame import Footer
from workbench.widgets.jobs import Job, Worker
from workbench.widgets.lifetime import close_tree, close_when_cell_reruns
from workbench.widgets.trial_screen import TrialScreen

_TITLES = {
    "wires": "Learn a wire, then find it",
    "naming": "Name the object in the noise",
    "shadows": "Does the square move?",
}


class Experiment(ipywidgets.Box):
    """Test yourself, and get your thresholds and efficiencies.

    Each answer is written to a trial file as it is given, and the browser keeps a copy. After a reload or a
    restart, run the cell again and choose Continue.

    Parameters
    ----------
    task
        "wires" (Liu and Kersten), "naming" (Tjan and Legge) or "shadows" (Kersten).
    class_code, pseudonym
        They fill in the start form. One class code gives everyone the same object.
    kind
        The class of wire.
    trials
        Test trials: by default 120, 90 and 12.
    folder
        Where the trial files go.
    seed
        Fixes the trials. By default each run has its own.

    Examples
    --------
    >>> experiment = Experiment("wires", class_code="vision-101")
    >>> experiment.path is None
    True
    >>> experiment.close()
    """

    def __init__(
        self,
        task: str = "wires",
        class_code: str = "demo",
        pseudonym: str = "",
        *,
        kind: str = "irregular",
        trials: int | None = None,
        folder: str | os.PathLike[str] = "trial-files",
        seed: int | None = None,
    ) -> None:
        self._closed = True
        self._task, self._folder = checks.choice("task", task, _TITLES), Path(folder).resolve()
        self._options: dict[str, Any] = {"trials": trials, "kind": kind, "seed": seed}
        Run.begin(task, pseudonym or "anyone", class_code, None, **self._options)  # It raises now what a start would.
        self._form = {"pseudonym": pseudonym, "class_code": class_code}
        self._run: Run | None = None
        self._screen, self._figures = TrialScreen(self._act), [LiveFigure(), LiveFigure()]
        self._footer, self._worker = Footer("", lambda action, value: None), Worker()
        self._outcome = controls.box("wb-outcome", *self._figures)
        super().__init__([self._screen, self._outcome, self._footer])
        self._closed = False
        self.add_class("wb-lab").add_class("wb-experiment")
        self._show()
        close_when_cell_reruns(self.close)

    @property
    def path(self) -> Path | None:
        """The trial file of the current run, once it has a trial."""
        return self._run.path if self._run else None

    def numbers(self) -> Any:
        """The current run's thresholds and efficiencies, as a DataFrame."""
        if not (self._run and self._run.rows):
            raise ValueError("No trial has been answered yet.")
        return Roster((outcome_of(self._run.record),)).table()

    def wait(self, timeout: float | None = None) -> bool:
        """Block until the result is drawn, and say whether that happened in time."""
        return self._worker.wait(timeout)

    def close(self) -> None:
        """Free its widgets. The trial file stays."""
        if not self._closed:
            self._closed = True
            self._worker.cancel()
            close_tree(self)

    def _act(self, action: str, message: dict[str, Any]) -> None:
        try:
            if action == "start":
                self._form = {name: message[name] for name in self._form}
                self._run = Run.begin(
                    self._task, message["pseudonym"], message["class_code"], self._folder, **self._options
                )
            elif action == "resume":
                self._run = self._resumed(message["run"], message["copy"])
            elif action == "respond" and self._run:
                self._run.respond(message["response"], message["rt_ms"], message["onset_ms"])
            else:
                self._run = None
        except OSError as error:
            self._show(
                f"That could not be saved in {self._folder} ({error.strerror}). Download your trials, then try again."
            )
        except (ValueError, TypeError) as error:
            self._show(str(error))
        else:
            self._show()

    def _resumed(self, run: str, copy: str) -> Run:
        """From the file or from the browser's copy, whichever has more."""
        records = [each for each in saved_runs(self._folder, self._task) if each.run == run]
        records += parse_records("the browser's copy", copy.encode()) if copy.count("\n") > 1 else []
        if not records:
            raise ValueError("That run's file is gone. Start a new run.")
        return Run.resume(max(records, key=lambda record: len(record.rows)), self._folder)

    def _show(self, error: str | None = None) -> None:
        run = self._run
        for part in (self._outcome, self._footer):
            part.layout.display = None if run and run.finished else "none"
        if run is None:
            saved = [
                {"run": each.run, "pseudonym": each.pseudonym, "progress": [len(each.tests), each.planned]}
                for each in saved_runs(self._folder, self._task)
            ]
            text = "Choose a pseudonym that does not give away who you are. It is all that your file says about you."
            self._screen.show(
                "start", Screen(_TITLES[self._task], text), task=self._task, saved=saved, error=error, **self._form
            )
            return
        about = {
            "task": self._task,
            "run": run.id,
            "name": run.file_name,
            "pseudonym": run.pseudonym,
            "progress": run.progress,
        }
        if run.finished:
            self._screen.show(
                "end", Screen("Done.", "Download your trials, and hand the file in."), run.text, error=error, **about
            )
            self._worker.submit("result", self._show_result(run))
        elif (row := run.open_row) is None:
            self._screen.show("page", run.screen(), run.text, error=error, **about)
        else:
            cells = [[name, as_lines([name, ""], [row])[:-2]] for name in run.columns]
            self._screen.show("trial", run.screen(), run.text, open_row=cells, error=error, **about)

    def _show_result(self, run: Run) -> Job:
        self._footer.sentence, self._footer.stale, self._footer.error = "Working out your result…", False, ""
        for figure in self._figures:
            figure.stale = True
        try:
            outcome = outcome_of(run.record)
            drawn, sentence = _result_figures(outcome), on_own(outcome)
        except Exception as error:
            self._footer.error = f"Your trials are saved, but the result could not be worked out: {error}"
            return
        yield 1
        for index, figure in enumerate(self._figures):
            figure.layout.display = None if index < len(drawn) else "none"
            figure.show(drawn[min(index, len(drawn) - 1)])
            figure.stale = False
        self._footer.sentence = sentence


def _result_figures(outcome: Outcome) -> list[style.Figure]:
    if outcome.yes:
        return [people.seen_in_depth([outcome], "You")]
    if not all(track.threshold.known for track in outcome.tracks.values()):
        return [people.own_staircases(outcome)]
    found = {outcome.kind: {name: pooled([outcome], name) for name in outcome.observers}}
    return [people.own_staircases(outcome), people.by_observer(found, "You")]
