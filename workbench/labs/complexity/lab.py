"""The live lab for view complexity."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

import ipywidgets
import numpy as np

from workbench.complexity.object_sets import RECIPES, SETS
from workbench.complexity.settings import PAPER_MAX_VIEWS
from workbench.export import unused_name
from workbench.labs.complexity import displays as shown
from workbench.labs.complexity.cast import MOST_OBJECTS, GivenObjects, Member, OwnObject, same_shape
from workbench.labs.complexity.script import complexity_script
from workbench.labs.complexity.settings import ComplexitySettings
from workbench.labs.framework.lab import Lab, Layout, Offer
from workbench.labs.framework.messages import in_app
from workbench.labs.framework.settings import Changes
from workbench.plots import style
from workbench.rendering import mesh_files
from workbench.widgets import controls
from workbench.widgets.checklist import Checklist
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Gallery
from workbench.widgets.stage import Stage
from workbench.widgets.upload import Upload

MAX_UPLOAD = 40_000_000
_BESIDE_THE_NOTEBOOK = 'Put them beside the notebook and write ComplexityLab(["a.stl", "b.stl"]), or run'
_MOST_VIEWS_OFFERED = (4096, PAPER_MAX_VIEWS, 4 * PAPER_MAX_VIEWS)
_TEST_SETS_OFFERED = (4, 16, 64)
_OWN_MIX = "mix"


class ComplexityLab(Lab[ComplexitySettings]):
    """Watch an ideal observer name objects in pixel noise, and measure how many views it needs.

    Every parameter is also a trait: ``lab.criterion = 0.9`` moves the slider and the plots.

    Examples
    --------
    >>> lab = ComplexityLab(objects=["cone", "pyramid"], max_views=64)
    >>> lab.numbers()["views"].max().item()
    64.0
    >>> lab.close()
    """

    heading = "Complexity lab"
    settings_type = ComplexitySettings
    tabs = (shown.CURVE, shown.OBJECTS, shown.TOY)
    presets: ClassVar[Mapping[str, Changes]] = {
        "Geometric solids level off": {"objects": "geometric", "focus": None},
        "Wires take far more views": {"objects": "wires", "contrast": 0.12},
        "Too few views: 8 of each pea": {"objects": "peas", "views": 8, "contrast": 0.1},
        "Upright synthetic faces": {"objects": "faces", "contrast": 0.06},
        "A stricter criterion: 95% correct": {"criterion": 0.95},
        "The paper's own, rougher design": {"method": "paper", "test_sets": None},
        "One cone among a wedge and a cylinder": {"objects": "geometric", "focus": 1, "shown": 1},
    }

    def __init__(self, objects: GivenObjects = "geometric", **parameters: object) -> None:
        self._own: dict[str, OwnObject] = {}
        super().__init__({"objects": objects, **parameters})

    def _script(self) -> str:
        return complexity_script(self._settings, self.tab)

    def _state(self) -> dict[str, object]:
        return super()._state() | {"objects": self._settings.names, "own": [own.fields() for own in self._own.values()]}

    def _restore(self, state: Changes) -> None:
        self._own = {fields["name"]: OwnObject.from_fields(**fields) for fields in state["own"]}
        parameters = {name: value for name, value in state.items() if name != "own"}
        self.update(**parameters | {"objects": self._members(state["objects"])})

    def _build(self) -> Layout[ComplexitySettings]:
        self._stage = Stage([style.PROTOTYPE], self._setter("view"))
        self._place = ipywidgets.Label().add_class("wb-heading")
        images = Gallery()
        verdict = Gallery()
        sheet = Gallery(shown.SHEET_VIEWS)
        curve = LiveFigure()
        toy = LiveFigure()
        side = [
            controls.box("wb-night", controls.box("wb-strip", self._stage, images), self._place, verdict),
            controls.box(
                "wb-controls",
                controls.box("wb-row", self._control("objects"), self._control("shown"), self._new_noise_button()),
                *map(self._control, ("contrast", "noise_sd", "views")),
            ),
        ]
        self._criterion = self._slider("criterion")
        of_curve = self._criterion, self._row("method", "test_sets"), self._row("max_views", "focus")
        pages = {
            shown.CURVE: controls.box("wb-page", curve, *of_curve),
            shown.OBJECTS: controls.box("wb-page", *self._build_object_controls(), sheet),
            shown.TOY: controls.box("wb-page", toy, self._control("toy_views")),
        }
        return Layout(side, pages, shown.displays(images, verdict, curve, sheet, toy))

    def _build_object_controls(self) -> list[ipywidgets.Widget]:
        self._checklist = Checklist(lambda name: self._attempt(lambda: self._toggle(name)))
        upload = Upload(
            "Upload meshes…",
            ",".join(f".{kind}" for kind in mesh_files.FORMATS),
            MAX_UPLOAD,
            lambda files: self._attempt(lambda: self._take_files(files)),
            self._refuse_upload,
        )
        return [
            self._checklist,
            controls.box("wb-row", upload, self._control("view_range", labelled=False)),
            self._row("up", "equal_size", "silhouette"),
        ]

    def _parts(self) -> Sequence[ipywidgets.Widget]:
        return self._stage.parts()

    def _offers(self, settings: ComplexitySettings) -> Mapping[str, Offer]:
        sets = {name.capitalize(): name for name in SETS}
        chosen_set = settings.cast.set_name
        sizes = sorted({*_MOST_VIEWS_OFFERED, settings.max_views})
        one_by_one = {f"Vary only {name}": index for index, name in enumerate(settings.names)}
        of_curve = settings.design.settings
        goal = f"Until ×/÷ {of_curve.precision:g} at {of_curve.criterion:.0%}"
        usual = goal if of_curve.is_pooled else "Its 4 test sets"
        counts = sorted({*_TEST_SETS_OFFERED, settings.test_sets or _TEST_SETS_OFFERED[0]})
        return {
            "test_sets": Offer({usual: None} | {f"{count} test sets": count for count in counts}, settings.test_sets),
            "objects": Offer(sets, chosen_set) if chosen_set else Offer(sets | {"Your own mix": _OWN_MIX}, _OWN_MIX),
            "shown": Offer({name: index for index, name in enumerate(settings.names)}, settings.shown),
            "max_views": Offer({f"Up to {size:,} views": size for size in sizes}, settings.max_views),
            "focus": Offer({"Vary all objects": None, **one_by_one}, settings.focus),
        }

    def _show_settings(self, old: ComplexitySettings | None, new: ComplexitySettings) -> None:
        if old is None or (old.cast, old.shown) != (new.cast, new.shown):
            mesh = new.cast.meshes[new.shown]
            self._stage.put(0, mesh.vertices, mesh.vertex_normals, mesh.faces)
            self._stage.frame(1, ["Drag to turn"])
        self._stage.turn_to(np.array(new.view))
        angle = new.degrees_from_stored
        place = "at a stored view" if angle < 0.5 else f"{angle:.0f}° from a stored view"
        self._place.value = f"Posteriors and best matches, {place}"
        self._criterion.low = new.least_criterion
        self._own |= new.cast.own
        self._checklist.show([*self._own, *(name for name in RECIPES if name not in self._own)], new.names)
        super()._show_settings(old, new)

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
