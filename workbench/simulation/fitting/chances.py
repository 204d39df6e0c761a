"""An observer's chance of each choice, when it sees each stimulus through Gaussian noise.

It is the share of noise draws on which that alternative scores highest. It is simulated at a few levels of noise,
with the same draws for all of them and for every observer, and interpolated between them.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from workbench import checks
from workbench.numerics import Array, kernel
from workbench.parallel import check_wanted
from workbench.simulation import asking
from workbench.simulation.fitting.candidates import Candidate
from workbench.simulation.observers import is_chooser
from workbench.simulation.protocols import Observer, Task
from workbench.simulation.sources import ObserverRun, TrialSource

_DRAWS_IN_ALL = 2880
_DRAWS_OF_AN_IMAGE = (24, 48)
"""The fewest and the most. Two images' draws are compared in every way, so that few are needed."""
_DRAWS_OF_A_TRIAL = (64, 1000)
_NUMBERS_IN_ALL = 30_000_000
_NUMBERS_AT_ONCE = 2_000_000
_SUREST_Z = 3.2
_NOISE, _OBSERVER = range(2)


@dataclass(frozen=True, eq=False)
class Chances:
    """The chance of each alternative without lapses, (candidates, noises, trials, alternatives)."""

    candidates: tuple[Candidate, ...]
    internal_sds: Array
    values: Array

    def at(self, internal_sds: ArrayLike) -> Array:
        """The same at other noises. For a linear observer z × noise is constant, so that is what is interpolated."""
        known = self.internal_sds
        inside = np.clip(np.asarray(internal_sds), known[0], known[-1])
        weights = np.array([np.interp(np.log(inside), np.log(known), row) for row in np.eye(len(known))]).T
        scaled = ndtri(self.values).clip(-_SUREST_Z, _SUREST_Z) * known[:, None, None]
        z = np.einsum("nk,ckta->cnta", weights, scaled, optimize=True) / inside[:, None, None]
        chances = ndtr(z)
        return chances / chances.sum(axis=-1, keepdims=True)

    def of_candidates(self, names: Collection[str]) -> "Chances":
        """For some of the candidates."""
        kept = [index for index, each in enumerate(self.candidates) if each.name in names]
        return Chances(tuple(self.candidates[index] for index in kept), self.internal_sds, self.values[kept])

    def of_trials(self, trials: Array | list[int] | slice) -> "Chances":
        """For some of the trials."""
        return Chances(self.candidates, self.internal_sds, self.values[:, :, trials])


def simulated_chances(
    source: TrialSource, candidates: Sequence[Candidate], stimuli: Array, internal_sds: Array, seed: int
) -> Chances:
    """For stimuli (trials, ...)."""
    by_image = [asking.has_two_intervals(source.task) and not is_chooser(each.observer) for each in candidates]
    rows: dict[int, Array] = {}
    for route, wanted in ((_image_by_image, True), (_trial_by_trial, False)):
        if indices := [index for index, separable in enumerate(by_image) if separable == wanted]:
            found = route(source, [candidates[index] for index in indices], stimuli, internal_sds, seed)
            rows |= dict(zip(indices, found, strict=True))
    return Chances(tuple(candidates), internal_sds, np.array([rows[index] for index in range(len(candidates))]))


def noisy_scores(
    source: TrialSource, candidates: Sequence[Candidate], images: Array, internal_sds: Array, draws: int, seed: int
) -> Array:
    """Scores of a two-interval task's images through noise, (candidates, noises, images, draws)."""
    rng = checks.generator(seed, _NOISE)
    observers = [[each.with_noise(source.task, float(sd)) for each in candidates] for sd in internal_sds]
    scores = np.empty((len(candidates), len(internal_sds), len(images), draws))
    at_once = max(1, _NUMBERS_AT_ONCE // (draws * images[0].size))
    for start in range(0, len(images), at_once):
        part = images[start : start + at_once]
        noise = _balanced_noise(rng, len(part), draws, part.shape[1:])
        for level, sd in enumerate(internal_sds):
            seen = (part[:, None] + sd * noise).reshape(-1, *part.shape[1:])
            for index, observer in enumerate(observers[level]):
                found = asking.score_each(source.task, observer, source.as_seen(seen, observer))
                scores[index, level, start : start + at_once] = found.reshape(len(part), draws)
    return scores


@kernel
def first_wins(scores: Array, pairs: Array) -> Array:
    """For scores (rows, images, draws) and pairs of images (k, 2): how often the first is higher, (rows, k)."""
    rows, _, draws = scores.shape
    shares = np.empty((rows, len(pairs)))
    for row in range(rows):
        for k in range(len(pairs)):
            first = scores[row, pairs[k, 0]]
            second = scores[row, pairs[k, 1]]
            lead = 0
            for i in range(draws):
                for j in range(draws):
                    lead += int(first[i] > second[j]) - int(first[i] < second[j])
            shares[row, k] = 0.5 + lead / (2 * draws * draws)
    return shares


def _image_by_image(
    source: TrialSource, candidates: Sequence[Candidate], stimuli: Array, internal_sds: Array, seed: int
) -> Array:
    draws = int(np.clip(_DRAWS_IN_ALL // len(stimuli) // 2 * 2, *_DRAWS_OF_AN_IMAGE))
    images = stimuli.reshape(-1, *stimuli.shape[2:])
    scores = noisy_scores(source, candidates, images, internal_sds, draws, seed)
    pairs = np.arange(len(images)).reshape(-1, 2)
    first = first_wins(scores.reshape(-1, len(images), draws), pairs).reshape(*scores.shape[:2], -1)
    return np.stack([first, 1 - first], axis=-1)


def _trial_by_trial(
    source: TrialSource, candidates: Sequence[Candidate], stimuli: Array, internal_sds: Array, seed: int
) -> Array:
    """Each draw is a whole run in order, so that a learner has its memory."""
    draws = int(np.clip(_NUMBERS_IN_ALL // stimuli.size, *_DRAWS_OF_A_TRIAL))
    if any(is_chooser(each.observer) for each in candidates):
        draws = _DRAWS_OF_A_TRIAL[0]
    at_once = max(1, _NUMBERS_AT_ONCE // stimuli.size)
    rng = checks.generator(seed, _NOISE)
    observers = [[each.with_noise(source.task, float(sd)) for each in candidates] for sd in internal_sds]
    own_rng = checks.generator(seed, _OBSERVER)
    wins = np.zeros((len(candidates), len(internal_sds), len(stimuli), source.alternatives(observers[0][0])))
    for start in range(0, draws, at_once):
        noise = rng.standard_normal((min(at_once, draws - start), *stimuli.shape))
        for level, sd in enumerate(internal_sds):
            runs = stimuli + sd * noise
            for index, observer in enumerate(observers[level]):
                check_wanted()
                wins[index, level] += _wins(source, observer, runs, own_rng, wins.shape[-1])
    # Half a draw on each keeps what was never seen from being impossible.
    return (wins + 0.5 / wins.shape[-1]) / (draws + 0.5)


def _wins(source: TrialSource, observer: Observer, runs: Array, rng: np.random.Generator, alternatives: int) -> Array:
    """How often each alternative of each trial wins over some runs, (runs, trials, ...). Ties share."""
    task: Task = source.task
    separately = runs if is_chooser(observer) else [runs.reshape(-1, *runs.shape[2:])]
    parts = [ObserverRun(task, observer, rng, len(run)).scores(source.as_seen(run, observer)) for run in separately]
    scores = np.concatenate(parts).reshape(*runs.shape[:2], -1)
    if scores.shape[-1] != alternatives:
        raise ValueError(
            f"The observers must all score as many alternatives, not {alternatives} and {scores.shape[-1]}."
        )
    return asking.choice_shares(scores).sum(axis=0)


def _balanced_noise(rng: np.random.Generator, count: int, draws: int, shape: tuple[int, ...]) -> Array:
    """Unit noise (count, draws, *shape), in opposite pairs. If there are enough, their covariance is made exact too.

    That halves the error of the chances.
    """
    half = rng.standard_normal((count, draws // 2, int(np.prod(shape))))
    if half.shape[1] >= half.shape[2]:
        half = np.linalg.qr(half)[0] * np.sqrt(half.shape[1])
    return np.concatenate([half, -half], axis=1).reshape(count, draws, *shape)
