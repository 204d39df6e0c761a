"""What a threshold measures, and so what an efficiency is a ratio of."""

from dataclasses import dataclass
from typing import ClassVar, Protocol


class Axis(Protocol):
    """A threshold's axis. Its ``str`` names it in a message."""

    @property
    def floor(self) -> float:
        """The level at which there is no signal."""

    def signal(self, level: float) -> float:
        """The quantity whose ratio is the efficiency."""


@dataclass(frozen=True)
class DistractorNoise:
    """The distractor's standard deviation in cm. The signal is its variance beyond the target's."""

    target_sd: float

    @property
    def floor(self) -> float:
        return self.target_sd

    def signal(self, level: float) -> float:
        return level**2 - self.target_sd**2

    def __str__(self) -> str:
        return f"distractor noise with target_sd={self.target_sd:g}"


@dataclass(frozen=True)
class PowerLaw:
    """A level that gives the signal when raised to a power: 1 for an SNR or an energy, and 2 for a contrast."""

    name: str
    power: int

    floor: ClassVar[float] = 0

    def signal(self, level: float) -> float:
        return level**self.power

    def __str__(self) -> str:
        return self.name


NAMED_AXES = {name: PowerLaw(name, power) for name, power in {"snr": 1, "energy": 1, "contrast": 2}.items()}
