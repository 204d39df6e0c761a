"""exp and the Bessel function I₀ on lanes, where the C library's would cost fifteen times as much."""

import math
from collections.abc import Callable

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


def _interpolant(function: Callable[[Array], Array], degree: int) -> tuple[float, ...]:
    """Coefficients, highest first, of the Chebyshev interpolant of a function on [-1, 1]."""
    lowest_first = chebyshev.cheb2poly(chebyshev.Chebyshev.interpolate(function, degree).coef)
    return tuple(lowest_first[::-1].tolist())


def _exp2_of_half(t: Array) -> Array:
    """2ˣ for x from −½ to ½, as a function of t = 2x."""
    return 2 ** (t / 2)


def _in_half_the_variable(coefficients: tuple[float, ...]) -> tuple[float, ...]:
    """A polynomial in t as one in t/2."""
    degree = len(coefficients) - 1
    return tuple(coefficient * 2 ** (degree - place) for place, coefficient in enumerate(coefficients))


def _flattened_i0e(t: Array) -> Array:
    """√(x + pivot) i0e(x), which is bounded and smooth in t = (x − pivot)/(x + pivot) for all x."""
    return special.i0e(_PIVOT * (1 + t) / (1 - t)) * np.sqrt(2 * _PIVOT / (1 - t))


_PIVOT = 6.0
_I0E_SINGLE = _interpolant(_flattened_i0e, degree=12)
_I0E_DOUBLE = _interpolant(_flattened_i0e, degree=26)
_EXP2_SINGLE = _interpolant(_exp2_of_half, degree=4)
_EXP2_DOUBLE = _interpolant(_exp2_of_half, degree=10)
_EXP2_ROUGH = _in_half_the_variable(_interpolant(_exp2_of_half, degree=3))
_ROUNDER = 1.5 * 2**23 + 127
"""Adding this in single precision rounds to a whole number, and leaves the biased exponent in the lowest bits."""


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
    rounded = bounded + _ROUNDER
    fraction = bounded - (rounded - _ROUNDER)
    return shifted_bits(rounded) * polynomial(_EXP2_ROUGH, fraction)


@inlined
def i0e(x: Lanes) -> Lanes:
    """I₀(x) e⁻ˣ for x ≥ 0, to 1e-5 in single and 1e-10 in double precision."""
    inverse = 1 / (x + _PIVOT)
    t = (x - _PIVOT) * inverse
    return sqrt(inverse) * (polynomial(_I0E_SINGLE, t) if is_single(x) else polynomial(_I0E_DOUBLE, t))
