"""The noise of some trials, as its products with templates and, for an observer that needs them, as the same pixels.

Pixels cost far more than products, and the ideal observer needs none.
"""

import math
from functools import cached_property, lru_cache

import numpy as np
from scipy import fft

from workbench import checks
from workbench.images.lenses import Lens
from workbench.images.spectra import Spectrum, filtered, inverse, noise_images
from workbench.images.task import ImageTask
from workbench.numerics import Array

Key = tuple[int, ...]
"""A seed and the numbers of one of its streams."""

_MOST_MODES = 2000
_TEMPLATES_SAMPLED = 64
_MOST_CORRELATION = 1.0
"""The sum of a trial's squared correlations with the others of its field. It widens an error by 8% at the most."""
_MOST_PIXELS_KEPT = 4_200_000
_PRODUCTS, _PIXELS = range(2)


class InPlace:
    """For a known position. The products with one lens are Gaussian, and are drawn as such."""

    def __init__(self, task: ImageTask, lens: Lens, power: Spectrum, count: int, key: Key) -> None:
        self._task = task
        self._lens = lens
        self._power = power
        self._count = count
        self._key = key
        self._is_drawn = len(lens.templates) <= min(_MOST_MODES, lens.templates.pixels // 2)

    def products(self, lens: Lens) -> Array:
        """(trials, templates, 1, 1). With another lens they are those of the `pixels`, which need not be made."""
        if self._is_drawn and lens is self._lens:
            return self._drawn[..., None, None]
        white = self._white()
        products = self._through(lens, self._power**0.5).products(white)
        if self._is_drawn:
            of_templates = self._through(lens, self._power * self._lens.weights).gram
            products[..., 0, 0] += self._moves(white) @ of_templates
        return products

    def pixels(self) -> Array:
        """(trials, h, w): free noise, moved along the templates until it has the products that were drawn."""
        white = self._white()
        noise = filtered(white, self._power**0.5)
        if not self._is_drawn:
            return noise
        along = self._lens.templates.combined(self._moves(white))
        is_ideal = self._lens is self._task._ideal_lens and self._power is self._task.power
        return noise + (along if is_ideal else filtered(along, self._power * self._lens.weights))

    def _white(self) -> Array:
        shape = self._count, *self._task.shape
        return (_kept_white if math.prod(shape) <= _MOST_PIXELS_KEPT else _white)(self._key, shape)

    def _moves(self, white: Array) -> Array:
        """How far each trial's noise is moved along each template."""
        vectors, values = self._covariance.modes
        free = self._through(self._lens, self._power**0.5).products(white)[..., 0, 0]
        return (self._drawn - free) @ (vectors / values) @ vectors.T

    def _through(self, lens: Lens, weights: Spectrum) -> Lens:
        """A lens with a further filter in front."""
        return self._task._lens(lens.templates, lens.weights * weights)

    @cached_property
    def _covariance(self) -> Lens:
        """Its Gram matrix is that of the products."""
        templates = self._lens.templates
        weights = self._lens.weights**2 * self._power
        if templates is self._task.bank:
            return self._task._lens(templates, weights)
        # A task's lenses set templates against its images, and these have to be set against each other.
        return Lens(templates, weights, templates, shifts=0)

    @cached_property
    def _drawn(self) -> Array:
        root = self._covariance.root
        return checks.generator(*self._key, _PRODUCTS).standard_normal((self._count, len(root))) @ root


class Rolled:
    """For an uncertain position. Several trials are one field of noise, rolled round its edges and perhaps negated.

    One transform of the field then gives all of their products. Each trial's noise is exactly as specified.
    """

    def __init__(self, task: ImageTask, grid: tuple[int, int], power: Spectrum, count: int, key: Key) -> None:
        self._shape = task.shape
        self._offsets = np.arange(-task.shifts, task.shifts + 1)
        self._power = power
        self._count = count
        self._key = key
        self._rows, self._columns = (np.arange(n) * side // n for n, side in zip(grid, task.shape, strict=True))

    def products(self, lens: Lens) -> Array:
        """(trials, templates, side, side)."""
        rows, columns = ((origins[:, None] + self._offsets).ravel() for origins in (self._rows, self._columns))
        found = lens.correlations(self._fields(), rows, columns)
        side = len(self._offsets)
        windows = found.reshape(*found.shape[:2], len(self._rows), side, len(self._columns), side)
        by_trial = windows.transpose(0, 2, 4, 1, 3, 5).reshape(-1, found.shape[1], side, side)[: self._count]
        by_trial *= self._signs()[:, None, None, None]
        return by_trial

    def pixels(self) -> Array:
        """(trials, h, w)."""
        fields = self._fields()
        rolled = [np.roll(fields, (-row, -column), (1, 2)) for row in self._rows for column in self._columns]
        return np.stack(rolled, axis=1).reshape(-1, *self._shape)[: self._count] * self._signs()[:, None, None]

    def _fields(self) -> Array:
        fields = math.ceil(self._count / (len(self._rows) * len(self._columns)))
        return noise_images(self._power, (fields, *self._shape), checks.generator(*self._key, _PIXELS))

    def _signs(self) -> Array:
        return checks.generator(*self._key, _PRODUCTS).choice(np.array([-1, 1], np.float32), self._count)


def noise_for(
    task: ImageTask, lens: Lens, power: Spectrum, count: int, key: Key, grid: tuple[int, int] = (1, 1)
) -> InPlace | Rolled:
    """Noise for some trials, whose products with that lens come quickest."""
    return Rolled(task, grid, power, count, key) if task.shifts else InPlace(task, lens, power, count, key)


def _white(key: Key, shape: tuple[int, ...]) -> Array:
    noise = checks.generator(*key, _PIXELS).standard_normal(shape, np.float32)
    noise.flags.writeable = False
    return noise


_kept_white = lru_cache(maxsize=1)(_white)
"""A lab draws the same again at each step of its spectrum."""


def grid_of(task: ImageTask, most: int) -> tuple[int, int]:
    """How many trials a field can give, down and across, and leave them nearly independent.

    At a random offset, the squared correlation of two products is on average Σ S², where S is the templates' spectrum.
    """
    if not task.shifts:
        return 1, 1
    sample = task.bank.take(np.linspace(0, len(task.bank) - 1, min(len(task.bank), _TEMPLATES_SAMPLED)).astype(int))
    spreads = []
    for weights in (inverse(task.power), task.power):
        power = (np.abs(fft.fft2(filtered(sample - sample.mean(axis=0), weights**0.5))) ** 2).sum(axis=0, dtype=float)
        spreads.append(power.sum() ** 2 / max((power**2).sum(), 1e-300))
    trials = int(np.clip(1 + _MOST_CORRELATION * min(spreads), 1, most))
    most_down, most_across = (max(1, side // (2 * task.shifts + 1)) for side in task.shape)
    down = min(math.isqrt(trials), most_down)
    return down, min(trials // down, most_across)
