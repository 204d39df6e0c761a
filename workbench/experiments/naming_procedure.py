"""Tjan and Legge's task for a person: name a geometric solid in luminance noise."""

import json
from functools import cache

import numpy as np

from workbench import checks
from workbench.complexity.design import NOISE_STEPS, Objects
from workbench.complexity.live import on_screen
from workbench.complexity.object_sets import SETS, object_set
from workbench.complexity.results import CRITERION
from workbench.experiments.procedure import Choice, Procedure, Question, Row, Screen
from workbench.numerics import Array
from workbench.numerics.rotations import random_rotations
from workbench.psychophysics.quest import Quest
from workbench.rendering.camera import Camera

NAMES = SETS["geometric"]
NOISE_SD = 0.10
CONTRASTS = (0.01, 0.30)
"""In linear luminance. On the background of 0.35 they keep all but 0.02% of pixels inside the display's range."""
_CHOICES = tuple(Choice(name, f"{name.capitalize()} ({i})", (str(i),)) for i, name in enumerate(NAMES, 1))
_PRACTICE_CONTRASTS = np.geomspace(0.3, 0.08, 9)


def naming_quest() -> Quest:
    """QUEST on log₁₀ of the contrast."""
    low, high = np.log10(CONTRASTS)
    return Quest(np.log10(0.07), 0.4, 1.5, CRITERION, 0.02, 1 / len(NAMES), span=2.6, limits=(low, high))


@cache
def solids() -> Objects:
    """The objects, ready to render."""
    return Objects(object_set("geometric"))


class NamingProcedure(Procedure):
    """Each trial has a random object, a random view and new noise."""

    default_trials = 90
    practice = len(_PRACTICE_CONTRASTS)
    conditions = ("noise",)
    responses = NAMES

    def __init__(self, seed: int, trials: int) -> None:
        super().__init__(seed, trials)
        self._quest = naming_quest()

    def constants(self) -> Row:
        return {"noise_sd": NOISE_SD}

    def introduction(self) -> list[Screen]:
        views = random_rotations(4, checks.generator(1))
        return [
            Screen(
                "Name the object in the noise",
                "Each trial hides one of three solids, turned to a new view. Say which, "
                "and guess if you must. The result assumes "
                "a standard sRGB screen: turn off night mode and automatic brightness, and keep glare off it.",
            ),
            *(
                Screen(f"The {name}", "", list(Camera(256).images(solid, views)))
                for name, solid in zip(NAMES, solids().surfaces, strict=True)
            ),
            Screen("Practice", f"{self.practice} trials, with feedback. Answer with 1, 2 and 3, or a tap."),
        ]

    def question(self, number: int) -> Question:
        rng = checks.generator(self.seed, number)
        index = int(rng.integers(len(NAMES)))
        view = random_rotations(1, rng).round(5)
        contrast = round(
            float(10 ** self._quest.next_level() if number >= self.practice else _PRACTICE_CONTRASTS[number]), 6
        )

        def screen() -> Screen:
            image = Camera().images(solids().surfaces[index], view)[0]
            noise: Array = NOISE_STEPS * checks.generator(self.seed, number, 1).standard_normal(image.shape)
            return Screen("Which object is it?", "", [on_screen(image, noise, contrast, NOISE_SD)], choices=_CHOICES)

        return Question("noise", contrast, {"answer": NAMES[index], "view": json.dumps(view[0].tolist())}, screen)

    def learn(self, row: Row) -> None:
        self._quest.update(np.log10(row["level"]), row["correct"])
