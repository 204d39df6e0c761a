"""An experiment that finds a person's threshold with a staircase in each condition, and sets it against models'."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from workbench.experiments.efficiencies import Efficiencies, with_interval
from workbench.experiments.outcomes import Outcome
from workbench.experiments.procedure import Procedure
from workbench.experiments.records import Record, TrialRow
from workbench.experiments.screens import Question, Responder
from workbench.numerics import Array
from workbench.psychophysics.axes import Axis, Levels
from workbench.psychophysics.crossing import percent
from workbench.psychophysics.estimate import Estimate, Status
from workbench.psychophysics.quest import Quest
from workbench.simulation.thresholds import CRITERION


class StaircaseProcedure(Procedure):
    """Its QUEST runs on the log of the signal, unless it says otherwise."""

    criterion: ClassVar[float] = CRITERION

    @property
    @abstractmethod
    def axis(self) -> Axis:
        """What the file's `level` measures."""

    @property
    def kind(self) -> str:
        """The class of its objects."""
        return self.name

    @abstractmethod
    def new_quest(self) -> Quest:
        """A staircase before its first trial. Stored runs are rebuilt with it, so it must never change."""

    @abstractmethod
    def model(self, observer: str) -> Mapping[str, Estimate]:
        """One of its observers' `signal` at threshold on the same objects, by condition."""

    def to_quest(self, level: Levels) -> Levels:
        """A level's place on the staircase's axis."""
        return np.log10(self.axis.signal(level))

    def from_quest(self, place: Levels) -> Levels:
        """The level at a place on the staircase's axis."""
        return self.axis.level(10.0**place)

    def signal(self, place: float) -> float:
        """The quantity whose ratio is the efficiency, at a place on the staircase's axis."""
        return 10.0**place

    def condition_name(self, condition: str) -> str:
        """A condition in a sentence."""
        return condition

    def next_level(self, condition: str) -> float:
        """What its staircase would show now."""
        return float(self.from_quest(self._quests[condition].next_level()))

    def before_test(self) -> str:
        return f"{super().before_test()} They are meant to be hard: expect to get about {self.criterion:.0%} right."

    def learn(self, row: TrialRow) -> None:
        self._quests[row["condition"]].update(self.to_quest(row["level"]), row["correct"])

    def stand_in(self) -> Responder:
        """She has the staircase's own psychometric function, with a threshold near the middle of its range."""
        rng = self._stand_ins_rng()
        quest = self.new_quest()
        threshold = rng.normal(np.mean(quest.limits), np.ptp(quest.limits) / 20)

        def respond(_number: int, question: Question) -> str:
            answer = question.secret["answer"]
            if rng.random() >= quest._error_rate(np.asarray(self.to_quest(question.level) - threshold)):
                return str(answer)
            return str(rng.choice([each.value for each in self.choices if each.value != answer]))

        return respond

    def outcome(self, record: Record) -> "Thresholds":
        tracks = {condition: Track.of(self, record.answered(condition)) for condition in self.conditions}
        return Thresholds(record, self, tracks)

    def prepare(self, observers: Sequence[str]) -> None:
        for observer in observers:
            self.model(observer)

    def efficiencies(self, outcomes: Sequence["Thresholds"], observer: str) -> Efficiencies:
        """Pool some of its runs."""
        return Efficiencies(outcomes, observer)

    def on_thresholds(self, outcome: "Thresholds") -> str:
        """What to tell a person who has a threshold in every condition."""
        observer = self.usual_observer()
        found = self.efficiencies([outcome], observer).mean
        parts = []
        for condition, track in outcome.tracks.items():
            where = f" on {self.condition_name(condition)}" if len(found) > 1 else ""
            parts.append(
                f"Your threshold{where} is {ranged(track.threshold)}: at that level you are right "
                f"{percent(self.criterion)} of the time. Your efficiency is {with_interval(found[condition])}."
            )
        return f"{' '.join(parts)} That is the share of your signal that the model “{observer}” needs."

    @cached_property
    def _quests(self) -> dict[str, Quest]:
        return {condition: self.new_quest() for condition in self.conditions}


@dataclass(frozen=True, eq=False)
class Track:
    """One staircase of a person's.

    Attributes
    ----------
    threshold
        In the unit of the file's `level`.
    posterior
        Its mean and interval on the staircase's axis. It has them even where the threshold is out of range, so that
        such a run can still be pooled.
    """

    procedure: StaircaseProcedure
    levels: Array
    correct: Array
    threshold: Estimate
    posterior: Estimate

    @classmethod
    def of(cls, procedure: StaircaseProcedure, rows: Sequence[TrialRow]) -> "Track":
        """From the answered trials of one condition."""
        scored = [row for row in rows if row["correct"] is not None]
        levels = np.array([row["level"] for row in scored], float)
        correct = np.array([row["correct"] for row in scored], bool)
        axis = procedure.axis
        if (levels <= axis.floor).any():
            raise ValueError(f"its column 'level' has {levels.min():g}, and every level must be above {axis.floor:g}")
        quest = procedure.new_quest()
        quest.update_all(procedure.to_quest(levels), correct)
        posterior = Estimate(quest.mean, quest.interval) if scored else Estimate.unknown("no trials")
        performance = procedure.criterion, 1 / len(procedure.choices)
        threshold = quest.estimate().map(procedure.from_quest).on(axis, performance)
        return cls(procedure, levels, correct, threshold, posterior)

    @property
    def signal(self) -> Estimate:
        """The posterior, as the quantity whose ratio is the efficiency."""
        return self.posterior.map(self.procedure.signal)

    @property
    def columns(self) -> dict[str, Array]:
        """The estimate and its interval after each trial, like a model's `Staircase`."""
        quest = self.procedure.new_quest()
        history = np.empty((len(self.levels), 3))
        for trial, (place, right) in enumerate(zip(self.procedure.to_quest(self.levels), self.correct, strict=True)):
            quest.update(place, right)
            history[trial] = quest.mean, *quest.interval
        estimates, lows, highs = self.procedure.from_quest(history.T)
        return {
            "trial": np.arange(1, len(self.levels) + 1),
            self.procedure.axis.name: self.levels,
            "correct": self.correct,
            "estimate": estimates,
            "low": lows,
            "high": highs,
        }


@dataclass(frozen=True, eq=False)
class Thresholds(Outcome):
    """A run's staircases, by condition."""

    procedure: StaircaseProcedure
    tracks: Mapping[str, Track]

    @property
    def at_chance(self) -> bool:
        return any(track.threshold.status is Status.NEVER_REACHED for track in self.tracks.values())

    @property
    def can_be_pooled(self) -> bool:
        return all(track.posterior.known for track in self.tracks.values())

    @property
    def has_every_threshold(self) -> bool:
        """Whether each staircase found one."""
        return all(track.threshold.known for track in self.tracks.values())

    def efficiency(self, observer: str, condition: str) -> Estimate:
        """Hers against one model."""
        return self.procedure.model(observer)[condition] / self.tracks[condition].signal

    def rows(self) -> list[dict[str, object]]:
        return [
            {
                "kind": self.procedure.kind,
                "condition": condition,
                "trials": len(track.levels),
                **track.threshold.cells("threshold"),
                "observer": observer,
                **self.efficiency(observer, condition).cells("efficiency"),
            }
            for condition, track in self.tracks.items()
            for observer in self.procedure.observers
        ]

    def sentence(self) -> str:
        if self.has_every_threshold:
            return self.procedure.on_thresholds(self)
        reasons = [
            track.threshold.reason + (f" on {self.procedure.condition_name(condition)}" if len(self.tracks) > 1 else "")
            for condition, track in self.tracks.items()
            if not track.threshold.known
        ]
        return (
            "The test adjusts its difficulty to find your threshold, and this run did not find one "
            f"({'; '.join(reasons)}). That happens with few trials, with guessing, or with the keys mixed up."
        )

    @classmethod
    def pool(cls, outcomes: Sequence[Self], observer: str) -> Efficiencies:
        return outcomes[0].procedure.efficiencies(outcomes, observer)


def ranged(found: Estimate) -> str:
    """A threshold with its interval in brackets."""
    return f"{found:.2g} ({found.interval[0]:.2g} to {found.interval[1]:.2g})"
