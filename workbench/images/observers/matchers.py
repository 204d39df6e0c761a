"""Observers that set the stimulus against templates, by their products. The simulator draws no pixels for these."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.images.banks import Bank
from workbench.images.lenses import Lens
from workbench.images.spectra import Spectrum, at_frequencies, inverse, noise_images
from workbench.images.stimuli import Stimuli, Told
from workbench.images.task import ImageTask
from workbench.images.terms import class_sums, leave_out, packed
from workbench.numerics import Array, log_sum_exp
from workbench.parameters import Declared, parameter
from workbench.simulation.observers import offered
from workbench.simulation.protocols import Choose

UNKNOWN_SNRS = np.geomspace(0.5, 2048, 13)
"""Those that an observer allows for, equally, when it is not told the contrast."""
_TERMS_AT_ONCE = 4_000_000


def image_task(task: object, observer: object) -> ImageTask:
    """Return the task of an observer of images."""
    if not isinstance(task, ImageTask):
        raise TypeError(f"{type(observer).__name__} is for an ImageTask, not a {type(task).__name__}.")
    return task


@dataclass(frozen=True)
class Matcher(Declared):
    """It sums the likelihoods of each class's templates at every position, with the priors, or else takes the best."""

    _sums: ClassVar[bool] = True
    leaves_one_out: ClassVar[bool] = True
    """Whether it can set one image aside. On novel views, any other is given a task that lacks that image."""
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
            Log likelihoods (count, classes), but for a constant of each trial.
        """
        images, told = image_task(task, self)._checked_stimuli(stimuli)
        step = max(1, _TERMS_AT_ONCE // (len(task.bank) * task.positions))
        parts = (slice(start, start + step) for start in range(0, len(images), step))
        return np.concatenate([self._of_images(task, images[part], told and told.take(part)) for part in parts])

    def _lens(self, task: ImageTask) -> Lens:
        raise NotImplementedError

    def _bank(self, task: ImageTask) -> Bank:
        """The templates that its lens has."""
        return task.bank

    def _trust(self, task: ImageTask) -> float:
        """The factor on its log likelihoods: the task's noise variance over what it assumes."""
        return 1.0

    def _own_noise(self, task: ImageTask) -> Spectrum | None:
        """The power that it adds, where the task's has a mean of 1."""
        return None

    def _terms_of(self, task: ImageTask, images: Array) -> Array:
        """Of pixels, in which the signal is not known apart from the noise."""
        lens = self._lens(task)
        products = lens.products(images) / task.noise_sd
        energies = np.broadcast_to(lens.energies[:, None, None], (1, *products.shape[1:]))
        return packed(energies - energies.min(), np.zeros(len(images)), np.zeros((len(images), 2)), products)

    def _of_images(self, task: ImageTask, images: Array, told: Told | None) -> Array:
        return self._of_terms(task, self._terms_of(task, images), told, len(images))

    def _of_terms(self, task: ImageTask, terms: Array, told: Told | None, count: int) -> Array:
        """Scores from `_terms_of`, which lack the least energy."""
        if told is not None:
            return self._scores(task, self._remembered(task, terms, told.left_out), told)
        least = self._lens(task).energies.min() * self._trust(task) / task.noise_sd**2
        nothing = np.full(count, -1)
        each = [
            self._scores(task, self._remembered(task, terms.copy(), nothing), Told(np.full(count, contrast), nothing))
            - least * contrast**2 / 2
            for contrast in task.contrast(UNKNOWN_SNRS)
        ]
        return log_sum_exp(np.array(each), axis=0)

    def _remembered(self, task: ImageTask, terms: Array, left_out: Array) -> Array:
        """The terms, changed in place to be as this observer has them."""
        if (trust := self._trust(task)) != 1:
            terms *= trust
        if self.leaves_one_out:
            leave_out(terms, len(task.bank), left_out)
        return terms

    def _scores(self, task: ImageTask, terms: Array, told: Told) -> Array:
        counts = self._bank(task).counts
        best, summed = class_sums(terms, counts * task.positions, told.contrasts / task.noise_sd)
        if not self._sums:
            return best
        summed += np.log(task.probabilities / counts / task.positions)
        trials = np.flatnonzero(told.left_out >= 0)
        classes = task.bank.classes[told.left_out[trials]]
        summed[trials, classes] += np.log(counts[classes] / (counts[classes] - 1))
        return summed


@dataclass(frozen=True)
class PixelIdeal(Matcher):
    """The ideal observer of an `ImageTask` (Tjan and Legge 1998, Eq. 1 and footnote 8).

    It whitens the stimulus, and sums the likelihood of every image of a class at every position, times its prior.
    """

    title: ClassVar[str] = "Ideal"

    def allowing_for(self, task: ImageTask, internal_sd: float) -> "PixelIdeal":
        """The observer of a person who knows that she has white noise of her own.

        Parameters
        ----------
        task, internal_sd
            An `ImageTask`, and that noise's standard deviation in each pixel.

        Returns
        -------
        PixelIdeal
            It assumes both noises.
        """
        return _Allowing(internal_sd)

    def _lens(self, task: ImageTask) -> Lens:
        return task._ideal_lens


@dataclass(frozen=True)
class _Allowing(PixelIdeal):
    """The ideal for the task's noise and some white noise together, all multiplied by 1/``efficiency``."""

    internal_sd: float
    efficiency: float = 1

    def _lens(self, task: ImageTask) -> Lens:
        added = (self.internal_sd / task.noise_sd) ** 2
        return task._lens(task.bank, (1 + added) * inverse(task.power + added))

    def _trust(self, task: ImageTask) -> float:
        return self.efficiency / (1 + (self.internal_sd / task.noise_sd) ** 2)


@dataclass(frozen=True)
class NearestImage(Matcher):
    """It names the class of the one image, at the one position, that is nearest in pixels. It does not whiten."""

    title: ClassVar[str] = "Nearest image"
    _sums: ClassVar[bool] = False

    def _lens(self, task: ImageTask) -> Lens:
        return task._lens(task.bank, 1.0)


def _checked_csf(name: str, csf: object) -> object:
    return csf if callable(csf) else checks.positive(name, csf)


@dataclass(frozen=True)
class Template(Matcher):
    """It keeps each class's mean image, and takes the best match at any position. It does not whiten."""

    csf: float | Callable[[Array], ArrayLike] | None = parameter(
        None,
        "Contrast sensitivity",
        "A filter that both stimulus and template pass through. Give its gain as a function of the frequency f in "
        "cycles per image width, or the frequency p at which f exp(−f/p) is to peak.",
        check=_checked_csf,
    )

    _sums: ClassVar[bool] = False
    leaves_one_out: ClassVar[bool] = False

    @property
    def title(self) -> str:
        """Its name in a plot."""
        return "Template" if self.csf is None else "Template with CSF"

    def _bank(self, task: ImageTask) -> Bank:
        return task.bank.means

    def _lens(self, task: ImageTask) -> Lens:
        csf = self.csf
        if csf is None:
            return task._lens(self._bank(task), 1.0)
        gains = at_frequencies("csf", csf if callable(csf) else lambda f: f * np.exp(-f / csf), task.shape)
        if not gains.any():
            raise ValueError("The csf is 0 at every frequency of these images. It is given cycles per image width.")
        return task._lens(self._bank(task), (gains / np.abs(gains).max()) ** 2)


@dataclass(frozen=True)
class NoisyViewer(Matcher):
    """A simulated person. Her threshold energy in white noise is the ideal's in a variance of (σ² + σₑ²)/η.

    She is the ideal observer behind noise of her own: a fixed part, and a part that grows with all the rest.
    """

    equivalent_sd: float = parameter(
        0.05,
        "Equivalent noise σₑ",
        "The standard deviation of white noise that she adds to each pixel's contrast.",
        limits=(0.0, 1e6),
    )
    sampling_efficiency: float = parameter(
        0.1, "Sampling efficiency η", "Her efficiency in noise that swamps her own.", limits=(1e-4, 1.0)
    )

    title: ClassVar[str] = "Simulated person"

    def begin_run(self, task: ImageTask, rng: np.random.Generator) -> Choose:
        """Start a run.

        Parameters
        ----------
        task, rng
            An `ImageTask`, and the source of her noise.

        Returns
        -------
        callable
            From stimuli to scores. Her ``score`` is the same without her noise.
        """

        def choose(stimuli: Array) -> Array:
            images, told = image_task(task, self)._checked_stimuli(stimuli)
            own = task.noise_sd * noise_images(self._own_noise(task), images.shape, rng)
            return self.score(task, Stimuli.of(images + own, told))

        return choose

    def _lens(self, task: ImageTask) -> Lens:
        return _Allowing(self.equivalent_sd)._lens(task)

    def _trust(self, task: ImageTask) -> float:
        return _Allowing(self.equivalent_sd, self.sampling_efficiency)._trust(task)

    def _own_noise(self, task: ImageTask) -> Spectrum:
        return (task.power + (self.equivalent_sd / task.noise_sd) ** 2) / self.sampling_efficiency - task.power


def is_matcher(observer: object) -> TypeGuard[Matcher]:
    """Whether its answers are still those of its templates, which a user's subclass may have changed."""
    return isinstance(observer, Matcher) and offered(observer, "_lens") is not None
