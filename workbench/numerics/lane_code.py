"""How numba compiles `lanes`: their type, and the LLVM code behind their operations.

An intrinsic is called with the types of its arguments. It returns its signature and a function that writes its
code, or None if it does not take those types.
"""

from collections.abc import Callable, Sequence

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel.manager import DataModelManager
from numba.core.typing import Context as TypingContext
from numba.core.typing import Signature
from numba.extending import intrinsic, models, overload, register_model

LANES = 16

Values = Sequence[ir.Value]
Definition = tuple[Signature, Callable[[BaseContext, ir.IRBuilder, Signature, Values], ir.Value | None]]
"""What an intrinsic returns."""
UnaryCode = Callable[[ir.IRBuilder, ir.Value], ir.Value]
BinaryCode = Callable[[ir.IRBuilder, ir.Value, ir.Value], ir.Value]

_INT32 = ir.IntType(32)
_INT32_LANES = ir.VectorType(_INT32, LANES)
_MAY_FUSE = ("contract",)
"""It lets a product and a sum become one instruction."""
_SINGLE_MANTISSA_BITS = 23


class LanesType(types.Type):
    """Sixteen values of one ``dtype``."""

    def __init__(self, dtype: types.Type) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: DataModelManager, lanes: LanesType) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))


MASK = LanesType(types.boolean)
"""The type of a comparison's answers."""


def common_lanes(*kinds: types.Type) -> LanesType | None:
    """The one type of lanes among operands that are otherwise plain numbers."""
    found = {kind for kind in kinds if not isinstance(kind, types.Number)}
    if len(found) != 1:
        return None
    only = found.pop()
    return only if isinstance(only, LanesType) else None


def unary(emit: UnaryCode, result: Callable[[LanesType], types.Type] = lambda lanes: lanes) -> Callable:
    """An intrinsic of one operand. ``result`` gives the type of the result from that of the operand."""

    def code(_context: BaseContext, builder: ir.IRBuilder, _signature: Signature, values: Values) -> ir.Value:
        return emit(builder, values[0])

    @intrinsic
    def operation(_context: TypingContext, x: LanesType) -> Definition:
        return_type = result(x)
        return return_type(x), code

    return operation


def binary(emit: BinaryCode, *symbols: Callable[..., object], result: LanesType | None = None) -> Callable:
    """An intrinsic of two operands, of which one may be a plain number. It also serves the operators ``symbols``."""

    @intrinsic
    def operation(_context: TypingContext, x: types.Type, y: types.Type) -> Definition | None:
        lanes = common_lanes(x, y)
        if lanes is None:
            return None

        def code(context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values) -> ir.Value:
            first = as_lanes(context, builder, values[0], signature.args[0], lanes)
            second = as_lanes(context, builder, values[1], signature.args[1], lanes)
            return emit(builder, first, second)

        return_type = result or lanes
        return return_type(x, y), code

    def implementation(x: types.Type, y: types.Type) -> Callable[..., object] | None:
        if common_lanes(x, y) is None:
            return None
        return lambda x, y: operation(x, y)

    for symbol in symbols:
        overload(symbol, strict=False, jit_options={"forceinline": True})(implementation)
    return operation


def as_lanes(
    context: BaseContext, builder: ir.IRBuilder, value: ir.Value, kind: types.Type, lanes: LanesType
) -> ir.Value:
    """Lanes as they are, or a number of type ``kind`` in every lane."""
    if isinstance(kind, LanesType):
        return value
    empty = context.get_value_type(lanes)(None)
    number = context.cast(builder, value, kind, lanes.dtype)
    in_first_lane = builder.insert_element(empty, number, _INT32(0))
    return builder.shuffle_vector(in_first_lane, in_first_lane, _INT32_LANES(None))


def address(
    context: BaseContext, builder: ir.IRBuilder, kind: types.Array, array: ir.Value, offset: ir.Value
) -> ir.Value:
    """A pointer to the lanes at a flat offset in an array."""
    data = context.make_array(kind)(context, builder, array).data
    vector = context.get_value_type(LanesType(kind.dtype))
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())


def add(builder: ir.IRBuilder, x: ir.Value, y: ir.Value) -> ir.Value:
    """x + y."""
    return builder.fadd(x, y, flags=_MAY_FUSE)


def subtract(builder: ir.IRBuilder, x: ir.Value, y: ir.Value) -> ir.Value:
    """x − y."""
    return builder.fsub(x, y, flags=_MAY_FUSE)


def multiply(builder: ir.IRBuilder, x: ir.Value, y: ir.Value) -> ir.Value:
    """x × y."""
    return builder.fmul(x, y, flags=_MAY_FUSE)


def is_greater(builder: ir.IRBuilder, x: ir.Value, y: ir.Value) -> ir.Value:
    """x > y, which is false if either is NaN."""
    return builder.fcmp_ordered(">", x, y)


def is_nonzero(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """x ≠ 0, for integers."""
    return builder.icmp_unsigned("!=", x, x.type(None))


def larger(builder: ir.IRBuilder, x: ir.Value, y: ir.Value) -> ir.Value:
    """x where it is the larger, and otherwise y."""
    return builder.select(is_greater(builder, x, y), x, y)


def smaller(builder: ir.IRBuilder, x: ir.Value, y: ir.Value) -> ir.Value:
    """x where it is the smaller, and otherwise y."""
    return builder.select(builder.fcmp_ordered("<", x, y), x, y)


def larger_bits(builder: ir.IRBuilder, x: ir.Value, y: ir.Value) -> ir.Value:
    """The larger of two single-precision floats, of which one is not negative, so that their bits compare alike."""
    first = builder.bitcast(x, _INT32_LANES)
    second = builder.bitcast(y, _INT32_LANES)
    signature = ir.FunctionType(_INT32_LANES, [_INT32_LANES] * 2)
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.smax.v{LANES}i32")
    return builder.bitcast(builder.call(function, [first, second]), x.type)


def built_in(name: str, builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """One of LLVM's own functions, such as "sqrt"."""
    suffix = "f32" if _is_single(x) else "f64"
    signature = ir.FunctionType(x.type, [x.type])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{LANES}{suffix}")
    return builder.call(function, [x])


def fold(combine: BinaryCode, builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """All the lanes combined into one number, by halves."""
    for distance in (8, 4, 2, 1):
        partners = _INT32_LANES([lane ^ distance for lane in range(LANES)])
        x = combine(builder, x, builder.shuffle_vector(x, x, partners))
    return builder.extract_element(x, _INT32(0))


def hadamard(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """Four times over, each pair of lanes becomes their sum and their difference."""
    for distance in (8, 4, 2, 1):
        partners = builder.shuffle_vector(x, x, _INT32_LANES([lane ^ distance for lane in range(LANES)]))
        signs = x.type([-1.0 if lane & distance else 1.0 for lane in range(LANES)])
        x = add(builder, partners, multiply(builder, signs, x))
    return x


def as_floats(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """Unsigned bytes as single-precision floats."""
    return builder.sitofp(builder.zext(x, _INT32_LANES), ir.VectorType(ir.FloatType(), LANES))


def power_of_two(builder: ir.IRBuilder, whole: ir.Value) -> ir.Value:
    """The floats that have these whole numbers as their exponents."""
    width, bias, mantissa_bits = (32, 127, _SINGLE_MANTISSA_BITS) if _is_single(whole) else (64, 1023, 52)
    integers = ir.VectorType(ir.IntType(width), LANES)
    exponent = builder.sext(builder.fptosi(whole, _INT32_LANES), integers)
    biased = builder.add(exponent, integers([bias] * LANES))
    shifted = builder.shl(biased, integers([mantissa_bits] * LANES))
    return builder.bitcast(shifted, whole.type)


def shifted_bits(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """The bits of single-precision floats, moved up by the length of the mantissa."""
    integers = builder.bitcast(x, _INT32_LANES)
    shifted = builder.shl(integers, _INT32_LANES([_SINGLE_MANTISSA_BITS] * LANES))
    return builder.bitcast(shifted, x.type)


def mask_bits(builder: ir.IRBuilder, mask: ir.Value) -> ir.Value:
    """A mask as a 64-bit integer."""
    return builder.zext(builder.bitcast(mask, ir.IntType(LANES)), ir.IntType(64))


def lowest_bytes(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
    """The lowest byte of each float's whole part."""
    whole = builder.fptosi(x, _INT32_LANES)
    return builder.trunc(whole, ir.VectorType(ir.IntType(8), LANES))


def _is_single(x: ir.Value) -> bool:
    return isinstance(x.type.element, ir.FloatType)
