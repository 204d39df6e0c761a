"""Everything that a `SweepLab` shows follows from these settings."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from workbench import checks
from workbench.labs.framework.settings import SEED, Changes, LabSettings
from workbench.parameters import borrowed, declared_as, parameter
from workbench.simulation.observers import check_observer, distinct_titles, listed
from workbench.simulation.protocols import Observer
from workbench.simulation.thresholds import MIN_TRIALS
from workbench.wires import studies
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.catalogue import IDEAL_2D2D, OBSERVERS, PERSON_2D
from workbench.wires.observers.sequential import SimulatedPerson
from workbench.wires.task import WireTask
from workbench.wires.views import CONDITIONS
from workbench.wires.wire import Wire

MOST_WIRES = 48
MOST_OBSERVERS = 6
MOST_TRIALS = 100_000

TypedThresholds = Mapping[str, tuple[float | None, float | None]]


def _wires(_name: str, given: object) -> tuple[Wire, ...]:
    wires = tuple(wire if isinstance(wire, Wire) else Wire(wire) for wire in listed(given))
    checks.integer("The number of wires", len(wires), 1, MOST_WIRES)
    return wires


def _observers(_name: str, given: object) -> tuple[Observer, ...]:
    observers = tuple(map(check_observer, listed(given)))
    checks.integer("The number of observers", len(observers), 0, MOST_OBSERVERS)
    return observers


def _thresholds(name: str, given: object) -> TypedThresholds:
    if not isinstance(given, Mapping) or any(len(listed(pair)) != 2 for pair in given.values()):
        raise TypeError(f'{name} must give a learned and a novel one for each class: {{"irregular": (0.6, 0.9)}}.')
    return {kind: (learned, novel) for kind, (learned, novel) in given.items() if (learned, novel) != (None, None)}


@dataclass(frozen=True)
class SweepSettings(LabSettings):
    """The wires, the cell that is inspected, and the person."""

    kind: str = parameter("irregular", "Class", "The class of wire. The map and the line plots are of it.")
    views: str = parameter(
        "novel",
        "Views",
        "The views that are tested on the map.",
        options={f"{name.capitalize()} views": name for name in CONDITIONS},
    )
    gamma: float = borrowed(AffineIdeal, "gamma")
    m: int = borrowed(AffineIdeal, "m")
    wires: tuple[Wire, ...] = parameter(
        studies.random_wires(3, seed=0), "Wires", "Up to 48. By default, three of each class.", check=_wires
    )
    target_sd: float = borrowed(WireTask, "target_sd")
    observers: tuple[Observer, ...] = parameter(
        (), "Observers", "Up to six of your own, which join the built-in ones.", check=_observers
    )
    rival: str = parameter(IDEAL_2D2D, "Set against", "Another observer to draw beside the inspected one, by name.")
    thresholds: TypedThresholds = parameter(
        {},
        "Thresholds",
        'A person\'s learned and novel thresholds in cm, by class: ``{"irregular": (0.6, 0.9)}``. While there are '
        "none, a simulated 2D person stands in.",
        check=_thresholds,
    )
    internal_sd: float = borrowed(SimulatedPerson, "internal_sd")
    trials: int = parameter(2000, "Trials", "For each threshold.", limits=(MIN_TRIALS, MOST_TRIALS))
    seed: int = declared_as(SEED, 0)

    @cached_property
    def tasks(self) -> dict[str, dict[int, WireTask]]:
        """The numbered tasks of each class."""
        by_kind: dict[str, dict[int, WireTask]] = {}
        for number, wire in enumerate(self.wires):
            by_kind.setdefault(wire.kind, {})[number] = WireTask(wire, self.target_sd)
        return by_kind

    @property
    def inspected(self) -> AffineIdeal:
        """The affine ideal of the cell that is being inspected."""
        return AffineIdeal(self.gamma, self.m)

    @property
    def person(self) -> SimulatedPerson:
        """Who stands in while no thresholds are typed."""
        return replace(PERSON_2D, internal_sd=self.internal_sd)

    @property
    def kinds_of_person(self) -> list[str]:
        """The classes that there are thresholds of a person for: those typed, or all if she is simulated."""
        return [kind for kind in self.tasks if kind in self.thresholds or not self.thresholds]

    @property
    def everyone(self) -> dict[str, Observer]:
        """The user's observers and the built-in ones, by name."""
        names = (f"{name} (yours)" if name in OBSERVERS else name for name in distinct_titles(self.observers))
        return {**dict(zip(names, self.observers, strict=True)), **OBSERVERS}

    def changed(self, changes: Changes) -> Self:
        """New wires bring their class into view, and new observers their first as the rival."""
        new = super().changed(changes)
        if "kind" not in changes and new.kind not in new.tasks:
            new = replace(new, kind=new.wires[0].kind)
        if "observers" in changes and "rival" not in changes:
            built_in = self.rival if self.rival in OBSERVERS else IDEAL_2D2D
            new = replace(new, rival=next(iter(new.everyone)) if new.observers else built_in)
        checks.choice("object class", new.kind, new.tasks)
        checks.choice("rival", new.rival, new.everyone)
        new._check_thresholds(are_new="thresholds" in changes)
        return new

    def _check_thresholds(self, are_new: bool) -> None:
        for kind, pair in self.thresholds.items():
            if kind not in self.tasks and not are_new:
                raise ValueError(
                    f"There are thresholds of a person for {kind} wires, and none of the new wires is of that class. "
                    "Clear them on the Efficiency tab first."
                )
            checks.choice("object class", kind, self.tasks)
            for value in pair:
                if value is not None and checks.number("A person's threshold", value) <= self.target_sd:
                    raise ValueError(
                        f"A person's threshold, here {value:g} cm, must be above the target's noise, "
                        f"{self.target_sd:g} cm. It is the distractor's noise at 75% correct."
                    )
