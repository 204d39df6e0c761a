"""Novel views for an observer that cannot set one image aside: it is given a task that lacks the image."""

from functools import lru_cache

import numpy as np

from workbench.images.stimuli import Stimuli, Told, told_of
from workbench.images.task import ImageTask
from workbench.numerics import Array
from workbench.simulation.protocols import Observer
from workbench.simulation.sources import ObserverRun

FOLDS = 5


class FoldedRun(ObserverRun):
    """Each class's images are dealt into five folds, and a trial's observer has learned from the other four."""

    def __init__(self, task: ImageTask, observer: Observer, rng: np.random.Generator, trials: int) -> None:
        super().__init__(task, observer, rng, trials)
        self._bank = task.bank
        self._runs = [ObserverRun(lacking, observer, rng, trials) for lacking in _lacking_each_fold(task)]

    def scores(self, stimuli: Array) -> Array:
        told = told_of(stimuli)
        assert told is not None
        places = told.left_out - self._bank.firsts[self._bank.classes[told.left_out]]
        folds = np.where(told.left_out >= 0, places, np.arange(len(stimuli))) % len(self._runs)
        unsaid = Stimuli.of(np.asarray(stimuli), Told(told.contrasts, np.full(len(stimuli), -1)))
        found = {fold: self._runs[fold].scores(unsaid[folds == fold]) for fold in np.unique(folds).tolist()}
        scores = np.empty((len(stimuli), next(iter(found.values())).shape[1]))
        for fold, of_fold in found.items():
            scores[folds == fold] = of_fold
        return scores


@lru_cache(maxsize=1)
def _lacking_each_fold(task: ImageTask) -> list[ImageTask]:
    count = min(FOLDS, int(task.bank.counts.max()))
    return [task._with_bank(task.bank.lacking(slice(fold, None, count))) for fold in range(count)]
