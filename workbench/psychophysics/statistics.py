"""The tests that the papers apply to groups of measurements, from SciPy and statsmodels."""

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

    Examples
    --------
    >>> print(wilcoxon(range(2, 20, 2), range(1, 10), "greater"))
    T(9) = 0, z = 2.67, p = 0.0038
    """
    differences = _differences(first, second, alternative)
    pairs = int(np.count_nonzero(differences))
    if not pairs:
        raise ValueError("Every pair is equal, so there are no differences to rank.")
    larger = stats.wilcoxon(differences, alternative="greater", method="asymptotic")
    p = stats.wilcoxon(differences, alternative=alternative, method="asymptotic").pvalue
    smaller_sum = min(larger.statistic, pairs * (pairs + 1) / 2 - larger.statistic)
    return Significance("T", float(smaller_sum), (pairs,), float(p), float(larger.zstatistic))


def paired_t(first: Any, second: Any, alternative: str = "two-sided") -> Significance:
    """The paired t test. "greater" asks whether ``first`` is larger."""
    differences = _differences(first, second, alternative)
    if np.ptp(differences) <= 1e-12 * np.abs(differences).max():
        raise ValueError("Every pair differs by the same amount, so t is not defined.")
    result = stats.ttest_1samp(differences, 0, alternative=alternative)
    return Significance("t", float(result.statistic), (len(differences) - 1,), float(result.pvalue))


def repeated_measures_anova(
    table: pd.DataFrame, value: str, subject: str, within: str | Sequence[str]
) -> dict[str, Significance]:
    """The F test of each within-subject factor and interaction. Repeats of a cell are averaged first.

    Every subject needs a value in every cell of the design.
    """
    from statsmodels.stats.anova import AnovaRM  # Its import takes a second, and nothing else needs it.

    factors = [within] if isinstance(within, str) else list(within)
    for column in (value, subject, *factors):
        checks.choice("column", column, table.columns)
    for column in (subject, *factors):
        checks.integer(f"The number of different values of {column!r}", table[column].nunique(), 2)
    cells = table.groupby([subject, *factors], observed=True)[value].mean()
    design = pd.MultiIndex.from_product([table[column].dropna().unique() for column in (subject, *factors)])
    missing = design[~np.isfinite(cells.reindex(design).to_numpy(dtype=float))]
    if len(missing):
        cell = ", ".join(f"{name} = {level!r}" for name, level in zip((subject, *factors), missing[0], strict=True))
        raise ValueError(f"The design is not complete: {value!r} is missing for {cell}. Leave that subject out.")
    # statsmodels reads column names as formulas, so it is given plain ones.
    plain = {f"factor{i}": name for i, name in enumerate(factors)}
    data = cells.rename("value").rename_axis(["subject", *plain]).reset_index()
    fitted = AnovaRM(data, "value", "subject", list(plain)).fit().anova_table
    return {
        " × ".join(plain[part] for part in effect.split(":")): Significance("F", f, (round(above), round(below)), p)
        for effect, f, above, below, p in fitted.itertuples()
    }


def mean_of(values: Any) -> Estimate:
    """The mean of independent measurements, with Student's interval. It has no value if any of them has none."""
    sample = np.asarray(values, dtype=float)
    if not sample.size or np.isnan(sample).any():
        return Estimate.unknown(f"{np.isnan(sample).sum()} of {sample.size} measurements have no value")
    mean = float(sample.mean())
    margin = float(stats.sem(sample) * stats.t.ppf(0.975, sample.size - 1)) if sample.size > 1 else math.inf
    return Estimate(mean, (mean - margin, mean + margin))


def _differences(first: Any, second: Any, alternative: str) -> Array:
    checks.choice("alternative", alternative, _ALTERNATIVES)
    a, b = checks.finite_array("first", first), checks.finite_array("second", second)
    if a.ndim != 1 or a.shape != b.shape or len(a) < 2:
        raise ValueError(f"first and second must be equally long lists of 2 or more, not {a.shape} and {b.shape}.")
    return a - b
