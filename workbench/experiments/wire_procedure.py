"""Liu and Kersten's task for a person: which of two noisy wires is closer to the one that she learned?"""

import itertools
import json

import numpy as np

from workbench import checks
from workbench.experiments.procedure import Choice, Procedure, Question, Row, Screen, class_seed
from workbench.numerics import Array
from workbench.psychophysics.quest import Quest
from workbench.rendering.ball_and_rod import ball_and_rod
from workbench.rendering.camera import Camera
from workbench.rendering.surfaces import laid_out
from workbench.wires.staircases import level_to_sd, sd_to_level
from workbench.wires.task import WireTask
from workbench.wires.trials import Trials
from workbench.wires.views import CONDITIONS, pose
from workbench.wires.wire import BALL_RADIUS, Wire

FIELD = 16.0
PIXELS = 420
"""Half the side of a picture in cm, which holds nearly every distractor, and its side in pixels."""
SIDES = (Choice("left", "← Left (F)", ("ArrowLeft", "f")), Choice("right", "Right (J) →", ("ArrowRight", "j")))
_PRACTICE_SDS = np.geomspace(2.5, 1.0, 10)


def person_quest() -> Quest:
    """QUEST on log₁₀(σ_d² − σ_t²). A threshold above its upper limit marks 99% of people who guess."""
    return Quest(prior_mean=0, prior_sd=1, beta=0.7, lapse_rate=0.02, limits=(-1.7, 1.2))


class WireProcedure(Procedure):
    """Half of the trials are on each kind of view, in random order, and each kind has its own staircase."""

    default_trials = 120
    practice = len(_PRACTICE_SDS)
    conditions = CONDITIONS
    responses = tuple(side.value for side in SIDES)

    def __init__(self, seed: int, trials: int, task: WireTask) -> None:
        super().__init__(seed, trials)
        self.task = task
        self._quests = {condition: person_quest() for condition in CONDITIONS}
        rng = checks.generator(seed, 1)
        count = self.practice + trials
        self._conditions = [CONDITIONS[0]] * self.practice + [CONDITIONS[i % 2] for i in rng.permutation(trials)]
        self._target_left = rng.random(count) < 0.5
        self._drawn = dict(
            zip(CONDITIONS, (Trials(task, pool, count, seed) for pool in (task.learned_views, None)), strict=True)
        )

    @classmethod
    def for_class(cls, class_code: str, seed: int, trials: int, kind: str) -> "WireProcedure":
        return cls(seed, trials, WireTask(wire_of_class(class_code, kind)))

    @classmethod
    def from_row(cls, row: Row) -> "WireProcedure":
        return cls(int(row["seed"]), int(row["trials"]), task_of(row))

    def constants(self) -> Row:
        return {
            "kind": self.task.wire.kind,
            "target_sd": self.task.target_sd,
            "wire": _listed(self.task.wire.vertices, 10),
        }

    def introduction(self) -> list[Screen]:
        views = [self._pictures(posed[None]) for posed in pose(self.task.wire.vertices, self.task.learned_views)]
        return [
            Screen(
                "Learn a wire, then find it",
                "You will study one 3D object from 11 sides, twice over. Then each trial shows two distorted copies "
                "of it: choose the one that is closer to it in shape and size. Some trials show it from a side that "
                "you have not seen. It takes about ten minutes. For larger pictures, go to full screen or turn your "
                "phone sideways now, and keep it so.",
            ),
            *(
                Screen(f"Study view {i % len(views) + 1} of {len(views)}", images=view, one_size=True)
                for i, view in enumerate(views * 2)
            ),
            Screen("Practice", f"{self.practice} trials, with feedback. Answer with ← and →, F and J, or a tap."),
        ]

    def revealed(self, answer: str) -> list[str]:
        return ["This one is closer" if side.value == answer else "" for side in SIDES]

    def before_test(self) -> str:
        return (
            f"{super().before_test()} In half of them the object is turned to a new view, which you have not studied."
        )

    def question(self, number: int) -> Question:
        condition = self._conditions[number]
        left = self._target_left[number]
        testing = number >= self.practice
        sd = round(
            float(
                level_to_sd(self._quests[condition].next_level(), self.task.target_sd)
                if testing
                else _PRACTICE_SDS[number]
            ),
            5,
        )
        pair = self._drawn[condition].pair(number, sd, 3)[:: 1 if left else -1].round(3)
        secret = {"answer": "left" if left else "right", "left": _listed(pair[0], 3), "right": _listed(pair[1], 3)}
        return Question(
            condition,
            sd,
            secret,
            lambda: Screen("Which is closer to your object?", "", self._pictures(pair), choices=SIDES, one_size=True),
        )

    def learn(self, row: Row) -> None:
        self._quests[row["condition"]].update(sd_to_level(row["level"], self.task.target_sd), row["correct"])

    def _pictures(self, objects: Array) -> list[Array]:
        # Size is part of the judgement, so a rare distractor that leaves the field is cut off and not drawn smaller.
        return [picture(vertices / FIELD, BALL_RADIUS / FIELD, self.task.wire.kind != "balls") for vertices in objects]


def wire_of_class(class_code: str, kind: str = "irregular") -> Wire:
    """A class's wire: one that is open enough to see, and that leaves room in the picture for its distractors.

    Its segments are unequal, or an observer that has learned nothing would do well.
    """
    wires = (Wire.random(kind, seed, unequal=True) for seed in itertools.count(class_seed(class_code)))
    return Wire(next(wire for wire in wires if 6.5 <= wire.radius <= 9.5).vertices.round(4), kind)


def task_of(row: Row) -> WireTask:
    """The task that a row records."""
    return WireTask(Wire(json.loads(row["wire"]), row["kind"].lower()), row["target_sd"])


def picture(vertices: Array, radius: float, rods: bool) -> Array:
    """A wire, shaded, with some ambient light and smooth edges. Lengths are in half picture widths."""
    surface = laid_out(*ball_and_rod(vertices, radius, 0.5 * radius * rods), closed=True)
    view = np.eye(3)[None]
    lit, covered = (
        Camera(2 * PIXELS, silhouette=flat).images(surface, view)[0].astype(np.uint16) for flat in (False, True)
    )
    fine = 20 + (3 * lit + covered // 2) // 4
    return ((fine[::2, ::2] + fine[1::2, ::2] + fine[::2, 1::2] + fine[1::2, 1::2] + 2) // 4).astype(np.uint8)


def _listed(points: Array, decimals: int) -> str:
    return json.dumps(points.round(decimals).tolist(), separators=(",", ":"))
