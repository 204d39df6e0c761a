"""What a `DetectionLab`'s numbers mean."""

import math

from workbench.detection import studies
from workbench.detection.detectors import Detector, Trial
from workbench.detection.evidence import Evidence
from workbench.detection.stakes import Stakes
from workbench.detection.studies import Columns
from workbench.psychophysics.efficiencies import in_percent

_OUTCOMES = {
    (True, True): "✓ a hit",
    (True, False): "✗ a miss",
    (False, True): "✗ a false alarm",
    (False, False): "✓ a correct rejection",
}
_NEAR = 1.02


def on_trial(trial: Trial, criterion: float) -> str:
    """The observer's answer on the stage."""
    says_yes = trial.evidence > criterion
    answer = "yes" if says_yes else "no"
    return f"Evidence {_signed(trial.evidence)}, so “{answer}”: {_OUTCOMES[trial.is_present, says_yes]}"


def on_criterion(evidence: Evidence, criterion: float) -> str:
    """The rates, and what does not depend on the criterion."""
    false_alarms, hits = evidence.rates(criterion)
    rates = f"{_source(evidence)}{hits:.0%} of signals are hits, and {false_alarms:.0%} of blanks are false alarms."
    if evidence.is_exact:
        return f"{rates} The criterion trades one for the other along the ROC, and leaves d′ = {evidence.d_prime:.2f}."
    equal = f", as for d′ = {evidence.d_prime:.2f}" if math.isfinite(evidence.d_prime) else ""
    return f"{rates} The criterion moves along the ROC, and leaves its area at {evidence.area:.2f}{equal}."


def on_costs(detector: Detector, evidence: Evidence, criterion: float, stakes: Stakes) -> str:
    """Her criterion against Bayes' rule's."""
    best = stakes.bayes_criterion
    hers, least = stakes.cost(evidence, [criterion, best])
    costs = f"{_source(evidence)}Your criterion loses {_points(hers)} points a trial."
    rule = f"Bayes' rule puts it at {_signed(best)}, which loses {_points(least)}"
    if detector.is_bayesian:
        return f"{costs} {rule}. In the long run none loses less."
    return f"{costs} {rule}, but that is best only if the evidence is a true log likelihood ratio."


def on_intervals(evidence: Evidence) -> str:
    """Two intervals need no criterion."""
    return (
        f"{_source(evidence)}Picking the interval with more evidence is right {evidence.area:.0%} of the time, which "
        f"is the ROC's area, and takes no criterion. With one interval it is {studies.best_yes_or_no(evidence):.0%} at "
        "the best criterion."
    )


def on_efficiency(found: Columns, detector: Detector) -> str:
    """At her noise."""
    [row] = (found["noise_sd"] == detector.noise_sd).nonzero()[0]
    own, ideal, ratio = (float(found[name][row]) for name in ("threshold", "ideal_threshold", "efficiency"))
    needs = f"For 75% correct the ideal needs a contrast of {ideal:.2g}"
    if detector.is_bayesian and not detector.internal_sd:
        return f"{needs}. This observer is the ideal, so its efficiency is 100%. Give it some internal noise."
    if math.isnan(own):
        return f"{needs}. This observer did not get there at any contrast tried."
    about = "" if detector.is_bayesian else "about "
    why = "squared ratio" if detector.is_bayesian else "squared ratio, from simulated trials"
    return f"{needs}, and this observer {own:.2g}. Its efficiency is {about}{in_percent(ratio)}: their {why}."


def on_places(found: Columns, detector: Detector) -> str:
    """At her uncertainty."""
    count = (2 * detector.shifts + 1) ** 2
    if count == 1:
        return "The place is known, so only the centre counts. Raise “Unknown place” to give it more to consider."
    [row] = (found["places"] == count).nonzero()[0]
    ideal, own = (float(found[name][row]) for name in ("ideal_snr", "snr"))
    first = (
        f"Simulated. With {count:,} places in place of one, the ideal sums their likelihood ratios, and needs "
        f"{ideal / found['ideal_snr'][0]:.1f} times the SNR."
    )
    if detector.is_bayesian and not detector.internal_sd:
        return first
    if math.isnan(own):
        return f"{first} This observer did not reach 75% correct."
    is_like = 1 / _NEAR < own / ideal < _NEAR
    return f"{first} This observer needs {'about the same' if is_like else f'{own / ideal:.2f} times that'}."


def _source(evidence: Evidence) -> str:
    return "" if evidence.is_exact else "Simulated. "


def _signed(value: float) -> str:
    digits = ".2g" if 1e-9 < abs(value) < 0.1 else ".2f"
    return f"{round(value, 9) + 0:+{digits}}".replace("-", "−")


def _points(cost: float) -> str:
    return f"{cost:.3g}" if cost >= 0.0001 else "under 0.0001"
