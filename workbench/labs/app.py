"""All the labs behind one menu, for the web app."""

import time
from collections.abc import Callable
from typing import Any

import ipywidgets

from workbench import labs
from workbench.export import file_stem
from workbench.labs import states
from workbench.labs.framework.lab import Lab
from workbench.widgets.frame import TabBar
from workbench.widgets.jobs import Job, Worker
from workbench.widgets.keeper import Keeper
from workbench.widgets.lifetime import close_tree, close_when_cell_reruns

# Each is looked up when it is chosen, so that opening the app imports only the first.
PAGES: dict[str, Callable[[], ipywidgets.Box]] = {
    "Observer": lambda: labs.ObserverLab(),
    "Detection": lambda: labs.DetectionLab(),
    "Sweeps": lambda: labs.SweepLab(),
    "Strategy": lambda: labs.StrategyLab(),
    "Images": lambda: labs.ImageLab(),
    "View complexity": lambda: labs.ComplexityLab(),
    "Shadows": lambda: labs.ShadowLab(),
    "Test: wires": lambda: labs.Experiment("wires"),
    "Test: strategy": lambda: labs.Experiment("strategy"),
    "Test: naming": lambda: labs.Experiment("naming"),
    "Test: shadows": lambda: labs.Experiment("shadows"),
    "Classroom": lambda: labs.Classroom(),
    "Class results": lambda: labs.ClassResults(),
}
_SECONDS_BETWEEN_KEEPS = 0.1
_NOT_RESTORED = "Some of this page's settings or files from before the reload could not be brought back."


class App(ipywidgets.VBox):
    """A menu over the labs. Each keeps its settings, uploads and results while another is in view.

    The page's address names the lab in view. A reload starts a new kernel, so the browser keeps each lab's state.
    """

    def __init__(self) -> None:
        self._open: dict[str, ipywidgets.Box] = {}
        self._kept: dict[str, str] = {}
        self._kept_files: dict[str, bytes] = {}
        self._menu = TabBar(list(PAGES), self.show)
        self._keeper = Keeper(self._load)
        self._worker = Worker(self._show_failure)
        self._bar = ipywidgets.Box([self._menu, self._keeper]).add_class("wb-lab").add_class("wb-menu")
        super().__init__([self._bar])
        close_when_cell_reruns(self.close)

    def show(self, title: str) -> None:
        """Bring a lab into view.

        Parameters
        ----------
        title
            As in the menu, such as "Shadows".
        """
        if title not in self._open:
            self._open[title] = self._opened(title)
        # The others go first, or for a moment two pages would be in view.
        for other in self._open.keys() - {title}:
            self._open[other].layout.display = "none"
        self._open[title].layout.display = None
        self.children = [self._bar, *self._open.values()]
        self._menu.chosen = title
        self._keeper.go_to(file_stem(title))

    def close(self) -> None:
        """Free every lab."""
        self._worker.cancel()
        while self._open:
            self._open.popitem()[1].close()
        close_tree(self)

    def _load(self, address: str, texts: dict[str, str], files: dict[str, bytes]) -> None:
        self._kept |= texts
        self._kept_files |= files
        titles = {file_stem(title): title for title in PAGES}
        self.show(titles.get(address, self._menu.chosen or next(iter(PAGES))))

    def _opened(self, title: str) -> ipywidgets.Box:
        page = PAGES[title]()
        if isinstance(page, Lab):
            if title in self._kept:
                try:
                    page._restore(states.unpacked(self._kept.pop(title), self._kept_files))
                except (ValueError, TypeError, KeyError, OSError):
                    page._footer.error = _NOT_RESTORED
            page.observe(lambda _: self._worker.submit(title, self._keep(title, page)), "revision")
        return page

    def _keep(self, title: str, lab: Lab[Any]) -> Job:
        self._keeper.keep(title, *states.packed(lab._state()))
        time.sleep(_SECONDS_BETWEEN_KEEPS)  # Of a drag's changes meanwhile, only the last is kept.
        yield 1

    def _show_failure(self, error: BaseException) -> None:
        page = self._open.get(self._menu.chosen)
        if isinstance(page, Lab):
            page._footer.error = f"These settings will not survive a reload ({error})."
