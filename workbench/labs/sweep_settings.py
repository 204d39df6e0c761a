"""Everything that a `SweepLab` shows follows from these settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from workbench import checks
from workbench.labs.wire_parts import distinct_titles
from workbench.wires import studies
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.protocol import Observer, check_observer, listed
from workbench.wires.observers.sequential import SimulatedPerson
from workbench.wires.task import TARGET_SD, WireTask, noise_sd
from workbench.wires.thresholds import MIN_TRIALS
from workbench.wires.views import CONDITIONS
from workbench.wires.wire import Wire

MOST_WIRES = 48
MOST_OBSERVERS = 6
MOST_TRIALS = 100_000


@dataclass(frozen=True)
class SweepSettings:
    """See `SweepLab` for what each one means."""

    kind: str = "irregular"
    views: str = "novel"
    gamma: float = 2.54
    m: int = 1
    target_sd: float = TARGET_SD
    wires: tuple[Wire, ...] = studies.random_wires(3, seed=0)
    observers: tuple[Observer, ...] = ()
    rival: str = "2D/2D ideal"
    thresholds: Mapping[str, tuple[float | None, float | None]] = field(default_factory=dict)
    internal_sd: float = 0.5
    trials: int = 2000
    seed: int = 0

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
        """Who stands in while no thresholds are typed: the paper's affine observer, with internal noise."""
        return SimulatedPerson(AffineIdeal(), self.internal_sd)

    @property
    def kinds_of_person(self) -> list[str]:
        """The classes that there are thresholds of a person for: those typed, or all if she is simulated."""
        return [kind for kind in self.tasks if kind in self.thresholds or not self.thresholds]

    @property
    def everyone(self) -> dict[str, Observer]:
        """The user's observers and the built-in ones, by name."""
        names = (f"{name} (yours)" if name in studies.OBSERVERS else name for name in distinct_titles(self.observers))
        return {**dict(zip(names, self.observers, strict=True)), **studies.OBSERVERS}

    def changed(self, **changes: Any) -> "SweepSettings":
        """The settings with some parameters changed, or an error."""
        if "wires" in changes:
            changes["wires"] = tuple(
                wire if isinstance(wire, Wire) else Wire(wire) for wire in listed(changes["wires"])
            )
            checks.integer("The number of wires", len(changes["wires"]), 1, MOST_WIRES)
            if self.kind not in {wire.kind for wire in changes["wires"]}:
                changes.setdefault("kind", changes["wires"][0].kind)
        if "observers" in changes:
            changes["observers"] = tuple(check_observer(observer) for observer in listed(changes["observers"]))
            checks.integer("The number of observers", len(changes["observers"]), 0, MOST_OBSERVERS)
            own = list(replace(self, observers=changes["observers"]).everyone)[: len(changes["observers"])]
            changes.setdefault(
                "rival", own[0] if own else self.rival if self.rival in studies.OBSERVERS else "2D/2D ideal"
            )
        if "thresholds" in changes:
            changes["thresholds"] = _typed(changes["thresholds"])
        new = replace(self, **changes)
        new._check()
        return new

    def _check(self) -> None:
        noise_sd("target_sd", self.target_sd)
        checks.choice("object class", self.kind, self.tasks)
        checks.choice("views", self.views, CONDITIONS)
        checks.choice("rival", self.rival, self.everyone)
        checks.integer("trials", self.trials, MIN_TRIALS, MOST_TRIALS)
        checks.integer("seed", self.seed, 0)
        # These raise if their parameters are bad.
        _ = self.inspected, self.person
        for kind, pair in self.thresholds.items():
            checks.choice("object class", kind, self.tasks)
            for value in pair:
                if value is not None and checks.number("A person's threshold", value) <= self.target_sd:
                    raise ValueError(
                        f"A person's threshold, here {value:g} cm, must be above the target's noise, "
                        f"{self.target_sd:g} cm. It is the distractor's noise at 75% correct."
                    )


def _typed(thresholds: Any) -> dict[str, tuple[float | None, float | None]]:
    if not isinstance(thresholds, Mapping) or any(len(listed(pair)) != 2 for pair in thresholds.values()):
        raise TypeError('thresholds must give a learned and a novel one for each class: {"irregular": (0.6, 0.9)}.')
    return {kind: (learned, novel) for kind, (learned, novel) in thresholds.items() if (learned, novel) != (None, None)}
