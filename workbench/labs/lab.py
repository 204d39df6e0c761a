"""What every lab does: hold checked settings, mirror them as traits, and serve its toolbar."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import ipywidgets
import traitlets

from workbench import checks
from workbench.export import as_csv, file_stem
from workbench.labs.displays import Display, Refresher, same
from workbench.labs.messages import worded
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.frame import Deck, Footer, Toolbar
from workbench.widgets.lifetime import close_tree, close_when_cell_reruns

WAITING = "Waiting for the observer. The first run on a machine compiles it, which takes a few seconds."
FAILED = "There is no result, because the computation failed."
_UNFINISHED = "The plots in view are not finished. Download them once they are."


class Parameter(traitlets.Any):
    """A trait that mirrors the attribute of the same name in the lab's settings. Setting it is an `update`."""

    def set(self, lab: Any, value: Any) -> None:
        if not same(value, self.get(lab)):
            lab.update(**{str(self.name): value})

    def mirror(self, lab: Any, value: Any) -> None:
        """Take a value that is already checked, and notify observers if it is new."""
        if not same(value, self.get(lab)):
            super().set(lab, value)


class Lab(ipywidgets.Box):
    """The base of the labs.

    A lab's settings are one frozen object, whose ``changed(**changes)`` returns the next or raises.
    So a bad value leaves the lab as it was.
    """

    heading: ClassVar[str]
    presets: ClassVar[Mapping[str, Mapping[str, Any]]]
    """Each changes the parameters that it names, and no others."""

    tab = traitlets.Unicode(help="The tab in view.")
    revision = traitlets.Int(0, help="It counts the changes, so that one observer can follow them all.")

    def __init__(self, settings: Any, changes: Mapping[str, Any]) -> None:
        self._refresher: Refresher | None = None
        self._closed = True
        tab = changes.get("tab")
        self._opening = self._settings = self._changed(settings, {k: v for k, v in changes.items() if k != "tab"})
        self._updating = threading.RLock()
        super().__init__()
        self._closed = False
        self.add_class("wb-lab")
        self._toolbar = Toolbar(self.heading, list(self.presets), self._act)
        self._footer = Footer(WAITING, self._act)
        side, pages, displays = self._build()
        self._deck = Deck(pages, lambda title: self.set_trait("tab", title))
        self._tabs = list(pages)
        self.children = [self._toolbar, controls.box("wb-side", *side), self._deck, self._footer]
        self._refresher = Refresher(displays, self._footer, self._show_failure, self._show_finished)
        self._toolbar.observe(lambda _: self._show_tab(), "panes")
        self._mirror(None)
        try:
            self.tab = self._tabs[0] if tab is None else tab
        except ValueError:
            self.close()
            raise
        close_when_cell_reruns(self.close)

    def update(self, **changes: Any) -> None:
        """Set several parameters at once. If any is bad, this raises and none of them changes."""
        tab = checks.choice("tab", changes.pop("tab", self.tab), self._tabs)
        self._adopt(lambda: self._changed(self._settings, changes))
        self.tab = tab

    def preset(self, name: str) -> None:
        """Go to one of the `presets`. What it does not name stays as it is."""
        self.update(**self._preset_changes(self.presets[checks.choice("preset", name, self.presets)]))
        self._toolbar.preset = name

    def reset(self) -> None:
        """Go back to how the lab opened."""
        self._adopt(self._reset_settings)

    def wait(self, timeout: float | None = None) -> bool:
        """Block until everything in view is up to date, and say whether that happened in time."""
        return self._refresher is None or self._refresher.wait(timeout)

    @property
    def error(self) -> str:
        """The error that is on show, if any."""
        return self._footer.error

    @property
    def sentence(self) -> str:
        """The sentence under the plots."""
        return self._footer.sentence

    def code(self) -> str:
        """A script that gives the numbers in view."""
        raise NotImplementedError

    def numbers(self) -> Any:
        """The numbers behind what is in view, as a DataFrame whose `plot` column says where each row is from."""
        import pandas as pd  # It takes as long to import as the lab takes to draw.

        self.wait()
        displays = [display for display in self._chosen() if display.table]
        if not all(display.is_current for display in displays):
            raise ValueError("The plots in view are not finished, so there are no numbers to give yet.")
        if not displays:
            raise ValueError("This tab has only pictures, and no numbers.")
        tables = {display.page or "Stage": pd.DataFrame(display.numbers()) for display in displays}
        return pd.concat(tables, names=["plot"]).reset_index(level=0).reset_index(drop=True)

    def _state(self) -> dict[str, Any]:
        """All that `_restore` needs to bring a new lab to where this one is."""
        return {"tab": self.tab} | {name: getattr(self._settings, name) for name in self._parameters()}

    def _restore(self, state: dict[str, Any]) -> None:
        self.update(**state)

    def close(self) -> None:
        """Stop its work and free all of its widgets."""
        if not self._closed:
            self._closed = True
            if self._refresher:
                self._refresher.close()
            close_tree(self, self._parts())

    def _build(self) -> tuple[Sequence[ipywidgets.Widget], Mapping[str, ipywidgets.Widget], Sequence[Display]]:
        """Make the widgets of the side column, the pages by title, and the displays."""
        raise NotImplementedError

    def _show_settings(self, old: Any, new: Any) -> None:
        """Bring the controls and the stage into line. At first, ``old`` is None."""
        raise NotImplementedError

    def _preset_changes(self, preset: Mapping[str, Any]) -> Mapping[str, Any]:
        """The changes that a preset comes to, in the lab as it now is."""
        return preset

    def _by_hand(self, name: str, value: Any) -> Mapping[str, Any]:
        """The changes that a control makes: its own, and any without which that would be refused."""
        return {name: value}

    def _labels(self) -> Mapping[str, str]:
        """What each parameter is called on the screen."""
        raise NotImplementedError

    def _reset_settings(self) -> Any:
        return self._opening

    def _parts(self) -> Sequence[ipywidgets.Widget]:
        """Widgets that it owns outside its children."""
        return []

    def _setter(self, name: str) -> Callable[[Any], None]:
        """A control's callback for one parameter."""
        return lambda value: self._attempt(lambda: self.update(**self._by_hand(name, value)))

    def _attempt(self, action: Callable[..., Any], *arguments: Any, **keywords: Any) -> None:
        """Run what the user asked for. An exception would go to a log that no student reads, so show it."""
        try:
            action(*arguments, **keywords)
        except Exception as error:
            self._show_error(error)

    def _changed(self, settings: Any, changes: Mapping[str, Any]) -> Any:
        for name in changes:
            checks.choice("parameter", name, self._parameters())
        return settings.changed(**changes)

    @classmethod
    def _parameters(cls) -> dict[str, Parameter]:
        return {name: trait for name, trait in vars(cls).items() if isinstance(trait, Parameter)}

    def _adopt(self, next_settings: Callable[[], Any]) -> None:
        with self._updating:
            if self._closed:
                raise ValueError("This lab is closed. Make a new one.")
            old = self._settings
            try:
                self._settings = next_settings()
            except (ValueError, TypeError) as error:
                self._show_error(error)
                self._show_settings(old, old)
                raise
            self._footer.error = self._footer.notice = self._toolbar.preset = ""
            self._mirror(old)
            self._refresh()

    def _mirror(self, old: Any) -> None:
        self._show_settings(old, self._settings)
        for name, trait in self._parameters().items():
            trait.mirror(self, getattr(self._settings, name))

    def _refresh(self) -> None:
        assert self._refresher is not None
        self._show_waiting(WAITING)
        self._refresher.refresh(self._settings, self._deck.shown, self.tab)
        available = {"numbers": self._has_numbers(), "figures": bool(self._plots())}
        self._toolbar.unavailable = [action for action, offered in available.items() if not offered]
        if self._toolbar.code:
            self._toolbar.code = self.code()
        self.revision += 1

    @traitlets.validate("tab")
    def _check_tab(self, proposal: Any) -> str:
        return checks.choice("tab", proposal["value"], self._tabs)

    @traitlets.observe("tab")
    def _show_tab(self, _change: Any = None) -> None:
        with self._updating:
            self._deck.show(self.tab, self._toolbar.panes)
            self._refresh()

    def _chosen(self) -> list[Display]:
        assert self._refresher is not None
        return self._refresher.chosen

    def _has_numbers(self) -> bool:
        return any(display.table for display in self._chosen())

    def _plots(self) -> list[LiveFigure]:
        widgets = (display.widget for display in self._chosen() if display.page)
        return [widget for widget in widgets if isinstance(widget, LiveFigure)]

    def _show_error(self, error: BaseException) -> None:
        self._footer.error = worded(error, self._labels())

    def _show_failure(self, error: BaseException) -> None:
        if not self._closed:
            self._show_error(error)
            self._show_waiting(FAILED)

    def _show_waiting(self, words: str) -> None:
        """Say why the parts that have never been drawn are empty."""
        self._footer.waiting = words
        (self.add_class if words == FAILED else self.remove_class)("wb-failed")

    def _show_finished(self) -> None:
        if self._footer.error == _UNFINISHED:
            self._footer.error = ""

    def _act(self, action: str, value: Any) -> None:
        assert self._refresher is not None
        actions: dict[str, Callable[[], Any]] = {
            "preset": lambda: self.preset(value),
            "reset": self.reset,
            "code": lambda: self._toolbar.set_trait("code", "" if self._toolbar.code else self.code()),
            "numbers": self._download_numbers,
            "figures": self._download_figures,
            "cancel": self._refresher.cancel,
            "resume": self._refresh,
        }
        self._attempt(actions[action])

    def _download_numbers(self) -> None:
        if self._is_finished():
            self._toolbar.download(f"{file_stem(self.heading, self.tab)}.csv", as_csv(self.numbers()))

    def _download_figures(self) -> None:
        if self._is_finished():
            for figure in self._plots():
                figure.download(file_stem(self.heading, self.tab))

    def _is_finished(self) -> bool:
        """If not, a message says so until it is."""
        assert self._refresher is not None
        if self.wait(timeout=1) and self._refresher.is_finished:
            return True
        self._footer.error = _UNFINISHED
        if self._refresher.is_finished:  # The work ended just before the message was there to be taken down.
            self._show_finished()
        return False
