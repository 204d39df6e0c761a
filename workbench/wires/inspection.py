"""One trial opened up: what an observer makes of a target and a distractor."""

from dataclasses import dataclass

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.wires.observers import protocol
from workbench.wires.observers.protocol import Observer
from workbench.wires.task import WireTask
from workbench.wires.trials import Trials
from workbench.wires.views import pose

_REFERENCE_TRIALS = 63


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


def decide(task: WireTask, observer: Observer, stimuli: Array, seed: int) -> Decision:
    """Show it a target and a distractor, (2, n, 3) in the viewer's frame."""
    scores = protocol.scores(task, observer, stimuli) if hasattr(observer, "score") else None
    if scores is not None and not hasattr(observer, "begin_run"):
        return Decision(int(protocol.preference(scores[:1], scores[1:])[0]), scores)
    rng, seen = checks.generator(seed), stimuli[:, None, :, : protocol.dimensions(observer)]
    choose = protocol.begin_run(task, observer, rng)
    return Decision(int(protocol.prefers_target(choose, seen[0], seen[1], rng.random(1) < 0.5)[0]), scores)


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
        spread, shortfall = self.best - self.typical, max(self.best - score, 0)
        return spread / (spread + shortfall) if 0 < spread < np.inf else float(score >= self.best)
