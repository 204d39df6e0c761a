"""All the labs behind one menu, for the web app."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets

from workbench import labs
from workbench.widgets.frame import TabBar
from workbench.widgets.lifetime import close_tree, close_when_cell_reruns

# Each is looked up when it is chosen, so that opening the app imports only the first.
PAGES: dict[str, Callable[[], Any]] = {
    "Observer": lambda: labs.ObserverLab(),
    "Sweeps": lambda: labs.SweepLab(),
    "View complexity": lambda: labs.ComplexityLab(),
    "Shadows": lambda: labs.ShadowLab(),
    **{f"Test: {task}": partial(lambda task: labs.Experiment(task), task) for task in ("wires", "naming", "shadows")},
    "Class results": lambda: labs.ClassResults(),
}
_KEPT = ("Class results",)


class App(ipywidgets.VBox):
    """A menu over one lab at a time. Leaving a lab frees it, except the class's results, which hold uploaded files."""

    def __init__(self) -> None:
        self._menu, self._open = TabBar(list(PAGES), self.show), {}  # type: ignore[var-annotated]
        self._bar = ipywidgets.Box([self._menu]).add_class("wb-lab").add_class("wb-menu")
        super().__init__([self._bar])
        self.show(next(iter(PAGES)))
        close_when_cell_reruns(self.close)

    def show(self, title: str) -> None:
        """Show one of the `PAGES`."""
        self._open[title] = self._open.get(title) or PAGES[title]()
        self.children, self._menu.shown = [self._bar, self._open[title]], [title]
        for other in self._open.keys() - {title, *_KEPT}:
            self._open.pop(other).close()

    def close(self) -> None:
        """Free every lab."""
        while self._open:
            self._open.popitem()[1].close()
        close_tree(self)
