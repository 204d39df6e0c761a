"""What surrounds every lab: its toolbar, its tabs, its progress, its sentence and its errors."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypedDict

import anywidget
import ipywidgets
import traitlets

from workbench.widgets import asset, script


class _ToolbarMessage(TypedDict, total=False):
    """The browser asks whether Python is there, or for an action. A preset's name is its ``value``."""

    ping: bool
    action: str
    value: str


class Toolbar(anywidget.AnyWidget):
    """Presets, reset, code, downloads and full screen. It also sizes the lab and brings its style sheet."""

    _esm = script("toolbar.js")
    _css = asset("lab.css")

    heading = traitlets.Unicode().tag(sync=True)
    presets = traitlets.List(traitlets.Unicode()).tag(sync=True)
    preset = traitlets.Unicode().tag(sync=True)
    code = traitlets.Unicode().tag(sync=True)
    panes = traitlets.Int(1, help="The number of tabs in view. A wide page offers none, or two.").tag(sync=True)
    unavailable = traitlets.List(traitlets.Unicode(), help="Actions that this tab has no use for.").tag(sync=True)

    def __init__(self, heading: str, presets: Sequence[str], act: Callable[[str, str | None], None]) -> None:
        """``act`` is given "preset", "reset", "code", "numbers" or "figures", and the preset's name."""
        super().__init__(heading=heading, presets=list(presets))
        self.add_class("wb-toolbar")
        self._act = act
        self.on_msg(self._receive)

    def download(self, name: str, text: str) -> None:
        """Have the browser save a text file."""
        self.send({"download": name}, [text.encode("utf-8-sig")])

    def _receive(self, _widget: object, message: _ToolbarMessage, _buffers: list[memoryview]) -> None:
        if "ping" in message:
            self.send({"pong": True})
        else:
            self._act(message["action"], message.get("value"))


class TabBar(anywidget.AnyWidget):
    """A row of titles, with the ``chosen`` one marked, and more faintly any other that is ``shown``."""

    _esm = script("tabs.js")

    titles = traitlets.List(traitlets.Unicode()).tag(sync=True)
    chosen = traitlets.Unicode().tag(sync=True)
    shown = traitlets.List(traitlets.Unicode()).tag(sync=True)

    def __init__(self, titles: Sequence[str], on_choose: Callable[[str], None]) -> None:
        super().__init__(titles=list(titles))
        self.add_class("wb-tabs")
        self.on_msg(lambda _widget, message, _buffers: on_choose(message["choose"]))


class Deck(ipywidgets.Box):
    """Tabs, of which the one or two most recently chosen are shown."""

    def __init__(self, pages: Mapping[str, ipywidgets.DOMWidget], on_choose: Callable[[str], None]) -> None:
        self._pages = dict(pages)
        self._recent = list(pages)
        self._bar = TabBar(list(pages), on_choose)
        super().__init__([self._bar, *pages.values()])
        self.add_class("wb-deck")
        for page in pages.values():
            page.add_class("wb-page")

    @property
    def shown(self) -> list[str]:
        """The titles of the pages in view."""
        return self._bar.shown

    def show(self, title: str, panes: int) -> None:
        """Bring a page into view."""
        self._recent = [title, *(other for other in self._recent if other != title)]
        in_view = self._recent[: max(panes, 1)]
        with self._bar.hold_sync():
            self._bar.chosen = title
            self._bar.shown = [other for other in self._pages if other in in_view]
        for other, page in self._pages.items():
            page.layout.display = None if other in self.shown else "none"


class Footer(anywidget.AnyWidget):
    """A sentence on what the numbers mean, messages that can be dismissed, and the progress of background work."""

    _esm = script("footer.js")

    sentence = traitlets.Unicode().tag(sync=True)
    stale = traitlets.Bool(True).tag(sync=True)
    waiting = traitlets.Unicode().tag(sync=True)
    notice = traitlets.Unicode().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)
    progress = traitlets.Float(None, allow_none=True).tag(sync=True)
    stopped = traitlets.Bool(False).tag(sync=True)

    def __init__(self, waiting: str, act: Callable[[str, str | None], None]) -> None:
        """It says ``waiting`` until it has a sentence. ``act`` is given "cancel" or "resume"."""
        super().__init__(waiting=waiting)
        self.add_class("wb-footer")
        self.on_msg(lambda _widget, message, _buffers: act(message["action"], None))

    def show(self, sentence: str) -> None:
        """Say something else. It is plain text."""
        self.sentence = sentence
