"""The experiment in the notebook."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets
import pandas as pd

from workbench.experiments.procedure import procedure_for
from workbench.experiments.reading import outcome_of, parse_records
from workbench.experiments.records import Record, as_lines
from workbench.experiments.rosters import Roster
from workbench.experiments.run_files import ContinuedElsewhere, saved_records
from workbench.experiments.runs import Run
from workbench.experiments.views import view_of
from workbench.plots import people
from workbench.simulation.protocols import Task
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.frame import Footer
from workbench.widgets.jobs import Job, Worker
from workbench.widgets.lifetime import close_tree, close_when_cell_reruns
from workbench.widgets.trial_screen import TrialScreen

Message = dict[str, Any]
"""What the browser sent, as JSON."""

_OWN_STUDY = "my-study"
_ELSEWHERE = "This run has gone on in another tab or browser, so your last answer here was not counted."


class Experiment(ipywidgets.Box):
    """Test yourself, and get your thresholds and efficiencies, or the observer that you resemble.

    Each answer is written to a trial file as it is given, and the browser keeps a copy. After a reload or a
    restart, choose Continue. A browser lists only the runs that were made in it, and any other needs its file.

    Parameters
    ----------
    task
        "wires" (Liu and Kersten), "strategy" (which observer you resemble), "naming" (Tjan and Legge) or "shadows"
        (Kersten), or the name of your own `Procedure`. Or any `WireTask` or `ImageTask`.
    class_code, pseudonym
        They fill in the start form, the pseudonym only once. One class code gives everyone the same object.
    kind
        The class of wire.
    trials
        Test trials: by default 120, 60, 90 and 12, and 90 for images.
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
        task: str | Task = "wires",
        class_code: str = "",
        pseudonym: str = "",
        *,
        kind: str = "irregular",
        trials: int | None = None,
        folder: str | os.PathLike[str] = "trial-files",
        seed: int | None = None,
    ) -> None:
        self._closed = True
        procedure = procedure_for(task)
        self._task = procedure.name
        class_code = class_code if isinstance(task, str) else class_code or _OWN_STUDY
        self._folder = Path(folder).resolve()
        self._begin = partial(Run.begin, task, trials=trials, kind=kind, seed=seed)
        # This raises now what a start would.
        self._begin(pseudonym or "anyone", class_code or "any", None)
        self._run: Run | None = None
        self._screen = TrialScreen(
            self._act, task=self._task, heading=procedure.title, pseudonym=pseudonym, class_code=class_code
        )
        self._figures = [LiveFigure(), LiveFigure()]
        self._footer = Footer("", lambda action, value: None)
        self._worker = Worker(self._show_failure)
        self._ahead = Worker(lambda error: None)  # The first trial would raise it again.
        self._outcome = controls.box("wb-outcome", *self._figures)
        super().__init__([self._screen, self._footer, self._outcome])
        self._closed = False
        self.add_class("wb-lab").add_class("wb-experiment")
        self._show()
        close_when_cell_reruns(self.close)

    @property
    def path(self) -> Path | None:
        """The trial file of the current run, once it has a trial."""
        return self._run.path if self._run else None

    def numbers(self) -> pd.DataFrame:
        """The current run's result.

        Returns
        -------
        DataFrame
            Its thresholds and efficiencies, or its verdict, as in the table of `read_class`.
        """
        if not (self._run and self._run.rows):
            raise ValueError("No trial has been answered yet.")
        return Roster((outcome_of(self._run.record),)).table()

    def wait(self, timeout: float | None = None) -> bool:
        """Block until the result is drawn.

        Parameters
        ----------
        timeout
            In seconds. By default there is none.

        Returns
        -------
        bool
            Whether that happened in time.
        """
        return self._worker.wait(timeout)

    def close(self) -> None:
        """Free its widgets. The trial file stays."""
        if not self._closed:
            self._closed = True
            self._worker.cancel()
            self._ahead.cancel()
            close_tree(self)

    def _act(self, action: str, message: Message) -> None:
        if action == "respond":
            self._respond(message)
            return
        if action == "start":
            self._run = self._begin(message["pseudonym"], message["class_code"], self._folder)
            self._ahead.submit("trials", _getting_ready(self._run))
        elif action == "resume":
            self._run = self._resumed(message)
        else:
            self._run = None
        self._screen.form = self._screen.form | {"pseudonym": ""}
        self._show()

    def _respond(self, message: Message) -> None:
        assert self._run is not None
        try:
            self._run.respond(message["response"], message["rt_ms"], message["onset_ms"])
        except ContinuedElsewhere:
            self._run = self._fullest(self._run.id, [self._run.record])
            self._show(_ELSEWHERE)
        else:
            self._show()

    def _resumed(self, message: Message) -> Run:
        """The run that the browser names or sends the file of."""
        copies = message["copies"]
        if message["file"]:
            records = [self._record_in(message["name"], message["file"])]
            run = records[0].run
        else:
            records = []
            run = message["run"]
        if run in copies:
            records.append(self._record_in("This browser's copy", copies[run].encode()))
        return self._fullest(run, records)

    def _record_in(self, name: str, content: bytes) -> Record:
        try:
            records = parse_records(name, content)
        except (ValueError, TypeError) as error:
            raise ValueError(f"{name} cannot be continued: {error}.") from None
        if len(records) > 1:
            raise ValueError(f"{name} holds {len(records)} runs. Choose the file of your own run.")
        if records[0].task != self._task:
            raise ValueError(f"{name} is from the {records[0].task} test, and this is the {self._task} test.")
        return records[0]

    def _fullest(self, run: str, brought: list[Record]) -> Run:
        """Go on from whichever has the most trials. Of two as long, the server's file counts."""
        records = [*saved_records(self._folder, run), *brought]
        if not records:
            raise ValueError("That file is empty. Choose another, or start a new run.")
        return Run.resume(max(records, key=lambda record: len(record.rows)), self._folder)

    def _show(self, error: str | None = None) -> None:
        run = self._run
        self._worker.cancel()
        for part in (self._outcome, self._footer):
            part.layout.display = "none"
        if run is None:
            self._screen.show({"kind": "start", "error": error})
            return
        fields, pixels = view_of(run, "Download your trials, and hand the file in.")
        fields |= {"error": error, "unsaved": run.unsaved and run.unsaved.strerror}
        if (row := run.open_row) is not None:
            fields["open_row"] = [[name, as_lines([name, ""], [row])[:-2]] for name in run.columns]
        self._screen.show(fields, pixels, run.text)
        if run.finished:
            self._footer.sentence = "Working out your result…"
            self._footer.stale = False
            self._footer.error = ""
            self._footer.layout.display = None
            self._worker.submit("result", self._show_result(run))

    def _show_result(self, run: Run) -> Job:
        outcome = outcome_of(run.record)
        drawn = people.of_run(outcome)
        sentence = outcome.sentence()
        yield 1
        for index, figure in enumerate(self._figures):
            figure.layout.display = None if index < len(drawn) else "none"
            if drawn:
                figure.show(drawn[min(index, len(drawn) - 1)])
            figure.stale = False
        self._footer.sentence = sentence
        self._outcome.layout.display = None

    def _show_failure(self, error: BaseException) -> None:
        self._footer.sentence = "Your trials are whole, and can be downloaded."
        self._footer.error = f"The result could not be worked out ({error})."


def _getting_ready(run: Run) -> Job:
    run.get_ready()
    yield 1
