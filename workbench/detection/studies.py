"""The tables behind `DetectionLab`."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from workbench.detection import places
from workbench.detection.detectors import Detector
from workbench.detection.evidence import Evidence
from workbench.detection.stakes import Stakes
from workbench.numerics import Array

Columns = dict[str, Array]

_SNRS = np.geomspace(0.03, 300, 25)
_FEW_SNRS = np.geomspace(0.1, 150, 16)
_NOISE_SDS = np.array([0.02, 0.15, 0.3])
_SHIFTS = np.array([0, 1, 2, 4, 8, places.MOST_SHIFTS])


def operating_points(evidence: Evidence, stakes: Stakes, criteria: ArrayLike | None = None) -> Columns:
    """The ROC, with each point's criterion and mean cost."""
    chosen = evidence.criteria() if criteria is None else np.atleast_1d(criteria)
    false_alarms, hits = evidence.rates(chosen)
    return {"criterion": chosen, "false_alarms": false_alarms, "hits": hits, "cost": stakes.cost(evidence, chosen)}


def curves(detector: Detector) -> Columns:
    """Against contrast: the proportion correct between two intervals, and in yes or no at its best criterion."""
    is_exact = detector.is_bayesian and not detector.shifts
    snrs = _SNRS if is_exact else _FEW_SNRS
    contrasts = np.clip(detector.total_sd * np.sqrt(snrs / places.ENERGY), 1e-4, 10)
    spreads = [replace(detector, contrast=contrast).spread() for contrast in contrasts.tolist()]
    return {
        "contrast": contrasts,
        "two_intervals": np.array([each.area for each in spreads]),
        "yes_or_no": np.array([best_yes_or_no(each) for each in spreads]),
    }


def best_yes_or_no(evidence: Evidence) -> float:
    """The proportion correct at the best criterion, if half of the trials have the signal."""
    return float(1 - Stakes().cost(evidence, evidence.criteria()).min())


def by_noise(detector: Detector) -> Columns:
    """Its threshold contrast and the ideal's, in its own noise and in some others."""
    noise_sds = np.unique([*_NOISE_SDS, detector.noise_sd])
    each = [replace(detector, noise_sd=sd) for sd in noise_sds.tolist()]
    own = np.array([one.threshold() for one in each])
    ideal = np.array([one.ideal.threshold() for one in each])
    return {"noise_sd": noise_sds, "threshold": own, "ideal_threshold": ideal, "efficiency": (ideal / own) ** 2}


def by_places(detector: Detector) -> Columns:
    """Its threshold SNR and the ideal's, as the places grow in number."""
    shifts = np.unique([*_SHIFTS, detector.shifts])
    each = [replace(detector, shifts=reach) for reach in shifts.tolist()]
    contrasts = np.array([[one.threshold(), one.ideal.threshold()] for one in each])
    own, ideal = (contrasts**2 * places.ENERGY / detector.noise_sd**2).T
    return {"places": (2 * shifts + 1) ** 2, "snr": own, "ideal_snr": ideal}
