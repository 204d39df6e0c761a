"""The tables that simulations give. Every row records what made it, so that the record survives a CSV file."""

import html
from typing import TYPE_CHECKING, Self

import pandas as pd
from pandas.plotting import PlotAccessor

from workbench.results import figure_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MEASURED = ("threshold", "low", "high", "reason")
_RECORD = ("kind", "target_sd", "criterion", "trials", "seed", "version")


class RecordedTable(pd.DataFrame):
    """An ordinary DataFrame, which shows once, under its rows, the part of the record that they all share."""

    @property
    def _constructor(self) -> type[Self]:
        return type(self)

    def __repr__(self) -> str:
        rows, shared = self._apart()
        return f"{rows!r}\n{shared}" if shared else repr(rows)

    def _repr_html_(self) -> str | None:
        rows, shared = self._apart()
        table = rows._repr_html_()
        return f"{table}<p>{html.escape(shared)}</p>" if table and shared else table

    def _apart(self) -> tuple[pd.DataFrame, str]:
        plain = pd.DataFrame(self)
        if "version" not in plain or not plain.columns.is_unique or plain.columns.nlevels > 1 or len(plain) < 2:
            return plain, ""
        recorded = [name for name in plain if name in _RECORD or str(name).startswith("task_")]
        shared = [name for name in recorded if plain[name].nunique(dropna=False) == 1]
        if len(shared) in (0, len(plain.columns)):
            return plain, ""
        values = ", ".join(f"{name} = {plain[name].iloc[0]}" for name in shared)
        blank = [name for name in ("views", "reason") if name in plain and (plain[name] == "").all()]
        return plain.drop(columns=shared + blank), f"In every row: {values}"


class _SweepPlot(PlotAccessor):
    def __call__(self, *arguments: object, **keywords: object) -> "Figure":
        """Draw the thresholds with their intervals, as a plotly figure. With arguments, it is pandas' own plot."""
        table = self._parent
        if arguments or keywords or not {"task", "observer", "views", *MEASURED} <= set(table.columns):
            return super().__call__(*arguments, **keywords)
        return figure_of(table)


class SweepTable(RecordedTable):
    """One whose ``plot()`` draws the thresholds of its rows."""

    @property
    def plot(self) -> _SweepPlot:
        """Call it for a plotly figure of the thresholds. With arguments, it is pandas' own plot."""
        return _SweepPlot(self)
