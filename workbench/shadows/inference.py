"""Depth from a cast shadow: x = z tan θ, with the light's direction θ unknown (Kersten 1999, footnotes 1 and 2).

The paper's case has no noise and flat priors. Then p(z | x) = 2z / [(x² + z²) ln(1 + z_max²/x²)], whose mode is
min(abs(x), z_max). Measurement noise, the light-from-above prior and the penumbra cue are our extensions.
"""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.integrate import cumulative_trapezoid
from scipy.special import ndtr

from workbench import checks
from workbench.numerics import Array
from workbench.parameters import Declared, parameter
from workbench.shadows.scene import SPREAD

LOSSES = {"all-or-none": "mode", "absolute": "median", "squared": "mean"}
"""The estimate that minimises each loss."""
ABOVE_MEAN = np.radians(30)
ABOVE_SD = np.radians(15)
SPREAD_LOG_SD = np.log(1.4)
"""An unseen light's width in tan θ is log-normal around `SPREAD`, with this sd."""
_NOISE_BINS = np.linspace(-6, 6, 241)


@dataclass(frozen=True, eq=False)
class Marginal:
    """Bayes' rule for one variable, with the other integrated out, at the points of ``grid``."""

    grid: Array = field(repr=False)
    prior: Array = field(repr=False)
    likelihood: Array = field(repr=False)

    @cached_property
    def density(self) -> Array:
        """The posterior: prior × likelihood, scaled to an area of 1."""
        product = self.prior * self.likelihood
        return product / np.trapezoid(product, self.grid)

    @property
    def mode(self) -> float:
        """The best estimate if every error costs the same."""
        return float(self.grid[self.density.argmax()])

    @property
    def mean(self) -> float:
        """The best estimate if an error costs its square."""
        return float(np.trapezoid(self.grid * self.density, self.grid))

    @property
    def median(self) -> float:
        """The best estimate if an error costs its size."""
        return float(np.interp(0.5, cumulative_trapezoid(self.density, self.grid, initial=0), self.grid))


@dataclass(frozen=True)
class ShadowInference(Declared):
    """What a shadow's displacement says about depth and about the light.

    Examples
    --------
    >>> depth = ShadowInference(x=2, z_max=10).depth
    >>> depth.mode, round(depth.median, 2), round(depth.mean, 2)
    (2.0, 4.05, 4.45)
    """

    x: float = parameter(
        2.0,
        "Displacement x (cm)",
        "How far the shadow is from its object, in cm. Light from above puts it below, where x is positive.",
        limits=(-1e4, 1e4),
        slider=(-5.0, 5.0),
    )
    z_max: float = parameter(
        10.0,
        "Greatest depth (cm)",
        "Depth is equally likely anywhere up to this, in cm. Without a limit, the posterior would have no finite area.",
        check=lambda name, value: checks.number(name, checks.positive(name, value), 1e-3, 1e4),
        slider=(0.5, 30.0),
        log=True,
    )
    noise_sd: float = parameter(
        0.0,
        "Noise in x (cm)",
        "Standard deviation of the error in x, in cm: our extension.",
        limits=(0.0, 1e4),
        slider=(0.0, 2.0),
    )
    light_prior: str = parameter(
        "uniform",
        "Prior on the light",
        "The prior over the light's direction. It is uniform from −90° to 90°, or normal at 30° ± 15° above.",
        options={"Expect any light": "uniform", "Expect it above": "above"},
    )
    penumbra: float = parameter(
        0.0,
        "Penumbra width (cm)",
        "A second cue to depth, in cm, which 0 ignores: our extension. It is depth times the light's width, which is "
        "known to ×/÷ 1.4.",
        limits=(0.0, 1e6),
        slider=(0.0, 4.0),
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.number("penumbra", self.penumbra, 0, 100 * self.z_max)
        if max(abs(self.x), self.noise_sd) < 1e-9:
            raise ValueError(
                "With x = 0 and no noise, either the depth is 0 or the light is head-on, and no density describes "
                "that. Add some measurement noise, or move x."
            )

    @cached_property
    def depth(self) -> Marginal:
        """Depth in cm, with the light integrated out."""
        z = self._depths
        if self._is_exact:
            likelihood = self._light_density(np.arctan2(self.x, z)) * z / (self.x**2 + z**2)
        else:
            # The light's mass in each bin of true displacement is exact, however narrow a small depth makes it.
            edges = self.x + self.noise_sd * _NOISE_BINS
            masses = np.diff(self._light_cumulative(np.arctan2(edges, z[:, None])), axis=1)
            likelihood = masses @ (np.diff(ndtr(_NOISE_BINS)) / np.diff(edges))
        return Marginal(z, np.full(len(z), 1 / self.z_max), likelihood * self._penumbra_likelihood(z))

    @cached_property
    def direction(self) -> Marginal:
        """The light's direction in degrees, with depth integrated out."""
        # The grid crowds where the density is steep: on the curve x = z tan θ, and within the noise of its end.
        ends = np.arctan((self.x + self.noise_sd * np.linspace(-5, 5, 41)) / self.z_max)
        edge = np.arctan(self.x / self.z_max) - np.sign(self.x) * 1e-9
        around = np.arctan2(max(abs(self.x), self.noise_sd), self._depths[::2])
        theta = np.unique(np.r_[np.radians(np.linspace(-89.9, 89.9, 240)), ends, edge, around, -around[::4]].round(12))
        slopes = np.tan(theta[theta != 0])
        if self._is_exact:
            z = self.x / slopes
            possible = (z > 0) & (z <= self.z_max * (1 + 1e-10))
            likelihood = possible * self._penumbra_likelihood(np.abs(z)) / np.abs(slopes)
        else:
            edges = np.r_[0, self._depths[-1::-3][::-1]]
            masses = np.diff(ndtr((slopes[:, None] * edges - self.x) / self.noise_sd), axis=1) / slopes[:, None]
            likelihood = masses @ self._penumbra_likelihood((edges[1:] + edges[:-1]) / 2)
        theta = theta[theta != 0]
        return Marginal(np.degrees(theta), np.radians(self._light_density(theta)), likelihood / self.z_max)

    def joint(self, depths: Array, degrees: Array, least_noise: float) -> Array:
        """The posterior over depth and the light together.

        Parameters
        ----------
        depths, degrees
            The grid: depths in cm, and directions of the light.
        least_noise
            In cm. With no noise the posterior is a line, so at least this much is assumed.

        Returns
        -------
        numpy.ndarray
            Up to a factor, with a row for each depth.
        """
        theta = np.radians(degrees)
        misfit = (self.x - depths[:, None] * np.tan(theta)) / max(self.noise_sd, least_noise)
        return np.exp(-(misfit**2) / 2) * self._light_density(theta) * self._penumbra_likelihood(depths)[:, None]

    def sensitivity(self, depths: Array) -> Array:
        """How far the shadow would move with the light, which is least at z = abs(x).

        Parameters
        ----------
        depths
            In cm.

        Returns
        -------
        numpy.ndarray
            dx/dθ = (x² + z²)/z, in cm a radian.
        """
        return (self.x**2 + depths**2) / depths

    @property
    def _is_exact(self) -> bool:
        return self.noise_sd < 1e-6 * abs(self.x)

    @cached_property
    def _depths(self) -> Array:
        scales = [self.z_max, max(abs(self.x), self.noise_sd), self.penumbra or np.inf]
        grid = np.r_[np.geomspace(min(scales) / 300, self.z_max, 240), np.linspace(0, self.z_max, 401)[1:]]
        return np.unique(np.r_[grid, min(abs(self.x), self.z_max) or self.z_max])

    def _light_density(self, theta: Array) -> Array:
        if self.light_prior == "uniform":
            return np.full(theta.shape, 1 / np.pi)
        return np.exp(-(((theta - ABOVE_MEAN) / ABOVE_SD) ** 2) / 2) / (ABOVE_SD * np.sqrt(2 * np.pi))

    def _light_cumulative(self, theta: Array) -> Array:
        return theta / np.pi if self.light_prior == "uniform" else ndtr((theta - ABOVE_MEAN) / ABOVE_SD)

    def _penumbra_likelihood(self, depths: Array) -> Array:
        if not self.penumbra:
            return np.ones(len(depths))
        return np.exp(-((np.log(self.penumbra / (SPREAD * depths)) / SPREAD_LOG_SD) ** 2) / 2)
