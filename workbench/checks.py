"""Argument checks whose messages name the cause and the remedy."""

import difflib
import math
from collections.abc import Iterable
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray

_HUGE = 1e300
"""As a bound, it asks only for a finite number."""


def number(name: str, value: object, low: float = -_HUGE, high: float = _HUGE) -> float:
    """Return a real number from ``low`` to ``high``, which by default means a finite one."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if not low <= float(value) <= high:
        raise ValueError(f"{name} must be {_range_in_words(low, high)}, not {float(value):g}.")
    return float(value)


def _range_in_words(low: float, high: float) -> str:
    if high == _HUGE:
        return "finite" if low == -_HUGE else f"finite and at least {low:g}"
    return f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"


def positive(name: str, value: object) -> float:
    """Return a finite number above zero."""
    checked = number(name, value)
    if checked <= 0:
        raise ValueError(f"{name} must be above 0, not {checked:g}.")
    return checked


def between(name: str, value: object, low: float, high: float) -> float:
    """Return a number strictly between two others."""
    checked = number(name, value)
    if not low < checked < high:
        raise ValueError(f"{name} must be above {low:g} and below {high:g}, not {checked:g}.")
    return checked


def integer(name: str, value: object, low: int, high: float = math.inf) -> int:
    """Return a whole number from ``low`` to ``high``."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if not low <= int(value) <= high:
        wanted = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be {wanted}, not {int(value):,}.")
    return int(value)


def flag(name: str, value: object) -> bool:
    """Return True or False."""
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def choice(name: str, value: object, options: Iterable[str]) -> str:
    """Return one of the named options, or suggest the nearest."""
    options = list(options)
    if isinstance(value, str) and value in options:
        return value
    near = difflib.get_close_matches(str(value).lower(), options, n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise ValueError(f"Unknown {name} {value!r}.{hint} Choose from {', '.join(map(repr, options))}.")


def finite_array(name: str, value: object) -> NDArray[np.float64]:
    """Return an array of finite floats."""
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers ({error}).") from None
    if not np.isfinite(array).all():
        is_bad = ~np.isfinite(np.atleast_1d(array))
        where = np.argwhere(is_bad)[0].tolist()
        raise ValueError(f"{name} must be finite, but {name}{where} is NaN or infinite.")
    return array


def generator(seed: object, *stream: int) -> np.random.Generator:
    """Return the random generator of one numbered stream of a seed."""
    entropy = np.random.SeedSequence(integer("seed", seed, 0), spawn_key=stream)
    return np.random.Generator(np.random.SFC64(entropy))
