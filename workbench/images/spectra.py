"""The spectrum of the noise, and filters. Both are an array in the layout of ``rfft2``, or one number if flat."""

from collections.abc import Callable
from numbers import Real
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from workbench import checks
from workbench.numerics import Array

Spectrum: TypeAlias = Array | float
Noise: TypeAlias = str | float | ArrayLike | Callable[[Array], ArrayLike]

EXPONENTS = {"white": 0, "pink": 1}
MAX_EXPONENT = 1.5
_LEAST_POWER = 1e-7


def frequencies(shape: tuple[int, int]) -> Array:
    """Each component's, in cycles per image width."""
    height, width = shape
    return width * np.hypot(fft.fftfreq(height)[:, None], fft.rfftfreq(width))


def power_of(noise: Noise, shape: tuple[int, int]) -> Spectrum:
    """A checked power spectrum with a mean of 1. Only its constant term may be 0."""
    if isinstance(noise, str):
        noise = EXPONENTS[checks.choice("noise", noise, EXPONENTS)]
    if isinstance(noise, Real):
        exponent = checks.number("The noise's exponent", noise, 0, MAX_EXPONENT)
        return power_of(lambda f: f ** (-2 * exponent), shape) if exponent else 1.0
    power = at_frequencies("noise", noise, shape) if callable(noise) else _half_of(noise, shape)
    mean = fft.irfft2(power, shape)[0, 0]
    if power[0, 0] < 0 or not (power.ravel()[1:] > _LEAST_POWER * mean).all():
        raise ValueError(
            f"The noise's power must be at least {_LEAST_POWER:g} of its mean at every frequency above 0, or the ideal "
            "observer would look there and never err. Add a floor of white noise, as any screen has."
        )
    return np.where(power > _LEAST_POWER * mean, power / mean, 0)


def at_frequencies(name: str, function: Callable[[Array], ArrayLike], shape: tuple[int, int]) -> Array:
    """A user's function of the frequency. If it has no value at 0, that is 0."""
    given = frequencies(shape)
    with np.errstate(divide="ignore", invalid="ignore"):
        values = np.array(np.broadcast_to(function(given), given.shape), float)
    if not np.isfinite(values[0, 0]):
        values[0, 0] = 0
    return checks.finite_array(name, values)


def inverse(power: Spectrum) -> Spectrum:
    """1/P, and 0 where there is no power."""
    return 1 / power if isinstance(power, float) else 1 / np.where(power > 0, power, np.inf)


def is_same(first: Spectrum, second: Spectrum) -> bool:
    """But for rounding."""
    return first is second or bool(np.all(np.abs(first - second) <= 1e-9 * np.abs(first)))


def filtered(images: Array, weights: Spectrum) -> Array:
    """Images (..., h, w) with each frequency weighted, in their own precision."""
    if isinstance(weights, float):
        return images if weights == 1 else weights * images
    return fft.irfft2(fft.rfft2(images) * weights.astype(images.dtype), images.shape[-2:])


def noise_images(power: Spectrum, shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Gaussian noise (..., h, w) in single precision."""
    return filtered(rng.standard_normal(shape, np.float32), power**0.5)


def _half_of(given: ArrayLike, shape: tuple[int, int]) -> Array:
    power = checks.finite_array("noise", given)
    if power.shape != shape:
        raise ValueError(
            f"A noise spectrum must have the shape of the stimuli, {shape}, with any margin that shifts add, not "
            f"{power.shape}. Or give a function from the frequency to the power."
        )
    if not np.allclose(power, np.roll(power[::-1, ::-1], 1, (0, 1)), rtol=1e-3):
        raise ValueError("A noise spectrum must be the same at f and −f, with frequency 0 at [0, 0] as in np.fft.fft2.")
    return power[:, : shape[1] // 2 + 1]
