"""An observer's psychometric curve and threshold, by simulation with common random numbers."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.parallel import check_wanted
from workbench.psychophysics.crossing import Search, estimate, nearest_index, next_index
from workbench.psychophysics.estimate import Estimate
from workbench.wires.observers.protocol import Observer, check_observer, judge, offers
from workbench.wires.task import WireTask, check_task
from workbench.wires.trials import Trials, TrialSet

CRITERION = 0.75
MIN_TRIALS = 20

# The search measures at σ_d = σ_t (1 + level). One step changes the proportion correct by about 0.04,
# which is fine enough to interpolate to 0.2%.
_LEVELS = 1.15 ** np.arange(-45.0, 200)
_FIRST_LEVEL = 0.66


def threshold(
    task: WireTask,
    observer: Observer,
    views: Any = "novel",
    trials: int = 2000,
    seed: int = 0,
    *,
    criterion: float = CRITERION,
) -> Estimate:
    """The distractor noise σ_d, in cm, at which an observer picks the target 75% of the time.

    Parameters
    ----------
    views
        "learned", "novel" (uniform over all rotations), or rotations (k, 3, 3) to draw from.
    trials
        The same trials are judged at each noise that the search tries. At least 20.
    criterion
        The proportion correct, if not 0.75.

    Returns
    -------
    Estimate
        With no value if the observer is below the criterion even when the noise is 100 times the
        wire's radius, or above it when the distractor is 0.2% noisier than the target.

    Examples
    --------
    >>> from workbench import AffineIdeal, Wire
    >>> task = WireTask(Wire.random("v-shaped", seed=1))
    >>> round(threshold(task, AffineIdeal(), trials=20_000).value, 1)
    0.4
    """
    checks.integer("trials", trials, MIN_TRIALS)
    trial_set = TrialSet(check_task(task), views, trials, seed)
    return next(thresholds_on(trial_set, [check_observer(observer)], checks.between("criterion", criterion, 0.5, 1)))


def proportion_correct(
    task: WireTask, observer: Observer, distractor_sds: Any, views: Any = "novel", trials: int = 2000, seed: int = 0
) -> Array:
    """The psychometric curve at some distractor noises, on the trials that `threshold` uses.

    Examples
    --------
    >>> from workbench import AffineIdeal, Wire
    >>> proportion_correct(WireTask(Wire.random(seed=1)), AffineIdeal(), [0.3, 3], "learned").round(1)
    array([0.6, 1. ])
    """
    trial_set = TrialSet(check_task(task), views, trials, seed)
    given = checks.finite_array("distractor_sds", distractor_sds)
    sds = [task.check_distractor_sd(sd) for sd in given.ravel()]
    return _proportions(trial_set, check_observer(observer), sds).reshape(given.shape)


class Curve(NamedTuple):
    """Proportions correct at some distractor noises, and the threshold."""

    distractor_sds: Array
    proportions: Array
    threshold: Estimate

    def columns(self) -> dict[str, Array]:
        """The curve as a table."""
        return {"distractor_sd": self.distractor_sds, "proportion_correct": self.proportions}


def psychometric_curve(task: WireTask, observer: Observer, views: Any, trials: int, seed: int) -> Curve:
    """The curve from just above the target's noise to about the wire's size, which spans every observer's."""
    top = max(12 * task.target_sd, 0.6 * task.wire.segment_length)
    sds = task.target_sd * (top / task.target_sd) ** np.linspace(0.06, 1, 20) ** 1.6
    proportions = proportion_correct(task, observer, sds, views, trials, seed)
    return Curve(sds, proportions, threshold(task, observer, views, trials, seed))


def thresholds_on(trials: TrialSet, observers: Sequence[Observer], criterion: float = CRITERION) -> Iterator[Estimate]:
    """The threshold of each observer in turn, on trials that are already drawn."""
    task = trials.task
    levels = _LEVELS[: np.searchsorted(_LEVELS, 100 * max(1, task.wire.radius / task.target_sd)) + 1]
    search = Search(levels, criterion, trials.first.count, nearest_index(levels, _FIRST_LEVEL))
    for _, same_class in groupby(observers, type):
        group = list(same_class)
        for observer, curve in zip(group, _first_curves(trials.first, group, search), strict=True):
            level = estimate(search, curve)
            if trials.count > trials.first.count:
                start = nearest_index(levels, level.value) if level.known else search.start
                level = _on_all_batches(trials, observer, Search(levels, criterion, trials.count, start))
            yield level.map(task.sd_above_target).on(task.axis)


def _first_curves(trials: Trials, group: Sequence[Observer], search: Search) -> Iterator[Array]:
    if offers(group[0], "search_curves"):
        yield from group[0].search_curves(group, trials, search)
        return
    for observer in group:
        count = judge(observer, trials)
        curve = np.full(len(search.levels), np.nan)
        while (index := next_index(search, curve)) >= 0:
            curve[index] = count(trials.task.sd_above_target(search.levels[index])) / trials.count
        yield curve


def _on_all_batches(trials: TrialSet, observer: Observer, search: Search) -> Estimate:
    curve = np.full(len(search.levels), np.nan)
    while (index := next_index(search, curve)) >= 0:
        # The batches are drawn again for each pass, so it takes the neighbours along.
        near = np.flatnonzero(np.isnan(curve) & (np.abs(np.arange(len(curve)) - index) <= 1))
        curve[near] = _proportions(trials, observer, trials.task.sd_above_target(search.levels[near]))
    return estimate(search, curve)


def _proportions(trials: TrialSet, observer: Observer, sds: Any) -> Array:
    right = np.zeros(len(sds))
    for batch in trials.batches():
        check_wanted()
        count = judge(observer, batch)
        right += [count(sd) for sd in sds]
    return right / trials.count
