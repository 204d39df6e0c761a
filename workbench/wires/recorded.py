"""What the experiments on wires share: a class's wire, the opening pages, and wires in a trial file."""

import itertools
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from workbench.experiments.procedure import class_seed
from workbench.experiments.records import Record, TrialRow
from workbench.experiments.screens import SIDES, Screen
from workbench.numerics import Array
from workbench.simulation.fitting.fits import ObserverFit, fit_observers
from workbench.wires.observers.sequential import SimulatedPerson
from workbench.wires.pictures import shaded_picture
from workbench.wires.task import WireTask
from workbench.wires.views import PAPER_VIEWS, pose
from workbench.wires.wire import Wire

_CLASS_RADII = (6.5, 9.5)
_SHOWN_RADII = (6, 10)
_NOISE_LOG_SD = 0.25
_SECONDS_A_STUDY_VIEW = 3
_SECONDS_A_TRIAL = 4


@lru_cache(maxsize=16)
def wire_of_class(class_code: str, kind: str = "irregular") -> Wire:
    """A class's wire: one that is open enough to see, and that leaves room in the picture for its distractors.

    Its segments are unequal, or an observer that has learned nothing would do well.
    """
    smallest, largest = _CLASS_RADII
    wires = (Wire.random(kind, seed, unequal=True) for seed in itertools.count(class_seed(class_code)))
    fitting = next(wire for wire in wires if smallest <= wire.radius <= largest)
    return Wire(fitting.vertices.round(4), kind)


def zoom_of(task: WireTask) -> float:
    """The factor that makes a user's own wire fit the picture. A class's wire has 1."""
    least, most = _SHOWN_RADII
    return float(np.clip(task.wire.radius, least, most)) / task.wire.radius


def opening_screens(title: str, task: WireTask, each_trial: str, trials: int) -> list[Screen]:
    """The instructions, with what ``each_trial`` shows and how long so many will take, and then the study views."""
    study = _study_screens(task)
    views = len(task.learned_views)
    sides = "one side" if views == 1 else f"{views} sides"
    seconds = _SECONDS_A_STUDY_VIEW * len(study) + _SECONDS_A_TRIAL * trials
    minutes = round(seconds / 60)
    duration = "a minute" if minutes <= 1 else f"{minutes} minutes"
    text = (
        f"You will study one 3D object from {sides}, twice over. Then each trial shows {each_trial} "
        f"It takes about {duration}. For larger pictures, go to full screen or turn your phone sideways now, "
        "and keep it so."
    )
    return [Screen(title, text), *study]


@lru_cache(maxsize=2)
def _study_screens(task: WireTask) -> Sequence[Screen]:
    """Each learned view, twice over. A room's runs share the pictures."""
    views = [
        shaded_picture(posed, task.wire.has_rods)
        for posed in pose(zoom_of(task) * task.wire.vertices, task.learned_views)
    ]
    return [
        Screen(f"Study view {i % len(views) + 1} of {len(views)}", images=[view], one_size=True)
        for i, view in enumerate(views * 2)
    ]


def varied(person: SimulatedPerson, deviate: float) -> SimulatedPerson:
    """One of a class of such people, whose internal noises scatter round hers. ``deviate`` is standard normal."""
    return replace(person, internal_sd=person.internal_sd * float(np.exp(_NOISE_LOG_SD * deviate)))


def task_cells(task: WireTask) -> TrialRow:
    """The columns that record a task."""
    cells = {"kind": task.wire.kind, "target_sd": task.target_sd, "wire": as_cell(task.wire.vertices, 10)}
    has_own_views = not np.array_equal(task.learned_views, PAPER_VIEWS)
    return cells | ({"learned_views": as_cell(task.learned_views, 10)} if has_own_views else {})


def task_of(row: TrialRow) -> WireTask:
    """The task that a row records."""
    return _task(row["wire"], str(row["kind"]).lower(), row["target_sd"], row.get("learned_views"))


def stimuli_in(row: TrialRow) -> Array:
    """The left and the right stimulus that a row records, (2, n, 3)."""
    return np.array([json.loads(row[side.value]) for side in SIDES])


def fit_to(task: WireTask, record: Record) -> ObserverFit:
    """Fit the usual observers to the stimuli that a run recorded."""
    rows = [row for row in record.tests if row["response"]]
    if not rows:
        raise ValueError("No test trial has been answered.")
    try:
        stimuli = np.array([stimuli_in(row) for row in rows], float)
    except (KeyError, TypeError, ValueError):
        raise ValueError("The columns 'left' and 'right' do not hold every trial's two wires.") from None
    sides = [side.value for side in SIDES]
    return fit_observers(task, stimuli, [sides.index(row["response"]) for row in rows])


def as_cell(points: Array, decimals: int) -> str:
    """Points as a trial file holds them."""
    return json.dumps(points.round(decimals).tolist(), separators=(",", ":"))


@lru_cache(maxsize=256)
def _task(wire: str, kind: str, target_sd: float, learned_views: str | None) -> WireTask:
    views = _from_cell("learned_views", learned_views) if learned_views else PAPER_VIEWS
    return WireTask(Wire(_from_cell("wire", wire), kind), target_sd, views)


def _from_cell(column: str, cell: str) -> Array:
    try:
        return np.array(json.loads(cell), float)
    except (TypeError, ValueError):
        raise ValueError(f"its column {column!r} is empty or damaged") from None
