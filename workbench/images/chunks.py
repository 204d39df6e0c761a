"""Some trials of an image task that are drawn, judged and sent to another core together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from workbench import checks
from workbench.images.lenses import Lens
from workbench.images.noises import InPlace, Rolled, noise_for
from workbench.images.observers.matchers import Matcher
from workbench.images.spectra import Spectrum
from workbench.images.stimuli import Stimuli, Told
from workbench.images.task import ImageTask, Showing
from workbench.images.terms import packed
from workbench.numerics import Array

Tally = Callable[[Array, Array], Array | float]
"""From some trials' scores and right answers to something that can be added up over chunks."""

_SHOWING, _NOISE, _OWN_NOISE = range(3)


@dataclass(eq=False)
class Chunk:
    """Its random numbers follow from its ``key``. It keeps its terms or its pixels only if it is told that it may."""

    task: ImageTask
    condition: str
    count: int
    key: tuple[int, ...]
    grid: tuple[int, int]
    keeps_terms: bool = False
    keeps_pixels: bool = False
    _terms: tuple[Matcher, Array] | None = field(default=None, init=False)
    _pixels: Array | None = field(default=None, init=False)

    @cached_property
    def showing(self) -> Showing:
        """Each trial's image and position."""
        return self.task._showing(self.count, checks.generator(*self.key, _SHOWING))

    @cached_property
    def answers(self) -> Array:
        """Each trial's class."""
        return self.task.bank.classes[self.showing.indices]

    def noise(self) -> Array:
        """Of unit variance, (trials, h, w)."""
        pixels = self._noise.pixels() if self._pixels is None else self._pixels
        if self.keeps_pixels:
            self._terms = None
            self._pixels = pixels
        return pixels

    def stimuli(self, level: float) -> Stimuli:
        """At one SNR."""
        contrasts = np.full(self.count, self.task.contrast(level))
        return self.task._stimuli(self.showing, contrasts, self.noise(), self.condition)

    def tallies(self, observer: Matcher, levels: Sequence[float], tally: Tally) -> Array:
        """What it does at each level, with no pixels drawn if it needs none."""
        left_out = self.task._left_out(self.showing, self.condition)
        kept = self._terms
        terms = kept[1] if kept and kept[0] == observer else self._terms_of(observer, left_out)
        if self.keeps_terms:
            self._pixels = None
            self._terms = observer, terms
        found = []
        for level in levels:
            told = Told(np.full(self.count, self.task.contrast(level)), left_out)
            found.append(tally(observer._scores(self.task, terms, told), self.answers))
        return np.array(found)

    def forget(self) -> None:
        """Free what it has kept."""
        self._terms = None
        self._pixels = None

    def _noise_for(self, lens: Lens, power: Spectrum, purpose: int) -> InPlace | Rolled:
        return noise_for(self.task, lens, power, self.count, (*self.key, purpose), self.grid)

    @cached_property
    def _noise(self) -> InPlace | Rolled:
        return self._noise_for(self.task._ideal_lens, self.task.power, _NOISE)

    def _terms_of(self, observer: Matcher, left_out: Array) -> Array:
        task = self.task
        lens = observer._lens(task)
        products = self._noise.products(lens)
        if (own := observer._own_noise(task)) is not None and np.any(own):
            products = products + self._noise_for(lens, own, _OWN_NOISE).products(lens)
        distances, rows = lens.distances(self.showing.indices)
        corners = task.shifts - self.showing.offsets
        return observer._remembered(task, packed(distances, rows, corners, products), left_out)
