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

CONSTANT = 0
"""The column of `Components.weights` that is added to log p whatever the image."""
# Its other columns, for a template's principal axes u and w: the weights of the image's squared projections on
# them, and then those that give a and b.
_U_SQUARED, _W_SQUARED, _U_COS, _U_SIN, _W_COS, _W_SIN = range(1, 7)
_WEIGHTS = 7
# The entries of `Components.energy`.
_OF_SQUARES, _OF_SUM = range(2)
# The rows of `Components.angles`.
_COS, _SIN = range(2)
# The rows of `picked` in `log_mixture`. Its `terms` has the first three.
_BASE, _A, _B, _TOP, _TOTAL = range(5)

_BLOCK = 512
"""The number of images that meet each template together."""
_LOG_ZERO = -1e300
"""It stands for −∞, whose difference from itself is NaN."""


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
    no_floor = np.full(len(limits), _LOG_ZERO)
    top, total = log_mixture(mixture, planes, limits, no_floor, EXACT_CUTOFF)
    logs = top[:count] + np.log(total[:count] / limits[:count])
    return logs.reshape(images.shape[:-2])


def component_log_likelihoods(mixture: Components, image: Array) -> Array:
    """The log density of one image (n, 2) under each component alone."""
    peaks, masses = _each_component(mixture, as_planes(image), False)
    return peaks[:, 0] + np.log(masses[:, 0])


def each_likelihood(mixture: Components, images: Array) -> Array:
    """The density of images (k, n, 2) under each component alone, as (components, k)."""
    _, densities = _each_component(mixture, as_planes(images), True)
    return densities[:, : len(images)]


def weighted_likelihood(mixture: Components, images: Array, weights: Array) -> tuple[Array, Array]:
    """Σ weight × p(S | T) for images (k, n, 2), as ``exp(top) * total``, so that it never underflows.

    The weights may be negative. They have a row for each template, and one column or one for each image.
    """
    planes = as_planes(images)
    if weights.shape[1] == 1:
        table = np.zeros((len(weights), LANES))
        table[:] = weights
    else:
        table = np.zeros((len(weights), planes.shape[2]))
        table[:, : len(images)] = weights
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
        top = full(planes, _LOG_ZERO)
        total = full(planes, 0)
        column = i % columns
        for t in range(len(axes)):
            base, a, b = _cosine_terms(axes, weights, t, planes, i)
            peak, mass = _mean_of_copies(a, b, angles, smooth)
            weight = load(table, t // 2 * columns + column)
            peak = where(weight * weight > 0, base + peak, _LOG_ZERO)
            top, total = _log_add(top, total, peak, weight * mass)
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
    weights = np.empty((2 * k, _WEIGHTS), like.dtype)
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
            squared_column = _W_SQUARED if axis else _U_SQUARED
            cos_column = _W_COS if axis else _U_COS
            sin_column = _W_SIN if axis else _U_SIN
            for row in range(2 * t, 2 * t + 2):
                weights[row, CONSTANT] = constant
                weights[row, squared_column] = 0.5 * precision * kappa * shrink
                weights[row, cos_column] = precision * shrink * cos
                weights[row, sin_column] = precision * shrink * sin
    energy = np.empty(2, like.dtype)
    energy[_OF_SQUARES] = -0.5 * precision
    energy[_OF_SUM] = 0.5 * precision * kappa / (1 + n * kappa)
    angles = np.empty((2, copies), like.dtype)
    for j in range(copies):
        angles[_COS, j] = math.cos(2 * math.pi * j / copies)
        angles[_SIN, j] = math.sin(2 * math.pi * j / copies)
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
        most_known = int(known[start : start + size].max())
        for t in range(min(len(axes), most_known)):
            wanted[:] = 0
            for i in range(0, size, LANES):
                knows = load(known, start + i) > t
                if not bits(knows):
                    continue
                base, a, b = _cosine_terms(axes, weights, t, planes, start + i)
                base += load(common, start + i)
                store(terms, _BASE * _BLOCK + i, base)
                store(terms, _A * _BLOCK + i, a)
                store(terms, _B * _BLOCK + i, b)
                bound = base + (a if copies == 1 else hypot(a, b))
                matters = (bound + cutoff > load(top, start + i)) & knows
                wanted[i >> 6] |= bits(matters) << (i & 63)

            kept = _gather(wanted, terms, top, total, start, index, picked)
            for j in range(0, kept, LANES):
                a = load(picked, _A * _BLOCK + j)
                b = load(picked, _B * _BLOCK + j)
                peak, mass = _mean_of_copies(a, b, angles, smooth)
                old_top = load(picked, _TOP * _BLOCK + j)
                old_total = load(picked, _TOTAL * _BLOCK + j)
                base = load(picked, _BASE * _BLOCK + j)
                new_top, new_total = _log_add(old_top, old_total, base + peak, mass)
                store(picked, _TOP * _BLOCK + j, new_top)
                store(picked, _TOTAL * _BLOCK + j, new_total)
            for j in range(kept):
                top[index[j]] = picked[_TOP, j]
                total[index[j]] = picked[_TOTAL, j]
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
    return energy[_OF_SQUARES] * squares + energy[_OF_SUM] * (sum_x * sum_x + sum_y * sum_y)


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
    along_u = weights[t, _U_SQUARED] * (ux * ux + uy * uy)
    along_w = weights[t, _W_SQUARED] * (wx * wx + wy * wy)
    base = weights[t, CONSTANT] + along_u + along_w
    u_cos = weights[t, _U_COS]
    u_sin = weights[t, _U_SIN]
    w_cos = weights[t, _W_COS]
    w_sin = weights[t, _W_SIN]
    a = u_cos * ux + u_sin * uy + w_cos * wy - w_sin * wx
    b = u_cos * uy - u_sin * ux - w_cos * wx - w_sin * wy
    return base, a, b


@inlined
def _gather(wanted: Array, terms: Array, top: Array, total: Array, start: int, index: Array, picked: Array) -> int:
    """Pack the wanted images of a block side by side, and count them."""
    kept = 0
    for word in range(len(wanted)):
        left = wanted[word]
        while left:
            i = np.uint64(64 * word + lowest_bit(left))
            j = np.uint64(kept)
            image = np.uint64(start) + i
            index[j] = image
            picked[_BASE, j] = terms[_BASE, i]
            picked[_A, j] = terms[_A, i]
            picked[_B, j] = terms[_B, i]
            picked[_TOP, j] = top[image]
            picked[_TOTAL, j] = total[image]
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
        peak = maximum(peak, angles[_COS, k] * a + angles[_SIN, k] * b)
    for k in range(copies):
        mass += exp(angles[_COS, k] * a + angles[_SIN, k] * b - peak)
    return peak, mass * (1 / copies)


@inlined
def _converged_radius(copies: int, cutoff: float) -> float:
    """The r below which the mean over copies is I₀(r), to within exp(−cutoff).

    They differ by I_m/I₀, which is under both (r/2)ᵐ/m! and exp(−m²/(2r + m)).
    """
    if copies == ALL_ANGLES:
        return math.inf
    by_power = 2 * copies / math.e * math.exp(-cutoff / copies)
    by_exponential = (copies**2 / cutoff - copies) / 2
    return max(by_power, by_exponential)


@inlined
def _log_add(top: Lanes, total: Lanes, peak: Lanes, mass: Lanes) -> tuple[Lanes, Lanes]:
    """exp(top) * total + exp(peak) * mass, in the same form."""
    rises = peak > top
    smaller = exp(where(rises, top - peak, peak - top))
    new_top = maximum(top, peak)
    new_total = where(rises, mass + smaller * total, total + smaller * mass)
    return new_top, new_total
