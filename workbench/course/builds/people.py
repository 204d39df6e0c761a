"""Exercises on measuring people."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from workbench.course.builds.build import Build, Mistake
from workbench.numerics import Array
from workbench.psychophysics.summaries import mean_of


def _settles_at(stepped: Array, level: float) -> Array:
    """Whether each step goes up, and the proportion correct at which the two cancel."""
    after_right, after_wrong = np.log(stepped / level)
    return np.array([after_right > 0, after_wrong > 0, after_wrong / (after_wrong - after_right)])


def _stepping(after_right: float, after_wrong: float) -> Callable[[float], ArrayLike]:
    return lambda level: level * 1.1 ** np.array([after_right, after_wrong])


STAIRCASE = Build(
    lambda rng: (rng.uniform(0.01, 3),),
    _stepping(-1, 3),
    "a rule that settles at 75% correct",
    [
        Mistake(
            "Equal steps cancel at 50% correct, which is guessing. The step up must be the larger.", _stepping(-1, 1)
        ),
        Mistake("Those steps cancel at 25% correct. It is the step up that must be the larger.", _stepping(-3, 1)),
        Mistake(
            "Those steps cancel at 67% correct. At 75% there are three right answers to each wrong one.",
            _stepping(-1, 2),
        ),
        Mistake(
            "Those steps cancel at 80% correct. At 75% there are three right answers to each wrong one.",
            _stepping(-1, 4),
        ),
        Mistake("The two are swapped. Return the level after a right answer first.", _stepping(3, -1)),
        Mistake("It goes the wrong way. A right answer should lower the level.", _stepping(1, -3)),
    ],
    "Three steps down must undo one step up: divide by a factor, or multiply by that factor cubed.",
    _settles_at,
    0.02,
)

POOLING = Build(
    lambda rng: (rng.lognormal(-1, 0.7, 12),),
    lambda efficiencies: math.exp(mean_of(np.log(efficiencies)).value),
    "the class's mean in ClassResults",
    [
        Mistake("That is the ordinary mean, which a few large ratios pull up. Average the logs.", np.mean),
        Mistake(
            "That is the mean of the logs. Go back to an efficiency with np.exp.", lambda each: np.log(each).mean()
        ),
        Mistake("The median is fair too, but it wastes data. Average the logs.", np.median),
        Mistake("np.exp undoes np.log, and not np.log10.", lambda each: np.exp(np.log10(each).mean())),
    ],
    "It takes np.log, a mean and np.exp, in that order.",
)


def _of_choices(first: Array, choices: Array) -> Array:
    return np.where(choices == 0, first, 1 - first)


EVIDENCE = Build(
    lambda rng: (rng.uniform(0.05, 0.95, 20), rng.integers(2, size=20)),
    lambda first, choices: stats.bernoulli.logpmf(choices, 1 - first).sum(),
    "the Bernoulli likelihood",
    [
        Mistake(
            "That ignores her choices. Where she chose the second image, the chance is 1 − chance_first.",
            lambda first, _choices: np.log(first).sum(),
        ),
        Mistake(
            "The two choices are swapped: 0 is the first image.",
            lambda first, choices: np.log(_of_choices(first, 1 - choices)).sum(),
        ),
        Mistake("That is the likelihood itself. Return its log.", lambda *case: _of_choices(*case).prod()),
        Mistake(
            "Trials are independent, so their chances multiply, and their logs add.",
            lambda *case: np.log(_of_choices(*case).sum()),
        ),
        Mistake(
            "Sum the logs, and do not average them: evidence grows with the trials.",
            lambda *case: np.log(_of_choices(*case)).mean(),
        ),
    ],
    "np.where(choices == 0, chance_first, 1 - chance_first) has the chance of each choice that she made.",
)
