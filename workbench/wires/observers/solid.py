"""The ideal observers that know the wire in 3D (Kersten 1999, section 3)."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation
from scipy.special import expit

from workbench.numerics import Array, kernel
from workbench.numerics.lanes import LANES, full, load, total
from workbench.numerics.special import exp, i0e
from workbench.parameters import Declared
from workbench.wires.noise import assumed_noise
from workbench.wires.observers.matching import energies, in_blocks
from workbench.wires.observers.protocol import Explanation
from workbench.wires.observers.sphere_integral import EXACT, ROUGH, Accuracy, integrate_views
from workbench.wires.task import WireTask
from workbench.wires.views import both_orders, in_plane_turn, project, turned


@dataclass(frozen=True)
class _KnowsTheWire(Declared):
    sigma: float | None = assumed_noise()

    uses_templates: ClassVar[bool] = False
    usual_trials: ClassVar[int] = 3000
    """For a class's analysis, fewer than other models get, since each trial costs it fifty times as much."""


@dataclass(frozen=True)
class Ideal3D2D(_KnowsTheWire):
    """The ideal observer of the images: it knows the 3D wire, and integrates over every view of it.

    The score is the 2D/2D likelihood averaged over the viewing sphere and both orders, to 1e-3 in the log.
    """

    title: ClassVar[str] = "3D/2D ideal"
    score_name: ClassVar[str] = "log likelihood"
    family: ClassVar[str] = "3D"
    _accuracy: ClassVar[Accuracy] = EXACT

    def allowing_for(self, task: WireTask, internal_sd: float) -> "Ideal3D2D":
        """The observer of a person who knows that she has this much noise of her own."""
        return Rough3D2D(self.sigma or math.hypot(task.target_sd, internal_sd))

    def score(self, task: WireTask, images: ArrayLike) -> Array:
        """The log likelihood of images: (..., n, 2) to (...)."""
        vertices = task.wire.vertices
        sigma = self.sigma or task.target_sd
        return in_blocks(
            lambda block: integrate_views(vertices, block, sigma, self._accuracy)[0], 2, task.check_stimuli(images)
        )

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """The most probable view."""
        vertices = task.wire.vertices
        _, directions = integrate_views(vertices, task.check_stimuli(image)[None], self.sigma or task.target_sd)
        view = Rotation.align_vectors([[0, 0, 1]], directions)[0].as_matrix()
        orders = project(both_orders(vertices[None]), view)
        fits = turned(orders, in_plane_turn(orders, image))
        return Explanation(None, fits[energies(fits - image).argmin()], "the most probable view of the 3D wire")


class Rough3D2D(Ideal3D2D):
    """The same in a fifth of the time, for simulating people, whose noise hides the difference."""

    _accuracy = ROUGH


@dataclass(frozen=True)
class Ideal3D3D(_KnowsTheWire):
    """The ideal observer that also sees each vertex's depth, which no one looking at the images can.

    Over rotations R, exp(tr(RᵀF)) with F = XᵀO/σ² averages to the matrix-Fisher constant. With signed
    singular values s₁ ≥ s₂ ≥ |s₃|, that is ∫ ½ I₀((s₁−s₂)(1−u)/2) I₀((s₁+s₂)(1+u)/2) e^(s₃u) du on [−1, 1].
    """

    title: ClassVar[str] = "3D/3D ideal"
    score_name: ClassVar[str] = "log likelihood"
    sees_depth: ClassVar[bool] = True
    family: ClassVar[str] = "3D"

    def score(self, task: WireTask, images: ArrayLike) -> Array:
        """The log likelihood of 3D stimuli: (..., n, 3) to (...)."""
        orders = both_orders(task.wire.vertices[None])
        variance = (self.sigma or task.target_sd) ** 2
        constant = -1.5 * orders.shape[1] * math.log(2 * math.pi * variance) - math.log(2)

        def log_likelihood(block: Array) -> Array:
            fisher = block.mT @ orders[:, None] / variance
            singular = np.linalg.svd(fisher, compute_uv=False)
            singular[..., 2] *= np.sign(np.linalg.det(fisher))
            logs = _log_fisher_constant(singular.reshape(-1, 3), _NODES, _WEIGHTS).reshape(2, -1)
            return np.logaddexp(*logs) - (energies(block) + energies(orders)[0]) / (2 * variance) + constant

        return in_blocks(log_likelihood, 2, task.check_stimuli(images, 3))

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """The most probable pose."""
        stimulus = task.check_stimuli(image, 3)
        orders = both_orders(task.wire.vertices[None])
        left, _, right = np.linalg.svd(orders.mT @ stimulus)
        left[..., 2] *= np.linalg.det(left @ right)[:, None]
        fits = orders @ left @ right
        return Explanation(None, fits[energies(fits - stimulus).argmin(), :, :2], "the most probable 3D pose")


# The integrand can be a spike of any width at u = 1. In y = logit((1 − u)/2) every such spike has the
# same shape, and the trapezoid rule converges geometrically. Nodes are (1 − u)/2.
_STEP = 0.5
_NODES = expit(_STEP * np.arange(-104, 56))
_WEIGHTS = _STEP * _NODES * (1 - _NODES)


@kernel
def _log_fisher_constant(singular: Array, nodes: Array, weights: Array) -> Array:
    logs = np.empty(len(singular))
    for i in range(len(singular)):
        s1, s2, s3 = singular[i]
        integral = full(nodes, 0)
        for j in range(0, len(nodes), LANES):
            t = load(nodes, j)
            integral += load(weights, j) * i0e((s1 - s2) * t) * i0e((s1 + s2) * (1 - t)) * exp(-2 * (s2 + s3) * t)
        logs[i] = s1 + s2 + s3 + math.log(total(integral))
    return logs
