"""Eq. 1 on every trial of an experiment, summed over some of one object's templates.

Both parts of each term, ‖T − X‖² and N·(T − X), are exact integer products. The sum is kept at a fixed ladder of
signal-to-noise ratios, s² × the mean energy of the test views, and is smooth enough in s to be interpolated.
"""

import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from workbench.complexity.design import NOISE_STEPS, TEST_VIEWS, Design
from workbench.numerics import Array, kernel
from workbench.numerics.byte_products import STRIP, pack, products
from workbench.numerics.lanes import LANES, full, load, padded, store
from workbench.numerics.template_sums import DISTANCE, LEFT_OUT, NOISE, template_sum

LADDER = np.r_[0.01, 0.15, 0.6, 1.5, 3 * 1.5 ** np.arange(14), 1e3, 2e3, 4e3, 1e4, 3e4, 1.5e5, 1e6]
"""The signal-to-noise ratios at which evidence is kept."""
_FIRST_SPARSE_RUNG = int(np.searchsorted(LADDER, 700))
_BLOCK = 256
"""The number of views that are rendered at once."""
_MID_GREY = 128
"""Taken from a test image, it leaves signed bytes."""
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
    gap = np.minimum(np.abs(first - second), 80)
    return np.maximum(first, second) + np.log(1 + np.exp(-gap))


def probes_of(design: Design) -> Probes:
    """The probes, built once in each process."""
    with _building:
        return _probes(design)


def compare(design: Design, index: int, start: int, stop: int) -> Comparison:
    """Render some of one object's views and compare them with the probes."""
    images = design.images(index, start, stop)
    return _compared(images, probes_of(design), index, start, len(design.objects))


def evidence_in(comparison: Comparison, probes: Probes, firsts: Array, count: int) -> Evidence:
    """The evidence of ``count`` templates, from a different first one for each test set."""
    best, mass = _sums(comparison, probes.own_noise, probes.gains, firsts, count)
    return Evidence(best + np.log(mass), best)


def chunk_evidence(design: Design, index: int, start: int, stop: int) -> Evidence:
    """The evidence of a range of one object's views. This is the unit of work that goes to other cores."""
    probes = probes_of(design)
    firsts = np.zeros(design.settings.test_sets, int)
    found = None
    for number, images in enumerate(design.blocks(index, start, stop, _BLOCK)):
        comparison = _compared(images, probes, index, start + number * _BLOCK, len(design.objects))
        part = evidence_in(comparison, probes, firsts, len(images))
        found = part if found is None else found.joined(part)
    assert found is not None
    return found


@lru_cache(maxsize=1)
def _probes(design: Design) -> Probes:
    tests = design.test_images()
    trials = design.settings.trials
    flat = tests.reshape(-1, design.pixels)
    signed = (flat ^ _MID_GREY).view(np.int8)
    packed = pack(np.concatenate([design.noise(trials), signed]))
    dots, sums, energies = products(flat, packed)

    sets, entries = tests.shape[:2]
    with_noise = dots.swapaxes(0, 1).reshape(sets, entries, -1)
    each_set = np.arange(sets)[:, None]
    own_noise = np.zeros((sets, padded(trials)), np.float32)
    own_noise[:, :trials] = with_noise[each_set, design.shown, np.arange(trials)] / NOISE_STEPS

    of_contrasts = energies - 2 * design.zero * sums + design.zero**2 * design.pixels
    mean_energy = of_contrasts.reshape(sets, TEST_VIEWS, -1).mean(axis=1) @ design.priors
    gains = np.sqrt(LADDER / np.maximum(mean_energy, 1)[:, None])
    return Probes(packed, energies.reshape(sets, entries), own_noise, gains, trials)


def _compared(images: Array, probes: Probes, index: int, start: int, objects: int) -> Comparison:
    dots, sums, energies = products(images, probes.packed)
    distances, noise = _distances(dots, sums, energies, probes.energies, probes.trials, index, start, objects)
    return Comparison(distances, noise)


@kernel
def _distances(
    dots: Array, sums: Array, energies: Array, tests: Array, trials: int, index: int, start: int, objects: int
) -> tuple[Array, Array]:
    """A `Comparison`, from the `products` of the views of object ``index`` that begin at ``start``."""
    sets, entries = tests.shape
    distances = np.empty((len(sums), sets, entries + LANES), np.float32)
    padded_trials = (trials + LANES - 1) // LANES * LANES
    noise = np.zeros((len(sums), padded_trials), np.float32)
    for t in range(len(sums)):
        for strip in range((trials + STRIP - 1) // STRIP):
            source = dots[strip, t]
            target = noise[t, strip * STRIP : trials]
            for i in range(min(STRIP, len(target))):
                target[i] = np.float32(source[i]) * np.float32(1 / NOISE_STEPS)
        for k in range(sets):
            for entry in range(entries):
                probe = trials + k * entries + entry
                product = dots[probe // STRIP, t, probe % STRIP] + _MID_GREY * sums[t]
                distances[t, k, entry] = energies[t] + tests[k, entry] - 2 * product
            view = start + t
            if view // TEST_VIEWS == k:
                own_entry = view % TEST_VIEWS * objects + index
                distances[t, k, own_entry] = LEFT_OUT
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
                template = firsts[k] + t
                distance = load(distances, (template * sets + k) * width + entry)
                store(near, (2 * t + DISTANCE) * LANES, distance)
                with_noise = load(noise, template * trials + trial)
                store(near, (2 * t + NOISE) * LANES, with_noise - own)
            for rung in range(rungs):
                top, total = template_sum(near, 0, count, full(best, gains[k, rung]), rung >= _FIRST_SPARSE_RUNG)
                place = (k * rungs + rung) * trials + trial
                store(best, place, top)
                store(mass, place, total)
    return best, mass
