"""One view-complexity experiment: its objects, its views, its noise and its trials."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import trimesh
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation
from scipy.special import ndtri

from workbench import checks
from workbench.numerics import Array
from workbench.numerics.rotations import random_rotations, seen_from
from workbench.parameters import Declared, parameter
from workbench.rendering.camera import EDGE, Camera
from workbench.rendering.raster import tiled_pixels
from workbench.rendering.surfaces import as_surface

PAPER_MAX_VIEWS = 24_576
TEST_VIEWS = 8
"""Of each object, in each test set."""
CHUNK = 1024
"""Views are drawn, and work goes out, in blocks of this many."""
NOISE_STEPS = 32
"""Noise is kept as signed bytes, with this many steps to its standard deviation."""
MAX_OBJECTS = 100
MAX_VIEWS = 10_000_000
MAX_TEST_SETS = 64
MAX_TRIALS = 10_000
MAX_SIZE = 256
_MAX_TRIAL_RECORDS = 1_000_000
_MAX_PROBE_BYTES = 200_000_000
_VIEWS, _NOISE = range(2)


def _checked_camera(_name: str, camera: Camera) -> Camera:
    checks.integer("size", camera.size, 8, MAX_SIZE)
    return camera


def _checked_priors(_name: str, priors: ArrayLike) -> tuple[float, ...]:
    return tuple(checks.positive("Each prior", prior) for prior in np.ravel(priors).tolist())


@dataclass(frozen=True)
class Settings(Declared):
    """Everything but the objects that a result depends on."""

    max_views: int = parameter(
        PAPER_MAX_VIEWS,
        "Most views",
        "Where the curve ends. Tasks have 8, 16, 32 and so on views of each object, up to this.",
        limits=(TEST_VIEWS, MAX_VIEWS),
    )
    trials: int = parameter(600, "Trials", "In each test set.", limits=(2 * TEST_VIEWS, MAX_TRIALS))
    seed: int = parameter(0, "Seed", "Fixes the views and the noise.", limits=(0, math.inf))
    test_sets: int = parameter(
        4,
        "Test sets",
        "Each shows 8 views of every object, and more give VX a smaller error.",
        limits=(2, MAX_TEST_SETS),
        slider=(2, 32),
    )
    view_range: str = parameter(
        "all",
        "Views",
        "The rotations that views are drawn from. The front is +z, and y is up.",
        options={"All rotations": "all", "Front half": "frontal", "Front, upright": "upright"},
    )
    camera: Camera = parameter(Camera(), "Camera", "The images' size and light.", check=_checked_camera)
    priors: tuple[float, ...] | None = parameter(
        None, "Priors", "How often each object is shown. By default, equally.", check=_checked_priors
    )
    focus: int | None = parameter(
        None,
        "Focus",
        "Vary one object's views alone, for its own VX in this context. It is that object's position.",
        limits=(0, MAX_OBJECTS - 1),
    )

    @property
    def sizes(self) -> list[int]:
        """The numbers of views of the f-tasks: 8, 16, 32 and so on, and the largest."""
        return [*(2**k for k in range(3, (int(self.max_views) - 1).bit_length())), int(self.max_views)]

    @property
    def tested_views(self) -> int:
        """The first views of each object, among which the test sets and their smallest tasks lie."""
        return 1 << (TEST_VIEWS * self.test_sets - 1).bit_length()


class Objects:
    """Checked meshes with their names. Two collections are equal if they would give the same images."""

    def __init__(self, meshes: Iterable[trimesh.Trimesh]) -> None:
        given = [meshes] if isinstance(meshes, trimesh.Trimesh | str) else list(meshes)
        names = [str(getattr(mesh, "metadata", {}).get("name") or f"object {i}") for i, mesh in enumerate(given, 1)]
        self.names = tuple(name if names.count(name) == 1 else f"{name} ({i})" for i, name in enumerate(names, 1))
        if len(given) > MAX_OBJECTS:
            raise ValueError(f"There can be at most {MAX_OBJECTS} objects, not {len(given)}.")
        self.surfaces = tuple(as_surface(mesh, name) for mesh, name in zip(given, self.names, strict=True))
        if len(given) < 2:
            raise ValueError("Recognition needs at least two objects to tell apart. Add another.")
        for name, surface in zip(self.names, self.surfaces, strict=True):
            if surface.radius > EDGE:
                raise ValueError(
                    f"{name} reaches {surface.radius:.3g} half image widths from the centre, so some views would clip "
                    "it. Pass the meshes through load_objects, which centres and scales them."
                )
        self.digest = hashlib.sha256(
            b"".join(part.tobytes() for each in self.surfaces for part in each[:2])
        ).hexdigest()

    @property
    def nbytes(self) -> int:
        """About what it takes to send them to another process."""
        return sum(2 * surface.points.nbytes for surface in self.surfaces)

    def __len__(self) -> int:
        return len(self.names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Objects) and (self.digest, self.names) == (other.digest, other.names)

    def __hash__(self) -> int:
        return hash(self.digest)


@dataclass(frozen=True)
class Design:
    """Objects and settings together.

    Test set k shows each object's views 8k to 8k + 7. Its trial t shows entry (t + k) mod 8n of the list
    that goes through the n objects for each of those views in turn, in noise pattern t.
    """

    objects: Objects
    settings: Settings

    def __post_init__(self) -> None:
        settings = self.settings
        count = len(self.objects)
        if settings.trials < TEST_VIEWS * count:
            raise ValueError(
                f"trials must be at least {TEST_VIEWS * count} to show every test view of {count} objects."
            )
        probes = settings.trials + TEST_VIEWS * settings.test_sets * count
        if count * settings.test_sets * settings.trials > _MAX_TRIAL_RECORDS or probes * self.pixels > _MAX_PROBE_BYTES:
            raise ValueError(
                "That would take too much memory. Use fewer trials, test sets or objects, or a smaller size."
            )
        if settings.focus is not None:
            checks.integer("focus", settings.focus, 0, count - 1)
        if self.priors.shape != (count,):
            raise ValueError(f"priors must have one number for each of the {count} objects.")

    @property
    def pixels(self) -> int:
        """The length of a tiled image."""
        return tiled_pixels(self.settings.camera.size)

    @property
    def zero(self) -> int:
        """The background's grey level."""
        return 0

    @cached_property
    def priors(self) -> Array:
        """Each object's probability."""
        weights = np.ones(len(self.objects)) if self.settings.priors is None else np.array(self.settings.priors)
        return weights / weights.sum()

    @cached_property
    def shown(self) -> Array:
        """The entry that each trial shows, (test sets, trials). Its object is the remainder by their number."""
        sets, trials = np.ogrid[: self.settings.test_sets, : self.settings.trials]
        return (sets + trials) % (TEST_VIEWS * len(self.objects))

    def views(self, index: int, start: int, stop: int) -> Array:
        """Some of one object's rotations. They do not depend on how many are asked for."""
        blocks = [
            _drawn(self.settings.view_range, checks.generator(self.settings.seed, _VIEWS, index, block))
            for block in range(start // CHUNK, -(-stop // CHUNK))
        ]
        return np.concatenate(blocks)[start % CHUNK :][: stop - start]

    def stored_view_nearest(self, view: Array, index: int, count: int) -> Array:
        """Of one object's first rotations, the one that is the smallest turn from this."""
        stored = self.views(index, 0, count)
        return stored[np.einsum("ij,kij->k", view, stored).argmax()]

    def images(self, index: int, start: int, stop: int) -> Array:
        """Those views' tiled images."""
        return next(self.blocks(index, start, stop, stop - start))

    def blocks(self, index: int, start: int, stop: int, length: int) -> Iterator[Array]:
        """The same, so many at a time."""
        views = self.views(index, start, stop)
        for first in range(0, len(views), length):
            yield self.settings.camera.tiled(self.objects.surfaces[index], views[first : first + length])

    def test_images(self) -> Array:
        """(test sets, entries, pixels)."""
        sets = self.settings.test_sets
        images = np.stack([self.images(index, 0, TEST_VIEWS * sets) for index in range(len(self.objects))], axis=1)
        return images.reshape(sets, -1, self.pixels)

    def noise(self, count: int) -> Array:
        """The first patterns of Gaussian noise, (count, pixels) of int8. As in the paper, they come from a table."""
        rng = checks.generator(self.settings.seed, _NOISE)
        patterns = np.empty((count, self.pixels), np.int8)
        for pattern in patterns:
            _noise_table().take(
                rng.bit_generator.random_raw(self.pixels // 4).view(np.uint16), out=pattern, mode="wrap"
            )
        return patterns

    def obstacle(self) -> str:
        """Why the task has no answer, if two objects look the same from every side or one is never seen."""
        views = self.views(0, 0, TEST_VIEWS)
        camera = self.settings.camera
        names = self.objects.names
        images = [camera.tiled(surface, views).ravel().astype(np.float32) for surface in self.objects.surfaces]
        for second, image in enumerate(images):
            if not image.any():
                return f"{names[second]} is black in its images: it is too small beside the others, or unlit"
            for first in range(second):
                if np.square(image - images[first]).sum() <= 1e-6 * np.square(image).sum():
                    return f"{names[first]} and {names[second]} cannot be told apart"
        return ""


def _drawn(view_range: str, rng: np.random.Generator) -> Array:
    if view_range == "all":
        return random_rotations(CHUNK, rng)
    upright = seen_from(rng.uniform(-90, 90, CHUNK), np.degrees(np.arcsin(rng.uniform(-1, 1, CHUNK))))
    rolls = rng.uniform(0, 2 * np.pi, (CHUNK, 1)) * [0, 0, view_range == "frontal"]
    return Rotation.from_rotvec(rolls).as_matrix() @ upright


@cache
def _noise_table() -> Array:
    return np.rint(NOISE_STEPS * ndtri((np.arange(2**16) + 0.5) / 2**16)).clip(-127, 127).astype(np.int8)
