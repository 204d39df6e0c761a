"""The levels and answers that a psychometric fit is given."""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from workbench import checks
from workbench.numerics import Array
from workbench.numerics.counts import one_by_one

MAX_COUNTED = 20_000_000
_FEWEST_STEPS = 3
"""A staircase has moved at least this often after each kind of answer."""
_LEAST_OBEDIENCE = 0.9
"""The share of those moves that go the way that the answer asks."""


def is_a_staircase(levels: Array, right: Array) -> bool:
    """Whether the level fell after right answers and rose after wrong ones. Such levels may show no rise."""
    steps = np.diff(levels)
    has_moved = steps != 0
    falls = steps[right[:-1] & has_moved] < 0
    rises = steps[~right[:-1] & has_moved] > 0
    if min(len(falls), len(rises)) < _FEWEST_STEPS:
        return False
    return min(falls.mean(), rises.mean()) >= _LEAST_OBEDIENCE


def warn_of_pooling(levels: ArrayLike) -> None:
    """A column from `read_trials` knows its table's groups. With more trials than the largest has, it holds several."""
    attrs = getattr(levels, "attrs", {})
    for column, groups in attrs.get("groups", {}).items():
        if np.shape(levels)[0] > groups["most_trials"]:
            warnings.warn(
                f"This fit pools trials with different values of {column!r}. Fit each by itself, with "
                f"trials.groupby({column!r}), or give pool=True.",
                stacklevel=3,
            )
            return


def from_counts(levels: ArrayLike, correct: ArrayLike, trials: ArrayLike) -> tuple[Array, Array]:
    """A level and an answer for each trial."""
    shown = checks.finite_array("levels", levels)
    right = checks.finite_array("correct", correct)
    total = checks.finite_array("trials", trials)
    if shown.ndim != 1 or right.shape != shown.shape or total.shape not in (shown.shape, ()):
        raise ValueError("With trials=, levels, correct and trials must each have one value a level.")
    counts = np.column_stack([right, total - right])
    odd = (counts < 0) | (np.abs(counts - counts.round()) > 1e-6)
    if odd.any():
        at = odd.any(axis=1).argmax()
        raise ValueError(
            f"correct must be the number of right answers, from 0 to trials, but at level {shown[at]:g} it is "
            f"{right[at]:g} of {counts[at].sum():g}. Multiply a proportion by its trials."
        )
    checks.integer("The number of trials", round(counts.sum()), 0, MAX_COUNTED)
    places, answers = one_by_one(right, total - right)
    return shown[places], answers


def answered(levels: ArrayLike, correct: ArrayLike, in_logs: bool) -> tuple[Array, Array, int]:
    """The levels and answers of the trials that have one, and the number that have none."""
    column = getattr(levels, "name", None)
    name = f"The column {column!r}" if column else "levels"
    answers = pd.Series(np.asarray(correct, dtype=object).ravel())
    if np.ndim(levels) != 1 or np.shape(levels) != np.shape(correct):
        raise ValueError(
            f"levels and correct must each have one value a trial, not {np.shape(levels)} and {np.shape(correct)}."
        )
    given = answers.notna().to_numpy()
    odd = answers[given & ~answers.isin([0, 1])]
    if len(odd):
        raise ValueError(f"correct must be true or false, not {odd.iloc[0]!r}. For counts, also give trials=.")
    shown = checks.finite_array(name, np.asarray(levels)[given])
    if in_logs and (shown <= 0).any():
        raise ValueError(
            f"{name} has {shown.min():g}, and a Weibull fit takes logs, so it needs levels above 0. "
            'Leave those trials out, or use shape="normal" or "logistic".'
        )
    return shown, answers[given].to_numpy(dtype=bool), int((~given).sum())
