"""What every lab does: hold checked settings, mirror them as traits, and serve its toolbar."""

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import ipywidgets
import traitlets

from workbench import checks
from workbench.export import as_csv, file_stem
from workbench.labs.displays import Display, Refresher, same
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.frame import Deck, Footer, Toolbar
from workbench.widgets.lifetime import close_tree, close_when_cell_reruns

WAITING = "Waiting for the observer. The first run on a machine compiles it, which takes a few seconds."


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

    tab = traitlets.Unicode(help="The tab in view.")

    def __init__(self, settings: Any, changes: Mapping[str, Any]) -> None:
        self._refresher: Refresher | None = None
        self._closed = True
        tab = changes.get("tab")
        self._defaults = settings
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
        self._refresher = Refresher(displays, self._footer, self._show_error)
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
        """Go to one of the `presets`."""
        changes = dict(self.presets[checks.choice("preset", name, self.presets)])
        tab = changes.pop("tab", self.tab)
        self._adopt(lambda: self._preset_base().changed(**changes), name)
        self.tab = tab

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
        return self._footer.notice or self._footer.sentence

    def code(self) -> str:
        """A script that gives the numbers in view."""
        raise NotImplementedError

    def numbers(self) -> Any:
        """The numbers behind what is in view, as a DataFrame whose `plot` column says where each row is from."""
        import pandas as pd  # It takes as long to import as the lab takes to draw.

        self.wait()
        displays = [display for display in self._in_view() if display.table]
        if not all(display.is_current for display in displays):
            raise ValueError("The plots in view are not finished, so there are no numbers to give yet.")
        if not displays:
            raise ValueError("This tab has only pictures, and no numbers.")
        tables = {display.page or "Stage": pd.DataFrame(display.numbers()) for display in displays}
        return pd.concat(tables, names=["plot"]).reset_index(level=0).reset_index(drop=True)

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

    def _preset_base(self) -> Any:
        """The settings that a preset changes."""
        return self._defaults

    def _reset_settings(self) -> Any:
        return self._opening

    def _parts(self) -> Sequence[ipywidgets.Widget]:
        """Widgets that it owns outside its children."""
        return []

    def _setter(self, name: str) -> Callable[[Any], None]:
        """A control's callback for one parameter."""
        return lambda value: self._attempt(self.update, **{name: value})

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

    def _adopt(self, next_settings: Callable[[], Any], preset: str = "") -> None:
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
            self._footer.error, self._footer.notice, self._toolbar.preset = "", "", preset
            if self._footer.stopped:
                self._resume()
            self._mirror(old)
            self._refresh()

    def _mirror(self, old: Any) -> None:
        self._show_settings(old, self._settings)
        for name, trait in self._parameters().items():
            trait.mirror(self, getattr(self._settings, name))

    def _refresh(self) -> None:
        assert self._refresher is not None
        self._refresher.refresh(self._settings, self._deck.shown, self.tab)
        if self._toolbar.code:
            self._toolbar.code = self.code()

    @traitlets.validate("tab")
    def _check_tab(self, proposal: Any) -> str:
        return checks.choice("tab", proposal["value"], self._tabs)

    @traitlets.observe("tab")
    def _show_tab(self, _change: Any = None) -> None:
        with self._updating:
            self._footer.notice = ""
            self._deck.show(self.tab, self._toolbar.panes)
            self._refresh()

    def _in_view(self) -> list[Display]:
        assert self._refresher is not None
        return [display for display in self._refresher.displays if display.page in (None, *self._deck.shown)]

    def _show_error(self, error: Exception) -> None:
        self._footer.error = (
            str(error) if isinstance(error, ValueError | TypeError) else f"{type(error).__name__}: {error}"
        )

    def _act(self, action: str, value: Any) -> None:
        actions: dict[str, Callable[[], Any]] = {
            "preset": lambda: self.preset(value),
            "reset": self.reset,
            "code": lambda: self._toolbar.set_trait("code", "" if self._toolbar.code else self.code()),
            "numbers": self._download_numbers,
            "figures": self._download_figures,
            "cancel": self._cancel,
            "resume": lambda: (self._resume(), self._refresh()),  # type: ignore[func-returns-value]
        }
        self._attempt(actions[action])

    def _cancel(self) -> None:
        assert self._refresher is not None
        self._refresher.cancel()
        self._footer.stopped = True

    def _resume(self) -> None:
        assert self._refresher is not None
        self._footer.stopped = False
        self._refresher.forget_unfinished()

    def _download_numbers(self) -> None:
        self._require_finished()
        self._toolbar.download(f"{file_stem(self.heading, self.tab)}.csv", as_csv(self.numbers()))

    def _download_figures(self) -> None:
        self._require_finished()
        plots = [display for display in self._in_view() if isinstance(display.widget, LiveFigure) and display.page]
        if not plots:
            raise ValueError("This tab has no plot to download.")
        for display in plots:
            display.widget.download(file_stem(self.heading, str(display.page)))

    def _require_finished(self) -> None:
        if not self.wait(timeout=1) or not all(display.is_current for display in self._in_view()):
            raise ValueError("The plots in view are not finished. Download them once they are.")
        self._footer.error = ""
