"""A lab's settings: one frozen object, from which everything that it shows follows."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from workbench.parameters import Declared, Parameter

Changes = Mapping[str, Any]
"""New values by parameter, as the user gave them and before any check."""

SEED = Parameter("Seed", "Fixes the random numbers of everything that is simulated.", limits=(0, math.inf))


@dataclass(frozen=True)
class LabSettings(Declared):
    """Each parameter that it declares becomes an argument, a trait and a help entry of its lab."""

    def changed(self, changes: Changes) -> Self:
        """The settings with some parameters changed, or an error."""
        return replace(self, **changes)


Settings = TypeVar("Settings", bound=LabSettings)
