"""Classification images: the noise that goes with each answer shows what an observer looks for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from workbench.images.spectra import filtered, inverse
from workbench.images.task import ImageTask, Showing
from workbench.images.trials import ImageBatch
from workbench.numerics import Array
from workbench.results import Result
from workbench.simulation.asking import choice_shares
from workbench.simulation.observers import title
from workbench.simulation.protocols import Observer
from workbench.simulation.sources import TrialSet


@dataclass(frozen=True, eq=False)
class ClassificationImage(Result):
    """For each class, the pixels that drew an observer to name it, beside those that the ideal observer weighs.

    Attributes
    ----------
    classes
        Their names.
    images
        (classes, h, w): the noise's covariance with each answer, among trials of the same class shown. The noise is
        aligned to where the image was, and divided by its power spectrum.
    templates
        The same shape: each class's mean image less the mean of all, divided by that spectrum.
    observer, trials, record
        Whose answers they are, how many, and what made them.
    """

    classes: tuple[str, ...]
    images: Array = field(repr=False)
    templates: Array = field(repr=False)
    observer: str
    trials: int
    record: Mapping[str, object] = field(repr=False)

    @property
    def correlations(self) -> Array:
        """Of each image with its template. The images' own noise lowers them, the more so with many pixels."""
        lengths = np.linalg.norm(self.images, axis=(1, 2)) * np.linalg.norm(self.templates, axis=(1, 2))
        return (self.images * self.templates).sum(axis=(1, 2)) / np.where(lengths > 0, lengths, np.nan)

    def __str__(self) -> str:
        if not self.images.any():
            return f"{self.observer} always gave a class the same answer, so the noise shows nothing. Lower the SNR."
        return (
            f"Classification images of {self.observer}, from {self.trials:,} trials. They correlate "
            f"{np.nanmean(self.correlations):.2f} with the ideal's templates on average. More trials raise that."
        )


def classified(
    task: ImageTask, parts: Iterable[tuple[Showing, Array, Array]], observer: str, record: Mapping[str, object]
) -> ClassificationImage:
    """From parts of a run: what was shown, the noise, and each trial's scores."""
    count = len(task.classes)
    by_named, by_shown = np.zeros((2, count, task.bank.pixels))
    counts = np.zeros((count, count))
    for showing, noise, scores in parts:
        named = choice_shares(scores).astype(np.float32)
        shown = np.eye(count, dtype=np.float32)[task.bank.classes[showing.indices]]
        if task.shifts:
            noise = np.array([np.roll(each, -by, (0, 1)) for each, by in zip(noise, showing.offsets, strict=True)])
        by_named += named.T @ noise.reshape(len(noise), -1)
        by_shown += shown.T @ noise.reshape(len(noise), -1)
        counts += shown.T @ named
    expected = counts / counts.sum(axis=1, keepdims=True).clip(1)
    is_varied = ((expected > 0) & (expected < 1)).any(axis=0)[:, None]
    covariances = is_varied * (by_named - expected.T @ by_shown) / counts.sum()
    means = task.bank.means.take(np.arange(count)).astype(float)
    differences = means - np.tensordot(task.probabilities, means, 1)
    images, templates = (
        filtered(each.reshape(means.shape), inverse(task.power)) for each in (covariances, differences)
    )
    return ClassificationImage(tuple(task.classes), images, templates, observer, round(counts.sum()), record)


def classification_on(trials: TrialSet, observer: Observer, snr: float) -> ClassificationImage:
    """Simulate one."""
    task = trials.source.task
    assert isinstance(task, ImageTask)
    level = trials.source.check_level(snr)

    def parts() -> Iterable[tuple[Showing, Array, Array]]:
        for batch in trials.batches():
            assert isinstance(batch, ImageBatch)
            for chunk, (scores, _) in zip(batch.chunks, batch.answered(observer, level), strict=True):
                yield chunk.showing, chunk.noise(), scores
                chunk.forget()

    return classified(task, parts(), title(observer), {"snr": level, **trials.source.record(trials.count, trials.seed)})
