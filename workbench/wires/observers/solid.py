"""The ideal observers that know the wire in 3D (Kersten 1999, section 3)."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation
from scipy.special import expit

from workbench.numerics import Array, inlined, kernel
from workbench.numerics.lanes import LANES, full, load, total
from workbench.numerics.special import exp, i0e
from workbench.parameters import Declared
from workbench.simulation.sources import Judge
from workbench.wires.noise import assumed_noise
from workbench.wires.observers.matching import energies, in_blocks
from workbench.wires.observers.protocol import Explanation
from workbench.wires.observers.sphere_integral import EXACT, ROUGH, Accuracy, integrate_views
from workbench.wires.task import WireTask
from workbench.wires.trials import Trials
from workbench.wires.views import both_orders, in_plane_turn, project, turned

_DOUBT = 1.0
"""In nats. A rough score is seldom off by 0.1, and the worst of 100,000 was by 0.7."""
_SINGLE_ROUNDING = 1e-6
_JACOBI_SWEEPS = 5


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

    def judge(self, trials: Trials) -> Judge:
        """Count right answers from rough scores, and score in full only the trials that those leave in doubt."""
        task = trials.task
        sigma = self.sigma or task.target_sd
        targets = trials.targets()

        def rough(images: Array) -> Array:
            return in_blocks(lambda block: integrate_views(task.wire.vertices, block, sigma, ROUGH)[0], 2, images)

        rough_targets = rough(targets)
        of_targets = np.full(trials.count, np.nan)

        def count_right(distractor_sd: float) -> float:
            distractors = trials.distractors(distractor_sd)
            margins = rough_targets - rough(distractors)
            rounding = _SINGLE_ROUNDING * (energies(targets) + energies(distractors)) / sigma**2
            in_doubt = np.abs(margins) < _DOUBT + rounding
            is_new = in_doubt & np.isnan(of_targets)
            if is_new.any():
                of_targets[is_new] = self.score(task, targets[is_new])
            if in_doubt.any():
                margins[in_doubt] = of_targets[in_doubt] - self.score(task, distractors[in_doubt])
            return float(trials.count + np.sign(margins).sum()) / 2

        return count_right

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
    singular values s₁ ≥ s₂ ≥ abs(s₃), that is ∫ ½ I₀((s₁−s₂)(1−u)/2) I₀((s₁+s₂)(1+u)/2) e^(s₃u) du on [−1, 1].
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
            logs = _log_fisher_constant(fisher.reshape(-1, 3, 3), _NODES, _WEIGHTS).reshape(2, -1)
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
def _log_fisher_constant(matrices: Array, nodes: Array, weights: Array) -> Array:
    """It overwrites the matrices."""
    logs = np.empty(len(matrices))
    for i in range(len(matrices)):
        s1, s2, s3 = _signed_singular_values(matrices[i])
        integral = full(nodes, 0)
        for j in range(0, len(nodes), LANES):
            t = load(nodes, j)
            integral += load(weights, j) * i0e((s1 - s2) * t) * i0e((s1 + s2) * (1 - t)) * exp(-2 * (s2 + s3) * t)
        logs[i] = s1 + s2 + s3 + math.log(total(integral))
    return logs


@inlined
def _signed_singular_values(rows: Array) -> tuple[float, float, float]:
    """By Jacobi's method, which turns pairs of rows until all are orthogonal. LAPACK's overhead is most of its time."""
    for _ in range(_JACOBI_SWEEPS):
        for i, j in ((0, 1), (0, 2), (1, 2)):
            overlap = _dot(rows, i, j)
            first = _dot(rows, i, i)
            second = _dot(rows, j, j)
            if overlap**2 <= 1e-20 * first * second:
                continue
            cotangent = (second - first) / (2 * overlap)
            tangent = math.copysign(1, cotangent) / (abs(cotangent) + math.sqrt(1 + cotangent**2))
            cosine = 1 / math.sqrt(1 + tangent**2)
            for k in range(3):
                one = rows[i, k]
                rows[i, k] = cosine * (one - tangent * rows[j, k])
                rows[j, k] = cosine * (tangent * one + rows[j, k])
    determinant = 0.0
    for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
        determinant += rows[0, i] * (rows[1, j] * rows[2, k] - rows[1, k] * rows[2, j])
    a = math.sqrt(_dot(rows, 0, 0))
    b = math.sqrt(_dot(rows, 1, 1))
    c = math.sqrt(_dot(rows, 2, 2))
    return max(a, b, c), max(min(a, b), min(max(a, b), c)), math.copysign(min(a, b, c), determinant)


@inlined
def _dot(rows: Array, i: int, j: int) -> float:
    return rows[i, 0] * rows[j, 0] + rows[i, 1] * rows[j, 1] + rows[i, 2] * rows[j, 2]
