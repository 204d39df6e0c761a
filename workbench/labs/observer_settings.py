"""Everything that an `ObserverLab` shows follows from these settings."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from workbench import checks
from workbench.labs.wire_parts import OPENING_OBSERVER
from workbench.numerics import Array
from workbench.numerics.rotations import IDENTITY, Matrix, as_matrix, one_rotation
from workbench.wires.observers.parameters import parameters, with_parameters
from workbench.wires.observers.protocol import Observer, check_observer, describe, listed
from workbench.wires.task import WireTask
from workbench.wires.trials import Trials, check_views
from workbench.wires.views import CONDITIONS
from workbench.wires.wire import KINDS, TEACHING_WIRE, Wire

STAIRCASE_TRIALS = 120
MOST_OBSERVERS = 4


@dataclass(frozen=True)
class Showing:
    """The trial on the stage. Its noise is that of one staircase trial, fixed to the wire so that it turns with it."""

    task: WireTask
    distractor_sd: float
    seed: int
    noise_of: tuple[str, int]

    @cached_property
    def objects(self) -> Array:
        """The target and the distractor in the wire's own frame, (2, n, 3)."""
        condition, index = self.noise_of
        trials = Trials(self.task, check_views(self.task, condition), STAIRCASE_TRIALS, self.seed)
        return trials.pair(index, self.distractor_sd, 3) @ trials.views[index]


@dataclass(frozen=True)
class ObserverSettings:
    """See `ObserverLab` for what each one means."""

    showing: Showing = Showing(WireTask(TEACHING_WIRE), 0.6, 1, ("learned", 0))
    observers: tuple[Observer, ...] = (OPENING_OBSERVER,)
    focus: int = 0
    view: Matrix = IDENTITY
    condition: str = "novel"
    trial: int = 0
    recorded: tuple[int, bool] | None = None
    """In a replay, the position of the observer whose staircase it is, and whether it was right."""
    own_wire: Wire = TEACHING_WIRE
    """The last wire that the user gave or shaped. It is kept while random ones are on the stage."""

    task = property(lambda self: self.showing.task)
    wire = property(lambda self: self.task.wire)
    kind = property(lambda self: self.wire.kind)
    target_sd = property(lambda self: self.task.target_sd)
    learned_views = property(lambda self: tuple(map(as_matrix, self.task.learned_views)))
    distractor_sd = property(lambda self: self.showing.distractor_sd)
    seed = property(lambda self: self.showing.seed)
    observer = property(lambda self: self.observers[self.focus])
    gamma = property(lambda self: parameters(self.observer).get("gamma"))
    m = property(lambda self: parameters(self.observer).get("m"))
    sigma = property(lambda self: parameters(self.observer).get("sigma"))

    def changed(self, **changes: Any) -> "ObserverSettings":
        """The settings with some parameters changed, or an error. Only a change of trial stays in a replay."""
        task = self._task(changes)
        seed = checks.integer("seed", changes.get("seed", self.seed), 0)
        distractor_sd = task.check_distractor_sd(changes.get("distractor_sd", self.distractor_sd))
        showing = Showing(task, distractor_sd, seed, self.showing.noise_of)
        observers, focus = self._observers(changes)
        return ObserverSettings(
            self.showing if showing == self.showing else showing,
            observers,
            focus,
            one_rotation("view", changes["view"]) if "view" in changes else self.view,
            checks.choice("condition", changes.get("condition", self.condition), CONDITIONS),
            checks.integer("trial", changes.get("trial", 0), 0, STAIRCASE_TRIALS),
            own_wire=task.wire if "wire" in changes else self.own_wire,
        )

    def visited_by(self, wire: Wire) -> "ObserverSettings":
        """The settings with a wire on the stage that is not the user's own."""
        return replace(self.changed(wire=wire), own_wire=self.own_wire)

    def replaying(self, view: Array, distractor_sd: float, correct: bool) -> "ObserverSettings":
        """The settings with the current staircase trial on the stage."""
        showing = replace(self.showing, distractor_sd=float(distractor_sd), noise_of=(self.condition, self.trial - 1))
        return replace(self, showing=showing, view=as_matrix(view), recorded=(self.focus, bool(correct)))

    def _task(self, changes: dict[str, Any]) -> WireTask:
        given = {name: changes[name] for name in ("wire", "target_sd", "learned_views") if name in changes}
        if "wire" in given and not isinstance(given["wire"], Wire):
            given["wire"] = Wire(given["wire"])
        elif "wire" not in given and changes.get("kind", self.kind) != self.kind:
            kind = checks.choice("object class", changes["kind"], KINDS)
            given["wire"] = Wire.random(kind, n_vertices=len(self.wire.vertices))
        return replace(self.task, **given) if given else self.task

    def _observers(self, changes: dict[str, Any]) -> tuple[tuple[Observer, ...], int]:
        given = changes.get("observers", self.observers)
        observers = [check_observer(observer) for observer in listed(given)]
        checks.integer("The number of observers", len(observers), 1, MOST_OBSERVERS)
        focus = checks.integer(
            "focus", changes.get("focus", min(self.focus, len(observers) - 1)), 0, len(observers) - 1
        )
        observer = check_observer(changes.get("observer", observers[focus]))
        own = {name: changes[name] for name in ("gamma", "m", "sigma") if name in changes}
        for name in own.keys() - parameters(observer).keys():
            raise ValueError(f"{describe(observer)} has no parameter {name}. Choose or focus an observer that has.")
        observers[focus] = with_parameters(observer, **own)
        return tuple(observers), focus
