"""Looking into a lab without a browser."""

import json

import ipywidgets
import plotly.graph_objects as go

from workbench.widgets.controls import Slider
from workbench.widgets.figure import LiveFigure


def inside(widget, kind):
    """The widgets of a kind that are in view."""
    if widget.layout.display == "none":
        return []
    found = [widget] if isinstance(widget, kind) else []
    return found + [each for child in getattr(widget, "children", ()) for each in inside(child, kind)]


def slider(lab, label):
    return next(each for each in inside(lab, Slider) if label in each.label)


def slide(lab, label, value):
    """Send what the browser sends for a slider."""
    control = slider(lab, label)
    control.asked = [control.asked[0] + 1, str(value)]


def choose(lab, label, option):
    next(each for each in inside(lab, ipywidgets.Dropdown) if each.description == label).value = option


def figures(lab):
    """The figures in view, once they are fresh, checked against plotly's schema."""
    assert lab.wait(120)
    assert not lab.error
    assert not any(figure.stale for figure in inside(lab, LiveFigure))
    return [go.Figure(json.loads(figure.spec)) for figure in inside(lab, LiveFigure)]


def run_code(lab, **names):
    exec(lab.code(), names)
    return names
