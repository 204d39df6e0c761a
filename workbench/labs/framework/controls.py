"""The control that a declared parameter gets."""

from workbench.parameters import Parameter
from workbench.widgets import controls
from workbench.widgets.controls import Choice, Control, OnChange, Slider


def control_for(declaration: Parameter, on_change: OnChange, labelled: bool = True) -> Control | Slider:
    """A slider, a box to tick, or else a list. A list whose options speak for themselves needs no label."""
    if declaration.slider:
        return Slider(declaration.label, declaration.tooltip, *declaration.slider, on_change, declaration.log)
    if declaration.is_flag and not declaration.options:
        return controls.checkbox(declaration.label, declaration.tooltip, on_change)
    return Choice(declaration.label if labelled else "", declaration.tooltip, declaration.options or {}, on_change)
