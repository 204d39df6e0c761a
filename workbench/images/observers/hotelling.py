"""The channelized Hotelling observer: the best linear rule on a few channels' responses."""

import itertools
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.images.banks import Bank
from workbench.images.lenses import Lens
from workbench.images.makers import gabor_on
from workbench.images.observers.matchers import UNKNOWN_SNRS, image_task
from workbench.images.spectra import filtered
from workbench.images.task import ImageTask
from workbench.numerics import Array, log_sum_exp
from workbench.parameters import Declared, parameter

_CYCLES = (2.0, 4.0, 8.0, 16.0)
_ANGLES = (0, 36, 72, 108, 144)
_PHASES = (0, 90)
_WIDTH_IN_PERIODS = 0.56
"""It gives a bandwidth of one octave."""
_MOST_CHANNELS = 1000


def _checked_channels(name: str, given: ArrayLike) -> Array:
    channels = checks.finite_array(name, given).astype(np.float32)
    if channels.ndim != 3 or not channels.any():
        raise ValueError(f"{name} must be images (k, h, w) that are not all blank, not of shape {channels.shape}.")
    checks.integer("The number of channels", len(channels), 1, _MOST_CHANNELS)
    return channels


class _Moments(NamedTuple):
    """The channels, (c, pixels), and of their responses at a contrast of 1: each class's mean, and their covariance."""

    channels: Array
    means: Array
    within_classes: Array


@dataclass(frozen=True, eq=False)
class Hotelling(Declared):
    """The channelized Hotelling observer: the best linear rule on the responses of a few channels.

    Its covariance is the noise's, and that of the images and positions within the classes. Both are exact.
    """

    channels: ArrayLike | None = parameter(
        None,
        "Channels",
        "Images (k, h, w). By default, Gabors of one octave at the centre: 2, 4, 8 and 16 cycles per image width, in "
        "five orientations and two phases.",
        check=_checked_channels,
    )

    title: ClassVar[str] = "Channelized Hotelling"
    score_name: ClassVar[str] = "log likelihood"

    def score(self, task: ImageTask, stimuli: ArrayLike) -> Array:
        """Score every class.

        Parameters
        ----------
        task, stimuli
            An `ImageTask`, and contrasts (count, h, w).

        Returns
        -------
        ndarray
            Linear discriminants (count, classes).
        """
        images, told = image_task(task, self)._checked_stimuli(stimuli)
        moments = _moments(self, task)
        responses = images.reshape(len(images), -1) @ moments.channels.T
        if told is None:
            each = [_discriminants(task, moments, responses, contrast) for contrast in task.contrast(UNKNOWN_SNRS)]
            return log_sum_exp(np.array(each), axis=0)
        scores = np.empty((len(images), len(task.classes)))
        for contrast in np.unique(told.contrasts):
            trials = told.contrasts == contrast
            scores[trials] = _discriminants(task, moments, responses[trials], contrast)
        return scores


def _discriminants(task: ImageTask, moments: _Moments, responses: Array, contrast: float) -> Array:
    """The Gaussian log likelihood of each class, with its prior."""
    covariance = task.noise_sd**2 * np.eye(len(moments.channels)) + contrast**2 * moments.within_classes
    values, vectors = np.linalg.eigh(covariance)
    whitening = vectors / np.sqrt(values)
    seen = responses @ whitening
    means = contrast * moments.means @ whitening
    of_the_trial = (seen**2).sum(axis=1, keepdims=True) + np.log(values).sum()
    return seen @ means.T - ((means**2).sum(axis=1) + of_the_trial) / 2 + np.log(task.probabilities)


@lru_cache(maxsize=8)
def _moments(observer: Hotelling, task: ImageTask) -> _Moments:
    channels = _gabors(task.shape) if observer.channels is None else np.asarray(observer.channels)
    if channels.shape[1:] != task.shape:
        raise ValueError(f"The channels have shape {channels.shape[1:]}, and the stimuli {task.shape}.")
    channels = _independent(channels, task)
    bank = task.bank
    lens = Lens(Bank([channels]), 1.0, bank, task.shifts)
    means = np.zeros((len(task.classes), len(channels)))
    second = np.zeros((len(channels), len(channels)))
    start = 0
    for block in bank.blocks():
        responses = lens.products(block).reshape(len(block), len(channels), -1).astype(float)
        indices = start + np.arange(len(block))
        np.add.at(means, bank.classes[indices], responses.mean(axis=2) / bank.counts[bank.classes[indices], None])
        weighted = responses * task._image_probabilities[indices, None, None] / task.positions
        second += np.tensordot(weighted, responses, ((0, 2), (0, 2)))
        start += len(block)
    values, vectors = np.linalg.eigh(second - (means.T * task.probabilities) @ means)
    within = (vectors * values.clip(0)) @ vectors.T
    return _Moments(channels.reshape(len(channels), -1), means, within)


def _independent(channels: Array, task: ImageTask) -> Array:
    """Combinations that span the same channels, and whose responses to the noise are independent with unit variance."""
    flat = channels.reshape(len(channels), -1).astype(float)
    covariance = flat @ filtered(channels.astype(float), task.power).reshape(flat.shape).T
    values, vectors = np.linalg.eigh(covariance)
    is_kept = values > 1e-8 * values[-1]
    return ((vectors[:, is_kept] / np.sqrt(values[is_kept])).T @ flat).reshape(-1, *task.shape).astype(np.float32)


def _gabors(shape: tuple[int, int]) -> Array:
    width = shape[1]
    visible = [cycles for cycles in _CYCLES if cycles <= width / 2] or [width / 2]
    settings = itertools.product(visible, _ANGLES, _PHASES)
    return np.array(
        [gabor_on(shape, cycles, angle, phase, _WIDTH_IN_PERIODS * width / cycles) for cycles, angle, phase in settings]
    )
