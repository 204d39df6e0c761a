"""Many trials' terms of Eq. 1, (blocks of sixteen trials, templates × offsets, 2, LANES), and their sums by class."""

import numpy as np

from workbench.numerics import Array, kernel
from workbench.numerics.lanes import LANES, load, padded, store
from workbench.numerics.template_sums import DISTANCE, LEFT_OUT, NOISE, template_sum

_LEAST_GAIN = 1e-12


def packed(distances: Array, rows: Array, corners: Array, noise: Array) -> Array:
    """The terms of noise products (trials, templates, side, side).

    Each trial's distances are a window of the same side in one of the ``rows`` of a table, from its corner (y, x).
    """
    trials, templates, side, _ = noise.shape
    terms = np.zeros((padded(trials) // LANES, templates * side**2, 2, LANES), np.float32)
    tables = np.ascontiguousarray(distances, np.float32), np.ascontiguousarray(noise, np.float32)
    _pack(*tables, rows.astype(np.int64), corners.astype(np.int64), terms)
    return terms


def leave_out(terms: Array, templates: int, indices: Array) -> None:
    """Take one template, at all of its offsets, out of each trial whose index is not −1."""
    trials = np.flatnonzero(indices >= 0)
    by_template = terms.reshape(len(terms), templates, -1, 2, LANES)
    by_template[trials // LANES, indices[trials], :, DISTANCE, trials % LANES] = LEFT_OUT


def class_sums(terms: Array, counts: Array, gains: Array) -> tuple[Array, Array]:
    """For classes of so many terms, and each trial's a/σ: the largest log likelihood, and the log of the sum."""
    of_lanes = np.full(len(terms) * LANES, _LEAST_GAIN, np.float32)
    of_lanes[: len(gains)] = np.maximum(gains, _LEAST_GAIN)
    best, mass = (each[:, : len(gains)].T for each in _class_sums(terms, counts, of_lanes))
    return best, best + np.log(mass)


@kernel
def _pack(distances: Array, noise: Array, rows: Array, corners: Array, terms: Array) -> None:
    trials, templates, side, _ = noise.shape
    for block in range(len(terms)):
        first = block * LANES
        for template in range(templates):
            window = terms[block, template * side * side : (template + 1) * side * side]
            for lane in range(min(LANES, trials - first)):
                trial = first + lane
                top = corners[trial, 0]
                left = corners[trial, 1]
                for y in range(side):
                    of_signal = distances[rows[trial], template, top + y, left:]
                    of_noise = noise[trial, template, y]
                    for x in range(side):
                        window[y * side + x, DISTANCE, lane] = of_signal[x]
                        window[y * side + x, NOISE, lane] = of_noise[x]


@kernel
def _class_sums(terms: Array, counts: Array, gains: Array) -> tuple[Array, Array]:
    best = np.empty((len(counts), len(gains)), np.float32)
    mass = np.empty_like(best)
    first = 0
    for trial in range(0, len(gains), LANES):
        s = load(gains, trial)
        for index in range(len(counts)):
            top, total = template_sum(terms, first, counts[index], s)
            store(best, index * len(gains) + trial, top)
            store(mass, index * len(gains) + trial, total)
            first += counts[index]
    return best, mass
