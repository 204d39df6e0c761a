"""The discrimination task: which of two noisy copies is closer to the learned wire?"""

import copy
import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.numerics import Array
from workbench.numerics.rotations import as_rotations
from workbench.parameters import Declared, parameter, required
from workbench.psychophysics.axes import DistractorNoise
from workbench.simulation.protocols import Views
from workbench.simulation.sources import LADDER_RATIO
from workbench.wires.noise import TARGET_SD, noise_sd
from workbench.wires.trials import WireSource
from workbench.wires.views import CONDITIONS, PAPER_VIEWS, project
from workbench.wires.wire import Wire

if TYPE_CHECKING:
    from workbench.wires.inquiry import WireInquiry

MAX_LEARNED_VIEWS = 2000
_LOWEST_RUNG = -45
_MOST_RADII = 100


def _checked_wire(name: str, wire: object) -> Wire:
    if not isinstance(wire, Wire):
        raise TypeError(f"{name} must be a Wire, not {type(wire).__name__}. Use Wire(vertices).")
    return wire


def _checked_views(name: str, given: ArrayLike) -> Array:
    views = as_rotations(name, given)
    checks.integer("The number of learned views", len(views), 1, MAX_LEARNED_VIEWS)
    views.flags.writeable = False
    return views


@dataclass(frozen=True, eq=False, repr=False)
class WireTask(Declared):
    """What an observer has learned, and how much noise the target carries.

    On each trial the target and the distractor are the prototype plus independent 3D Gaussian noise
    at every vertex, seen from one view. The distractor has more, and its noise σ_d in cm is the task's level.

    Examples
    --------
    >>> WireTask(Wire.random(seed=1)).templates.shape
    (11, 5, 2)
    """

    wire: Wire = required("Object", "The prototype.", check=_checked_wire)
    target_sd: float = parameter(
        TARGET_SD,
        "Target noise σₜ (cm)",
        "Standard deviation of the noise on the target's vertices. In cm.",
        check=noise_sd,
        slider=(0.02, 3.0),
        log=True,
    )
    learned_views: Array = parameter(
        PAPER_VIEWS,
        "Learned views",
        "Up to 2,000 rotations, as (k, 3, 3) matrices or a SciPy ``Rotation``. By default, the paper's 11.",
        check=_checked_views,
    )

    two_intervals: ClassVar[bool] = True
    view_conditions: ClassVar[tuple[str, ...]] = CONDITIONS

    @cached_property
    def templates(self) -> Array:
        """The learned images, (k, n, 2)."""
        images = project(self.wire.vertices, self.learned_views)
        images.flags.writeable = False
        return images

    @property
    def levels(self) -> tuple[float, float]:
        """The distractor noises that are searched: from 0.2% over the target's to 100 times the wire's radius."""
        highest_excess = _MOST_RADII * max(1, self.wire.radius / self.target_sd)
        highest_rung = math.ceil(math.log(highest_excess, LADDER_RATIO))
        low, high = (self.target_sd * (1 + LADDER_RATIO**rung) for rung in (_LOWEST_RUNG, highest_rung))
        return low, high

    @property
    def axis(self) -> DistractorNoise:
        """What its thresholds measure."""
        return DistractorNoise(self.target_sd)

    def trials(self, level: float, count: int, rng: np.random.Generator, views: Views = None) -> tuple[Array, Array]:
        """Draw some trials.

        Parameters
        ----------
        level
            The distractor's noise, in cm.
        count
            How many.
        rng
            The same state gives the same views, sides and unit noise at every level.
        views
            As in `threshold`.

        Returns
        -------
        stimuli, answers
            The two images of each trial, (count, 2, n, 2), and which is the target, 0 or 1.
        """
        source = WireSource(self, views)
        batch = source.batch(checks.integer("count", count, 1), seed=int(rng.integers(2**63)))
        return batch.in_order(source.check_level(level), dimensions=2)

    def signal(self, level: float) -> float:
        """What efficiency is a ratio of.

        Parameters
        ----------
        level
            The distractor's noise, in cm.

        Returns
        -------
        float
            σ_d² − σ_t², in cm².
        """
        return self.axis.signal(level)

    def trial_source(self, views: Views) -> WireSource:
        """The simulator's faster route, which draws the random numbers once for all levels.

        Parameters
        ----------
        views
            As in `threshold`.

        Returns
        -------
        WireSource
            The task in that condition.
        """
        return WireSource(self, views)

    def with_templates(self, images: Array) -> "WireTask":
        """The same task for an observer with another memory.

        Parameters
        ----------
        images
            What it has stored, (k, n, 2) in cm.

        Returns
        -------
        WireTask
            A copy with these as its `templates`.
        """
        task = copy.copy(self)
        vars(task).pop("_key", None)
        vars(task)["templates"] = images
        return task

    def check_stimuli(self, images: ArrayLike, dimensions: int = 2) -> Array:
        """Refuse what could not be this wire's stimuli.

        Parameters
        ----------
        images
            What an observer was given.
        dimensions
            2, or 3 for one that sees depth.

        Returns
        -------
        numpy.ndarray
            Finite floats of shape (..., n, dimensions).
        """
        stimuli = checks.finite_array("images", images)
        n = len(self.wire.vertices)
        if stimuli.shape[-2:] != (n, dimensions):
            raise ValueError(
                f"images must have shape (..., {n}, {dimensions}), a row for each of the wire's vertices, "
                f"not {stimuli.shape}."
            )
        return stimuli

    def _inquiry(self) -> "WireInquiry":
        from workbench.wires.inquiry import WireInquiry  # It needs the observers, which need this module.

        return WireInquiry(self)

    @cached_property
    def _key(self) -> tuple[Wire, float, bytes, bytes]:
        return self.wire, self.target_sd, self.templates.tobytes(), self.learned_views.tobytes()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WireTask) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        is_own = not np.array_equal(self.learned_views, PAPER_VIEWS)
        views = f", learned_views={self.learned_views.tolist()}" if is_own else ""
        return f"WireTask({self.wire!r}, target_sd={self.target_sd!r}{views})"
