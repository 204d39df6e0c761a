"""Tjan and Legge's task for a person: name a geometric solid in luminance noise."""

import json
import math
from collections.abc import Mapping
from functools import cache
from typing import Self

import numpy as np

from workbench import checks
from workbench.complexity.design import Design, Objects
from workbench.complexity.live import NOISE_STEPS, on_screen
from workbench.complexity.measure import view_complexity
from workbench.complexity.object_sets import SETS, object_set
from workbench.complexity.settings import CRITERION, Settings
from workbench.experiments.records import TrialRow
from workbench.experiments.screens import Choice, Question, Screen
from workbench.experiments.staircases import StaircaseProcedure, Thresholds
from workbench.images.experiment import IDEAL, on_contrast
from workbench.images.screens import SCREEN_ADVICE
from workbench.numerics.rotations import random_rotations
from workbench.psychophysics.axes import CONTRAST, Levels, PowerLaw
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.quest import Quest
from workbench.psychophysics.summaries import mean_of
from workbench.rendering.camera import Camera

NAMES = SETS["geometric"]
# In linear luminance. On the background of 0.35 they keep all but 0.02% of pixels inside the display's range.
NOISE_SD = 0.10
CONTRASTS = (0.01, 0.30)

_IN_NOISE = "noise"
_PRACTICE_CONTRASTS = np.geomspace(0.3, 0.08, 9)


class NamingProcedure(StaircaseProcedure):
    """Each trial has a random object, a random view and new noise. QUEST runs on the log of the contrast."""

    name = "naming"
    title = "Name the object in the noise"
    default_trials = 90
    practice = len(_PRACTICE_CONTRASTS)
    conditions = (_IN_NOISE,)
    choices = tuple(Choice(name, f"{name.capitalize()} ({i})", (str(i),)) for i, name in enumerate(NAMES, 1))
    observers = (IDEAL,)
    criterion = CRITERION

    def __init__(self, seed: int, trials: int, noise_sd: float = NOISE_SD) -> None:
        super().__init__(seed, trials)
        self._noise_sd = checks.positive("noise_sd", noise_sd)

    @classmethod
    def from_row(cls, row: TrialRow) -> Self:
        return cls(int(row["seed"]), int(row["trials"]), row["noise_sd"])

    @property
    def axis(self) -> PowerLaw:
        return CONTRAST

    @property
    def kind(self) -> str:
        return "geometric"

    def new_quest(self) -> Quest:
        low, high = np.log10(CONTRASTS)
        return Quest(
            prior_mean=np.log10(0.07),
            prior_sd=0.4,
            beta=1.5,
            criterion=CRITERION,
            lapse_rate=0.02,
            guess_rate=1 / len(NAMES),
            span=2.6,
            limits=(low, high),
        )

    def to_quest(self, level: Levels) -> Levels:
        return np.log10(level)

    def from_quest(self, place: Levels) -> Levels:
        return 10**place

    def signal(self, place: float) -> float:
        """The SNR."""
        return _mean_energy() * (self.from_quest(place) / self._noise_sd) ** 2

    def model(self, observer: str) -> Mapping[str, Estimate]:
        return {_IN_NOISE: _ideal_snr()}

    def constants(self) -> TrialRow:
        return {"noise_sd": self._noise_sd}

    def introduction(self) -> list[Screen]:
        return [
            Screen(
                self.title,
                "Each trial hides one of three solids, turned to a new view. Say which, and guess if you must. "
                f"{SCREEN_ADVICE}",
            ),
            *_study_screens(),
            Screen("Practice", f"{self.practice} trials, with feedback. Answer with 1, 2 and 3, or a tap."),
        ]

    def question(self, number: int) -> Question:
        rng = checks.generator(self.seed, number)
        index = int(rng.integers(len(NAMES)))
        view = random_rotations(1, rng).round(5)
        level = float(_PRACTICE_CONTRASTS[number]) if number < self.practice else self.next_level(_IN_NOISE)
        contrast = round(level, 6)

        def screen() -> Screen:
            image = Camera().images(solids().surfaces[index], view)[0]
            noise = NOISE_STEPS * checks.generator(self.seed, number, 1).standard_normal(image.shape)
            stimulus = on_screen(image, noise, contrast, self._noise_sd)
            return Screen("Which object is it?", "", [stimulus], choices=self.choices)

        return Question(_IN_NOISE, contrast, {"answer": NAMES[index], "view": json.dumps(view[0].tolist())}, screen)

    def on_thresholds(self, outcome: Thresholds) -> str:
        return on_contrast(outcome, "objects")


@cache
def solids() -> Objects:
    """The objects, ready to render."""
    return Objects(object_set("geometric"))


@cache
def _study_screens() -> list[Screen]:
    views = random_rotations(4, checks.generator(1))
    return [
        Screen(f"The {name}", "", list(Camera(256).images(solid, views)))
        for name, solid in zip(NAMES, solids().surfaces, strict=True)
    ]


@cache
def _ideal_snr() -> Estimate:
    """The ideal's threshold, well onto its plateau."""
    result = view_complexity(object_set("geometric"), 4096, test_sets=16, progress=False)
    return mean_of(np.log(result.snrs()[:, -1])).map(math.exp)


@cache
def _mean_energy() -> float:
    """Of a view at a contrast of 1."""
    design = Design(solids(), Settings())
    views = (design.images(index, 0, 512) / np.float32(255) for index in range(len(NAMES)))
    return float(np.mean([np.square(images).sum(axis=1) for images in views]))
