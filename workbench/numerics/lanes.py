"""A numba type for 16 floats that are computed side by side.

Left to itself, LLVM vectorises a loop only if it can prove that no index is negative and no arrays
overlap, and it falls back to scalar code in silence. Lanes are always vectors, on any CPU, and read
like scalars: ``a * x + b`` works, and a plain number takes the precision of the lanes beside it.

They exist only inside compiled code. `load` and `store` check no bounds, so pad arrays with `padded`.
"""

import operator
from functools import partial
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.typing import Context as TypingContext
from numba.core.typing import Signature
from numba.extending import intrinsic

from workbench.numerics import inlined, lane_code
from workbench.numerics.lane_code import LANES, MASK, Definition, LanesType, Values, binary, unary

Lanes: TypeAlias = Any
"""For annotations. No Python class stands behind it, since no such value ever reaches Python."""

binary(lane_code.add, operator.add, operator.iadd)
binary(lane_code.subtract, operator.sub, operator.isub)
binary(lane_code.multiply, operator.mul, operator.imul)
binary(ir.IRBuilder.fdiv, operator.truediv)
binary(lane_code.is_greater, operator.gt, result=MASK)
binary(ir.IRBuilder.and_, operator.and_)

maximum = binary(lane_code.larger)
minimum = binary(lane_code.smaller)
maximum_of_positive = binary(lane_code.larger_bits)
"""For single precision. LLVM turns storing a `maximum` of what was there into a masked store, which is slow on AMD."""
sqrt = unary(partial(lane_code.built_in, "sqrt"))
floor = unary(partial(lane_code.built_in, "floor"))
power_of_two = unary(lane_code.power_of_two)
"""2ˣ, for whole numbers."""
shifted_bits = unary(lane_code.shifted_bits)
"""The lowest bits of single-precision lanes, moved up to be their exponent."""
total = unary(partial(lane_code.fold, lane_code.add), result=lambda lanes: lanes.dtype)
"""The sum of the lanes, as a plain number."""
largest = unary(partial(lane_code.fold, lane_code.larger), result=lambda lanes: lanes.dtype)
"""The largest lane, as a plain number."""
as_floats = unary(lane_code.as_floats, result=lambda _bytes: LanesType(types.float32))
"""Lanes loaded from unsigned bytes, in single precision."""
hadamard = unary(lane_code.hadamard)
"""The Walsh–Hadamard transform of the sixteen values, unscaled."""
nonzero = unary(lane_code.is_nonzero, result=lambda _lanes: MASK)
"""Which lanes are not 0, for lanes loaded from integers."""
bits = unary(lane_code.mask_bits, result=lambda _mask: types.int64)
"""A comparison's answers as an integer, with lane 0 in the lowest bit."""


def padded(count: int) -> int:
    """The least whole number of lanes that holds this many values."""
    return (count + LANES - 1) // LANES * LANES


@inlined
def hypot(x: Lanes, y: Lanes) -> Lanes:
    """√(x² + y²)."""
    return sqrt(x * x + y * y)


@intrinsic
def where(_context: TypingContext, mask: LanesType, x: types.Type, y: types.Type) -> Definition | None:
    """x in the lanes where a comparison holds, and y in the others."""
    lanes = lane_code.common_lanes(x, y)
    if lanes is None:
        return None

    def code(context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values) -> ir.Value:
        if_true = lane_code.as_lanes(context, builder, values[1], signature.args[1], lanes)
        if_false = lane_code.as_lanes(context, builder, values[2], signature.args[2], lanes)
        return builder.select(values[0], if_true, if_false)

    return lanes(mask, x, y), code


@intrinsic
def full(_context: TypingContext, like: types.Array | LanesType, value: types.Number) -> Definition:
    """A number in every lane, in the precision of an array or of other lanes."""
    lanes = LanesType(like.dtype)

    def code(context: BaseContext, builder: ir.IRBuilder, _signature: Signature, values: Values) -> ir.Value:
        return lane_code.as_lanes(context, builder, values[1], value, lanes)

    return lanes(like, value), code


@intrinsic
def load(_context: TypingContext, array: types.Array, offset: types.Integer) -> Definition | None:
    """Sixteen neighbours from a C-contiguous array, starting at a flat offset."""
    if array.layout != "C":
        return None

    def code(context: BaseContext, builder: ir.IRBuilder, _signature: Signature, values: Values) -> ir.Value:
        source = lane_code.address(context, builder, array, values[0], values[1])
        return builder.load(source, align=1)

    lanes = LanesType(array.dtype)
    return lanes(array, types.intp), code


@intrinsic
def store(_context: TypingContext, array: types.Array, offset: types.Integer, lanes: LanesType) -> Definition | None:
    """Write lanes into a C-contiguous array, starting at a flat offset."""
    if array.layout != "C":
        return None

    def code(context: BaseContext, builder: ir.IRBuilder, _signature: Signature, values: Values) -> None:
        target = lane_code.address(context, builder, array, values[0], values[1])
        builder.store(values[2], target, align=1)

    return types.void(array, types.intp, LanesType(array.dtype)), code


@intrinsic
def store_bytes(
    _context: TypingContext, array: types.Array, offset: types.Integer, lanes: LanesType
) -> Definition | None:
    """Write the lowest byte of each lane's whole part into a C-contiguous array of bytes."""
    if array.layout != "C" or array.dtype != types.uint8:
        return None

    def code(context: BaseContext, builder: ir.IRBuilder, _signature: Signature, values: Values) -> None:
        lowest = lane_code.lowest_bytes(builder, values[2])
        target = lane_code.address(context, builder, array, values[0], values[1])
        builder.store(lowest, target, align=1)

    return types.void(array, types.intp, lanes), code


@intrinsic
def polynomial(_context: TypingContext, coefficients: types.UniTuple, x: LanesType) -> Definition:
    """Horner's rule, unrolled, for a tuple of coefficients with the highest first."""

    def code(context: BaseContext, builder: ir.IRBuilder, _signature: Signature, values: Values) -> ir.Value:
        numbers = cgutils.unpack_tuple(builder, values[0])
        terms = [lane_code.as_lanes(context, builder, number, coefficients.dtype, x) for number in numbers]
        value = terms[0]
        for term in terms[1:]:
            product = lane_code.multiply(builder, value, values[1])
            value = lane_code.add(builder, product, term)
        return value

    return x(coefficients, x), code


@intrinsic
def is_single(_context: TypingContext, x: LanesType) -> Definition:
    """Whether lanes are in single precision. The compiler drops the branch that is not taken."""

    def code(context: BaseContext, _builder: ir.IRBuilder, _signature: Signature, _values: Values) -> ir.Value:
        return context.get_constant(types.boolean, x.dtype == types.float32)

    return types.boolean(x), code


@intrinsic
def lowest_bit(_context: TypingContext, word: types.Integer) -> Definition:
    """The position of the lowest set bit of an integer that is not 0."""

    def code(_context: BaseContext, builder: ir.IRBuilder, _signature: Signature, values: Values) -> ir.Value:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.int64(types.int64), code


@intrinsic
def bit_count(_context: TypingContext, word: types.Integer) -> Definition:
    """The number of set bits in an integer."""

    def code(_context: BaseContext, builder: ir.IRBuilder, _signature: Signature, values: Values) -> ir.Value:
        return builder.ctpop(values[0])

    return types.int64(types.int64), code
