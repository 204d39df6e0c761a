"""The instructions that multiply bytes, on each kind of processor.

Pixels go in fours, one to a 32-bit lane. Each step adds the products of one four of an image to the running totals of
several probes. The probes are stored in whatever form the processor's instruction takes.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from llvmlite import ir
from numba.core import cgutils
from numba.core.registry import cpu_target

MultiplyAdd = Callable[[ir.IRBuilder, ir.Value, ir.Value, Sequence[ir.Value]], ir.Value]
"""From the totals, a four in every lane and the probes' planes, it gives the new totals."""


class Instructions(NamedTuple):
    """One processor's way."""

    multiply_add: MultiplyAdd
    width: int
    """Probes in a vector."""
    planes: int = 1
    """With one, a probe's four is four bytes. With two, it is 16-bit numbers: the even pixels, and then the odd."""
    offset: int = 0
    """Taken from the probes' pixels, where they must be signed."""


@cache
def instructions() -> Instructions:
    """Those of the processor that numba compiles for."""
    _, _, features = cpu_target.target_context.codegen().magic_tuple()
    return instructions_for(features)


def instructions_for(features: str) -> Instructions:
    """The quickest that LLVM's list of features allows."""
    enabled = features.split(",")
    if "+avx512vnni" in enabled:
        return Instructions(_vnni, width=16, offset=128)
    if "+avxvnni" in enabled:
        return Instructions(_vnni, width=8, offset=128)
    if "+dotprod" in enabled:
        return Instructions(_arm_dot, width=4)
    return Instructions(_in_pairs, width=8, planes=2)


def _vnni(builder: ir.IRBuilder, total: ir.Value, four: ir.Value, planes: Sequence[ir.Value]) -> ir.Value:
    """Unsigned by signed bytes. LLVM has this one name for the instruction, with AVX-512 or without."""
    kind = ir.FunctionType(total.type, [total.type] * 3)
    name = f"llvm.x86.avx512.vpdpbusd.{32 * total.type.count}"
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [total, four, planes[0]])


def _arm_dot(builder: ir.IRBuilder, total: ir.Value, four: ir.Value, planes: Sequence[ir.Value]) -> ir.Value:
    """Unsigned by unsigned bytes."""
    as_bytes = ir.VectorType(ir.IntType(8), 16)
    kind = ir.FunctionType(total.type, [total.type, as_bytes, as_bytes])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.aarch64.neon.udot.v4i32.v16i8")
    return builder.call(function, [total, builder.bitcast(four, as_bytes), builder.bitcast(planes[0], as_bytes)])


def _in_pairs(builder: ir.IRBuilder, total: ir.Value, four: ir.Value, planes: Sequence[ir.Value]) -> ir.Value:
    """16-bit numbers, multiplied and added in pairs. It is plain vector code, which LLVM maps to whatever there is."""
    count = 2 * total.type.count
    halves = ir.VectorType(ir.IntType(16), count)
    wide = ir.VectorType(ir.IntType(32), count)
    firsts = total.type(list(range(0, count, 2)))
    seconds = total.type(list(range(1, count, 2)))

    pixels = builder.bitcast(four, halves)
    even_pixels = builder.and_(pixels, halves([255] * count))
    odd_pixels = builder.lshr(pixels, halves([8] * count))
    for pixel, plane in zip((even_pixels, odd_pixels), planes, strict=True):
        product = builder.mul(builder.sext(pixel, wide), builder.sext(builder.bitcast(plane, halves), wide))
        first = builder.shuffle_vector(product, product, firsts)
        second = builder.shuffle_vector(product, product, seconds)
        total = builder.add(total, builder.add(first, second))
    return total
