"""Observers whose choice depends on earlier trials or on chance: learners and simulated people."""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.wires.observers import protocol
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.protocol import Choose, Explanation, Observer
from workbench.wires.observers.rigid import Ideal2D2D
from workbench.wires.task import WireTask, assumed_sd

MAX_RUN = 1000


class _Wrapper:
    """Scores and explains as the observer inside does, before any learning or internal noise."""

    observer: Observer

    def score(self, task: WireTask, images: Any) -> Array:
        """The score of the observer inside."""
        return self.observer.score(task, images)


class _Learner(_Wrapper):
    run_length: int
    scored_before: ClassVar[str] = "learning"
    score_name = property(lambda self: protocol.score_name(self.observer))

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """The account that it gives on the first trial of a run."""
        return protocol.explanation(task, self.observer, image)

    def begin_run(self, task: WireTask, rng: np.random.Generator) -> Choose:
        """Start again from the learned views."""
        observer = protocol.settled(task, self.observer)
        memory = task.templates

        def choose(first: Array, second: Array) -> Array:
            nonlocal memory
            known = len(memory) + np.arange(len(first))
            pairs = np.stack([first, second], axis=1)
            memory = np.concatenate([memory, (first + second) / 2])
            if protocol.offers(observer, "score_knowing"):
                scores = observer.score_knowing(task.with_templates(memory), pairs, known.repeat(2))
            else:
                tasks = (task.with_templates(memory[:count]) for count in known)
                scores = np.array(
                    [protocol.scores(so_far, observer, pair) for so_far, pair in zip(tasks, pairs, strict=True)]
                )
            return protocol.preference(*scores.T)

        return choose


@dataclass(frozen=True)
class Learning(_Learner):
    """Any template observer that, after each trial, stores the mean of its two images as a new template.

    Liu and Kersten (1998, section 6.1) wonder about `Learning(AffineIdeal())` and do not run it.

    Parameters
    ----------
    observer
        One that scores from ``task.templates``.
    run_length
        It forgets after this many trials, up to 1,000. A threshold pools independent runs at one noise.
    """

    observer: Observer = field(default_factory=AffineIdeal)
    run_length: int = 120

    def __post_init__(self) -> None:
        checks.integer("run_length", self.run_length, 1, MAX_RUN)
        inner = protocol.check_observer(self.observer)
        if hasattr(inner, "begin_run") or protocol.dimensions(inner) == 3 or not getattr(inner, "uses_templates", True):
            raise TypeError(f"Learning needs an observer that scores from templates, not {protocol.describe(inner)}.")

    @property
    def title(self) -> str:
        return f"{protocol.title(self.observer)}, learning"


@dataclass(frozen=True)
class Learning2D2D(_Learner):
    """The learning 2D/2D ideal of the papers, which is ``Learning(Ideal2D2D(sigma), run_length)``."""

    sigma: float | None = None
    run_length: int = 120

    title: ClassVar[str] = "2D/2D ideal, learning"

    def __post_init__(self) -> None:
        object.__setattr__(self, "sigma", assumed_sd(self.sigma))
        checks.integer("run_length", self.run_length, 1, MAX_RUN)
        object.__setattr__(self, "observer", Ideal2D2D(self.sigma))


@dataclass(frozen=True)
class SimulatedPerson(_Wrapper):
    """Any observer that misplaces every vertex a little, and now and then answers at random.

    Parameters
    ----------
    observer
        Its strategy.
    internal_sd
        Gaussian noise added to each coordinate of what it sees, in cm.
    lapse_rate
        The share of trials on which it guesses.
    """

    observer: Observer = field(default_factory=AffineIdeal)
    internal_sd: float = 0.5
    lapse_rate: float = 0.02

    scored_before: ClassVar[str] = "its noise"

    def __post_init__(self) -> None:
        protocol.check_observer(self.observer)
        object.__setattr__(self, "internal_sd", checks.number("internal_sd", self.internal_sd, 0, 1e5))
        object.__setattr__(self, "lapse_rate", checks.number("lapse_rate", self.lapse_rate, 0, 1))

    @property
    def title(self) -> str:
        return f"Simulated person ({protocol.title(self.observer)})"

    score_name = property(lambda self: protocol.score_name(self.observer))

    @property
    def sees_depth(self) -> bool:
        return protocol.dimensions(self.observer) == 3

    @property
    def run_length(self) -> int | None:
        return getattr(self.observer, "run_length", None)

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """The account that its strategy gives of the image, before internal noise."""
        return protocol.explanation(task, self.observer, image)

    def begin_run(self, task: WireTask, rng: np.random.Generator) -> Choose:
        """Start a run whose noise and lapses come from this generator."""
        strategy = protocol.begin_run(task, self.observer, rng)

        def choose(first: Array, second: Array) -> Array:
            noise = self.internal_sd * rng.standard_normal((2, *first.shape))
            lapse, guess = rng.random((2, len(first)))
            return np.where(lapse < self.lapse_rate, guess - 0.5, strategy(first + noise[0], second + noise[1]))

        return choose
