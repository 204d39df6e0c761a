"""Checking a student's function against the real thing, and telling which of the usual mistakes it has."""

import copy
import traceback
from collections.abc import Callable

import numpy as np

from workbench import checks
from workbench.course.builds import BUILDS
from workbench.course.builds.build import Build, Case
from workbench.course.saying import say
from workbench.functions import checked_function
from workbench.numerics import Array

_CASES = 5
_BLANK = "Write your lines in place of the three dots, and run the cell again."
_IN_PLACE = (
    "✗ Your function changes an array that it was given, which would spoil the next call. "
    "Make a new one: write a = a - b and not a -= b, or change a.copy()."
)


class _Fault(Exception):
    """What to tell her, when her function gives no numbers to compare."""


def passes(name: str, function: Callable[..., object]) -> bool:
    """Try your function on some cases, and say whether it agrees with the real thing, or else what may be wrong.

    Parameters
    ----------
    name
        Of the exercise, as its notebook gives it.
    function
        Its name, with no brackets after it.

    Returns
    -------
    bool
        Whether it is right.

    Examples
    --------
    >>> passes("pooling", lambda efficiencies: efficiencies.mean())  # doctest: +ELLIPSIS
    ✗ That is the ordinary mean...
    False
    """
    build = BUILDS[checks.choice("exercise", name, BUILDS)]
    checked_function("function", function)
    cases = [build.case(checks.generator(seed)) for seed in range(_CASES)]
    right = [np.asarray(build.right(*case), float) for case in cases]
    try:
        hers = [_result(function, case, wanted.shape, build.hint) for case, wanted in zip(cases, right, strict=True)]
    except _Fault as fault:
        say(str(fault))
        return False

    def agrees_with(other: Callable[..., object]) -> bool:
        return all(_agree(build, case, found, other(*case)) for case, found in zip(cases, hers, strict=True))

    if agrees_with(build.right):
        say(f"✓ Right: on {_CASES} cases it agrees with {build.source}, to {100 * build.within:g}%.")
        return True
    hint = next((hint for hint, mistake in build.mistakes if agrees_with(mistake)), None)
    say(f"✗ {hint or f'That is not it yet. {build.hint}'}")
    return False


def _result(function: Callable[..., object], case: Case, shape: tuple[int, ...], hint: str) -> Array:
    given = copy.deepcopy(case)
    try:
        with np.errstate(all="ignore"):
            returned = function(*given)
    except Exception as error:
        raise _Fault(_about(error, case)) from None
    if not all(np.array_equal(*pair) for pair in zip(case, given, strict=True) if isinstance(pair[0], np.ndarray)):
        raise _Fault(_IN_PLACE)
    if returned is ... or (isinstance(returned, tuple) and any(each is ... for each in returned)):
        raise _Fault(_BLANK)
    if returned is None:
        raise _Fault("✗ Your function returns nothing. End it with a line that begins with `return`.")
    try:
        found = np.asarray(returned, float)
    except (TypeError, ValueError):
        raise _Fault(f"✗ Your function should return numbers, not {returned!r:.60}.") from None
    if found.shape != shape:
        raise _Fault(f"✗ Your function returns {_shaped(found.shape)}, and should return {_shaped(shape)}. {hint}")
    return found


def _about(error: Exception, case: Case) -> str:
    """Her own line, without the libraries' frames under it, and the shapes that most such errors turn on."""
    _ours, *frames = traceback.extract_tb(error.__traceback__)
    hers = [frame for frame in frames if frame.filename == frames[0].filename and frame.line]
    lines = [f"✗ Your function raised {type(error).__name__}: {error}"]
    if hers:
        lines.append(f"  in line {hers[-1].lineno}: {hers[-1].line}")
    if hers and "^" in str(hers[-1].line):
        lines.append("  In Python a power is written **, and not ^.")
    elif shapes := [str(each.shape) for each in case if isinstance(each, np.ndarray)]:
        lines.append(f"  Its arrays had these shapes: {', '.join(shapes)}.")
    return "\n".join(lines)


def _shaped(shape: tuple[int, ...]) -> str:
    if len(shape) == 1 and shape[0] > 1:
        return f"{shape[0]:,} numbers"
    return f"numbers of shape {shape}" if shape else "one number"


def _agree(build: Build, case: Case, found: Array, other: object) -> bool:
    with np.errstate(all="ignore"):
        hers, theirs = (build.compared(np.asarray(each, float), *case) for each in (found, other))
    return np.allclose(hers, theirs, build.within, 0, equal_nan=True)
