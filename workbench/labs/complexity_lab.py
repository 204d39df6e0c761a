"""The live lab for view complexity."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import ipywidgets
import numpy as np
import trimesh

from workbench.complexity import toy
from workbench.complexity.design import PAPER_VIEWS
from workbench.complexity.live import LIVE_VIEWS
from workbench.complexity.object_sets import RECIPES, SETS
from workbench.labs import complexity_displays as shown
from workbench.labs.complexity_settings import MOST_OBJECTS, ComplexitySettings
from workbench.labs.displays import Display
from workbench.labs.lab import Lab, Parameter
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
_LARGER_FILES = (
    'Put them beside the notebook and write ComplexityLab(["a.stl", "b.stl"]), or run: workbench complexity a.stl b.stl'
)
_RANGES = {"All rotations": "all", "Front half": "frontal", "Front, upright": "upright"}


class ComplexityLab(Lab):
    """Watch an ideal observer name objects in pixel noise, and measure how many views it needs.

    Every parameter is also a trait: ``lab.criterion = 0.9`` moves the slider and the plots.

    Parameters
    ----------
    objects
        A set's name, or 2 to 8 objects: their names, mesh files, or meshes from `load_objects`.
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
        "Geometric solids level off": {},
        "Wires never do": {"objects": "wires", "contrast": 0.12},
        "Too few views: confidently wrong": {"objects": "peas", "views": 8, "contrast": 0.1},
        "Upright synthetic faces": {"objects": "faces", "contrast": 0.06},
        "A stricter criterion takes more views": {"criterion": 0.95},
        "One cone among a wedge and a cylinder": {"focus": 1, "shown": 1},
    }

    objects = Parameter()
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
        self._own: dict[str, trimesh.Trimesh] = {}
        super().__init__(ComplexitySettings(), {"objects": objects, **parameters})

    def code(self) -> str:
        """A script that gives the threshold curve."""
        s: ComplexitySettings = self._settings
        own = list(s.cast.own)
        ours = [f"wb.named_object({name!r})" for name in s.names if name not in own]
        if s.cast.set_name:
            objects = f"wb.object_set({s.cast.set_name!r})"
        else:
            objects = " + ".join(filter(None, [own and f"wb.load_objects({own!r})", ours and f"[{', '.join(ours)}]"]))  # type: ignore[list-item]
        return f"""\
import workbench as wb

objects = {objects}
result = wb.view_complexity(
    objects, max_views={s.max_views}, trials={s.trials}, seed={s.seed}, test_sets={s.test_sets},
    view_range={s.view_range!r}, silhouette={s.silhouette}, focus={s.focus},
)
print(result.estimate(criterion={s.criterion}))
table = result.thresholds(criterion={s.criterion})
"""

    def _build(self) -> tuple[Sequence[ipywidgets.Widget], Mapping[str, ipywidgets.Widget], Sequence[Display]]:
        self._stage = Stage([style.PROTOTYPE], self._setter("view"))
        images, verdict, sheet, curve, toy_figure = (
            Gallery(),
            Gallery(),
            Gallery(shown.SHEET_VIEWS),
            LiveFigure(),
            LiveFigure(),
        )
        made = self._controls = self._build_controls()
        self._checklist = Checklist(lambda name: self._attempt(self._toggle, name))
        upload = Upload(
            "Upload meshes…",
            ",".join(f".{kind}" for kind in mesh_files.FORMATS),
            MAX_UPLOAD,
            lambda files: self._attempt(self._take_files, files),
            lambda error: self._show_error(ValueError(f"{error} {_LARGER_FILES}")),
        )
        heading = ipywidgets.Label("The observer's posterior, and each object's best stored view").add_class(
            "wb-heading"
        )
        new_noise = controls.button(
            "New noise", "Draw new views and noise", lambda: self._setter("seed")(self.seed + 1)
        )
        side = [
            controls.box("wb-night", controls.box("wb-strip", self._stage, images), heading, verdict),
            controls.box(
                "wb-controls",
                controls.box("wb-row", made["objects"], made["shown"], new_noise),
                *(made[name] for name in ("contrast", "noise_sd", "views")),
            ),
        ]
        curve_controls = made["criterion"], made["test_sets"], controls.box("wb-row", made["max_views"], made["focus"])
        object_controls = controls.box("wb-row", upload, made["view_range"], made["silhouette"])
        pages = {
            shown.CURVE: controls.box("wb-page", curve, *curve_controls),
            shown.OBJECTS: controls.box("wb-page", self._checklist, object_controls, sheet),
            shown.TOY: controls.box("wb-page", toy_figure, made["toy_views"]),
        }
        return side, pages, shown.displays(images, verdict, curve, sheet, toy_figure)

    def _build_controls(self) -> dict[str, Any]:
        sliders: dict[str, tuple[Any, ...]] = {
            "contrast": (
                "Contrast a",
                "The luminance of white above the background, where the screen's white is 1",
                0.003,
                0.3,
                True,
            ),
            "noise_sd": ("Noise σ", "Standard deviation of each pixel's luminance", 0.01, 0.3, True),
            "views": (
                f"Stored views (≤ {LIVE_VIEWS:,})",
                "Of each object, for this one trial. The curve goes further",
                1,
                LIVE_VIEWS,
                True,
            ),
            "criterion": (
                "Criterion (share right)",
                "The proportion correct at which thresholds are read",
                0.4,
                0.98,
                False,
            ),
            "test_sets": (
                "Test sets",
                "Each shows 8 views of every object. More give VX a smaller error",
                2,
                32,
                False,
            ),
            "toy_views": ("Stored views", "Of each object's 50", 1, toy.VIEWS, False),
        }
        made: dict[str, Any] = {name: Dial(*how).slider(self._setter(name)) for name, how in sliders.items()}
        for name, label, tooltip in [
            ("objects", "Set", "The objects to tell apart. Mix them, or upload your own, in the Objects tab"),
            ("shown", "Show", "The object on the stage"),
            ("max_views", "", "Where the curve ends"),
            ("focus", "", "Vary one object's views alone, for its own VX in this context"),
            ("view_range", "", "The rotations that views are drawn from"),
        ]:
            made[name] = Choice(label, tooltip, {}, self._setter(name))
        made["silhouette"] = controls.checkbox(
            "Silhouettes", "Draw the objects in plain white", self._setter("silhouette")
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
        }
        for name, control in self._controls.items():
            control.offer(*offered[name]) if name in offered else control.show(getattr(new, name))

    def _toggle(self, name: str) -> None:
        names = self._settings.names
        chosen = [each for each in names if each != name] if name in names else [*names, name]
        self.update(objects=[self._own.get(each, each) for each in chosen])

    def _take_files(self, files: Sequence[tuple[str, bytes]]) -> None:
        """Two or more files are the new objects, and one joins those that are there."""
        if len(files) > MOST_OBJECTS:
            raise ValueError(f"The lab holds up to {MOST_OBJECTS} objects. For more, use wb.view_complexity.")
        budget = mesh_files.triangle_budget(self._settings.design.settings.camera.size)
        shapes = [mesh_files.read_shape(Path(name), content, budget) for name, content in files]
        kept = (
            [self._own.get(name, name) for name in self._settings.names if name != files[0][0]]
            if len(files) == 1
            else []
        )
        self.update(objects=[*mesh_files.scaled([shape.mesh for shape in shapes]), *kept])
        alone = "One file fills the image by itself. Upload files together to keep their sizes in proportion."
        self._footer.notice = " ".join(filter(None, [*(shape.note for shape in shapes), alone if kept else ""]))
