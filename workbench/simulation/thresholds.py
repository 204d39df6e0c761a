"""An observer's threshold, by simulation with common random numbers."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.psychophysics.crossing import Search, bracketed, estimate, finer_search, nearest_index, next_index
from workbench.psychophysics.estimate import Estimate
from workbench.simulation.observers import check_observer
from workbench.simulation.protocols import Observer, Task, Views
from workbench.simulation.sources import TrialSet, source_of

CRITERION = 0.75
MIN_TRIALS = 20
_MOST_ZOOMS = 4


def threshold(
    task: Task,
    observer: Observer,
    views: Views = None,
    trials: int = 2000,
    seed: int = 0,
    *,
    criterion: float = CRITERION,
) -> Estimate:
    """The level at which an observer is right 75% of the time. For wires, that is the distractor's noise σ_d in cm.

    Parameters
    ----------
    task
        A `WireTask`, or your own with ``levels``, ``trials(level, count, rng)`` and ``signal(level)``.
    observer
        One of ours, or your own with ``score(task, stimuli)``.
    views
        For wires: "novel" (the default: uniform over all rotations), "learned", or rotations (k, 3, 3) to draw from.
        Another task is given it only if you give it here.
    trials
        The same trials are judged at each level that the search tries. From 20 to 100,000,000.
    seed
        Fixes the trials.
    criterion
        The proportion correct, between chance and 1.

    Returns
    -------
    Estimate
        In the unit of the task's levels. It has no value if the criterion is not crossed within ``task.levels``,
        which for wires run from 0.2% over the target's noise to 100 times the wire's radius.

    Examples
    --------
    >>> from workbench import AffineIdeal, Wire, WireTask
    >>> task = WireTask(Wire.random("v-shaped", seed=1))
    >>> round(threshold(task, AffineIdeal(), trials=20_000), 1)
    0.4
    """
    checks.integer("trials", trials, MIN_TRIALS)
    trial_set = TrialSet(source_of(task, views), trials, seed)
    return next(thresholds_on(trial_set, [check_observer(observer)], criterion))


def thresholds_on(trials: TrialSet, observers: Sequence[Observer], criterion: float = CRITERION) -> Iterator[Estimate]:
    """The threshold of each observer in turn, on trials that are already drawn."""
    source = trials.source
    axis = source.axis
    start = nearest_index(source.ladder, source.first_rung)
    for _, same_class in groupby(observers, type):
        group = list(same_class)
        alternatives = source.alternatives(group[0])
        criterion = check_criterion(criterion, alternatives)
        search = Search(source.ladder, criterion, 1 / alternatives, trials.first.count, start)
        for observer, curve in zip(group, trials.first.searched(group, search, axis.floor), strict=True):
            above_floor = _finished(trials, observer, search, curve)
            yield above_floor.map(lambda distance: axis.floor + distance).on(axis, (criterion, 1 / alternatives))


def check_criterion(criterion: float, alternatives: int) -> float:
    """Return a proportion correct that takes more than guessing."""
    if not 1 / alternatives < checks.number("criterion", criterion) < 1:
        raise ValueError(
            f"criterion must be above {1 / alternatives:.3g}, which is chance among {alternatives} alternatives, "
            f"and below 1, not {criterion:g}."
        )
    return float(criterion)


def _finished(trials: TrialSet, observer: Observer, search: Search, curve: Array) -> Estimate:
    """Carry a search of the first batch on to all of them, and to closer levels if the curve is steep."""
    found = estimate(search, curve)
    if trials.count > search.trials:
        start = nearest_index(search.levels, found.value) if found.known else search.start
        search = search._replace(trials=trials.count, start=start)
        curve = _on_all_batches(trials, observer, search)
        found = estimate(search, curve)
    is_smooth = trials.source.usual_slope is not None
    for _ in range(_MOST_ZOOMS):
        finer = finer_search(search, curve, found, is_smooth)
        if finer is None:
            return found
        search = finer
        curve = _on_all_batches(trials, observer, search)
        closer = estimate(search, curve)
        if not closer.known:
            return found
        found = closer
    return bracketed(search, found)


def _on_all_batches(trials: TrialSet, observer: Observer, search: Search) -> Array:
    curve = np.full(len(search.levels), np.nan)
    levels = trials.source.axis.floor + search.levels
    while (index := next_index(search, curve)) >= 0:
        # The batches are drawn again for each pass, so it takes the neighbours along.
        is_near = np.abs(np.arange(len(curve)) - index) <= 1
        wanted = np.flatnonzero(np.isnan(curve) & is_near)
        curve[wanted] = trials.proportions(observer, levels[wanted].tolist())
    return curve
