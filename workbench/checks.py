"""Argument checks whose messages name the cause and the remedy."""

import difflib
import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray


def number(name: str, value: Any, low: float = -1e300, high: float = 1e300) -> float:
    """Return a real number from ``low`` to ``high``, which by default means a finite one."""
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if not low <= float(value) <= high:
        if high == 1e300:
            wanted = "finite" if low == -1e300 else f"finite and at least {low:g}"
        else:
            wanted = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be {wanted}, not {float(value):g}.")
    return float(value)


def positive(name: str, value: Any) -> float:
    """Return a finite number above zero."""
    if number(name, value) <= 0:
        raise ValueError(f"{name} must be above 0, not {float(value):g}.")
    return float(value)


def between(name: str, value: Any, low: float, high: float) -> float:
    """Return a number strictly between two others."""
    if not low < number(name, value) < high:
        raise ValueError(f"{name} must be above {low:g} and below {high:g}, not {float(value):g}.")
    return float(value)


def integer(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """Return a whole number from ``low`` to ``high``."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}.")
    if not low <= int(value) <= high:
        wanted = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be {wanted}, not {int(value):,}.")
    return int(value)


def flag(name: str, value: Any) -> bool:
    """Return True or False."""
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def choice(name: str, value: Any, options: Iterable[str]) -> str:
    """Return one of the named options, or suggest the nearest."""
    options = list(options)
    if isinstance(value, str) and value in options:
        return value
    near = difflib.get_close_matches(str(value).lower(), options, n=1)
    hint = f" Did you mean {near[0]!r}?" if near else ""
    raise ValueError(f"Unknown {name} {value!r}.{hint} Choose from {', '.join(map(repr, options))}.")


def finite_array(name: str, value: Any) -> NDArray[np.float64]:
    """Return an array of finite floats."""
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers ({error}).") from None
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0].tolist()
        raise ValueError(f"{name} must be finite, but {name}{where} is NaN or infinite.")
    return array


def generator(seed: Any, *stream: int) -> np.random.Generator:
    """Return the random generator of one numbered stream of a seed."""
    entropy = np.random.SeedSequence(integer("seed", seed, 0), spawn_key=stream)
    return np.random.Generator(np.random.SFC64(entropy))
