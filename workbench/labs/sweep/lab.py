"""The lab for many thresholds at once: Liu and Kersten's figures, live."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar

import ipywidgets

from workbench import typed
from workbench.labs.framework.lab import Lab, Layout, Offer
from workbench.labs.framework.settings import Changes
from workbench.labs.sweep import displays as shown
from workbench.labs.sweep.script import sweep_script
from workbench.labs.sweep.settings import SweepSettings
from workbench.labs.wire_stage import show_wire
from workbench.plots import style
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.stage import Stage
from workbench.wires.studies import random_wires
from workbench.wires.views import CONDITIONS
from workbench.wires.wire import Wire

_BAYS = 3
_NONE_TYPED = (None, None)


class SweepLab(Lab[SweepSettings]):
    """Sweep the affine ideal's γ and m, set every observer against the others, and work out efficiencies.

    Every parameter is also a trait: ``lab.m = 20`` moves the slider and the plots. ``gamma`` and ``m`` are those of
    the cell that is inspected.

    Examples
    --------
    >>> lab = SweepLab(kind="symmetric")
    >>> lab.numbers()[["gamma", "m", "threshold"]].shape
    (990, 3)
    >>> lab.close()
    """

    heading = "Sweep lab"
    settings_type = SweepSettings
    tabs = (shown.MAP, shown.BY_GAMMA, shown.OBSERVERS, shown.TURNS, shown.COUNTS, shown.EFFICIENCY)
    presets: ClassVar[Mapping[str, Changes]] = {
        "The paper's choice: γ = 2.54, m = 1": {"gamma": 2.54, "m": 1},
        "Stiff templates, many copies": {"gamma": 0.05, "m": 40},
        "Learned views want rigid templates": {"views": "learned", "gamma": 0.01},
        "For a flat V, affine maps are exact": {"kind": "v-shaped"},
    }

    def __init__(self, **parameters: object) -> None:
        self._sets_drawn = 0
        super().__init__(parameters)
        self.add_class("wb-plots-first")

    def _script(self) -> str:
        return sweep_script(self._settings, self.tab)

    def _preset_changes(self, preset: Changes) -> Changes:
        kind = preset.get("kind", self._settings.kind)
        if kind not in self._settings.tasks:
            raise ValueError(f"That preset needs {kind} wires, and there are none. “New objects” draws every class.")
        return preset

    def _build(self) -> Layout[SweepSettings]:
        figures = {name: LiveFigure() for name in (*self.tabs, shown.INSPECTOR) if name != shown.MAP}
        figures[shown.MAP] = LiveFigure(lambda point: self._inspect(*point["customdata"]))
        pages = {name: controls.box("wb-page", figures[name]) for name in self.tabs}
        for name in (shown.TURNS, shown.COUNTS):
            pages[name].children += (controls.box("wb-row", self._control("rival")),)
        pages[shown.EFFICIENCY].children += (self._build_person(),)
        self._stage = Stage([style.PROTOTYPE] * _BAYS, on_turn=lambda rotation: None)
        side = [self._stage, figures[shown.INSPECTOR], self._build_controls()]
        return Layout(side, pages, shown.SweepDisplays().all(figures))

    def _build_controls(self) -> ipywidgets.Widget:
        new_objects = controls.button("New objects", "Draw three other wires of each class", self._new_objects)
        self._target = self._slider("target_sd")
        self._highest_target = self._target.high
        return controls.box(
            "wb-controls",
            controls.box("wb-row", self._control("kind", labelled=False), new_objects),
            controls.box("wb-row", self._control("views", labelled=False), self._new_noise_button()),
            self._control("gamma"),
            self._control("m"),
            self._target,
        )

    def _build_person(self) -> ipywidgets.Widget:
        self._typed = [
            controls.text(
                f"{condition.capitalize()} (cm)",
                f"A person's threshold on {condition} views of the class chosen on the left",
                partial(self._type_threshold, index),
                "type a threshold",
            )
            for index, condition in enumerate(CONDITIONS)
        ]
        self._internal = self._slider("internal_sd")
        return controls.box("wb-group", controls.box("wb-row", *self._typed), self._internal)

    def _parts(self) -> Sequence[ipywidgets.Widget]:
        return self._stage.parts()

    def _offers(self, settings: SweepSettings) -> Mapping[str, Offer]:
        return {
            "kind": Offer({style.class_name(kind): kind for kind in settings.tasks}, settings.kind),
            "rival": Offer({name: name for name in settings.everyone}, settings.rival),
        }

    def _show_settings(self, old: SweepSettings | None, new: SweepSettings) -> None:
        super()._show_settings(old, new)
        if old is None or (old.kind, old.wires) != (new.kind, new.wires):
            self._show_stage([task.wire for task in new.tasks[new.kind].values()])
        # The target's noise must stay under every threshold that is typed.
        ceilings = [0.99 * value for pair in new.thresholds.values() for value in pair if value is not None]
        self._target.high = min([self._highest_target, *ceilings])
        self._internal.layout.display = "none" if new.thresholds else None
        for entry, value in zip(self._typed, new.thresholds.get(new.kind, _NONE_TYPED), strict=True):
            entry.show("" if value is None else f"{value:g}")

    def _show_stage(self, wires: Sequence[Wire]) -> None:
        for bay in range(_BAYS):
            wire = wires[min(bay, len(wires) - 1)]
            show_wire(self._stage, bay, wire, wire.vertices)
            self._stage.reveal(bay, bay < len(wires))
        names = [f"Wire {bay + 1}" if bay < len(wires) else "" for bay in range(_BAYS)]
        self._stage.frame(1.1 * max(wire.radius for wire in wires[:_BAYS]), names)

    def _inspect(self, gamma: float, m: int) -> None:
        self._attempt(lambda: self.update(gamma=gamma, m=m))

    def _new_objects(self) -> None:
        self._sets_drawn += 1
        self._setter("wires")(random_wires(_BAYS, self._sets_drawn))

    def _type_threshold(self, index: int, text: str) -> None:
        now = self._settings
        pair: list[object] = list(now.thresholds.get(now.kind, _NONE_TYPED))
        try:
            pair[index] = typed.number(text.lower().strip().removesuffix("cm")) if text.strip() else None
        except ValueError:
            pair[index] = text  # The settings refuse it, and say what they want.
        self._setter("thresholds")({**now.thresholds, now.kind: pair})
