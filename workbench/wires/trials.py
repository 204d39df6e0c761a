"""The random numbers of a simulation, drawn once and reused at every distractor noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.numerics.rotations import as_rotations, random_rotations
from workbench.wires.task import WireTask
from workbench.wires.views import CONDITIONS, as_planes

BATCH = 6000
"""Trials held in memory at once. It fixes which numbers a seed gives, and holds whole runs of 120."""
MAX_TRIALS = 100_000_000

_VIEWS, _IMAGE_NOISE, _DEPTH_NOISE, _OBSERVER = range(4)


def check_views(task: WireTask, views: Any) -> Array | None:
    """The rotations that trials are drawn from, or None for all of them."""
    if isinstance(views, str):
        return task.learned_views if checks.choice("views", views, CONDITIONS) == "learned" else None
    return as_rotations("views", views)


@dataclass(frozen=True, eq=False)
class Trials:
    """One batch of trials. Stimuli are in the viewer's frame, with 2 coordinates or with depth as well.

    Inside, the trial is the last axis, which is the order that vectorised kernels read.
    """

    task: WireTask
    pool: Array | None
    count: int
    seed: int
    batch: int = 0

    @cached_property
    def views(self) -> Array:
        """The view of each trial, (count, 3, 3)."""
        rng = self._stream(_VIEWS)
        if self.pool is None:
            return random_rotations(self.count, rng)
        return self.pool[rng.integers(len(self.pool), size=self.count)]

    def targets(self, dimensions: int = 2) -> Array:
        """The targets, (count, n, dimensions)."""
        return self._stimuli(0, self.task.target_sd, dimensions)

    def distractors(self, distractor_sd: float | Array, dimensions: int = 2) -> Array:
        """The distractors at one noise, or at one for each trial."""
        return self._stimuli(1, distractor_sd, dimensions)

    def pair(self, trial: int, distractor_sd: float, dimensions: int = 2) -> Array:
        """The target and distractor of one trial, (2, n, dimensions)."""
        sds = np.array([self.task.target_sd, distractor_sd])[:, None, None]
        return (self._posed[:dimensions, :, trial] + sds * self._noise(dimensions)[..., trial]).mT

    def observer_rng(self) -> np.random.Generator:
        """A generator for the observer's own randomness, which starts afresh at every call."""
        return self._stream(_OBSERVER)

    def planes(self, dtype: type) -> Array:
        """Noiseless images, the target's unit noise and the distractor's, each as planes."""
        if dtype not in self._planes:
            parts = (self._posed[:2], *self._image_noise)
            self._planes[dtype] = np.array([as_planes(part.T, dtype) for part in parts])
        return self._planes[dtype]

    @cached_property
    def _planes(self) -> dict[type, Array]:
        return {}

    @cached_property
    def _posed(self) -> Array:
        return self.task.wire.vertices @ np.ascontiguousarray(self.views.transpose(1, 2, 0))

    @cached_property
    def _image_noise(self) -> Array:
        return self._stream(_IMAGE_NOISE).standard_normal((2, 2, len(self.task.wire.vertices), self.count))

    @cached_property
    def _solid_noise(self) -> Array:
        depth = self._stream(_DEPTH_NOISE).standard_normal(self._image_noise[:, :1].shape)
        return np.concatenate([self._image_noise, depth], axis=1)

    def _noise(self, dimensions: int) -> Array:
        return self._image_noise if dimensions == 2 else self._solid_noise

    def _stimuli(self, which: int, sd: float | Array, dimensions: int) -> Array:
        return np.ascontiguousarray((self._posed[:dimensions] + sd * self._noise(dimensions)[which]).T)

    def _stream(self, purpose: int) -> np.random.Generator:
        return checks.generator(self.seed, self.batch, purpose)


class TrialSet:
    """Any number of trials in batches. The first is kept, and the rest are drawn again when needed."""

    def __init__(self, task: WireTask, views: Any, count: int, seed: int) -> None:
        self.task = task
        self.count = checks.integer("trials", count, 1, MAX_TRIALS)
        self.first = Trials(task, check_views(task, views), min(count, BATCH), checks.integer("seed", seed, 0))

    def batches(self) -> Iterator[Trials]:
        """Each batch in turn."""
        yield self.first
        for batch, start in enumerate(range(BATCH, self.count, BATCH), 1):
            yield Trials(self.task, self.first.pool, min(BATCH, self.count - start), self.first.seed, batch)
