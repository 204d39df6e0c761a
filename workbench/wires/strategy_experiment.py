"""Which observer are you? Trials on which 2D and 3D observers pick different images."""

from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from workbench import checks
from workbench.experiments.procedure import Procedure
from workbench.experiments.records import Record, TrialRow
from workbench.experiments.screens import SIDES, Question, Responder, Screen
from workbench.experiments.strategies import Choices
from workbench.numerics import Array
from workbench.simulation.asking import begin_run
from workbench.simulation.fitting.designs import MOST_CHOSEN, choose_trials
from workbench.simulation.fitting.evidence import FEWEST_TRIALS
from workbench.simulation.fitting.fits import ObserverFit
from workbench.simulation.protocols import Observer
from workbench.wires.inquiry import WireInquiry
from workbench.wires.observers import catalogue
from workbench.wires.observers.protocol import dimensions
from workbench.wires.observers.sequential import SimulatedPerson
from workbench.wires.pictures import flat_picture
from workbench.wires.recorded import as_cell, fit_to, opening_screens, task_cells, task_of, varied, wire_of_class
from workbench.wires.strategies import CANDIDATES
from workbench.wires.task import WireTask

_ORDER, _OBSERVER = range(1, 3)
_STAND_INS = (catalogue.IDEAL_3D2D, catalogue.IDEAL_2D2D, catalogue.PAPER_AFFINE)


class StrategyProcedure(Procedure):
    """A class sees the same pairs, each person in her own order. No answer is scored, or feedback would teach 3D."""

    name = "strategy"
    title = "Which observer are you?"
    default_trials = 60
    choices = SIDES
    shown_columns = tuple(side.value for side in SIDES)
    fits_strategies = True

    def __init__(self, seed: int, trials: int, task: WireTask) -> None:
        super().__init__(seed, checks.integer("trials", trials, FEWEST_TRIALS, MOST_CHOSEN))
        self.task = task

    @classmethod
    def for_class(cls, class_code: str, seed: int, trials: int, kind: str | None) -> Self:
        return cls(seed, trials, _class_task(class_code, kind or "irregular"))

    @classmethod
    def from_row(cls, row: TrialRow) -> Self:
        return cls(int(row["seed"]), int(row["trials"]), task_of(row))

    def constants(self) -> TrialRow:
        return task_cells(self.task)

    def introduction(self) -> list[Screen]:
        each_trial = "two flat shapes: choose the one that looks more like your object, seen from any side."
        return [
            *opening_screens(self.title, self.task, each_trial, self.trials),
            Screen(
                "The test",
                f"{self.trials} trials, without feedback. Go by your first impression, and guess if you must. "
                "Answer with ← and →, F and J, or a tap.",
            ),
        ]

    def get_ready(self) -> None:
        _pairs(self.task, self.trials)

    def question(self, number: int) -> Question:
        def screen() -> Screen:
            images = [flat_picture(points, self.task.wire.has_rods) for points in self._stimuli[number]]
            return Screen("Which is more like your object?", "", images, choices=SIDES, one_size=True)

        return Question(self.conditions[0], 0, {"answer": ""}, screen)

    def shown(self, number: int) -> TrialRow:
        return {
            name: as_cell(points, 3) for name, points in zip(self.shown_columns, self._stimuli[number], strict=True)
        }

    def answering(self, observer: Observer) -> Responder:
        if dimensions(observer) > 2:
            raise ValueError("That observer needs each vertex's depth, and this test shows flat images.")
        choose = begin_run(self.task, observer, checks.generator(self.seed, _OBSERVER))

        def respond(number: int, _question: Question) -> str:
            left, right = self._stimuli[number, :, None].copy()
            return "left" if choose(left, right)[0] > 0 else "right"

        return respond

    def stand_in(self) -> Responder:
        """One in three knows the wire in 3D, and the others compare images."""
        rng = self._stand_ins_rng()
        observer = catalogue.OBSERVERS[_STAND_INS[rng.integers(len(_STAND_INS))]]
        return self.answering(varied(SimulatedPerson(observer), rng.standard_normal()))

    def outcome(self, record: Record) -> Choices:
        return Choices(record, self)

    def fit(self, record: Record) -> ObserverFit:
        return fit_to(self.task, record)

    @cached_property
    def _stimuli(self) -> Array:
        return checks.generator(self.seed, _ORDER).permutation(_pairs(self.task, self.trials))


@lru_cache(maxsize=64)
def _class_task(class_code: str, kind: str) -> WireTask:
    """As its file will give it back, so that both share the trials and their chances."""
    task = task_of(task_cells(WireTask(wire_of_class(class_code, kind))))
    if obstacle := WireInquiry(task).obstacle_to(CANDIDATES):
        raise ValueError(f"The strategy test cannot use the {kind} kind: {obstacle}.")
    return task


@lru_cache(maxsize=16)
def _pairs(task: WireTask, count: int) -> Array:
    return np.array(choose_trials(task, count))
