"""A plotly figure that can be redrawn at the speed of a slider.

`plotly.graph_objects.FigureWidget` sends 5 MB of JavaScript with each instance and shows stale data
after a reload. Here the whole figure is one piece of synced state, and the library is sent once a page.
"""

from collections.abc import Callable
from typing import Any, TypedDict

import anywidget
import traitlets
from plotly.io.json import to_json_plotly

from workbench.widgets import plotly_library, script


class ClickedPoint(TypedDict):
    """A point in the figure's data, with whatever its trace's ``customdata`` holds for it."""

    x: float
    y: float
    customdata: Any


class _Message(TypedDict, total=False):
    """The browser asks for plotly.js, or reports a click."""

    library: bool
    click: ClickedPoint


def figure_json(figure: dict[str, Any]) -> str:
    """A figure as the browser takes it."""
    return str(to_json_plotly(figure))


class LiveFigure(anywidget.AnyWidget):
    """Draws a plotly figure, given as a dictionary, in the page's theme and type size."""

    _esm = script("figure.js")

    spec = traitlets.Unicode().tag(sync=True)
    stale = traitlets.Bool(True).tag(sync=True)

    def __init__(self, on_click: Callable[[ClickedPoint], None] | None = None) -> None:
        """``on_click`` is given the clicked point's ``x``, ``y`` and ``customdata``, or a drag's ``x``."""
        super().__init__()
        self._on_click = on_click
        self.add_class("wb-figure")
        self.on_msg(self._receive)

    def show(self, figure: dict[str, Any]) -> None:
        """Draw another figure."""
        self.spec = figure_json(figure)

    def download(self, name: str) -> None:
        """Have the browser save the figure as SVG."""
        self.send({"download": name})

    def _receive(self, _widget: object, message: _Message, _buffers: list[memoryview]) -> None:
        if "library" in message:
            self.send({"library": True}, [plotly_library()])
        elif "click" in message and self._on_click:
            self._on_click(message["click"])
