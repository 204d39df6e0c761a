"""One view-complexity experiment: its objects, its views, its noise and its trials."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from workbench import checks
from workbench.complexity.settings import MAX_OBJECTS, MAX_TEST_SETS, TEST_VIEWS, Settings
from workbench.numerics import Array
from workbench.numerics.lanes import padded
from workbench.numerics.rotations import random_rotations, seen_from
from workbench.numerics.white_noise import Noise, white_noise
from workbench.rendering.camera import EDGE
from workbench.rendering.raster import tiled_pixels
from workbench.rendering.surfaces import as_surface, name_of

CHUNK = 1024
"""Views are drawn, and work goes out, in blocks of this many."""
PAPER_TRIALS = 600
_MAX_TRIAL_RECORDS = 1_000_000
_MAX_PROBE_BYTES = 120_000_000
_SETS_IN_A_ROUND = 8
_MOST_OBJECTS_IN_FULL_ROUNDS = 8
"""More have half as many test sets, each of which is larger."""
_FEWEST_TRIALS = 384
_STRIDE = 128
_STREAMS = VIEWS, NOISE, ORDER = range(3)


class Objects:
    """Checked meshes with their names. Two collections are equal if they would give the same images."""

    def __init__(self, meshes: Iterable[trimesh.Trimesh]) -> None:
        given = list(meshes)
        names = [name_of(mesh, number) for number, mesh in enumerate(given, 1)]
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
        shapes = b"".join(surface.points.tobytes() + surface.normals.tobytes() for surface in self.surfaces)
        self.digest = hashlib.sha256(shapes).hexdigest()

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
    """One round of an experiment. Each round has its own views and noise.

    Test set k shows each object's 8 views from k × `stride` on. Its trial t shows entry (t + k) mod 8n of the list
    that goes through the n objects for each of those views in turn. Every trial has its own noise.
    """

    objects: Objects
    settings: Settings
    round: int = 0

    def __post_init__(self) -> None:
        settings = self.settings
        count = len(self.objects)
        if self.trials < TEST_VIEWS * count:
            raise ValueError(
                f"trials must be at least {TEST_VIEWS * count} to show every test view of {count} objects."
            )
        test_bytes = TEST_VIEWS * self.sets * count * self.pixels
        if count * self.sets * self.trials > _MAX_TRIAL_RECORDS or test_bytes > _MAX_PROBE_BYTES:
            raise ValueError(
                "That would take too much memory. Use fewer trials, test sets or objects, or a smaller size."
            )
        if settings.focus is not None:
            checks.integer("focus", settings.focus, 0, count - 1)
        if self.priors.shape != (count,):
            raise ValueError(f"priors must have one number for each of the {count} objects.")

    @property
    def trials(self) -> int:
        """In each test set."""
        entries = TEST_VIEWS * len(self.objects)
        fewest = PAPER_TRIALS if self.settings.fixed_sets else _FEWEST_TRIALS
        return self.settings.trials or -(-fewest // entries) * entries

    @property
    def full_round(self) -> int:
        """The most test sets that a round of the pooled method has."""
        return _SETS_IN_A_ROUND if len(self.objects) <= _MOST_OBJECTS_IN_FULL_ROUNDS else _SETS_IN_A_ROUND // 2

    @property
    def rounds(self) -> list[int]:
        """The number of test sets in each round that there may be."""
        most = self.settings.fixed_sets or MAX_TEST_SETS
        full = self.full_round if self.settings.is_pooled else most
        return [min(full, most - done) for done in range(0, most, full)]

    @property
    def sets(self) -> int:
        """The test sets of this round."""
        return self.rounds[self.round]

    @property
    def stride(self) -> int:
        """Up to this size, no two test sets' tasks share a view. The luck of a shared one is not in their spread."""
        return _STRIDE if self.settings.is_pooled else TEST_VIEWS

    @property
    def starts(self) -> Array:
        """The first view of each test set."""
        return self.stride * np.arange(self.sets)

    @property
    def tested_views(self) -> int:
        """The first views of each object, among which the test sets and their smallest tasks lie."""
        return 1 << (self.stride * self.sets - 1).bit_length()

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
        sets, trials = np.ogrid[: self.sets, : self.trials]
        return (sets + trials) % (TEST_VIEWS * len(self.objects))

    def generator(self, stream: int, *keys: int) -> np.random.Generator:
        """The random numbers for one purpose in this round."""
        return checks.generator(self.settings.seed, len(_STREAMS) * self.round + stream, *keys)

    def views(self, index: int, start: int, stop: int) -> Array:
        """Some of one object's rotations. They do not depend on how many are asked for."""
        blocks = [
            _drawn(self.settings.view_range, self.generator(VIEWS, index, block))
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
            yield self._seen(index, views[first : first + length])

    def test_images(self) -> Array:
        """(test sets, entries, pixels)."""
        objects = range(len(self.objects))
        images = [[self.images(index, start, start + TEST_VIEWS) for index in objects] for start in self.starts]
        return np.array(images).swapaxes(1, 2).reshape(self.sets, -1, self.pixels)

    def white_noise(self) -> Noise:
        """A pattern for each trial, with each test set's padded to whole lanes."""
        return white_noise(self.sets * padded(self.trials), self.pixels, self.generator(NOISE))

    def obstacle(self) -> str:
        """Why the task has no answer, if two objects look the same from every side or one is never seen."""
        views = self.views(0, 0, TEST_VIEWS)
        names = self.objects.names
        images = [self._seen(index, views).ravel() - np.float32(self.zero) for index in range(len(names))]
        for second, image in enumerate(images):
            if not image.any():
                return f"{names[second]} is black in its images: it is too small beside the others, or unlit"
            for first in range(second):
                if np.square(image - images[first]).sum() <= 1e-6 * np.square(image).sum():
                    return f"{names[first]} and {names[second]} cannot be told apart"
        return ""

    def _seen(self, index: int, views: Array) -> Array:
        return self.settings.camera.tiled(self.objects.surfaces[index], views)


def _drawn(view_range: str, rng: np.random.Generator) -> Array:
    if view_range == "all":
        return random_rotations(CHUNK, rng)
    upright = seen_from(rng.uniform(-90, 90, CHUNK), np.degrees(np.arcsin(rng.uniform(-1, 1, CHUNK))))
    rolls = rng.uniform(0, 2 * np.pi, (CHUNK, 1)) * [0, 0, view_range == "frontal"]
    return Rotation.from_rotvec(rolls).as_matrix() @ upright
