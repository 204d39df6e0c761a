"""A person's answers on an image task, with the very stimuli that she saw."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from workbench import __version__
from workbench.images.classification import ClassificationImage, classified
from workbench.images.confusions import Confusion, tallied
from workbench.images.recognition import image_threshold
from workbench.images.screens import MODEL_TRIALS
from workbench.images.stimuli import Stimuli
from workbench.images.task import ImageTask, Showing
from workbench.numerics import Array
from workbench.psychophysics.axes import CONTRAST
from workbench.psychophysics.crossing import percent
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.psychometric import PsychometricFit, fit_psychometric
from workbench.results import Result
from workbench.simulation.protocols import Observer
from workbench.simulation.thresholds import CRITERION


@dataclass(frozen=True, eq=False)
class Answers(Result):
    """One person's answered trials. ``fit_observers(answers.task, answers.stimuli, answers.choices)`` fits them.

    Attributes
    ----------
    task, person
        What she was tested on, and what her files call her.
    contrasts, choices
        Each trial's factor on its image, and the position of the class that she named.
    unanswered
        The number of trials that were left out for having no answer.
    """

    task: ImageTask
    person: str
    contrasts: Array = field(repr=False)
    choices: Array = field(repr=False)
    unanswered: int
    _showing: Showing = field(repr=False)
    _noise: Array = field(repr=False)

    @property
    def shown(self) -> Array:
        """The position of each trial's class."""
        return self.task.bank.classes[self._showing.indices]

    @property
    def stimuli(self) -> Stimuli:
        """Contrasts (trials, h, w)."""
        return self.task._stimuli(self._showing, self.contrasts, self._noise)

    @cached_property
    def psychometric(self) -> PsychometricFit:
        """A Weibull function of the contrast, which ``plot()`` draws."""
        chance = float(self.task.probabilities.max())
        return fit_psychometric(self.contrasts, self.choices == self.shown, guess_rate=chance)

    def threshold(self, criterion: float = CRITERION) -> Estimate:
        """Her threshold.

        Parameters
        ----------
        criterion
            The proportion correct.

        Returns
        -------
        Estimate
            As a contrast: the factor on the images.
        """
        return self.psychometric.threshold(criterion).on(CONTRAST, (criterion, 1 / len(self.task.classes)))

    def efficiency(self, criterion: float = CRITERION, observer: Observer | None = None) -> Estimate:
        """Her efficiency.

        Parameters
        ----------
        criterion
            The proportion correct at which the two thresholds are taken.
        observer
            By default, `PixelIdeal`.

        Returns
        -------
        Estimate
            The observer's threshold SNR over hers, where 1 is 100%.
        """
        model = image_threshold(self.task, observer, trials=MODEL_TRIALS, criterion=criterion)
        return model.efficiency(self.threshold(criterion))

    def confusion(self) -> Confusion:
        """Which class she took for which, over all the contrasts.

        Returns
        -------
        Confusion
            With a ``table()`` and ``plot()``.
        """
        counts = tallied(len(self.task.classes), self._scores, self.shown)
        return Confusion(tuple(self.task.classes), counts, self.person, {"version": __version__})

    def classification_image(self) -> ClassificationImage:
        """What she looked for. It takes thousands of trials to see much.

        Returns
        -------
        ClassificationImage
            Its ``plot()`` sets the images beside the ideal's templates.
        """
        parts = [(self._showing, self._noise, self._scores)]
        return classified(self.task, parts, self.person, {"version": __version__})

    def __str__(self) -> str:
        left_out = f" ({self.unanswered:,} without an answer left out)" if self.unanswered else ""
        right = np.mean(self.choices == self.shown)
        efficiency = self.efficiency()
        low, high = efficiency.interval
        against = f"\nEfficiency: {efficiency:.1%} (95% interval {low:.1%} to {high:.1%})" if efficiency.known else ""
        return (
            f"{self.person}: {right:.0%} right of {len(self.choices):,} trials{left_out}\n"
            f"Contrast for {percent(CRITERION)} correct: {self.threshold()}{against}"
        )

    @property
    def _scores(self) -> Array:
        return np.eye(len(self.task.classes))[self.choices]
