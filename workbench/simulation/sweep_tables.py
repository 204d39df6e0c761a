"""The table that a sweep gives."""

from typing import TYPE_CHECKING

import pandas as pd
from pandas.plotting import PlotAccessor

from workbench.results import figure_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

MEASURED = ("threshold", "low", "high", "reason")


class _SweepPlot(PlotAccessor):
    def __call__(self, *arguments: object, **keywords: object) -> "Figure":
        """Draw the thresholds with their intervals, as a plotly figure. With arguments, it is pandas' own plot."""
        table = self._parent
        if arguments or keywords or not {"task", "observer", "views", *MEASURED} <= set(table.columns):
            return super().__call__(*arguments, **keywords)
        return figure_of(table)


class SweepTable(pd.DataFrame):
    """An ordinary DataFrame, whose ``plot()`` draws the thresholds of its rows."""

    @property
    def _constructor(self) -> type["SweepTable"]:
        return SweepTable

    @property
    def plot(self) -> _SweepPlot:
        """Call it for a plotly figure of the thresholds. With arguments, it is pandas' own plot."""
        return _SweepPlot(self)
