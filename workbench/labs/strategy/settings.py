"""Everything that a `StrategyLab` shows follows from these settings."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from workbench import checks
from workbench.labs.framework.settings import SEED, Changes, LabSettings
from workbench.parameters import declared_as, parameter
from workbench.wires.demonstration import MOST_TRIALS, PEOPLE, Demonstration
from workbench.wires.inquiry import WireInquiry
from workbench.wires.recorded import wire_of_class
from workbench.wires.strategies import CANDIDATES
from workbench.wires.task import WireTask
from workbench.wires.wire import Wire

_FIRST_TRIALS = 3
_MYSTERY = 1


def _deep_wire(_name: str, given: object) -> Wire:
    if isinstance(given, WireTask):
        raise TypeError("wire must be a Wire, not a WireTask. Give its .wire.")
    wire = given if isinstance(given, Wire) else Wire(checks.finite_array("wire", given))
    if obstacle := WireInquiry(WireTask(wire)).obstacle_to(CANDIDATES):
        raise ValueError(f"There is nothing to show: {obstacle}.")
    return wire


@dataclass(frozen=True)
class StrategySettings(LabSettings):
    """A simulated person, and how her choices are fitted."""

    person: str = parameter(
        PEOPLE[0], "Person", "The observer that the simulated person is.", options={name: name for name in PEOPLE}
    )
    internal_sd: float = parameter(
        0.7,
        "Her noise (cm)",
        "The standard deviation that she adds to each vertex. She also lapses on 2% of trials.",
        limits=(0.15, 2.0),
        slider=(0.15, 2.0),
    )
    trials: int = parameter(
        60, "Trials", "How many of each kind she answers.", limits=(1, MOST_TRIALS), slider=(1, MOST_TRIALS)
    )
    candidates: str = parameter(
        "wide",
        "Tried",
        "The observers that her choices are set against.",
        options={f"All {len(CANDIDATES)} observers": "wide", "Only 3D/2D and the paper's affine": "narrow"},
    )
    hidden: bool = parameter(False, "Hide", "Keep the person's name off the screen, so that the room can guess.")
    trial: int = parameter(
        1, "Trial", "The chosen trial that is open.", limits=(1, MOST_TRIALS), slider=(1, MOST_TRIALS)
    )
    wire: Wire = parameter(
        wire_of_class("demo"),
        "Wire",
        "The object that she has learned, as a `Wire` or its vertices in cm.",
        check=_deep_wire,
    )
    seed: int = declared_as(SEED, 0)

    @cached_property
    def demonstration(self) -> Demonstration:
        """All but the person."""
        return Demonstration(WireTask(self.wire), self.internal_sd, self.trials, self.candidates, self.seed)

    def changed(self, changes: Changes) -> Self:
        """Only a trial that she has answered can be open, so each of the two numbers moves the other."""
        new = super().changed(changes)
        if "trials" in changes:
            return replace(new, trial=min(new.trial, new.trials))
        return replace(new, trials=max(new.trial, new.trials))

    def mystery(self) -> Changes:
        """The changes that bring on a hidden person, who has hardly begun."""
        seed = self.seed + 1
        person = PEOPLE[checks.generator(seed, _MYSTERY).integers(len(PEOPLE))]
        return {"person": person, "hidden": True, "seed": seed, "trials": _FIRST_TRIALS, "candidates": "wide"}
