"""The products of images with a bank of templates, at every offset, with each frequency weighted."""

from functools import cached_property

import numpy as np
from scipy import fft

from workbench.images.banks import Bank
from workbench.images.spectra import Spectrum, filtered
from workbench.numerics import Array
from workbench.parallel import check_wanted

_MOST_DOUBLE_PRODUCTS = 2_000_000_000
"""Near-identical images need double precision, and get it unless a table would take more products than this."""
_TABLE_BYTES = 64_000_000
_SPECTRA_AT_ONCE = 150_000
"""Components, so that they stay in the cache."""


class Lens:
    """How an observer compares a stimulus with its ``templates``, for a task that shows the images of ``shown``."""

    def __init__(self, templates: Bank, weights: Spectrum, shown: Bank, shifts: int) -> None:
        self.templates = templates
        self.weights = weights
        self.shown = shown
        self.shifts = shifts
        is_cheap = len(templates) * len(shown) * shown.pixels <= _MOST_DOUBLE_PRODUCTS and shown.is_small
        self._precision = np.float64 if is_cheap else np.float32

    def products(self, images: Array, reach: int | None = None) -> Array:
        """With each template at each offset up to the shifts: (n, h, w) to (n, templates, side, side)."""
        reach = self.shifts if reach is None else reach
        if reach:
            offsets = np.arange(-reach, reach + 1)
            return self.correlations(images, offsets, offsets)
        has_fewer = len(images) < len(self.templates)
        flat = (filtered(images, self.weights) if has_fewer else images).reshape(len(images), -1)
        parts = []
        for block in self.templates.blocks():
            check_wanted()
            filters = filtered(block.astype(images.dtype, copy=False), 1.0 if has_fewer else self.weights)
            parts.append(flat @ filters.reshape(len(block), -1).T)
        return np.concatenate(parts, axis=1)[..., None, None]

    def correlations(self, images: Array, rows: Array, columns: Array) -> Array:
        """The same with the templates moved down and across by these offsets, round the edges."""
        height, width = self.templates.shape
        found = np.empty((len(images), len(self.templates), len(rows), len(columns)), images.dtype)
        spectra = fft.rfft2(images) * np.asarray(self.weights, images.dtype)
        start = 0
        for block in self.templates.blocks():
            for part in np.array_split(block, min(len(block), 1 + len(block) * spectra[0].size // _SPECTRA_AT_ONCE)):
                of_templates = fft.rfft2(part.astype(images.dtype, copy=False)).conj()
                for index, spectrum in enumerate(spectra):
                    check_wanted()
                    by_row = fft.ifft(spectrum * of_templates, axis=1, overwrite_x=True)[:, rows % height]
                    found[index, start : start + len(part)] = fft.irfft(by_row, width)[..., columns % width]
                start += len(part)
        return found

    @cached_property
    def energies(self) -> Array:
        """Each template's product with itself."""
        if self.templates is self.shown and not self.shifts and self._has_table:
            return self.gram.diagonal()
        blocks = (block.astype(self._precision) for block in self.templates.blocks())
        return np.concatenate([(block * filtered(block, self.weights)).sum(axis=(1, 2)) for block in blocks])

    @cached_property
    def gram(self) -> Array:
        """The products of the images that are shown with the templates, in place."""
        if self.templates is self.shown and isinstance(self.weights, float) and self._precision is np.float64:
            flat = np.concatenate(list(self.shown.blocks()), dtype=float).reshape(len(self.shown), -1)
            return self.weights * (flat @ flat.T)  # NumPy sees that this is symmetric, and does half of the work.
        if self._precision is np.float64 and not isinstance(self.weights, float):
            return (self.shown.components * np.repeat(self.weights, 2)) @ self.templates.components.T
        parts = [self.products(block.astype(self._precision), 0) for block in self.shown.blocks()]
        return np.concatenate(parts)[..., 0, 0]

    @cached_property
    def modes(self) -> tuple[Array, Array]:
        """The Gram matrix's eigenvectors, as columns, and its eigenvalues that are not lost in rounding."""
        values, vectors = np.linalg.eigh(self.gram.astype(float))
        is_kept = values > values[-1] * (1e-12 if self._precision is np.float64 else 1e-6)
        return vectors[:, is_kept], values[is_kept]

    @cached_property
    def root(self) -> Array:
        """The Gram matrix's symmetric square root, which unlike the eigenvectors is the same on every machine."""
        vectors, values = self.modes
        return (vectors * np.sqrt(values)) @ vectors.T

    def distances(self, indices: Array) -> tuple[Array, Array]:
        """‖T − X‖² less its least, for offsets up to twice the shifts, and the row for each of these shown images."""
        if self._has_table:
            return self._table, indices
        distinct, rows = np.unique(indices, return_inverse=True)
        return self._distances_of(self.shown.take(distinct)), rows

    @property
    def _has_table(self) -> bool:
        return 4 * len(self.shown) * len(self.templates) * (4 * self.shifts + 1) ** 2 <= _TABLE_BYTES

    @cached_property
    def _table(self) -> Array:
        if not self.shifts:
            return self._from_products(self.gram[..., None, None])
        return np.concatenate([self._distances_of(block) for block in self.shown.blocks()])

    def _distances_of(self, images: Array) -> Array:
        return self._from_products(self.products(images.astype(self._precision), 2 * self.shifts))

    def _from_products(self, products: Array) -> Array:
        distances = self.energies[:, None, None] - 2 * products
        distances -= distances.min(axis=(1, 2, 3), keepdims=True)
        return distances.astype(np.float32)
