"""One trial of the naming task, quick enough to follow a drag."""

import itertools
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.special import softmax

from workbench.complexity.design import NOISE_STEPS, Design
from workbench.numerics import Array, kernel, log_sum_exp
from workbench.rendering.display import srgb
from workbench.rendering.raster import untiled

LIVE_VIEWS = 1024
_BLOCK = 128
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
        self._noise = design.noise(1)[0]
        # One large array goes back to the system when it is freed, where the allocator would keep smaller ones.
        self._templates = np.empty((len(design.objects), LIVE_VIEWS, design.pixels), np.uint8)
        for index, start in itertools.product(range(len(design.objects)), range(0, LIVE_VIEWS, _BLOCK)):
            self._templates[index, start : start + _BLOCK] = design.images(index, start, start + _BLOCK)
        self._energies = np.array([_energies(templates) for templates in self._templates])
        self._with_noise = np.array([_dots(templates, self._noise.astype(np.int16)) for templates in self._templates])

    def observe(self, index: int, rotation: Array, contrast: float, noise_sd: float, views: int) -> Trial:
        """Show one object to an observer that stores ``views`` of each. White is ``contrast`` above the background."""
        design = self._design
        gain = contrast / 255 / noise_sd
        camera = design.settings.camera
        view = camera.tiled(design.objects.surfaces[index], rotation[None])[0]
        with_view = np.array([_dots(templates[:views], view.astype(np.int16)) for templates in self._templates])
        logs = gain**2 * (with_view - self._energies[:, :views] / 2) + gain * self._with_noise[:, :views] / NOISE_STEPS
        matches = np.array(
            [templates[best] for templates, best in zip(self._templates, logs.argmax(axis=1), strict=True)]
        )
        return Trial(
            untiled(view, camera.size),
            untiled(on_screen(view, self._noise, contrast, noise_sd), camera.size),
            gain**2 * float(_energies(view[None])[0]),
            softmax(log_sum_exp(logs) + np.log(design.priors)),
            untiled(matches, camera.size),
        )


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
        # 4,096 products at a time cannot overflow 32 bits, which vectorise twice as wide as 64.
        for first in range(0, len(probe), 4096):
            pixels = templates[t, first : first + 4096]
            weights = probe[first : first + 4096]
            part = np.int32(0)
            for i in range(len(pixels)):
                part = np.int32(part + np.int32(np.int16(pixels[i])) * np.int32(weights[i]))
            found[t] += part
    return found
