"""One trial opened up: what an observer makes of a target and a distractor."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.numerics.rotations import random_rotations
from workbench.simulation import asking
from workbench.simulation.observers import is_chooser, is_scorer
from workbench.simulation.protocols import Observer
from workbench.wires.observers import protocol
from workbench.wires.observers.protocol import Explanation
from workbench.wires.task import WireTask
from workbench.wires.trials import Trials
from workbench.wires.views import pose

STAIRCASE_TRIALS = 120
_REFERENCE_TRIALS = 63


@dataclass(frozen=True)
class StagedTrial:
    """One of a staircase's trials at any distractor noise. Its noise is fixed to the wire, and turns with it."""

    task: WireTask
    distractor_sd: float
    seed: int
    views: str
    index: int

    @cached_property
    def objects(self) -> Array:
        """The target and the distractor in the wire's own frame, (2, n, 3)."""
        return self._trials.pair(self.index, self.distractor_sd, 3) @ self.view

    @property
    def view(self) -> Array:
        """The rotation in which the staircase showed it."""
        return self._trials.views[self.index]

    @cached_property
    def _trials(self) -> Trials:
        return self.task.trial_source(self.views).batch(STAIRCASE_TRIALS, self.seed)


@dataclass(frozen=True, eq=False)
class Decision:
    """An observer's answer to one trial.

    Attributes
    ----------
    preference
        1 for the target, −1 for the distractor and 0 for a tie.
    scores
        Of the target and the distractor; None if the observer only chooses.
    """

    preference: int
    scores: Array | None

    def as_recorded(self, correct: bool) -> "Decision":
        """With the answer that it gave in a staircase, where it had its memory, its noise and a coin for ties."""
        return replace(self, preference=1 if correct else -1)


def decide(task: WireTask, observer: Observer, stimuli: Array, seed: int) -> Decision:
    """Show it a target and a distractor, (2, n, 3) in the viewer's frame."""
    scores = protocol.scores(task, observer, stimuli) if is_scorer(observer) else None
    if scores is not None and not is_chooser(observer):
        return Decision(int(asking.preference(scores[:1], scores[1:])[0]), scores)
    rng = checks.generator(seed)
    choose = asking.begin_run(task, observer, rng)
    side = 1 if rng.random() < 0.5 else -1
    first, second = np.array(stimuli[::side, None, :, : protocol.dimensions(observer)])
    return Decision(side * int(np.sign(choose(first, second)[0])), scores)


def decision_rows(decisions: Mapping[str, Decision]) -> list[dict[str, str | float | bool]]:
    """A row for each named observer and each of the two stimuli."""
    return [
        {
            "observer": name,
            "stimulus": stimulus,
            "score": np.nan if decision.scores is None else float(decision.scores[index]),
            "picked": decision.preference == side,
        }
        for name, decision in decisions.items()
        for index, (stimulus, side) in enumerate([("target", 1), ("distractor", -1)])
    ]


class OpenedTrial(NamedTuple):
    """Templates (k, n, 2), the target's and the distractor's images (2, n, 2), and an observer's account of each."""

    templates: Array
    images: Array
    accounts: list[Explanation]

    def columns(self) -> dict[str, Array | None]:
        """Each template's weight for each image."""
        target, distractor = self.accounts
        return {
            "template": np.arange(1, len(self.templates) + 1),
            "target_weight": target.weights,
            "distractor_weight": distractor.weights,
        }


def open_up(task: WireTask, observer: Observer, stimuli: Array) -> OpenedTrial:
    """Have it account for a target and a distractor, (2, n, 3) in the viewer's frame."""
    accounts = [protocol.explanation(task, observer, stimulus) for stimulus in stimuli]
    return OpenedTrial(task.templates, stimuli[..., :2], accounts)


def having_studied_others(task: WireTask, seed: int) -> WireTask:
    """The task for an observer that learned as many views, but random ones."""
    return replace(task, learned_views=random_rotations(len(task.learned_views), checks.generator(seed)))


@dataclass(frozen=True)
class ScoreScale:
    """Puts any observer's scores between 0 and 1.

    Its best score for a noiseless learned view is 1, and its median for a rough distractor in a novel view is ½.
    """

    best: float
    typical: float

    @classmethod
    def of(cls, task: WireTask, observer: Observer) -> "ScoreScale":
        """Measure the two anchors."""
        rough = Trials(task, None, _REFERENCE_TRIALS, seed=0).distractors(3 * task.target_sd, 3)
        learned = pose(task.wire.vertices, task.learned_views)
        best, typical = (protocol.scores(task, observer, stimuli) for stimuli in (learned, rough))
        return cls(float(best.max()), float(np.sort(typical)[len(typical) // 2]))

    def __call__(self, score: float) -> float:
        """The place of a score on the scale."""
        spread = self.best - self.typical
        shortfall = max(self.best - score, 0)
        return spread / (spread + shortfall) if 0 < spread < np.inf else float(score >= self.best)
