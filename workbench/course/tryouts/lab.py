"""The lab round a `Tryout`."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import ClassVar, NamedTuple

from workbench import checks
from workbench.course.tryouts import depth, evidence, learning, pooling, staircase
from workbench.course.tryouts.tryout import Columns, Tryout
from workbench.functions import in_script
from workbench.labs.framework.displays import Display, Steps
from workbench.labs.framework.lab import Lab, Layout
from workbench.labs.framework.settings import Changes
from workbench.parallel import stoppable
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure

TRYOUTS: dict[str, type[Tryout]] = {
    "staircase": staircase.Staircases,
    "pooling": pooling.Classes,
    "evidence": evidence.Leads,
    "nearest neighbour": learning.LearningCurves,
    "depth": depth.Posteriors,
}
_TAB = "Result"


class _Found(NamedTuple):
    tryout: Tryout
    table: Columns


class TryoutLab(Lab[Tryout]):
    """One plot, over its controls."""

    tabs = (_TAB,)
    presets: ClassVar[Mapping[str, Changes]] = {}

    def __init__(self, **parameters: object) -> None:
        super().__init__(parameters)
        self.add_class("wb-tryout")

    def _build(self) -> Layout[Tryout]:
        figure = LiveFigure()
        names = [name for name in self._declarations() if name != "function"]
        row = [self._new_noise_button() if name == "seed" else self._control(name) for name in names]
        display: Display[Tryout] = Display(
            figure,
            lambda tryout: (tryout,),
            _computing,
            lambda found: found.tryout.figure(found.table),
            table=lambda found: found.table,
            page=_TAB,
            slow=True,
            say=lambda found: found.tryout.sentence(found.table),
        )
        return Layout([controls.box("wb-row", *row)], {_TAB: controls.box("wb-page", figure)}, [display])

    def _script(self) -> str:
        tryout = self._settings
        kind = type(tryout)
        arguments = ", ".join(f"{each.name}={in_script(getattr(tryout, each.name))}" for each in fields(tryout))
        return f"""\
import pandas as pd
from {kind.__module__} import {kind.__name__}

# Define {in_script(tryout.function)} first.
table = pd.DataFrame({kind.__name__}({arguments}).table())
print(table)
"""


def _computing(tryout: Tryout) -> Steps:
    return stoppable(lambda: _Found(tryout, tryout.table()))


LABS = {
    name: type(f"{kind.__name__}Lab", (TryoutLab,), {"heading": kind.heading, "settings_type": kind})
    for name, kind in TRYOUTS.items()
}


def try_out(name: str, function: Callable[..., object], **parameters: object) -> TryoutLab:
    """A small lab that your function drives. It need not be the right one, so you can try others.

    Parameters
    ----------
    name
        Of the exercise: "staircase", "pooling", "evidence", "nearest neighbour" or "depth".
    function
        Its name, with no brackets after it.
    **parameters
        Where the lab's controls begin.

    Returns
    -------
    TryoutLab
        End a cell with it, or ``display`` it.

    Examples
    --------
    >>> lab = try_out("depth", lambda z, x: z / (x**2 + z**2), x=3)
    >>> lab.wait() and "is 3 cm if every error costs alike" in lab.sentence
    True
    >>> lab.close()
    """
    return LABS[checks.choice("exercise", name, LABS)](function=function, **parameters)
