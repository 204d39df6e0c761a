"""The live lab for the wire task."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import ipywidgets
import numpy as np

from workbench.labs.displays import Display, same
from workbench.labs.lab import WAITING, Lab, Parameter
from workbench.labs.observer_displays import CURVES, SPHERE, STAIRCASES, TRIAL, ObserverDisplays
from workbench.labs.observer_script import observer_script
from workbench.labs.observer_settings import MOST_OBSERVERS, STAIRCASE_TRIALS, ObserverSettings
from workbench.labs.wire_parts import CATALOGUE, DIALS, OPENING_OBSERVER, ObserverControls, ball_radius, show_wire
from workbench.numerics import Array
from workbench.plots import style
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.scoreboard import Scoreboard
from workbench.widgets.stage import Stage
from workbench.wires.observers.control import NoMemory
from workbench.wires.observers.parameters import with_parameters
from workbench.wires.observers.protocol import Observer, class_names, title
from workbench.wires.observers.solid import Ideal3D2D
from workbench.wires.sphere import views_from
from workbench.wires.views import angle_to_nearest
from workbench.wires.wire import KINDS, TEACHING_WIRE, Wire

_DISTRACTOR = controls.Dial(
    "Distractor noise (cm)", "σ_d: standard deviation of the noise on the distractor's vertices", 0.02, 4, True
)
_LEAST_NOISE_RATIO = 1.05
_AFFINE_PARAMETERS = {"gamma", "m", "sigma"}


class ObserverLab(Lab):
    """Turn a wire, move the sliders, and watch observers' scores, staircases and thresholds follow.

    Every parameter is also a trait: ``lab.gamma = 2`` moves the slider and the plots.

    Parameters
    ----------
    observers
        Up to four, side by side. Your own class gets a control for each of its arguments.
    focus, observer
        The position of the one that the controls and the explanations are for, and that observer.
    gamma, m, sigma
        Parameters of the observer in focus.
    wire, kind
        The prototype, as a `Wire` or its vertices. Another ``kind`` draws a wire of that class.
    target_sd, distractor_sd, learned_views
        The noises in cm, and the rotations that were learned.
    view
        The rotation on the stage, as a 3×3 matrix.
    seed
        It fixes the noise on the stage and in every simulation.
    condition, trial
        Setting ``trial`` from 1 to 120 puts that trial of the "learned" or "novel" staircase on the stage.
    tab
        "Staircases", "Curves", "This trial" or "View map".

    Examples
    --------
    >>> lab = ObserverLab(gamma=0.05, m=4)
    >>> lab.m = 20
    >>> lab.observer
    AffineIdeal(gamma=0.05, m=20, sigma=None)
    >>> lab.close()
    """

    heading = "Observer lab"
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "Stiff templates: γ = 0.05, m = 4": {"gamma": 0.05, "m": 4},
        "No turned copies: m = 1": {"m": 1},
        "Many turned copies: m = 20": {"m": 20},
        "The paper's choice: γ = 2.54, m = 1": {"gamma": 2.54, "m": 1},
        "Overconfident: σ = 0.05": {"sigma": 0.05},
        "A flat V has no novel views at γ = 2.54": {"kind": "v-shaped", "gamma": 2.54},
        "Assuming the true noise: σ = σₜ": {"sigma": None},
        "Against the ideal that knows 3D": {"beside": Ideal3D2D()},
        "The paper's choice against no memory": {"beside": NoMemory(), "gamma": 2.54, "m": 1},
    }

    observers = Parameter()
    focus = Parameter()
    observer = Parameter()
    gamma = Parameter()
    m = Parameter()
    sigma = Parameter()
    wire = Parameter()
    kind = Parameter()
    target_sd = Parameter()
    distractor_sd = Parameter()
    learned_views = Parameter()
    view = Parameter()
    seed = Parameter()
    condition = Parameter()
    trial = Parameter()

    def __init__(self, observers: Any = OPENING_OBSERVER, **parameters: Any) -> None:
        self._displays = ObserverDisplays()
        self._catalogue = {title(observer): observer for observer in CATALOGUE}
        self._objects_drawn = 0
        self._reach = 0.0
        self._dragging_vertex = False
        super().__init__(ObserverSettings(), {"observers": observers, **parameters})
        self.add_class("wb-stage-first")

    def code(self) -> str:
        """A script that gives the numbers in view."""
        return observer_script(self._settings, self.tab)

    def _changed(self, settings: ObserverSettings, changes: Mapping[str, Any]) -> ObserverSettings:
        new = super()._changed(settings, changes)
        if not new.trial:
            return new
        run = self._displays.staircase(new.task, new.observer, new.condition, new.seed)
        index = new.trial - 1
        return new.replaying(run.shown(index)[0], run.columns["distractor_sd"][index], run.columns["correct"][index])

    def _preset_changes(self, preset: Mapping[str, Any]) -> Mapping[str, Any]:
        """γ, m and σ are an affine ideal's. An observer that the preset needs joins those that are there."""
        changes = dict(preset)
        observers = list(self.observers)
        if changes.keys() & _AFFINE_PARAMETERS:
            affine = [index for index, observer in enumerate(observers) if _is_affine(observer)]
            changes["focus"] = self.focus if self.focus in affine else min(affine, default=len(observers))
            observers += [] if affine else [OPENING_OBSERVER]
        rival = changes.pop("beside", None)
        if rival is not None and type(rival) not in map(type, observers):
            observers.append(rival)
        if len(observers) > MOST_OBSERVERS:
            raise ValueError("That preset adds an observer, and there is no room. Remove one first.")
        return {"observers": observers, **changes}

    def _by_hand(self, name: str, value: Any) -> Mapping[str, Any]:
        """The target's noise pushes the distractor's ahead of it."""
        if name == "target_sd" and isinstance(value, float):
            return {name: value, "distractor_sd": max(self.distractor_sd, _just_above(value))}
        return {name: value}

    def _labels(self) -> Mapping[str, str]:
        dials = {name: dial.label for name, dial in DIALS.items()}
        return dials | {"distractor_sd": _DISTRACTOR.label, "trial": "Trial"}

    def _state(self) -> dict[str, Any]:
        derived = {"observer", "kind", *_AFFINE_PARAMETERS}
        state = {name: value for name, value in super()._state().items() if name not in derived}
        return state | {"own_wire": self._settings.own_wire}

    def _restore(self, state: dict[str, Any]) -> None:
        own_wire = state.pop("own_wire")
        self.update(**state)
        self._adopt(lambda: replace(self._settings, own_wire=own_wire))

    def _build(self) -> tuple[Sequence[ipywidgets.Widget], Mapping[str, ipywidgets.Widget], Sequence[Display]]:
        self._stage = Stage(
            [style.PROTOTYPE, style.TARGET, style.DISTRACTOR],
            self._setter("view"),
            lambda index, position: self._attempt(self._move_vertex, index, position),
        )
        self._board = Scoreboard(
            [style.TARGET, style.DISTRACTOR],
            WAITING,
            "A full bar is a noiseless learned view. Half a bar is a typical distractor in a novel view.",
            self._setter("focus"),
        )
        figures = {
            STAIRCASES: LiveFigure(),
            CURVES: LiveFigure(),
            TRIAL: LiveFigure(lambda point: self._setter("view")(self.learned_views[point["customdata"]])),
            SPHERE: LiveFigure(lambda point: self._attempt(self._go_to, point["x"], point["y"])),
        }
        pages = {name: controls.box("wb-page", figure) for name, figure in figures.items()}
        pages[STAIRCASES].children += (self._build_replay(),)
        displays = self._displays.all(self._board, self._footer, figures)
        return [self._stage, self._board, self._build_controls()], pages, displays

    def _build_controls(self) -> ipywidgets.Widget:
        self._kind = controls.Choice("Object", "Your own wire, or a random one of a class", {}, self._choose_object)
        self._which = controls.Choice(
            "Observer",
            "The model that does the task. With several, click a name above to adjust that one",
            {name: name for name in self._catalogue},
            lambda name: self._setter("observer")(self._catalogue[name]),
        )
        self._add = controls.button("+ Compare", "Put another observer beside it", self._add_observer)
        self._remove = controls.button("Remove", "Take this observer away", self._remove_observer)
        self._dials = ObserverControls(
            lambda name, value: self._attempt(
                lambda: self.update(observer=with_parameters(self.observer, **{name: value()}))
            )
        )
        self._target = DIALS["target_sd"].slider(self._setter("target_sd"))
        self._distractor = _DISTRACTOR.slider(self._setter("distractor_sd"))
        new_object = controls.button("New object", "Draw another wire of this class", self._new_object)
        new_noise = controls.button("New noise", "Draw new random numbers", lambda: self._setter("seed")(self.seed + 1))
        return controls.box(
            "wb-controls",
            controls.box("wb-row", self._which, self._add, self._remove),
            self._dials.box,
            controls.box("wb-row", self._kind, new_object, new_noise),
            self._target,
            self._distractor,
        )

    def _build_replay(self) -> ipywidgets.Widget:
        self._step = controls.Slider(
            "Trial", "The trial on the stage; 0 is none", 0, STAIRCASE_TRIALS, self._setter("trial")
        )
        self._step.play_ms = 450
        self._condition = controls.Choice(
            "",
            "The staircase to step through",
            {"Learned": "learned", "Novel": "novel"},
            lambda condition: self._attempt(self.update, condition=condition, trial=self.trial),
        )
        return controls.box("wb-row", self._condition, self._step)

    def _parts(self) -> Sequence[ipywidgets.Widget]:
        return self._stage.parts()

    def _show_settings(self, old: ObserverSettings | None, new: ObserverSettings) -> None:
        self._show_stage(old, new)
        if old and old is not new and same(old, ObserverSettings(**{**vars(new), "view": old.view})):
            return
        self._catalogue |= {title(observer): observer for observer in (*new.observers, new.observer)}
        self._which.offer({name: name for name in self._catalogue}, title(new.observer))
        self._dials.show(new.observer, new.target_sd)
        self._add.disabled = len(new.observers) == MOST_OBSERVERS
        self._remove.layout.display = None if len(new.observers) > 1 else "none"
        self._board.chosen = new.focus
        own = "Teaching wire" if new.own_wire == TEACHING_WIRE else "Your own"
        objects = {own: None} | {style.class_name(kind): kind for kind in KINDS}
        self._kind.offer(objects, None if new.wire == new.own_wire else new.kind)
        self._target.show(new.target_sd)
        with self._distractor.hold_sync():
            self._distractor.low = _just_above(new.target_sd)
            self._distractor.high = max(_DISTRACTOR.high, 2 * new.target_sd)
            self._distractor.show(new.distractor_sd)
        self._condition.show(new.condition)
        self._step.show(new.trial)

    def _show_waiting(self, words: str) -> None:
        super()._show_waiting(words)
        self._board.waiting = words

    def _show_stage(self, old: ObserverSettings | None, new: ObserverSettings) -> None:
        wire = new.wire
        objects = new.showing.objects
        if old is None or old.wire != wire:
            show_wire(self._stage, 0, wire, wire.vertices)
            # The scale holds still under a dragged vertex.
            self._reach = self._reach if self._dragging_vertex else 1.02 * wire.radius
        if old is None or old.showing is not new.showing:
            for bay, vertices in enumerate(objects, 1):
                show_wire(self._stage, bay, wire, vertices)
        angle = angle_to_nearest(np.array(new.view), new.task.learned_views)
        place = "A learned view" if angle < 0.5 else f"{angle:.0f}° from the nearest learned view"
        extent = max(self._reach, float(np.linalg.norm(objects, axis=-1).max())) + ball_radius(wire)
        self._stage.frame(extent, ["Prototype", "Target", "Distractor"], wire.vertices, f"{place}. Drag to turn")
        self._stage.turn_to(np.array(new.view))

    def _move_vertex(self, index: int, position: Array) -> None:
        self._dragging_vertex = True
        try:
            inside = position * min(1, self._reach / max(float(np.linalg.norm(position)), 1e-12))
            self.update(wire=self.wire.with_vertex(index, inside))
        finally:
            self._dragging_vertex = False

    def _go_to(self, longitude: float, latitude: float) -> None:
        self.update(view=views_from(self._settings.task, np.array([[longitude, latitude]], dtype=float))[0])

    def _choose_object(self, kind: str | None) -> None:
        if kind is None:
            self._setter("wire")(self._settings.own_wire)
        else:
            self._draw_object(kind, seed=0)

    def _new_object(self) -> None:
        self._objects_drawn += 1
        self._draw_object("irregular" if self.kind == "custom" else self.kind, self._objects_drawn)

    def _draw_object(self, kind: str, seed: int) -> None:
        vertices = len(self.wire.vertices)
        self._attempt(self._adopt, lambda: self._settings.visited_by(Wire.random(kind, seed, n_vertices=vertices)))

    def _add_observer(self) -> None:
        present = {title(observer) for observer in self.observers}
        another = next(observer for name, observer in self._catalogue.items() if name not in present)
        self._attempt(self.update, observers=(*self.observers, another), focus=len(self.observers))

    def _remove_observer(self) -> None:
        self._setter("observers")([observer for index, observer in enumerate(self.observers) if index != self.focus])


def _is_affine(observer: Observer) -> bool:
    """Whether it is our affine ideal, perhaps learning or inside a simulated person."""
    return class_names(observer, qualified=True)[-1] == class_names(OPENING_OBSERVER, qualified=True)[0]


def _just_above(target_sd: float) -> float:
    return float(f"{_LEAST_NOISE_RATIO * target_sd:.3g}")
