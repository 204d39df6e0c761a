"""Tjan and Legge's (1998) view complexity, by float32 matrix products.

With s = a/σ, the log likelihood of template T for the stimulus aX + σN is s² (X·T − T·T/2) + s N·T (Eq. A3,
corrected). The SNR is s² × the mean energy of the test set's views.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from benchmarks.baselines.search import crossing

SIZES = [8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 24576]
TEST_SETS = 4
VIEWS_IN_A_SET = 8
TEST_VIEWS = TEST_SETS * VIEWS_IN_A_SET
CRITERION = 0.79
_VIEWS_AT_ONCE = 1024
_SPARSE_BELOW = 0.05  # With a smaller share of the pixels lit, as for wires, a sparse product is quicker.
_TERMS_AT_ONCE = 150_000  # They stay in the processor's cache.


class Products(NamedTuple):
    """All that the observer needs of the images. The last two axes are the template's object and view."""

    signal: np.ndarray
    """X·T − T·T/2, for each object's test views in turn."""
    noise: np.ndarray
    """N·T, for each trial."""
    energies: np.ndarray
    """T·T."""


def dot_products(meshes, rotations, noise, render, size=128, tuned=True):
    """The test views are each object's first 32. Unless it is tuned, it multiplies every pixel."""
    objects, views = rotations.shape[:2]
    test_images = [render(*mesh, turns[:TEST_VIEWS], size) for mesh, turns in zip(meshes, rotations, strict=True)]
    probes = np.vstack([np.vstack(test_images) / np.float32(255), noise])
    products = np.empty((len(probes), objects, views), np.float32)
    energies = np.empty((objects, views), np.float32)
    for index, mesh in enumerate(meshes):
        lit_share = np.mean(test_images[index] > 0)
        radius = np.linalg.norm(mesh[0], axis=1).max() if tuned else np.inf
        is_sparse = tuned and lit_share < _SPARSE_BELOW
        multiply = _sparse_multiplier(probes) if is_sparse else _dense_multiplier(probes, radius, size)
        for start in range(0, views, _VIEWS_AT_ONCE):
            chunk = slice(start, start + _VIEWS_AT_ONCE)
            images = render(*mesh, rotations[index, chunk], size)
            products[:, index, chunk], energies[index, chunk] = multiply(images)
    signal, noise_products = np.split(products, [objects * TEST_VIEWS])
    return Products(signal - energies / 2, noise_products, energies)


def _dense_multiplier(probes, radius, size):
    """A function from images to their products with the probes and their energies.

    It takes only the disc that holds every view of the object, since the other pixels are always black.
    """
    offsets = np.arange(size) - (size - 1) / 2
    disc = np.flatnonzero(np.hypot(offsets[:, None], offsets) <= radius * size / 2 + 1)
    scaled_probes = probes.take(disc, axis=1) / np.float32(255)

    def multiply(images):
        templates = images.take(disc, axis=1).astype(np.float32)
        return scaled_probes @ templates.T, np.vecdot(templates, templates) / 255**2

    return multiply


def _sparse_multiplier(probes):
    """The same, taking only each image's lit pixels."""
    by_pixel = np.ascontiguousarray(probes.T)

    def multiply(images):
        lit = np.flatnonzero(images > 0)
        greys = images.take(lit) / np.float32(255)
        templates = sparse.csr_array((greys, np.divmod(lit, images.shape[1])), images.shape)
        return (templates @ by_pixel).T, templates.power(2).sum(axis=1)

    return multiply


def proportion_correct(signal, noise, shown, energy, root_snr):
    """Trial t shows row ``shown[t]`` of ``signal``."""
    s = np.float32(root_snr / np.sqrt(energy))
    batch = max(1, _TERMS_AT_ONCE // noise[0].size)
    right = 0
    for start in range(0, len(shown), batch):
        trials = slice(start, start + batch)
        logs = signal[shown[trials]]
        logs *= s
        logs += noise[trials]
        logs -= logs.max(axis=(1, 2), keepdims=True)
        logs *= s
        np.maximum(logs, -80, out=logs)  # Denormal numbers would slow exp down.
        likelihoods = np.exp(logs, out=logs).sum(axis=2)
        right += np.count_nonzero(likelihoods.argmax(axis=1) == shown[trials] // TEST_VIEWS)
    return right / len(shown)


def thresholds(products, precision=0.01):
    """Threshold SNRs (test sets, sizes), each bracketed to this share. A search starts where the last one ended."""
    count, objects, _ = products.noise.shape
    # The proportion rises in steps of one trial, and this is the middle of the step that reaches the criterion.
    criterion = CRITERION - 0.5 / count
    step = np.sqrt(1 + precision)
    snrs = np.empty((TEST_SETS, len(SIZES)))
    for test_set in range(TEST_SETS):
        entries = np.arange(count) + test_set
        first_view = VIEWS_IN_A_SET * test_set
        shown_objects = entries % objects
        shown_views = first_view + entries // objects % VIEWS_IN_A_SET
        shown = TEST_VIEWS * shown_objects + shown_views
        energy = products.energies[shown_objects, shown_views].mean()
        root_snr = 4.0
        for column, size in enumerate(SIZES):
            first = first_view // size * size  # Footnote 5: the task must hold the test views.
            stored = np.s_[..., first : first + size]
            curve = partial(proportion_correct, products.signal[stored], products.noise[stored], shown, energy)
            root_snr = crossing(curve, criterion, 1 / objects, root_snr, step)
            snrs[test_set, column] = root_snr**2
    return snrs
