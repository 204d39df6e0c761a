"""Threshold curves, and the view complexity that follows from them."""

import math
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from workbench import __version__, checks
from workbench.complexity.decisions import RULES, SNRS, crossing
from workbench.complexity.design import Settings
from workbench.numerics import Array
from workbench.psychophysics.statistics import mean_of
from workbench.results import Summarised, figure_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

CRITERION = 0.79
PLATEAU_GAP = 1.10
"""There is a plateau if unknown views need at most this many times the SNR of known ones, at the most views.

A curve that surely rises by less than this is flat.
"""
_FEWEST_SIZES = 4


class Bilinear(NamedTuple):
    """Eq. 2: SNR = plateau + slope × min(log₁₀ views − breakpoint, 0), with the fit's correlation R."""

    breakpoint: float
    plateau: float
    slope: float
    r: float

    def __call__(self, views: ArrayLike) -> Array:
        """The fitted SNR."""
        return self.plateau + self.slope * np.minimum(np.log10(views) - self.breakpoint, 0)


def fit_bilinear(views: ArrayLike, snrs: ArrayLike) -> Bilinear:
    """The least-squares fit, found exactly. An iterative search stops in a local minimum on a quarter of curves.

    The best breakpoint is a data point, or where a line through the first few meets the mean of the rest.
    """
    x = np.log10(views)
    y = np.asarray(snrs, dtype=float)
    candidates = list(x[1:])
    for split in range(2, len(x)):
        slope, intercept = _line(x[:split], y[:split])
        if slope and x[split - 1] < (meeting := (y[split:].mean() - intercept) / slope) < x[split]:
            candidates.append(meeting)
    fits = []
    for knee in candidates:
        slope, plateau = _line(np.minimum(x - knee, 0), y)
        fits.append((float(((plateau + slope * np.minimum(x - knee, 0) - y) ** 2).sum()), knee, plateau, slope))
    error, knee, plateau, slope = min(fits)
    return Bilinear(float(knee), plateau, slope, math.sqrt(max(0, 1 - error / max(len(y) * float(y.var()), 1e-300))))


def _line(x: Array, y: Array) -> tuple[float, float]:
    offsets = x - x.mean()
    slope = float(offsets @ y / (offsets @ offsets))
    return slope, float(y.mean() - slope * x.mean())


@dataclass(frozen=True)
class Complexity(Summarised):
    """An estimate of view complexity, VX.

    Attributes
    ----------
    views
        VX, in views per object: the geometric mean of the test sets' breakpoints. NaN without a plateau, or if the
        curve cannot be seen to rise to it. For a flat curve, it is `at_most`.
    error_factor
        Its standard error over test sets, as a factor: ×/÷.
    total
        Total VX: that times the number of objects.
    plateau
        Whether the curve has levelled off, and so there is a number.
    gap
        The SNR that unknown views need over that for known ones, at the most views. The two bracket the
        threshold for a continuum of views.
    more_than
        Without a plateau, the most views that were tried; otherwise None.
    at_most
        For a flat curve, the fewest views that were tried; otherwise None.
    fits
        Each test set's `Bilinear`.
    reason
        Why there is no number.
    """

    views: float = math.nan
    error_factor: float = math.nan
    total: float = math.nan
    plateau: bool = False
    gap: float = math.nan
    more_than: int | None = None
    fits: tuple[Bilinear, ...] = field(default=(), repr=False)
    reason: str = ""
    at_most: int | None = None

    @property
    def r(self) -> float:
        """The mean correlation of the fits with their curves."""
        return float(np.mean([fit.r for fit in self.fits])) if self.fits else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of `views`."""
        if self.at_most:
            return 1, self.at_most
        reach = self.error_factor ** float(stdtrit(max(len(self.fits) - 1, 1), 0.975))
        return self.views / reach, self.views * reach

    def __str__(self) -> str:
        if self.at_most:
            return f"≤ {self.at_most}"
        if self.plateau:
            return f"{self.views:,.0f} ×/÷ {self.error_factor:.2f}"
        return f"> {self.more_than:,}" if self.more_than else self.reason


@dataclass(frozen=True, eq=False)
class ComplexityResult(Summarised):
    """The outcome of `view_complexity`, from which thresholds at any criterion are read at once.

    Attributes
    ----------
    names, settings, version
        The objects, everything else that the numbers depend on, and the version that computed them.
    sizes
        The numbers of views that are done. While it runs, these are fewer than ``settings.sizes``.
    problem
        Why there are no thresholds at all, if so.
    """

    names: tuple[str, ...]
    settings: Settings
    sizes: tuple[int, ...]
    proportions: Array = field(repr=False)
    problem: str = ""
    version: str = __version__

    @property
    def complete(self) -> bool:
        """Whether every size is done."""
        return list(self.sizes) == self.settings.sizes

    def snrs(self, criterion: float = CRITERION, rule: str = "ideal", known: bool = True) -> Array:
        """The numbers of `thresholds`, as an array.

        Parameters
        ----------
        criterion, rule, known
            As in `thresholds`.

        Returns
        -------
        numpy.ndarray
            SNRs, (test sets, sizes).
        """
        check_criterion(criterion, len(self.names), self.settings.priors)
        chosen = self.proportions[:, RULES.index(checks.choice("rule", rule, RULES)), int(checks.flag("known", known))]
        return crossing(chosen, criterion).T

    def thresholds(self, criterion: float = CRITERION, rule: str = "ideal", known: bool = True) -> pd.DataFrame:
        """The signal-to-noise ratios that the observer needs.

        Parameters
        ----------
        criterion
            The proportion correct, between chance and 1.
        rule
            "ideal" sums over each object's views (Eq. 1), and "nearest" takes the best one.
        known
            If false, the view that is shown is not among those stored. With a `focus`, that is only so for its object.

        Returns
        -------
        DataFrame
            The `snr` for each `test_set` and number of `views`; NaN where the criterion is not reached.
        """
        snrs = self.snrs(criterion, rule, known)
        test_set, views = np.meshgrid(np.arange(len(snrs)), self.sizes, indexing="ij")
        return pd.DataFrame({"test_set": test_set.ravel(), "views": views.ravel(), "snr": snrs.ravel()})

    def estimate(self, criterion: float = CRITERION) -> Complexity:
        """VX, from the ideal observer's thresholds.

        Parameters
        ----------
        criterion
            The proportion correct, between chance and 1.

        Returns
        -------
        Complexity
            Its ``views`` is VX in views per object, or NaN without a plateau.
        """
        snrs = self.snrs(criterion)
        unknown = self.snrs(criterion, known=False)
        if self.problem:
            return Complexity(reason=self.problem)
        if not self.complete:
            return Complexity(reason="not finished; a fit to part of the curve would be too low")
        if np.isnan(snrs).any():
            span = f"{SNRS[0]:g} to {SNRS[-1]:,.0f}"
            return Complexity(reason=f"some thresholds for {criterion:.0%} correct are not within SNRs of {span}")
        if len(self.sizes) < _FEWEST_SIZES:
            return Complexity(reason="too few views to fit; max_views must be 64 or more")
        gap = float(np.nan_to_num(unknown[:, -1], nan=np.inf).mean() / snrs[:, -1].mean())
        fits = tuple(fit_bilinear(self.sizes, curve) for curve in snrs)
        if gap > PLATEAU_GAP:
            return Complexity(gap=gap, more_than=self.sizes[-1], fits=fits, reason="the curve has not levelled off")
        objects = len(self.names) if self.settings.focus is None else math.nan
        least_rise, most_rise = _rise(snrs)
        if most_rise < PLATEAU_GAP:
            fewest = self.sizes[0]
            return Complexity(fewest, total=fewest * objects, plateau=True, gap=gap, at_most=fewest)
        if least_rise <= 1:
            return Complexity(gap=gap, reason="too few test sets to tell if it rises")
        breakpoints = np.array([fit.breakpoint for fit in fits])
        views = float(10 ** breakpoints.mean())
        error = float(10 ** (breakpoints.std(ddof=1) / math.sqrt(len(fits))))
        return Complexity(views, error, views * objects, True, gap, None, fits)

    def table(self, criterion: float = CRITERION) -> pd.DataFrame:
        """All of its numbers.

        Parameters
        ----------
        criterion
            The proportion correct, between chance and 1.

        Returns
        -------
        DataFrame
            Every rule's threshold SNRs, with the VX and all that is needed to compute them again.
        """
        table = self.thresholds(criterion).assign(
            snr_unknown_views=self.snrs(criterion, known=False).ravel(),
            snr_nearest=self.snrs(criterion, "nearest").ravel(),
        )
        found = self.estimate(criterion)
        table = table.assign(
            vx=found.views,
            vx_low=found.interval[0],
            vx_high=found.interval[1],
            vx_total=found.total,
            vx_more_than=found.more_than or math.nan,
            vx_at_most=found.at_most or math.nan,
        )
        settings = asdict(self.settings)
        recorded = {"criterion": criterion, "objects": "; ".join(self.names), **settings.pop("camera"), **settings}
        return table.assign(
            **{k: str(v) if isinstance(v, tuple) else v for k, v in recorded.items()}, version=self.version
        )

    def plot(self, criterion: float = CRITERION) -> "Figure":
        """Draw the thresholds against the number of views, with the fit and VX.

        Parameters
        ----------
        criterion
            The proportion correct, between chance and 1.

        Returns
        -------
        plotly.graph_objects.Figure
            See `Staircase.plot` on saving it.
        """
        return figure_of(self, criterion)

    def __str__(self) -> str:
        settings = self.settings
        criterion = max(CRITERION, least_criterion(len(self.names), settings.priors))
        return (
            f"View complexity of {', '.join(self.names)} at {criterion:.0%} correct: {self.estimate(criterion)}\n"
            f"Up to {settings.max_views:,} views, {settings.test_sets} test sets of {settings.trials:,} trials, "
            f"seed {settings.seed}, version {self.version}"
        )


def _rise(snrs: Array) -> tuple[float, float]:
    """The 95% interval of the SNR over the later half of the curve, as a multiple of that at the fewest views."""
    logs = np.log(snrs)
    return mean_of(logs[:, logs.shape[1] // 2 :].mean(axis=1) - logs[:, 0]).map(math.exp).interval


def least_criterion(objects: int, priors: tuple[float, ...] | None = None) -> float:
    """A proportion a little above chance, in steps of 5% where there is room."""
    chance = _chance(objects, priors)
    rounded = math.ceil(20 * chance + 0.5) / 20
    return rounded if rounded < 1 else (1 + chance) / 2


def _chance(objects: int, priors: tuple[float, ...] | None) -> float:
    return max(priors) / sum(priors) if priors else 1 / objects


def check_criterion(criterion: float, objects: int, priors: tuple[float, ...] | None = None) -> float:
    """Return a proportion correct that takes more than guessing."""
    chance = _chance(objects, priors)
    if not chance + 1e-9 < checks.number("criterion", criterion) < 1:
        raise ValueError(f"criterion must be above chance, which is {chance:.3g} here, and below 1, not {criterion:g}.")
    return float(criterion)
