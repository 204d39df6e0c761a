"""The likelihood of an image under a mixture of templates with an affine prior (Eqs. 5–13).

With λ = σ²/γ², Q′ = TTᵀ + λI and B = TSᵀ + λI for a centred 2×n template T and an image S,

    p(S | T) = λ³ exp(−E / 2σ²) / [(2πσ²)ⁿ (n + λ) det Q′]
    E = ‖S‖² − ‖ΣS‖²/(n + λ) + 2λ − tr(Bᵀ Q′⁻¹ B).

Turning T in the image plane by φ gives log p = base + a cos φ + b sin φ. So m copies cost one
cosine sum, which tends to I₀(r) with r = hypot(a, b), and base + r bounds them all: a template
whose bound is far below the best so far is skipped. The code uses κ = 1/λ, which is 0 at γ = 0.
"""

import math
from typing import NamedTuple

import numpy as np

from workbench.numerics import Array, inlined, kernel
from workbench.numerics.lanes import LANES, Lanes, bits, full, hypot, load, lowest_bit, maximum, store, where
from workbench.numerics.special import exp, i0e
from workbench.wires.views import as_planes

ALL_ANGLES = 0
"""The number of copies that stands for the integral over in-plane rotations."""
EXACT_CUTOFF = 30.0
"""Terms this many nats below the largest do not show in double precision."""

_BLOCK = 512


class Components(NamedTuple):
    """What the likelihood needs of each template. Both orders of a template are neighbours."""

    axes: Array
    """(k, 2, n): the template's coordinates along its principal axes."""
    weights: Array
    """(k, 7): the constant, then the weights of the squared projections, then those of a and b."""
    energy: Array
    """(2,): the weights of ‖S‖² and of ‖ΣS‖²."""
    angles: Array
    """(2, m): the cosines and sines of the copies."""


def log_likelihood(mixture: Components, images: Array, known: Array | None = None) -> Array:
    """The log density of images (..., n, 2), each under its first ``known`` components or under all."""
    planes = as_planes(images)
    count = math.prod(images.shape[:-2])
    limits = np.zeros(planes.shape[2])
    limits[:count] = len(mixture.axes) if known is None else known.ravel()
    top, total = log_mixture(mixture, planes, limits, np.full(len(limits), -1e300), EXACT_CUTOFF)
    return (top[:count] + np.log(total[:count] / limits[:count])).reshape(images.shape[:-2])


def component_log_likelihoods(mixture: Components, image: Array) -> Array:
    """The log density of one image (n, 2) under each component alone."""
    peaks, masses = _each_component(mixture, as_planes(image), False)
    return peaks[:, 0] + np.log(masses[:, 0])


def each_likelihood(mixture: Components, images: Array) -> Array:
    """The density of images (k, n, 2) under each component alone, as (components, k)."""
    return _each_component(mixture, as_planes(images), True)[1][:, : len(images)]


def weighted_likelihood(mixture: Components, images: Array, weights: Array) -> tuple[Array, Array]:
    """Σ weight × p(S | T) for images (k, n, 2), as ``exp(top) * total``, so that it never underflows.

    The weights may be negative. They have a row for each template, and one column or one for each image.
    """
    planes = as_planes(images)
    table = np.zeros((len(weights), LANES if weights.shape[1] == 1 else planes.shape[2]))
    table[:, : LANES if weights.shape[1] == 1 else len(images)] = weights
    top, total = _weighted_sum(mixture, planes, table)
    return top[: len(images)], total[: len(images)]


@kernel
def _weighted_sum(mixture: Components, planes: Array, table: Array) -> tuple[Array, Array]:
    axes, weights, energy, angles = mixture
    count = planes.shape[2]
    columns = table.shape[1]
    smooth = _converged_radius(angles.shape[1], EXACT_CUTOFF)
    tops = np.empty(count)
    totals = np.empty(count)
    for i in range(0, count, LANES):
        top = full(planes, -1e300)
        total = full(planes, 0)
        column = i % columns
        for t in range(len(axes)):
            base, a, b = _cosine_terms(axes, weights, t, planes, i)
            peak, mass = _mean_of_copies(a, b, angles, smooth)
            weight = load(table, t // 2 * columns + column)
            top, total = _log_add(top, total, where(weight * weight > 0, base + peak, -1e300), weight * mass)
        store(tops, i, top + _image_term(planes, i, energy))
        store(totals, i, total)
    return tops, totals


@kernel
def _each_component(mixture: Components, planes: Array, multiply_out: bool) -> tuple[Array, Array]:
    """Each density as ``exp(peak) * mass``, or with the peak multiplied into the mass."""
    axes, weights, energy, angles = mixture
    count = planes.shape[2]
    smooth = _converged_radius(angles.shape[1], EXACT_CUTOFF)
    peaks = np.empty((0 if multiply_out else len(axes), count))
    masses = np.empty((len(axes), count))
    for i in range(0, count, LANES):
        common = _image_term(planes, i, energy)
        for t in range(len(axes)):
            base, a, b = _cosine_terms(axes, weights, t, planes, i)
            peak, mass = _mean_of_copies(a, b, angles, smooth)
            if multiply_out:
                mass *= exp(common + base + peak)
            else:
                store(peaks, t * count + i, common + base + peak)
            store(masses, t * count + i, mass)
    return peaks, masses


@kernel
def components(templates: Array, sigma: float, kappa: float, copies: int, like: Array) -> Components:
    """Prepare templates (k, n, 2) for a prior with κ = γ²/σ², in the precision of ``like``."""
    k, n, _ = templates.shape
    axes = np.zeros((2 * k, 2, n), like.dtype)
    weights = np.empty((2 * k, 7), like.dtype)
    precision = 1 / sigma**2
    for t in range(k):
        xx = xy = yy = 0.0
        for v in range(n):
            x = templates[t, v, 0]
            y = templates[t, v, 1]
            xx = xx + x * x
            xy = xy + x * y
            yy = yy + y * y
        tilt = 0.5 * math.atan2(2 * xy, xx - yy)
        cos = math.cos(tilt)
        sin = math.sin(tilt)
        constant = -n * math.log(2 * math.pi * sigma**2) - math.log1p(n * kappa)
        for axis in range(2):
            spread = 0.0
            for v in range(n):
                x = templates[t, v, 0]
                y = templates[t, v, 1]
                along = cos * y - sin * x if axis else cos * x + sin * y
                axes[2 * t, axis, v] = axes[2 * t + 1, axis, n - 1 - v] = along
                spread += along * along
            shrink = 1 / (1 + kappa * spread)
            constant += math.log(shrink) - 0.5 * precision * shrink * spread
            for row in range(2 * t, 2 * t + 2):
                weights[row, 0] = constant
                weights[row, 1 + axis] = 0.5 * precision * kappa * shrink
                weights[row, 3 + 2 * axis] = precision * shrink * cos
                weights[row, 4 + 2 * axis] = precision * shrink * sin
    energy = np.empty(2, like.dtype)
    energy[0] = -0.5 * precision
    energy[1] = 0.5 * precision * kappa / (1 + n * kappa)
    angles = np.empty((2, copies), like.dtype)
    for j in range(copies):
        angles[0, j] = math.cos(2 * math.pi * j / copies)
        angles[1, j] = math.sin(2 * math.pi * j / copies)
    return Components(axes, weights, energy, angles)


@kernel
def log_mixture(mixture: Components, planes: Array, known: Array, floor: Array, cutoff: float) -> tuple[Array, Array]:
    """Σ p(S | T) over each image's first ``known`` templates, averaged over copies, as ``exp(top) * total``.

    Terms more than ``cutoff`` nats below the image's ``floor``, or below its best term, are dropped.
    """
    axes, weights, energy, angles = mixture
    real = planes.dtype
    count = planes.shape[2]
    copies = angles.shape[1]
    top = floor.copy()
    total = np.zeros(count, real)
    common = np.empty(count, real)
    for i in range(0, count, LANES):
        store(common, i, _image_term(planes, i, energy))
    terms = np.empty((3, _BLOCK), real)
    picked = np.zeros((5, _BLOCK), real)
    wanted = np.empty(_BLOCK // 64, np.int64)
    index = np.empty(_BLOCK, np.uint64)
    smooth = _converged_radius(copies, cutoff)
    for start in range(0, count, _BLOCK):
        size = min(_BLOCK, count - start)
        for t in range(min(len(axes), int(known[start : start + size].max()))):
            wanted[:] = 0
            for i in range(0, size, LANES):
                knows = load(known, start + i) > t
                if not bits(knows):
                    continue
                base, a, b = _cosine_terms(axes, weights, t, planes, start + i)
                base += load(common, start + i)
                store(terms, i, base)
                store(terms, _BLOCK + i, a)
                store(terms, 2 * _BLOCK + i, b)
                bound = base + (a if copies == 1 else hypot(a, b))
                matters = (bound + cutoff > load(top, start + i)) & knows
                wanted[i >> 6] |= bits(matters) << (i & 63)

            kept = _gather(wanted, terms, top, total, start, index, picked)
            for j in range(0, kept, LANES):
                peak, mass = _mean_of_copies(load(picked, _BLOCK + j), load(picked, 2 * _BLOCK + j), angles, smooth)
                old_top = load(picked, 3 * _BLOCK + j)
                old_total = load(picked, 4 * _BLOCK + j)
                new_top, new_total = _log_add(old_top, old_total, load(picked, j) + peak, mass)
                store(picked, 3 * _BLOCK + j, new_top)
                store(picked, 4 * _BLOCK + j, new_total)
            for j in range(kept):
                top[index[j]] = picked[3, j]
                total[index[j]] = picked[4, j]
    return top, total


@inlined
def _image_term(planes: Array, first: int, energy: Array) -> Lanes:
    """The part of log p that no template changes."""
    _, n, count = planes.shape
    squares = sum_x = sum_y = full(planes, 0)
    for v in range(n):
        x = load(planes, v * count + first)
        y = load(planes, (n + v) * count + first)
        squares = squares + x * x + y * y
        sum_x = sum_x + x
        sum_y = sum_y + y
    return energy[0] * squares + energy[1] * (sum_x * sum_x + sum_y * sum_y)


@inlined
def _cosine_terms(axes: Array, weights: Array, t: int, planes: Array, first: int) -> tuple[Lanes, Lanes, Lanes]:
    """base, a and b, from the products of the template's axes u and w with the image's x and y."""
    _, n, count = planes.shape
    ux = uy = wx = wy = full(planes, 0)
    for v in range(n):
        x = load(planes, v * count + first)
        y = load(planes, (n + v) * count + first)
        u = axes[t, 0, v]
        w = axes[t, 1, v]
        ux = ux + u * x
        uy = uy + u * y
        wx = wx + w * x
        wy = wy + w * y
    base = weights[t, 0] + weights[t, 1] * (ux * ux + uy * uy) + weights[t, 2] * (wx * wx + wy * wy)
    u_cos = weights[t, 3]
    u_sin = weights[t, 4]
    w_cos = weights[t, 5]
    w_sin = weights[t, 6]
    return (base, u_cos * ux + u_sin * uy + w_cos * wy - w_sin * wx, u_cos * uy - u_sin * ux - w_cos * wx - w_sin * wy)


@inlined
def _gather(wanted: Array, terms: Array, top: Array, total: Array, start: int, index: Array, picked: Array) -> int:
    """Pack the wanted images of a block side by side, and count them."""
    kept = 0
    for word in range(len(wanted)):
        left = wanted[word]
        while left:
            i = np.uint64(64 * word + lowest_bit(left))
            j = np.uint64(kept)
            index[j] = image = np.uint64(start) + i
            picked[0, j] = terms[0, i]
            picked[1, j] = terms[1, i]
            picked[2, j] = terms[2, i]
            picked[3, j] = top[image]
            picked[4, j] = total[image]
            left = left & (left - 1)
            kept = kept + 1
    return kept


@inlined
def _mean_of_copies(a: Lanes, b: Lanes, angles: Array, smooth: float) -> tuple[Lanes, Lanes]:
    """The mean of exp(a cos φ + b sin φ) over the copies, as ``exp(peak) * mass``."""
    r = hypot(a, b)
    copies = angles.shape[1]
    if not bits(r > smooth):
        return r, i0e(r)
    peak = a
    mass = full(a, 0)
    for k in range(1, copies):
        peak = maximum(peak, angles[0, k] * a + angles[1, k] * b)
    for k in range(copies):
        mass += exp(angles[0, k] * a + angles[1, k] * b - peak)
    return peak, mass * (1 / copies)


@inlined
def _converged_radius(copies: int, cutoff: float) -> float:
    """The r below which the mean over copies is I₀(r), to within exp(−cutoff).

    They differ by I_m/I₀, which is under both (r/2)ᵐ/m! and exp(−m²/(2r + m)).
    """
    if copies == ALL_ANGLES:
        return math.inf
    return max(2 * copies / math.e * math.exp(-cutoff / copies), (copies**2 / cutoff - copies) / 2)


@inlined
def _log_add(top: Lanes, total: Lanes, peak: Lanes, mass: Lanes) -> tuple[Lanes, Lanes]:
    """exp(top) * total + exp(peak) * mass, in the same form."""
    rises = peak > top
    smaller = exp(where(rises, top - peak, peak - top))
    return maximum(top, peak), where(rises, mass + smaller * total, total + smaller * mass)
