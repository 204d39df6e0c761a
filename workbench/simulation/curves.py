"""An observer's psychometric curve."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from workbench import checks
from workbench.numerics import Array
from workbench.psychophysics.axes import Axis
from workbench.psychophysics.estimate import Estimate
from workbench.results import AnnotatedArray, Result
from workbench.simulation.observers import briefly, check_observer
from workbench.simulation.protocols import Observer, Task, Views
from workbench.simulation.sources import TrialSet, source_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


@dataclass(frozen=True, eq=False)
class Curve(Result):
    """Proportions correct at some levels.

    Attributes
    ----------
    levels, proportions, axis
        The points, and what the levels measure.
    observer, views, chance
        Whose curve it is, the name of the view condition if it has one, and what guessing would get.
    record
        The task's parameters, the trials, the seed and the version.
    threshold
        If it was asked for.
    """

    levels: Array = field(repr=False)
    proportions: Array = field(repr=False)
    axis: Axis = field(repr=False)
    observer: str
    views: str
    chance: float
    record: Mapping[str, object]
    threshold: Estimate | None = None

    def columns(self) -> dict[str, object]:
        """The curve as a table."""
        return {self.axis.name: self.levels, "proportion_correct": self.proportions, **self.record}


class Proportions(AnnotatedArray[Curve]):
    """An ordinary array of proportions correct, which can also `plot` itself against its levels."""

    def plot(self) -> "Figure":
        """Draw the curve, with the binomial error of each point.

        Returns
        -------
        plotly.graph_objects.Figure
            See `Staircase.plot` on saving it.
        """
        return self.annotation.plot()


def proportion_correct(
    task: Task, observer: Observer, distractor_sds: ArrayLike, views: Views = None, trials: int = 2000, seed: int = 0
) -> Proportions:
    """The psychometric curve at some levels, on the trials that `threshold` uses.

    Parameters
    ----------
    task, observer
        As in `threshold`.
    distractor_sds
        The levels, in an array of any shape. For wires they are the distractor's noises in cm.
    views
        As in `threshold`.
    trials
        At each level.
    seed
        Fixes the trials, which are the same at every level.

    Returns
    -------
    numpy.ndarray
        From 0 to 1, in the shape of the levels. A tie is shared. Its ``plot()`` draws the curve.

    Examples
    --------
    >>> from workbench import AffineIdeal, Wire, WireTask
    >>> proportion_correct(WireTask(Wire.random(seed=1)), AffineIdeal(), [0.3, 3], "learned").round(1)
    array([0.6, 1. ])
    """
    levels = checks.finite_array("levels", distractor_sds)
    curve = curve_at(task, observer, levels.ravel(), views, trials, seed)
    return Proportions.of(curve.proportions.reshape(levels.shape).copy(), curve)


def curve_at(task: Task, observer: Observer, levels: Array, views: Views, trials: int, seed: int) -> Curve:
    """Simulate a curve."""
    source = source_of(task, views)
    trial_set = TrialSet(source, trials, seed)
    chance = 1 / source.alternatives(check_observer(observer))
    proportions = trial_set.proportions(observer, [source.check_level(level) for level in levels.tolist()])
    return Curve(
        levels, proportions, source.axis, briefly(observer), source.condition, chance, source.record(trials, seed)
    )
