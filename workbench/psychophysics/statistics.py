"""The tests that the papers apply to groups of measurements."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from workbench import checks
from workbench.numerics import Array
from workbench.results import Summarised

_ALTERNATIVES = ("two-sided", "greater", "less")


def p_in_words(p: float) -> str:
    """As a paper would print it."""
    return "p < 0.0001" if p < 0.0001 else f"p = {p:.2g}"


@dataclass(frozen=True)
class Significance(Summarised):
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
        return f"{self.name}({', '.join(map(str, self.df))}) = {self.statistic:.3g}{z}, {p_in_words(self.p)}"


def wilcoxon(first: ArrayLike, second: ArrayLike, alternative: str = "two-sided") -> Significance:
    """Wilcoxon's matched-pairs test, in the normal approximation that the papers use.

    Differences that only rounding tells apart, such as 0.3 − 0.1 and 0.5 − 0.3, are ties.

    Parameters
    ----------
    first, second
        The measurements (n,), in one unit, with n of 2 or more. They pair by position, except that two Series with
        the same labels pair by label.
    alternative
        "two-sided", "greater" or "less". "greater" asks whether ``first`` tends to be larger.

    Returns
    -------
    Significance
        T is the smaller sum of ranks, ``df`` holds the number of pairs that differ, and z is positive when
        ``first`` tends to be larger.

    Examples
    --------
    >>> print(wilcoxon(range(2, 20, 2), range(1, 10), "greater"))
    T(9) = 0, z = 2.67, p = 0.0038
    """
    second = _paired_with(first, second)
    differences = _differences(first, second, alternative)
    differences = _tied(differences, _rounding(first) + _rounding(second))
    pairs = int(np.count_nonzero(differences))
    if not pairs:
        raise ValueError("Every pair is equal, so there are no differences to rank.")
    larger = stats.wilcoxon(differences, alternative="greater", method="asymptotic")
    p = stats.wilcoxon(differences, alternative=alternative, method="asymptotic").pvalue
    all_ranks = pairs * (pairs + 1) / 2
    smaller_sum = min(larger.statistic, all_ranks - larger.statistic)
    return Significance("T", float(smaller_sum), (pairs,), float(p), float(larger.zstatistic))


def paired_t(first: ArrayLike, second: ArrayLike, alternative: str = "two-sided") -> Significance:
    """The paired t test.

    Parameters
    ----------
    first, second
        The measurements (n,), in one unit, with n of 2 or more. They pair by position, except that two Series with
        the same labels pair by label.
    alternative
        "two-sided", "greater" or "less". "greater" asks whether ``first`` is larger.

    Returns
    -------
    Significance
        With n − 1 degrees of freedom. t is positive when ``first`` has the larger mean.
    """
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

    Parameters
    ----------
    table
        A row for each measurement. Every subject needs a value in every cell of the design.
    value
        The column of measurements.
    subject
        The column that tells subjects apart.
    within
        The column of each factor, or of the only one. Each needs two levels or more.

    Returns
    -------
    dict of Significance
        By the effect's name, such as "view" or "view × object". Main effects come first.
    """
    factors = [within] if isinstance(within, str) else list(within)
    means = _cell_means(table, value, [subject, *factors])
    axes = range(1, means.ndim)
    tests = {}
    for order in axes:
        for effect in itertools.combinations(axes, order):
            name = " × ".join(factors[axis - 1] for axis in effect)
            tests[name] = _f_test(means, effect)
    return tests


def _cell_means(table: pd.DataFrame, value: str, keys: list[str]) -> Array:
    """The mean of ``value`` in each cell of a complete design, with an axis for each of the columns ``keys``."""
    for column in (value, *keys):
        checks.choice("column", column, [name for name in table.columns if isinstance(name, str)])
    for column in keys:
        checks.integer(f"The number of different values of {column!r}", table[column].nunique(), 2)
    cells = table.groupby(keys, observed=True)[value].mean()
    levels = [table[column].dropna().unique().tolist() for column in keys]
    # Refused before it is listed, since the design of a mistaken column could fill the memory.
    if math.prod(map(len, levels)) > 100 * len(cells):
        raise ValueError(f"The design is not complete: most combinations of {keys} have no {value!r}.")
    design = pd.MultiIndex.from_product(levels)
    means = cells.reindex(design).to_numpy(dtype=float)
    missing = design[~np.isfinite(means)]
    if len(missing):
        cell = ", ".join(f"{name} = {level!r}" for name, level in zip(keys, missing[0], strict=True))
        raise ValueError(f"The design is not complete: {value!r} is missing for {cell}. Leave that subject out.")
    return means.reshape(design.levshape)


def _f_test(means: Array, effect: tuple[int, ...]) -> Significance:
    """An effect, given as axes of the cell means, against its own variation between subjects, who are axis 0."""
    other_factors = tuple(axis for axis in range(1, means.ndim) if axis not in effect)
    contrasts = means.mean(axis=other_factors, keepdims=True)
    for axis in effect:
        contrasts = contrasts - contrasts.mean(axis=axis, keepdims=True)
    common = contrasts.mean(axis=0)
    residuals = contrasts - common
    effect_df = math.prod(means.shape[axis] - 1 for axis in effect)
    error_df = effect_df * (len(means) - 1)
    # Where every subject has the same effect, or none, rounding would otherwise decide F.
    rounding = _rounding(means).max()
    effect_square = len(means) * _sum_of_squares(common, rounding) / effect_df
    error_square = _sum_of_squares(residuals, rounding) / error_df
    with np.errstate(divide="ignore", invalid="ignore"):
        f = effect_square / error_square
    p = stats.f.sf(f, effect_df, error_df)
    return Significance("F", float(f), (effect_df, error_df), float(p))


def _sum_of_squares(values: Array, rounding: float) -> np.float64:
    """Of the values that are larger than rounding."""
    return np.square(np.where(np.abs(values) > rounding, values, 0)).sum()


def _paired_with(first: ArrayLike, second: ArrayLike) -> ArrayLike:
    """Two Series with the same labels in another order pair by label, as they would in pandas."""
    if not (isinstance(first, pd.Series) and isinstance(second, pd.Series) and first.index.is_unique):
        return second
    have_the_same_labels = len(first) == len(second) and first.index.isin(second.index).all()
    return second.reindex(first.index) if have_the_same_labels else second


def _differences(first: ArrayLike, second: ArrayLike, alternative: str) -> Array:
    checks.choice("alternative", alternative, _ALTERNATIVES)
    a = checks.finite_array("first", first)
    b = checks.finite_array("second", second)
    if a.ndim != 1 or a.shape != b.shape or len(a) < 2:
        raise ValueError(f"first and second must be equally long lists of 2 or more, not {a.shape} and {b.shape}.")
    return a - b


def _rounding(values: ArrayLike) -> Array:
    """How far rounding may have moved each value, after a few steps of arithmetic."""
    given = np.asarray(values)
    share = 2 * np.finfo(np.float32).eps if given.dtype == np.float32 else 64 * np.finfo(float).eps
    return share * np.abs(given.astype(float))


def _tied(differences: Array, rounding: Array) -> Array:
    """Each difference as its sign times the number of distinct sizes up to its own, which keeps its rank."""
    order = np.argsort(np.abs(differences))
    sizes = np.abs(differences)[order]
    slack = rounding[order]
    slack_before = np.r_[0, slack[:-1]]
    rises = np.diff(sizes, prepend=0) > np.maximum(slack, slack_before)
    steps = np.empty(len(sizes))
    steps[order] = rises.cumsum()
    return np.sign(differences) * steps
