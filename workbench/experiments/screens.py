"""What an experiment shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from workbench.experiments.records import TrialRow
from workbench.numerics import Array
from workbench.rendering.film import Frames


class Choice(NamedTuple):
    """A response: what is recorded, what its button says, and its keys."""

    value: str
    label: str
    keys: tuple[str, ...]


CONTINUE = (Choice("continue", "Continue (space)", (" ", "Enter")),)
SIDES = (Choice("left", "← Left (F)", ("ArrowLeft", "f")), Choice("right", "Right (J) →", ("ArrowRight", "j")))


@dataclass(frozen=True)
class Screen:
    """All that the browser is told. Images are square, in sRGB bytes.

    Where size is to be judged, ``one_size`` has the images drawn as large as on every other such screen.
    """

    heading: str
    text: str = ""
    images: Sequence[Array] = ()
    captions: Sequence[str] = ()
    film: Frames | None = None
    choices: Sequence[Choice] = CONTINUE
    one_size: bool = False


@dataclass(frozen=True)
class Question:
    """A trial. ``secret`` holds the columns that would give its answer away, which is in ``secret["answer"]``."""

    condition: str
    level: float
    secret: TrialRow
    screen: Callable[[], Screen]


Responder = Callable[[int, Question], str]
"""A model's response to each numbered trial in turn."""
