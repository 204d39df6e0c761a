"""The products of images with thousands of patterns of white noise, for the cost of a few.

A field is one Gaussian number for each pixel. Changing the signs of some leaves white Gaussian noise, so a field
gives as many patterns as there are ways chosen to change them. Here each pixel belongs to a bucket, and pattern k
takes its signs from row k of a Hadamard matrix, a column to a bucket. An image's products with all of a field's
patterns are then one pass over its pixels and one fast transform.

Each pattern is exactly white. Those of one field are uncorrelated, and nearly independent, since the transform is
orthogonal and the buckets are independent and alike.
"""

from typing import NamedTuple

import numpy as np

from workbench.numerics import Array, inlined, kernel
from workbench.numerics.lanes import LANES, as_floats, bits, full, hadamard, load, nonzero, store

_PIXELS_IN_A_BUCKET = 16
_MOST_BUCKETS = 1024


class Noise(NamedTuple):
    """Some fields."""

    gaussians: Array
    """(fields, pixels) of float32."""
    homes: Array
    """The first of the buckets of each tile of 16 pixels, (fields, tiles). Its pixels go to 16 in a row."""
    buckets: int
    """Also the number of patterns that a field gives."""


class Tiles(NamedTuple):
    """The tiles of some images that are not black."""

    numbers: Array
    starts: Array
    """Where each image's numbers start, and the last one's end."""


def white_noise(patterns: int, pixels: int, rng: np.random.Generator) -> Noise:
    """At least so many patterns, for images whose length is a multiple of 256."""
    buckets = min(_MOST_BUCKETS, 1 << (pixels // _PIXELS_IN_A_BUCKET).bit_length() - 1)
    fields = -(-patterns // buckets)
    in_turn = np.arange(0, pixels, LANES, dtype=np.uint32) % buckets
    homes = rng.permuted(np.tile(in_turn, (fields, 1)), axis=1)
    return Noise(rng.standard_normal((fields, pixels), np.float32), homes, buckets)


@kernel
def noise_products(images: Array, noise: Noise) -> Array:
    """N·T for images (count, pixels) of uint8, as (count, patterns)."""
    tiles = lit_tiles(images)
    found = np.empty((len(images), len(noise.gaussians), noise.buckets), np.float32)
    for field in range(len(noise.gaussians)):
        for image in range(len(images)):
            field_products(images, tiles, image, noise, field, found[image, field])
    return found.reshape(len(images), -1)


@inlined
def lit_tiles(images: Array) -> Tiles:
    """List them, once for all fields."""
    count, pixels = images.shape
    numbers = np.empty(count * pixels // LANES + 1, np.uint16)
    starts = np.zeros(count + 1, np.int64)
    used = 0
    for image in range(count):
        for tile in range(pixels // LANES):
            numbers[np.uint64(used)] = tile
            used += bits(nonzero(load(images, image * pixels + tile * LANES))) != 0
        starts[image + 1] = used
    return Tiles(numbers, starts)


@inlined
def field_products(images: Array, tiles: Tiles, image: int, noise: Noise, field: int, out: Array) -> None:
    """Write one image's products with one field's patterns at the start of ``out``."""
    gaussians, homes, buckets = noise
    numbers, starts = tiles
    pixels = images.shape[1]
    for i in range(0, buckets, LANES):
        store(out, i, full(out, 0))
    for listed in range(starts[image], starts[image + 1]):
        tile = numbers[np.uint64(listed)]
        greys = as_floats(load(images, image * pixels + tile * LANES))
        home = homes[field, tile]
        store(out, home, load(out, home) + greys * load(gaussians, field * pixels + tile * LANES))
    _transform(out, buckets)


@inlined
def _transform(values: Array, count: int) -> None:
    """The fast Walsh–Hadamard transform, in place."""
    for i in range(0, count, LANES):
        store(values, i, hadamard(load(values, i)))
    distance = LANES
    while distance < count:
        for pair in range(0, count // 2, LANES):
            first = pair + (pair & -distance)
            one = load(values, first)
            other = load(values, first + distance)
            store(values, first, one + other)
            store(values, first + distance, one - other)
        distance *= 2
