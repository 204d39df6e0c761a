"""A user's own function: taking it, calling it, and naming it in a script."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from workbench.parallel import check_wanted


def checked_function(name: str, given: object) -> object:
    """Return it, if it can be called."""
    if not callable(given):
        raise TypeError(f"{name} must be a function, not {given!r:.40}. Give its name, with no brackets after it.")
    return given


def called(function: Callable[..., object], *arguments: object, shape: tuple[int, ...] = ()) -> NDArray[np.float64]:
    """What it returns, which must be finite numbers of this shape. Any other outcome raises a ValueError.

    It is given copies of arrays, which it may therefore change.
    """
    check_wanted()
    copies = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
    name = getattr(function, "__name__", "Your function")
    try:
        with np.errstate(all="ignore"):
            found = np.asarray(function(*copies))
    except Exception as error:
        raise ValueError(f"{name} raised {type(error).__name__}: {error}") from error
    if found.shape == shape and found.dtype.kind in "fiub" and np.isfinite(found).all():
        return found.astype(float)
    wanted = f"finite numbers of shape {shape}" if shape else "one finite number"
    returned = f"{found.tolist()!r:.40}" if found.shape in (shape, ()) else f"an array of shape {found.shape}"
    raise ValueError(f"{name} has to return {wanted}, not {returned}.")


def in_script(value: object) -> str:
    """A value as Python. A function appears by its name."""
    if not callable(value):
        return repr(value)
    name = getattr(value, "__name__", "")
    return name if name.isidentifier() else "your_function"
