"""Exact squared distances between many sparse byte images and some dense probes.

An image is a list of its non-zero fours of pixels. Each of those adds to the running products of a whole strip of
probes, which stay in registers.
"""

from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context as TypingContext
from numba.core.typing import Signature
from numba.extending import intrinsic

from workbench.numerics import Array, inlined, kernel
from workbench.numerics.byte_code import instructions
from workbench.numerics.lane_code import Definition, Values
from workbench.numerics.lanes import LANES, bit_count, bits, load, lowest_bit, nonzero

STRIP = 96
"""Probes in a strip. With 8 in a vector, their totals take 12 of AVX2's 16 registers."""
PIXEL_MULTIPLE = 256
"""Images are padded to a multiple of this, which is one band."""
_BAND = 64
"""Fours in a band. A strip's share of a band stays in the nearest caches."""
_CACHE_LINE_BYTES = 64
_FEWEST_FOURS_A_LIST = 8
"""On average. Fewer do not pay for loading the running products."""


class Packed(NamedTuple):
    """Probes, as this processor takes them."""

    strips: Array
    """(strips, fours, planes, STRIP) of int32."""
    energies: Array
    offset: int


def pack(probes: Array) -> Packed:
    """Prepare probes, (count, pixels) of uint8."""
    form = instructions()
    shape = (-(-len(probes) // STRIP), probes.shape[1] // 4, form.planes, STRIP)
    strips = _aligned_zeros(int(np.prod(shape))).reshape(shape)
    for number, strip in enumerate(strips):
        fours = (probes[number * STRIP : (number + 1) * STRIP] - np.uint8(form.offset)).view(np.int32).T
        planes = [fours] if form.planes == 1 else [fours & 0x00FF00FF, fours >> 8 & 0x00FF00FF]
        strip[..., : fours.shape[1]] = np.stack(planes, axis=1)
    return Packed(strips, np.einsum("ij,ij->i", probes, probes, dtype=np.int64), form.offset)


def _aligned_zeros(count: int) -> Array:
    """So many int32, starting on a cache line."""
    spare = np.zeros(count + _CACHE_LINE_BYTES // 4, np.int32)
    bytes_to_next_line = -spare.ctypes.data % _CACHE_LINE_BYTES
    first = bytes_to_next_line // spare.itemsize
    return spare[first : first + count]


@kernel
def distances(images: Array, packed: Packed) -> Array:
    """‖image − probe‖² for images (count, pixels) of uint8, as (count, probes) of int64."""
    dots, sums, energies = _products(images, packed.strips)
    found = np.empty((len(images), len(packed.energies)), np.int64)
    for image in range(len(images)):
        own = energies[image] - 2 * packed.offset * sums[image]
        for strip in range(len(dots)):
            row = found[image, strip * STRIP : (strip + 1) * STRIP]
            theirs = packed.energies[strip * STRIP :]
            for i in range(len(row)):
                # Totals wrap at 32 bits, and those of unsigned pixels can use the last.
                dot = np.int64(dots[strip, image, i]) if packed.offset else np.int64(np.uint32(dots[strip, image, i]))
                row[i] = own + theirs[i] - 2 * dot
    return found


@inlined
def _products(images: Array, packed: Array) -> tuple[Array, Array, Array]:
    """The products (strips, count, STRIP), and each image's sum and energy."""
    count = len(images)
    fours = images.view(np.uint32)
    sums = np.empty(count, np.int64)
    energies = np.empty(count, np.int64)
    filled = 0
    masks = np.zeros((count, fours.shape[1] // _BAND), np.int64)
    for image in range(count):
        sums[image], energies[image] = _moments(images[image])
        for i in range(0, fours.shape[1], LANES):
            mask = bits(nonzero(load(fours, image * fours.shape[1] + i)))
            masks[image, i >> 6] |= mask << (i & 63)
            filled += bit_count(mask)
    # Thin objects put little in a band, so theirs are several words of the mask wide.
    words = 1
    while words < masks.shape[1] and filled * words < _FEWEST_FOURS_A_LIST * masks.size:
        words *= 2
    places, values, starts = _listed(fours, masks, words, filled)
    out = np.zeros((len(packed), count, STRIP), np.int32)
    for strip in range(len(packed)):
        probes = packed[strip]
        running = out[strip]
        for first in range(0, len(starts) - 1, count):
            for image in range(count):
                start = starts[first + image]
                stop = starts[first + image + 1]
                if stop > start:
                    _add_products(probes, places, values, start, stop, running, image * STRIP)
    return out, sums, energies


@inlined
def _moments(pixels: Array) -> tuple[int, int]:
    total = energy = np.uint32(0)
    for i in range(len(pixels)):
        total = np.uint32(total + pixels[i])
        energy = np.uint32(energy + np.uint32(pixels[i]) * pixels[i])
    return int(total), int(energy)


@inlined
def _listed(fours: Array, masks: Array, words: int, filled: int) -> tuple[Array, Array, Array]:
    """The place and value of each non-zero four, band by band and then image by image, and where each list starts."""
    count, width = masks.shape
    places = np.empty(filled, np.uint32)
    values = np.empty(filled, np.uint32)
    bands = (width + words - 1) // words
    starts = np.zeros(bands * count + 1, np.int64)
    used = 0
    for band, first in enumerate(range(0, width, words)):
        for image in range(count):
            for word in range(first, min(first + words, width)):
                left = masks[image, word]
                while left:
                    place = np.uint64(_BAND * word + lowest_bit(left))
                    places[np.uint64(used)] = place
                    values[np.uint64(used)] = fours[image, place]
                    left = left & (left - 1)
                    used = used + 1
            starts[band * count + image + 1] = used
    return places, values, starts


@intrinsic
def _add_products(
    _context: TypingContext,
    probes: types.Array,
    places: types.Array,
    values: types.Array,
    start: types.Integer,
    stop: types.Integer,
    running: types.Array,
    at: types.Integer,
) -> Definition:
    """running[at : at + STRIP] += Σ values[k] · probes[places[k]], for k from start to stop."""

    def code(context: BaseContext, builder: ir.IRBuilder, _signature: Signature, arguments: Values) -> None:
        probe_array, place_array, value_array, k_start, k_stop, running_array, running_offset = arguments
        probe_data = context.make_array(probes)(context, builder, probe_array).data
        place_data = context.make_array(places)(context, builder, place_array).data
        value_data = context.make_array(values)(context, builder, value_array).data
        running_data = context.make_array(running)(context, builder, running_array).data

        form = instructions()
        index = ir.IntType(64)
        vector = ir.VectorType(ir.IntType(32), form.width)

        def address(data: ir.Value, offset: ir.Value, more: int) -> ir.Value:
            element = builder.gep(data, [builder.add(offset, index(more))])
            return builder.bitcast(element, vector.as_pointer())

        def in_every_lane(number: ir.Value) -> ir.Value:
            in_first_lane = builder.insert_element(vector(None), number, index(0))
            return builder.shuffle_vector(in_first_lane, in_first_lane, vector(None))

        columns = range(0, STRIP, form.width)
        homes = [address(running_data, running_offset, column) for column in columns]
        totals = [cgutils.alloca_once_value(builder, builder.load(home, align=4)) for home in homes]
        with cgutils.for_range_slice(builder, k_start, k_stop, index(1)) as (k, _):
            place = builder.load(builder.gep(place_data, [k]))
            row = builder.mul(builder.zext(place, index), index(form.planes * STRIP))
            four = in_every_lane(builder.load(builder.gep(value_data, [k])))
            for column, total in zip(columns, totals, strict=True):
                sources = [address(probe_data, row, plane * STRIP + column) for plane in range(form.planes)]
                planes = [builder.load(source, align=4) for source in sources]
                builder.store(form.multiply_add(builder, builder.load(total), four, planes), total)
        for home, total in zip(homes, totals, strict=True):
            builder.store(builder.load(total), home, align=4)

    return types.void(probes, places, values, types.int64, types.int64, running, types.int64), code
