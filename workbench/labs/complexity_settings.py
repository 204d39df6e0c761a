"""Everything that a `ComplexityLab` shows follows from these settings."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from workbench import checks
from workbench.complexity import toy
from workbench.complexity.design import PAPER_VIEWS, Design, Settings
from workbench.complexity.live import LIVE_VIEWS
from workbench.complexity.results import CRITERION, check_criterion
from workbench.labs.complexity_cast import Cast, Placing
from workbench.numerics import Array
from workbench.numerics.rotations import Matrix, as_matrix, one_rotation, seen_from
from workbench.rendering.camera import Camera
from workbench.rendering.mesh_files import UP_AXES
from workbench.wires.views import angle_to_nearest

_OPENING_VIEW = as_matrix(seen_from([35], [25])[0] @ seen_from([0], [-90])[0])
_FRONT = seen_from([25], [5])[0]
_LEAST_CRITERION = 0.4


@dataclass(frozen=True)
class ComplexitySettings:
    """See `ComplexityLab` for what each one means."""

    cast: Cast = field(default_factory=lambda: Cast.of("geometric", Placing()))
    shown: int = 0
    view: Matrix = _OPENING_VIEW
    contrast: float = 0.03
    noise_sd: float = 0.1
    views: int = 256
    criterion: float = CRITERION
    max_views: int = PAPER_VIEWS
    test_sets: int = 4
    trials: int = 600
    view_range: str = "all"
    silhouette: bool = False
    focus: int | None = None
    toy_views: int = 4
    seed: int = 0

    objects = property(lambda self: self.cast.given)
    equal_size = property(lambda self: self.cast.placing.equal_size)
    up = property(lambda self: self.cast.placing.up)
    names = property(lambda self: self.cast.objects.names)

    @property
    def design(self) -> Design:
        """The experiment behind the threshold curve."""
        camera = Camera(silhouette=self.silhouette)
        settings = Settings(
            self.max_views, self.trials, self.seed, self.test_sets, self.view_range, camera, None, self.focus
        )
        return Design(self.cast.objects, settings)

    @property
    def live_design(self) -> Design:
        """The same objects and views, without what only the curve depends on."""
        return Design(
            self.cast.objects, Settings(seed=self.seed, view_range=self.view_range, camera=self.design.settings.camera)
        )

    @property
    def stored_views(self) -> Array:
        """The rotations that the one trial's observer has stored of the object on the stage."""
        return self.live_design.views(self.shown, 0, self.views)

    @property
    def degrees_from_stored(self) -> float:
        """How far the view on the stage is from the nearest of them."""
        return angle_to_nearest(np.array(self.view), self.stored_views)

    @property
    def least_criterion(self) -> float:
        """A round proportion a little above chance."""
        return max(_LEAST_CRITERION, math.ceil(20 / len(self.names) + 0.5) / 20)

    def changed(self, **changes: Any) -> "ComplexitySettings":
        """The settings with some parameters changed, or an error."""
        placing = Placing(
            checks.flag("equal_size", changes.pop("equal_size", self.equal_size)),
            checks.choice("up axis", changes.pop("up", self.up), UP_AXES),
        )
        if "objects" in changes:
            cast = Cast.of(changes.pop("objects"), placing)
            changes = self._implied_by(cast) | changes
        else:
            changes["cast"] = self.cast.placed(placing)
        if "view" in changes:
            changes["view"] = one_rotation("view", changes["view"])
        new = replace(self, **changes)
        checks.integer("shown", new.shown, 0, len(new.design.objects) - 1)
        checks.number("contrast", new.contrast, 0, 1)
        checks.number("noise_sd", checks.positive("noise_sd", new.noise_sd), 1e-6, 10)
        checks.integer("views", new.views, 1, LIVE_VIEWS)
        checks.integer("toy_views", new.toy_views, 1, toy.VIEWS)
        if "criterion" not in changes and new.criterion <= 1 / len(new.names):
            new = replace(new, criterion=new.least_criterion)
        check_criterion(new.criterion, len(new.names))
        return new if "view" in changes else replace(new, view=self._view_for(new))

    def _implied_by(self, cast: Cast) -> dict[str, Any]:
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
        stored = new.stored_views
        return as_matrix(stored[np.einsum("ij,kij->k", _FRONT, stored).argmax()])
