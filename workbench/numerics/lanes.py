"""A numba type for 16 floats that are computed side by side.

Left to itself, LLVM vectorises a loop only if it can prove that no index is negative and no arrays
overlap, and it falls back to scalar code in silence. Lanes are always vectors, on any CPU, and read
like scalars: ``a * x + b`` works, and a plain number takes the precision of the lanes beside it.

They exist only inside compiled code. `load` and `store` check no bounds, so pad arrays with `padded`.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from workbench.numerics import inlined

LANES = 16
Lanes = Any


class _LanesType(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), LANES))


_MASK = _LanesType(types.boolean)


def padded(count: int) -> int:
    """The least whole number of lanes that holds this many values."""
    return -(-count // LANES) * LANES


def _as_lanes(context: Any, builder: Any, value: Any, kind: Any, lanes: _LanesType) -> Any:
    if isinstance(kind, _LanesType):
        return value
    empty = context.get_value_type(lanes)(None)
    first = builder.insert_element(empty, context.cast(builder, value, kind, lanes.dtype), ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _common(*kinds: Any) -> _LanesType | None:
    """The one type of lanes among operands that are otherwise plain numbers."""
    found = {kind for kind in kinds if not isinstance(kind, types.Number)}
    return found.pop() if len(found) == 1 and isinstance(next(iter(found)), _LanesType) else None


def _unary(emit: Callable[[Any, Any], Any], result: Callable[[Any], Any] = lambda x: x) -> Any:
    @intrinsic
    def operation(_context: Any, x: Any) -> Any:
        return result(x)(x), lambda _context, builder, _signature, values: emit(builder, values[0])

    return operation


def _binary(emit: Callable[[Any, Any, Any], Any], *symbols: Any, result: Any = None) -> Any:
    @intrinsic
    def operation(_context: Any, x: Any, y: Any) -> Any:
        lanes = _common(x, y)

        def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            assert lanes is not None
            operands = zip(values, signature.args, strict=True)
            return emit(builder, *(_as_lanes(context, builder, value, kind, lanes) for value, kind in operands))

        return ((result or lanes)(x, y), code) if lanes else None

    for symbol in symbols:
        overload(symbol, strict=False, jit_options={"forceinline": True})(
            lambda x, y: (lambda x, y: operation(x, y)) if _common(x, y) else None
        )
    return operation


def _llvm(name: str, builder: Any, x: Any) -> Any:
    suffix = "f32" if isinstance(x.type.element, ir.FloatType) else "f64"
    signature = ir.FunctionType(x.type, [x.type])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}{suffix}")
    return builder.call(function, [x])


def _fold(combine: Callable[[Any, Any, Any], Any], builder: Any, x: Any) -> Any:
    indices = ir.VectorType(ir.IntType(32), LANES)
    for shift in (8, 4, 2, 1):
        x = combine(builder, x, builder.shuffle_vector(x, x, indices([i ^ shift for i in range(LANES)])))
    return builder.extract_element(x, ir.IntType(32)(0))


def _add(builder: Any, x: Any, y: Any) -> Any:
    return builder.fadd(x, y, flags=["contract"])


def _larger(builder: Any, x: Any, y: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", x, y), x, y)


def _exponent_bits(builder: Any, whole: Any) -> Any:
    width, bias, shift = (32, 127, 23) if isinstance(whole.type.element, ir.FloatType) else (64, 1023, 52)
    integers = ir.VectorType(ir.IntType(width), LANES)
    exponent = builder.sext(builder.fptosi(whole, ir.VectorType(ir.IntType(32), LANES)), integers)
    biased = builder.add(exponent, integers([bias] * LANES))
    return builder.bitcast(builder.shl(biased, integers([shift] * LANES)), whole.type)


def _shifted_bits(builder: Any, x: Any) -> Any:
    integers = ir.VectorType(ir.IntType(32), LANES)
    return builder.bitcast(builder.shl(builder.bitcast(x, integers), integers([23] * LANES)), x.type)


_binary(_add, operator.add, operator.iadd)
_binary(lambda builder, x, y: builder.fsub(x, y, flags=["contract"]), operator.sub, operator.isub)
_binary(lambda builder, x, y: builder.fmul(x, y, flags=["contract"]), operator.mul, operator.imul)
_binary(lambda builder, x, y: builder.fdiv(x, y), operator.truediv)
_binary(lambda builder, x, y: builder.fcmp_ordered(">", x, y), operator.gt, result=_MASK)
_binary(lambda builder, x, y: builder.and_(x, y), operator.and_)
maximum = _binary(_larger)
minimum = _binary(lambda builder, x, y: builder.select(builder.fcmp_ordered("<", x, y), x, y))
sqrt = _unary(lambda builder, x: _llvm("sqrt", builder, x))
floor = _unary(lambda builder, x: _llvm("floor", builder, x))
nonzero = _unary(lambda builder, x: builder.icmp_unsigned("!=", x, x.type(None)), lambda _x: _MASK)
"""Which lanes are not 0, for lanes loaded from integers."""
shifted_bits = _unary(_shifted_bits)
"""The lowest bits of single-precision lanes, moved up to be their exponent."""
power_of_two = _unary(_exponent_bits)
total = _unary(lambda builder, x: _fold(_add, builder, x), lambda x: x.dtype)
largest = _unary(lambda builder, x: _fold(_larger, builder, x), lambda x: x.dtype)
bits = _unary(
    lambda builder, mask: builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64)),
    lambda _mask: types.int64,
)
"""A comparison's answers as an integer, with lane 0 in the lowest bit."""


@intrinsic
def where(_context: Any, mask: Any, x: Any, y: Any) -> Any:
    """x in the lanes where a comparison holds, and y in the others."""
    lanes = _common(x, y)

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        assert lanes is not None
        return builder.select(
            values[0], *(_as_lanes(context, builder, values[i], signature.args[i], lanes) for i in (1, 2))
        )

    return (lanes(mask, x, y), code) if lanes else None


@intrinsic
def full(_context: Any, like: Any, value: Any) -> Any:
    """A number in every lane, in the precision of an array or of other lanes."""
    lanes = _LanesType(like.dtype)
    return lanes(like, value), lambda context, builder, _, values: _as_lanes(context, builder, values[1], value, lanes)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    data = context.make_array(array)(context, builder, values[0]).data
    vector = context.get_value_type(_LanesType(array.dtype))
    return builder.bitcast(builder.gep(data, [values[1]]), vector.as_pointer())


@intrinsic
def load(_context: Any, array: Any, offset: Any) -> Any:
    """Sixteen neighbours from a C-contiguous array, starting at a flat offset."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=1)

    return (_LanesType(array.dtype)(array, types.intp), code) if array.layout == "C" else None


@intrinsic
def store(_context: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write lanes into a C-contiguous array, starting at a flat offset."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=1)

    return (types.void(array, types.intp, _LanesType(array.dtype)), code) if array.layout == "C" else None


@intrinsic
def lowest_bit(_context: Any, word: Any) -> Any:
    """The position of the lowest set bit of an integer that is not 0."""
    return types.int64(types.int64), lambda _context, builder, _, values: builder.cttz(values[0], cgutils.true_bit)


@intrinsic
def bit_count(_context: Any, word: Any) -> Any:
    """The number of set bits in an integer."""
    return types.int64(types.int64), lambda _context, builder, _, values: builder.ctpop(values[0])


@intrinsic
def polynomial(_context: Any, coefficients: Any, x: Any) -> Any:
    """Horner's rule, unrolled, for a tuple of coefficients with the highest first."""

    def code(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        terms = cgutils.unpack_tuple(builder, values[0])
        value, *rest = (_as_lanes(context, builder, term, coefficients.dtype, x) for term in terms)
        for term in rest:
            value = _add(builder, builder.fmul(value, values[1], flags=["contract"]), term)
        return value

    return x(coefficients, x), code


@intrinsic
def is_single(_context: Any, x: Any) -> Any:
    """Whether lanes are in single precision. The compiler drops the branch that is not taken."""
    return types.boolean(x), lambda context, *_: context.get_constant(types.boolean, x.dtype == types.float32)


@inlined
def hypot(x: Lanes, y: Lanes) -> Lanes:
    """√(x² + y²)."""
    return sqrt(x * x + y * y)


@intrinsic
def store_bytes(_context: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """Write the lowest byte of each lane's whole part into a C-contiguous array of bytes."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        whole = builder.fptosi(values[2], ir.VectorType(ir.IntType(32), LANES))
        low = builder.trunc(whole, ir.VectorType(ir.IntType(8), LANES))
        builder.store(low, _address(context, builder, signature, values), align=1)

    return (types.void(array, types.intp, lanes), code) if (array.layout, array.dtype) == ("C", types.uint8) else None
