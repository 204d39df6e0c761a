"""An observer of the signal: its evidence on one trial and on many, and its threshold."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri

from workbench import checks
from workbench.detection import places
from workbench.detection.evidence import Evidence, Gaussians, Samples
from workbench.functions import called, checked_function
from workbench.images.task import ImageTask
from workbench.numerics import Array
from workbench.parallel import check_wanted
from workbench.parameters import Declared, borrowed, parameter
from workbench.simulation.thresholds import CRITERION

Pooling = Callable[[Array], float]
"""From the log likelihood ratio of each place to one number."""
Reading = Callable[[Array, Array, float], float]
"""From an image, the signal at its contrast and the noise's standard deviation to one number."""

SUM = "sum"
_SEARCHED_DS = (0.3, 40)
_TRIAL = 2


def _mean_ratio(logs: Array) -> Array:
    highest = logs.max(axis=1, keepdims=True)
    # The floor keeps the exponentials from underflowing, which is slow.
    return highest[:, 0] + np.log(np.exp(np.maximum(logs - highest, -60)).mean(axis=1))


_POOLINGS: Mapping[str, Callable[[Array], Array]] = {
    SUM: _mean_ratio,
    "best": lambda logs: logs.max(axis=1),
    "centre": lambda logs: logs[:, logs.shape[1] // 2],
}
POOLING_NAMES = {"Sums over the places": SUM, "Takes the best place": "best", "Looks only at the centre": "centre"}


def _only(logs: Array) -> float:
    return float(logs[0])


def _checked_pooling(name: str, given: object) -> object:
    return checks.choice(name, given, _POOLINGS) if isinstance(given, str) else checked_function(name, given)


class Trial(NamedTuple):
    """One trial. ``log_ratios`` has those of all the places that any task can have."""

    is_present: bool
    offset: Array
    stimulus: Array
    log_ratios: Array
    evidence: float


@dataclass(frozen=True)
class Detector(Declared):
    """A Gabor in white noise, and an observer who looks for it. By default that is the ideal one."""

    contrast: float = parameter(
        0.05, "Contrast a", "The signal's peak contrast.", limits=(1e-4, 10.0), slider=(0.01, 0.3), log=True
    )
    noise_sd: float = borrowed(ImageTask, "noise_sd")
    internal_sd: float = parameter(
        0.0,
        "Internal noise σₑ",
        "The standard deviation of noise that the observer itself adds to each pixel. It allows for that noise.",
        limits=(0.0, 10.0),
        slider=(0.0, 0.4),
    )
    shifts: int = parameter(
        0,
        "Unknown place ± px",
        "The signal is moved by up to this many whole pixels, down or up and across.",
        limits=(0, places.MOST_SHIFTS),
        slider=(0, places.MOST_SHIFTS),
    )
    pooling: str | Pooling = parameter(
        SUM,
        "Observer",
        'What it does about an unknown place. One of "sum", which is ideal, "best" and "centre", or your own function '
        "from an array of each place's log likelihood ratio to one number.",
        check=_checked_pooling,
        options=POOLING_NAMES,
    )
    evidence: Reading | None = parameter(
        None,
        "Your observer",
        "Your own ``evidence(image, signal, noise_sd)``, which returns one number and takes the place of ours. "
        "The signal is at its contrast, and in the centre.",
        check=checked_function,
    )
    seed: int = parameter(0, "Seed", "Fixes the simulated trials.", limits=(0, math.inf))

    @property
    def task(self) -> ImageTask:
        """The same stimuli, for a person or any observer of images."""
        return places.task_of(self.shifts, self.noise_sd)

    @property
    def total_sd(self) -> float:
        """Of both noises."""
        return math.hypot(self.noise_sd, self.internal_sd)

    @property
    def known_d(self) -> float:
        """The d′ that it could have if it knew the place."""
        return self.contrast * math.sqrt(places.ENERGY) / self.total_sd

    @property
    def is_bayesian(self) -> bool:
        """Whether its evidence is known to be the log likelihood ratio of what it sees."""
        return self.evidence is None and (self.pooling == SUM or (isinstance(self.pooling, str) and not self.shifts))

    @property
    def ideal(self) -> "Detector":
        """The ideal observer of the same stimuli. If this one is simulated, so is that, on the same trials."""
        is_users = self.evidence is not None or callable(self.pooling)
        return replace(self, internal_sd=0.0, pooling=_only if is_users and not self.shifts else SUM, evidence=None)

    def spread(self) -> Evidence:
        """Its evidence over many trials. That is exact for our observers in a known place, and otherwise simulated."""
        if self.evidence is not None:
            return self._read(self.evidence)
        return _pooled(self.known_d, self.shifts, self.pooling, self.seed)

    def trial(self, is_present: bool) -> Trial:
        """The same seed gives the same noise."""
        outer, inner = checks.generator(self.seed, _TRIAL).standard_normal((2, *places.SIGNAL.shape))
        [offset] = places.offsets(self.shifts, self.seed, 1)
        stimulus = is_present * self.contrast * places.moved(offset) + self.noise_sd * outer
        seen = stimulus + self.internal_sd * inner
        [logs] = places.log_ratios(places.matches(seen[None]) / self.total_sd, self.known_d)
        allowed = places.within(self.shifts)
        if self.evidence is None:
            [number] = _pool(self.pooling, logs[allowed, allowed].reshape(1, -1))
        else:
            number = called(self.evidence, seen, self.contrast * places.SIGNAL, self.total_sd)
        return Trial(is_present, offset, stimulus, logs, float(number))

    def threshold(self) -> float:
        """The contrast for 75% correct between two intervals, or NaN if there is none."""
        for_unit_d = self.contrast / self.known_d
        if self.evidence is None:
            return for_unit_d * _needed_d(self.shifts, self.pooling, self.seed)
        return for_unit_d * _crossing(lambda d: replace(self, contrast=min(d * for_unit_d, 10.0)).spread())

    def _read(self, evidence: Reading) -> Samples:
        signal = self.contrast * places.SIGNAL
        offsets = iter(places.offsets(self.shifts, self.seed))
        numbers = []
        for some in places.noises(self.seed):
            for noise in self.total_sd * some.astype(float):
                images = noise, noise + self.contrast * places.moved(next(offsets))
                numbers.append([called(evidence, image, signal, self.total_sd) for image in images])
        return Samples(*np.array(numbers).T)


def _pooled(d: float, shifts: int, pooling: str | Pooling, seed: int) -> Evidence:
    if isinstance(pooling, str) and not shifts:
        return Gaussians(d)
    check_wanted()
    return Samples(*(_pool(pooling, places.log_ratios(each, d)) for each in places.simulated_matches(d, shifts, seed)))


def _pool(pooling: str | Pooling, logs: Array) -> Array:
    if isinstance(pooling, str):
        return _POOLINGS[pooling](logs).astype(float)
    return np.array([called(pooling, row) for row in logs.astype(float)])


@lru_cache(maxsize=256)
def _needed_d(shifts: int, pooling: str | Pooling, seed: int) -> float:
    if isinstance(pooling, str) and not shifts:
        return math.sqrt(2) * float(ndtri(CRITERION))
    return _crossing(lambda d: _pooled(d, shifts, pooling, seed))


def _crossing(spread_at: Callable[[float], Evidence]) -> float:
    """It doubles d′ until the criterion is passed, since an observer may fail again far above its threshold."""

    @lru_cache
    def excess(log_d: float) -> float:
        return spread_at(math.exp(log_d)).area - CRITERION

    low, highest = map(math.log, _SEARCHED_DS)
    while low < highest:
        high = low + math.log(2)
        if excess(high) >= 0 > excess(low):
            return math.exp(brentq(excess, low, high, xtol=0.002))
        low = high
    return math.nan
