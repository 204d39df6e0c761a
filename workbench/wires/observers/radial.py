"""Radial basis function networks (Liu and Kersten 1998, section 2.3)."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import linalg

from workbench.numerics import Array
from workbench.numerics.lanes import LANES
from workbench.parameters import Declared, parameter
from workbench.simulation.thresholds import threshold
from workbench.wires.noise import noise_sd
from workbench.wires.observers import mixture_kernel as kernels
from workbench.wires.observers.matching import in_blocks
from workbench.wires.observers.protocol import Explanation
from workbench.wires.task import WireTask
from workbench.wires.views import both_orders, in_plane_turn, turned

_WIDTHS_IN_SDS = 2 ** np.arange(0, 6.1, 0.5)
_SEARCH_SEED = 1998
_RIDGE = 1e-10
_LOG_FAINTEST = math.log(1e-280)


@dataclass(frozen=True)
class GRBF(Declared):
    """A Gaussian basis function on each template, weighted so that every template gives the output f = 1."""

    width: float | None = parameter(
        None,
        "Width (cm)",
        "Of the basis functions, in cm. The target's noise gives the plain RBF model. By default, each object gets "
        "its `best_width`, as in the paper.",
        check=noise_sd,
        slider=(0.02, 10.0),
        log=True,
    )
    rotations: bool = parameter(
        True,
        "Rotations",
        "Whether each basis function is averaged over in-plane turns. If so, the score is min(f, 2 − f): nearness "
        "to 1, without the ties that abs(1 − f) would round to. If not, it is f, as in Eq. 15 read literally.",
    )

    title: ClassVar[str] = "GRBF network"
    score_name: ClassVar[str] = "network output"
    family: ClassVar[str] = "2D"

    def best_width(self, task: WireTask) -> float:
        """The width, from 1 to 64 target sds in steps of √2, with the lowest threshold on novel views.

        The search has 2,000 trials of its own, so that thresholds are not flattered by the choice.

        Parameters
        ----------
        task
            The wire and its learned views.

        Returns
        -------
        float
            In cm.
        """
        return _best_width(self.rotations, task)

    def settled(self, task: WireTask) -> "GRBF":
        """The same observer with its width filled in."""
        return self if self.width else replace(self, width=self.best_width(task))

    def score(self, task: WireTask, images: ArrayLike) -> Array:
        """The network's output for images: (..., n, 2) to (...).

        Outputs under 1e-280 keep only their order, since a narrow basis gives some that no double can hold.
        """
        network = _network(self.settled(task), task)
        return in_blocks(
            lambda block: self._scores(network.basis, block, network.weights),
            len(task.templates) // LANES + 1,
            task.check_stimuli(images),
        )

    def score_knowing(self, task: WireTask, images: Array, known: Array) -> Array:
        """Score each image with a network that was trained on only the first ``known`` templates."""
        basis, factor = _trained(self.settled(task), task)
        weights = _weights(factor, known.ravel())
        return self._scores(basis, images.reshape(-1, *images.shape[-2:]), weights).reshape(images.shape[:-2])

    def _scores(self, basis: kernels.Components, images: Array, weights: Array) -> Array:
        top, total = kernels.weighted_likelihood(basis, images, weights)
        with np.errstate(divide="ignore"):
            logs = top + np.log(np.abs(total))
        shortfall = np.maximum(_LOG_FAINTEST - logs, 0)
        output = np.sign(total) * np.exp(np.maximum(logs, _LOG_FAINTEST)) / (1 + shortfall)
        return np.minimum(output, 2 - output) if self.rotations else output

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """How strongly each basis function responds, and the template of the strongest."""
        basis = _network(self.settled(task), task).basis
        logs = kernels.component_log_likelihoods(basis, task.check_stimuli(image))
        responses = np.exp(logs - logs.max()).reshape(-1, 2).sum(axis=1)
        template = both_orders(task.templates)[logs.argmax()]
        fit = turned(template, in_plane_turn(template, image)) if self.rotations else template
        return Explanation(responses / responses.sum(), fit, "each unit's activity, and the most active one's template")


@lru_cache(maxsize=64)
def _best_width(rotations: bool, task: WireTask) -> float:
    widths = task.target_sd * _WIDTHS_IN_SDS
    found = [threshold(task, GRBF(width, rotations), "novel", seed=_SEARCH_SEED).value for width in widths]
    return float(widths[np.nan_to_num(found, nan=np.inf).argmin()])


class _Network(NamedTuple):
    basis: kernels.Components
    weights: Array


@lru_cache(maxsize=16)
def _network(observer: GRBF, task: WireTask) -> _Network:
    basis, factor = _trained(observer, task)
    return _Network(basis, _weights(factor, np.array([len(factor)])))


def _trained(observer: GRBF, task: WireTask) -> tuple[kernels.Components, Array]:
    """The basis functions, and the Cholesky factor of their responses to the templates."""
    assert observer.width is not None
    copies = kernels.ALL_ANGLES if observer.rotations else 1
    basis = kernels.components(np.array(task.templates, order="C"), observer.width, 0.0, copies, np.empty(0))
    # A basis function is the density without its prefactor.
    basis.weights[:, kernels.CONSTANT] += task.templates.shape[1] * np.log(2 * np.pi * observer.width**2)
    # A template and its reverse get the same weight, which halves the system.
    responses = kernels.each_likelihood(basis, task.templates)
    gram = responses[::2] + responses[1::2]
    # It is singular all the same. A ridge at the level of the responses' error stands in for the pseudo-inverse.
    gram[np.diag_indices(len(gram))] += _RIDGE * gram.sum(axis=1).max()
    return basis, linalg.cholesky(gram, lower=True, overwrite_a=True, check_finite=False)


def _weights(factor: Array, known: Array) -> Array:
    """A column of weights for each number of known templates. The factor's first rows are the factor for fewer."""
    halfway = linalg.solve_triangular(factor, np.ones(len(factor)), lower=True, check_finite=False)
    is_known = np.arange(len(factor))[:, None] < known
    return linalg.solve_triangular(factor, halfway[:, None] * is_known, lower=True, trans="T", check_finite=False)
