"""Liu and Kersten's task for a person: which of two noisy wires is closer to the one that she learned?"""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from workbench import checks
from workbench.experiments.records import Record, TrialRow
from workbench.experiments.screens import SIDES, Question, Responder, Screen
from workbench.experiments.staircases import StaircaseProcedure, Thresholds, ranged
from workbench.numerics import Array
from workbench.psychophysics.axes import DistractorNoise
from workbench.psychophysics.efficiencies import in_percent
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.quest import Quest
from workbench.simulation.asking import begin_run
from workbench.simulation.fitting.fits import ObserverFit
from workbench.simulation.protocols import Observer
from workbench.simulation.thresholds import threshold
from workbench.wires.best import best_2d, best_affine_for
from workbench.wires.classes import WireEfficiencies
from workbench.wires.observers import catalogue
from workbench.wires.observers.protocol import dimensions
from workbench.wires.pictures import shaded_picture
from workbench.wires.recorded import (
    as_cell,
    fit_to,
    opening_screens,
    stimuli_in,
    task_cells,
    task_of,
    varied,
    wire_of_class,
    zoom_of,
)
from workbench.wires.task import WireTask
from workbench.wires.trials import Trials
from workbench.wires.views import CONDITIONS

_PRACTICE_SDS = np.geomspace(2.5, 1.0, 10)
_MODEL_TRIALS = 18_000
_RADII = (2, 40)
_MOST_TARGET_SD = 2
_MOST_STUDIED = 50
_ORDER, _OBSERVER = range(1, 3)


class WireProcedure(StaircaseProcedure):
    """Half of the trials are on each kind of view, in random order, and each kind has its own staircase."""

    name = "wires"
    title = "Learn a wire, then find it"
    default_trials = 120
    practice = len(_PRACTICE_SDS)
    conditions = CONDITIONS
    choices = SIDES
    fits_strategies = True
    task_type = WireTask
    observers = (
        catalogue.IDEAL_3D3D,
        catalogue.IDEAL_3D2D,
        catalogue.BEST_2D,
        catalogue.IDEAL_2D2D,
        catalogue.BEST_AFFINE,
        catalogue.PAPER_AFFINE,
        catalogue.AFFINE_NEIGHBOUR,
        catalogue.CONTROL,
    )

    def __init__(self, seed: int, trials: int, task: WireTask) -> None:
        super().__init__(seed, trials)
        self.task = task
        rng = checks.generator(seed, _ORDER)
        self._conditions = [CONDITIONS[0]] * self.practice + [CONDITIONS[i % 2] for i in rng.permutation(trials)]
        self._target_left = rng.random(self.practice + trials) < 0.5

    @classmethod
    def for_class(cls, class_code: str, seed: int, trials: int, kind: str | None) -> Self:
        return cls(seed, trials, WireTask(wire_of_class(class_code, kind or "irregular")))

    @classmethod
    def for_task(cls, task: WireTask, seed: int, trials: int) -> Self:
        """The staircase's range is fixed in cm, so it suits wires of about the usual size."""
        checks.number("For a person, the wire's radius in cm", task.wire.radius, *_RADII)
        checks.number("For a person, target_sd in cm", task.target_sd, 0, _MOST_TARGET_SD)
        checks.integer("For a person, the number of learned views", len(task.learned_views), 1, _MOST_STUDIED)
        return cls(seed, trials, task_of(task_cells(task)))

    @classmethod
    def from_row(cls, row: TrialRow) -> Self:
        return cls(int(row["seed"]), int(row["trials"]), task_of(row))

    @classmethod
    def usual_observer(cls) -> str:
        return catalogue.PAPER_AFFINE

    @property
    def axis(self) -> DistractorNoise:
        return self.task.axis

    @property
    def objects(self) -> WireTask:
        return self.task

    @property
    def kind(self) -> str:
        return self.task.wire.kind

    def new_quest(self) -> Quest:
        """QUEST on log₁₀(σ_d² − σ_t²). A threshold above its upper limit marks 99% of people who guess."""
        return Quest(prior_mean=0, prior_sd=1, beta=0.7, lapse_rate=0.02, limits=(-1.7, 1.2))

    def constants(self) -> TrialRow:
        return task_cells(self.task)

    def introduction(self) -> list[Screen]:
        each_trial = (
            "two distorted copies of it: choose the one that is closer to it in shape and size. "
            "Some trials show it from a side that you have not seen."
        )
        return [
            *opening_screens(self.title, self.task, each_trial, self.practice + self.trials),
            Screen("Practice", f"{self.practice} trials, with feedback. Answer with ← and →, F and J, or a tap."),
        ]

    def revealed(self, answer: str) -> list[str]:
        return ["This one is closer" if side.value == answer else "" for side in SIDES]

    def before_test(self) -> str:
        return (
            f"{super().before_test()} In half of them the object is turned to a new view, which you have not studied."
        )

    def question(self, number: int) -> Question:
        condition = self._conditions[number]
        if number < self.practice:
            level = max(float(_PRACTICE_SDS[number]), 2 * self.task.target_sd)
        else:
            level = self.next_level(condition)
        distractor_sd = round(level, 5)
        pair = self._drawn[condition].pair(number, distractor_sd, 3).round(3)
        answer = "left" if self._target_left[number] else "right"
        shown = pair if answer == "left" else pair[::-1]
        secret = {"answer": answer, "left": as_cell(shown[0], 3), "right": as_cell(shown[1], 3)}

        def screen() -> Screen:
            return Screen("Which is closer to your object?", "", self._pictures(shown), choices=SIDES, one_size=True)

        return Question(condition, distractor_sd, secret, screen)

    def answering(self, observer: Observer) -> Responder:
        choose = begin_run(self.task, observer, checks.generator(self.seed, _OBSERVER))

        def respond(_number: int, question: Question) -> str:
            left, right = stimuli_in(question.secret)[:, None, :, : dimensions(observer)]
            return "left" if choose(left, right)[0] > 0 else "right"

        return respond

    def stand_in(self) -> Responder:
        """A purely 2D person."""
        return self.answering(varied(catalogue.PERSON_2D, self._stand_ins_rng().standard_normal()))

    def fit(self, record: Record) -> ObserverFit:
        return fit_to(self.task, record)

    def condition_name(self, condition: str) -> str:
        return f"{condition} views"

    def model(self, observer: str) -> Mapping[str, Estimate]:
        return _model_signals(self.task, observer)

    def prepare(self, observers: Sequence[str]) -> None:
        super().prepare([*observers, catalogue.BEST_2D, catalogue.CONTROL])

    def efficiencies(self, outcomes: Sequence[Thresholds], observer: str) -> WireEfficiencies:
        return WireEfficiencies(outcomes, observer)

    def on_thresholds(self, outcome: Thresholds) -> str:
        learned, novel = (ranged(outcome.tracks[views].threshold) for views in CONDITIONS)
        ideal = self.efficiencies([outcome], catalogue.IDEAL_3D2D)
        return (
            "Your threshold is how distorted the wrong wire must be for you to be right 75% of the time, so lower is "
            f"better: {learned} cm on the views that you studied (“learned”), and {novel} cm on new ones (“novel”). "
            "Efficiency sets that against a model's, and 100% is as good as the model. Against one that knows the wire "
            f"in 3D, yours is {' and '.join(map(in_percent, ideal.mean.values()))}. {ideal.on_2d('you reach')} "
            "One run says little: the ranges in brackets are 95% intervals."
        )

    @cached_property
    def _drawn(self) -> dict[str, Trials]:
        count = self.practice + self.trials
        return {views: self.task.trial_source(views).batch(count, self.seed) for views in CONDITIONS}

    def _pictures(self, objects: Array) -> list[Array]:
        return [shaded_picture(zoom_of(self.task) * vertices, self.task.wire.has_rods) for vertices in objects]


@lru_cache(maxsize=4096)
def _model_signals(task: WireTask, name: str) -> dict[str, Estimate]:
    signals = {}
    for views in CONDITIONS:
        observer = _observer_named(name, task, views)
        trials = getattr(observer, "usual_trials", _MODEL_TRIALS)
        signals[views] = threshold(task, observer, views, trials).map(task.signal)
    return signals


def _observer_named(name: str, task: WireTask, views: str) -> Observer:
    if name == catalogue.BEST_2D:
        return best_2d([task], views)
    return best_affine_for([task]) if name == catalogue.BEST_AFFINE else catalogue.OBSERVERS[name]
