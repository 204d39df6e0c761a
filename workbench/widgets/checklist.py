"""A list of things to tick."""

from collections.abc import Callable, Sequence

import anywidget
import traitlets

from workbench.widgets import script


class Checklist(anywidget.AnyWidget):
    """Names as plain text, each with a box. ``on_toggle`` is given a name, and the lab then shows the outcome."""

    _esm = script("checklist.js")

    names = traitlets.List(traitlets.Unicode()).tag(sync=True)
    ticked = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(self, on_toggle: Callable[[str], None]) -> None:
        super().__init__()
        self.add_class("wb-checklist")
        self.on_msg(lambda _widget, message, _buffers: on_toggle(message["toggle"]))

    def show(self, names: Sequence[str], ticked: Sequence[str]) -> None:
        """Display other names or ticks."""
        with self.hold_sync():
            self.names = list(names)
            self.ticked = list(ticked)
