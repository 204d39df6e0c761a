"""What a threshold measures, and so what an efficiency is a ratio of."""

from dataclasses import dataclass
from typing import ClassVar, Protocol, TypeVar

from workbench.numerics import Array

Levels = TypeVar("Levels", float, Array)


class Axis(Protocol):
    """A threshold's axis. Its ``str`` names it in a message."""

    @property
    def name(self) -> str:
        """What a column of its levels is called."""

    @property
    def label(self) -> str:
        """What a plot calls it, with the unit."""

    @property
    def floor(self) -> float:
        """The level at which there is no signal."""

    def signal(self, level: Levels) -> Levels:
        """The quantity whose ratio is the efficiency."""

    def level(self, signal: Levels) -> Levels:
        """The level that has this signal."""


@dataclass(frozen=True)
class DistractorNoise:
    """The distractor's standard deviation in cm. The signal is its variance beyond the target's."""

    target_sd: float
    name: ClassVar[str] = "distractor_sd"
    label: ClassVar[str] = "Distractor noise (cm)"

    @property
    def floor(self) -> float:
        return self.target_sd

    def signal(self, level: Levels) -> Levels:
        return level**2 - self.target_sd**2

    def level(self, signal: Levels) -> Levels:
        return (self.target_sd**2 + signal) ** 0.5

    def __str__(self) -> str:
        return f"distractor noise with target_sd={self.target_sd:g}"


@dataclass(frozen=True)
class PowerLaw:
    """A level that gives the signal when raised to a power: 1 for an SNR or an energy, and 2 for a contrast."""

    name: str
    label: str
    power: int
    floor: ClassVar[float] = 0

    def signal(self, level: Levels) -> Levels:
        return level**self.power

    def level(self, signal: Levels) -> Levels:
        return signal ** (1 / self.power)

    def __str__(self) -> str:
        return self.name


CONTRAST = PowerLaw("contrast", "Contrast", 2)
NAMED_AXES = {axis.name: axis for axis in (PowerLaw("snr", "SNR", 1), PowerLaw("energy", "Energy", 1), CONTRAST)}
