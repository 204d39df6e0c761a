"""Eq. 1 on every trial of an experiment, summed over some of one object's templates.

For the stimulus aX + σN and s = a/σ, the log likelihood of a template T, less that of X itself, is

    −s² ‖T − X‖²/2 + s N·(T − X).

Both parts are exact integer products. The sum over templates is kept at a fixed ladder of signal-to-noise
ratios, s² × the mean energy of the test views, and is smooth enough in s to be interpolated between them.
"""

import math
import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from workbench.complexity.design import NOISE_STEPS, TEST_VIEWS, Design
from workbench.numerics import Array, kernel
from workbench.numerics.byte_products import STRIP, pack, products
from workbench.numerics.lanes import LANES, bits, full, load, maximum, padded, store
from workbench.numerics.special import rough_exp2

LADDER = np.r_[0.01, 0.15, 0.6, 1.5, 3 * 1.5 ** np.arange(14), 1e3, 2e3, 4e3, 1e4, 3e4, 1.5e5, 1e6]
"""The signal-to-noise ratios at which evidence is kept."""
_FIRST_SPARSE_RUNG = int(np.searchsorted(LADDER, 700))
_NEGLIGIBLE = 14.0
_BLOCK = 256
_LEFT_OUT = 1e20
_building = threading.Lock()


class Evidence(NamedTuple):
    """Each is (test sets, ladder, padded trials). The shown view's own template is left out; its term is 0."""

    summed: Array
    """The log of the sum over templates."""
    best: Array
    """The largest term, for the nearest-neighbour rule."""

    def joined(self, other: "Evidence") -> "Evidence":
        """The evidence of both sets of templates."""
        return Evidence(log_add(self.summed, other.summed), np.maximum(self.best, other.best))


class Probes(NamedTuple):
    """What every template is compared with."""

    packed: Array
    """The noise patterns, then the test images less 128."""
    energies: Array
    """X·X of each test image, (test sets, entries)."""
    own_noise: Array
    """N·X of each trial, (test sets, padded trials)."""
    gains: Array
    """s at each rung, in grey levels, (test sets, ladder)."""
    trials: int


class Comparison(NamedTuple):
    """Some templates against the probes."""

    distances: Array
    """‖T − X‖², (templates, test sets, entries + 16). The first entries repeat, so that any trial's lanes can load."""
    noise: Array
    """N·T, (templates, padded trials)."""


def log_add(first: Array, second: Array | float) -> Array:
    """log(exp(first) + exp(second)), several times faster than NumPy's own in single precision."""
    return np.maximum(first, second) + np.log(1 + np.exp(-np.minimum(np.abs(first - second), 80)))


def probes_of(design: Design) -> Probes:
    """The probes, built once in each process."""
    with _building:
        return _probes(design)


def compare(design: Design, index: int, start: int, stop: int) -> Comparison:
    """Render some of one object's views and compare them with the probes."""
    return _compared(design.images(index, start, stop), probes_of(design), index, start, len(design.objects))


def evidence_in(comparison: Comparison, probes: Probes, firsts: Array, count: int) -> Evidence:
    """The evidence of ``count`` templates, from a different first one for each test set."""
    best, mass = _sums(comparison, probes.own_noise, probes.gains, firsts, count)
    return Evidence(best + np.log(mass), best)


def chunk_evidence(design: Design, index: int, start: int, stop: int) -> Evidence:
    """The evidence of a range of one object's views. This is the unit of work that goes to other cores."""
    probes = probes_of(design)
    firsts = np.zeros(design.settings.test_sets, int)
    views = design.views(index, start, stop)
    found = None
    for first in range(0, len(views), _BLOCK):
        images = design.settings.camera.tiled(design.objects.surfaces[index], views[first : first + _BLOCK])
        part = evidence_in(
            _compared(images, probes, index, start + first, len(design.objects)), probes, firsts, len(images)
        )
        found = part if found is None else found.joined(part)
    assert found is not None
    return found


@lru_cache(maxsize=1)
def _probes(design: Design) -> Probes:
    tests = design.test_images()
    trials = design.settings.trials
    flat = tests.reshape(-1, design.pixels)
    packed = pack(np.concatenate([design.noise(trials), (flat ^ 128).view(np.int8)]))
    dots, _, energies = products(flat, packed)
    with_noise = dots.swapaxes(0, 1).reshape(*tests.shape[:2], -1)
    own_noise = np.zeros((len(tests), padded(trials)), np.float32)
    own_noise[:, :trials] = with_noise[np.arange(len(tests))[:, None], design.shown, np.arange(trials)] / NOISE_STEPS
    energies = energies.reshape(tests.shape[:2])
    mean_energy = energies.reshape(len(tests), TEST_VIEWS, -1).mean(axis=1) @ design.priors
    return Probes(packed, energies, own_noise, np.sqrt(LADDER / np.maximum(mean_energy, 1)[:, None]), trials)


def _compared(images: Array, probes: Probes, index: int, start: int, objects: int) -> Comparison:
    return Comparison(
        *_distances(*products(images, probes.packed), probes.energies, probes.trials, index, start, objects)
    )


@kernel
def _distances(
    dots: Array, sums: Array, energies: Array, tests: Array, trials: int, index: int, start: int, objects: int
) -> tuple[Array, Array]:
    sets, entries = tests.shape
    distances = np.empty((len(sums), sets, entries + LANES), np.float32)
    noise = np.zeros((len(sums), (trials + LANES - 1) // LANES * LANES), np.float32)
    for t in range(len(sums)):
        for strip in range((trials + STRIP - 1) // STRIP):
            source = dots[strip, t]
            target = noise[t, strip * STRIP : trials]
            for i in range(min(STRIP, len(target))):
                target[i] = np.float32(source[i]) * np.float32(1 / NOISE_STEPS)
        for k in range(sets):
            for entry in range(entries):
                probe = trials + k * entries + entry
                product = dots[probe // STRIP, t, probe % STRIP] + 128 * sums[t]
                distances[t, k, entry] = energies[t] + tests[k, entry] - 2 * product
            if (start + t) // TEST_VIEWS == k:
                distances[t, k, (start + t) % TEST_VIEWS * objects + index] = _LEFT_OUT
            for entry in range(LANES):
                distances[t, k, entries + entry] = distances[t, k, entry]
    return distances, noise


@kernel
def _sums(comparison: Comparison, own_noise: Array, gains: Array, firsts: Array, count: int) -> tuple[Array, Array]:
    """The largest term of each sum, and the sum of exp(term − largest)."""
    distances, noise = comparison
    sets, rungs = gains.shape
    trials = noise.shape[1]
    width = distances.shape[2]
    best = np.empty((sets, rungs, trials), np.float32)
    mass = np.empty((sets, rungs, trials), np.float32)
    near = np.empty((count, 2, LANES), np.float32)
    for k in range(sets):
        for trial in range(0, trials, LANES):
            own = load(own_noise, k * trials + trial)
            entry = (trial + k) % (width - LANES)
            for t in range(count):
                store(near, 2 * LANES * t, load(distances, ((firsts[k] + t) * sets + k) * width + entry))
                store(near, 2 * LANES * t + LANES, load(noise, (firsts[k] + t) * trials + trial) - own)
            for rung in range(rungs):
                s = gains[k, rung]
                top = full(best, -1e35)
                total = full(best, 0)
                half = full(best, -0.5 * s)
                in_bits = full(best, s / math.log(2))
                for t in range(count):
                    top = maximum(top, half * load(near, 2 * LANES * t) + load(near, 2 * LANES * t + LANES))
                floor = top - (_NEGLIGIBLE / s + 1e-6 * maximum(top, 0 - top))
                for t in range(count):
                    term = half * load(near, 2 * LANES * t) + load(near, 2 * LANES * t + LANES)
                    # High on the ladder nearly every term is negligible. Lower down, asking would cost more.
                    if rung < _FIRST_SPARSE_RUNG or bits(term > floor):
                        total += rough_exp2(in_bits * (term - top))
                store(best, (k * rungs + rung) * trials + trial, s * top)
                store(mass, (k * rungs + rung) * trials + trial, total)
    return best, mass
