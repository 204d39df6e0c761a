"""The tests that the papers apply to groups of measurements."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from workbench import checks
from workbench.numerics import Array
from workbench.psychophysics.estimate import Estimate

_ALTERNATIVES = ("two-sided", "greater", "less")


@dataclass(frozen=True)
class Significance:
    """A test's result.

    Attributes
    ----------
    name, statistic
        "T", "t" or "F", and its value.
    df
        The degrees of freedom; for Wilcoxon's test, the number of pairs that differ.
    z
        The normal approximation that the papers quote for Wilcoxon's test.
    """

    name: str
    statistic: float
    df: tuple[int, ...]
    p: float
    z: float | None = None

    def __str__(self) -> str:
        z = "" if self.z is None else f", z = {self.z:.2f}"
        return f"{self.name}({', '.join(map(str, self.df))}) = {self.statistic:.3g}{z}, p = {self.p:.2g}"


def wilcoxon(first: Any, second: Any, alternative: str = "two-sided") -> Significance:
    """Wilcoxon's matched-pairs test, in the normal approximation that the papers use.

    T is the smaller sum of ranks, z is positive when ``first`` tends to be larger, and "greater" asks whether it does.
    Differences that only rounding tells apart, such as 0.3 − 0.1 and 0.5 − 0.3, are ties.

    Examples
    --------
    >>> print(wilcoxon(range(2, 20, 2), range(1, 10), "greater"))
    T(9) = 0, z = 2.67, p = 0.0038
    """
    second = _paired_with(first, second)
    differences = _tied(_differences(first, second, alternative), _rounding(first) + _rounding(second))
    pairs = int(np.count_nonzero(differences))
    if not pairs:
        raise ValueError("Every pair is equal, so there are no differences to rank.")
    larger = stats.wilcoxon(differences, alternative="greater", method="asymptotic")
    p = stats.wilcoxon(differences, alternative=alternative, method="asymptotic").pvalue
    smaller_sum = min(larger.statistic, pairs * (pairs + 1) / 2 - larger.statistic)
    return Significance("T", float(smaller_sum), (pairs,), float(p), float(larger.zstatistic))


def paired_t(first: Any, second: Any, alternative: str = "two-sided") -> Significance:
    """The paired t test. "greater" asks whether ``first`` is larger."""
    second = _paired_with(first, second)
    differences = _differences(first, second, alternative)
    if np.ptp(differences) <= (_rounding(first) + _rounding(second)).max():
        raise ValueError("Every pair differs by the same amount, so t is not defined.")
    result = stats.ttest_1samp(differences, 0, alternative=alternative)
    return Significance("t", float(result.statistic), (len(differences) - 1,), float(result.pvalue))


def repeated_measures_anova(
    table: pd.DataFrame, value: str, subject: str, within: str | Sequence[str]
) -> dict[str, Significance]:
    """The F test of each within-subject factor and interaction. Repeats of a cell are averaged first.

    Every subject needs a value in every cell of the design.
    """
    factors = [within] if isinstance(within, str) else list(within)
    for column in (value, subject, *factors):
        checks.choice("column", column, table.columns)
    for column in (subject, *factors):
        checks.integer(f"The number of different values of {column!r}", table[column].nunique(), 2)
    cells = table.groupby([subject, *factors], observed=True)[value].mean()
    levels = [table[column].dropna().unique().tolist() for column in (subject, *factors)]
    if math.prod(map(len, levels)) > 100 * len(cells):
        raise ValueError(f"The design is not complete: most combinations of {[subject, *factors]} have no {value!r}.")
    design = pd.MultiIndex.from_product(levels)
    means = cells.reindex(design).to_numpy(dtype=float)
    if len(missing := design[~np.isfinite(means)]):
        cell = ", ".join(f"{name} = {level!r}" for name, level in zip((subject, *factors), missing[0], strict=True))
        raise ValueError(f"The design is not complete: {value!r} is missing for {cell}. Leave that subject out.")
    means = means.reshape(design.levshape)
    axes = range(1, means.ndim)
    effects = (effect for order in axes for effect in itertools.combinations(axes, order))
    return {" × ".join(factors[axis - 1] for axis in effect): _f_test(means, effect) for effect in effects}


def _f_test(means: Array, effect: tuple[int, ...]) -> Significance:
    """An effect, given as axes of the cell means, against its own variation between subjects, who are axis 0."""
    contrasts = means.mean(axis=tuple(set(range(1, means.ndim)) - set(effect)), keepdims=True)
    for axis in effect:
        contrasts = contrasts - contrasts.mean(axis=axis, keepdims=True)
    common = contrasts.mean(axis=0)
    above = math.prod(means.shape[axis] - 1 for axis in effect)
    below = above * (len(means) - 1)
    # Where every subject has the same effect, or none, rounding would otherwise decide F.
    error, size = (np.where(np.abs(part) > _rounding(means).max(), part, 0) for part in (contrasts - common, common))
    with np.errstate(divide="ignore", invalid="ignore"):
        f = (len(means) * np.square(size).sum() / above) / (np.square(error).sum() / below)
    return Significance("F", float(f), (above, below), float(stats.f.sf(f, above, below)))


def mean_of(values: Any) -> Estimate:
    """The mean of independent measurements, with Student's interval. It has no value if any of them has none."""
    sample = np.asarray(values, dtype=float)
    if not sample.size or np.isnan(sample).any():
        return Estimate.unknown(f"{np.isnan(sample).sum()} of {sample.size} measurements have no value")
    mean = float(sample.mean())
    margin = float(stats.sem(sample) * stats.t.ppf(0.975, sample.size - 1)) if sample.size > 1 else math.inf
    return Estimate(mean, (mean - margin, mean + margin))


def _paired_with(first: Any, second: Any) -> Any:
    """Two Series with the same labels in another order pair by label, as they would in pandas."""
    if not (isinstance(first, pd.Series) and isinstance(second, pd.Series) and first.index.is_unique):
        return second
    have_the_same_labels = len(first) == len(second) and first.index.isin(second.index).all()
    return second.reindex(first.index) if have_the_same_labels else second


def _differences(first: Any, second: Any, alternative: str) -> Array:
    checks.choice("alternative", alternative, _ALTERNATIVES)
    a = checks.finite_array("first", first)
    b = checks.finite_array("second", second)
    if a.ndim != 1 or a.shape != b.shape or len(a) < 2:
        raise ValueError(f"first and second must be equally long lists of 2 or more, not {a.shape} and {b.shape}.")
    return a - b


def _rounding(values: Any) -> Array:
    """How far rounding may have moved each value, after a few steps of arithmetic."""
    given = np.asarray(values)
    share = 2 * np.finfo(np.float32).eps if given.dtype == np.float32 else 64 * np.finfo(float).eps
    return share * np.abs(given.astype(float))


def _tied(differences: Array, rounding: Array) -> Array:
    """Each difference as its sign times the number of distinct sizes up to its own, which keeps its rank."""
    order = np.argsort(np.abs(differences))
    sizes = np.abs(differences)[order]
    slack = rounding[order]
    rises = np.diff(sizes, prepend=0) > np.maximum(slack, np.r_[0, slack[:-1]])
    steps = np.empty(len(sizes))
    steps[order] = rises.cumsum()
    return np.sign(differences) * steps
