"""Any classifier, or any features of an image, as an observer that learns from trials of its own."""

import copy
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.images.observers.matchers import UNKNOWN_SNRS, image_task
from workbench.images.observers.ridge import Ridge
from workbench.images.spectra import noise_images
from workbench.images.task import ImageTask
from workbench.numerics import Array
from workbench.parallel import check_wanted
from workbench.parameters import Declared, parameter

_LEVELS_AN_OCTAVE = 2
_FEWEST_FOR_THEIR_OWN = 16
"""Fewer trials of one SNR, as on a staircase, go to a model that is trained at the nearest of those levels."""
_MODELS_KEPT = 6
"""Few, since some keep their whole training set."""
_PIXELS_AT_ONCE = 2_000_000
_MOST_FEATURE_BYTES = 300_000_000
_TRAINING = 1_000_003
"""A stream that no test trial uses."""


class Classifier(Protocol):
    """As in scikit-learn."""

    def fit(self, features: Array, classes: Array, /) -> object:
        """Learn from rows of features."""

    def predict(self, features: Array, /) -> ArrayLike:
        """The class of each row."""


def is_classifier(given: object) -> bool:
    """Whether it has the methods of one."""
    return all(callable(getattr(given, method, None)) for method in ("fit", "predict"))


def _checked_classifier(name: str, given: object) -> object:
    if isinstance(given, type) or not is_classifier(given):
        raise TypeError(
            f"{name} must be an instance with fit and predict, such as LogisticRegression(), not {given!r:.60}. "
            "Give a function of the images as features=."
        )
    return given


def _checked_function(name: str, given: object) -> object:
    if not callable(given):
        raise TypeError(f"{name} must be a function from images (count, h, w) to numbers, not {given!r:.60}.")
    return given


@dataclass(frozen=True, eq=False)
class Learner(Declared):
    """A classifier that is trained on trials of its own, at the SNR that it is then tested at.

    Examples
    --------
    >>> import workbench as wb
    >>> task = wb.ImageTask(wb.letters("XO", size=16))
    >>> wb.threshold(task, Learner(features=lambda images: images[:, ::2, ::2])) > wb.threshold(task, wb.PixelIdeal())
    True
    """

    classifier: Classifier | None = parameter(
        None,
        "Classifier",
        "Anything with scikit-learn's ``fit`` and ``predict``, which is copied for each training. By default, ridge "
        "regression on standardised features, with its penalty cross-validated.",
        check=_checked_classifier,
    )
    features: Callable[[Array], ArrayLike] | None = parameter(
        None,
        "Features",
        "A function from contrasts (count, h, w) to numbers (count, ...). By default, the pixels.",
        check=_checked_function,
    )
    training_trials: int = parameter(2000, "Training trials", "At each SNR.", limits=(10, 1_000_000))
    seed: int = parameter(
        0, "Seed", "Fixes those trials, and any ``random_state`` that is not set.", limits=(0, math.inf)
    )

    @property
    def title(self) -> str:
        """Its name in a plot."""
        parts = [
            "" if self.classifier is None else type(self.classifier).__name__,
            getattr(self.features, "__name__", "").strip("<>"),
        ]
        return " on ".join(str(part) for part in parts if part and part != "lambda") or "Linear learner"

    def score(self, task: ImageTask, stimuli: ArrayLike) -> Array:
        """Choose a class.

        Parameters
        ----------
        task, stimuli
            An `ImageTask`, and contrasts (count, h, w).

        Returns
        -------
        ndarray
            (count, classes), with 1 for the class that it predicts and 0 for the rest.
        """
        images, told = image_task(task, self)._checked_stimuli(stimuli)
        features = self._features_of(images)
        if told is None:
            return _one_hot(task, self._trained(task, tuple(UNKNOWN_SNRS)).predict(features))
        snrs = np.maximum(task.snr(told.contrasts), task.levels[0])
        _, groups, sizes = np.unique(snrs, return_inverse=True, return_counts=True)
        rounded = 2 ** (np.rint(_LEVELS_AN_OCTAVE * np.log2(snrs)) / _LEVELS_AN_OCTAVE)
        snrs = np.where(sizes[groups] < _FEWEST_FOR_THEIR_OWN, rounded, snrs)
        scores = np.empty((len(images), len(task.classes)))
        for snr in np.unique(snrs).tolist():
            scores[snrs == snr] = _one_hot(task, self._trained(task, (snr,)).predict(features[snrs == snr]))
        return scores

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_trained"}

    @cached_property
    def _trained(self) -> Callable[[ImageTask, tuple[float, ...]], Classifier]:
        return lru_cache(maxsize=_MODELS_KEPT)(self._train)

    def _train(self, task: ImageTask, snrs: tuple[float, ...]) -> Classifier:
        rng = checks.generator(self.seed, _TRAINING)
        showing = task._showing(self.training_trials, rng)
        contrasts = np.resize(task.contrast(np.array(snrs)), self.training_trials)
        step = max(1, _PIXELS_AT_ONCE // task.bank.pixels)
        parts = []
        for start in range(0, self.training_trials, step):
            check_wanted()
            part = slice(start, start + step)
            noise = noise_images(task.power, (len(contrasts[part]), *task.shape), rng)
            parts.append(self._features_of(np.asarray(task._stimuli(showing.take(part), contrasts[part], noise))))
            if parts[0][0].nbytes * self.training_trials > _MOST_FEATURE_BYTES:
                raise ValueError(
                    f"{self.training_trials:,} trials of {parts[0].shape[1]:,} features are over "
                    f"{_MOST_FEATURE_BYTES // 10**6} MB. Use fewer training_trials, or fewer features."
                )
        features = np.concatenate(parts)
        del parts
        model = self._untrained()
        model.fit(features, task.bank.classes[showing.indices])
        return model

    def _untrained(self) -> Classifier:
        if self.classifier is None:
            return Ridge()
        model = copy.deepcopy(self.classifier)
        if hasattr(model, "get_params") and hasattr(model, "set_params"):
            unset = [key for key, value in model.get_params().items() if key.endswith("random_state") and value is None]
            model.set_params(**dict.fromkeys(unset, self.seed % 2**32))
        return model

    def _features_of(self, images: Array) -> Array:
        features = np.asarray(images if self.features is None else self.features(images))
        if features.dtype.kind not in "biuf" or features.shape[:1] != (len(images),):
            raise ValueError(
                f"features gave {features.dtype} of shape {features.shape} for {len(images)} images. It is given "
                "them together, (count, h, w), and must give numbers (count, ...)."
            )
        return features.reshape(len(images), -1)


def _one_hot(task: ImageTask, classes: ArrayLike) -> Array:
    return (np.asarray(classes)[:, None] == np.arange(len(task.classes))).astype(float)
