"""What every experiment has: pages to read, then practice and test trials, and its own analysis.

A subclass that sets ``name`` can be run, and its files read, as soon as it is defined. Ours are found in the
modules of the tasks' packages whose names end in ``experiment``.
"""

import hashlib
import importlib
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np

from workbench import checks
from workbench.experiments.outcomes import Outcome
from workbench.experiments.records import MAX_TRIALS, Record, TrialRow
from workbench.experiments.screens import Choice, Question, Responder, Screen
from workbench.simulation.observers import is_ours
from workbench.simulation.protocols import AnyTask, Observer, Task

if TYPE_CHECKING:
    from workbench.simulation.fitting.fits import ObserverFit

_STAND_IN = MAX_TRIALS + 100
"""A stream of random numbers that no trial's number can name."""
_BY_NAME: dict[str, type["Procedure"]] = {}


class Procedure(ABC):
    """One person's experiment. Every trial follows from the seed and the answers so far, so a run can be rebuilt.

    Attributes
    ----------
    name, title
        What its files call it, in lower-case letters, and its heading.
    default_trials, practice
        The numbers of test trials and of trials with feedback.
    conditions, choices
        What the file's `condition` can be, and the responses.
    observers
        The names of the models that a person can be set against.
    shown_columns
        Those of `shown`.
    fits_strategies
        Whether it has a `fit`.
    task_type
        The kind of task that `for_task` takes, if any.
    needs_task
        Whether its name alone is not enough to run it.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    default_trials: ClassVar[int]
    practice: ClassVar[int] = 0
    conditions: ClassVar[tuple[str, ...]] = ("test",)
    choices: ClassVar[Sequence[Choice]]
    observers: ClassVar[Collection[str]] = ()
    shown_columns: ClassVar[tuple[str, ...]] = ()
    fits_strategies: ClassVar[bool] = False
    task_type: ClassVar[type | None] = None
    needs_task: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" not in vars(cls):
            return
        if not re.fullmatch("[a-z]+", cls.name):
            raise ValueError(f"An experiment's name must be one word of the letters a to z, not {cls.name!r}.")
        if not is_ours(cls) and is_ours(procedures().get(cls.name, cls)):
            raise ValueError(f"{cls.name!r} is one of the workbench's experiments. Give yours another name.")
        _BY_NAME[cls.name] = cls

    def __init__(self, seed: int, trials: int) -> None:
        self.seed = seed
        self.trials = trials

    @classmethod
    def for_class(cls, class_code: str, seed: int, trials: int, kind: str | None) -> Self:
        """A new run, with the objects that everyone with this class code gets, of this kind if it has several."""
        return cls(seed, trials)

    @classmethod
    def for_task(cls, task: AnyTask, seed: int, trials: int) -> Self:
        """A new run on a user's own task."""
        raise NotImplementedError

    @classmethod
    def from_row(cls, row: TrialRow) -> Self:
        """The procedure of a recorded run."""
        return cls(int(row["seed"]), int(row["trials"]))

    @classmethod
    def usual_observer(cls) -> str:
        """The one of its `observers` that a class is first set against."""
        return next(iter(cls.observers), "")

    @property
    def objects(self) -> Hashable:
        """Equal for runs that showed the same objects, and so share their models' results."""
        return self.name

    def constants(self) -> TrialRow:
        """Its own columns that are the same in every row."""
        return {}

    def settings(self) -> dict[str, float]:
        """The numbers among those."""
        return {name: value for name, value in self.constants().items() if not isinstance(value, str)}

    @abstractmethod
    def introduction(self) -> list[Screen]:
        """The pages before the first trial."""

    @abstractmethod
    def question(self, number: int) -> Question:
        """The next trial. Practice trials are numbered first, from 0."""

    def get_ready(self) -> None:  # noqa: B027
        """Do any slow work that the first trial needs. It is called while she reads, and before a run goes on."""

    def shown(self, number: int) -> TrialRow:
        """The cells that record a trial's stimulus, where they give no answer away."""
        return {}

    def revealed(self, answer: str) -> list[str]:
        """Captions for a practice trial's images that give its answer."""
        return [f"It was the {answer}"]

    def before_test(self) -> str:
        """What to say between the practice and the test."""
        return f"{self.trials} trials, without feedback."

    def learn(self, row: TrialRow) -> None:  # noqa: B027
        """Take in an answered test trial."""

    def replay(self, rows: Iterable[TrialRow]) -> None:
        """Take in a recorded run's rows, so that the next question is the one that followed them."""
        for row in rows:
            if row["phase"] == "test" and row["correct"] is not None:
                self.learn(row)

    def answering(self, observer: Observer) -> Responder:
        """How an observer takes it."""
        raise ValueError(f"A model cannot take the {self.name} test.")

    def stand_in(self) -> Responder:
        """A simulated student, for rehearsing a class. Unless the experiment has a model of one, she guesses."""
        rng = self._stand_ins_rng()
        return lambda _number, _question: self.choices[int(rng.integers(len(self.choices)))].value

    @abstractmethod
    def outcome(self, record: Record) -> Outcome:
        """Analyse a recorded run of this procedure."""

    def fit(self, record: Record) -> "ObserverFit":
        """Which observer made a recorded run's choices."""
        raise ValueError(f"Observers cannot be fitted to the {self.name} test.")

    def prepare(self, observers: Sequence[str]) -> None:  # noqa: B027
        """Simulate and remember what pooling against these observers will need."""

    def _stand_ins_rng(self) -> np.random.Generator:
        return checks.generator(self.seed, _STAND_IN)


def procedures() -> Mapping[str, type[Procedure]]:
    """Every experiment, by name."""
    _import_ours()
    return _BY_NAME


def procedure_named(name: str) -> type[Procedure]:
    """One experiment, or an error that lists them."""
    return procedures()[checks.choice("task", name, procedures())]


def procedure_for(task: str | Task) -> type[Procedure]:
    """The experiment of this name, or the one that runs this task."""
    if isinstance(task, str):
        return procedure_named(task)
    runnable = {kind.task_type: kind for kind in procedures().values() if kind.task_type and is_ours(kind)}
    for task_type, kind in runnable.items():
        if isinstance(task, task_type):
            return kind
    raise TypeError(
        f"task must be an experiment's name, a {' or a '.join(each.__name__ for each in runnable)}, not a "
        f"{type(task).__name__}. For another kind of task, write a TaskProcedure."
    )


def class_key(class_code: str) -> str:
    """A class code without its spaces and letter case, which make no difference."""
    return "".join(class_code.casefold().split())


def class_seed(class_code: str) -> int:
    """A seed from a class code."""
    return int.from_bytes(hashlib.sha256(class_key(class_code).encode()).digest()[:4])


@cache
def _import_ours() -> None:
    for path in sorted(Path(__file__).parents[1].glob("*/*experiment.py")):
        importlib.import_module(f"workbench.{path.parent.name}.{path.stem}")
