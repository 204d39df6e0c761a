"""What fitting observers needs to know of a task. This works for any, and one of ours may subclass it."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.numerics import Array
from workbench.simulation.asking import has_two_intervals
from workbench.simulation.fitting.candidates import Candidate, Observers, candidates_from, families_of
from workbench.simulation.fitting.chances import Chances, simulated_chances
from workbench.simulation.fitting.greedy import Pool, Rivals
from workbench.simulation.observers import offered
from workbench.simulation.protocols import Task
from workbench.simulation.sources import source_of
from workbench.simulation.tasks import draw

_NOISE_FACTORS = 2.0 ** np.arange(-4, 4)
_SAMPLE_TRIALS = 48
_POOL_LEVELS = 12
_POOL_TRIALS = 2400
_POOL_NUMBERS = 4_000_000
_AGAINST_GUESSING = 0.5


def inquiry_of(task: Task) -> "Inquiry":
    """Check a task."""
    own = offered(task, "_inquiry", written_for=())
    return own() if own else Inquiry(task)


class Inquiry:
    """One task's candidates, noises and trials."""

    def __init__(self, task: Task) -> None:
        self.source = source_of(task, None)

    def obstacle_to(self, candidates: tuple[Candidate, ...]) -> str:
        """Why no choices on this task could tell their families apart, if so."""
        return ""

    def internal_sds(self, stimuli: Array) -> Array:
        """The noises that are simulated: from a sixteenth to 8 times the spread of these stimuli."""
        return _spread(stimuli) * _NOISE_FACTORS

    @cached_property
    def usual_sd(self) -> float:
        """The noise of the person whom trials are chosen for: the spread of the stimuli at the middle level."""
        middle = math.sqrt(math.prod(self.source.limits))
        return _spread(draw(self.source.task, None, middle, _SAMPLE_TRIALS, checks.generator(0))[0])

    def candidates(self, observers: Observers | None) -> tuple[Candidate, ...]:
        """Those given, or else the task's own."""
        if observers is None:
            raise ValueError(f"{type(self.source.task).__name__} has no observers of its own. Give some as observers=.")
        return candidates_from(observers)

    def checked_stimuli(self, stimuli: ArrayLike) -> Array:
        """Return stimuli in the shape of the task's own."""
        given = checks.finite_array("stimuli", stimuli)
        one = draw(self.source.task, None, self.source.limits[1], _SAMPLE_TRIALS, checks.generator(0))[0].shape[1:]
        if given.ndim == 0 or given.shape[1:] != one:
            raise ValueError(f"stimuli must have shape (trials, {', '.join(map(str, one))}), not {given.shape}.")
        return given

    def chances(self, candidates: tuple[Candidate, ...], stimuli: Array, seed: int) -> Chances:
        """At every noise that a person may have."""
        return self.chances_at(self.internal_sds(stimuli), candidates, stimuli, seed)

    def chances_at(self, internal_sds: Array, candidates: tuple[Candidate, ...], stimuli: Array, seed: int) -> Chances:
        """Simulate them."""
        return simulated_chances(self.source, candidates, stimuli, internal_sds, seed)

    def pool(self, candidates: tuple[Candidate, ...], count: int, seed: int) -> tuple[Array, Pool]:
        """Things to show, and the trials that can be made of them. Here each is a whole trial, from any level."""
        task = self.source.task
        rng = checks.generator(seed)
        size = draw(task, None, self.source.limits[0], _SAMPLE_TRIALS, rng)[0][0].size
        each = max(min(_POOL_TRIALS, _POOL_NUMBERS // size), 4 * count) // _POOL_LEVELS + 1
        levels = np.geomspace(*task.levels, _POOL_LEVELS).clip(*task.levels).tolist()
        stimuli = np.concatenate([draw(task, None, level, each, rng)[0] for level in levels]).astype(float)
        chances = self.chances_at(np.array([self.usual_sd]), candidates, stimuli, seed).values[:, 0]
        # Trials in two intervals can be turned round afterwards. Others must be picked so that no key is favoured.
        favourites = chances[0].argmax(axis=-1) == np.arange(chances.shape[-1])[:, None]
        parts = np.arange(len(stimuli))[:, None]
        decoys = None if has_two_intervals(task) else favourites
        return stimuli, Pool(with_guessing(chances), rivals_among(candidates), parts, decoys)


def with_guessing(chances: Array) -> Array:
    """Chances (models, trials, alternatives), with a last model that guesses."""
    return np.concatenate([chances, np.full_like(chances[:1], 1 / chances.shape[-1])])


def rivals_among(candidates: Sequence[Candidate]) -> list[Rivals]:
    """Each pair from different families, or every pair if there is one family, and each against guessing."""
    is_mixed = len(families_of(candidates)) > 1
    pairs = combinations(range(len(candidates)), 2)
    apart = [Rivals(i, j) for i, j in pairs if not is_mixed or candidates[i].family != candidates[j].family]
    return [*apart, *(Rivals(i, len(candidates), _AGAINST_GUESSING) for i in range(len(candidates)))]


def _spread(stimuli: Array) -> float:
    return float(np.std(stimuli.astype(float), axis=0).mean()) or 1.0
