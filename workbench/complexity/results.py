"""Threshold curves, and the view complexity that follows from them."""

import math
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench import __version__, checks
from workbench.complexity.decisions import RULES, crossing, pooled_crossing
from workbench.complexity.estimates import Complexity, estimate
from workbench.complexity.settings import Settings
from workbench.numerics import Array
from workbench.psychophysics.crossing import percent
from workbench.results import Summarised, figure_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_FEWEST_SIZES = 4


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
    running
        Whether more is to come.
    """

    names: tuple[str, ...]
    settings: Settings
    sizes: tuple[int, ...]
    proportions: Array = field(repr=False)
    problem: str = ""
    running: bool = False
    version: str = __version__
    _latest: dict[float, Complexity] = field(default_factory=dict, init=False, repr=False)

    @property
    def test_sets(self) -> int:
        """How many there were."""
        return self.proportions.shape[3]

    @property
    def complete(self) -> bool:
        """Whether every size is done."""
        return list(self.sizes) == self.settings.sizes

    @property
    def fell_short(self) -> bool:
        """Whether the run ended at its limit with a wider interval than was wanted."""
        if self.running or self.settings.fixed_sets or not self.complete:
            return False
        found = self.estimate()
        return not found.at_most and found.precision > self.settings.precision

    @property
    def shortfall(self) -> str:
        """A sentence that says so, or nothing."""
        if not self.fell_short:
            return ""
        return f"The limit of {self.test_sets} test sets came before a precision of ×/÷ {self.settings.precision:g}."

    def snrs(self, criterion: float | None = None, rule: str = "ideal", known: bool = True) -> Array:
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
        return crossing(self._chosen(rule, known), self._criterion(criterion)).T

    def curve(self, criterion: float | None = None, rule: str = "ideal", known: bool = True) -> Array:
        """The thresholds of all test sets together, which VX is fitted to.

        Parameters
        ----------
        criterion, rule, known
            As in `thresholds`.

        Returns
        -------
        numpy.ndarray
            An SNR for each of `sizes`. By the paper's method, it is the mean of the test sets' own.
        """
        if not self.settings.is_pooled:
            return self.snrs(criterion, rule, known).mean(axis=0)
        return pooled_crossing(self._chosen(rule, known), self._criterion(criterion))

    def thresholds(self, criterion: float | None = None, rule: str = "ideal", known: bool = True) -> pd.DataFrame:
        """The signal-to-noise ratios that the observer needs.

        Parameters
        ----------
        criterion
            The proportion correct, between chance and 1. By default, that of the settings.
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

    def estimate(self, criterion: float | None = None) -> Complexity:
        """VX, from the ideal observer's thresholds.

        Parameters
        ----------
        criterion
            The proportion correct, between chance and 1. By default, that of the settings.

        Returns
        -------
        Complexity
            Its ``views`` is VX in views per object, or NaN without a plateau.
        """
        criterion = self._criterion(criterion)
        if self.problem:
            return Complexity(reason=self.problem)
        if not self.complete:
            return Complexity(reason="not finished; a fit to part of the curve would be too low")
        if len(self.sizes) < _FEWEST_SIZES:
            return Complexity(reason="too few views to fit; it takes more than 32 of each object")
        found = self._latest.get(criterion)
        if found is None:
            unknown, known = (self._chosen("ideal", known) for known in (False, True))
            objects = len(self.names) if self.settings.focus is None else math.nan
            found = estimate(self.sizes, unknown, known, criterion, objects, self.settings.is_pooled)
            self._latest.clear()
            self._latest[criterion] = found
        return found

    def table(self, criterion: float | None = None) -> pd.DataFrame:
        """All of its numbers.

        Parameters
        ----------
        criterion
            The proportion correct, between chance and 1. By default, that of the settings.

        Returns
        -------
        DataFrame
            Every rule's threshold SNRs, with the VX and all that is needed to compute them again.
        """
        table = self.thresholds(criterion).assign(
            snr_unknown_views=self.snrs(criterion, known=False).ravel(),
            snr_nearest=self.snrs(criterion, "nearest").ravel(),
            snr_pooled=np.tile(self.curve(criterion), self.test_sets),
        )
        found = self.estimate(criterion)
        table = table.assign(
            vx=found.views,
            vx_low=found.interval[0],
            vx_high=found.interval[1],
            vx_total=found.total,
            vx_more_than=found.more_than or math.nan,
            vx_at_most=found.at_most or math.nan,
            **found.enough.cells("enough_views"),
        )
        return table.assign(**self._recorded(criterion))

    def plot(self, criterion: float | None = None) -> "Figure":
        """Draw the thresholds against the number of views, with the fit and VX.

        Parameters
        ----------
        criterion
            The proportion correct, between chance and 1. By default, that of the settings.

        Returns
        -------
        plotly.graph_objects.Figure
            See `Staircase.plot` on saving it.
        """
        return figure_of(self, self._criterion(criterion))

    def __str__(self) -> str:
        settings = self.settings
        return (
            f"View complexity of {', '.join(self.names)} at {percent(settings.criterion)} correct: {self.estimate()}\n"
            f"Up to {settings.max_views:,} views, {self.test_sets} test sets of {settings.trials:,} trials, "
            f"{settings.method} method, seed {settings.seed}, version {self.version}\n{self.shortfall}"
        ).rstrip()

    def _recorded(self, criterion: float | None) -> dict[str, object]:
        """What made the numbers, as cells of a table."""
        settings = asdict(self.settings)
        settings["precision_criterion"] = settings.pop("criterion")
        settings["test_sets"] = self.test_sets
        if self.settings.noise == "vertex":
            settings["camera"] = {}
        recorded = {
            "criterion": self._criterion(criterion),
            "objects": "; ".join(self.names),
            **settings.pop("camera"),
            **settings,
            "version": self.version,
        }
        return {name: str(value) if isinstance(value, tuple) else value for name, value in recorded.items()}

    def _criterion(self, given: float | None) -> float:
        if given is None:
            return self.settings.criterion
        return check_criterion(given, len(self.names), self.settings.priors)

    def _chosen(self, rule: str, known: bool) -> Array:
        return self.proportions[:, RULES.index(checks.choice("rule", rule, RULES)), int(checks.flag("known", known))]


def reachable(criterion: float, objects: int, priors: tuple[float, ...] | None) -> float:
    """The criterion, or a higher one if priors make it no better than chance."""
    return criterion if criterion > _chance(objects, priors) else least_criterion(objects, priors)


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
