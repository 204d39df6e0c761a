"""The 2D affine ideal observer (Liu and Kersten 1998, section 2.1)."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from workbench.numerics import Array
from workbench.parameters import Declared, parameter
from workbench.wires.noise import assumed_noise
from workbench.wires.observers.mixture import MixtureObserver, Prior
from workbench.wires.task import WireTask
from workbench.wires.views import centred

MAX_COPIES = 3600
MIN_LAMBDA = 1e-9
"""A flat wire seen edge-on has det Q = 0, so λ = σ²/γ² stops here."""


@dataclass(frozen=True)
class AffineIdeal(MixtureObserver, Declared):
    """The best observer that has only its learned images and 2D affine maps of them.

    Its score is the log density of the image under an equal mixture of the templates, read from
    either end and turned in the image plane by each multiple of 360°/m, and then mapped by an affine
    transformation whose six parameters have a Gaussian prior around the identity (Eq. 5).

    Examples
    --------
    >>> from workbench import Wire, WireTask
    >>> task = WireTask(Wire.random(seed=1))
    >>> AffineIdeal(gamma=0.1, m=20).score(task, task.templates).shape
    (11,)
    """

    gamma: float = parameter(
        2.54,
        "Prior width γ",
        "How far a template may be stretched, sheared or shifted. It is the prior's standard deviation. At 0 the "
        "templates are rigid, which is the Bayes classifier over fixed views. At infinity the prior is flat, and "
        "scores hold up to a constant (Eq. 42). The paper's choice is 2.54, since its γ of 10 is in units of σ.",
        limits=(0.0, math.inf),
        slider=(0.01, 100.0),
        log=True,
    )
    m: int = parameter(
        1,
        "In-plane copies m",
        "How many turned copies of each template the observer stores.",
        limits=(1, MAX_COPIES),
        slider=(1, 80),
    )
    sigma: float | None = assumed_noise()

    title: ClassVar[str] = "Affine ideal"
    note: ClassVar[str] = "posterior weights, and the best affine fit"

    def prior(self, task: WireTask) -> Prior:
        """The assumed noise and the prior over transformations."""
        sigma = self.sigma or task.target_sd
        kappa = min(self.gamma / sigma, MIN_LAMBDA**-0.5) ** 2
        return Prior(sigma, kappa, self.m)

    def stored(self, images: Array) -> Array:
        """Templates are centred, since translation has its own prior."""
        return np.ascontiguousarray(centred(images))
