"""The random numbers of a simulation, drawn once and reused at every distractor noise."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, cast

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.numerics import Array
from workbench.numerics.rotations import as_rotations, random_rotations
from workbench.psychophysics.axes import DistractorNoise
from workbench.psychophysics.crossing import Search
from workbench.simulation.asking import preference
from workbench.simulation.observers import is_chooser, offered
from workbench.simulation.protocols import Observer, Views
from workbench.simulation.sources import Batch, Judge, TrialSource
from workbench.simulation.staircases import TYPICAL_BETA
from workbench.wires.noise import NOISE_SDS, TARGET_SD, noise_sd
from workbench.wires.observers import protocol
from workbench.wires.views import CONDITIONS, as_planes
from workbench.wires.wire import SEGMENT_LENGTH

if TYPE_CHECKING:
    from workbench.wires.task import WireTask

_VIEWS, _IMAGE_NOISE, _DEPTH_NOISE, _OBSERVER = range(4)
_TARGET, _DISTRACTOR = range(2)
_FIRST_EXCESS = 0.66
"""A search starts where the distractor's noise exceeds the target's by this share of it."""


class WireSource(TrialSource):
    """The wire task in one view condition, by default novel views."""

    task: "WireTask"

    def __init__(self, task: "WireTask", views: Views) -> None:
        super().__init__(task, "novel" if views is None else views)
        self._pool = _pool_of(task, self.views)

    @cached_property
    def axis(self) -> DistractorNoise:
        return self.task.axis

    @property
    def limits(self) -> tuple[float, float]:
        return NOISE_SDS

    @property
    def first_rung(self) -> float:
        return _FIRST_EXCESS * self.task.target_sd

    @property
    def staircase_range(self) -> tuple[float, float]:
        """At the paper's sizes, −2.5 to 1.5.

        The low end follows the target's noise, which sets the best thresholds, and the high end the wire's size,
        which sets the worst.
        """
        noise = self.task.target_sd / TARGET_SD
        size = round(self.task.wire.segment_length / SEGMENT_LENGTH, 2)
        return -2.5 + 2 * math.log10(noise), 1.5 + 2 * math.log10(max(noise, size))

    @property
    def usual_slope(self) -> float:
        return TYPICAL_BETA

    def check_level(self, level: float) -> float:
        """Return a distractor noise that is above the target's."""
        if noise_sd("distractor_sd", level) <= self.task.target_sd:
            raise ValueError(
                f"The distractor must be noisier than the target, but distractor_sd is {level:.3g} cm "
                f"and target_sd is {self.task.target_sd:.3g} cm. Raise the first or lower the second."
            )
        return float(level)

    def columns(self) -> dict[str, object]:
        return {"kind": self.task.wire.kind, "target_sd": self.task.target_sd}

    def as_seen(self, stimuli: Array, observer: Observer) -> Array:
        return np.array(stimuli[..., : protocol.dimensions(observer)])

    def alternatives(self, observer: Observer) -> int:
        return 2

    def batch(self, count: int, seed: int, number: int = 0) -> "Trials":
        return Trials(self.task, self._pool, count, seed, number)


def _pool_of(task: "WireTask", views: Views) -> Array | None:
    """The rotations that trials are drawn from, or None for all of them."""
    if isinstance(views, str):
        return task.learned_views if checks.choice("views", views, CONDITIONS) == "learned" else None
    return as_rotations("views", cast(ArrayLike, views))


@dataclass(frozen=True, eq=False)
class Trials(Batch):
    """One batch of trials. Stimuli are in the viewer's frame, with 2 coordinates or with depth as well.

    Inside, the trial is the last axis, which is the order that vectorised kernels read.
    """

    task: "WireTask"
    pool: Array | None
    count: int
    seed: int
    number: int = 0

    @cached_property
    def views(self) -> Array:
        """The view of each trial, (count, 3, 3)."""
        rng = self._stream(_VIEWS)
        if self.pool is None:
            return random_rotations(self.count, rng)
        return self.pool[rng.integers(len(self.pool), size=self.count)]

    def targets(self, dimensions: int = 2) -> Array:
        """The targets, (count, n, dimensions)."""
        return self._stimuli(_TARGET, self.task.target_sd, dimensions)

    def distractors(self, distractor_sd: float | Array, dimensions: int = 2) -> Array:
        """The distractors at one noise, or at one for each trial."""
        return self._stimuli(_DISTRACTOR, distractor_sd, dimensions)

    def pair(self, trial: int, distractor_sd: float, dimensions: int = 2) -> Array:
        """The target and distractor of one trial, (2, n, dimensions)."""
        sds = np.array([self.task.target_sd, distractor_sd])[:, None, None]
        return (self._posed[:dimensions, :, trial] + sds * self._noise(dimensions)[..., trial]).mT

    def in_order(self, distractor_sd: float, dimensions: int) -> tuple[Array, Array]:
        """Each trial's two stimuli as they are shown, (count, 2, n, dimensions), and which is the target."""
        targets = self.targets(dimensions)
        distractors = self.distractors(distractor_sd, dimensions)
        is_first = self._target_first[:, None, None]
        by_side = np.array([np.where(is_first, targets, distractors), np.where(is_first, distractors, targets)])
        return by_side.swapaxes(0, 1), self._answers

    def pieces(self, level: float, observer: Observer) -> Iterator[tuple[Array, Array]]:
        yield self.in_order(level, protocol.dimensions(observer))

    def one(self, index: int, level: float, observer: Observer, alternatives: int) -> tuple[Array, Array]:
        pair = self.pair(index, level, protocol.dimensions(observer))
        shown = pair if self._target_first[index] else pair[::-1]
        return np.ascontiguousarray(shown[None]), self._answers[index : index + 1]

    def observer_rng(self) -> np.random.Generator:
        rng = self._stream(_OBSERVER)
        rng.random(self.count)  # These put the targets on their sides.
        return rng

    def judge(self, observer: Observer) -> Judge:
        """An observer that only scores need not score the targets again at each noise."""
        if faster := offered(observer, "judge"):
            return faster(self)
        if is_chooser(observer):
            return super().judge(observer)
        dimensions = protocol.dimensions(observer)
        of_targets = protocol.scores(self.task, observer, self.targets(dimensions))

        def count_right(distractor_sd: float) -> float:
            of_distractors = protocol.scores(self.task, observer, self.distractors(distractor_sd, dimensions))
            return float(self.count + preference(of_targets, of_distractors).sum()) / 2

        return count_right

    def searched(self, observers: Sequence[Observer], search: Search, floor: float) -> Iterator[Array]:
        if faster := offered(observers[0], "search_curves"):
            return faster(observers, self, search)
        return super().searched(observers, search, floor)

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
    def _target_first(self) -> Array:
        return self._stream(_OBSERVER).random(self.count) < 0.5

    @cached_property
    def _answers(self) -> Array:
        return np.where(self._target_first, 0, 1)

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
        return checks.generator(self.seed, self.number, purpose)
