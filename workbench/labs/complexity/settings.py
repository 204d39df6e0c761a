"""Everything that a `ComplexityLab` shows follows from these settings."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from workbench import checks
from workbench.complexity import toy
from workbench.complexity.design import Design
from workbench.complexity.live import LIVE_VIEWS
from workbench.complexity.results import check_criterion, least_criterion
from workbench.complexity.settings import CRITERION, Settings
from workbench.labs.complexity.cast import MOST_OBJECTS, Cast, GivenObjects, Placing
from workbench.labs.framework.settings import Changes, LabSettings
from workbench.numerics.rotations import Matrix, as_matrix, one_rotation, seen_from
from workbench.parameters import Parameter, borrowed, derived, parameter
from workbench.rendering.camera import Camera
from workbench.rendering.mesh_files import UP_AXES
from workbench.wires.views import angle_to_nearest

_OPENING_VIEW = as_matrix(seen_from([35], [25])[0] @ seen_from([0], [-90])[0])
_FRONT = seen_from([25], [5])[0]
_LEAST_CRITERION = 0.4
_EQUAL_SIZE = Parameter("Equal sizes", "Scale each of your files to fill the image, whatever its unit.", is_flag=True)
_UP = Parameter(
    "Up axis",
    "The axis that points up in your files; scans and CAD parts often have z.",
    options={f"Files: {axis.replace('-', '−')} up": axis for axis in UP_AXES},
)


@dataclass(frozen=True)
class ComplexitySettings(LabSettings):
    """The objects, the one trial on the stage, and the experiment behind the curve."""

    cast: Cast = field(default_factory=lambda: Cast.of("geometric", Placing()))
    shown: int = parameter(0, "Show", "The object on the stage, by its position.", limits=(0, MOST_OBJECTS - 1))
    view: Matrix = parameter(_OPENING_VIEW, "View", "Its rotation, as a 3×3 matrix.", check=one_rotation)
    contrast: float = parameter(
        0.03,
        "Contrast a",
        "The luminance of white above the background in the one trial, where the screen's white is 1.",
        limits=(0.0, 1.0),
        slider=(0.003, 0.3),
        log=True,
    )
    noise_sd: float = parameter(
        0.1,
        "Noise σ",
        "Standard deviation of each pixel's luminance in that trial.",
        limits=(1e-6, 10.0),
        slider=(0.01, 0.3),
        log=True,
    )
    views: int = parameter(
        256,
        f"Stored views (≤ {LIVE_VIEWS:,})",
        "Of each object, for this one trial; the curve goes further.",
        limits=(1, LIVE_VIEWS),
        slider=(1, LIVE_VIEWS),
        log=True,
    )
    criterion: float = parameter(
        CRITERION,
        "Criterion (share right)",
        "The proportion correct at which thresholds are read. It must be above chance, and below 1.",
        check=checks.number,
        slider=(_LEAST_CRITERION, 0.98),
    )
    max_views: int = borrowed(Settings, "max_views")
    method: str = borrowed(Settings, "method")
    test_sets: int | None = borrowed(Settings, "test_sets")
    trials: int | None = borrowed(Settings, "trials")
    view_range: str = borrowed(Settings, "view_range")
    silhouette: bool = parameter(False, "Silhouettes", "Draw the objects in plain white.")
    focus: int | None = borrowed(Settings, "focus")
    toy_views: int = parameter(
        4, "Stored views", "Of each object's 50, in the toy.", limits=(1, toy.VIEWS), slider=(1, toy.VIEWS)
    )
    seed: int = borrowed(Settings, "seed")

    @derived(
        Parameter(
            "Set",
            "The objects to tell apart, which you can mix or upload in the Objects tab. Give a set's name, or 2 to 8 "
            "objects: their names, mesh files, or meshes from `load_objects`.",
        )
    )
    def objects(self) -> GivenObjects:
        return self.cast.given

    @derived(_EQUAL_SIZE)
    def equal_size(self) -> bool:
        return self.cast.placing.equal_size

    @derived(_UP)
    def up(self) -> str:
        return self.cast.placing.up

    @property
    def names(self) -> tuple[str, ...]:
        """Of the objects."""
        return self.cast.objects.names

    @property
    def design(self) -> Design:
        """The experiment behind the threshold curve."""
        settings = Settings(
            max_views=self.max_views,
            trials=self.trials,
            seed=self.seed,
            test_sets=self.test_sets,
            view_range=self.view_range,
            camera=Camera(silhouette=self.silhouette),
            focus=self.focus,
            method=self.method,
        )
        return Design(self.cast.objects, settings)

    @property
    def live_design(self) -> Design:
        """The same objects and views, without what only the curve depends on."""
        camera = Camera(silhouette=self.silhouette)
        return Design(self.cast.objects, Settings(seed=self.seed, view_range=self.view_range, camera=camera))

    @property
    def degrees_from_stored(self) -> float:
        """How far the view on the stage is from the nearest that the one trial's observer has stored."""
        return angle_to_nearest(np.array(self.view), self.live_design.views(self.shown, 0, self.views))

    @property
    def least_criterion(self) -> float:
        """Where its slider starts."""
        return max(_LEAST_CRITERION, least_criterion(len(self.names)))

    def changed(self, changes: Changes) -> Self:
        """What depends on the objects follows them, unless it is given."""
        given = dict(changes)
        placing = Placing(
            checks.flag("equal_size", given.pop("equal_size", self.equal_size)),
            checks.choice("up axis", given.pop("up", self.up), UP_AXES),
        )
        if "objects" in given:
            given = self._implied_by(Cast.of(given.pop("objects"), placing)) | given
        else:
            given["cast"] = self.cast.placed(placing)
        new = super().changed(given)
        checks.integer("shown", new.shown, 0, len(new.design.objects) - 1)
        if "criterion" not in given and new.criterion <= 1 / len(new.names):
            new = replace(new, criterion=new.least_criterion)
        check_criterion(new.criterion, len(new.names))
        return new if "view" in given else replace(new, view=self._view_for(new))

    def _implied_by(self, cast: Cast) -> dict[str, object]:
        """The object on the stage and the one in focus stay, if they are still there."""
        places = {name: index for index, name in enumerate(cast.objects.names)}
        implied = {
            "cast": cast,
            "shown": places.get(self.names[self.shown], 0),
            "focus": None if self.focus is None else places.get(self.names[self.focus]),
        }
        # The set of faces is seen from the front and upright, as in the paper, and the other sets from all sides.
        if cast.given == "faces":
            implied["view_range"] = "upright"
        elif isinstance(cast.given, str) and self.cast.set_name == "faces" and self.view_range == "upright":
            implied["view_range"] = "all"
        return implied

    def _view_for(self, new: "ComplexitySettings") -> Matrix:
        """The user's object, or any in a narrow range of views, comes on in a stored view, where it can be named."""
        name = new.names[new.shown]
        arrives = (name, new.view_range) != (self.names[self.shown], self.view_range)
        if not arrives or (new.view_range == "all" and name not in new.cast.own):
            return self.view
        return as_matrix(new.live_design.stored_view_nearest(_FRONT, new.shown, new.views))
