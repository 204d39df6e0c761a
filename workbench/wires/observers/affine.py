"""The 2D affine ideal observer (Liu and Kersten 1998, section 2.1)."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.wires.observers.mixture import MixtureObserver, Prior
from workbench.wires.task import WireTask, assumed_sd
from workbench.wires.views import centred

MAX_COPIES = 3600
MIN_LAMBDA = 1e-9
"""A flat wire seen edge-on has det Q = 0, so λ = σ²/γ² stops here."""


@dataclass(frozen=True)
class AffineIdeal(MixtureObserver):
    """The best observer that has only its learned images and 2D affine maps of them.

    Its score is the log density of the image under an equal mixture of the templates, read from
    either end and turned in the image plane by each multiple of 360°/m, and then mapped by an affine
    transformation whose six parameters have a Gaussian prior around the identity (Eq. 5).

    Parameters
    ----------
    gamma
        The prior's standard deviation γ. At 0 the templates are rigid, which is the Bayes classifier
        over fixed views. At infinity the prior is flat, and scores hold up to a constant (Eq. 42).
        The default is the paper's choice: its γ of 10 is in units of σ.
    m
        The number of in-plane rotations of each template, from 1 to 3,600.
    sigma
        The noise σ that it assumes, in cm. By default, the target's.

    Examples
    --------
    >>> from workbench import Wire, WireTask
    >>> task = WireTask(Wire.random(seed=1))
    >>> AffineIdeal(gamma=0.1, m=20).score(task, task.templates).shape
    (11,)
    """

    gamma: float = 2.54
    m: int = 1
    sigma: float | None = None

    title: ClassVar[str] = "Affine ideal"
    note: ClassVar[str] = "posterior weights, and the best affine fit"

    def __post_init__(self) -> None:
        object.__setattr__(self, "gamma", checks.number("gamma", self.gamma, 0, math.inf))
        object.__setattr__(self, "m", checks.integer("m", self.m, 1, MAX_COPIES))
        object.__setattr__(self, "sigma", assumed_sd(self.sigma))

    def prior(self, task: WireTask) -> Prior:
        """The assumed noise and the prior over transformations."""
        sigma = self.sigma or task.target_sd
        return Prior(sigma, min(self.gamma / sigma, MIN_LAMBDA**-0.5) ** 2, self.m)

    def stored(self, images: Array) -> Array:
        """Templates are centred, since translation has its own prior."""
        return np.ascontiguousarray(centred(images))
