"""A control for each parameter of an observer, whoever wrote it."""

import inspect
import math
import typing
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from workbench import checks
from workbench.labs.framework.controls import control_for
from workbench.parameters import Parameter, declared
from workbench.simulation.observer_parameters import owner_of, parameters
from workbench.simulation.observers import classes_in, title
from workbench.simulation.protocols import Observer
from workbench.widgets import controls
from workbench.widgets.controls import Control, Slider
from workbench.widgets.lifetime import close_tree

_HUGE = 1e300


class ObserverControls:
    """``on_change`` is given a parameter's name, and a function that returns its new value or raises."""

    def __init__(self, on_change: Callable[[str, Callable[[], object]], None]) -> None:
        self.box = controls.box("wb-group")
        self.labels: dict[str, str] = {}
        self._on_change = on_change
        self._controls: dict[str, Control | Slider] = {}
        self._made_for: object = None

    def show(self, observer: Observer, target_sd: float) -> None:
        """Display this observer's values, with other controls if it is of another kind."""
        values = parameters(observer)
        if "sigma" in values and values["sigma"] is None:
            values["sigma"] = target_sd
        shown = {name: value for name, value in values.items() if value is not None}
        kind = classes_in(observer), list(shown)
        if self._made_for != kind:
            self._made_for = kind
            self._rebuild(observer, shown)
        for name, control in self._controls.items():
            control.show(values[name])

    def _rebuild(self, observer: Observer, values: dict[str, object]) -> None:
        old = self.box.children
        found = {name: _declaration(owner_of(observer, name), name, value) for name, value in values.items()}
        self.labels = {name: declaration.label for name, declaration in found.items()}
        self._controls = {name: self._control(name, declaration) for name, declaration in found.items()}
        self.box.children = controls.widgets(self._controls.values())
        close_tree(old)

    def _control(self, name: str, declaration: Parameter) -> Control | Slider:
        def on_change(value: object) -> None:
            self._on_change(name, lambda: declaration.checked(name, value))

        if declaration.slider or declaration.options or declaration.is_flag:
            return control_for(declaration, on_change)
        return controls.text(declaration.label, declaration.tooltip, on_change)


def _declaration(owner: Observer, name: str, value: object) -> Parameter:
    """What its class declares, or else what its value and its annotation suggest."""
    if name in declared(type(owner)):
        return declared(type(owner))[name]
    plain = Parameter(name.replace("_", " ").capitalize(), f"The parameter {name} of {title(owner)}.")
    annotation = inspect.signature(type(owner)).parameters[name].annotation
    if isinstance(value, bool):
        return replace(plain, is_flag=True)
    if isinstance(value, int | float | np.number):
        # A user's class may check nothing, so only a number of its declared type is passed on.
        check = partial(checks.integer, low=-(2**62)) if annotation in (int, "int") else _any_number
        is_whole = isinstance(value, int | np.integer) and "float" not in str(annotation)
        return _around(replace(plain, check=check), int(value) if is_whole else float(value))
    options = typing.get_args(annotation)
    return replace(plain, options={str(option): option for option in options}) if value in options else plain


def _any_number(name: str, value: object) -> object:
    checks.number(name, value, -math.inf, math.inf)
    return value


def _around(declaration: Parameter, value: float) -> Parameter:
    """With a slider that has room on both sides of a value."""
    if isinstance(value, int):
        return replace(declaration, slider=(min(value, 1), max(10, 4 * value)))
    if 0 < value < _HUGE:
        return replace(declaration, slider=(value / 30, value * 30), log=True)
    reach = max(1.0, 3.0 * abs(value)) if abs(value) < _HUGE else 100.0
    return replace(declaration, slider=(-reach, reach))
