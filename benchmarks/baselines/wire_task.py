"""The wire task's trials and its threshold.

Stimuli are (coordinates, vertices, trials), since NumPy is quickest when the long axis is last.
"""

import numpy as np
from scipy.spatial.transform import Rotation

from benchmarks.baselines.search import crossing

SIGMA = 0.254
_TURNS = [(angle, 0, 0) for angle in range(0, 360, 60)] + [(0, angle, 0) for angle in range(60, 360, 60)]
LEARNED_VIEWS = Rotation.from_rotvec(_TURNS, degrees=True).as_matrix()


def learned_images(vertices):
    """(views, vertices, 2)."""
    return (vertices @ LEARNED_VIEWS.mT)[..., :2]


class Trials:
    """Random numbers that are drawn once, and used at every distractor noise."""

    def __init__(self, vertices, views="novel", dimensions=2, count=2000, seed=0):
        rng = np.random.default_rng(seed)
        if views == "novel":
            rotations = Rotation.random(count, rng=rng).as_matrix()
        else:
            rotations = rng.choice(LEARNED_VIEWS, count)
        self._posed = vertices @ rotations[:, :dimensions].transpose(1, 2, 0)
        self.targets = self._posed + SIGMA * rng.standard_normal(self._posed.shape)
        self._distractor_noise = rng.standard_normal(self._posed.shape)

    def distractors(self, sd):
        return self._posed + sd * self._distractor_noise


def threshold(score, trials):
    """The distractor noise at which the target scores higher on 75% of trials."""
    target_scores = score(trials.targets)
    return _searched(lambda distractors: np.mean(target_scores > score(distractors)), trials)


def learning_threshold(score_pairs, trials):
    """The same for an observer whose scores of the targets depend on the distractors that it has seen."""

    def proportion_correct(distractors):
        target_scores, distractor_scores = score_pairs(trials.targets, distractors)
        return np.mean(target_scores > distractor_scores)

    return _searched(proportion_correct, trials)


def _searched(proportion_correct, trials):
    """The search has the workbench's axis, start and step, and so its precision."""

    def at_excess(excess):
        return proportion_correct(trials.distractors(SIGMA * (1 + excess)))

    return SIGMA * (1 + crossing(at_excess, criterion=0.75, chance=0.5, start=0.66, step=1.15))
