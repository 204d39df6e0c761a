"""What such a lab is made of."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from workbench.functions import checked_function
from workbench.labs.framework.settings import LabSettings
from workbench.numerics import Array
from workbench.parameters import parameter
from workbench.plots import style
from workbench.plots.style import Figure

Columns = dict[str, Array]

HERS = style.SERIES[1][0]
OTHER = style.SERIES[2][0]


def _unwritten(*_arguments: object) -> object:
    return ...


@dataclass(frozen=True)
class Tryout(LabSettings):
    """A computation round her function. Each parameter that a subclass adds gets a control."""

    heading: ClassVar[str]

    function: Callable[..., object] = parameter(
        _unwritten, "Your function", "As its exercise asks for it.", check=checked_function
    )

    def table(self) -> Columns:
        """The numbers. Only this calls her function."""
        raise NotImplementedError

    def figure(self, table: Columns) -> Figure:
        """Of those numbers."""
        raise NotImplementedError

    def sentence(self, table: Columns) -> str:
        """What they mean. It must hold for any function, and not only for the right one."""
        raise NotImplementedError
