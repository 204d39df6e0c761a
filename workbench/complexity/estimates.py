"""View complexity and its interval, from the ideal observer's accuracy on each test set."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.complexity.bilinear import Bilinear, breakpoints, fit_bilinear
from workbench.complexity.decisions import SNRS, below_zero, crossing, pooled_crossing
from workbench.numerics import Array
from workbench.psychophysics.crossing import percent
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.summaries import mean_of
from workbench.results import Summarised

PLATEAU_GAP = 1.10
"""There is a plateau if unknown views need at most this many times the SNR of known ones, at the most views.

A curve that surely rises by less than this is flat.
"""
_REDRAWS = 1000
_SLOPE_STEP = 1.2
"""The slope of the accuracy is taken between SNRs this many times above and below the threshold."""


class Views(Estimate):
    """A number of views, whose interval may reach past the last that was tried."""

    def __str__(self) -> str:
        if self.reason:
            return self.reason
        low, high = self.interval
        span = f"{low:,.0f} to {high:,.0f}" if math.isfinite(high) else f"{low:,.0f} or more"
        return f"{self.value:,.0f} (95% interval {span})"


@dataclass(frozen=True)
class Complexity(Summarised):
    """An estimate of view complexity, VX.

    Attributes
    ----------
    views
        VX, in views per object: where the fit levels off. NaN without a plateau, or if the curve cannot be seen to
        rise to it. For a flat curve, it is `at_most`.
    interval
        Its 95% interval.
    error_factor
        Its standard error, as a factor: ×/÷.
    total
        Total VX: that times the number of objects.
    plateau
        Whether the curve has levelled off, and so there is a number.
    gap
        The SNR that unknown views need over that for known ones, at the most views. The two bracket the
        threshold for a continuum of views.
    enough
        The number of views at which unknown views need only 10% more SNR than known ones, as an `Estimate`.
        Unlike VX, it does not grow with ``max_views``.
    more_than
        Without a plateau, the most views that were tried; otherwise None.
    at_most
        For a flat curve, the fewest views that were tried; otherwise None.
    fits
        The `Bilinear` of the pooled curve, or by the paper's method that of each test set.
    reason
        Why there is no number.
    """

    views: float = math.nan
    interval: tuple[float, float] = (math.nan, math.nan)
    error_factor: float = math.nan
    total: float = math.nan
    plateau: bool = False
    gap: float = math.nan
    enough: Estimate = field(default_factory=lambda: Estimate.unknown("there is no curve"))
    more_than: int | None = None
    at_most: int | None = None
    fits: tuple[Bilinear, ...] = field(default=(), repr=False)
    reason: str = ""

    @property
    def r(self) -> float:
        """The mean correlation of the fits with their curves."""
        return float(np.mean([fit.r for fit in self.fits])) if self.fits else math.nan

    @property
    def precision(self) -> float:
        """The factor by which the farther end of the interval differs from `views`."""
        low, high = self.interval
        return max(high / self.views, self.views / low)

    def __str__(self) -> str:
        if self.at_most:
            return f"≤ {self.at_most}"
        if self.plateau:
            return str(Views(self.views, self.interval))
        return f"> {self.more_than:,}" if self.more_than else self.reason


def estimate(
    sizes: tuple[int, ...], unknown: Array, known: Array, criterion: float, objects: float, is_pooled: bool
) -> Complexity:
    """VX from proportions correct, (sizes, test sets, SNRS). ``objects`` is what the total is a multiple of."""
    thresholds = pooled_crossing(known, criterion)
    logs = _pooled_logs(known, thresholds) if is_pooled else np.log(crossing(known, criterion).T)
    if not np.isfinite(logs).all():
        span = f"{SNRS[0]:g} to {SNRS[-1]:,.0f}"
        return Complexity(reason=f"some thresholds for {percent(criterion)} correct are not within SNRs of {span}")
    if is_pooled:
        gap = pooled_crossing(unknown[-1], criterion) / thresholds[-1]
    else:
        gap = crossing(unknown[-1], criterion).mean() / np.exp(logs[:, -1]).mean()
    gap = float(np.nan_to_num(gap, nan=np.inf))
    margins = _at(unknown, PLATEAU_GAP * thresholds) - _at(known, thresholds)
    fits = tuple(fit_bilinear(sizes, curve) for curve in ([thresholds] if is_pooled else np.exp(logs)))
    found = Complexity(gap=gap, enough=_enough(sizes, margins, gap <= PLATEAU_GAP), fits=fits)
    if gap > PLATEAU_GAP:
        return replace(found, more_than=sizes[-1], reason="the curve has not levelled off")

    least_rise, most_rise = mean_of(logs[:, len(sizes) // 2 :].mean(axis=1) - logs[:, 0]).map(math.exp).interval
    if most_rise < PLATEAU_GAP:
        fewest = sizes[0]
        return replace(
            found, views=fewest, interval=(1, fewest), total=fewest * objects, plateau=True, at_most=fewest, fits=()
        )
    if least_rise <= 1:
        return replace(found, fits=(), reason="too few test sets to tell if it rises")

    knees = np.array([fit.breakpoint for fit in fits])
    centre = knees.mean()
    if is_pooled:
        redrawn = breakpoints(sizes, np.exp(_redrawn_means(logs)))
        error = redrawn.std()
        low, high = np.quantile(redrawn, [0.025, 0.975])
    else:
        error = knees.std(ddof=1) / math.sqrt(len(knees))
        low, high = np.clip(mean_of(knees).interval, *np.log10([sizes[0], sizes[-1]]))
    views = float(10**centre)
    interval = (float(10 ** min(low, centre)), float(10 ** max(high, centre)))
    error_factor = float(10**error)
    return replace(
        found, views=views, interval=interval, error_factor=error_factor, total=views * objects, plateau=True
    )


def _at(proportions: Array, snrs: Array) -> Array:
    """Proportions (sizes, test sets, SNRS) at one SNR for each size, as (test sets, sizes). NaN gives NaN."""
    position = np.interp(np.log(snrs), np.log(SNRS), np.arange(len(SNRS)))
    below = np.minimum(np.nan_to_num(position).astype(int), len(SNRS) - 2)
    first, second = (proportions[np.arange(len(snrs)), :, place].T for place in (below, below + 1))
    return first + (position - below) * (second - first)


def _pooled_logs(known: Array, thresholds: Array) -> Array:
    """What each test set adds to the pooled log thresholds, to first order: (test sets, sizes), with those as mean."""
    rise = _at(known, thresholds * _SLOPE_STEP) - _at(known, thresholds / _SLOPE_STEP)
    slope = np.maximum(rise.mean(axis=0), 1e-6) / (2 * math.log(_SLOPE_STEP))
    each = _at(known, thresholds)
    return np.log(thresholds) - (each - each.mean(axis=0)) / slope


def _redrawn_means(rows: Array) -> Array:
    """Where the mean of some rows might have fallen: draws from its multivariate t distribution."""
    count = len(rows)
    rng = np.random.default_rng(0)
    mean = rows.mean(axis=0)
    weights = rng.standard_normal((_REDRAWS, count)) / np.sqrt(count * rng.chisquare(count - 1, (_REDRAWS, 1)))
    return mean + weights @ (rows - mean)


def _enough(sizes: tuple[int, ...], margins: Array, is_reached: bool) -> Estimate:
    """Where margins (test sets, sizes) turn positive: unknown views' accuracy with 10% more SNR, less known views'."""

    def turning(curves: Array) -> Array:
        views = sizes[0] * np.exp(below_zero(curves) @ np.diff(np.log(sizes)))
        return np.where(curves[..., -1] < 0, np.inf, views)

    most = sizes[-1]
    low, high = map(float, np.quantile(turning(_redrawn_means(margins)), [0.025, 0.975], method="nearest"))
    if not is_reached:
        return replace(Views.unknown(f"> {most:,}"), interval=(min(low, most), math.inf))
    value = min(float(turning(margins.mean(axis=0))), most)
    if high == sizes[0]:
        return Views(value, (1, value), f"≤ {sizes[0]}")
    return Views(value, (min(low, value), max(high, value)))
