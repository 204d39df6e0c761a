"""The lecturer's view of a class's trial files."""

import os
from collections.abc import Mapping, Sequence
from typing import ClassVar

import ipywidgets
import pandas as pd

from workbench.experiments.rosters import Roster
from workbench.labs.class_results.displays import POWER, displays
from workbench.labs.class_results.pages import OBSERVERS, PEOPLE, VERDICTS
from workbench.labs.class_results.script import class_script
from workbench.labs.class_results.settings import ClassSettings
from workbench.labs.framework.lab import Lab, Layout, Offer
from workbench.labs.framework.settings import Changes
from workbench.trial_files.paths import SUFFIXES, Paths
from workbench.widgets import controls
from workbench.widgets.checklist import Checklist
from workbench.widgets.figure import LiveFigure
from workbench.widgets.upload import Upload
from workbench.wires.experiment import WireProcedure
from workbench.wires.observers.catalogue import BEST_2D, CONTROL, IDEAL_3D2D, PAPER_AFFINE
from workbench.wires.planning import Plan

MAX_UPLOAD = 100_000_000


class ClassResults(Lab[ClassSettings]):
    """Pool a class's trial files from `Experiment`.

    Runs that should not count, such as copies or another class's, are flagged and left out until you tick them.
    `numbers` has a row for each run, condition and observer, with its verdict on the first tab. On the last tab
    it has a row for each size of class.

    Examples
    --------
    >>> results = ClassResults(simulated=True)
    >>> results.numbers()["pseudonym"].nunique()
    30
    >>> results.close()
    """

    heading = "Class results"
    settings_type = ClassSettings
    tabs = (VERDICTS, PEOPLE, OBSERVERS, POWER)
    presets: ClassVar[Mapping[str, Changes]] = {
        "Against the paper's affine observer": {"observer": PAPER_AFFINE},
        "Against the best 2D observer tried": {"observer": BEST_2D},
        "Against the ideal that knows 3D": {"observer": IDEAL_3D2D},
        "Against a control with no memory": {"observer": CONTROL},
    }

    def __init__(self, paths: Paths | None = None, **parameters: object) -> None:
        super().__init__({"paths": paths, **parameters})
        self.add_class("wb-plots-first")

    def _numbers(self) -> pd.DataFrame:
        settings = self._settings
        if self.tab == POWER:
            return pd.DataFrame(Plan.of(settings.included, settings.effect).curve())
        included = [label not in settings.left_out for label in settings.roster.labels()]
        return settings.roster.table(included, verdicts=self.tab == VERDICTS)

    def _script(self) -> str:
        return class_script(self._settings, self.tab)

    def _has_numbers(self) -> bool:
        return self.tab == POWER or bool(self._settings.roster.outcomes)

    def _preset_changes(self, preset: Changes) -> Changes:
        if self._settings.task != WireProcedure.name:
            raise ValueError("The presets are for the wire task. Choose it under Task.")
        return self._seen(preset)

    def _by_hand(self, name: str, value: object) -> Changes:
        return self._seen({name: value})

    def _seen(self, changes: Changes) -> Changes:
        """Verdicts do not depend on the observer, so choosing one turns to a tab that does."""
        return {**changes, "tab": PEOPLE} if "observer" in changes and self.tab == VERDICTS else changes

    def _reset_settings(self) -> ClassSettings:
        return self._settings.with_only_its_runs()

    def _state(self) -> dict[str, object]:
        return super()._state() | {"uploads": list(self._settings.uploads.items())}

    def _restore(self, state: Changes) -> None:
        rest = dict(state)
        self._take_files(rest.pop("uploads"))
        self.update(paths=rest.pop("paths"), simulated=rest.pop("simulated"))
        self.update(**rest | {"left_out": set(rest["left_out"]) & set(self._settings.roster.labels())})

    def _build(self) -> Layout[ClassSettings]:
        figures = {name: LiveFigure() for name in self.tabs}
        self._checklist = Checklist(lambda label: self._setter("left_out")(self._settings.left_out ^ {label}))
        self._summary = ipywidgets.Label().add_class("wb-heading")
        self._observer = controls.box("wb-row", self._control("observer"))
        rows = *self._build_sources(), controls.box("wb-row", self._control("task")), self._observer
        pages = {name: controls.box("wb-page", figure) for name, figure in figures.items()}
        pages[POWER].children += (self._slider("effect"),)
        return Layout([controls.box("wb-controls", *rows), self._summary, self._checklist], pages, displays(figures))

    def _build_sources(self) -> list[ipywidgets.Box]:
        """The rows of controls that bring runs in."""
        upload = Upload(
            "Upload files…",
            ",".join(SUFFIXES),
            MAX_UPLOAD,
            lambda files: self._attempt(lambda: self._take_files(files)),
            lambda error: self._show_error(ValueError(f"{error} Name their folder instead.")),
        )
        self._clear = controls.button("Remove uploads", "Forget the uploaded files", self._remove_uploads)
        self._simulate = controls.button(
            "", "Thirty 2D observers", lambda: self._setter("simulated")(not self._settings.simulated)
        )
        self._folder = controls.text(
            "Folder",
            "A folder of trial files",
            lambda text: self._attempt(lambda: self._read_folder(text.strip())),
            "name one, then Enter",
        )
        self._again = controls.button("↻", "Read the folder again", lambda: self._setter("paths")(self._settings.paths))
        return [
            controls.box("wb-row", upload, self._clear, self._simulate),
            controls.box("wb-row", self._folder, self._again),
        ]

    def _offers(self, settings: ClassSettings) -> Mapping[str, Offer]:
        return {
            "task": Offer({name.capitalize(): name for name in settings.tasks}, settings.task),
            "observer": Offer({name: name for name in settings.observers or [settings.observer]}, settings.observer),
        }

    def _show_settings(self, old: ClassSettings | None, new: ClassSettings) -> None:
        super()._show_settings(old, new)
        self._checklist.show(list(new.runs), [label for label in new.runs if label not in new.left_out])
        pooled = f"{len(new.included)} of {len(new.runs)} runs are pooled. Untick to leave out."
        self._summary.value = pooled if new.runs else "No runs yet."
        self._observer.layout.display = None if new.observers else "none"
        self._folder.show(os.fspath(new.paths) if isinstance(new.paths, str | os.PathLike) else "")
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
        without = {"uploads": {}, "uploaded": Roster()}
        self._attempt(lambda: self._adopt(lambda: self._settings.changed(without)))
