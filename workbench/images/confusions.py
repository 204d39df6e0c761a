"""Which class was taken for which, and d′."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import ndtr, ndtri

from workbench.images.task import ImageTask
from workbench.images.trials import ImageBatch
from workbench.numerics import Array
from workbench.psychophysics.estimate import Z_95, Estimate
from workbench.psychophysics.summaries import proportion_intervals
from workbench.results import Result
from workbench.simulation.asking import choice_shares
from workbench.simulation.observers import title
from workbench.simulation.protocols import Observer
from workbench.simulation.sources import TrialSet

if TYPE_CHECKING:
    import pandas as pd

_D_PRIMES = np.linspace(-6, 10, 801)


@dataclass(frozen=True, eq=False)
class Confusion(Result):
    """How often each class was named when each was shown.

    Attributes
    ----------
    classes, counts
        Their names, and the trials with a row for what was shown and a column for what was named. Ties are shared.
    observer, record
        Whose answers they are, and what made them.
    """

    classes: tuple[str, ...]
    counts: Array = field(repr=False)
    observer: str
    record: Mapping[str, object] = field(repr=False)

    @property
    def shares(self) -> Array:
        """The counts as shares of their rows. A class that was never shown has NaN."""
        shown = self.counts.sum(axis=1, keepdims=True)
        return self.counts / np.where(shown > 0, shown, np.nan)

    @property
    def proportion_correct(self) -> Estimate:
        """Over all the trials."""
        trials = self.counts.sum()
        share = self.counts.trace() / trials
        (low,), (high,) = proportion_intervals(np.array([share]), np.array([trials]))
        return Estimate(float(share), (float(low), float(high)))

    @property
    def d_prime(self) -> Estimate:
        """For two classes, z(hits) − z(false alarms). For more, that of orthogonal signals that are named as well."""
        if len(self.classes) == 2:
            return _from_hits_and_false_alarms(self.counts)
        found = self.proportion_correct
        if not 0 < found.value < 1:
            return Estimate.unknown("every answer was right" if found.value else "no answer was right")
        curve = _correct_among(len(self.classes))
        return found.map(lambda share: float(np.interp(share, curve, _D_PRIMES)))

    @property
    def commonest_error(self) -> tuple[str, str, float]:
        """The class that was shown, that which was named, and how often as a share of the first's trials."""
        errors = np.nan_to_num(self.shares) * (1 - np.eye(len(self.classes)))
        shown, named = np.unravel_index(errors.argmax(), errors.shape)
        return self.classes[shown], self.classes[named], float(errors[shown, named])

    def table(self) -> "pd.DataFrame":
        """The matrix.

        Returns
        -------
        DataFrame
            The `shares`, with what was shown as its index and what was named as its columns.
        """
        import pandas as pd  # It takes as long to import as a lab to draw.

        return pd.DataFrame(self.shares, pd.Index(self.classes, name="shown"), pd.Index(self.classes, name="named"))

    def columns(self) -> dict[str, object]:
        """The matrix with a row for each cell.

        Returns
        -------
        dict
            What was `shown` and `named`, in how many `trials`, and the `share` of those in which it was shown.
        """
        names = np.array(self.classes, object)
        pairs = {"shown": names.repeat(len(names)), "named": np.tile(names, len(names))}
        return {**pairs, "trials": self.counts.ravel(), "share": self.shares.ravel()}

    def __str__(self) -> str:
        shown, named, share = self.commonest_error
        error = f" The commonest error is “{named}” for “{shown}”, on {share:.0%} of its trials." if share else ""
        right = f"{self.proportion_correct:.1%} right of {self.counts.sum():,.0f} trials"
        return f"{self.observer}: {right}, d′ {self.d_prime}.{error}"


def confusion_on(trials: TrialSet, observer: Observer, snr: float) -> Confusion:
    """Simulate one."""
    source = trials.source
    assert isinstance(source.task, ImageTask)
    classes = tuple(source.task.classes)
    level = source.check_level(snr)
    counts = np.zeros((len(classes), len(classes)))
    for batch in trials.batches():
        assert isinstance(batch, ImageBatch)
        counts += batch.tallies(observer, [level], partial(tallied, len(classes)))[0]
    return Confusion(classes, counts, title(observer), {"snr": level, **source.record(trials.count, trials.seed)})


def tallied(classes: int, scores: Array, answers: Array) -> Array:
    """The counts of some trials."""
    return (np.arange(classes)[:, None] == answers) @ choice_shares(scores)


def _from_hits_and_false_alarms(counts: Array) -> Estimate:
    trials = counts.sum(axis=1)
    if not (counts > 0).all():
        return Estimate.unknown("a class was never shown, or always got the same answer")
    right = counts.diagonal() / trials
    z = ndtri(right)
    error = math.sqrt((right * (1 - right) / trials * 2 * math.pi * np.exp(z**2)).sum())
    value = float(z.sum())
    return Estimate(value, (value - Z_95 * error, value + Z_95 * error))


@cache
def _correct_among(alternatives: int) -> Array:
    """∫ φ(x − d′) Φ(x)^(M − 1) dx."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    return ndtr(nodes + _D_PRIMES[:, None]) ** (alternatives - 1) @ weights / weights.sum()
