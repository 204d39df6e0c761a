"""Naming one of some images in Gaussian pixel noise (Tjan and Legge 1998, Eq. 1)."""

import copy
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.images.banks import Bank, check_distinct, checked_images, margin_for
from workbench.images.lenses import Lens
from workbench.images.spectra import EXPONENTS, Noise, Spectrum, inverse, is_same, noise_images, power_of
from workbench.images.stimuli import Stimuli, Told, told_of
from workbench.numerics import Array
from workbench.parameters import Declared, parameter, required
from workbench.psychophysics.estimate import Estimate
from workbench.simulation.protocols import Views

if TYPE_CHECKING:
    from workbench.images.inquiry import ImageInquiry
    from workbench.images.trials import ImageSource

Amount = TypeVar("Amount", float, Estimate, Array)

LEARNED = "learned"
NOVEL = "novel"
MAX_SHIFTS = 64
MAX_HYPOTHESES = 500_000
"""Images times their positions."""
_LENSES_KEPT = 10


class Showing(NamedTuple):
    """What some trials show: each one's image, counted through all the classes, and how far down and across."""

    indices: Array
    offsets: Array

    def take(self, trials: Array | slice) -> "Showing":
        """For some of the trials."""
        return Showing(self.indices[trials], self.offsets[trials])


@dataclass(frozen=True, eq=False, repr=False)
class ImageTask(Declared):
    """Say which class an image in noise is from.

    The stimulus is aT + σN in units of contrast, for an image T and noise N of unit variance. The task's level is the
    SNR, a²Ē/σ², where Ē is the mean energy of the images that are not blank.

    Examples
    --------
    >>> import workbench as wb
    >>> task = ImageTask(wb.letters("ABC"))
    >>> round(wb.threshold(task, wb.PixelIdeal(), criterion=0.79))
    5
    """

    images: Mapping[str, ArrayLike] = required(
        "Images",
        "Each class's image (h, w) or images (k, h, w), by its name. They are contrasts, so 0 is the background, and a "
        "class of zeros makes a detection task. Over 32 MB of float32 are not copied, so do not change those.",
        check=checked_images,
    )
    noise: Noise = parameter(
        "white",
        "Noise spectrum",
        '"white", "pink" or any exponent of an amplitude 1/f up to 1.5. Or the power, as a function of the frequency '
        "in cycles per image width or as an array (h, w) in the order of ``np.fft.fft2``. Where the noise has no "
        "constant term, the images are shown less their means, which would otherwise give them away.",
    )
    shifts: int = parameter(
        0,
        "Position uncertainty (px)",
        "The image is moved by up to this many whole pixels, down or up and across. Images that lack so wide a "
        "margin get one.",
        limits=(0, MAX_SHIFTS),
        slider=(0, 8),
    )
    priors: ArrayLike | Mapping[str, float] | None = parameter(
        None, "Priors", "How often each class is shown, in their order or by name. By default, equally."
    )
    noise_sd: float = parameter(
        0.15,
        "Noise σ",
        "Standard deviation of each pixel's contrast. The ideal's threshold SNR does not depend on it.",
        limits=(1e-6, 1e6),
        slider=(0.02, 0.3),
        log=True,
    )

    levels: ClassVar[tuple[float, float]] = (1e-3, 1e8)

    def __post_init__(self) -> None:
        super().__post_init__()
        if isinstance(self.noise, np.generic):
            object.__setattr__(self, "noise", self.noise.item())
        check_distinct(self.classes, self.bank)
        if len(self.bank) * self.positions > MAX_HYPOTHESES:
            raise ValueError(
                f"{len(self.bank):,} images at {self.positions:,} positions are over {MAX_HYPOTHESES:,} hypotheses. "
                "Use fewer images or smaller shifts."
            )
        object.__setattr__(self, "priors", None if self.priors is None else tuple(self.probabilities.tolist()))

    @property
    def classes(self) -> list[str]:
        """Their names. An answer or a choice is a position in this list."""
        return list(self.images)

    @cached_property
    def probabilities(self) -> Array:
        """Of each class."""
        given = np.ones(len(self.images)) if self.priors is None else self.priors
        if isinstance(given, Mapping):
            by_name = {checks.choice("class", str(name), self.classes): prior for name, prior in given.items()}
            given = [by_name[name] for name in self.classes if name in by_name]
        weights = checks.finite_array("priors", given)
        if weights.shape != (len(self.images),) or (weights <= 0).any():
            raise ValueError(f"priors must have a number above 0 for each of the {len(self.images)} classes.")
        return weights / weights.sum()

    @cached_property
    def bank(self) -> Bank:
        """The images as they are shown."""
        return Bank(self._with_margin.stacks, self._with_margin.margin, without_mean=not np.ravel(self.power)[0])

    @cached_property
    def power(self) -> Spectrum:
        """The noise's, with a mean of 1."""
        return power_of(self.noise, self._with_margin.shape)

    @property
    def templates(self) -> dict[str, Array]:
        """A copy of each class's images as they are shown: with any margin, and in pink noise less their means."""
        places = zip(self.classes, self.bank.firsts, self.bank.counts, strict=True)
        return {name: self.bank.take(first + np.arange(count)) for name, first, count in places}

    @property
    def peak(self) -> float:
        """The largest contrast in the images as they were given, of either sign."""
        return max(max(float(stack.max()), -float(stack.min())) for stack in self.bank.stacks)

    @property
    def shape(self) -> tuple[int, int]:
        """The height and the width of a stimulus."""
        return self.bank.shape

    @property
    def positions(self) -> int:
        """How many places an image can be in."""
        return (2 * self.shifts + 1) ** 2

    @cached_property
    def mean_energy(self) -> float:
        """Ē: the sum of an image's squared contrasts, over those that are not blank, with each class's prior."""
        weights = self._image_probabilities * (self.bank.energies > 0)
        return float(weights @ self.bank.energies / weights.sum())

    def contrast(self, snr: Amount) -> Amount:
        """The factor a on the images.

        Parameters
        ----------
        snr
            Such as a threshold.

        Returns
        -------
        float or Estimate
            In the task's noise. For images whose largest value is 1, it is their peak contrast.
        """
        return (snr * (self.noise_sd**2 / self.mean_energy)) ** 0.5

    def snr(self, contrast: Amount, noise_sd: float | None = None) -> Amount:
        """The level of a stimulus.

        Parameters
        ----------
        contrast
            The factor on the images, such as a person's threshold.
        noise_sd
            The standard deviation of each pixel's contrast. By default, the task's.

        Returns
        -------
        float or Estimate
            a²Ē/σ².
        """
        sd = self.noise_sd if noise_sd is None else checks.positive("noise_sd", noise_sd)
        return contrast**2 * (self.mean_energy / sd**2)

    def signal(self, level: float) -> float:
        """What efficiency is a ratio of.

        Parameters
        ----------
        level
            The SNR.

        Returns
        -------
        float
            The same.
        """
        return level

    def trials(self, level: float, count: int, rng: np.random.Generator, views: Views = None) -> tuple[Array, Array]:
        """Draw some trials.

        Parameters
        ----------
        level
            The SNR.
        count
            How many.
        rng
            The same state gives the same images, positions and noise at every level.
        views
            "learned" (the default), or "novel" to have the observer lack the image that is shown.

        Returns
        -------
        stimuli, answers
            Contrasts (count, h, w), and each trial's class. The array's ``told.contrasts`` are the factors a, which
            our observers know. Given a plain array, they allow for any.
        """
        showing = self._showing(checks.integer("count", count, 1), rng)
        noise = noise_images(self.power, (count, *self.shape), rng)
        contrasts = np.full(count, self.contrast(checks.number("level", level, 0)))
        return self._stimuli(showing, contrasts, noise, self._condition(views)), self.bank.classes[showing.indices]

    def trial_source(self, views: Views) -> "ImageSource":
        """The simulator's faster route, which draws the random numbers once for all levels.

        Parameters
        ----------
        views
            As in `trials`.

        Returns
        -------
        ImageSource
            The task in that condition.
        """
        from workbench.images.trials import ImageSource

        return ImageSource(self, views)

    def __repr__(self) -> str:
        return f"<ImageTask: {self._in_words}>"

    # The rest is for the other modules of this package.

    @property
    def _in_words(self) -> str:
        names = ", ".join(self.classes[:6]) + ", …" * (len(self.images) > 6)
        height, width = self.shape
        return (
            f"{len(self.bank):,} images of {width}×{height} in {len(self.images)} classes ({names}), "
            f"{self._noise_name} noise of σ {self.noise_sd:g}, shifts={self.shifts}"
        )

    @cached_property
    def _with_margin(self) -> Bank:
        stacks = [np.asarray(stack) for stack in self.images.values()]
        return Bank(stacks, margin_for(stacks, self.shifts))

    @property
    def _noise_name(self) -> str:
        if isinstance(self.noise, int | float):
            return next((name for name, each in EXPONENTS.items() if each == self.noise), f"1/f^{self.noise:g}")
        return self.noise if isinstance(self.noise, str) else "your own"

    @cached_property
    def _image_probabilities(self) -> Array:
        return (self.probabilities / self.bank.counts)[self.bank.classes]

    @cached_property
    def _ideal_lens(self) -> Lens:
        return Lens(self.bank, inverse(self.power), self.bank, self.shifts)

    @cached_property
    def _lenses(self) -> deque[Lens]:
        return deque(maxlen=_LENSES_KEPT)

    def _lens(self, templates: Bank, weights: Spectrum) -> Lens:
        """The same lens for the same arguments, since it keeps its tables."""
        for lens in [self._ideal_lens, *self._lenses]:
            if lens.templates is templates and is_same(lens.weights, weights):
                return lens
        lens = Lens(templates, weights, self.bank, self.shifts)
        self._lenses.append(lens)
        return lens

    def _with_bank(self, bank: Bank) -> "ImageTask":
        """With some of its images. The stimuli's size and the meaning of an SNR stay as they are."""
        other = copy.copy(self)
        vars(other).update(images=dict(zip(self.classes, bank.stacks, strict=True)), bank=bank)
        vars(other).update(mean_energy=self.mean_energy, _lenses=deque(maxlen=_LENSES_KEPT))
        for name in ("_image_probabilities", "_ideal_lens"):
            vars(other).pop(name, None)
        return other

    def _with_noise_sd(self, noise_sd: float) -> "ImageTask":
        """It shares this one's tables, which do not depend on that."""
        other = copy.copy(self)
        vars(other).update(noise_sd=noise_sd, _lenses=self._lenses, _ideal_lens=self._ideal_lens)
        return other

    def _condition(self, views: Views) -> str:
        condition = LEARNED if views is None else checks.choice("views", views, (LEARNED, NOVEL))
        is_alone = (self.bank.counts == 1) & (self.bank.energies[self.bank.firsts] > 0)
        if condition == NOVEL and is_alone.any():
            raise ValueError(
                f"“{self.classes[is_alone.argmax()]}” has one image, so it has no novel view: without that image, "
                "nothing would be known of it. Give each class two or more, or test on learned views."
            )
        return condition

    def _showing(self, count: int, rng: np.random.Generator) -> Showing:
        indices = self._image_probabilities.cumsum()[:-1].searchsorted(rng.random(count), "right")
        return Showing(indices, rng.integers(-self.shifts, self.shifts + 1, (count, 2)))

    def _left_out(self, showing: Showing, condition: str) -> Array:
        """A blank class keeps its one image."""
        is_novel = (condition == NOVEL) & (self.bank.counts[self.bank.classes[showing.indices]] > 1)
        return np.where(is_novel, showing.indices, -1)

    def _signals(self, showing: Showing) -> Array:
        signals = self.bank.take(showing.indices)
        if self.shifts:
            for signal, offset in zip(signals, showing.offsets, strict=True):
                signal[:] = np.roll(signal, offset, (0, 1))
        return signals

    def _stimuli(self, showing: Showing, contrasts: Array, noise: Array, condition: str = LEARNED) -> Stimuli:
        images = self._signals(showing)
        images *= (contrasts / self.noise_sd).astype(np.float32)[:, None, None]
        images += noise
        images *= self.noise_sd
        return Stimuli.of(images, Told(contrasts, self._left_out(showing, condition)))

    def _checked_stimuli(self, stimuli: ArrayLike) -> tuple[Array, Told | None]:
        images = np.asarray(stimuli, np.float32)
        if images.ndim != 3 or images.shape[1:] != self.shape:
            raise ValueError(f"stimuli must have shape (trials, {self.shape[0]}, {self.shape[1]}), not {images.shape}.")
        return images, told_of(stimuli)

    def _inquiry(self) -> "ImageInquiry":
        from workbench.images.inquiry import ImageInquiry

        return ImageInquiry(self)


def check_image_task(task: object) -> None:
    """Refuse anything else, which is most often the images themselves."""
    if not isinstance(task, ImageTask):
        raise TypeError(f"task must be an ImageTask, not a {type(task).__name__}. Write ImageTask(images).")
