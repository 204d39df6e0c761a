"""The live lab for the wire task."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import ClassVar

import ipywidgets
import numpy as np

from workbench import checks
from workbench.labs.framework.displays import same
from workbench.labs.framework.lab import WAITING, Lab, Layout, Offer
from workbench.labs.framework.settings import Changes
from workbench.labs.observer.controls import ObserverControls
from workbench.labs.observer.displays import CURVES, SPHERE, STAIRCASES, TRIAL, ObserverDisplays
from workbench.labs.observer.menu import MENU, OPENING_OBSERVER, menu_parameters
from workbench.labs.observer.script import observer_script
from workbench.labs.observer.settings import DISTRACTOR_SDS, MOST_OBSERVERS, ObserverSettings
from workbench.labs.observer.stage import TrialStage
from workbench.numerics import Array
from workbench.parameters import Parameter, declared
from workbench.plots import style
from workbench.simulation.observer_parameters import parameters, with_parameters
from workbench.simulation.observers import arguments_of, briefly, classes_in, title
from workbench.simulation.protocols import Observer
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.scoreboard import Scoreboard
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.control import NoMemory
from workbench.wires.observers.solid import Ideal3D2D
from workbench.wires.sphere import views_from
from workbench.wires.wire import KINDS, TEACHING_WIRE, Wire

_LEAST_NOISE_RATIO = 1.05
_REPLAY_STEP_MS = 450
_OF_OBSERVERS = menu_parameters()


class ObserverLab(Lab[ObserverSettings]):
    """Turn a wire, move the sliders, and watch observers' scores, staircases and thresholds follow.

    Every parameter is also a trait: ``lab.gamma = 2`` moves the slider and the plots. So is each parameter of the
    observer in focus, even your own. If the lab already uses its name, it has ``observer_`` in front.

    Examples
    --------
    >>> lab = ObserverLab(gamma=0.05, m=4)
    >>> lab.m = 20
    >>> lab.observer
    AffineIdeal(gamma=0.05, m=20, sigma=None)
    >>> lab.close()
    """

    heading = "Observer lab"
    settings_type = ObserverSettings
    tabs = (STAIRCASES, CURVES, TRIAL, SPHERE)
    presets: ClassVar[Mapping[str, Changes]] = {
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

    def __init__(self, observers: Observer | Sequence[Observer] = OPENING_OBSERVER, **parameters: object) -> None:
        self._displays = ObserverDisplays()
        self._menu = dict(MENU)
        self._objects_drawn = 0
        super().__init__({"observers": observers, **parameters})
        self.add_class("wb-stage-first")

    def _script(self) -> str:
        return observer_script(self._settings, self.tab)

    @classmethod
    def _declarations(cls) -> Mapping[str, Parameter]:
        return {**super()._declarations(), **_OF_OBSERVERS}

    def _attributes(self, observer: Observer) -> dict[str, str]:
        """An observer's parameters, by the lab's names for them."""

        def is_free(name: str) -> bool:
            return name in _OF_OBSERVERS or not (name.startswith("_") or hasattr(ObserverLab, name))

        return {name if is_free(name) else f"observer_{name}": name for name in parameters(observer)}

    def __setattr__(self, name: str, value: object) -> None:
        # Only numbers, flags and text become traits. Any other would become a new attribute, and change nothing.
        is_new = not name.startswith("_") and not hasattr(self, name)
        if is_new and hasattr(self, "_settings") and name in arguments_of(self._settings.observer):
            raise AttributeError(f"The lab cannot set {name}. Give it a new observer instead, as lab.observer = ….")
        super().__setattr__(name, value)

    def _values(self) -> dict[str, object]:
        observer = self._settings.observer
        values = parameters(observer)
        return super()._values() | {attribute: values[name] for attribute, name in self._attributes(observer).items()}

    def _changed(self, settings: ObserverSettings, changes: Changes) -> ObserverSettings:
        own = {name: value for name, value in changes.items() if name in declared(self.settings_type)}
        new = settings.changed(own)
        if others := {name: value for name, value in changes.items() if name not in own}:
            new = new.changed({"observer": self._adjusted(new.observer, others), "trial": new.trial})
        if not new.trial:
            return new
        return new.replaying(self._displays.staircase(new.task, new.observer, new.condition, new.seed))

    def _adjusted(self, observer: Observer, changes: Changes) -> Observer:
        attributes = self._attributes(observer)
        for name, value in changes.items():
            if name not in attributes:
                checks.choice("parameter", name, {**self._declarations(), **self._mirrors(), **attributes})
                raise ValueError(f"{briefly(observer)} has no parameter {name}. Choose or focus an observer that has.")
            if isinstance(parameters(observer)[attributes[name]], bool):
                checks.flag(name, value)
        return with_parameters(observer, **{attributes[name]: value for name, value in changes.items()})

    def _preset_changes(self, preset: Changes) -> Changes:
        """γ, m and σ are an affine ideal's. An observer that the preset needs joins those that are there."""
        changes = dict(preset)
        observers = list(self._settings.observers)
        if changes.keys() & declared(AffineIdeal):
            affine = [index for index, observer in enumerate(observers) if classes_in(observer)[-1] is AffineIdeal]
            focus = self._settings.focus
            changes["focus"] = focus if focus in affine else min(affine, default=len(observers))
            observers += [] if affine else [OPENING_OBSERVER]
        rival = changes.pop("beside", None)
        if rival is not None and type(rival) not in map(type, observers):
            observers.append(rival)
        if len(observers) > MOST_OBSERVERS:
            raise ValueError("That preset adds an observer, and there is no room. Remove one first.")
        return {"observers": observers, **changes}

    def _by_hand(self, name: str, value: object) -> Changes:
        now = self._settings
        if name == "target_sd" and isinstance(value, float):  # It pushes the distractor's noise ahead of it.
            return {name: value, "distractor_sd": max(now.distractor_sd, _just_above(value))}
        if name == "condition":
            return {name: value, "trial": now.trial}
        if name == "observer":
            return {name: self._menu[str(value)]}
        return {name: value}

    def _labels(self) -> dict[str, str]:
        return self._dials.labels | super()._labels()

    def _state(self) -> dict[str, object]:
        state = {name: value for name, value in super()._state().items() if name not in ("observer", "kind")}
        return state | {"own_wire": self._settings.own_wire}

    def _restore(self, state: Changes) -> None:
        self.update(**{name: value for name, value in state.items() if name != "own_wire"})
        self._adopt(lambda: replace(self._settings, own_wire=state["own_wire"]))

    def _build(self) -> Layout[ObserverSettings]:
        self._stage = TrialStage(self._setter("view"), self._setter("wire"))
        self._board = Scoreboard(
            [style.TARGET, style.DISTRACTOR],
            WAITING,
            "A full bar is a noiseless learned view. Half a bar is a typical distractor in a novel view.",
            self._setter("focus"),
        )
        figures = {
            STAIRCASES: LiveFigure(),
            CURVES: LiveFigure(),
            TRIAL: LiveFigure(lambda point: self._turn_to(self._settings.task.learned_views[point["customdata"]])),
            SPHERE: LiveFigure(lambda point: self._go_to(point["x"], point["y"])),
        }
        step = self._slider("trial")
        step.play_ms = _REPLAY_STEP_MS
        pages = {name: controls.box("wb-page", figure) for name, figure in figures.items()}
        pages[STAIRCASES].children += (controls.box("wb-row", self._control("condition", labelled=False), step),)
        displays = self._displays.all(self._board, self._footer, figures)
        return Layout([self._stage, self._board, self._build_controls()], pages, displays)

    def _build_controls(self) -> ipywidgets.Widget:
        kind = self._declarations()["kind"]
        self._kind = controls.Choice(kind.label, kind.tooltip, {}, self._choose_object)
        self._add = controls.button("+ Compare", "Put another observer beside it", self._add_observer)
        self._remove = controls.button("Remove", "Take this observer away", self._remove_observer)
        self._dials = ObserverControls(self._set_parameter)
        self._distractor = self._slider("distractor_sd")
        new_object = controls.button("New object", "Draw another wire of this class", self._new_object)
        return controls.box(
            "wb-controls",
            controls.box("wb-row", self._control("observer"), self._add, self._remove),
            self._dials.box,
            controls.box("wb-row", self._kind, new_object, self._new_noise_button()),
            self._control("target_sd"),
            self._distractor,
        )

    def _parts(self) -> Sequence[ipywidgets.Widget]:
        return self._stage.parts()

    def _offers(self, settings: ObserverSettings) -> Mapping[str, Offer]:
        return {"observer": Offer({name: name for name in self._menu}, title(settings.observer))}

    def _show_settings(self, old: ObserverSettings | None, new: ObserverSettings) -> None:
        self._stage.show_trial(new.staged, np.array(new.view))
        if old and old is not new and same(vars(old) | {"view": new.view}, vars(new)):
            return  # A turn moves no control.
        self._menu |= {title(observer): observer for observer in (*new.observers, new.observer)}
        self._dials.show(new.observer, new.target_sd)
        self._add.disabled = len(new.observers) == MOST_OBSERVERS
        self._remove.layout.display = None if len(new.observers) > 1 else "none"
        self._board.chosen = new.focus
        own = "Teaching wire" if new.own_wire == TEACHING_WIRE else "Your own"
        objects = {own: None} | {style.class_name(kind): kind for kind in KINDS}
        self._kind.offer(objects, None if new.wire == new.own_wire else new.kind)
        with self._distractor.hold_sync():
            self._distractor.low = _just_above(new.target_sd)
            self._distractor.high = max(*DISTRACTOR_SDS, 2 * new.target_sd)
            super()._show_settings(old, new)

    def _show_waiting(self, failed: bool) -> None:
        super()._show_waiting(failed)
        self._board.waiting = self._footer.waiting

    def _set_parameter(self, name: str, value: Callable[[], object]) -> None:
        self._attempt(lambda: self.update(observer=with_parameters(self._settings.observer, **{name: value()})))

    def _turn_to(self, view: Array) -> None:
        self._setter("view")(view)

    def _go_to(self, longitude: float, latitude: float) -> None:
        self._turn_to(views_from(self._settings.task, np.array([[longitude, latitude]], dtype=float))[0])

    def _choose_object(self, kind: str | None) -> None:
        if kind is None:
            self._setter("wire")(self._settings.own_wire)
        else:
            self._draw_object(kind, seed=0)

    def _new_object(self) -> None:
        self._objects_drawn += 1
        kind = self._settings.kind
        self._draw_object(kind if kind in KINDS else "irregular", self._objects_drawn)

    def _draw_object(self, kind: str, seed: int) -> None:
        wire = Wire.random(kind, seed, n_vertices=len(self._settings.wire.vertices))
        self._attempt(lambda: self._adopt(lambda: self._settings.visited_by(wire)))

    def _add_observer(self) -> None:
        observers = self._settings.observers
        present = set(map(title, observers))
        another = next(observer for name, observer in self._menu.items() if name not in present)
        self._attempt(lambda: self.update(observers=(*observers, another), focus=len(observers)))

    def _remove_observer(self) -> None:
        now = self._settings
        self._setter("observers")([observer for index, observer in enumerate(now.observers) if index != now.focus])


def _just_above(target_sd: float) -> float:
    return float(f"{_LEAST_NOISE_RATIO * target_sd:.3g}")
