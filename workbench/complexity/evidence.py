"""Eq. 1 on every trial of a round, summed over some of one object's templates.

Each term has two parts, ‖T − X‖² and N·(T − X). The sum is kept at a fixed ladder of signal-to-noise ratios,
s² × the mean energy of the test views, and is smooth enough in s to be interpolated.
"""

import math
import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from workbench.complexity.design import Design
from workbench.complexity.settings import TEST_VIEWS
from workbench.numerics import Array, inlined, kernel
from workbench.numerics.byte_products import Packed, distances, pack
from workbench.numerics.lanes import LANES, Lanes, full, load, maximum, padded, store, where
from workbench.numerics.special import rough_exp2
from workbench.numerics.template_sums import DISTANCE, LEFT_OUT, LOG_ZERO, NOISE, pruned, template_sum
from workbench.numerics.white_noise import Noise, field_products, lit_tiles, noise_products

LADDER = np.r_[0.01, 0.15, 0.6, 1.5, 3 * 1.55 ** np.arange(31)]
"""The signal-to-noise ratios at which evidence is kept."""
_FIRST_PRUNED_RUNG = int(np.searchsorted(LADDER, 50))
"""Below it, nearly every template matters to some trial."""
_BLOCK = 128
"""The number of views that are rendered at once."""
_building = threading.Lock()


class Evidence(NamedTuple):
    """Each is (test sets, ladder, padded trials). The shown view's own template is left out; its term is 0."""

    summed: Array
    """The log of the sum over templates."""
    best: Array
    """The largest term, for the nearest-neighbour rule."""

    def joined(self, other: "Evidence") -> "Evidence":
        """The evidence of both sets of templates. NumPy's own logaddexp is several times slower in single precision."""
        gap = np.minimum(np.abs(self.summed - other.summed), 80)
        summed = np.maximum(self.summed, other.summed) + np.log(1 + np.exp(-gap))
        return Evidence(summed, np.maximum(self.best, other.best))


class Probes(NamedTuple):
    """What every template is compared with."""

    tests: Packed
    noise: Noise
    own_noise: Array
    """N·X of each trial, (test sets, padded trials)."""
    gains: Array
    """s at each rung, in grey levels, (test sets, ladder)."""


class _Sums(NamedTuple):
    """The sums so far."""

    best: Array
    """The largest term, (test sets, ladder, padded trials)."""
    mass: Array
    """The sum of exp(term − largest), likewise."""
    nearest: Array
    """The two parts of the nearest template's term, (2, test sets, padded trials)."""


def probes_of(design: Design) -> Probes:
    """The probes, built once in each process."""
    with _building:
        return _probes(design)


def evidence_of(design: Design, index: int, firsts: Array, count: int) -> Evidence:
    """The evidence of ``count`` views of an object, from each test set's own first one.

    This is the unit of work that goes to other cores.
    """
    probes = probes_of(design)
    sets, trials = probes.own_noise.shape
    shape = (sets, len(LADDER), trials)
    nearest = np.zeros((2, sets, trials), np.float32)
    nearest[DISTANCE] = LEFT_OUT
    sums = _Sums(np.full(shape, LOG_ZERO, np.float32), np.zeros(shape, np.float32), nearest)
    for first in np.unique(firsts):
        for number, images in enumerate(design.blocks(index, first, first + count, _BLOCK)):
            own_firsts = design.starts - (first + number * _BLOCK)
            table = _by_test_set(distances(images, probes.tests), own_firsts, index)
            _add_templates(images, table, firsts == first, probes.noise, probes.own_noise, probes.gains, sums)
    return Evidence(sums.best + np.log(sums.mass), sums.best)


@lru_cache(maxsize=1)
def _probes(design: Design) -> Probes:
    tests = design.test_images()
    sets, trials = design.shown.shape
    noise = design.white_noise()
    own_noise = np.zeros((sets, padded(trials)), np.float32)
    for k, shown in enumerate(design.shown):
        patterns = k * padded(trials) + np.arange(trials)
        fields = slice(patterns[0] // noise.buckets, patterns[-1] // noise.buckets + 1)
        found = noise_products(tests[k], Noise(noise.gaussians[fields], noise.homes[fields], noise.buckets))
        own_noise[k, :trials] = found[shown, patterns - fields.start * noise.buckets]

    packed = pack(tests.reshape(-1, design.pixels))
    energies = distances(np.full((1, design.pixels), design.zero, np.uint8), packed)
    mean_energies = energies.reshape(sets, TEST_VIEWS, -1).mean(axis=1) @ design.priors
    if design.settings.is_pooled:
        mean_energies[:] = mean_energies.mean()
    return Probes(packed, noise, own_noise, np.sqrt(LADDER / np.maximum(mean_energies, 1)[:, None]))


@kernel
def _by_test_set(found: Array, own_firsts: Array, index: int) -> Array:
    """The distances of some of an object's views, as (test sets, templates, entries + 16).

    The first entries repeat, so that any trial's lanes can load. A test view is left out of its own trials, and
    ``own_firsts`` says where among these views each set's test views start.
    """
    sets = len(own_firsts)
    entries = found.shape[1] // sets
    table = np.empty((sets, len(found), entries + LANES), np.float32)
    for k in range(sets):
        for t in range(len(found)):
            row = table[k, t]
            source = found[t, k * entries :]
            for entry in range(entries):
                row[entry] = source[entry]
            view = t - own_firsts[k]
            if 0 <= view < TEST_VIEWS:
                row[view * (entries // TEST_VIEWS) + index] = LEFT_OUT
            for entry in range(LANES):
                row[entries + entry] = row[entry]
    return table


@kernel
def _add_templates(
    images: Array, table: Array, stores_them: Array, noise: Noise, own_noise: Array, gains: Array, sums: _Sums
) -> None:
    """Add images to the sums of the test sets that store them. Trial t of set k has noise pattern k × trials + t."""
    sets, trials = own_noise.shape
    count = len(images)
    width = table.shape[2]
    tiles = lit_tiles(images)
    with_noise = np.empty((count, noise.buckets + LANES), np.float32)  # Rows a power of two apart would share a cache.
    terms = np.empty((count, 2, LANES), np.float32)
    ready = -1
    for pattern in range(0, sets * trials, LANES):
        k, trial = divmod(pattern, trials)
        if not stores_them[k]:
            continue
        field, column = divmod(pattern, noise.buckets)
        if field != ready:
            for t in range(count):
                field_products(images, tiles, t, noise, field, with_noise[t])
            ready = field
        entry = (trial + k) % (width - LANES)
        own = load(own_noise, pattern)
        least = load(sums.nearest, DISTANCE * sets * trials + pattern)
        its_noise = load(sums.nearest, NOISE * sets * trials + pattern)
        for t in range(count):
            distance = load(table, (k * count + t) * width + entry)
            product = load(with_noise, t * with_noise.shape[1] + column) - own
            store(terms, (2 * t + DISTANCE) * LANES, distance)
            store(terms, (2 * t + NOISE) * LANES, product)
            is_nearer = least > distance
            its_noise = where(is_nearer, product, its_noise)
            least = where(is_nearer, distance, least)
        store(sums.nearest, DISTANCE * sets * trials + pattern, least)
        store(sums.nearest, NOISE * sets * trials + pattern, its_noise)
        left = count
        for rung in range(len(LADDER)):
            s = full(terms, gains[k, rung])
            if rung >= _FIRST_PRUNED_RUNG:
                left = pruned(terms, left, s, least, its_noise)
            if not left:
                break
            top, total = template_sum(terms, 0, left, s)
            _join(sums, (k * len(LADDER) + rung) * trials + trial, top, total)


@inlined
def _join(sums: _Sums, place: int, top: Lanes, total: Lanes) -> None:
    before = load(sums.best, place)
    mass = load(sums.mass, place)
    best = maximum(before, top)
    rises = top > before
    scale = rough_exp2((where(rises, before, top) - best) * (1 / math.log(2)))
    store(sums.best, place, best)
    store(sums.mass, place, where(rises, total + scale * mass, mass + scale * total))
