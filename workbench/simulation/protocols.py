"""What the simulator asks of a task and of an observer.

A task makes trials, and an observer scores each trial's alternatives. The highest score is chosen, and ties share.

A task may add:

``views``, as a keyword of ``trials``, and ``view_conditions``
    A condition to test in, and the names of those that `sweep` runs by default.
``two_intervals = True``
    A trial is two stimuli, (count, 2, ...), which an observer meets one by one: ``score`` gives a number for each
    in a flat list, and ``choose(first, second)`` is positive for the first, negative for the second, or 0.
``trial_source(views)``
    A faster route: a subclass of `TrialSource`.
``_inquiry()``
    For one of ours, a subclass of `Inquiry`, which gives `fit_observers` and `choose_trials` its own candidates.

An observer may add:

``title``, ``score_name``
    What it and its scores are called.
``run_length``
    If it is a `Chooser`, a new run begins after that many trials.
``family``
    For `fit_observers`: what a verdict calls it and its kin.
``allowing_for(task, internal_sd)``
    For `fit_observers`: itself, with its assumptions changed to suit a person who has this much noise.
``settled(task)``
    Itself, with any parameter that it works out from the task filled in.
"""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from workbench.numerics import Array

AnyTask = Any
"""In an observer's methods: the kind of task that it was written for, whichever that is."""
Choose = Callable[..., Array]
"""It is given some trials' stimuli, in order, and scores their alternatives."""
Views = object
"""A view condition, in whatever form the task takes. None is the task's own choice."""


class Task(Protocol):
    """Anything that makes trials at a level of difficulty."""

    @property
    def levels(self) -> tuple[float, float]:
        """The lowest and the highest level, both above 0. They are searched on a log axis, and higher is easier."""

    def trials(self, level: float, count: int, rng: np.random.Generator, /) -> tuple[ArrayLike, ArrayLike]:
        """The stimuli, (count, ...), and the index of each trial's right alternative, (count,).

        The same state of ``rng`` should give the same trials at every level.
        """

    def signal(self, level: float, /) -> float:
        """What efficiency is a ratio of. It rises with the level."""


class Scorer(Protocol):
    """An observer that takes each trial by itself."""

    def score(self, task: AnyTask, stimuli: Array, /) -> ArrayLike:
        """Stimuli (count, ...) to scores (count, alternatives)."""


class Chooser(Protocol):
    """An observer whose choices depend on earlier trials or on chance."""

    def begin_run(self, task: AnyTask, rng: np.random.Generator, /) -> Choose:
        """Start afresh, drawing any random numbers from ``rng``."""


Observer = Scorer | Chooser


class TaskError(ValueError):
    """A task raised an exception or gave something that cannot be used."""


class ObserverError(ValueError):
    """An observer raised an exception or gave an answer that cannot be used.

    From `sweep`, its ``rows`` attribute is the table of the rows that were finished.
    """
