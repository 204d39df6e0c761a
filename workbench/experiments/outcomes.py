"""What one run comes to: its staircases, its thresholds, and the models' on the same objects."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np

from workbench.complexity.design import Design, Settings
from workbench.complexity.measure import view_complexity
from workbench.complexity.object_sets import object_set
from workbench.experiments import shadow_procedure
from workbench.experiments.naming_procedure import naming_quest, solids
from workbench.experiments.procedure import Row
from workbench.experiments.records import Record, procedure_of
from workbench.experiments.wire_procedure import person_quest, task_of
from workbench.numerics import Array
from workbench.psychophysics.axes import NAMED_AXES, Axis
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.quest import Quest
from workbench.psychophysics.statistics import mean_of
from workbench.wires import studies
from workbench.wires.best_2d import BEST_2D, best_2d
from workbench.wires.observers.protocol import Observer
from workbench.wires.staircases import level_to_sd, sd_to_level
from workbench.wires.studies import BEST_AFFINE, PAPER_AFFINE
from workbench.wires.task import WireTask
from workbench.wires.thresholds import threshold
from workbench.wires.views import CONDITIONS

CONTROL = "No memory"
IDEAL = "Ideal observer"
WIRE_OBSERVERS = (
    "3D/3D ideal",
    "3D/2D ideal",
    BEST_2D,
    "2D/2D ideal",
    BEST_AFFINE,
    PAPER_AFFINE,
    "Affine neighbour",
    CONTROL,
)


@dataclass(frozen=True, eq=False)
class Track:
    """One staircase of a person's.

    Attributes
    ----------
    threshold
        In the unit of the file's `level`.
    signal
        The quantity whose ratio is the efficiency: σ_d² − σ_t² for wires, and the SNR for naming. It is the
        posterior's even where the threshold is out of range, so that such a run can still be pooled.
    """

    threshold: Estimate
    signal: Estimate
    levels: Array
    correct: Array
    _new_quest: Callable[[], Quest]
    _to_axis: Callable[[Any], Any]
    _from_axis: Callable[[Any], Any]

    @property
    def columns(self) -> dict[str, Array]:
        """The estimate and its interval after each trial, like a model's `Staircase`."""
        quest = self._new_quest()
        history = np.empty((len(self.levels), 3))
        for trial, (level, right) in enumerate(zip(self._to_axis(self.levels), self.correct, strict=True)):
            quest.update(level, right)
            history[trial] = quest.mean, *quest.interval
        posterior = dict(zip(("estimate", "low", "high"), self._from_axis(history.T), strict=True))
        return {
            "trial": np.arange(1, len(self.levels) + 1),
            "distractor_sd": self.levels,
            "correct": self.correct,
            **posterior,
        }


@dataclass(frozen=True, eq=False)
class Outcome:
    """A run's staircases by condition, or for the shadow task its share of "yes" by condition."""

    record: Record
    tracks: Mapping[str, Track]
    yes: Mapping[str, float]
    wire_task: WireTask | None = None

    @property
    def kind(self) -> str:
        """The class of its objects."""
        return self.wire_task.wire.kind if self.wire_task else "geometric"

    @property
    def at_chance(self) -> bool:
        """Whether a staircase never reached its criterion."""
        return any("never reached" in track.threshold.reason for track in self.tracks.values())

    @property
    def observers(self) -> tuple[str, ...]:
        """The models that its efficiency can be against."""
        return WIRE_OBSERVERS if self.wire_task else (IDEAL,)

    def model(self, observer: str) -> Mapping[str, Estimate]:
        """A model's `Track.signal` at threshold on the same objects, by condition."""
        return _wire_model(self.wire_task, observer) if self.wire_task else {"noise": _ideal_naming()[0]}


def outcome_of(record: Record) -> Outcome:
    """Compute it from the file's rows alone."""
    procedure_of(record.rows[0])
    answered = [row for row in record.tests if row["response"]]
    if record.task == "shadows":
        answers = {
            name: [row["response"] == "yes" for row in answered if row["condition"] == name]
            for name in shadow_procedure.CONDITIONS
        }
        return Outcome(record, {}, {name: float(np.mean(each)) if each else math.nan for name, each in answers.items()})
    if record.task == "naming":
        to_snr = _ideal_naming()[1] / record.rows[0]["noise_sd"] ** 2
        track = _track(
            answered, naming_quest, np.log10, lambda x: 10**x, lambda x: to_snr * 100**x, NAMED_AXES["contrast"]
        )
        return Outcome(record, {"noise": track}, {})
    task = task_of(record.rows[0])
    axes = lambda sd: sd_to_level(sd, task.target_sd), lambda x: level_to_sd(x, task.target_sd), lambda x: 10**x
    by_condition = {name: [row for row in answered if row["condition"] == name] for name in CONDITIONS}
    return Outcome(
        record, {name: _track(rows, person_quest, *axes, task.axis) for name, rows in by_condition.items()}, {}, task
    )


def _track(
    rows: Sequence[Row], new_quest: Callable[[], Quest], to_axis: Any, from_axis: Any, to_signal: Any, axis: Axis
) -> Track:
    scored = [row for row in rows if row["correct"] is not None]
    levels = np.array([row["level"] for row in scored], float)
    correct = np.array([row["correct"] for row in scored], bool)
    if (levels <= axis.floor).any():
        raise ValueError(f"its column 'level' has {levels.min():g}, and every level must be above {axis.floor:g}")
    quest = new_quest()
    quest.update_all(to_axis(levels), correct)
    signal = Estimate(quest.mean, quest.interval).map(to_signal) if scored else Estimate.unknown("no trials")
    return Track(quest.estimate().map(from_axis).on(axis), signal, levels, correct, new_quest, to_axis, from_axis)


@lru_cache(maxsize=4096)
def _wire_model(task: WireTask, name: str) -> dict[str, Estimate]:
    trials = 3000 if "3D" in name else 18_000
    found = {views: threshold(task, observer, views, trials) for views, observer in _observers(task, name).items()}
    return {views: each.map(task.axis.signal) for views, each in found.items()}


def _observers(task: WireTask, name: str) -> dict[str, Observer]:
    """The observer that goes by a name in each condition."""
    if name == BEST_2D:
        return {views: best_2d([task], views) for views in CONDITIONS}
    if name == BEST_AFFINE:
        gammas = (0.01, 0.05, *studies.PAPER_GAMMAS[:7:3], 2.54)
        grid = studies.affine_grid({0: task}, gammas, (1, 20, 80), 2000, 1, "novel")
        return dict.fromkeys(CONDITIONS, studies.best_affine(grid))
    return dict.fromkeys(CONDITIONS, studies.OBSERVERS[name])


def prepare(outcome: Outcome, observers: Sequence[str]) -> None:
    """Simulate and remember what pooling this run against these observers will need. It is the slow part."""
    for observer in (*observers, BEST_2D):
        outcome.model(observer)


@cache
def _ideal_naming() -> tuple[Estimate, float]:
    """The ideal's threshold SNR, well onto its plateau, and the mean energy of a view at a contrast of 1."""
    result = view_complexity(object_set("geometric"), 4096, test_sets=16, progress=False)
    design = Design(solids(), Settings())
    energy = np.mean([np.square(design.images(index, 0, 512) / np.float32(255)).sum(axis=1) for index in range(3)])
    return mean_of(np.log(result.snrs()[:, -1])).map(math.exp), float(energy)
