"""A class's result: its efficiencies pooled on the log scale, and the size of class that an effect needs."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from workbench.experiments.outcomes import CONTROL, Outcome
from workbench.numerics import Array
from workbench.psychophysics.comparison import ratio
from workbench.psychophysics.estimate import Z_95, Estimate
from workbench.psychophysics.statistics import Significance, mean_of, wilcoxon
from workbench.wires.best_2d import BEST_2D
from workbench.wires.studies import PAPER_AFFINE

CONTRASTS = {"extended against point light": ("extended", "point"), "light above against below": ("above", "below")}


@dataclass(frozen=True)
class Pooled:
    """Some runs' efficiency against one observer. Means are geometric, since a mean of ratios reads high.

    Attributes
    ----------
    each, mean
        By condition: each run's, and the class's. For one run, the interval is her staircase's.
    control, best_2d
        What the control that has learned nothing would get by condition, and the best 2D observer on novel views.
    against_best_2d
        The class's efficiency on novel views against that observer. Only above 1 does it rule out any 2D strategy.
    gain
        The paired t test on the logs, of novel against learned. It counts the model's simulation error too.
    """

    each: Mapping[str, Sequence[Estimate]]
    mean: Mapping[str, Estimate]
    control: Mapping[str, float] | None = None
    best_2d: float = math.nan
    against_best_2d: Estimate | None = None
    gain: Significance | None = None


def pooled(outcomes: Sequence[Outcome], observer: str) -> Pooled:
    """Pool runs of one task that have trials in every condition."""
    conditions = list(outcomes[0].tracks)
    each = {name: _efficiencies(outcomes, observer, name) for name in conditions}
    mean = {name: _class_mean(outcomes, observer, name) for name in conditions}
    if outcomes[0].wire_task is None:
        return Pooled(each, mean)

    def efficiency_of(model: str, condition: str) -> float:
        ratios = [each.model(observer)[condition].value / each.model(model)[condition].value for each in outcomes]
        return float(stats.gmean(ratios))

    return Pooled(
        each,
        mean,
        control={name: efficiency_of(CONTROL, name) for name in conditions},
        best_2d=efficiency_of(BEST_2D, "novel"),
        against_best_2d=_class_mean(outcomes, BEST_2D, "novel"),
        gain=_gain(outcomes, observer),
    )


def scatter_of_gains(outcomes: Sequence[Outcome]) -> float:
    """The sd over runs of the log of novel ÷ learned efficiency."""
    return max(float(np.std(_log_gains(outcomes, PAPER_AFFINE), ddof=1)), 1e-3)


def shadow_contrasts(outcomes: Sequence[Outcome]) -> dict[str, Significance | None]:
    """Wilcoxon's test of each person's difference, one-sided like the paper's. None where nobody's answers differ."""
    return {
        name: _wilcoxon([_yes(each, more) for each in outcomes], [_yes(each, less) for each in outcomes])
        for name, (more, less) in CONTRASTS.items()
    }


def power(students: Any, effect: float, log_sd: float) -> Any:
    """How often a paired t test at p < 0.05 finds this factor, given the sd of the log differences."""
    df = np.asarray(students) - 1
    shift = abs(math.log(effect)) / log_sd * np.sqrt(students)
    return stats.ncf.sf(stats.f.isf(0.05, 1, df), 1, df, np.minimum(shift**2, 1e4))


def power_curve(effect: float, log_sd: float) -> dict[str, Array]:
    """The `power` of classes of 3 to 300, as a table."""
    students = np.unique(np.geomspace(3, 300, 60).round())
    return {"students": students, "power": power(students, effect, log_sd)}


def students_needed(effect: float, log_sd: float) -> int | None:
    """The fewest who find this factor four times in five, or None if that is over 5,000."""
    students = np.arange(3, 5001)
    enough = students[power(students, effect, log_sd) >= 0.8]
    return int(enough[0]) if len(enough) else None


def _efficiencies(outcomes: Sequence[Outcome], observer: str, condition: str) -> list[Estimate]:
    return [ratio(outcome.model(observer)[condition], outcome.tracks[condition].signal) for outcome in outcomes]


def _log_gains(outcomes: Sequence[Outcome], observer: str) -> Array:
    novel = _values(_efficiencies(outcomes, observer, "novel"))
    return np.log(novel / _values(_efficiencies(outcomes, observer, "learned")))


def _gain(outcomes: Sequence[Outcome], observer: str) -> Significance | None:
    gains = _log_gains(outcomes, observer)
    if len(gains) < 2 or not np.isfinite(gains).all() or not np.ptp(gains):
        return None
    of_model = [np.ptp(_model_margins(outcomes, observer, name)) / (2 * Z_95) for name in outcomes[0].tracks]
    t = gains.mean() / math.hypot(stats.sem(gains), *of_model)
    df = len(gains) - 1
    return Significance("t", float(t), (df,), float(2 * stats.t.sf(abs(t), df)))


def _class_mean(outcomes: Sequence[Outcome], observer: str, condition: str) -> Estimate:
    each = _efficiencies(outcomes, observer, condition)
    if len(each) == 1:
        return each[0]
    low, high = _model_margins(outcomes, observer, condition)
    return ratio(mean_of(np.log(_values(each))).map(math.exp), Estimate(1, (math.exp(-high), math.exp(-low))))


def _model_margins(outcomes: Sequence[Outcome], observer: str, condition: str) -> Array:
    """The ends of the model's interval, in logs from its value.

    Everyone with the same object shares this simulation error, so it does not shrink with the class.
    """
    models = [outcome.model(observer)[condition] for outcome in outcomes]
    objects = len({outcome.wire_task for outcome in outcomes})
    return np.mean([np.log(np.divide(model.interval, model.value)) for model in models], axis=0) / math.sqrt(objects)


def _yes(outcome: Outcome, word: str) -> float:
    return float(np.mean([share for name, share in outcome.yes.items() if word in name]))


def _wilcoxon(more: Sequence[float], less: Sequence[float]) -> Significance | None:
    try:
        return wilcoxon(more, less, "greater")
    except ValueError:
        return None


def _values(estimates: Iterable[Estimate]) -> Any:
    return np.array([estimate.value for estimate in estimates])
