"""What every lab does: hold checked settings, mirror them as traits and controls, and keep its displays in step."""

import difflib
import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, ClassVar, Generic, NamedTuple

import ipywidgets
import traitlets

from workbench import checks
from workbench.labs.framework.controls import control_for
from workbench.labs.framework.displays import Display, Refresher
from workbench.labs.framework.downloads import Downloads
from workbench.labs.framework.messages import worded
from workbench.labs.framework.settings import Changes, LabSettings, Settings
from workbench.labs.framework.traits import Mirror, add_mirrors, signature_of
from workbench.parameters import Parameter, declared, documented
from workbench.widgets import controls
from workbench.widgets.controls import Choice, Control, OnChange, Slider
from workbench.widgets.frame import Deck, Footer, Toolbar
from workbench.widgets.lifetime import close_tree, close_when_cell_reruns

if TYPE_CHECKING:
    import pandas as pd

WAITING = "Working it out. The first run on a machine takes a few seconds longer."
FAILED = "There is no result, because the computation failed."


class Layout(NamedTuple, Generic[Settings]):
    """The widgets of a lab's side column, its page for each tab, and its displays."""

    side: Sequence[ipywidgets.Widget]
    pages: Mapping[str, ipywidgets.Widget]
    displays: Sequence[Display[Settings]]


class Offer(NamedTuple):
    """What a list holds now: values by the names that it shows, and the one that is chosen."""

    options: Mapping[str, object]
    chosen: object


class Lab(ipywidgets.Box, Generic[Settings]):
    """The base of the labs.

    A change makes new settings or raises, so a bad value leaves the lab as it was. A subclass that sets
    ``settings_type`` gets an argument, a trait and a help entry for each parameter that the type declares.
    """

    heading: ClassVar[str]
    settings_type: ClassVar[type[LabSettings]]
    tabs: ClassVar[Sequence[str]]
    presets: ClassVar[Mapping[str, Changes]]
    """Each changes the parameters that it names, and no others."""

    tab = traitlets.Unicode(help="The tab in view.")
    revision = traitlets.Int(0, help="It counts the changes, so that one observer can follow them all.")

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "settings_type" in vars(cls):
            add_mirrors(cls, cls._declarations())
            tab = Parameter("Tab", "The one in view.", options={name: name for name in cls.tabs})
            arguments = {**cls._declarations(), "tab": tab}
            cls.__signature__ = signature_of(cls, cls.settings_type, arguments)
            in_order = {name: arguments[name] for name in cls.__signature__.parameters if name in arguments}
            cls.__doc__ = documented(cls.__doc__, in_order)

    def __init__(self, changes: Changes) -> None:
        self._closed = True
        opening = dict(changes)
        tab = opening.pop("tab", None)
        tab = self.tabs[0] if tab is None else checks.choice("tab", tab, self.tabs)
        self._settings: Settings = self._changed(self.settings_type(), opening)  # type: ignore[arg-type]
        self._opening = self._settings
        self._updating = threading.RLock()
        self._controls: list[tuple[str, Control | Slider]] = []
        super().__init__()
        self.add_class("wb-lab")
        self._toolbar = Toolbar(self.heading, list(self.presets), self._act)
        self._footer = Footer(WAITING, self._act)
        side, pages, displays = self._build()
        self._deck = Deck({name: pages[name] for name in self.tabs}, lambda title: self.set_trait("tab", title))
        self.children = [self._toolbar, controls.box("wb-side", *side), self._deck, self._footer]
        self._refresher = Refresher(displays, self._footer, self._show_failure, lambda: self._downloads.on_finished())
        self._downloads = Downloads(self._toolbar, self._footer, self._refresher)
        self._closed = False
        self._toolbar.observe(lambda _: self._show_tab(), "panes")
        self._mirror(None)
        self.tab = tab
        close_when_cell_reruns(self.close)

    def update(self, **changes: object) -> None:
        """Set several parameters at once. If any is bad, this raises and none of them changes.

        Parameters
        ----------
        **changes
            Any of the lab's arguments.
        """
        tab = checks.choice("tab", changes.pop("tab", self.tab), self.tabs)
        self._adopt(lambda: self._changed(self._settings, changes))
        self.tab = tab

    def preset(self, name: str) -> None:
        """Change the parameters that a preset names, and no others.

        Parameters
        ----------
        name
            One of the lab's `presets`.
        """
        self.update(**self._preset_changes(self.presets[checks.choice("preset", name, self.presets)]))
        self._toolbar.preset = name

    def reset(self) -> None:
        """Go back to how the lab opened."""
        self._adopt(self._reset_settings)

    def wait(self, timeout: float | None = None) -> bool:
        """Block until everything in view is up to date.

        Parameters
        ----------
        timeout
            In seconds. By default there is none.

        Returns
        -------
        bool
            Whether that happened in time.
        """
        return self._refresher.wait(timeout)

    @property
    def error(self) -> str:
        """The error that is on show, if any."""
        return self._footer.error

    @property
    def sentence(self) -> str:
        """The sentence under the plots."""
        return self._footer.sentence

    def code(self) -> str:
        """What the Code button shows.

        Returns
        -------
        str
            A script that gives the numbers in view, or else the pictures.
        """
        return self._script()

    def numbers(self) -> "pd.DataFrame":
        """The numbers behind what is in view. It waits for them.

        Returns
        -------
        DataFrame
            The rows of the lab's CSV.
        """
        return self._numbers()

    def close(self) -> None:
        """Stop its work and free all of its widgets."""
        if not self._closed:
            self._closed = True
            self._refresher.close()
            close_tree(self, self._parts())

    def __setattr__(self, name: str, value: object) -> None:
        # A misspelt parameter would otherwise become a new attribute, and change nothing.
        if not name.startswith("_") and not hasattr(self, name):
            for meant in difflib.get_close_matches(name.lower(), self._mirrors(), n=1, cutoff=0.8):
                if type(self).__module__.startswith("workbench."):
                    raise AttributeError(f"{type(self).__name__} has no parameter {name!r}. Did you mean {meant!r}?")
        super().__setattr__(name, value)

    # What a lab provides.

    def _build(self) -> Layout[Settings]:
        raise NotImplementedError

    def _script(self) -> str:
        raise NotImplementedError

    # What a lab may change.

    @classmethod
    def _declarations(cls) -> Mapping[str, Parameter]:
        return declared(cls.settings_type)

    def _values(self) -> dict[str, object]:
        """The value of each parameter."""
        return {name: getattr(self._settings, name) for name in declared(self.settings_type)}

    def _changed(self, settings: Settings, changes: Changes) -> Settings:
        for name in changes:
            checks.choice("parameter", name, self._declarations())
        return settings.changed(changes)

    def _show_settings(self, old: Settings | None, new: Settings) -> None:
        """Bring the controls into line, and in a subclass the stage. At first, ``old`` is None."""
        offers = self._offers(new)
        for name, control in self._controls:
            if isinstance(control, Choice) and name in offers:
                control.offer(*offers[name])
            else:
                control.show(getattr(new, name))

    def _offers(self, settings: Settings) -> Mapping[str, Offer]:
        """For the parameters whose lists depend on the settings."""
        return {}

    def _preset_changes(self, preset: Changes) -> Changes:
        """The changes that a preset comes to, in the lab as it now is."""
        return preset

    def _by_hand(self, name: str, value: object) -> Changes:
        """The changes that a control makes: its own, and any without which that would be refused."""
        return {name: value}

    def _labels(self) -> dict[str, str]:
        """What the parameters that can be typed in are called on the screen."""
        return {name: each.label for name, each in self._declarations().items() if each.slider}

    def _reset_settings(self) -> Settings:
        return self._opening

    def _state(self) -> dict[str, object]:
        """All that `_restore` needs to bring a new lab to where this one is."""
        return {"tab": self.tab} | {name: getattr(self._settings, name) for name in declared(self.settings_type)}

    def _restore(self, state: Changes) -> None:
        self.update(**state)

    def _parts(self) -> Sequence[ipywidgets.Widget]:
        """Widgets that it owns outside its children."""
        return []

    def _has_numbers(self) -> bool:
        return self._downloads.has_numbers

    def _numbers(self) -> "pd.DataFrame":
        return self._downloads.numbers()

    def _show_waiting(self, failed: bool) -> None:
        """Say why the parts that have never been drawn are empty."""
        self._footer.waiting = FAILED if failed else WAITING
        (self.add_class if failed else self.remove_class)("wb-failed")

    # What a lab builds with.

    def _control(self, name: str, labelled: bool = True) -> Control | Slider:
        """A new control that sets a parameter and follows it."""
        control = control_for(self._declarations()[name], self._setter(name), labelled)
        self._controls.append((name, control))
        return control

    def _slider(self, name: str) -> Slider:
        """A `_control` whose ends the lab will move."""
        control = self._control(name)
        assert isinstance(control, Slider)
        return control

    def _row(self, *names: str) -> ipywidgets.Box:
        """Controls side by side, of which the lists speak for themselves."""
        return controls.box("wb-row", *(self._control(name, labelled=False) for name in names))

    def _new_noise_button(self) -> ipywidgets.Button:
        return controls.button("New noise", "Draw new random numbers", lambda: self._setter("seed")(self.seed + 1))

    def _setter(self, name: str) -> OnChange:
        """A control's callback for one parameter."""
        return lambda value: self._attempt(lambda: self.update(**self._by_hand(name, value)))

    def _attempt(self, action: Callable[[], object]) -> None:
        """Run what the user asked for. An exception would go to a log that no student reads, so show it."""
        try:
            action()
        except Exception as error:
            self._show_error(error)

    def _adopt(self, next_settings: Callable[[], Settings]) -> None:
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

    def _mirrors(self) -> dict[str, Mirror]:
        return {name: trait for name, trait in self.traits().items() if isinstance(trait, Mirror)}

    def _mirror(self, old: Settings | None) -> None:
        self._show_settings(old, self._settings)
        values = self._values()
        if new := {name: Mirror() for name in values if not self.has_trait(name)}:
            self.add_traits(**new)
        for name, trait in self._mirrors().items():
            trait.mirror(self, values.get(name))

    def _refresh(self) -> None:
        self._show_waiting(failed=False)
        self._refresher.refresh(self._settings, self._deck.shown, self.tab)
        available = {"numbers": self._has_numbers(), "figures": bool(self._downloads.figures)}
        self._toolbar.unavailable = [action for action, offered in available.items() if not offered]
        if self._toolbar.code:
            self._toolbar.code = self.code()
        self.revision += 1

    @traitlets.validate("tab")
    def _check_tab(self, proposal: traitlets.Bunch) -> str:
        return checks.choice("tab", proposal["value"], self.tabs)

    @traitlets.observe("tab")
    def _show_tab(self, _change: object = None) -> None:
        with self._updating:
            self._deck.show(self.tab, self._toolbar.panes)
            self._refresh()

    def _show_error(self, error: BaseException) -> None:
        self._footer.error = worded(error, self._labels())

    def _show_failure(self, error: BaseException) -> None:
        if not self._closed:
            self._show_error(error)
            self._show_waiting(failed=True)

    def _act(self, action: str, value: object) -> None:
        actions: dict[str, Callable[[], object]] = {
            "preset": lambda: self.preset(str(value)),
            "reset": self.reset,
            "code": lambda: self._toolbar.set_trait("code", "" if self._toolbar.code else self.code()),
            "numbers": lambda: self._downloads.save_numbers(self.numbers, self.heading, self.tab),
            "figures": lambda: self._downloads.save_figures(self.heading, self.tab),
            "cancel": self._refresher.cancel,
            "resume": self._refresh,
        }
        self._attempt(actions[action])
