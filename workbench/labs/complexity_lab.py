"""The live lab for view complexity."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import ipywidgets
import numpy as np

from workbench.complexity import toy
from workbench.complexity.design import PAPER_VIEWS
from workbench.complexity.live import LIVE_VIEWS
from workbench.complexity.object_sets import RECIPES, SETS
from workbench.export import unused_name
from workbench.labs import complexity_displays as shown
from workbench.labs.complexity_cast import MOST_OBJECTS, Member, OwnObject, same_shape
from workbench.labs.complexity_script import complexity_script
from workbench.labs.complexity_settings import ComplexitySettings
from workbench.labs.displays import Display
from workbench.labs.lab import Lab, Parameter
from workbench.labs.messages import in_app
from workbench.plots import style
from workbench.rendering import mesh_files
from workbench.widgets import controls
from workbench.widgets.checklist import Checklist
from workbench.widgets.controls import Choice, Dial
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Gallery
from workbench.widgets.stage import Stage
from workbench.widgets.upload import Upload

MAX_UPLOAD = 40_000_000
_BESIDE_THE_NOTEBOOK = 'Put them beside the notebook and write ComplexityLab(["a.stl", "b.stl"]), or run'
_DIALS = {
    "contrast": Dial(
        "Contrast a", "The luminance of white above the background, where the screen's white is 1", 0.003, 0.3, True
    ),
    "noise_sd": Dial("Noise σ", "Standard deviation of each pixel's luminance", 0.01, 0.3, True),
    "views": Dial(
        f"Stored views (≤ {LIVE_VIEWS:,})",
        "Of each object, for this one trial. The curve goes further",
        1,
        LIVE_VIEWS,
        True,
    ),
    "criterion": Dial("Criterion (share right)", "The proportion correct at which thresholds are read", 0.4, 0.98),
    "test_sets": Dial("Test sets", "Each shows 8 views of every object. More give VX a smaller error", 2, 32),
    "toy_views": Dial("Stored views", "Of each object's 50", 1, toy.VIEWS),
}
_RANGES = {"All rotations": "all", "Front half": "frontal", "Front, upright": "upright"}


class ComplexityLab(Lab):
    """Watch an ideal observer name objects in pixel noise, and measure how many views it needs.

    Every parameter is also a trait: ``lab.criterion = 0.9`` moves the slider and the plots.

    Parameters
    ----------
    objects
        A set's name, or 2 to 8 objects: their names, mesh files, or meshes from `load_objects`.
    equal_size
        Scale each file to fill the image, in place of scaling them together.
    up
        The axis that points up in the files, as in `load_objects`.
    shown, view
        The position of the object on the stage, and its rotation.
    contrast, noise_sd, views
        For that one trial: the luminance of white above the background, the noise, and the views stored (up to 1,024).
    criterion
        The proportion correct of the threshold curve.
    max_views, test_sets, trials, view_range, silhouette, focus, seed
        As in `view_complexity`.
    toy_views
        The views stored in the toy.
    tab
        "Threshold curve", "Objects" or "Two-feature toy".

    Examples
    --------
    >>> lab = ComplexityLab(objects=["cone", "pyramid"], max_views=64)
    >>> lab.numbers()["views"].max().item()
    64.0
    >>> lab.close()
    """

    heading = "Complexity lab"
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "Geometric solids level off": {"objects": "geometric", "focus": None},
        "Wires take far more views": {"objects": "wires", "contrast": 0.12},
        "Too few views: 8 of each pea": {"objects": "peas", "views": 8, "contrast": 0.1},
        "Upright synthetic faces": {"objects": "faces", "contrast": 0.06},
        "A stricter criterion: 95% correct": {"criterion": 0.95},
        "One cone among a wedge and a cylinder": {"objects": "geometric", "focus": 1, "shown": 1},
    }

    objects = Parameter()
    equal_size = Parameter()
    up = Parameter()
    shown = Parameter()
    view = Parameter()
    contrast = Parameter()
    noise_sd = Parameter()
    views = Parameter()
    criterion = Parameter()
    max_views = Parameter()
    test_sets = Parameter()
    trials = Parameter()
    view_range = Parameter()
    silhouette = Parameter()
    focus = Parameter()
    toy_views = Parameter()
    seed = Parameter()

    def __init__(self, objects: Any = "geometric", **parameters: Any) -> None:
        self._own: dict[str, OwnObject] = {}
        super().__init__(ComplexitySettings(), {"objects": objects, **parameters})

    def code(self) -> str:
        """A script that gives the numbers in view."""
        return complexity_script(self._settings, self.tab)

    def _labels(self) -> Mapping[str, str]:
        return {name: dial.label for name, dial in _DIALS.items()}

    def _state(self) -> dict[str, Any]:
        return super()._state() | {"objects": self._settings.names, "own": [own.fields() for own in self._own.values()]}

    def _restore(self, state: dict[str, Any]) -> None:
        self._own = {fields["name"]: OwnObject.from_fields(**fields) for fields in state.pop("own")}
        self.update(**state | {"objects": self._members(state["objects"])})

    def _build(self) -> tuple[Sequence[ipywidgets.Widget], Mapping[str, ipywidgets.Widget], Sequence[Display]]:
        self._stage = Stage([style.PROTOTYPE], self._setter("view"))
        images = Gallery()
        verdict = Gallery()
        sheet = Gallery(shown.SHEET_VIEWS)
        curve = LiveFigure()
        toy_figure = LiveFigure()
        made = self._controls = self._build_controls()
        self._checklist = Checklist(lambda name: self._attempt(self._toggle, name))
        upload = Upload(
            "Upload meshes…",
            ",".join(f".{kind}" for kind in mesh_files.FORMATS),
            MAX_UPLOAD,
            lambda files: self._attempt(self._take_files, files),
            self._refuse_upload,
        )
        self._place = ipywidgets.Label().add_class("wb-heading")
        new_noise = controls.button(
            "New noise", "Draw new views and noise", lambda: self._setter("seed")(self.seed + 1)
        )
        side = [
            controls.box("wb-night", controls.box("wb-strip", self._stage, images), self._place, verdict),
            controls.box(
                "wb-controls",
                controls.box("wb-row", made["objects"], made["shown"], new_noise),
                *(made[name] for name in ("contrast", "noise_sd", "views")),
            ),
        ]
        curve_controls = made["criterion"], made["test_sets"], controls.box("wb-row", made["max_views"], made["focus"])
        object_controls = [
            controls.box("wb-row", upload, made["view_range"]),
            controls.box("wb-row", made["up"], made["equal_size"], made["silhouette"]),
        ]
        pages = {
            shown.CURVE: controls.box("wb-page", curve, *curve_controls),
            shown.OBJECTS: controls.box("wb-page", self._checklist, *object_controls, sheet),
            shown.TOY: controls.box("wb-page", toy_figure, made["toy_views"]),
        }
        return side, pages, shown.displays(images, verdict, curve, sheet, toy_figure)

    def _build_controls(self) -> dict[str, Any]:
        made: dict[str, Any] = {name: dial.slider(self._setter(name)) for name, dial in _DIALS.items()}
        for name, label, tooltip in [
            ("objects", "Set", "The objects to tell apart. Mix them, or upload your own, in the Objects tab"),
            ("shown", "Show", "The object on the stage"),
            ("max_views", "", "Where the curve ends"),
            ("focus", "", "Vary one object's views alone, for its own VX in this context"),
            ("view_range", "", "The rotations that views are drawn from"),
            ("up", "", "The axis that points up in your files. Scans and CAD parts often have z"),
        ]:
            made[name] = Choice(label, tooltip, {}, self._setter(name))
        made["silhouette"] = controls.checkbox(
            "Silhouettes", "Draw the objects in plain white", self._setter("silhouette")
        )
        made["equal_size"] = controls.checkbox(
            "Equal sizes", "Scale each of your files to fill the image, whatever its unit", self._setter("equal_size")
        )
        return made

    def _parts(self) -> Sequence[ipywidgets.Widget]:
        return self._stage.parts()

    def _show_settings(self, old: ComplexitySettings | None, new: ComplexitySettings) -> None:
        if old is None or (old.cast, old.shown) != (new.cast, new.shown):
            mesh = new.cast.meshes[new.shown]
            self._stage.put(0, mesh.vertices, mesh.vertex_normals, mesh.faces)
            self._stage.frame(1, ["Drag to turn"])
        self._stage.turn_to(np.array(new.view))
        angle = new.degrees_from_stored
        place = "at a stored view" if angle < 0.5 else f"{angle:.0f}° from a stored view"
        self._place.value = f"Posteriors and best matches, {place}"
        self._controls["criterion"].low = new.least_criterion
        self._own |= new.cast.own
        self._checklist.show([*self._own, *(name for name in RECIPES if name not in self._own)], new.names)
        sets = {name.capitalize(): name for name in SETS}
        offered: dict[str, tuple[dict[str, Any], Any]] = {
            "objects": (sets if new.cast.set_name else sets | {"Your own mix": "mix"}, new.cast.set_name or "mix"),
            "shown": ({name: index for index, name in enumerate(new.names)}, new.shown),
            "max_views": (
                {f"Up to {n:,} views": n for n in sorted({4096, PAPER_VIEWS, 4 * PAPER_VIEWS, new.max_views})},
                new.max_views,
            ),
            "focus": (
                {"Vary all objects": None} | {f"Vary only {name}": i for i, name in enumerate(new.names)},
                new.focus,
            ),
            "view_range": (_RANGES, new.view_range),
            "up": ({f"Files: {axis.replace('-', '−')} up": axis for axis in mesh_files.UP_AXES}, new.up),
        }
        for name, control in self._controls.items():
            control.offer(*offered[name]) if name in offered else control.show(getattr(new, name))

    def _members(self, names: Sequence[str]) -> list[Member]:
        return [self._own.get(name, name) for name in names]

    def _toggle(self, name: str) -> None:
        names = self._settings.names
        self.update(
            objects=self._members([each for each in names if each != name] if name in names else [*names, name])
        )

    def _refuse_upload(self, reason: str) -> None:
        remedy = "Send them a few at a time, or run" if in_app() else _BESIDE_THE_NOTEBOOK
        self._footer.error = f"{reason} {remedy} in a terminal: workbench complexity a.stl b.stl"

    def _take_files(self, files: Sequence[tuple[str, bytes]]) -> None:
        """Two or more files are the new objects, and one joins those that are there. Every good one is kept."""
        arrived: dict[str, OwnObject] = {}
        problems = []
        for name, content in files:
            try:
                own = self._shelved(OwnObject.read(Path(name), content))
                arrived[own.name] = own
            except ValueError as error:
                problems.append(str(error))
        if arrived:
            names = list(dict.fromkeys([*arrived, *(self._settings.names if len(arrived) == 1 else [])]))
            self.update(objects=self._members(names[:MOST_OBJECTS]), shown=0)
            notes = [own.note for own in arrived.values()]
            if len(names) > MOST_OBJECTS:
                notes.append(f"The lab holds {MOST_OBJECTS} objects at once, so the rest are listed but not ticked.")
            self._footer.notice = " ".join(filter(None, notes))
        self._footer.error = " ".join(problems)

    def _shelved(self, new: OwnObject) -> OwnObject:
        """Add an upload to the list under a name of its own, unless it is there already."""
        known = self._own.get(new.name)
        if known and same_shape(known.mesh, new.mesh):
            return known
        name = unused_name(new.name, self._own)
        self._own[name] = replace(new, name=name, path=name)
        return self._own[name]
