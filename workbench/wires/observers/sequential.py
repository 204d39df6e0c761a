"""Observers whose choice depends on earlier trials or on chance: learners and simulated people."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, cast

import numpy as np
from numpy.typing import ArrayLike

from workbench.numerics import Array
from workbench.parameters import Declared, parameter
from workbench.simulation import asking
from workbench.simulation.observers import check_observer, describe, is_chooser, offered, score_name, title
from workbench.simulation.protocols import Choose, Observer, Scorer, Task
from workbench.wires.noise import assumed_noise
from workbench.wires.observers import protocol
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.protocol import Explanation
from workbench.wires.observers.rigid import Ideal2D2D
from workbench.wires.task import WireTask

MAX_RUN = 1000


def _run_length() -> int:
    return parameter(
        120,
        "Run length (trials)",
        "The observer forgets what it has added after this many trials. A threshold pools independent runs.",
        limits=(1, MAX_RUN),
        slider=(1, 240),
    )


def _observer(_name: str, observer: object) -> Observer:
    return check_observer(observer)


def _template_observer(name: str, observer: object) -> Observer:
    inner = check_observer(observer)
    if is_chooser(inner) or protocol.dimensions(inner) == 3 or not getattr(inner, "uses_templates", True):
        raise TypeError(f"Learning needs an observer that scores from templates, not {describe(inner)}.")
    return inner


class _Wrapper(Declared):
    """Scores and explains as the observer inside does, before any learning or internal noise."""

    observer: Observer

    @property
    def score_name(self) -> str:
        """What the observer inside calls its scores."""
        return score_name(self.observer)

    @property
    def score(self) -> Callable[[Task, Array], ArrayLike]:
        """The ``score`` of the observer inside. If that one only chooses, this one has no ``score`` either."""
        return cast(Scorer, self.observer).score


class _Learner(_Wrapper):
    run_length: int

    scored_before: ClassVar[str] = "learning"

    @property
    def family(self) -> str | None:
        """That of the observer inside."""
        return offered(self.observer, "family")

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """The account that it gives on the first trial of a run."""
        return protocol.explanation(task, self.observer, image)

    def begin_run(self, task: WireTask, rng: np.random.Generator) -> Choose:
        """Start again from the learned views."""
        observer = asking.settled(task, self.observer)
        memory = task.templates

        def choose(first: Array, second: Array) -> Array:
            nonlocal memory
            known = len(memory) + np.arange(len(first))
            pairs = np.stack([first, second], axis=1)
            memory = np.concatenate([memory, (first + second) / 2])
            if score_knowing := offered(observer, "score_knowing"):
                scores = score_knowing(task.with_templates(memory), pairs, known.repeat(2))
            else:
                tasks = (task.with_templates(memory[:count]) for count in known)
                scores = np.array(
                    [protocol.scores(so_far, observer, pair) for so_far, pair in zip(tasks, pairs, strict=True)]
                )
            return asking.preference(*scores.T)

        return choose


@dataclass(frozen=True)
class Learning(_Learner):
    """Any template observer that, after each trial, stores the mean of its two images as a new template.

    Liu and Kersten (1998, section 6.1) wonder about `Learning(AffineIdeal())` and do not run it.
    """

    observer: Observer = parameter(
        AffineIdeal(), "Observer", "One that scores from ``task.templates``.", check=_template_observer
    )
    run_length: int = _run_length()

    @property
    def title(self) -> str:
        return f"{title(self.observer)}, learning"


@dataclass(frozen=True)
class Learning2D2D(_Learner):
    """The learning 2D/2D ideal of the papers, which is ``Learning(Ideal2D2D(sigma), run_length)``."""

    sigma: float | None = assumed_noise()
    run_length: int = _run_length()

    title: ClassVar[str] = "2D/2D ideal, learning"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "observer", Ideal2D2D(self.sigma))


@dataclass(frozen=True)
class SimulatedPerson(_Wrapper):
    """Any observer, on any task, that sees each stimulus through noise, and now and then answers at random."""

    observer: Observer = parameter(AffineIdeal(), "Observer", "Its strategy.", check=_observer)
    internal_sd: float = parameter(
        0.5,
        "Internal noise (cm)",
        "Noise that the simulated person adds to every vertex. It is the standard deviation of Gaussian noise on each "
        "number of a stimulus, in that number's unit.",
        limits=(0.0, 1e5),
        slider=(0.0, 2.0),
    )
    lapse_rate: float = parameter(
        0.02,
        "Lapse rate",
        "The share of trials that the person answers at random.",
        limits=(0.0, 1.0),
        slider=(0.0, 0.5),
    )

    scored_before: ClassVar[str] = "its noise"

    @property
    def family(self) -> str | None:
        """That of the observer inside."""
        return offered(self.observer, "family")

    @property
    def title(self) -> str:
        return f"Simulated person ({title(self.observer)})"

    @property
    def sees_depth(self) -> bool:
        return protocol.dimensions(self.observer) == 3

    @property
    def run_length(self) -> int | None:
        return getattr(self.observer, "run_length", None)

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """The account that its strategy gives of the image, before internal noise."""
        return protocol.explanation(task, self.observer, image)

    def begin_run(self, task: Task, rng: np.random.Generator) -> Choose:
        """Start a run whose noise and lapses come from this generator."""
        strategy = asking.begin_run(task, self.observer, rng)

        def choose(*shown: Array) -> Array:
            noise = self.internal_sd * rng.standard_normal((len(shown), *shown[0].shape))
            lapse, guess = rng.random((2, len(shown[0])))
            considered = strategy(*(stimuli + own for stimuli, own in zip(shown, noise, strict=True)))
            if asking.has_two_intervals(task):
                return np.where(lapse < self.lapse_rate, guess - 0.5, considered)
            alternatives = considered.shape[1]
            at_random = np.eye(alternatives)[(guess * alternatives).astype(int)]
            return np.where(lapse[:, None] < self.lapse_rate, at_random, considered)

        return choose
