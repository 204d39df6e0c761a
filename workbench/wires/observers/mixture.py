"""Observers whose score is the log density of a mixture of transformed templates."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from scipy.special import softmax

from workbench.numerics import Array
from workbench.parallel import check_wanted
from workbench.psychophysics.crossing import Search
from workbench.simulation.sources import Judge
from workbench.wires.observers import mixture_kernel as kernels
from workbench.wires.observers.mixture_trials import count_right, searched_curves, target_scores
from workbench.wires.observers.protocol import Explanation
from workbench.wires.task import WireTask
from workbench.wires.trials import Trials
from workbench.wires.views import both_orders, in_plane_turn, turned

_QUICK_CUTOFF = 10.0
_TERMS_AT_ONCE = 20_000_000
"""About a tenth of a second of compiled work, which nothing can interrupt."""


class Prior(NamedTuple):
    """The assumed noise σ, the prior's κ = γ²/σ², and the number of in-plane copies."""

    sigma: float
    kappa: float
    copies: int


class MixtureObserver(ABC):
    """Scores, explains and simulates any observer that names its `Prior`."""

    score_name: ClassVar[str] = "log likelihood"
    family: ClassVar[str] = "2D"
    note: ClassVar[str]
    sigma: float | None

    @abstractmethod
    def prior(self, task: WireTask) -> Prior:
        """The assumed noise and the prior over transformations."""

    def allowing_for(self, task: WireTask, internal_sd: float) -> Self:
        """The observer of a person who knows that she has this much noise of her own."""
        return replace(self, sigma=self.sigma or math.hypot(task.target_sd, internal_sd))  # type: ignore[type-var]

    def stored(self, images: Array) -> Array:
        """The templates that it makes of learned images, as a new array."""
        return np.array(images, order="C")

    def score(self, task: WireTask, images: ArrayLike) -> Array:
        """The log likelihood of images: (..., n, 2) to (...)."""
        return kernels.log_likelihood(_components(self, task), task.check_stimuli(images))

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """The posterior over templates, and the most probable transformation of the best one."""
        logs = kernels.component_log_likelihoods(_components(self, task), task.check_stimuli(image))
        template = both_orders(self.stored(task.templates))[logs.argmax()]
        return Explanation(softmax(logs).reshape(-1, 2).sum(axis=1), _fit(template, image, self.prior(task)), self.note)

    def score_knowing(self, task: WireTask, images: Array, known: Array) -> Array:
        """Score each image against only its first ``known`` templates."""
        return kernels.log_likelihood(_components(self, task), images, 2 * known)

    def judge(self, trials: Trials) -> Judge:
        """Count right answers without forming the scores of hopeless distractors."""
        task = trials.task
        planes, known, cutoff = _layout(trials, _is_quick(task, self.prior(task)))
        mixture = _components(self, task, planes.dtype)
        target = target_scores(mixture, planes, known, task.target_sd, cutoff)
        return lambda distractor_sd: count_right(mixture, planes, known, target, distractor_sd, cutoff)

    def search_curves(self, observers: Sequence["MixtureObserver"], trials: Trials, search: Search) -> Iterator[Array]:
        """Search in compiled code from end to end, so that threads do not wait for one another."""
        task = trials.task
        templates = self.stored(task.templates)
        sds = task.target_sd + search.levels
        priors = [observer.prior(task) for observer in observers]
        for quick, group in groupby(priors, lambda prior: _is_quick(task, prior)):
            table = np.array(list(group), dtype=float)
            layout = _layout(trials, quick)
            rows = max(1, _TERMS_AT_ONCE // (templates.size * trials.count))
            for start in range(0, len(table), rows):
                check_wanted()
                yield from searched_curves(templates, table[start : start + rows], *layout, task.target_sd, sds, search)


def _components(observer: MixtureObserver, task: WireTask, dtype: DTypeLike = np.float64) -> kernels.Components:
    return kernels.components(observer.stored(task.templates), *observer.prior(task), np.empty(0, dtype))


def _is_quick(task: WireTask, prior: Prior) -> bool:
    """Whether single precision and a short cutoff change only about one decision in 10⁵.

    Rounding grows with the wire's size, and score differences shrink as the assumed noise grows.
    """
    size = len(task.wire.vertices) * (task.wire.radius / task.target_sd) ** 2
    return size < 2e4 and prior.sigma <= 2 * task.target_sd


def _layout(trials: Trials, quick: bool) -> tuple[Array, Array, float]:
    planes = trials.planes(np.float32 if quick else np.float64)
    known = np.zeros(planes.shape[-1], planes.dtype)
    known[: trials.count] = 2 * len(trials.task.templates)
    return planes, known, _QUICK_CUTOFF if quick else kernels.EXACT_CUTOFF


def _fit(template: Array, image: Array, prior: Prior) -> Array:
    """The template under the transformation of highest posterior: ridge regression towards the best copy."""
    _, kappa, copies = prior
    n = len(template)
    shrink = np.linalg.inv(np.eye(2) + kappa * template.T @ template)
    angle = in_plane_turn(template @ shrink, image)
    if copies != kernels.ALL_ANGLES:
        angle = 2 * np.pi / copies * np.round(angle * copies / (2 * np.pi))
    copy = turned(template, angle)
    stretch = kappa * shrink @ template.T @ (image - copy)
    return copy + template @ stretch + image.sum(axis=0) * kappa / (1 + n * kappa)
