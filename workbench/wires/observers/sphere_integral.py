"""The likelihood of an image, integrated over every view of a 3D wire O.

For the eye in direction v, the in-plane turn integrates out to

    (2πσ²)⁻ⁿ exp(−(‖S‖² + ‖O‖²)/2σ²) exp(g(v)) i0e(ρ),   g = vᵀMv/2 + ρ,
    ρ² = ‖c‖² + ‖d‖² − (v·c)² − (v·d)² + 2 v·(c × d),

with M = OᵀO/σ², and c and d the columns of OᵀS/σ². The sphere is summed on a Gauss–Legendre grid that
is fine enough for the sharpest peak that g can have. Nearly all of that grid is never visited: cells
are split 4×4, and a cell is dropped once an upper bound shows that it holds nothing. Since
ρ ≤ (ρ² + ρ₀²)/2ρ₀, g lies under a quadratic that touches it at the cell's centre, which gives the bound.

A thin wire looks alike from all round its long axis, which is the grid's pole, so its peak is a ring. A few
meridians are then enough, and cells are split only along them.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from workbench.numerics import Array, inlined, kernel
from workbench.numerics.lanes import LANES, Lanes, full, largest, load, maximum, sqrt, store, total
from workbench.numerics.special import exp, i0e


class Accuracy(NamedTuple):
    """How closely the sphere is summed.

    Attributes
    ----------
    spacing
        Standard deviations of the sharpest peak in a grid step. The rule's error is 2 exp(−2π²/spacing²).
    cutoff
        In nats below the peak, past which a cell may be dropped.
    fewest_rows
        Of the grid.
    precision
        Of the sums.
    """

    spacing: float
    cutoff: float
    fewest_rows: int
    precision: str


EXACT = Accuracy(spacing=1.5, cutoff=9, fewest_rows=32, precision="float64")
"""To 1e-3 in the log."""
ROUGH = Accuracy(spacing=4.2, cutoff=1, fewest_rows=8, precision="float32")
"""To about 0.05, where noise moves a score by fifty times that."""

_SIZES = np.array([base * 4**depth for depth in range(1, 9) for base in range(2, 8)][:-5])
"""The numbers of latitudes on offer, 8 to 131,072."""
_FEW_MERIDIANS = np.array([8, 16, 32, 64, 96, 128, 192, 256])
"""The numbers of meridians on offer for a thin wire."""
_ALL_MERIDIANS = 0
"""It stands for the full grid, with twice as many meridians as latitudes."""

# The middle axis of `_Grid.rows`, and that of `_Grid.columns`.
_SIN_THETA, _COS_THETA, _WEIGHT = range(3)
_COS_PHI, _SIN_PHI = range(2)
# The columns of a list of cells.
_ORDER, _ROW, _COLUMN = range(3)


class _Grid(NamedTuple):
    """For each level, from coarse to fine, and each row or column of the level above: its 16 children."""

    rows: Array
    """(levels' rows, 3, 16): sin θ, cos θ and, on the finest level, the weight."""
    columns: Array
    """(levels' columns, 2, 16): cos φ and sin φ."""
    parents: Array
    """The number of rows above each level. There are twice as many columns."""
    meridians: int
    """If not 0, every level has these same columns, in fours."""


def integrate_views(vertices: Array, images: Array, sigma: float, accuracy: Accuracy = EXACT) -> tuple[Array, Array]:
    """The log likelihood of images (k, n, 2) over views and both orders, and the best direction for each."""
    spreads, axes = np.linalg.eigh(vertices.T @ vertices / sigma**2)
    axes[:, 0] *= np.linalg.det(axes)
    aligned = vertices @ axes / sigma**2
    both_orders = np.array([aligned, aligned[::-1]])
    products = np.ascontiguousarray(np.einsum("kni,onj->koij", images, both_orders, optimize=True))
    choices, meridians = _fine_enough(products, spreads, accuracy)
    if choices.max(initial=0) == len(_SIZES):
        raise ValueError(f"sigma = {sigma:g} cm is too small to integrate over views of this size. Raise it.")
    sizes = _SIZES[choices]
    meridians[5 * meridians > sizes] = _ALL_MERIDIANS  # They would save too little.
    logs = np.empty(len(images))
    directions = np.empty((len(images), 3))
    for size, few in set(zip(sizes.tolist(), meridians.tolist(), strict=True)):
        group = (sizes == size) & (meridians == few)
        grid = _grid(size, few, accuracy.precision)
        terms = (products[group].astype(accuracy.precision), spreads.astype(accuracy.precision))
        logs[group], directions[group] = _integrate(*terms, grid, float(accuracy.cutoff))
    energy = np.einsum("kij,kij->k", images, images) / sigma**2 + spreads.sum()
    log_normaliser = len(vertices) * math.log(2 * math.pi * sigma**2)
    return logs - energy / 2 - log_normaliser, directions @ axes.T


def _fine_enough(products: Array, spreads: Array, accuracy: Accuracy) -> tuple[Array, Array]:
    """For each image, the place in `_SIZES` and the number of meridians that its sharpest peak needs."""
    # The curvature of g is at most the sum of the singular values of [c d] and the range of M's.
    # Round the pole, only their parts across it count.
    curvature = _singular_sum_bound(products) + spreads[2] - spreads[0]
    across = _singular_sum_bound(products[..., :2]) + abs(spreads[1] - spreads[0])
    latitudes = np.maximum(4 + np.pi * np.sqrt(curvature) / accuracy.spacing, accuracy.fewest_rows)
    meridians = 6 + 2 * np.pi * np.sqrt(across) / accuracy.spacing
    on_offer = np.r_[_FEW_MERIDIANS, _ALL_MERIDIANS]
    return np.searchsorted(_SIZES, latitudes), on_offer[np.searchsorted(_FEW_MERIDIANS, meridians)]


def _singular_sum_bound(products: Array) -> Array:
    """A bound on the sum of the two singular values of [c d], in either order."""
    by_order = np.einsum("koij,koij->ok", products, products)
    return np.sqrt(2 * np.maximum(*by_order))


@lru_cache(maxsize=32)
def _grid(size: int, meridians: int, precision: str) -> _Grid:
    rows = []
    columns = []
    parents = []
    count = size
    while count >= 8:
        centres = (np.arange(2 * count) + 0.5) * np.pi / count
        if count == size:
            theta, weights = _gauss_legendre(size)
        else:
            theta = centres[:count]
            weights = np.zeros(count)
        phi = 2 * np.pi * np.arange(meridians) / meridians if meridians else centres
        by_row = np.array([np.sin(theta), np.cos(theta), weights / (meridians or 2 * size)])
        by_column = np.array([np.cos(phi), np.sin(phi)])
        # Lane 4i + j is the child in row i and column j of its parent.
        row_lanes = by_row.reshape(3, -1, 4).repeat(4, axis=2)
        column_lanes = np.tile(by_column.reshape(2, -1, 4), 4)
        rows.append(row_lanes.swapaxes(0, 1))
        columns.append(column_lanes.swapaxes(0, 1))
        count //= 4
        parents.append(count)
    all_rows = np.ascontiguousarray(np.concatenate(rows[::-1]), precision)
    all_columns = np.ascontiguousarray(np.concatenate(columns[::-1]), precision)
    return _Grid(all_rows, all_columns, np.array(parents[::-1]), meridians)


def _gauss_legendre(count: int) -> tuple[Array, Array]:
    """Polar angles and weights that sum to 1, by the Bessel asymptotics: the exact rule takes O(count²)."""
    zeros = special.jn_zeros(0, count // 2)
    first = zeros / (count + 0.5)
    theta = first + (first / np.tan(first) - 1) / (8 * first * (count + 0.5) ** 2)
    weights = np.sin(first) / first / special.j1(zeros) ** 2
    both_halves = np.r_[theta, np.pi - theta[::-1]]
    both_weights = np.r_[weights, weights[::-1]]
    return both_halves, both_weights / (2 * weights.sum())


@kernel
def _integrate(products: Array, spreads: Array, grid: _Grid, least_cutoff: float) -> tuple[Array, Array]:
    """log of the mean of exp(g) i0e(ρ) over the sphere and both orders, for products (k, order, 2, 3)."""
    logs = np.empty(len(products))
    directions = np.empty((len(products), 3))
    # A faint ridge can be as many times wider than the peak as the grid has rows.
    cutoff = least_cutoff + math.log(4 * grid.parents[-1])
    columns = grid.meridians // 4 if grid.meridians else 2 * grid.parents[0]
    roots = np.array([(order, i, j) for order in range(2) for i in range(grid.parents[0]) for j in range(columns)])
    for image in range(len(products)):
        cells = roots
        offset = 0
        for parents in grid.parents[:-1]:
            side = math.pi / (4 * parents)
            cells = _promising_children(cells, products[image], spreads, grid, offset, side, cutoff)
            offset += parents
        logs[image] = _sum_leaves(cells, products[image], spreads, grid, offset, cutoff, directions[image])
    return logs, directions


@inlined
def _directions(grid: _Grid, offset: int, row: int, column: int) -> tuple[Lanes, Lanes, Lanes]:
    """The unit vectors to the centres of a cell's 16 children."""
    at_row = 3 * LANES * (offset + row)
    at_column = 2 * LANES * (column if grid.meridians else 2 * offset + column)
    sin_theta = load(grid.rows, at_row + _SIN_THETA * LANES)
    x = sin_theta * load(grid.columns, at_column + _COS_PHI * LANES)
    y = sin_theta * load(grid.columns, at_column + _SIN_PHI * LANES)
    z = load(grid.rows, at_row + _COS_THETA * LANES)
    return x, y, z


@inlined
def _exponent(products: Array, order: int, spreads: Array, x: Lanes, y: Lanes, z: Lanes) -> tuple[Lanes, ...]:
    """g, ρ and the gradient of g."""
    cx = products[order, 0, 0]
    cy = products[order, 0, 1]
    cz = products[order, 0, 2]
    dx = products[order, 1, 0]
    dy = products[order, 1, 1]
    dz = products[order, 1, 2]
    nx = cy * dz - cz * dy
    ny = cz * dx - cx * dz
    nz = cx * dy - cy * dx
    along_c = cx * x + cy * y + cz * z
    along_d = dx * x + dy * y + dz * z
    squares = cx * cx + cy * cy + cz * cz + dx * dx + dy * dy + dz * dz
    rho_squared = squares - along_c * along_c - along_d * along_d + 2 * (nx * x + ny * y + nz * z)
    rho = sqrt(maximum(rho_squared, 1e-12))
    mx = spreads[0] * x
    my = spreads[1] * y
    mz = spreads[2] * z
    inverse = 1 / rho
    g = 0.5 * (mx * x + my * y + mz * z) + rho
    gx = mx + (nx - along_c * cx - along_d * dx) * inverse
    gy = my + (ny - along_c * cy - along_d * dy) * inverse
    gz = mz + (nz - along_c * cz - along_d * dz) * inverse
    return g, rho, gx, gy, gz


@inlined
def _promising_children(
    cells: Array, products: Array, spreads: Array, grid: _Grid, offset: int, side: float, cutoff: float
) -> Array:
    """Split cells (order, row, column), and keep the children in which g can come near its best."""
    bounds = np.empty(len(cells) * LANES, spreads.dtype)
    best = full(spreads, -np.inf)
    reach = side / math.sqrt(2)
    for k in range(len(cells)):
        x, y, z = _directions(grid, offset, cells[k, _ROW], cells[k, _COLUMN])
        g, _, gx, gy, gz = _exponent(products, cells[k, _ORDER], spreads, x, y, z)
        radial = gx * x + gy * y + gz * z
        slope = sqrt(maximum(gx * gx + gy * gy + gz * gz - radial * radial, 0))
        curvature = maximum(spreads[2] - radial, 0)
        store(bounds, k * LANES, g + reach * slope + 0.5 * reach**2 * curvature)
        best = maximum(best, g)
    kept = np.flatnonzero(bounds > largest(best) - cutoff)
    children = np.empty((len(kept), 3), np.int64)
    count = 0
    for k in range(len(kept)):
        if grid.meridians and k and kept[k] // 4 == kept[k - 1] // 4:
            continue  # The four meridians of a row stay together as one child.
        parent = kept[k] // LANES
        lane = kept[k] % LANES
        row = 4 * cells[parent, _ROW] + lane // 4
        column = cells[parent, _COLUMN] if grid.meridians else 4 * cells[parent, _COLUMN] + lane % 4
        children[count] = cells[parent, _ORDER], row, column
        count += 1
    return children[:count]


@inlined
def _sum_leaves(
    cells: Array, products: Array, spreads: Array, grid: _Grid, offset: int, cutoff: float, direction: Array
) -> float:
    """The log of the weighted sum over the children of these cells. It also writes the best direction."""
    exponents = np.empty(len(cells) * LANES, spreads.dtype)
    radii = np.empty(len(cells) * LANES, spreads.dtype)
    peaks = np.empty(len(cells))
    for k in range(len(cells)):
        x, y, z = _directions(grid, offset, cells[k, _ROW], cells[k, _COLUMN])
        g, rho, _, _, _ = _exponent(products, cells[k, _ORDER], spreads, x, y, z)
        store(exponents, k * LANES, g)
        store(radii, k * LANES, rho)
        peaks[k] = largest(g)
    best = peaks.argmax()
    top = peaks[best]
    mass = full(spreads, 0)
    for k in range(len(cells)):
        if peaks[k] > top - cutoff:
            weight = load(grid.rows, LANES * (3 * (offset + cells[k, _ROW]) + _WEIGHT))
            mass += weight * exp(load(exponents, k * LANES) - top) * i0e(load(radii, k * LANES))
    best_lane = exponents[best * LANES : (best + 1) * LANES].argmax()
    for axis, values in enumerate(_directions(grid, offset, cells[best, _ROW], cells[best, _COLUMN])):
        store(radii, 0, values)
        direction[axis] = radii[best_lane]
    return top + math.log(total(mass) / 2)
