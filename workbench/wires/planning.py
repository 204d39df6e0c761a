"""A simulated class for the wire task, and the number of students that an effect needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from workbench import checks
from workbench.experiments.outcomes import Outcome, label_of
from workbench.experiments.reading import outcome_of
from workbench.experiments.rosters import Roster
from workbench.experiments.runs import Run
from workbench.experiments.staircases import Thresholds
from workbench.numerics import Array
from workbench.psychophysics import power
from workbench.wires.classes import WireEfficiencies
from workbench.wires.experiment import WireProcedure
from workbench.wires.observers.catalogue import PAPER_AFFINE, PERSON_2D
from workbench.wires.recorded import varied

_FEWEST_FOR_SCATTER = 5
_LEAST_SCATTER = 1e-3


@lru_cache(maxsize=2)
def simulated_class(students: int = 30, seed: int = 0) -> Roster:
    """Students who are each the purely 2D person, with internal noises that scatter round hers."""
    rng = checks.generator(seed)
    deviates = rng.standard_normal(checks.integer("students", students, 1, 1000))
    seeds = rng.integers(10**9, size=students).tolist()
    outcomes = []
    for number, (deviate, own_seed) in enumerate(zip(deviates, seeds, strict=True), 1):
        run = Run.begin(WireProcedure.name, f"simulated {number}", "simulated", None, seed=own_seed, source="simulated")
        outcomes.append(outcome_of(run.simulate(varied(PERSON_2D, deviate))))
    return Roster(tuple(outcomes))


@dataclass(frozen=True)
class Plan:
    """What it takes to find a factor between novel and learned efficiency.

    Attributes
    ----------
    log_sd, label
        The sd over runs of the log of that ratio, and whose runs they are.
    """

    effect: float
    log_sd: float
    label: str

    @classmethod
    def of(cls, outcomes: Sequence[Outcome], effect: float) -> "Plan":
        """From how much these runs vary. If they are too few, or of another task, the simulated class stands in."""
        sample = _of_wires(outcomes)
        if len(sample) < _FEWEST_FOR_SCATTER:
            sample = _of_wires(simulated_class().outcomes)
        log_sd = float(np.std(WireEfficiencies(sample, PAPER_AFFINE).log_gains, ddof=1))
        return cls(effect, max(log_sd, _LEAST_SCATTER), label_of(sample))

    def curve(self) -> dict[str, Array]:
        """The power of classes of each size, as a table."""
        return power.power_curve(self.effect, self.log_sd)

    def __str__(self) -> str:
        students = power.students_needed(self.effect, self.log_sd)
        needed = f"{students:,}" if students else f"over {power.MOST_STUDENTS:,}"
        return (
            f"In the wire task, to find a factor of {self.effect:.3g} between novel and learned efficiency four times "
            f"in five, you need {needed} students. That is with the scatter of {self.label}, "
            f"whose ratios vary by ×/÷ {math.exp(self.log_sd):.2g}."
        )


def _of_wires(outcomes: Sequence[Outcome]) -> list[Thresholds]:
    """The runs of the wire task that have trials on both kinds of view."""
    staircases = [each for each in outcomes if isinstance(each, Thresholds) and each.can_be_pooled]
    return [each for each in staircases if isinstance(each.procedure, WireProcedure)]
