"""Exact dot products of many sparse byte images with many dense signed-byte probes.

Pixels go in fours. An image is a list of its non-zero fours, and each of those adds to the running
products of a whole strip of probes, which stay in registers. On CPUs with AVX-512 VNNI that is one
instruction for 16 probes. Elsewhere it is plain vector code, which LLVM maps to whatever there is.
"""

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context as TypingContext
from numba.core.typing import Signature
from numba.extending import intrinsic

from workbench.numerics import Array, inlined, kernel
from workbench.numerics.lane_code import Definition, Values
from workbench.numerics.lanes import LANES, bit_count, bits, load, lowest_bit, nonzero

STRIP = 176
"""Probes in a strip: 11 vectors of 16."""
PIXEL_MULTIPLE = 256
"""Images are padded to a multiple of this, which is one band."""
_BAND = 64
"""Fours in a band. A strip's share of a band fits the first-level cache."""
_RUNNING_VECTORS = 11
"""So many fit the registers of any CPU."""
_CACHE_LINE_BYTES = 64
_FEWEST_FOURS_A_LIST = 8
"""On average. Fewer do not pay for loading the running products."""


def pack(probes: Array) -> Array:
    """Probes (count, pixels) of int8 as (strips, fours, STRIP) of int32, on a cache line."""
    strips = (len(probes) + STRIP - 1) // STRIP
    fours = probes.shape[1] // 4
    packed = _aligned_zeros(strips * fours * STRIP).reshape(strips, fours, STRIP)
    for strip in range(strips):
        part = probes[strip * STRIP : (strip + 1) * STRIP].view(np.int32)
        packed[strip, :, : len(part)] = part.T
    return packed


def _aligned_zeros(count: int) -> Array:
    """So many int32, starting on a cache line."""
    spare = np.zeros(count + _CACHE_LINE_BYTES // 4, np.int32)
    bytes_to_next_line = -spare.ctypes.data % _CACHE_LINE_BYTES
    first = bytes_to_next_line // spare.itemsize
    return spare[first : first + count]


@kernel
def products(images: Array, packed: Array) -> tuple[Array, Array, Array]:
    """For images (count, pixels) of uint8: the products (strips, count, STRIP), and each image's sum and energy."""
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

        _, _, cpu_features = context.codegen().magic_tuple()
        has_vnni = "+avx512vnni" in cpu_features
        multiply_add = _vnni if has_vnni else _portable
        width = 16 if has_vnni else 8
        index = ir.IntType(64)
        vector = ir.VectorType(ir.IntType(32), width)

        def address(data: ir.Value, offset: ir.Value, part: int) -> ir.Value:
            element = builder.gep(data, [builder.add(offset, index(part * width))])
            return builder.bitcast(element, vector.as_pointer())

        def in_every_lane(number: ir.Value) -> ir.Value:
            in_first_lane = builder.insert_element(vector(None), number, index(0))
            return builder.shuffle_vector(in_first_lane, in_first_lane, vector(None))

        # Narrower vectors take two passes.
        for first in range(0, STRIP // width, _RUNNING_VECTORS):
            homes = [address(running_data, running_offset, first + part) for part in range(_RUNNING_VECTORS)]
            totals = [cgutils.alloca_once_value(builder, builder.load(home, align=4)) for home in homes]
            with cgutils.for_range_slice(builder, k_start, k_stop, index(1)) as (k, _):
                place = builder.load(builder.gep(place_data, [k]))
                row = builder.mul(builder.zext(place, index), index(STRIP))
                four = in_every_lane(builder.load(builder.gep(value_data, [k])))
                for part, total in enumerate(totals):
                    signed = builder.load(address(probe_data, row, first + part), align=4)
                    new_total = multiply_add(builder, builder.load(total), four, signed)
                    builder.store(new_total, total)
            for home, total in zip(homes, totals, strict=True):
                builder.store(builder.load(total), home, align=4)

    return types.void(probes, places, values, types.int64, types.int64, running, types.int64), code


def _vnni(builder: ir.IRBuilder, total: ir.Value, unsigned: ir.Value, signed: ir.Value) -> ir.Value:
    """In each lane, the total plus the dot product of four unsigned and four signed bytes."""
    kind = ir.FunctionType(total.type, [total.type] * 3)
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx512.vpdpbusd.512")
    return builder.call(function, [total, unsigned, signed])


def _portable(builder: ir.IRBuilder, total: ir.Value, unsigned: ir.Value, signed: ir.Value) -> ir.Value:
    """The same, with the odd and the even bytes as 16-bit numbers, multiplied and added in pairs."""
    count = 2 * total.type.count
    halves = ir.VectorType(ir.IntType(16), count)
    wide = ir.VectorType(ir.IntType(32), count)
    one_byte = halves([8] * count)
    low_byte = halves([255] * count)
    firsts = total.type(list(range(0, count, 2)))
    seconds = total.type(list(range(1, count, 2)))

    pixels = builder.bitcast(unsigned, halves)
    weights = builder.bitcast(signed, halves)
    odd_pixels = builder.lshr(pixels, one_byte)
    odd_weights = builder.ashr(weights, one_byte)
    even_pixels = builder.and_(pixels, low_byte)
    even_weights = builder.ashr(builder.shl(weights, one_byte), one_byte)
    for pixel, weight in ((odd_pixels, odd_weights), (even_pixels, even_weights)):
        product = builder.mul(builder.sext(pixel, wide), builder.sext(weight, wide))
        first = builder.shuffle_vector(product, product, firsts)
        second = builder.shuffle_vector(product, product, seconds)
        total = builder.add(total, builder.add(first, second))
    return total
