"""Showing an image task to a person: what fits a screen, and the keys that she answers with."""

import math
import string
from collections.abc import Sequence

import numpy as np

from workbench.images.task import ImageTask
from workbench.numerics import Array
from workbench.psychophysics.estimate import Estimate
from workbench.rendering.display import srgb

SCREEN_ADVICE = (
    "The result assumes a standard sRGB screen: turn off night mode and automatic brightness, and keep glare off it."
)
MODEL_TRIALS = 6000
"""For the threshold that a person's is set against."""
_DIGITS = "1234567890"
_LETTERS = string.ascii_lowercase
MOST_KEYS = len(_LETTERS + _DIGITS)
MOST_OF_ONE_KIND = len(_LETTERS)
_HEADROOM = 3
"""Standard deviations of the noise that must fit beside the image's peak. One such pixel in 700 is then clipped."""
_NOISE_SDS = (0.01, 0.32)
"""Less noise is lost between a screen's grey levels, and more does not fit."""
_LEAST_RANGE = 10
_USUAL_RANGE = 100
"""The highest SNR that fits, over the ideal's threshold. A person's efficiency is usually from 1 to 10%."""
_MOST_GUESSING = 0.7


def highest_contrast(task: ImageTask) -> float:
    """The largest factor on the images that fits, with the noise, between black and twice the background."""
    return (1 - _HEADROOM * task.noise_sd) / peak_of(task)


def peak_of(task: ImageTask) -> float:
    """The largest contrast in the images, of either sign."""
    return max(float(np.abs(block).max()) for block in task.bank.blocks())


def check_showable(task: ImageTask, most_classes: int = MOST_KEYS) -> None:
    """Refuse a task that a screen cannot show, or that a person could pass by guessing."""
    least, most = _NOISE_SDS
    if not least <= task.noise_sd <= most:
        problem = "would clip" if task.noise_sd > most else "would be lost between a screen's grey levels"
        raise ValueError(f"A noise σ of {task.noise_sd:g} {problem}. For a person, it must be from {least} to {most}.")
    if len(task.classes) > most_classes:
        raise ValueError(
            f"A person answers with one key, so there can be {most_classes} classes, not {len(task.classes)}."
        )
    if task.probabilities.max() > _MOST_GUESSING:
        raise ValueError(
            f"For a person, no class can have a prior over {_MOST_GUESSING}, or guessing would do as well."
        )


def check_range(task: ImageTask, ideal: Estimate) -> None:
    """Refuse a task whose stimuli would clip before a person could see them, given the ideal's threshold SNR."""
    ideal_snr = ideal.value
    if math.isnan(ideal_snr):
        raise ValueError(f"Even the ideal observer has no threshold on these images ({ideal.reason}).")
    fits = highest_contrast(task)
    if task.snr(fits) < _LEAST_RANGE * ideal_snr:
        noise_sd = 1 / (_HEADROOM + peak_of(task) * math.sqrt(_USUAL_RANGE * ideal_snr / task.mean_energy))
        remedy = f"Lower the noise σ to {noise_sd:.2g}" if noise_sd >= _NOISE_SDS[0] else "Use images that differ more"
        raise ValueError(
            f"A person would need a contrast of at least {task.contrast(_LEAST_RANGE * ideal_snr):.2g}, which would "
            f"clip: in this noise, {fits:.2g} fits. {remedy}, or use images with more pixels."
        )


def keys_of(classes: Sequence[str]) -> list[str]:
    """Each class's initial if those differ, or else the first keys in order.

    They are all digits or all letters where they can be, since PsychoPy cannot import a column with both.
    """
    usable = [keys for keys in (_DIGITS, _LETTERS) if len(keys) >= len(classes)] or [_LETTERS + _DIGITS]
    initials = [name[:1].lower() for name in classes]
    are_usable = len(set(initials)) == len(classes) and any(set(initials) <= set(keys) for keys in usable)
    return initials if are_usable else list(usable[0][: len(classes)])


def on_screen(contrasts: Array) -> Array:
    """An image (h, w) on a background of half the screen's white, as a square of sRGB bytes."""
    spare = max(contrasts.shape) - np.array(contrasts.shape)
    return srgb((1 + np.pad(np.asarray(contrasts), np.column_stack([spare // 2, spare - spare // 2]))) / 2)
