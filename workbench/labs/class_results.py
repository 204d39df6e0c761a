"""The lecturer's view of a class's trial files."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import ipywidgets
import pandas as pd

from workbench.experiments.pooling import power_curve
from workbench.experiments.rosters import Roster
from workbench.labs.class_displays import OBSERVERS, PEOPLE, POWER, displays, scatter_for_planning
from workbench.labs.class_script import class_script
from workbench.labs.class_settings import ClassSettings
from workbench.labs.displays import Display
from workbench.labs.lab import Lab, Parameter
from workbench.trial_files.paths import SUFFIXES
from workbench.widgets import controls
from workbench.widgets.checklist import Checklist
from workbench.widgets.figure import LiveFigure
from workbench.widgets.upload import Upload
from workbench.wires.best_2d import BEST_2D
from workbench.wires.studies import PAPER_AFFINE

MAX_UPLOAD = 100_000_000
_EFFECT = controls.Dial("Factor to find", "The ratio of novel to learned efficiency that you hope to find", 1.1, 4.0)


class ClassResults(Lab):
    """Pool a class's trial files from `Experiment`.

    Runs that should not count, such as copies or another class's, are flagged and left out until you tick them.

    Parameters
    ----------
    paths
        Files or folders. More can be uploaded.
    simulated
        Show a simulated class of 2D observers instead. Your own runs are kept meanwhile.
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
        "Against the best 2D observer tried": {"observer": BEST_2D},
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
        """A row for each run, condition and observer, with its flag and whether it is included.

        On the last tab, a row for each size of class instead.
        """
        settings: ClassSettings = self._settings
        if self.tab == POWER:
            log_sd, _ = scatter_for_planning(settings.included)
            return pd.DataFrame(power_curve(settings.effect, log_sd))
        return settings.roster.table([label not in settings.left_out for label in settings.roster.labels()])

    def code(self) -> str:
        """A script that gives the numbers in view."""
        return class_script(self._settings, self.tab)

    def _has_numbers(self) -> bool:
        return self.tab == POWER or bool(self._settings.roster.outcomes)

    def _labels(self) -> Mapping[str, str]:
        return {"effect": _EFFECT.label}

    def _preset_changes(self, preset: Mapping[str, Any]) -> Mapping[str, Any]:
        if self.task != "wires":
            raise ValueError("The presets are for the wire task. Choose it under Task.")
        return preset

    def _reset_settings(self) -> ClassSettings:
        """The runs are kept, since uploaded files may be nowhere else."""
        now: ClassSettings = self._settings
        return ClassSettings(now.paths, now.from_paths, now.uploads, now.uploaded, now.simulated).changed()

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"uploads": list(self._settings.uploads.items())}

    def _restore(self, state: dict[str, Any]) -> None:
        self._take_files(state.pop("uploads"))
        self.update(paths=state.pop("paths"), simulated=state.pop("simulated"))
        self.update(**state | {"left_out": set(state["left_out"]) & set(self._settings.roster.labels())})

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
            lambda text: self._attempt(self._read_folder, text.strip()),
            "name one, then Enter",
        )
        self._effect = _EFFECT.slider(self._setter("effect"))
        upload = Upload(
            "Upload files…",
            ",".join(SUFFIXES),
            MAX_UPLOAD,
            lambda files: self._attempt(self._take_files, files),
            lambda error: self._show_error(ValueError(f"{error} Name their folder instead.")),
        )
        self._simulate = controls.button(
            "", "Thirty 2D observers", lambda: self._setter("simulated")(not self.simulated)
        )
        self._clear = controls.button("Remove uploads", "Forget the uploaded files", self._remove_uploads)
        self._again = controls.button("↻", "Read the folder again", lambda: self._setter("paths")(self.paths))
        rows = [(upload, self._clear, self._simulate), (self._folder, self._again), (self._task,), (self._observer,)]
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
        self._observer.widget.layout.display = "none" if new.task == "shadows" else None
        self._folder.show(os.fspath(new.paths) if isinstance(new.paths, str | os.PathLike) else "")
        self._effect.show(new.effect)
        self._simulate.description = "Clear simulation" if new.simulated else "Simulate a class"
        self._clear.layout.display = None if new.uploads and not new.simulated else "none"
        self._again.layout.display = "none" if new.paths is None else None
        problems = new.from_paths.problems if old is None or old.from_paths is not new.from_paths else ()
        problems += new.uploaded.problems if old and old.uploaded is not new.uploaded else ()
        if problems:
            self._footer.error = f"Not loaded: {'; '.join(problems)}."

    def _read_folder(self, text: str) -> None:
        path = os.path.expanduser(text.strip("\"'"))
        if path and not os.path.exists(path):
            self._show_settings(self._settings, self._settings)
            raise ValueError(f"There is no folder “{text}”. Give its full path, or its path from {os.getcwd()}.")
        self.update(paths=path or None)

    def _take_files(self, files: Sequence[tuple[str, bytes]]) -> None:
        self._adopt(lambda: self._settings.with_uploads(files))

    def _remove_uploads(self) -> None:
        self._attempt(self._adopt, lambda: self._settings.changed(uploads={}, uploaded=Roster()))
