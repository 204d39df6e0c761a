"""One observer's threshold on some images, and all that follows from it."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import dataclass, field

import numpy as np

from workbench import checks
from workbench.images.classification import ClassificationImage, classification_on
from workbench.images.confusions import Confusion, confusion_on
from workbench.images.observers.matchers import PixelIdeal
from workbench.images.task import ImageTask
from workbench.images.trials import ImageSource
from workbench.psychophysics.axes import CONTRAST, NAMED_AXES
from workbench.psychophysics.crossing import percent
from workbench.psychophysics.efficiencies import efficiency
from workbench.psychophysics.estimate import Estimate
from workbench.results import Result
from workbench.simulation.curves import Curve
from workbench.simulation.observers import check_observer, title
from workbench.simulation.protocols import Observer, Views
from workbench.simulation.sources import TrialSet
from workbench.simulation.thresholds import CRITERION, MIN_TRIALS, thresholds_on

_CURVE = np.geomspace(1 / 64, 8, 10)
"""SNRs, as multiples of the threshold."""
_WITHOUT_A_THRESHOLD = np.geomspace(0.1, 1e5, 10)


@dataclass(frozen=True, eq=False)
class ImageThreshold(Result):
    """An observer's threshold on an `ImageTask`. Its methods simulate the same trials again.

    Attributes
    ----------
    snr
        The threshold as a²Ē/σ².
    task, observer, views, criterion
        What it is a threshold of.
    record
        The task's parameters, the trials, the seed and the version.
    """

    snr: Estimate
    task: ImageTask
    observer: Observer
    views: str
    criterion: float
    record: Mapping[str, object] = field(repr=False)
    _progress: bool = field(repr=False)

    @property
    def energy(self) -> Estimate:
        """The threshold as a²Ē, the sum of the squared contrasts of the pixels, in the task's noise."""
        return (self.snr * self.task.noise_sd**2).on(NAMED_AXES["energy"], self.snr.performance)

    @property
    def contrast(self) -> Estimate:
        """The threshold as the factor a on the images, in the task's noise."""
        return self.task.contrast(self.snr).on(CONTRAST, self.snr.performance)

    @property
    def peak_contrast(self) -> Estimate:
        """That factor times the largest contrast in the images, which is the same however strongly they were saved."""
        return self.contrast * self.task.peak

    def efficiency(self, contrast: float | Estimate, noise_sd: float | None = None) -> Estimate:
        """A person's efficiency against this observer.

        Parameters
        ----------
        contrast
            Her threshold at the same criterion, as the factor on the images. Divide a peak contrast by ``task.peak``.
        noise_sd
            The standard deviation of each pixel's contrast in her noise. By default, the task's.

        Returns
        -------
        Estimate
            The observer's threshold SNR over hers, where 1 is 100%.
        """
        hers = contrast if isinstance(contrast, Estimate) else Estimate.exact(checks.positive("contrast", contrast))
        return efficiency(self.snr, self.task.snr(hers, noise_sd).on(NAMED_AXES["snr"], hers.performance))

    def curve(self, executor: Executor | None = None) -> Curve:
        """The psychometric curve round the threshold, which ``plot()`` draws.

        Parameters
        ----------
        executor
            As in `image_threshold`.

        Returns
        -------
        Curve
            With its ``levels`` as SNRs, and its ``proportions``.
        """
        return curve_on(self._trials(executor), self.observer, self.snr)

    def confusion(self, snr: float | None = None, executor: Executor | None = None) -> Confusion:
        """Which class it takes for which, and its d′.

        Parameters
        ----------
        snr
            By default, the threshold.
        executor
            As in `image_threshold`.

        Returns
        -------
        Confusion
            With a ``table()``, a ``d_prime`` and ``plot()``.
        """
        return confusion_on(self._trials(executor), self.observer, self._level(snr))

    def classification_image(self, snr: float | None = None, trials: int = 10_000) -> ClassificationImage:
        """What it looks for, from the noise that goes with each of its answers.

        Parameters
        ----------
        snr
            By default, the threshold.
        trials
            An image's noise falls as their root.

        Returns
        -------
        ClassificationImage
            Its ``plot()`` sets the images beside the ideal's templates.
        """
        return classification_on(self._trials(None, trials), self.observer, self._level(snr))

    def __str__(self) -> str:
        heading = f"{title(self.observer)} on {self.views} views of {self.task._in_words}"
        if not self.snr.known:
            return f"{heading}\nNo threshold: {self.snr.reason}."
        lines = [
            heading,
            f"Threshold for {percent(self.criterion)} correct, from {self.record['trials']:,} simulated trials:",
            f"  SNR       {self.snr}",
            f"  energy    {self.energy}",
            f"  contrast  {self.contrast} times the images, which is a peak contrast of {self.peak_contrast:.3g}",
        ]
        return "\n".join(lines)

    def _level(self, snr: float | None) -> float:
        if snr is None and not self.snr.known:
            raise ValueError(f"There is no threshold to show it at ({self.snr.reason}). Give snr=.")
        return float(self.snr if snr is None else snr)

    def _trials(self, executor: Executor | None, count: int | None = None) -> TrialSet:
        source = ImageSource(self.task, self.views, executor, self._progress)
        return TrialSet(source, self.record["trials"] if count is None else count, self.record["seed"])  # type: ignore[arg-type]


def image_threshold(
    task: ImageTask,
    observer: Observer | None = None,
    views: Views = None,
    trials: int = 2000,
    seed: int = 0,
    executor: Executor | None = None,
    *,
    criterion: float = CRITERION,
    progress: bool = True,
) -> ImageThreshold:
    """An observer's `threshold` on some images, as an SNR, an energy and a contrast, and what follows from it.

    Parameters
    ----------
    task
        An `ImageTask`.
    observer
        By default, `PixelIdeal`.
    views
        "learned" (the default), or "novel" to have the observer lack the image that is shown.
    trials, seed
        As in `threshold`. Every observer gets the same trials.
    executor
        Where the template observers' work runs: by default here or, if it is long, on threads over the local cores.
        The numbers do not depend on it. `sweep` spreads any observers over one.
    criterion
        The proportion correct, between chance and 1.
    progress
        Whether to show a bar, once half a second has passed.

    Returns
    -------
    ImageThreshold
        It also gives a person's ``efficiency``, the ``confusion`` matrix, the ``classification_image`` and ``plot()``.

    Examples
    --------
    >>> import workbench as wb
    >>> ideal = image_threshold(wb.ImageTask(wb.letters("CDHKNORSVZ")))
    >>> f"{ideal.efficiency(contrast=0.17, noise_sd=0.15):.1f}"
    '0.1'
    """
    source = ImageSource(task, views, executor, checks.flag("progress", progress))
    observer = PixelIdeal() if observer is None else check_observer(observer)
    trial_set = TrialSet(source, checks.integer("trials", trials, MIN_TRIALS), seed)
    found = next(thresholds_on(trial_set, [observer], criterion))
    return ImageThreshold(found, task, observer, source.views_shown, criterion, source.record(trials, seed), progress)


def curve_on(trials: TrialSet, observer: Observer, snr: Estimate) -> Curve:
    """Simulate a curve round a threshold."""
    source = trials.source
    levels = snr.value * _CURVE if snr.known else _WITHOUT_A_THRESHOLD
    proportions = trials.proportions(observer, levels.tolist())
    record = source.record(trials.count, trials.seed)
    chance = 1 / source.alternatives(observer)
    return Curve(levels, proportions, source.axis, title(observer), source.condition, chance, record, snr)
