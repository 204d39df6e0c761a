"""Everything that a `ComplexityLab` shows follows from these settings."""

import os
from dataclasses import dataclass, field, replace
from typing import Any

import trimesh

from workbench import checks
from workbench.complexity import toy
from workbench.complexity.design import PAPER_VIEWS, Design, Objects, Settings
from workbench.complexity.live import LIVE_VIEWS
from workbench.complexity.object_sets import RECIPES, SETS, named_object, object_set
from workbench.complexity.results import CRITERION, check_criterion
from workbench.numerics.rotations import Matrix, as_matrix, one_rotation, seen_from
from workbench.rendering.camera import Camera
from workbench.rendering.mesh_files import load_objects

MOST_OBJECTS = 8
_OPENING_VIEW = as_matrix(seen_from([35], [25])[0] @ seen_from([0], [-90])[0])


@dataclass(frozen=True, eq=False)
class Cast:
    """The objects in the lab, as they were asked for, as meshes, and ready to render."""

    given: Any
    meshes: tuple[trimesh.Trimesh, ...]
    objects: Objects

    @classmethod
    def of(cls, given: Any) -> "Cast":
        """From a set's name, or from a list of objects' names, meshes and files."""
        if isinstance(given, str) and not os.path.splitext(given)[1]:
            meshes = object_set(given)
        else:
            given = tuple([given] if isinstance(given, str | os.PathLike | trimesh.Trimesh) else given)
            checks.integer("The number of objects in the lab", len(given), 0, MOST_OBJECTS)
            files = [each for each in given if isinstance(each, str | os.PathLike) and os.path.splitext(each)[1]]
            loaded = dict(zip(files, load_objects(files), strict=True)) if files else {}
            meshes = [
                loaded.get(each) or named_object(str(each)) if isinstance(each, str | os.PathLike) else each
                for each in given
            ]
        return cls(given, tuple(meshes), Objects(meshes))

    @property
    def set_name(self) -> str:
        """The built-in set that it is, if any."""
        return next((name for name, members in SETS.items() if self.given in (name, members)), "")

    @property
    def own(self) -> dict[str, trimesh.Trimesh]:
        """The objects that are the user's, by name."""
        given = () if self.set_name else zip(self.objects.names, self.given, self.meshes, strict=True)
        return {name: mesh for name, each, mesh in given if not (isinstance(each, str) and each in RECIPES)}


@dataclass(frozen=True)
class ComplexitySettings:
    """See `ComplexityLab` for what each one means."""

    cast: Cast = field(default_factory=lambda: Cast.of("geometric"))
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

    def changed(self, **changes: Any) -> "ComplexitySettings":
        """The settings with some parameters changed, or an error."""
        if "objects" in changes:
            cast = Cast.of(changes.pop("objects"))
            changes = {"cast": cast, "shown": 0, "focus": None} | changes
            # Faces are seen from the front and upright, as in the paper, unless told otherwise.
            if "faces" in (cast.set_name, self.cast.set_name):
                facing = (
                    {"view_range": "upright", "view": seen_from([25], [5])}
                    if cast.set_name == "faces"
                    else {"view_range": "all"}
                )
                changes = facing | changes
        if "view" in changes:
            changes["view"] = one_rotation("view", changes["view"])
        new = replace(self, **changes)
        checks.integer("shown", new.shown, 0, len(new.design.objects) - 1)
        checks.number("contrast", new.contrast, 0, 1)
        checks.number("noise_sd", checks.positive("noise_sd", new.noise_sd), 1e-6, 10)
        checks.integer("views", new.views, 1, LIVE_VIEWS)
        checks.integer("toy_views", new.toy_views, 1, toy.VIEWS)
        check_criterion(new.criterion, len(new.names))
        return new
