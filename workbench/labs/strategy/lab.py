"""The lab for telling observers apart by their choices."""

from collections.abc import Mapping
from typing import ClassVar

import ipywidgets

from workbench.labs.framework.lab import Lab, Layout
from workbench.labs.framework.settings import Changes
from workbench.labs.strategy import displays as shown
from workbench.labs.strategy.script import strategy_script
from workbench.labs.strategy.settings import StrategySettings
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Gallery
from workbench.wires.observers.catalogue import IDEAL_2D2D, IDEAL_3D2D

_PLAIN = {"hidden": False, "candidates": "wide", "trials": 60, "tab": shown.EVIDENCE}


class StrategyLab(Lab[StrategySettings]):
    """Watch a simulated person's choices show which observer she is, on a staircase's trials and on chosen ones.

    Every parameter is also a trait: ``lab.trials = 20`` moves the slider and the plots.

    Examples
    --------
    >>> lab = StrategyLab(person="2D/2D ideal")
    >>> lab.wait() and "“2D” on chosen ones" in lab.sentence
    True
    >>> lab.close()
    """

    heading = "Strategy lab"
    settings_type = StrategySettings
    tabs = (shown.EVIDENCE, shown.OBSERVERS, shown.TRIAL, shown.RECOVERY)
    presets: ClassVar[Mapping[str, Changes]] = {
        "A noisy person who knows 3D": _PLAIN | {"person": IDEAL_3D2D, "internal_sd": 0.9},
        "A person who matches flat views": _PLAIN | {"person": IDEAL_2D2D, "internal_sd": 0.5},
        "The trap: her strategy is not tried": _PLAIN
        | {"person": "Range of lengths", "internal_sd": 0.4, "candidates": "narrow", "trials": 120},
    }

    def __init__(self, **parameters: object) -> None:
        super().__init__(parameters)
        self.add_class("wb-plots-first")

    def _script(self) -> str:
        return strategy_script(self._settings, self.tab)

    def _build(self) -> Layout[StrategySettings]:
        figures = {name: LiveFigure() for name in self.tabs}
        pages = {name: controls.box("wb-page", figure) for name, figure in figures.items()}
        pages[shown.TRIAL].children += (self._slider("trial"),)
        self._person = controls.box("wb-row", self._control("person"))
        mystery = controls.button(
            "Mystery person", "Draw a person at random, and hide who she is", lambda: self._attempt(self._draw_person)
        )
        self._reveal = controls.button("", "Show or hide who she is", lambda: self._setter("hidden")(not self.hidden))
        side = controls.box(
            "wb-controls",
            controls.box("wb-row", mystery, self._reveal, self._new_noise_button()),
            self._person,
            self._control("internal_sd"),
            self._control("trials"),
            controls.box("wb-row", self._control("candidates")),
        )
        studied = Gallery(6)
        studied.layout.min_height = "12.5em"
        heading = ipywidgets.Label("The views that she studied").add_class("wb-heading")
        return Layout([side, heading, studied], pages, shown.displays(figures, studied))

    def _show_settings(self, old: StrategySettings | None, new: StrategySettings) -> None:
        if new.hidden:  # Before the list changes, or her name would flash up.
            self._person.layout.visibility = "hidden"
        super()._show_settings(old, new)
        self._person.layout.visibility = "hidden" if new.hidden else None
        self._reveal.description = "Reveal her" if new.hidden else "Hide her"

    def _draw_person(self) -> None:
        self.update(**self._settings.mystery())
