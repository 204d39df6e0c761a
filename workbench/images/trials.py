"""An image task as the simulator uses it. Every observer gets the same trials, whether as products or as pixels."""

import math
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import cached_property
from typing import TypeGuard

import numpy as np

from workbench import checks
from workbench.images.chunks import Chunk, Tally
from workbench.images.folds import FoldedRun
from workbench.images.noises import grid_of
from workbench.images.observers.learner import is_classifier
from workbench.images.observers.matchers import Matcher, is_matcher
from workbench.images.stimuli import Stimuli, told_of
from workbench.images.task import NOVEL, ImageTask, check_image_task
from workbench.numerics import Array
from workbench.parallel import check_wanted, in_order
from workbench.progress import progress_bar
from workbench.psychophysics.axes import NAMED_AXES, PowerLaw
from workbench.psychophysics.crossing import Search, next_index
from workbench.simulation import asking
from workbench.simulation.observers import briefly
from workbench.simulation.protocols import Observer, ObserverError, Views
from workbench.simulation.sources import Batch, Judge, ObserverRun, TrialSource

_CHUNK_BYTES = 24_000_000
_MOST_IN_A_CHUNK = 2000
_KEPT_BYTES = (24_000_000, 160_000_000)
"""The least and the most that a batch keeps. The images themselves take the rest."""
_RUNGS_IN_A_PASS = 4
"""On each side of the one that is wanted, when each pass has to draw the trials again."""
_CHUNKS, _OBSERVER = range(2)


class ImageSource(TrialSource):
    """Long runs go to the ``executor``, and may show their ``progress``."""

    task: ImageTask

    def __init__(self, task: ImageTask, views: Views, executor: Executor | None = None, progress: bool = False) -> None:
        check_image_task(task)
        super().__init__(task, views)
        self.views_shown = task._condition(views)
        self.executor = executor
        self.progress = progress

    @property
    def axis(self) -> PowerLaw:
        return NAMED_AXES["snr"]

    @property
    def first_rung(self) -> float:
        """About the ideal's threshold for letters."""
        return 2 * math.log2(len(self.task.images) * self.task.positions) + 4

    def check_level(self, level: float) -> float:
        return checks.number("The SNR", level, 0, 1e12)

    def columns(self) -> dict[str, object]:
        task = self.task
        sizes = {"task_classes": len(task.images), "task_images": len(task.bank)}
        in_words = {"task_noise": task._noise_name, "task_priors": task.priors and str(task.priors)}
        return sizes | super().columns() | in_words

    def as_seen(self, stimuli: Array, observer: Observer) -> Array:
        return Stimuli.of(np.array(stimuli), told_of(stimuli))

    def alternatives(self, observer: Observer) -> int:
        if is_classifier(observer):
            raise TypeError(f"A classifier has to be trained first. Write Learner({type(observer).__name__}()).")
        return len(self.task.images)

    def batch(self, count: int, seed: int, number: int = 0) -> "ImageBatch":
        return ImageBatch(self, count, (seed, number))

    @property
    def term_bytes(self) -> int:
        """Of one trial."""
        return 8 * len(self.task.bank) * self.task.positions

    @cached_property
    def grid(self) -> tuple[int, int]:
        """See `grid_of`."""
        return grid_of(self.task, self._most_in_a_chunk)

    @property
    def chunk_length(self) -> int:
        """Whole fields of noise."""
        in_a_field = math.prod(self.grid)
        return self._most_in_a_chunk // in_a_field * in_a_field

    @property
    def _most_in_a_chunk(self) -> int:
        fitting = _CHUNK_BYTES // max(self.term_bytes, 3 * self.task.bank.pixels)
        return min(max(fitting, 16), _MOST_IN_A_CHUNK)


class ImageBatch(Batch):
    """Its first chunks keep what they have worked out, as far as memory allows."""

    task: ImageTask

    def __init__(self, source: ImageSource, count: int, key: tuple[int, int]) -> None:
        self.task = source.task
        self.count = count
        self._source = source
        self._key = key
        least, most = _KEPT_BYTES
        room = max(least, most - self.task.bank.nbytes)
        self.chunks = []
        for start in range(0, count, source.chunk_length):
            stop = min(start + source.chunk_length, count)
            chunk = Chunk(self.task, source.views_shown, stop - start, (*key, _CHUNKS, start), source.grid)
            chunk.keeps_terms = stop * source.term_bytes <= room
            chunk.keeps_pixels = stop * 4 * self.task.bank.pixels <= room
            self.chunks.append(chunk)

    def pieces(self, level: float, observer: Observer) -> Iterator[tuple[Array, Array]]:
        for chunk in self.chunks:
            check_wanted()
            yield chunk.stimuli(level), chunk.answers

    def one(self, index: int, level: float, observer: Observer, alternatives: int) -> tuple[Array, Array]:
        return self.task.trials(level, 1, checks.generator(*self._key, _OBSERVER, index), self._source.views_shown)

    def observer_rng(self) -> np.random.Generator:
        return checks.generator(*self._key, _OBSERVER)

    def run(self, observer: Observer, rng: np.random.Generator) -> ObserverRun:
        kind = FoldedRun if self._needs_folds(observer) else ObserverRun
        return kind(self.task, observer, rng, self.count)

    def judge(self, observer: Observer) -> Judge:
        return lambda level: float(self.counts(observer, [level])[0])

    def counts(self, observer: Observer, levels: Sequence[float]) -> Array:
        return self.tallies(observer, levels, _right)

    def tallies(self, observer: Observer, levels: Sequence[float], tally: Tally) -> Array:
        """Something of an observer's answers at each level, added up over the trials."""
        if not self._needs_no_pixels(observer):
            return np.array([sum(tally(*each) for each in self.answered(observer, level)) for level in levels])
        work = [(chunk, observer, levels, tally) for chunk in self.chunks]
        if self._is_quick:
            return sum(Chunk.tallies(*each) for each in work)  # type: ignore[return-value]
        with closing(in_order(Chunk.tallies, work, self._source.executor, self.task.bank.nbytes)) as parts:
            return sum(part for _, part in zip(self._in_view("Simulating"), parts, strict=True))  # type: ignore[return-value]

    def answered(self, observer: Observer, level: float) -> Iterator[tuple[Array, Array]]:
        """Each chunk's scores and right answers."""
        run = self.run(observer, self.observer_rng())
        for chunk in self._in_view(f"SNR {level:.3g}"):
            if self._needs_no_pixels(observer):
                yield chunk.tallies(observer, [level], _scores)[0], chunk.answers
                continue
            scores = run.scores(chunk.stimuli(level))
            if scores.shape[1] != len(self.task.images):
                raise ObserverError(
                    f"{briefly(observer)} gives {scores.shape[1]} scores a trial, and the task has "
                    f"{len(self.task.images)} classes."
                )
            yield scores, chunk.answers

    def searched(self, observers: Sequence[Observer], search: Search, floor: float) -> Iterator[Array]:
        for observer in observers:
            if self._is_quick or not self._needs_no_pixels(observer):
                yield from super().searched([observer], search, floor)
            else:
                yield self._in_passes(observer, search)

    @property
    def _is_quick(self) -> bool:
        """Whether a further level costs only its sums."""
        return self.chunks[-1].keeps_terms and self._source.executor is None

    def _needs_folds(self, observer: Observer) -> bool:
        leaves_one_out = is_matcher(observer) and observer.leaves_one_out
        return self._source.views_shown == NOVEL and not leaves_one_out

    def _needs_no_pixels(self, observer: Observer) -> TypeGuard[Matcher]:
        return is_matcher(observer) and not self._needs_folds(observer)

    def _in_view(self, what: str) -> Iterator[Chunk]:
        with progress_bar(self.count, self._source.progress, desc=what, unit=" trials") as bar:
            for chunk in self.chunks:
                check_wanted()
                yield chunk
                bar.update(chunk.count)

    def _in_passes(self, observer: Matcher, search: Search) -> Array:
        """A rough search of the first chunk says which rungs to take along on a pass through all of them."""
        first = self.chunks[0]
        sparse = search.levels[::_RUNGS_IN_A_PASS]
        below = (first.tallies(observer, sparse.tolist(), _right) < search.criterion * first.count).sum()
        centre = _RUNGS_IN_A_PASS * (below - 0.5)
        curve = np.full(len(search.levels), np.nan)
        while True:
            is_wanted = np.isnan(curve) & (np.abs(np.arange(len(curve)) - centre) <= 2 * _RUNGS_IN_A_PASS)
            curve[is_wanted] = self.counts(observer, search.levels[is_wanted].tolist()) / self.count
            start = int(np.nanargmin(np.abs(curve - search.criterion)))
            if (centre := next_index(search._replace(start=start), curve)) < 0:
                break
        # A search from another start passes other rungs on its way, where only their side of the criterion matters.
        measured = np.flatnonzero(~np.isnan(curve))
        return np.interp(np.arange(len(curve)), measured, curve[measured])


def _right(scores: Array, answers: Array) -> float:
    return float(asking.credit(scores, answers).sum())


def _scores(scores: Array, _answers: Array) -> Array:
    return scores
