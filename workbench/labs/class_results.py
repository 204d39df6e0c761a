"""The lecturer's view of a class's trial files."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import ipywidgets
import numpy as np

from workbench.experiments.pooling import Roster
from workbench.labs.class_displays import OBSERVERS, PEOPLE, POWER, displays
from workbench.labs.class_settings import ClassSettings
from workbench.labs.displays import Display
from workbench.labs.lab import Lab, Parameter
from workbench.psychophysics.tables import SUFFIXES
from workbench.widgets import controls
from workbench.widgets.checklist import Checklist
from workbench.widgets.figure import LiveFigure
from workbench.widgets.upload import Upload
from workbench.wires.studies import PAPER_AFFINE

MAX_UPLOAD = 100_000_000


class ClassResults(Lab):
    """Pool a class's trial files from `Experiment`.

    Duplicate, unfinished and chance-level runs are flagged, and left out until you tick them.

    Parameters
    ----------
    paths
        Files or folders. More can be uploaded.
    simulated
        Show a simulated class of purely 2D observers instead.
    task, observer
        Whose runs are shown, and the observer that efficiency is against.
    left_out
        The runs that are not pooled, by the names in the list.
    effect
        The factor between novel and learned efficiency that the last tab plans for.
    tab
        "By person", "By observer and object" or "How many students?".

    Examples
    --------
    >>> results = ClassResults(simulated=True)
    >>> results.numbers()["pseudonym"].nunique()
    30
    >>> results.close()
    """

    heading = "Class results"
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "Against the paper's affine observer": {"observer": PAPER_AFFINE},
        "Against the ideal that knows 3D": {"observer": "3D/2D ideal"},
        "Against a control with no memory": {"observer": "No memory"},
    }

    paths = Parameter()
    simulated = Parameter()
    task = Parameter()
    observer = Parameter()
    left_out = Parameter()
    effect = Parameter()

    def __init__(self, paths: Any = None, **parameters: Any) -> None:
        super().__init__(ClassSettings(), {"paths": paths, **parameters})
        self.add_class("wb-plots-first")

    def numbers(self) -> Any:
        """A row for each run, condition and observer, with its flag and whether it is included."""
        settings: ClassSettings = self._settings
        return settings.roster.table([label not in settings.left_out for label in settings.roster.labels()])

    def code(self) -> str:
        """A script that gives the table."""
        s: ClassSettings = self._settings
        files = (
            [os.fspath(each) for each in np.atleast_1d(s.paths)]
            if s.paths is not None
            else sorted({o.record.file for o in s.roster.outcomes})
        )
        start = "from workbench.experiments.pooling import simulated_class\n\nroster = simulated_class()"
        if not s.simulated:
            start = f"import workbench as wb\n\nroster = wb.read_class({files!r})"
        table = "table = roster.table([run not in left_out for run in roster.labels()])"
        return f"{start}\nleft_out = {sorted(s.left_out)!r}\n{table}\n"

    def _preset_base(self) -> ClassSettings:
        return self._settings

    def _reset_settings(self) -> ClassSettings:
        """Uploaded files are kept, since they may be nowhere else."""
        now: ClassSettings = self._settings
        return replace(ClassSettings(now.paths).with_roster(now.roster), simulated=now.simulated).changed()

    def _build(self) -> tuple[Sequence[ipywidgets.Widget], Mapping[str, ipywidgets.Widget], Sequence[Display]]:
        figures = {name: LiveFigure() for name in (PEOPLE, OBSERVERS, POWER)}
        self._checklist = Checklist(lambda label: self._setter("left_out")(self.left_out ^ {label}))
        self._summary = ipywidgets.Label().add_class("wb-heading")
        self._task = controls.Choice("Task", "Whose runs are shown", {}, self._setter("task"))
        self._observer = controls.Choice(
            "Against", "The observer that efficiency is measured against", {}, self._setter("observer")
        )
        self._folder = controls.text(
            "Folder",
            "A folder of trial files",
            lambda text: self._setter("paths")(text or None),
            "name one, then Enter",
        )
        self._effect = controls.Slider(
            "Novel ÷ learned efficiency", "The factor that you hope to find", 1.1, 4.0, self._setter("effect")
        )
        upload = Upload(
            "Upload files…",
            ",".join(SUFFIXES),
            MAX_UPLOAD,
            lambda files: self._attempt(self._take_files, files),
            lambda error: self._show_error(ValueError(f"{error} Name their folder instead.")),
        )
        self._simulate = controls.button(
            "Simulate a class", "Thirty purely 2D observers", lambda: self._setter("simulated")(not self.simulated)
        )
        rows = [(upload, self._simulate), (self._folder,), (self._task,), (self._observer,)]
        side = [
            controls.box("wb-controls", *(controls.box("wb-row", *row) for row in rows)),
            self._summary,
            self._checklist,
        ]
        pages = {name: controls.box("wb-page", figure) for name, figure in figures.items()}
        pages[POWER].children += (self._effect,)
        return side, pages, displays(figures)

    def _show_settings(self, old: ClassSettings | None, new: ClassSettings) -> None:
        self._checklist.show(list(new.runs), [label for label in new.runs if label not in new.left_out])
        self._summary.value = (
            f"{len(new.included)} of {len(new.runs)} runs are pooled. Untick to leave out."
            if new.runs
            else "No runs yet."
        )
        self._task.offer({name.capitalize(): name for name in new.tasks}, new.task)
        self._observer.offer({name: name for name in new.observers}, new.observer)
        self._folder.show(os.fspath(new.paths) if isinstance(new.paths, str | os.PathLike) else "")
        self._effect.show(new.effect)
        # A simulated class would replace real files, so it is offered only while there are none.
        self._simulate.disabled = bool(new.roster.outcomes) and not new.simulated
        self._simulate.description = "Clear simulation" if new.simulated else "Simulate a class"
        if new.roster.problems and (old is None or old.roster is not new.roster):
            self._footer.error = f"The rest are loaded, but not: {'; '.join(new.roster.problems)}."

    def _take_files(self, files: Sequence[tuple[str, bytes]]) -> None:
        kept = () if self.simulated else self._settings.roster.outcomes
        self._adopt(lambda: self._settings.with_roster(Roster(kept).with_files(files)).changed())
