"""Everything that a `DetectionLab` shows follows from these settings."""

from dataclasses import dataclass, fields
from functools import cached_property

from workbench.detection.detectors import Detector, Pooling, Reading
from workbench.detection.stakes import Stakes
from workbench.labs.framework.settings import SEED, LabSettings
from workbench.parameters import borrowed, declared_as, parameter


@dataclass(frozen=True)
class DetectionSettings(LabSettings):
    """The signal, the observer, the stakes, and the one trial on the stage."""

    contrast: float = borrowed(Detector, "contrast")
    noise_sd: float = borrowed(Detector, "noise_sd")
    criterion: float = parameter(
        0.0,
        "Criterion c",
        "The observer says yes when its evidence is above this.",
        limits=(-1e6, 1e6),
        slider=(-7.0, 7.0),
    )
    prior: float = borrowed(Stakes, "prior")
    miss_cost: float = borrowed(Stakes, "miss_cost")
    false_alarm_cost: float = borrowed(Stakes, "false_alarm_cost")
    internal_sd: float = borrowed(Detector, "internal_sd")
    shifts: int = borrowed(Detector, "shifts")
    pooling: str | Pooling = borrowed(Detector, "pooling")
    evidence: Reading | None = borrowed(Detector, "evidence")
    present: bool = parameter(
        True,
        "This trial",
        "Whether the trial on the stage has the signal.",
        options={"Signal present": True, "Noise alone": False},
    )
    seed: int = declared_as(SEED, 0)

    @cached_property
    def detector(self) -> Detector:
        """The observer and its stimuli."""
        return Detector(**{each.name: getattr(self, each.name) for each in fields(Detector)})

    @cached_property
    def stakes(self) -> Stakes:
        """The prior and the costs."""
        return Stakes(self.prior, self.miss_cost, self.false_alarm_cost)
