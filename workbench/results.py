"""What every result can do: sum itself up in a notebook, and draw itself."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Summarised:
    """A notebook shows its ``str``, as plain text."""

    def _repr_mimebundle_(self, **_wanted: object) -> dict[str, str]:
        return {"text/plain": str(self)}


class Result(Summarised):
    """A result that people would rather look at."""

    def plot(self) -> "Figure":
        """Draw it.

        Returns
        -------
        plotly.graph_objects.Figure
            With the ``figures`` extra installed, its ``write_image("name.svg")`` saves it as SVG, PDF or PNG.
        """
        return figure_of(self)


def figure_of(result: object, *options: object) -> "Figure":
    """Have `workbench.plots` draw a result. This is the one import that points down the layers, and so it is late."""
    from workbench.plots.results import plotted

    return plotted(result, *options)
