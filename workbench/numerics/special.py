"""exp and the Bessel function I₀ on lanes, where the C library's would cost fifteen times as much."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev
from scipy import special

from workbench.numerics import Array, inlined
from workbench.numerics.lanes import (
    Lanes,
    floor,
    is_single,
    maximum,
    minimum,
    polynomial,
    power_of_two,
    shifted_bits,
    sqrt,
)


def _interpolant(function: Callable[[Any], Any], degree: int) -> tuple[float, ...]:
    """Coefficients, highest first, of the Chebyshev interpolant of a function on [-1, 1]."""
    return tuple(chebyshev.cheb2poly(chebyshev.chebinterpolate(function, degree))[::-1].tolist())


def _flattened_i0e(t: Array) -> Array:
    """√(x + pivot) i0e(x), which is bounded and smooth in t = (x − pivot)/(x + pivot) for all x."""
    return special.i0e(_PIVOT * (1 + t) / (1 - t)) * np.sqrt(2 * _PIVOT / (1 - t))


_PIVOT = 6.0
_EXP2_SINGLE, _EXP2_DOUBLE = (_interpolant(lambda t: 2 ** (t / 2), degree) for degree in (4, 10))
_EXP2_ROUGH = tuple(c * 2**k for c, k in zip(_interpolant(lambda t: 2 ** (t / 2), 3), (3, 2, 1, 0), strict=True))
_ROUNDER = 1.5 * 2**23 + 127
_I0E_SINGLE, _I0E_DOUBLE = (_interpolant(_flattened_i0e, degree) for degree in (12, 26))


@inlined
def exp(x: Lanes) -> Lanes:
    """eˣ, to 1e-5 in single and 1e-13 in double precision. It is 0 on underflow and never infinite."""
    limit = 127 if is_single(x) else 1023
    z = minimum(maximum(x * (1 / math.log(2)), -limit), limit)
    whole = floor(z + 0.5)
    t = 2 * (z - whole)
    return power_of_two(whole) * (polynomial(_EXP2_SINGLE, t) if is_single(x) else polynomial(_EXP2_DOUBLE, t))


@inlined
def rough_exp2(x: Lanes) -> Lanes:
    """2ˣ for single-precision x up to 100, to 2e-4, in half the operations of `exp`. It never underflows."""
    bounded = maximum(x, -100)
    # Adding this rounds to a whole number, and leaves the biased exponent in the lowest bits.
    rounded = bounded + _ROUNDER
    return shifted_bits(rounded) * polynomial(_EXP2_ROUGH, bounded - (rounded - _ROUNDER))


@inlined
def i0e(x: Lanes) -> Lanes:
    """I₀(x) e⁻ˣ for x ≥ 0, to 1e-5 in single and 1e-10 in double precision."""
    inverse = 1 / (x + _PIVOT)
    t = (x - _PIVOT) * inverse
    return sqrt(inverse) * (polynomial(_I0E_SINGLE, t) if is_single(x) else polynomial(_I0E_DOUBLE, t))
