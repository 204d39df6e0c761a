"""Exact dot products of many sparse byte images with many dense signed-byte probes.

Pixels go in fours. An image is a list of its non-zero fours, and each of those adds to the running
products of a whole strip of probes, which stay in registers. On CPUs with AVX-512 VNNI that is one
instruction for 16 probes. Elsewhere it is plain vector code, which LLVM maps to whatever there is.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from workbench.numerics import Array, inlined, kernel
from workbench.numerics.lanes import LANES, bit_count, bits, load, lowest_bit, nonzero

STRIP = 176
"""Probes in a strip: 11 vectors of 16."""
PIXEL_MULTIPLE = 256
"""Images are padded to a multiple of this, which is one band."""
_BAND = 64
"""Fours in a band. A strip's share of a band fits the first-level cache."""


def pack(probes: Array) -> Array:
    """Probes (count, pixels) of int8 as (strips, fours, STRIP) of int32, on a cache line."""
    strips = -(-len(probes) // STRIP)
    fours = probes.shape[1] // 4
    raw = np.zeros(strips * fours * STRIP + 16, np.int32)
    packed = raw[-raw.ctypes.data % 64 // 4 :][: raw.size - 16].reshape(strips, fours, STRIP)
    for strip in range(strips):
        part = probes[strip * STRIP : (strip + 1) * STRIP].view(np.int32)
        packed[strip, :, : len(part)] = part.T
    return packed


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
    # Thin objects put too little in a band to pay for loading the running products, so theirs are wider.
    words = 1
    while words < masks.shape[1] and filled * words < 8 * masks.size:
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
    starts = np.zeros(-(-width // words) * count + 1, np.int64)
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
    _context: Any, probes: Any, places: Any, values: Any, start: Any, stop: Any, running: Any, at: Any
) -> Any:
    """running[at : at + STRIP] += Σ values[k] · probes[places[k]], for k from start to stop."""

    def code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        probe_data, place_data, value_data, running_data = (
            context.make_array(signature.args[i])(context, builder, arguments[i]).data for i in (0, 1, 2, 5)
        )
        has_vnni = "+avx512vnni" in context.codegen().magic_tuple()[2]
        width = 16 if has_vnni else 8
        index = ir.IntType(64)
        vector = ir.VectorType(ir.IntType(32), width)

        def address(data: Any, offset: Any, part: int) -> Any:
            return builder.bitcast(builder.gep(data, [builder.add(offset, index(part * width))]), vector.as_pointer())

        # Eleven running vectors fit the registers of any CPU, so narrower vectors take two passes.
        for first in range(0, STRIP // width, 11):
            homes = [address(running_data, arguments[6], first + part) for part in range(11)]
            totals = [cgutils.alloca_once_value(builder, builder.load(home, align=4)) for home in homes]
            with cgutils.for_range_slice(builder, arguments[3], arguments[4], index(1)) as (k, _):
                row = builder.mul(builder.zext(builder.load(builder.gep(place_data, [k])), index), index(STRIP))
                four = builder.insert_element(vector(None), builder.load(builder.gep(value_data, [k])), index(0))
                four = builder.shuffle_vector(four, four, vector(None))
                for part, total in enumerate(totals):
                    signed = builder.load(address(probe_data, row, first + part), align=4)
                    builder.store((_vnni if has_vnni else _portable)(builder, builder.load(total), four, signed), total)
            for home, total in zip(homes, totals, strict=True):
                builder.store(builder.load(total), home, align=4)

    return types.void(probes, places, values, types.int64, types.int64, running, types.int64), code


def _vnni(builder: Any, total: Any, unsigned: Any, signed: Any) -> Any:
    kind = ir.FunctionType(total.type, [total.type] * 3)
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx512.vpdpbusd.512")
    return builder.call(function, [total, unsigned, signed])


def _portable(builder: Any, total: Any, unsigned: Any, signed: Any) -> Any:
    """The odd and the even bytes as 16-bit numbers, multiplied and added in pairs."""
    width = total.type.count
    halves, wide = (ir.VectorType(ir.IntType(bits), 2 * width) for bits in (16, 32))
    u = builder.bitcast(unsigned, halves)
    s = builder.bitcast(signed, halves)
    byte = halves([8] * 2 * width)
    odd = builder.lshr(u, byte), builder.ashr(s, byte)
    even = builder.and_(u, halves([255] * 2 * width)), builder.ashr(builder.shl(s, byte), byte)
    for pair in (odd, even):
        product = builder.mul(*(builder.sext(factor, wide) for factor in pair))
        picks = (total.type(list(range(first, 2 * width, 2))) for first in (0, 1))
        total = builder.add(total, builder.add(*(builder.shuffle_vector(product, product, pick) for pick in picks)))
    return total
