"""The signal, its image task, and the log likelihood ratio for each place where it could be."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from workbench import checks
from workbench.images.makers import gabor
from workbench.images.task import ImageTask
from workbench.numerics import Array

MOST_SHIFTS = 16
TRIALS = 2000
_SIZE = 64
_RADIUS = 14
_AT_ONCE = 250
_NOISE, _PLACES = range(2)


def _signal() -> Array:
    """It ends soon enough to fit the image in every place."""
    down, across = np.indices((_SIZE, _SIZE)) - _SIZE // 2
    return gabor(_SIZE, 8, width=4) * (np.hypot(down, across) <= _RADIUS)


SIGNAL = _signal()
ENERGY = float((SIGNAL**2).sum())


def task_of(shifts: int, noise_sd: float) -> ImageTask:
    """Yes or no, as `Experiment` and the simulator take it."""
    return ImageTask({"absent": np.zeros_like(SIGNAL), "present": SIGNAL}, shifts=shifts, noise_sd=noise_sd)


def moved(offset: Array) -> Array:
    """The signal, so far down and across."""
    return np.roll(SIGNAL, offset, (0, 1))


def offsets(shifts: int, seed: int, count: int = TRIALS) -> Array:
    """Each trial's place, (count, 2). It keeps its share of the largest shift as that changes."""
    shares = checks.generator(seed, _PLACES).random((count, 2))
    return np.floor(shares * (2 * shifts + 1)).astype(int) - shifts


def noises(seed: int) -> Iterator[Array]:
    """Each trial's, of unit variance, some at a time."""
    rng = checks.generator(seed, _NOISE)
    for _ in range(TRIALS // _AT_ONCE):
        yield rng.standard_normal((_AT_ONCE, _SIZE, _SIZE), np.float32)


def matches(images: Array) -> Array:
    """Of images (count, h, w) with the signal of unit energy in each place, (count, down, across)."""
    return _widest_task()._ideal_lens.products(images.astype(np.float32))[:, 1] / math.sqrt(ENERGY)


def log_ratios(unit_matches: Array, d: float) -> Array:
    """For each place, from its match in standard deviations of the noise. ``d`` is d′ if the place is known."""
    return d * unit_matches - d**2 / 2


def simulated_matches(d: float, shifts: int, seed: int) -> tuple[Array, Array]:
    """Without the signal and with it, (trials, places)."""
    absent, overlaps = _parts(shifts, seed)
    return absent, absent + np.float32(d) * overlaps


def within(shifts: int) -> slice:
    """The rows or the columns of `matches` that the signal can be in."""
    return slice(MOST_SHIFTS - shifts, MOST_SHIFTS + shifts + 1)


@lru_cache(maxsize=2)
def _parts(shifts: int, seed: int) -> tuple[Array, Array]:
    """Matches are linear, so those of the noise and of the signal are worked out once for every contrast."""
    side = 2 * shifts + 1
    corners = 2 * MOST_SHIFTS - shifts - offsets(shifts, seed)
    overlaps = sliding_window_view(_overlaps(), (side, side))[corners[:, 0], corners[:, 1]]
    of_noise = _noise_matches(seed)[:, within(shifts), within(shifts)]
    return of_noise.reshape(TRIALS, -1), overlaps.reshape(TRIALS, -1)


@lru_cache(maxsize=2)
def _noise_matches(seed: int) -> Array:
    return np.concatenate([matches(some) for some in noises(seed)])


@cache
def _overlaps() -> Array:
    """The signal's correlation with itself, at each distance between two places."""
    padded = np.pad(SIGNAL, 2 * MOST_SHIFTS)
    return (np.einsum("dayx,yx->da", sliding_window_view(padded, SIGNAL.shape), SIGNAL) / ENERGY).astype(np.float32)


@cache
def _widest_task() -> ImageTask:
    return task_of(MOST_SHIFTS, 1.0)
