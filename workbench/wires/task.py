"""The discrimination task: which of two noisy copies is closer to the learned wire?"""

import copy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.numerics.rotations import as_rotations
from workbench.psychophysics.axes import DistractorNoise
from workbench.wires.views import PAPER_VIEWS, project
from workbench.wires.wire import Wire

TARGET_SD = 0.254
NOISE_SDS = (1e-5, 1e5)
MAX_LEARNED_VIEWS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class WireTask:
    """What an observer has learned, and how much noise the target carries.

    On each trial the target and the distractor are the prototype plus independent 3D Gaussian noise
    at every vertex, seen from one view. The distractor has more.

    Parameters
    ----------
    wire
        The prototype.
    target_sd
        The target's noise σ_t, in cm.
    learned_views
        Up to 2,000 rotations, as (k, 3, 3) matrices or a SciPy ``Rotation``. By default, the paper's 11.

    Examples
    --------
    >>> WireTask(Wire.random(seed=1)).templates.shape
    (11, 5, 2)
    """

    wire: Wire
    target_sd: float = TARGET_SD
    learned_views: Any = field(default_factory=lambda: PAPER_VIEWS)

    def __post_init__(self) -> None:
        if not isinstance(self.wire, Wire):
            raise TypeError(f"wire must be a Wire, not {type(self.wire).__name__}. Use Wire(vertices).")
        views = as_rotations("learned_views", self.learned_views)
        checks.integer("The number of learned views", len(views), 1, MAX_LEARNED_VIEWS)
        views.flags.writeable = False
        object.__setattr__(self, "learned_views", views)
        object.__setattr__(self, "target_sd", noise_sd("target_sd", self.target_sd))

    @cached_property
    def templates(self) -> Array:
        """The learned images, (k, n, 2)."""
        images = project(self.wire.vertices, self.learned_views)
        images.flags.writeable = False
        return images

    @property
    def axis(self) -> DistractorNoise:
        """What its thresholds measure."""
        return DistractorNoise(self.target_sd)

    def with_templates(self, images: Array) -> "WireTask":
        """The same task for an observer whose memory holds these images (k, n, 2)."""
        task = copy.copy(self)
        vars(task).pop("_key", None)
        vars(task)["templates"] = images
        return task

    def sd_above_target(self, excess: Any) -> Any:
        """The noise that exceeds the target's by this share of it."""
        return self.target_sd * (1 + excess)

    def check_distractor_sd(self, distractor_sd: float) -> float:
        """Return a distractor noise that is above the target's."""
        if noise_sd("distractor_sd", distractor_sd) <= self.target_sd:
            raise ValueError(
                f"The distractor must be noisier than the target, but distractor_sd is {distractor_sd:.3g} cm "
                f"and target_sd is {self.target_sd:.3g} cm. Raise the first or lower the second."
            )
        return float(distractor_sd)

    def check_stimuli(self, images: Any, dimensions: int = 2) -> Array:
        """Return finite stimuli of shape (..., n, dimensions)."""
        stimuli = checks.finite_array("images", images)
        n = len(self.wire.vertices)
        if stimuli.shape[-2:] != (n, dimensions):
            raise ValueError(
                f"images must have shape (..., {n}, {dimensions}), a row for each of the wire's vertices, "
                f"not {stimuli.shape}."
            )
        return stimuli

    @cached_property
    def _key(self) -> tuple[Any, ...]:
        return self.wire, self.target_sd, self.templates.tobytes(), self.learned_views.tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WireTask) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        own = not np.array_equal(self.learned_views, PAPER_VIEWS)
        views = f", learned_views={self.learned_views.tolist()}" if own else ""
        return f"WireTask({self.wire!r}, target_sd={self.target_sd!r}{views})"


def noise_sd(name: str, value: Any) -> float:
    """Return a standard deviation in cm that double precision can tell from none and from infinity."""
    return checks.number(name, checks.positive(name, value), *NOISE_SDS)


def assumed_sd(sigma: Any) -> float | None:
    """Return an observer's assumed noise, where None stands for the target's."""
    return None if sigma is None else noise_sd("sigma", sigma)


def check_task(task: Any) -> WireTask:
    """Return the argument if it is a task."""
    if not isinstance(task, WireTask):
        raise TypeError(f"task must be a WireTask, not {type(task).__name__}. Use WireTask(wire).")
    return task
