"""Fitting observers to choices among images."""

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.images.noises import noise_for
from workbench.images.observers.matchers import Matcher, PixelIdeal, Template, is_matcher
from workbench.images.stimuli import Stimuli, Told, told_of
from workbench.images.task import ImageTask
from workbench.images.terms import packed
from workbench.images.trials import ImageSource
from workbench.numerics import Array
from workbench.numerics.lanes import LANES
from workbench.numerics.template_sums import NOISE
from workbench.parallel import check_wanted
from workbench.simulation.asking import choice_shares
from workbench.simulation.fitting.candidates import Candidate, Observers
from workbench.simulation.fitting.chances import Chances, simulated_chances
from workbench.simulation.fitting.inquiry import Inquiry
from workbench.simulation.observers import is_chooser
from workbench.simulation.protocols import Observer

_NOISE_FACTORS = 2.0 ** np.arange(-2, 6)
"""In units of the task's noise. A person whose efficiency is 1% has ten times as much."""
_USUAL_CSF = 4
_TERMS_IN_ALL = 60_000_000
_DRAWS = (48, 256)
_TERMS_AT_ONCE = 2_000_000


class ImageInquiry(Inquiry):
    """A person's own noise is white. For template observers, only its products are drawn."""

    def __init__(self, task: ImageTask) -> None:
        self.task = task
        self.source = ImageSource(task, None)

    def internal_sds(self, stimuli: Array) -> Array:
        return self.task.noise_sd * _NOISE_FACTORS

    @cached_property
    def usual_sd(self) -> float:
        return 3 * self.task.noise_sd

    def candidates(self, observers: Observers | None) -> tuple[Candidate, ...]:
        """A template that does not whiten is tried only where it differs from the ideal."""
        if observers is None:
            task = self.task
            is_plain = not task.shifts and task.bank.means is task.bank and isinstance(task.power, float)
            observers = [PixelIdeal(), *([] if is_plain else [Template()]), Template(_USUAL_CSF)]
        return super().candidates(observers)

    def checked_stimuli(self, stimuli: ArrayLike) -> Array:
        images, told = self.task._checked_stimuli(stimuli)
        if not np.isfinite(images).all():
            checks.finite_array("stimuli", images)
        if images.size > 1000 and images.min() >= 0:
            raise ValueError("No pixel of the stimuli is below 0, so they are grey levels. Give contrasts round 0.")
        return Stimuli.of(images, told)

    def chances_at(self, internal_sds: Array, candidates: tuple[Candidate, ...], stimuli: Array, seed: int) -> Chances:
        source = _Retelling(self.task, told_of(stimuli))
        sds = internal_sds.tolist()
        rows = []
        for each in candidates:
            if is_matcher(each.observer) and not is_chooser(each.observer):
                rows.append([self._of_matcher(each.with_noise(self.task, sd), stimuli, sd, seed) for sd in sds])
            else:
                rows.append(simulated_chances(source, [each], np.asarray(stimuli), internal_sds, seed).values[0])
        return Chances(candidates, internal_sds, np.array(rows))

    def _of_matcher(self, observer: Observer, stimuli: Array, internal_sd: float, seed: int) -> Array:
        """(trials, classes). Each draw deals the same patterns of her noise to other trials."""
        assert isinstance(observer, Matcher)
        task = self.task
        hypotheses = len(task.bank) * task.positions
        draws = int(np.clip(_TERMS_IN_ALL // (hypotheses * len(stimuli)), *_DRAWS))
        own = internal_sd / task.noise_sd * self._unit_noise(observer, draws, seed)
        step = LANES * max(1, _TERMS_AT_ONCE // (LANES * hypotheses))
        wins = np.zeros((len(stimuli), len(task.classes)))
        for start in range(0, len(stimuli), step):
            part = stimuli[start : start + step]
            exact = observer._terms_of(task, np.asarray(part))
            for draw in range(draws):
                check_wanted()
                terms = exact.copy()
                blocks = (np.arange(len(terms)) + draw // LANES) % len(own)
                terms[:, :, NOISE] += np.roll(own[blocks], draw, axis=-1)
                wins[start : start + step] += choice_shares(observer._of_terms(task, terms, told_of(part), len(part)))
        # Half a draw on each keeps what was never seen from being impossible.
        return (wins + 0.5 / len(task.classes)) / (draws + 0.5)

    def _unit_noise(self, observer: Matcher, count: int, seed: int) -> Array:
        """The products of some white noise, (blocks, terms, LANES)."""
        count = LANES * math.ceil(count / LANES)
        lens = observer._lens(self.task)
        products = noise_for(self.task, lens, 1.0, count, (seed, 0)).products(lens)
        return packed(np.zeros((1, *products.shape[1:])), np.zeros(count), np.zeros((count, 2)), products)[:, :, NOISE]


class _Retelling(ImageSource):
    """It gives noisy copies of some trials what was told of the originals."""

    def __init__(self, task: ImageTask, told: Told | None) -> None:
        super().__init__(task, None)
        self._told = told

    def as_seen(self, stimuli: Array, observer: Observer) -> Array:
        told = self._told and self._told.take(np.arange(len(stimuli)) % len(self._told.contrasts))
        return Stimuli.of(np.array(stimuli, np.float32), told)
