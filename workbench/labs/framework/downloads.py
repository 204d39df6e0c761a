"""The numbers and the figures of the chosen tab, which are handed over only once they are finished."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from workbench.export import as_csv, file_stem
from workbench.labs.framework.displays import Refresher
from workbench.widgets.figure import LiveFigure
from workbench.widgets.frame import Footer, Toolbar

if TYPE_CHECKING:
    import pandas as pd

_UNFINISHED = "The plots in view are not finished. Download them once they are."


class Downloads:
    """Of one lab."""

    def __init__(self, toolbar: Toolbar, footer: Footer, refresher: Refresher[Any]) -> None:
        self._toolbar = toolbar
        self._footer = footer
        self._refresher = refresher

    @property
    def has_numbers(self) -> bool:
        """Whether anything in view has a table."""
        return any(display.table for display in self._refresher.chosen)

    @property
    def figures(self) -> list[LiveFigure]:
        """Those of the chosen tab."""
        widgets = (display.widget for display in self._refresher.chosen if display.page)
        return [widget for widget in widgets if isinstance(widget, LiveFigure)]

    def numbers(self) -> "pd.DataFrame":
        """Wait for the tables in view, and join them. The `plot` column says where each row is from."""
        import pandas as pd  # It takes as long to import as the lab takes to draw.

        self._refresher.wait()
        displays = [display for display in self._refresher.chosen if display.table]
        if not all(display.is_current for display in displays):
            raise ValueError("The plots in view are not finished, so there are no numbers to give yet.")
        if not displays:
            raise ValueError("This tab has only pictures, and no numbers.")
        tables = [pd.DataFrame(display.numbers()) for display in displays]
        plots = [display.page or "Stage" for display in displays]
        return pd.concat(tables, keys=plots, names=["plot"]).reset_index(level=0).reset_index(drop=True)

    def save_numbers(self, numbers: Callable[[], "pd.DataFrame"], *name: str) -> None:
        """Have the browser save a table as CSV."""
        if self._is_finished():
            self._toolbar.download(f"{file_stem(*name)}.csv", as_csv(numbers()))

    def save_figures(self, *name: str) -> None:
        """Have the browser save the figures as SVG."""
        if self._is_finished():
            for figure in self.figures:
                figure.download(file_stem(*name))

    def on_finished(self) -> None:
        """Take down the message that there is nothing to save yet."""
        if self._footer.error == _UNFINISHED:
            self._footer.error = ""

    def _is_finished(self) -> bool:
        """If not, a message says so until it is."""
        if self._refresher.wait(timeout=1) and self._refresher.is_finished:
            return True
        self._footer.error = _UNFINISHED
        if self._refresher.is_finished:  # The work ended just before the message was there to be taken down.
            self.on_finished()
        return False
