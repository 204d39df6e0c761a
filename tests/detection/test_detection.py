"""The detection lab's numbers, against the image task's pixels and against each other."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp

import workbench as wb
from workbench.detection import places, studies
from workbench.detection.detectors import Detector
from workbench.detection.evidence import Gaussians, Samples
from workbench.detection.stakes import Stakes


def by_densities(image, signal, noise_sd):
    return (((image) ** 2).sum() - ((image - signal) ** 2).sum()) / (2 * noise_sd**2)


def on_pixels(detector, observer, count=1500):
    """The image task's own trials, judged by one of its observers."""
    task, rng = detector.task, np.random.default_rng(5)
    stimuli, answers = task.trials(task.snr(detector.contrast), 2 * count, rng)
    scores = observer.begin_run(task, rng)(stimuli) if hasattr(observer, "begin_run") else observer.score(task, stimuli)
    ratios = scores[:, 1] - scores[:, 0]
    return ratios[answers == 0], ratios[answers == 1]


@pytest.mark.parametrize(("shifts", "internal_sd"), [(0, 0), (0, 0.2), (3, 0), (16, 0.1)])
def test_the_evidence_is_spread_as_the_image_tasks_ideal_has_it(shifts, internal_sd):
    detector = Detector(0.09, shifts=shifts, internal_sd=internal_sd)
    assert detector.task.shape == places.SIGNAL.shape
    observer = wb.NoisyViewer(internal_sd, 1.0) if internal_sd else wb.PixelIdeal()
    spread = detector.spread()
    for index, ratios in enumerate(on_pixels(detector, observer)):
        criteria = np.quantile(ratios, [0.1, 0.3, 0.5, 0.7, 0.9])
        assert spread.rates(criteria)[index] == pytest.approx([0.9, 0.7, 0.5, 0.3, 0.1], abs=0.05)


@pytest.mark.parametrize("seed", range(4))
def test_one_trials_evidence_is_the_sum_over_places_of_gaussian_densities(seed):
    detector = Detector(0.2, shifts=2, seed=seed)
    trial = detector.trial(is_present=seed > 0)
    every = [(down, across) for down in range(-2, 3) for across in range(-2, 3)]
    logs = [by_densities(trial.stimulus, 0.2 * places.moved(place), 0.15) for place in every]
    assert trial.log_ratios[14:19, 14:19].ravel() == pytest.approx(logs, abs=1e-3)
    assert trial.evidence == pytest.approx(logsumexp(logs) - np.log(25), abs=1e-3)
    assert replace(detector, pooling="best").trial(seed > 0).evidence == pytest.approx(max(logs), abs=1e-3)


def test_a_users_functions_see_the_trials_that_ours_do():
    centre = Detector(0.1, internal_sd=0.1, shifts=3, pooling="centre")
    theirs = replace(centre, evidence=by_densities).spread()
    assert theirs.present == pytest.approx(centre.spread().present, abs=1e-3)
    assert replace(centre, pooling=max).spread().absent == pytest.approx(
        replace(centre, pooling="best").spread().absent
    )


@pytest.mark.parametrize("d", [0.3, 1.0, 2.5])
def test_the_area_is_that_under_the_roc_and_the_share_of_two_intervals(d):
    exact = Gaussians(d)
    absent, present = exact.pairs(40_000, 1)
    for spread in (exact, Samples(absent, present)):
        curve = studies.operating_points(spread, Stakes())
        under = -np.trapezoid(np.r_[1, curve["hits"], 0], np.r_[1, curve["false_alarms"], 0])
        assert (spread.area, under) == pytest.approx([np.mean(present > absent)] * 2, abs=0.006)
        assert spread.d_prime == pytest.approx(d, abs=0.03)
        assert studies.best_yes_or_no(spread) == pytest.approx(stats.norm.cdf(d / 2), abs=0.006)


@pytest.mark.parametrize("seed", range(8))
def test_bayes_criterion_costs_least(seed):
    rng = np.random.default_rng(seed)
    stakes, spread = Stakes(rng.uniform(0.05, 0.95), *rng.uniform(0.3, 3, 2)), Gaussians(rng.uniform(1, 3))
    criteria = np.linspace(-6, 6, 2401)
    assert criteria[stakes.cost(spread, criteria).argmin()] == pytest.approx(stakes.bayes_criterion, abs=0.005)


def test_it_is_not_best_for_an_observer_that_takes_the_best_place():
    detector = Detector(0.1, shifts=12, pooling="best")
    spread = detector.spread()
    assert not detector.is_bayesian
    assert Stakes().cost(spread, 0) > 1 - studies.best_yes_or_no(spread) + 0.1


def test_thresholds_and_efficiency():
    found = studies.by_noise(Detector(internal_sd=0.2))
    assert found["efficiency"] == pytest.approx(found["noise_sd"] ** 2 / (found["noise_sd"] ** 2 + 0.04))
    assert Detector().task.snr(Detector().threshold()) == pytest.approx(0.910, abs=1e-3)
    unknown = Detector(shifts=4)
    absent, present = on_pixels(replace(unknown, contrast=unknown.threshold()), wb.PixelIdeal())
    assert np.mean(present[:, None] > absent) == pytest.approx(0.75, abs=0.03)
    assert np.isnan(Detector(shifts=16, pooling="centre").threshold())


@pytest.mark.parametrize(
    ("function", "cause"),
    [(lambda *_: ..., "Ellipsis"), (lambda image, *_: image, "shape"), (lambda *_: np.nan, "nan"), (len, "TypeError")],
)
def test_a_bad_function_is_named(function, cause):
    with pytest.raises(ValueError, match=cause):
        Detector(evidence=function).trial(True)
