"""A person names a user's own images in noise."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

import numpy as np

from workbench import checks
from workbench.experiments.efficiencies import with_interval
from workbench.experiments.records import TrialRow
from workbench.experiments.screens import Choice, Question, Responder, Screen
from workbench.experiments.staircases import StaircaseProcedure, Thresholds, ranged
from workbench.images import screens
from workbench.images.observers.matchers import PixelIdeal
from workbench.images.spectra import noise_images
from workbench.images.stimuli import Stimuli
from workbench.images.task import ImageTask, Showing
from workbench.numerics import Array
from workbench.psychophysics.axes import CONTRAST, PowerLaw
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.quest import Quest, slope_to_beta
from workbench.simulation.asking import begin_run
from workbench.simulation.protocols import Observer
from workbench.simulation.sources import TrialSet
from workbench.simulation.staircases import spanning_quest
from workbench.simulation.thresholds import CRITERION, thresholds_on

IDEAL = "Ideal observer"
_IN_NOISE = "noise"
_SLOPE_RATIO = 1.6
_ON_A_PAGE = 4
_MOST_STUDIED = 12
"""Of each class."""
_STUDY_CONTRAST = 0.9
_CLASS, _STIMULUS, _OBSERVER = range(3)


class Summary(NamedTuple):
    """What a run's file records of its task. It is enough for the result, but not to show a trial.

    Attributes
    ----------
    stimuli
        It tells this task from any other.
    classes, priors
        As JSON.
    beta
        The slope of the ideal's curve on log₁₀ SNR, which the staircase assumes of her. People's are seldom shallower.
    """

    stimuli: str
    classes: str
    priors: str
    noise_sd: float
    mean_energy: float
    highest_contrast: float
    ideal_snr: float
    ideal_low: float
    ideal_high: float
    beta: float


_SUMMARIES: WeakKeyDictionary[ImageTask, Summary] = WeakKeyDictionary()
"""Of the tasks that are open, whose runs can therefore go on."""
_STUDIED: WeakKeyDictionary[ImageTask, list[Screen]] = WeakKeyDictionary()
"""A room's runs share the pictures."""


class ImageProcedure(StaircaseProcedure):
    """QUEST runs on the log of the squared contrast, up to the highest that fits the screen."""

    name = "images"
    title = "What is in the noise?"
    default_trials = 90
    practice = 8
    conditions = (_IN_NOISE,)
    observers = (IDEAL,)
    task_type = ImageTask
    needs_task = True

    def __init__(self, seed: int, trials: int, summary: Summary, task: ImageTask | None) -> None:
        super().__init__(seed, trials)
        self._summary = summary
        self._task = task
        self._classes: list[str] = json.loads(summary.classes)
        self._priors = np.array(json.loads(summary.priors))
        self.choices = _choices(self._classes)  # type: ignore[misc]

    @classmethod
    def for_class(cls, class_code: str, seed: int, trials: int, kind: str | None) -> Self:
        raise ValueError('This test needs its images. Give them as in Experiment(wb.ImageTask(wb.letters("ABC"))).')

    @classmethod
    def for_task(cls, task: ImageTask, seed: int, trials: int) -> Self:
        if task not in _SUMMARIES:
            _SUMMARIES[task] = _summarised(task)
        return cls(seed, trials, _SUMMARIES[task], task)

    @classmethod
    def from_row(cls, row: TrialRow) -> Self:
        texts = (str(row[name]) for name in Summary._fields[:3])
        numbers = (checks.positive(f"its column {name!r}", row[name]) for name in Summary._fields[3:])
        summary = Summary(*texts, *numbers)  # type: ignore[arg-type]
        task = next((task for task, known in list(_SUMMARIES.items()) if known.stimuli == summary.stimuli), None)
        return cls(int(row["seed"]), int(row["trials"]), summary, task)

    @property
    def axis(self) -> PowerLaw:
        return CONTRAST

    @property
    def objects(self) -> str:
        return self._summary.stimuli

    @property
    def task(self) -> ImageTask:
        """What it shows."""
        if self._task is None:
            raise ValueError(
                f"That run was on other images, noise or shifts: {len(self._classes)} classes, from "
                f"“{self._classes[0]}” to “{self._classes[-1]}”, in noise of σ {self._summary.noise_sd:g}. "
                "Set those again to go on with it."
            )
        return self._task

    def constants(self) -> TrialRow:
        return self._summary._asdict()

    def get_ready(self) -> None:
        _ = self.task

    def new_quest(self) -> Quest:
        lowest = self._summary.ideal_snr / 2 / self.signal(0)
        limits = math.log10(lowest), 2 * math.log10(self._summary.highest_contrast)
        chance = float(self._priors.max())
        return spanning_quest(limits, self._summary.beta, self.criterion, chance, lapse_rate=0.02, vagueness=4)

    def signal(self, place: float) -> float:
        """The SNR."""
        return 10.0**place * self._summary.mean_energy / self._summary.noise_sd**2

    def model(self, observer: str) -> Mapping[str, Estimate]:
        summary = self._summary
        return {_IN_NOISE: Estimate(summary.ideal_snr, (summary.ideal_low, summary.ideal_high))}

    def introduction(self) -> list[Screen]:
        if self.task not in _STUDIED:
            _STUDIED[self.task] = self._study_screens()
        return [
            Screen(self.title, self._instructions()),
            *_STUDIED[self.task],
            Screen("Practice", f"{self.practice} trials, with feedback. Answer with a key or a tap."),
        ]

    def question(self, number: int) -> Question:
        highest = self._summary.highest_contrast
        level = highest * 0.9**number if number < self.practice else self.next_level(_IN_NOISE)
        contrast = float(f"{level:.5g}")
        index = self._class_of(number)

        def screen() -> Screen:
            stimulus = screens.on_screen(self.stimulus(number, contrast)[0])
            practice = f" (practice {number + 1} of {self.practice})" if number < self.practice else ""
            return Screen(f"Which is it?{practice}", "", [stimulus], choices=self.choices)

        return Question(_IN_NOISE, contrast, {"answer": self.choices[index].value}, screen)

    def drawn(self, number: int) -> tuple[Showing, Array]:
        """What one trial shows, and its noise."""
        task = self.task
        rng = checks.generator(self.seed, _STIMULUS, number)
        index = self._class_of(number)
        image = task.bank.firsts[index] + rng.integers(task.bank.counts[index], size=1)
        showing = Showing(image, rng.integers(-task.shifts, task.shifts + 1, (1, 2)))
        return showing, noise_images(task.power, (1, *task.shape), rng)

    def stimulus(self, number: int, contrast: float) -> Stimuli:
        """One trial's, (1, h, w)."""
        showing, noise = self.drawn(number)
        return self.task._stimuli(showing, np.array([contrast]), noise)

    def revealed(self, answer: str) -> list[str]:
        return [f"It was {self._classes[self.class_named(answer)]}"]

    def class_named(self, answer: str) -> int:
        """The position of the class that a recorded answer stands for."""
        return [choice.value for choice in self.choices].index(answer)

    def answering(self, observer: Observer) -> Responder:
        choose = begin_run(self.task, observer, checks.generator(self.seed, _OBSERVER))

        def respond(number: int, question: Question) -> str:
            scores = choose(self.stimulus(number, question.level))
            return self.choices[int(scores.argmax())].value

        return respond

    def on_thresholds(self, outcome: Thresholds) -> str:
        return on_contrast(outcome, "images")

    def _class_of(self, number: int) -> int:
        rng = checks.generator(self.seed, _CLASS, number)
        return int(self._priors.cumsum()[:-1].searchsorted(rng.random(), "right"))

    def _instructions(self) -> str:
        things = sum(images.any() for images in self.task.templates.values())
        hidden = "an image" if things == 1 else f"one of {things} things"
        moved = ", and not always in the same place" if self.task.shifts else ""
        or_nothing = ", or else nothing" if things < len(self._classes) else ""
        sentences = [
            f"Each trial hides {hidden} in noise, faintly{moved}{or_nothing}.",
            "Say which, and guess if you must.",
            screens.SCREEN_ADVICE,
        ]
        if np.ptp(self._priors) > 1e-6:
            odds = ", ".join(f"{name} {prior:.0%}" for name, prior in zip(self._classes, self._priors, strict=True))
            sentences.append(f"They come this often: {odds}.")
        return " ".join(sentences)

    def _study_screens(self) -> list[Screen]:
        bank = self.task.bank
        gain = _STUDY_CONTRAST / screens.peak_of(self.task)
        places = np.arange(len(bank)) - bank.firsts[bank.classes]
        studied = np.flatnonzero(places < _MOST_STUDIED)
        pages = np.array_split(studied, math.ceil(len(studied) / _ON_A_PAGE))
        return [
            Screen(
                f"What to look for ({number} of {len(pages)})",
                images=[screens.on_screen(gain * image) for image in bank.take(page)],
                captions=[self._classes[index] for index in bank.classes[page]],
            )
            for number, page in enumerate(pages, 1)
        ]


def on_contrast(outcome: Thresholds, things: str) -> str:
    """What to tell a person who has named some things in noise."""
    ((condition, track),) = outcome.tracks.items()
    efficiency = with_interval(outcome.efficiency(IDEAL, condition))
    return (
        f"Your threshold is a contrast of {ranged(track.threshold)}: that faint, you name "
        f"{outcome.procedure.criterion:.0%} of the {things}. Your efficiency is {efficiency}: "
        "the ideal observer, a model that makes the best use of every pixel, needs that share of your "
        "signal-to-noise ratio. A dim or washed-out screen lowers it."
    )


def identity_of(task: ImageTask) -> str:
    """Equal for tasks that show the same stimuli."""
    numbers = np.r_[task.shifts, task.noise_sd, task.probabilities, np.ravel(task.power)[:4096]]
    described = json.dumps([task.bank.digest, task.classes, [f"{number:.5g}" for number in numbers]])
    return f"s{hashlib.sha256(described.encode()).hexdigest()[:12]}"


def _summarised(task: ImageTask) -> Summary:
    screens.check_showable(task)
    trials = TrialSet(task.trial_source(None), screens.MODEL_TRIALS, seed=0)
    ideal = next(thresholds_on(trials, [PixelIdeal()]))
    screens.check_range(task, ideal)
    below, above = trials.proportions(PixelIdeal(), [ideal.value / _SLOPE_RATIO, ideal.value * _SLOPE_RATIO])
    slope = (above - below) / (2 * math.log10(_SLOPE_RATIO))
    beta = max(slope_to_beta(slope, CRITERION, float(task.probabilities.max())), 0.3)
    low, high = np.clip(ideal.interval, *task.levels)
    numbers = task.noise_sd, task.mean_energy, screens.highest_contrast(task), ideal.value, low, high, beta
    return Summary(
        identity_of(task),
        json.dumps(task.classes, ensure_ascii=False),
        json.dumps(task.probabilities.round(6).tolist()),
        *(float(f"{number:.6g}") for number in numbers),
    )


def _choices(classes: Sequence[str]) -> list[Choice]:
    """They are recorded by number, since a spreadsheet may change a name's letter case or take it for a date."""
    labels = zip(classes, screens.keys_of(classes), strict=True)
    return [
        Choice(f"class {number}", name if name.lower() == key else f"{name} ({key.upper()})", (key,))
        for number, (name, key) in enumerate(labels, 1)
    ]
