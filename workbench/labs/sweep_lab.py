"""The lab for many thresholds at once: Liu and Kersten's figures, live."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import ipywidgets

from workbench import typed
from workbench.labs import sweep_displays as shown
from workbench.labs.displays import Display
from workbench.labs.lab import Lab, Parameter
from workbench.labs.sweep_script import sweep_script
from workbench.labs.sweep_settings import SweepSettings
from workbench.labs.wire_parts import DIALS, show_wire
from workbench.plots import style
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.stage import Stage
from workbench.wires.studies import random_wires
from workbench.wires.views import CONDITIONS

_BAYS = 3
_PAGES = (shown.MAP, shown.BY_GAMMA, shown.OBSERVERS, shown.TURNS, shown.COUNTS, shown.EFFICIENCY)


class SweepLab(Lab):
    """Sweep the affine ideal's γ and m, set every observer against the others, and work out efficiencies.

    Every parameter is also a trait: ``lab.m = 20`` moves the slider and the plots.

    Parameters
    ----------
    kind, views
        The object class and the view condition of the map and the line plots.
    gamma, m
        The cell that is inspected.
    wires, target_sd
        Up to 48 wires, by default three of each class, and the target's noise in cm.
    observers
        Up to six of your own, which join the built-in ones.
    rival
        The name of the observer that the line plots set against the inspected one.
    thresholds
        A person's learned and novel thresholds in cm, by class: ``{"irregular": (0.6, 0.9)}``.
    internal_sd
        The internal noise, in cm, of the simulated person who stands in while there are none.
    trials, seed
        For each threshold.
    tab
        "γ × m", "By γ", "Observers", "Turning", "More views" or "Efficiency".

    Examples
    --------
    >>> lab = SweepLab(kind="symmetric")
    >>> lab.numbers()[["gamma", "m", "threshold"]].shape
    (990, 3)
    >>> lab.close()
    """

    heading = "Sweep lab"
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "The paper's choice: γ = 2.54, m = 1": {"gamma": 2.54, "m": 1},
        "Stiff templates, many copies": {"gamma": 0.05, "m": 40},
        "Learned views want rigid templates": {"views": "learned", "gamma": 0.01},
        "For a flat V, affine maps are exact": {"kind": "v-shaped"},
    }

    kind = Parameter()
    views = Parameter()
    gamma = Parameter()
    m = Parameter()
    wires = Parameter()
    target_sd = Parameter()
    observers = Parameter()
    rival = Parameter()
    thresholds = Parameter()
    internal_sd = Parameter()
    trials = Parameter()
    seed = Parameter()

    def __init__(self, **parameters: Any) -> None:
        self._sets_drawn = 0
        super().__init__(SweepSettings(), parameters)
        self.add_class("wb-plots-first")

    def code(self) -> str:
        """A script that gives the numbers of the tab in view."""
        return sweep_script(self._settings, self.tab)

    def _labels(self) -> Mapping[str, str]:
        return {name: dial.label for name, dial in DIALS.items()}

    def _build(self) -> tuple[Sequence[ipywidgets.Widget], Mapping[str, ipywidgets.Widget], Sequence[Display]]:
        figures = {name: LiveFigure() for name in (*_PAGES[1:], shown.INSPECTOR)}
        figures[shown.MAP] = LiveFigure(lambda point: self._attempt(self._inspect, *point["customdata"]))
        pages = {name: controls.box("wb-page", figures[name]) for name in _PAGES}
        self._rivals = [
            controls.Choice("Set against", "Another observer to draw", {}, self._setter("rival")) for _ in range(2)
        ]
        for name, rival in zip((shown.TURNS, shown.COUNTS), self._rivals, strict=True):
            pages[name].children += (controls.box("wb-row", rival),)
        self._sliders = {
            name: DIALS[name].slider(self._setter(name)) for name in ("gamma", "m", "target_sd", "internal_sd")
        }
        pages[shown.EFFICIENCY].children += (self._build_person(),)
        self._stage = Stage([style.PROTOTYPE] * _BAYS, on_turn=lambda rotation: None)
        side = [self._stage, figures[shown.INSPECTOR], self._build_controls()]
        return side, pages, shown.SweepDisplays().all(figures)

    def _build_controls(self) -> ipywidgets.Widget:
        self._kind = controls.Choice("", "The class of wire", {}, self._setter("kind"))
        self._views = controls.Choice(
            "", "The views that are tested", {f"{c.capitalize()} views": c for c in CONDITIONS}, self._setter("views")
        )
        new_objects = controls.button("New objects", "Draw three other wires of each class", self._new_objects)
        new_noise = controls.button("New noise", "Draw new random numbers", lambda: self._setter("seed")(self.seed + 1))
        return controls.box(
            "wb-controls",
            controls.box("wb-row", self._kind, new_objects),
            controls.box("wb-row", self._views, new_noise),
            *(self._sliders[name] for name in ("gamma", "m", "target_sd")),
        )

    def _build_person(self) -> ipywidgets.Widget:
        self._typed = [
            controls.text(
                f"{condition.capitalize()} (cm)",
                f"A person's threshold on {condition} views of the class chosen on the left",
                lambda text, index=index: self._attempt(self._type_threshold, index, text),  # type: ignore[misc]
                "type a threshold",
            )
            for index, condition in enumerate(CONDITIONS)
        ]
        return controls.box("wb-group", controls.box("wb-row", *self._typed), self._sliders["internal_sd"])

    def _parts(self) -> Sequence[ipywidgets.Widget]:
        return self._stage.parts()

    def _show_settings(self, old: SweepSettings | None, new: SweepSettings) -> None:
        if old is None or (old.kind, old.wires) != (new.kind, new.wires):
            self._show_stage([task.wire for task in new.tasks[new.kind].values()])
        self._kind.offer({style.class_name(kind): kind for kind in new.tasks}, new.kind)
        self._views.show(new.views)
        for name, slider in self._sliders.items():
            slider.show(getattr(new, name))
        # The target's noise must stay under every threshold that is typed.
        ceilings = [0.99 * value for pair in new.thresholds.values() for value in pair if value is not None]
        self._sliders["target_sd"].high = min([DIALS["target_sd"].high, *ceilings])
        self._sliders["internal_sd"].layout.display = "none" if new.thresholds else None
        for rival in self._rivals:
            rival.offer({name: name for name in new.everyone}, new.rival)
        for entry, value in zip(self._typed, new.thresholds.get(new.kind, (None, None)), strict=True):
            entry.show("" if value is None else f"{value:g}")

    def _show_stage(self, wires: Sequence[Any]) -> None:
        for bay in range(_BAYS):
            wire = wires[min(bay, len(wires) - 1)]
            show_wire(self._stage, bay, wire, wire.vertices)
            self._stage.reveal(bay, bay < len(wires))
        names = [f"Wire {bay + 1}" if bay < len(wires) else "" for bay in range(_BAYS)]
        self._stage.frame(1.1 * max(wire.radius for wire in wires[:_BAYS]), names)

    def _inspect(self, gamma: float, m: int) -> None:
        self.update(gamma=gamma, m=m)

    def _new_objects(self) -> None:
        self._sets_drawn += 1
        self._setter("wires")(random_wires(_BAYS, self._sets_drawn))

    def _type_threshold(self, index: int, text: str) -> None:
        pair = list(self.thresholds.get(self.kind, (None, None)))
        try:
            pair[index] = typed.number(text.lower().strip().removesuffix("cm")) if text.strip() else None
        except ValueError:
            pair[index] = text
        self.update(thresholds={**self.thresholds, self.kind: pair})
