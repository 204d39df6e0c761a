"""Labelled controls that report what the user sets, and silently show what the lab holds."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import anywidget
import ipywidgets
import traitlets

from workbench import typed
from workbench.widgets import script

OnChange = Callable[[Any], None]


class Control:
    """An ipywidgets input whose own changes are told apart from the user's."""

    def __init__(self, widget: ipywidgets.ValueWidget, on_change: OnChange) -> None:
        self.widget = widget
        self._showing = False
        widget.add_class("wb-control")
        widget.observe(lambda change: None if self._showing else on_change(change.new), "value")

    def show(self, value: object) -> None:
        """Display a value without reporting it."""
        self._showing = True
        try:
            self.widget.value = value
        finally:
            self._showing = False


class Slider(anywidget.AnyWidget):
    """A slider with a readout that can be typed in. Whole-number limits make a slider of whole numbers.

    The stock sliders round any value that they are given to their step and send that back, so a
    preset's 0.254 would become 0.252. This one shows any value, even 0 or infinity on a log scale.
    """

    _esm = script("slider.js")

    label = traitlets.Unicode().tag(sync=True)
    hint = traitlets.Unicode().tag(sync=True)
    low = traitlets.Float().tag(sync=True)
    high = traitlets.Float().tag(sync=True)
    log = traitlets.Bool().tag(sync=True)
    whole = traitlets.Bool().tag(sync=True)
    play_ms = traitlets.Int(0, help="If not 0, a button steps through the values at this pace.").tag(sync=True)
    # Each is the number of a request and a value, as text because JSON has no infinity.
    asked: traitlets.List[Any] = traitlets.List([0, ""]).tag(sync=True)
    held: traitlets.List[Any] = traitlets.List([0, "0"]).tag(sync=True)

    def __init__(
        self, label: str, tooltip: str, low: float, high: float, on_change: OnChange, log: bool = False
    ) -> None:
        super().__init__(label=label, hint=tooltip, low=low, high=high, log=log, whole=isinstance(low, int))
        self._on_change = on_change
        self.add_class("wb-control").add_class("wb-slider")
        self.observe(self._answer, "asked")

    @property
    def value(self) -> float:
        """The value on show."""
        return float(self.held[1])

    def show(self, value: object) -> None:
        """Display a value without reporting it."""
        self.held = [self.asked[0], str(value).replace("inf", "Infinity")]

    def _answer(self, _change: object) -> None:
        text = self.asked[1].strip()
        value: float | str
        try:
            value = typed.count(text) if self.whole else typed.number(text)
        except ValueError:
            value = text  # The lab refuses it, and says what it wants.
        self._on_change(value)
        self.held = [self.asked[0], self.held[1]]


class Choice(Control):
    """A drop-down list, from the names that are shown to the values that they stand for."""

    def __init__(self, label: str, tooltip: str, options: Mapping[str, object], on_change: OnChange) -> None:
        # The widget holds only the names, since it would take a value of None for no choice at all.
        self._options = dict(options)
        dropdown = ipywidgets.Dropdown(options=list(options), description=label, tooltip=tooltip)
        super().__init__(dropdown, lambda name: on_change(self._options[name]))

    def show(self, value: object) -> None:
        """Display a value without reporting it."""
        super().show(next(name for name, option in self._options.items() if option == value))

    def offer(self, options: Mapping[str, object], value: object) -> None:
        """Display a value among other options."""
        self._options = dict(options)
        if tuple(options) != self.widget.options:
            self._showing = True
            self.widget.options = tuple(options)
        self.show(value)


def checkbox(label: str, tooltip: str, on_change: OnChange) -> Control:
    """A box to tick."""
    return Control(ipywidgets.Checkbox(description=label, tooltip=tooltip, indent=False), on_change)


def text(label: str, tooltip: str, on_change: OnChange, placeholder: str = "") -> Control:
    """A field that reports on Enter, or when it loses the focus."""
    field = ipywidgets.Text(description=label, tooltip=tooltip, placeholder=placeholder, continuous_update=False)
    return Control(field, on_change)


def button(label: str, tooltip: str, on_click: Callable[[], None]) -> ipywidgets.Button:
    """A button."""
    widget = ipywidgets.Button(description=label, tooltip=tooltip)
    widget.on_click(lambda _: on_click())
    return widget


def box(css_class: str, *parts: Control | ipywidgets.Widget) -> ipywidgets.Box:
    """Controls or widgets, laid out by a class of the style sheet."""
    return ipywidgets.Box(widgets(parts)).add_class(css_class)


def widgets(parts: Iterable[Control | ipywidgets.Widget]) -> list[ipywidgets.Widget]:
    """The widget of each control."""
    return [part.widget if isinstance(part, Control) else part for part in parts]
