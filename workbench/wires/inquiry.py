"""Fitting observers to choices between wires, and the pairs from which trials are chosen."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.numerics import Array
from workbench.simulation.asking import preference
from workbench.simulation.fitting.candidates import Candidate, Observers, families_of
from workbench.simulation.fitting.chances import Chances, first_wins, noisy_scores
from workbench.simulation.fitting.evidence import FEWEST_TRIALS
from workbench.simulation.fitting.greedy import Pool, Rivals
from workbench.simulation.fitting.inquiry import Inquiry, rivals_among, with_guessing
from workbench.simulation.observers import is_chooser
from workbench.wires.observers import catalogue
from workbench.wires.observers.blends import Blends
from workbench.wires.observers.protocol import dimensions
from workbench.wires.observers.protocol import scores as scores_of
from workbench.wires.strategies import CANDIDATES, DECOYS, THREE_D, TWO_D
from workbench.wires.task import WireTask
from workbench.wires.telling_views import FALSE_VIEWS, TRUE_VIEWS, telling_views
from workbench.wires.wire import SEGMENT_LENGTH

# In cm, for a wire of the usual size.
_INTERNAL_SDS = np.array([0.15, 0.35, 0.65, 1.1, 2.0])
_USUAL_SD = 0.9
_LEAST_DEPTH = 0.3
_MOST_RESIZED = 3

_BLENDS = 600
_LEAST_DECOY_SHARE = 0.25
"""If some 2D strategy nearly always chose the false view, others unlike it would find the true one."""
_PAIRS = 20_000
_DRAWS = 20
_SURE_Z = 2.2
_VARIETY = 0.2
"""Random merit that is added to each pair, so that the pool is not made of a few images."""


class WireInquiry(Inquiry):
    """Its noises and distortions scale with the wire."""

    def __init__(self, task: WireTask) -> None:
        super().__init__(task)
        self.task = task
        size = task.wire.segment_length / SEGMENT_LENGTH
        self._size = round(size, 2) or size

    def internal_sds(self, stimuli: Array) -> Array:
        return self._size * _INTERNAL_SDS

    @cached_property
    def usual_sd(self) -> float:
        return self._size * _USUAL_SD

    def obstacle_to(self, candidates: tuple[Candidate, ...]) -> str:
        if {THREE_D, TWO_D} <= set(families_of(candidates)) and self.task.wire.depth < self._size * _LEAST_DEPTH:
            return (
                "this wire is flat, or nearly, so each of its views is a 2D affine map of any other, and 2D and 3D "
                "observers agree. Use a wire with more depth"
            )
        return ""

    def candidates(self, observers: Observers | None) -> tuple[Candidate, ...]:
        return CANDIDATES if observers is None else super().candidates(observers)

    def checked_stimuli(self, stimuli: ArrayLike) -> Array:
        given = checks.finite_array("stimuli", stimuli)
        n = len(self.task.wire.vertices)
        if given.ndim != 4 or given.shape[1:] not in ((2, n, 2), (2, n, 3)):
            raise ValueError(
                f"stimuli must have shape (trials, 2, {n}, 2), the two images of each trial with a row for each of "
                f"the wire's vertices, not {given.shape}."
            )
        if len(given) >= FEWEST_TRIALS:
            self._check_size(given[..., :2])
        return given

    def _check_size(self, pairs: Array) -> None:
        """The smaller image of a pair is about the size of a view, however noisy the other is."""
        expected = np.sqrt(2 / 3 * self.task.wire.vertices.var(axis=0).sum() + 2 * self.task.target_sd**2)
        ratio = np.median(np.sqrt(pairs.var(axis=2).sum(axis=-1)).min(axis=1)) / expected
        if not 1 / _MOST_RESIZED < ratio < _MOST_RESIZED:
            raise ValueError(
                f"The stimuli are {ratio:.2g} times the size of this wire's views. Give them in cm, like the wire."
            )

    def chances(self, candidates: tuple[Candidate, ...], stimuli: Array, seed: int) -> Chances:
        """A class sees the same pairs in other orders, so the usual candidates' chances are kept for a sorted set."""
        _refuse_depth(candidates, stimuli.shape[-1])
        if candidates is not CANDIDATES:
            return super().chances(candidates, stimuli, seed)
        flat = np.ascontiguousarray(stimuli[..., :2])
        is_turned = np.array([first.tobytes() > second.tobytes() for first, second in flat])
        in_order = np.where(is_turned[:, None, None, None], flat[:, ::-1], flat)
        distinct, places = np.unique(in_order, axis=0, return_inverse=True)
        found = _usual_chances(self.task, distinct.tobytes(), seed).of_trials(places.ravel())
        return Chances(
            candidates, found.internal_sds, np.where(is_turned[:, None], found.values[..., ::-1], found.values)
        )

    def pool(self, candidates: tuple[Candidate, ...], count: int, seed: int) -> tuple[Array, Pool]:
        """Pairs of a true view and a false one, which a 3D observer is sure of."""
        _refuse_depth(candidates, 2)
        for each in candidates:
            if is_chooser(each.observer):
                raise ValueError(
                    f"Trials cannot be chosen for “{each.name}”, whose choices are not of the images alone."
                )
        rng = checks.generator(seed)
        images = telling_views(self.task, self._size, self.usual_sd, rng).round(3 - round(np.log10(self._size)))
        scores = noisy_scores(self.source, candidates, images, np.array([self.usual_sd]), _DRAWS, seed)[:, 0]
        is_usual = candidates is CANDIDATES
        pairs = _promising_pairs(scores, count, rng) if is_usual else _any_pairs(rng)
        first = first_wins(scores, pairs)
        chances = with_guessing(np.stack([first, 1 - first], axis=-1))
        rivals = _usual_rivals() if is_usual else rivals_among(candidates)
        if THREE_D not in families_of(candidates):
            return images, Pool(chances, rivals, pairs)
        listed = [scores_of(self.task, decoy, images) for decoy in DECOYS]
        of_decoys = np.concatenate([listed, -Blends(self.task, _BLENDS, rng).distances(images)], dtype=np.float32)
        picks_true = np.empty((len(of_decoys), len(pairs)), np.float32)
        for picks, own in zip(picks_true, of_decoys, strict=True):  # All at once would take 300 MB.
            picks[:] = (1 + preference(*own[pairs.T])) / 2
        return images, Pool(chances, rivals, pairs, picks_true, _LEAST_DECOY_SHARE)


@lru_cache(maxsize=8)
def _usual_chances(task: WireTask, pairs: bytes, seed: int) -> Chances:
    stimuli = np.frombuffer(pairs).reshape(-1, 2, len(task.wire.vertices), 2)
    return Inquiry.chances(WireInquiry(task), CANDIDATES, stimuli, seed)


def _refuse_depth(candidates: tuple[Candidate, ...], shown: int) -> None:
    for each in candidates:
        if dimensions(each.observer) > shown:
            raise ValueError(f"“{each.name}” needs each vertex's depth, and these stimuli are flat images.")


def _place(name: str) -> int:
    return [each.name for each in CANDIDATES].index(name)


def _usual_rivals() -> list[Rivals]:
    """The two ideals matter most. The 2D/2D ideal must also be sure of its choices, or it would pass for guessing."""
    three_d, two_d = (_place(name) for name in (catalogue.IDEAL_3D2D, catalogue.IDEAL_2D2D))
    guessing = len(CANDIDATES)
    across = [each for each in rivals_among(CANDIDATES) if each.second != guessing]
    weighted = [each._replace(demand=1 if each.first == three_d else 0.25) for each in across]
    return [*weighted, Rivals(three_d, guessing), Rivals(two_d, guessing, 1.3)]


def _promising_pairs(scores: Array, count: int, rng: np.random.Generator) -> Array:
    """Of all pairs, those where the 3D ideal is for the true view, and the 2D/2D and affine ideals are against it."""

    def for_true_view(name: str) -> Array:
        own = scores[_place(name)].astype(np.float32)
        means = own.mean(axis=1)
        variances = own.var(axis=1)
        lead = means[:TRUE_VIEWS, None] - means[TRUE_VIEWS:]
        return lead / np.sqrt(variances[:TRUE_VIEWS, None] + variances[TRUE_VIEWS:] + 1e-12)

    merit = np.minimum(for_true_view(catalogue.IDEAL_3D2D), _SURE_Z)
    merit -= 0.5 * np.maximum(for_true_view(catalogue.IDEAL_2D2D), -2)
    merit -= 0.3 * np.maximum(for_true_view(catalogue.PAPER_AFFINE), -1)
    variety = _VARIETY * max(1, count / 100)
    merit -= variety * np.log(rng.standard_exponential(merit.shape, dtype=np.float32) + 1e-12)
    true, false = np.unravel_index(np.argpartition(-merit.ravel(), _PAIRS)[:_PAIRS], merit.shape)
    return np.column_stack([true, TRUE_VIEWS + false])


def _any_pairs(rng: np.random.Generator) -> Array:
    return rng.integers([0, TRUE_VIEWS], [TRUE_VIEWS, TRUE_VIEWS + FALSE_VIEWS], (_PAIRS, 2))
