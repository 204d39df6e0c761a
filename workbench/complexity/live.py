"""One trial of the naming task, quick enough to follow a drag."""

import itertools
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from workbench.complexity.design import NOISE, Design
from workbench.numerics import Array, kernel, log_sum_exp
from workbench.rendering.display import srgb
from workbench.rendering.raster import untiled

LIVE_VIEWS = 1024
NOISE_STEPS = 32
"""Noise is kept as signed bytes, with this many steps to its standard deviation."""
_BLOCK = 128
"""The number of views that are rendered at once."""
_PRODUCTS_AT_ONCE = 4096
"""So many cannot overflow 32 bits, which vectorise twice as wide as 64."""
BACKGROUND = 0.35
"""The display's luminance behind the object, from 0 to 1. On black, half of the noise would be clipped."""


@dataclass(frozen=True, eq=False)
class Trial:
    """What was shown and what the ideal observer made of it. Images are (size, size) of uint8.

    Attributes
    ----------
    view, stimulus
        The object's rendered view, and the same in noise as a screen shows it.
    posterior, matches
        Each object's probability, and its stored view that is most like the stimulus.
    """

    view: Array
    stimulus: Array
    snr: float
    posterior: Array
    matches: Array


class Memory:
    """The first 1,024 views of each object, and one pattern of noise."""

    def __init__(self, design: Design) -> None:
        self._design = design
        gaussians = design.generator(NOISE).standard_normal(design.pixels)
        self.noise = np.rint(NOISE_STEPS * gaussians).clip(-127, 127).astype(np.int8)
        # One large array goes back to the system when it is freed, where the allocator would keep smaller ones.
        self._templates = np.empty((len(design.objects), LIVE_VIEWS, design.pixels), np.uint8)
        for index, start in itertools.product(range(len(design.objects)), range(0, LIVE_VIEWS, _BLOCK)):
            self._templates[index, start : start + _BLOCK] = design.images(index, start, start + _BLOCK)
        self._energies = np.array([_energies(templates) for templates in self._templates])
        self._with_noise = self._products(self.noise, LIVE_VIEWS)

    def observe(self, index: int, rotation: Array, contrast: float, noise_sd: float, views: int) -> Trial:
        """Show one object to an observer that stores ``views`` of each. White is ``contrast`` above the background."""
        design = self._design
        gain = contrast / 255 / noise_sd
        camera = design.settings.camera
        view = camera.tiled(design.objects.surfaces[index], rotation[None])[0]
        signal_terms = self._products(view, views) - self._energies[:, :views] / 2
        logs = gain**2 * signal_terms + gain * self._with_noise[:, :views] / NOISE_STEPS
        matches = self._templates[np.arange(len(logs)), logs.argmax(axis=1)]
        stimulus = on_screen(view, self.noise, contrast, noise_sd)
        energy = float(_energies(view[None])[0])
        return Trial(
            view=untiled(view, camera.size),
            stimulus=untiled(stimulus, camera.size),
            snr=gain**2 * energy,
            posterior=softmax(log_sum_exp(logs) + np.log(design.priors)),
            matches=untiled(matches, camera.size),
        )

    def _products(self, image: Array, views: int) -> Array:
        """The dot products of an image with each object's first views, (objects, views)."""
        probe = image.astype(np.int16)
        return np.array([_dots(templates[:views], probe) for templates in self._templates])


@lru_cache(maxsize=1)
def memory_of(design: Design) -> Memory:
    """The memory for a design. It takes 17 MB an object, so only the last is kept."""
    memory_of.cache_clear()  # Free the last one before making this one.
    return Memory(design)


def on_screen(view: Array, noise: Array, contrast: float, noise_sd: float) -> Array:
    """A view in noise: added in linear luminance, clipped to the display's range, and encoded as sRGB."""
    return srgb(BACKGROUND + contrast / 255 * view + noise_sd / NOISE_STEPS * noise)


def contact_sheet(design: Design, views: int) -> Array:
    """Each object's first views, (objects, views, size, size)."""
    images = np.array([design.images(index, 0, views) for index in range(len(design.objects))])
    return untiled(images, design.settings.camera.size)


def _energies(images: Array) -> Array:
    return np.einsum("ij,ij->i", images, images, dtype=np.int64)


@kernel
def _dots(templates: Array, probe: Array) -> Array:
    found = np.zeros(len(templates), np.int64)
    for t in range(len(templates)):
        for first in range(0, len(probe), _PRODUCTS_AT_ONCE):
            pixels = templates[t, first : first + _PRODUCTS_AT_ONCE]
            weights = probe[first : first + _PRODUCTS_AT_ONCE]
            part = np.int32(0)
            for i in range(len(pixels)):
                product = np.int32(np.int16(pixels[i])) * np.int32(weights[i])
                part = np.int32(part + product)
            found[t] += part
    return found
