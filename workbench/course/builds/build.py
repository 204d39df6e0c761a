"""What an exercise that asks for a function is made of."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from numpy.random import Generator
from numpy.typing import ArrayLike

from workbench.numerics import Array

Case = tuple[Any, ...]
"""A function's arguments."""


class Mistake(NamedTuple):
    """A usual one: the hint that it deserves, and a function that makes it."""

    hint: str
    made_by: Callable[..., ArrayLike]


@dataclass(frozen=True)
class Build:
    """One exercise.

    Attributes
    ----------
    right, source
        The real thing, and what to call it.
    hint
        For any mistake but the usual ones.
    compared
        The part of a result that matters, given its case too.
    within
        The relative error that is allowed.
    """

    case: Callable[[Generator], Case]
    right: Callable[..., ArrayLike]
    source: str
    mistakes: Sequence[Mistake]
    hint: str
    compared: Callable[..., Array] = lambda result, *_case: result
    within: float = 0.001
