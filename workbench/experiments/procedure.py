"""What every experiment has: pages to read, then practice and test trials."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from workbench.numerics import Array
from workbench.shadows.scene import Frames

Row = Mapping[str, Any]


class Choice(NamedTuple):
    """A response: what is recorded, what its button says, and its keys."""

    value: str
    label: str
    keys: tuple[str, ...]


CONTINUE = (Choice("continue", "Continue (space)", (" ", "Enter")),)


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
    secret: Row
    screen: Callable[[], Screen]


class Procedure(ABC):
    """One person's experiment. Every trial follows from the seed and the answers so far, so a run can be rebuilt."""

    default_trials: ClassVar[int]
    practice: ClassVar[int]
    conditions: ClassVar[tuple[str, ...]]
    responses: ClassVar[tuple[str, ...]]

    def __init__(self, seed: int, trials: int) -> None:
        self.seed = seed
        self.trials = trials

    @classmethod
    def for_class(cls, class_code: str, seed: int, trials: int, kind: str) -> "Procedure":
        """A new run, with the objects that everyone with this class code gets."""
        return cls(seed, trials)

    @classmethod
    def from_row(cls, row: Row) -> "Procedure":
        """The procedure of a recorded run."""
        return cls(int(row["seed"]), int(row["trials"]))

    def constants(self) -> Row:
        """Its own columns that are the same in every row."""
        return {}

    @abstractmethod
    def introduction(self) -> list[Screen]:
        """The pages before the first trial."""

    @abstractmethod
    def question(self, number: int) -> Question:
        """The next trial. Practice trials are numbered first, from 0."""

    def revealed(self, answer: str) -> list[str]:
        """Captions for a practice trial's images that give its answer."""
        return [f"It was the {answer}"]

    def before_test(self) -> str:
        """What to say between the practice and the test."""
        return f"{self.trials} trials, without feedback. They are meant to be hard: expect to miss about one in four."

    def learn(self, row: Row) -> None:  # noqa: B027
        """Take in an answered test trial."""


def class_key(class_code: str) -> str:
    """A class code without its spaces and letter case, which make no difference."""
    return "".join(class_code.casefold().split())


def class_seed(class_code: str) -> int:
    """A seed from a class code."""
    return int.from_bytes(hashlib.sha256(class_key(class_code).encode()).digest()[:4])
