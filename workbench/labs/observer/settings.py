"""Everything that an `ObserverLab` shows follows from these settings."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from workbench import checks
from workbench.labs.framework.settings import SEED, Changes, LabSettings
from workbench.labs.observer.menu import OPENING_OBSERVER
from workbench.numerics.rotations import IDENTITY, Matrix, as_matrix, one_rotation
from workbench.parameters import Parameter, declared, derived, parameter
from workbench.simulation.observers import check_observer, listed
from workbench.simulation.protocols import Observer
from workbench.simulation.staircases import Staircase
from workbench.wires.inspection import STAIRCASE_TRIALS, StagedTrial
from workbench.wires.task import WireTask
from workbench.wires.views import CONDITIONS
from workbench.wires.wire import KINDS, TEACHING_WIRE, Wire

MOST_OBSERVERS = 4
DISTRACTOR_SDS = (0.02, 4.0)
_OPENING_TRIAL = StagedTrial(WireTask(TEACHING_WIRE), distractor_sd=0.6, seed=1, views="learned", index=0)


def _observers(_name: str, given: object) -> tuple[Observer, ...]:
    observers = tuple(map(check_observer, listed(given)))
    checks.integer("The number of observers", len(observers), 1, MOST_OBSERVERS)
    return observers


@dataclass(frozen=True)
class ObserverSettings(LabSettings):
    """The observers, the task, and the trial on the stage."""

    observers: tuple[Observer, ...] = parameter(
        (OPENING_OBSERVER,),
        "Observers",
        "Up to four, side by side. Your own class gets a control and a trait for each of its arguments.",
        check=_observers,
    )
    focus: int = parameter(
        0,
        "Focus",
        "The position of the observer that the controls and the explanations are for.",
        limits=(0, MOST_OBSERVERS - 1),
    )
    view: Matrix = parameter(IDENTITY, "View", "The rotation on the stage, as a 3×3 matrix.", check=one_rotation)
    condition: str = parameter(
        "novel", "Staircase", "The staircase to step through.", options={name.capitalize(): name for name in CONDITIONS}
    )
    trial: int = parameter(
        0,
        "Trial",
        "The trial of that staircase that is on the stage, where 0 is none.",
        limits=(0, STAIRCASE_TRIALS),
        slider=(0, STAIRCASE_TRIALS),
    )
    staged: StagedTrial = _OPENING_TRIAL
    recorded: tuple[int, bool] | None = None
    """In a replay, the position of the observer whose staircase it is, and whether it was right."""
    own_wire: Wire = TEACHING_WIRE
    """The last wire that the user gave or shaped. It is kept while random ones are on the stage."""

    @derived(Parameter("Observer", "The model that does the task. With several, it is the one in focus."))
    def observer(self) -> Observer:
        return self.observers[self.focus]

    @derived(Parameter("Wire", "The prototype, as a `Wire` or as its vertices in cm."))
    def wire(self) -> Wire:
        return self.task.wire

    @derived(Parameter("Object", "Your own wire, or a random one of a class. Another class draws a new wire."))
    def kind(self) -> str:
        return self.wire.kind

    @derived(declared(WireTask)["target_sd"])
    def target_sd(self) -> float:
        return self.task.target_sd

    @derived(
        Parameter(
            "Distractor noise (cm)",
            "σ_d: standard deviation of the noise on the distractor's vertices. In cm, and above the target's.",
            slider=DISTRACTOR_SDS,
            log=True,
        )
    )
    def distractor_sd(self) -> float:
        return self.staged.distractor_sd

    @derived(declared(WireTask)["learned_views"])
    def learned_views(self) -> tuple[Matrix, ...]:
        return _learned_views(self.task)

    @derived(SEED)
    def seed(self) -> int:
        return self.staged.seed

    @property
    def task(self) -> WireTask:
        """The wire, the target's noise and the learned views."""
        return self.staged.task

    def changed(self, changes: Changes) -> Self:
        """Only a change of trial stays in a replay."""
        task = self._task(changes)
        staged = replace(
            self.staged,
            task=task,
            distractor_sd=task.trial_source(None).check_level(changes.get("distractor_sd", self.distractor_sd)),
            seed=checks.integer("seed", changes.get("seed", self.seed), 0),
        )
        observers = list(_observers("observers", changes.get("observers", self.observers)))
        last = len(observers) - 1
        focus = checks.integer("focus", changes.get("focus", min(self.focus, last)), 0, last)
        observers[focus] = changes.get("observer", observers[focus])
        return replace(
            self,
            observers=tuple(observers),
            focus=focus,
            view=changes.get("view", self.view),
            condition=changes.get("condition", self.condition),
            trial=changes.get("trial", 0),
            staged=self.staged if staged == self.staged else staged,
            recorded=None,
            own_wire=task.wire if "wire" in changes else self.own_wire,
        )

    def visited_by(self, wire: Wire) -> Self:
        """The settings with a wire on the stage that is not the user's own."""
        return replace(self.changed({"wire": wire}), own_wire=self.own_wire)

    def replaying(self, run: Staircase) -> Self:
        """The settings with the current trial of this staircase on the stage."""
        index = self.trial - 1
        distractor_sd = float(run.columns["distractor_sd"][index])
        staged = replace(self.staged, distractor_sd=distractor_sd, views=self.condition, index=index)
        recorded = self.focus, bool(run.columns["correct"][index])
        return replace(self, staged=staged, view=as_matrix(staged.view), recorded=recorded)

    def _task(self, changes: Changes) -> WireTask:
        given = {name: changes[name] for name in ("wire", "target_sd", "learned_views") if name in changes}
        if "wire" in given and not isinstance(given["wire"], Wire):
            given["wire"] = Wire(given["wire"])
        elif "wire" not in given and changes.get("kind", self.kind) != self.kind:
            kind = checks.choice("object class", changes["kind"], KINDS)
            given["wire"] = Wire.random(kind, n_vertices=len(self.wire.vertices))
        return replace(self.task, **given) if given else self.task


@lru_cache(maxsize=4)
def _learned_views(task: WireTask) -> tuple[Matrix, ...]:
    return tuple(map(as_matrix, task.learned_views))
