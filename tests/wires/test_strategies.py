"""Verdicts on people who are simulated apart from the fit, on wires that its settings were not tuned to."""

from functools import cache

import numpy as np
import pytest
from outsiders import OUTSIDERS, STRANGERS, both_orders, choices_of

import workbench as wb
from workbench.course import class_task
from workbench.simulation.fitting.evidence import Hypotheses
from workbench.simulation.fitting.fits import fit_of
from workbench.simulation.fitting.shares import family_shares
from workbench.wires.demonstration import STAIRCASE, sittings
from workbench.wires.inquiry import WireInquiry
from workbench.wires.observers.blends import Blends, cues_of
from workbench.wires.observers.catalogue import OBSERVERS
from workbench.wires.observers.solid import Rough3D2D
from workbench.wires.strategies import CANDIDATES

CLASSES = ["vision-101", "test"]
FLAT = [OBSERVERS[name] for name in ("Affine, paper's γ, m", "Affine neighbour", "Nearest view", "No memory")]
FLAT += [wb.Ideal2D2D(), wb.GRBF(1.0), wb.AffineIdeal(0.1, 20), wb.AffineIdeal(100)]


@cache
def design(code):
    task = class_task(code)
    pairs = np.array(wb.choose_trials(task))
    return task, pairs, Hypotheses(WireInquiry(task).chances(CANDIDATES, pairs, 0))


def verdicts(code, observer, internal_sd, runs):
    """The shares of 3D, 2D and undecided."""
    task, pairs, hypotheses = design(code)
    return hypotheses.judged(choices_of(task, observer, pairs, internal_sd, runs, np.random.default_rng(0))).shares(2)


def fitted(hypotheses, pairs, choices):
    return fit_of(hypotheses, pairs, choices, np.arange(len(choices)), {})


@pytest.mark.parametrize("code", CLASSES)
@pytest.mark.parametrize("internal_sd", [0.1, 0.9])
def test_the_two_ideals_are_recovered(code, internal_sd):
    assert verdicts(code, wb.Ideal3D2D(), internal_sd, 150)[0] >= 0.9
    assert verdicts(code, wb.Ideal2D2D(), internal_sd, 150)[1] >= 0.9


@pytest.mark.parametrize("code", CLASSES)
@pytest.mark.parametrize("internal_sd", [0.2, 0.9])
def test_no_2d_strategy_passes_for_3d(code, internal_sd):
    everyone = [*FLAT, *OUTSIDERS.values(), *STRANGERS.values()]
    assert max(verdicts(code, observer, internal_sd, 100)[0] for observer in everyone) <= 0.05


def test_guessers_and_one_key_are_undecided():
    task, pairs, hypotheses = design("test")
    rng = np.random.default_rng(0)
    for bias in (0.5, 0.8):
        assert hypotheses.judged((rng.random((1000, 60)) < bias).astype(int)).shares(2)[2] >= 0.99
    for key in (0, 1):
        fit = wb.fit_observers(task, pairs, [key] * 60)
        assert (fit.verdict, fit.best, fit.internal_sd.known) == ("undecided", "Guessing", False)


def test_the_true_view_is_on_each_side_as_often():
    task, pairs, _ = design("test")
    maps = np.linalg.pinv(task.wire.vertices) @ pairs
    residuals = np.abs(task.wire.vertices @ maps - pairs).max(axis=(2, 3))
    is_view = (residuals < 0.005) & (np.abs(maps.mT @ maps - np.eye(2)).max(axis=(2, 3)) < 0.005)
    assert is_view.sum(axis=1).tolist() == [1] * 60
    assert is_view.sum(axis=0).tolist() == [30, 30]


@pytest.mark.parametrize("ideal", [wb.Ideal3D2D, wb.Ideal2D2D])
@pytest.mark.parametrize("allows_for_it", [True, False])
@pytest.mark.parametrize("noise", [0.3, 0.6, 0.9])
def test_intervals_on_the_noise_cover(ideal, allows_for_it, noise):
    task, pairs, hypotheses = design("vision-101")
    observer = ideal(sigma=np.hypot(noise * allows_for_it, task.target_sd))
    runs = choices_of(task, observer, pairs, noise, 100, np.random.default_rng(1))
    low, high = np.transpose([fitted(hypotheses, pairs, choices).internal_sd.interval for choices in runs])
    assert np.mean((low <= noise) & (noise <= high)) >= 0.9


def test_finding_the_true_view_two_times_in_three_is_no_sign_of_3d():
    task, pairs, hypotheses = design("test")
    true = wb.Ideal3D2D().score(task, pairs).argmax(axis=1)
    runs = true ^ np.random.default_rng(0).permuted(np.tile(np.arange(60) < 20, (400, 1)), axis=1)
    assert hypotheses.judged(runs).shares(2)[0] <= 0.05


def test_blends_against_a_loop():
    task, pairs, _ = design("test")
    blends = Blends(task, 30, np.random.default_rng(0))
    seen, known = (np.concatenate(cues_of(each)).T for each in (pairs[:, 0], both_orders(task)))
    for weights, rank, constants, found in zip(
        blends._weights, blends._ranks, blends._constants, blends.distances(pairs[:, 0]), strict=True
    ):
        squares = (seen[:, None] - known[np.isfinite(constants)]) ** 2 @ weights
        np.testing.assert_allclose(found, np.sort(squares)[:, rank], rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("sigma", [0.05, 0.25, 2])
def test_the_rough_3d_ideal_is_near_the_exact_one(sigma):
    task, pairs, _ = design("test")
    errors = Rough3D2D(sigma).score(task, pairs) - wb.Ideal3D2D(sigma).score(task, pairs)
    assert np.sqrt(np.mean(errors**2)) < 0.1


@pytest.mark.parametrize("index", [0, 1, 4])
def test_chances_against_plain_simulation(index):
    """At a noise between those that are simulated, and for the 3D ideal with its exact integral."""
    task, pairs, hypotheses = design("test")
    sigma = np.hypot(0.8, task.target_sd)
    observer = {0: wb.Ideal3D2D(sigma=sigma), 1: wb.Ideal3D2D(), 4: wb.Ideal2D2D(sigma=sigma)}[index]
    plain = choices_of(task, observer, pairs, 0.8, 400, np.random.default_rng(2)).mean(axis=0)
    ours = 0.01 + 0.98 * hypotheses.chances.at([0.8])[index, 0, :, 1]
    assert np.sqrt(np.mean((ours - plain) ** 2)) < 0.05


def test_the_reported_recovery_is_what_people_get():
    table = wb.choose_trials(class_task("test")).recovery(0.9, 300).set_index("observer")
    assert table.recovered["3D/2D ideal"] == pytest.approx(verdicts("test", wb.Ideal3D2D(), 0.9, 300)[0], abs=0.05)
    assert 10 < table.trials_needed["3D/2D ideal"] <= 60


def test_order_sides_and_missing_choices():
    task, pairs, _ = design("test")
    rng = np.random.default_rng(3)
    (choices,) = choices_of(task, wb.Ideal2D2D(), pairs, 0.6, 1, rng)
    fit, order = wb.fit_observers(task, pairs, choices), rng.permutation(60)
    turned = wb.fit_observers(task, pairs[order, ::-1], 1 - choices[order])
    np.testing.assert_allclose(turned.log_evidence, fit.log_evidence, atol=1e-3)
    partial = wb.fit_observers(task, pairs, [None, np.nan, *choices[2:]])
    assert (partial.verdict, partial.trials().trial.tolist()) == ("2D", list(range(3, 61)))
    assert "at least 10" in str(wb.fit_observers(task, pairs[:9], choices[:9]))
    assert fit.table().probability.sum() == pytest.approx(1)
    assert "2D/2D ideal" in fit.plot().layout.yaxis.ticktext


def test_bad_input():
    task, pairs, _ = design("test")
    for stimuli, choices, words in [
        (pairs, [0] * 59, "60 trials of stimuli"),
        (pairs[:, :, :4], [0] * 60, "row for each"),
        (40 * pairs, [0] * 60, "Give them in cm"),
        (pairs, ["left"] * 60, "index of the alternative"),
        (pairs, [2] * 60, "from 0 to 1"),
        (pairs, [None] * 60, "Every choice is missing"),
    ]:
        with pytest.raises(ValueError, match=words):
            wb.fit_observers(task, stimuli, choices)
    with pytest.raises(ValueError, match="choose alike"):
        wb.choose_trials(task, observers=[wb.Ideal2D2D(), wb.Ideal2D2D()])
    with pytest.raises(ValueError, match="needs each vertex's depth"):
        wb.fit_observers(task, pairs, [0] * 60, [wb.Ideal3D3D()])
    choices = wb.Ideal2D2D().score(task, pairs).argmax(axis=1)
    assert wb.fit_observers(task, pairs, choices, [wb.Ideal2D2D(), wb.Ideal2D2D()]).verdict == "undecided"


def test_a_flat_wire_gets_no_verdict():
    _, pairs, _ = design("test")
    task = wb.WireTask(wb.Wire(class_task("test").wire.vertices * [1, 1, 0]))
    with pytest.raises(ValueError, match="flat"):
        wb.choose_trials(task)
    fit = wb.fit_observers(task, pairs, wb.Ideal3D2D().score(task, pairs).argmax(axis=1))
    assert (fit.verdict, "flat" in str(fit)) == ("undecided", True)


@pytest.mark.slow
@pytest.mark.parametrize(("share", "kind"), [(0.3, "chosen"), (0, "chosen"), (0.6, STAIRCASE), (0, STAIRCASE)])
def test_intervals_on_a_class_share_cover(share, kind):
    task, pairs, hypotheses = design("test")
    if kind == STAIRCASE:
        sitting = sittings(task)[kind]
        pairs, hypotheses = sitting.stimuli, Hypotheses(sitting.of_fit)
    rng = np.random.default_rng(4)
    solid, flat = (
        [fitted(hypotheses, pairs, each) for each in choices_of(task, observer, pairs, 0.7, 150, rng)]
        for observer in (wb.Ideal3D2D(), wb.Ideal2D2D())
    )
    covered = []
    for _ in range(60):
        people = [(solid if rng.random() < share else flat)[i] for i in rng.choice(150, 20, replace=False)]
        low, high = family_shares(people)["3D"].interval
        covered.append(low <= share <= high)
    assert np.mean(covered) >= 0.9
