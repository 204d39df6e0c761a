"""Everything that an `ImageLab` shows follows from these settings."""

from dataclasses import dataclass, replace
from typing import Self

from workbench import checks
from workbench.images import live
from workbench.images.files import BACKGROUNDS
from workbench.images.observers.matchers import NoisyViewer
from workbench.images.spectra import MAX_EXPONENT
from workbench.images.task import ImageTask
from workbench.labs.framework.settings import SEED, Changes, LabSettings
from workbench.labs.images import sources
from workbench.labs.images.sources import Own, Source
from workbench.parameters import borrowed, declared_as, parameter
from workbench.simulation.observers import check_observer, title
from workbench.simulation.protocols import Observer

CONTRASTS = (0.005, 1.0)
RIVAL_NAMES = {title(observer): name for name, observer in live.RIVALS.items()}
_MOST_HYPOTHESES = 30_000
_LONGEST_TEXT = 200


def _checked_text(name: str, text: object) -> str:
    if not isinstance(text, str):
        raise TypeError(f"{name} must be text, such as 'ABC', not {text!r:.40}.")
    checks.integer("The number of letters", len(text), 0, _LONGEST_TEXT)
    return text


def _checked_rival(name: str, given: object) -> object:
    return checks.choice(name, given, live.RIVALS) if isinstance(given, str) else check_observer(given)


@dataclass(frozen=True)
class ImageSettings(LabSettings):
    """The images, the noise, the one trial on the stage, and the observer beside the ideal."""

    stimuli: Source = parameter(
        sources.LETTERS,
        "Images",
        f"What is to be named. Give one of {', '.join(map(repr, sources.SETS.values()))}; a folder, as for "
        "`load_images`; or a dict of arrays, as for `ImageTask`.",
        check=sources.checked_source,
    )
    letters: str = parameter("CDHKNORSVZ", "Letters", "Type any, and press Enter.", check=_checked_text)
    shown: int = parameter(3, "Show", "The class on the stage, by its position.", limits=(0, sources.MOST_CLASSES - 1))
    contrast: float = parameter(
        0.06,
        "Contrast a",
        "The factor on the image, for the stage and the confusions.",
        limits=(0.0, 100.0),
        slider=CONTRASTS,
        log=True,
    )
    noise_sd: float = borrowed(ImageTask, "noise_sd")
    exponent: float = parameter(
        0.0,
        "Spectrum 1/fᵏ (1: pink)",
        "The exponent k of the noise's amplitude, which is 0 for white noise.",
        limits=(0.0, MAX_EXPONENT),
        slider=(0.0, MAX_EXPONENT),
    )
    shifts: int = borrowed(ImageTask, "shifts")
    rival: str | Observer = parameter(
        "simulated person",
        "Compare",
        "The observer whose curve is drawn beside the ideal's. Give one of your own, or a name.",
        check=_checked_rival,
        options=RIVAL_NAMES,
    )
    background: str = parameter(
        "auto",
        "Background",
        "What in your files is taken as a contrast of 0.",
        options={f"Background: {name}": name for name in BACKGROUNDS},
    )
    encoding: str = parameter(
        "linear",
        "Pixel values",
        "Whether your files' values are linear in luminance, or sRGB as from a camera.",
        options={"Values: linear": "linear", "Values: sRGB": "srgb"},
    )
    seed: int = declared_as(SEED, 0)

    @property
    def reading(self) -> tuple[Source, str, str, str]:
        """The arguments of `sources.loaded`, without those that make no difference to these images."""
        if isinstance(self.stimuli, Own):
            return self.stimuli, "", self.background, self.encoding
        return self.stimuli, self.letters if self.stimuli == sources.LETTERS else "", "auto", "linear"

    @property
    def base(self) -> ImageTask:
        """The task in the usual noise σ, which stays the same object while that slider moves."""
        return sources.task_of(self.reading, self.exponent, self.shifts)

    @property
    def task(self) -> ImageTask:
        """The task as it is set."""
        return self.base._with_noise_sd(self.noise_sd)

    @property
    def observer(self) -> Observer:
        """The rival."""
        return live.RIVALS[self.rival] if isinstance(self.rival, str) else self.rival

    @property
    def rivals_noise_sd(self) -> float:
        """Of our observers, only a person's curve of SNRs depends on the noise σ."""
        may_depend = isinstance(self.observer, NoisyViewer) or not isinstance(self.rival, str)
        return self.noise_sd if may_depend else self.base.noise_sd

    def changed(self, changes: Changes) -> Self:
        """Typing letters shows them. The class on the stage stays, if it is still there."""
        typed = {"stimuli": sources.LETTERS} if "letters" in changes else {}
        new = super().changed(typed | dict(changes))
        task = new.base
        if len(task.bank) * task.positions > _MOST_HYPOTHESES:
            raise ValueError(
                f"{len(task.bank):,} images at {task.positions:,} positions are too many for the lab to follow. "
                "Lower the position uncertainty, or use fewer images."
            )
        if "shown" not in changes and new.reading != self.reading:
            name = list(sources.loaded(*self.reading).images)[self.shown]
            new = replace(new, shown=task.classes.index(name) if name in task.classes else 0)
        checks.integer("shown", new.shown, 0, len(task.classes) - 1)
        return new
