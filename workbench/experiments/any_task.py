"""A staircase experiment on any task that the simulator takes."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cache
from typing import ClassVar, Self

import numpy as np

from workbench import checks
from workbench.experiments.reading import plain_text
from workbench.experiments.records import TrialRow
from workbench.experiments.screens import Choice, Question, Responder, Screen
from workbench.experiments.staircases import StaircaseProcedure
from workbench.numerics import Array
from workbench.psychophysics.axes import Axis
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.quest import Quest
from workbench.simulation import asking
from workbench.simulation.observer_parameters import parameters
from workbench.simulation.protocols import Observer, Task
from workbench.simulation.sources import TrialSource, one_trial, source_of
from workbench.simulation.staircases import TYPICAL_BETA, spanning_quest
from workbench.simulation.tasks import checked_levels
from workbench.simulation.thresholds import threshold

_MODEL_TRIALS = 18_000
_PEOPLES_LAPSES = 0.02
_VAGUENESS = 4
"""The prior is nearly flat, since its pull would be the same on every student and never average out."""
_TRIALS, _OBSERVER = range(2)
_SETTINGS = "task_settings"


class TaskProcedure(StaircaseProcedure):
    """A subclass gives its `name`, `title`, `task`, `observers` and `choices`, and draws the `pictures`.

    Attributes
    ----------
    task, observers
        What the simulator takes, with the observers by name. A person is first set against the first.
    choices
        A response for each alternative, in their order. Their values are lower-case words.
    instructions
        The text of the first page.
    beta
        The slope of a person's curve on log₁₀ of the signal. Her interval is only as honest as this value.
    """

    task: ClassVar[Task]
    observers: ClassVar[Mapping[str, Observer]]
    instructions: ClassVar[str] = "Guess if you must."
    beta: ClassVar[float] = TYPICAL_BETA
    default_trials = 60
    practice = 4

    def __init__(self, seed: int, trials: int) -> None:
        super().__init__(seed, trials)
        _check_declarations(type(self))

    @classmethod
    def from_row(cls, row: TrialRow) -> Self:
        procedure = super().from_row(row)
        now = procedure.constants()[_SETTINGS]
        if plain_text(row[_SETTINGS]) != plain_text(now):
            raise ValueError(f"it was recorded with {row[_SETTINGS]}, and {cls.__name__}'s task now has {now}")
        return procedure

    def constants(self) -> TrialRow:
        """A run is set against models on the task that it had, so the file says which that was."""
        settings = {"levels": checked_levels(self.task), **parameters(self.task)}
        return {_SETTINGS: " ".join(f"{name}={value}" for name, value in settings.items())}

    @abstractmethod
    def pictures(self, stimulus: Array) -> Sequence[Array]:
        """One trial's stimulus as square images of uint8."""

    @property
    def axis(self) -> Axis:
        return _source(type(self)).axis

    def new_quest(self) -> Quest:
        limits = _source(type(self)).staircase_range
        return spanning_quest(limits, self.beta, self.criterion, 1 / len(self.choices), _PEOPLES_LAPSES, _VAGUENESS)

    def model(self, observer: str) -> Mapping[str, Estimate]:
        return dict.fromkeys(self.conditions, _model_signal(type(self), observer))

    def introduction(self) -> list[Screen]:
        feedback = f" The first {self.practice} trials are practice, with feedback." if self.practice else ""
        return [Screen(self.title, self.instructions + feedback)]

    def revealed(self, answer: str) -> list[str]:
        return [f"The answer was “{answer}”"]

    def question(self, number: int) -> Question:
        (condition,) = self.conditions
        level = self._practice_level(number) if number < self.practice else self.next_level(condition)
        level = float(np.clip(float(f"{level:.6g}"), *self.task.levels))
        stimuli, answers = self._trial(number, level)

        def screen() -> Screen:
            return Screen(
                self.title, images=[_checked(each) for each in self.pictures(stimuli[0])], choices=self.choices
            )

        return Question(condition, level, {"answer": self.choices[answers[0]].value}, screen)

    def answering(self, observer: Observer) -> Responder:
        rng = checks.generator(self.seed, _OBSERVER)
        choose = asking.begin_run(self.task, observer, rng)

        def respond(number: int, question: Question) -> str:
            scores = asking.scores_of(self.task, choose, self._trial(number, question.level)[0])[0]
            return self.choices[rng.choice(np.flatnonzero(scores == scores.max()))].value

        return respond

    def _practice_level(self, number: int) -> float:
        """From the easiest level towards the middle of the range."""
        low, high = self.task.levels
        return high * math.sqrt(low / high) ** (number / self.practice)

    def _trial(self, number: int, level: float) -> tuple[Array, Array]:
        return one_trial(self.task, None, level, len(self.choices), checks.generator(self.seed, _TRIALS, number))


@cache
def _check_declarations(kind: type[TaskProcedure]) -> None:
    name = kind.__name__
    if not isinstance(kind.observers, Mapping) or not kind.observers:
        raise TypeError(f'{name}.observers must be a dict of observers by name, such as {{"Ideal": MyIdeal()}}.')
    for choice in kind.choices:
        if not isinstance(choice, Choice):
            raise TypeError(f'Each of {name}.choices must be a Choice, such as Choice("left", "Left (F)", ("f",)).')
        if not choice.value or plain_text(choice.value) != choice.value or not choice.value[0].isalpha():
            raise ValueError(f"A choice's value must be a lower-case word, such as 'left', not {choice.value!r}.")
    for used in (
        [each.value for each in kind.choices],
        [key.lower() for each in kind.choices for key in set(each.keys)],
    ):
        if len(set(used)) < len(used):
            raise ValueError(f"Two of {name}.choices share {max(used, key=used.count)!r}. Give each its own.")
    alternatives = _source(kind).alternatives(next(iter(kind.observers.values())))
    if alternatives != len(kind.choices):
        raise ValueError(f"{name} has {len(kind.choices)} choices, but its task has {alternatives} alternatives.")


def _checked(picture: Array) -> Array:
    image = np.asarray(picture)
    if image.dtype != np.uint8 or image.ndim != 2 or image.shape[0] != image.shape[1]:
        raise ValueError(f"pictures must give square images of uint8, not {image.dtype} of shape {image.shape}.")
    return image


@cache
def _source(kind: type[TaskProcedure]) -> TrialSource:
    return source_of(kind.task, None)


@cache
def _model_signal(kind: type[TaskProcedure], observer: str) -> Estimate:
    found = threshold(kind.task, kind.observers[observer], trials=_MODEL_TRIALS, criterion=kind.criterion)
    return found.map(_source(kind).axis.signal)
