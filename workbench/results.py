"""What every result can do: sum itself up in a notebook, and draw itself."""

from typing import TYPE_CHECKING, Any, Generic, Self, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Annotation = TypeVar("Annotation")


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


class AnnotatedArray(np.ndarray, Generic[Annotation]):
    """An ordinary array that knows where it came from, for as long as it holds the same numbers."""

    _origin: tuple[NDArray[Any], Annotation] | None

    @classmethod
    def of(cls, array: NDArray[Any], annotation: Annotation) -> Self:
        """A view of an array."""
        annotated = array.view(cls)
        annotated._origin = array.copy(), annotation
        return annotated

    @property
    def is_whole(self) -> bool:
        """Whether it is as it was made, or a copy of that."""
        return self._origin is not None and np.array_equal(self._origin[0], np.asarray(self))

    @property
    def annotation(self) -> Annotation:
        """What it was made with."""
        if self._origin is None or not self.is_whole:
            raise ValueError("This is a part of a result, or one that has been changed. Use the whole result.")
        return self._origin[1]

    def __array_finalize__(self, source: object) -> None:
        self._origin = getattr(source, "_origin", None)

    def __array_wrap__(self, array: NDArray[Any], context: object = None, return_scalar: bool = False) -> NDArray[Any]:  # type: ignore[override]
        plain = np.asarray(array)  # What is computed from it is no longer the result.
        return plain[()] if return_scalar else plain

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[object, ...]:
        if not self.is_whole:
            return np.array, (np.asarray(self),)
        return type(self).of, (np.asarray(self), self.annotation)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def figure_of(result: object, *options: object) -> "Figure":
    """Have `workbench.plots` draw a result. This is the one import that points down the layers, and so it is late."""
    from workbench.plots.results import plotted

    return plotted(result, *options)
