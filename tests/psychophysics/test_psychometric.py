import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import workbench as wb

TRUTHS = {
    "weibull": lambda x: stats.weibull_min(2.5, scale=1.2).cdf(x),
    "normal": lambda x: stats.norm(1.1, 0.4).cdf(x),
    "logistic": lambda x: special.expit((x - 1.1) / 0.25),
}


def simulated(shape, trials, rng, guess=0.5):
    def rate(x):
        return guess + (1 - guess - 0.03) * TRUTHS[shape](x)

    levels = rng.uniform(0.2, 3, trials)
    return levels, rng.random(trials) < rate(levels), lambda p: optimize.brentq(lambda x: rate(x) - p, 0.01, 3)


@pytest.mark.parametrize("shape", TRUTHS)
def test_intervals_cover_and_the_fit_is_accepted(rng, shape):
    covered, accepted = [], []
    for _ in range(100):
        levels, correct, true = simulated(shape, 250, rng)
        fit = wb.fit_psychometric(levels, correct, shape)
        covered.append([fit.threshold(p).interval[0] <= true(p) <= fit.threshold(p).interval[1] for p in (0.75, 0.85)])
        accepted.append(fit.p_value > 0.05)
    assert (np.mean(covered, axis=0) >= 0.89).all()
    assert np.mean(accepted) >= 0.89


@pytest.mark.parametrize("shape", TRUTHS)
def test_many_trials_recover_the_parameters_in_any_unit(rng, shape):
    levels, correct, true = simulated(shape, 200_000, rng, guess=0.25)
    fit, scaled = (wb.fit_psychometric(unit * levels, correct, shape, guess_rate=0.25) for unit in (1, 1e-4))
    low, high = fit.threshold(0.6).interval
    assert fit.threshold(0.6).value == pytest.approx(true(0.6), rel=0.01)
    assert 0.002 < high - low < 0.03
    assert fit.lapse_rate == pytest.approx(0.03, abs=0.003)
    assert scaled.threshold(0.6).value == pytest.approx(1e-4 * fit.threshold(0.6).value, rel=1e-3)
    assert not fit.threshold(0.99).known


def test_a_wrong_shape_is_noticed(rng):
    levels = np.arange(1, 9).repeat(200)
    assert wb.fit_psychometric(levels, rng.random(1600) < np.where(levels % 2, 0.6, 0.95)).p_value < 1e-6


def test_data_that_fix_nothing_are_not_identified(rng):
    levels = np.linspace(1, 2, 200)
    for shown, correct in [
        (levels, np.ones(200)),
        (levels, rng.random(200) < 0.5),
        (levels[:5], [0, 1, 0, 1, 1]),
        (np.ones(200), levels > 1.2),
        ([], []),
    ]:
        found = wb.fit_psychometric(shown, correct).threshold()
        assert np.isnan(found.value)
        assert found.reason.startswith("not identified")


@pytest.mark.parametrize("step", [4, 10])
@pytest.mark.parametrize("place", [0.1, 0.5, 0.8])
def test_intervals_cover_between_levels_that_are_far_apart(rng, step, place):
    levels, scale = float(step) ** np.arange(5), step ** (2 + place)
    rates, true = 0.99 - 0.49 * np.exp(-((levels / scale) ** 3.5)), scale * (-np.log(1 - 0.25 / 0.49)) ** (1 / 3.5)
    found = [wb.fit_psychometric(levels, rng.binomial(100, rates), trials=100).threshold() for _ in range(60)]
    assert np.mean([each.interval[0] <= true <= each.interval[1] for each in found]) >= 0.9


def test_answers_that_are_as_good_at_every_level_get_no_threshold(rng):
    fits = [wb.fit_psychometric([1, 2, 4, 8, 16], rng.binomial(40, 0.75, 5), trials=40) for _ in range(150)]
    assert np.mean([fit.threshold().known for fit in fits]) <= 0.06


def test_a_staircases_trials_get_a_threshold_that_covers(rng):
    covered = []
    for _ in range(60):
        quest, levels, answers = wb.Quest(0, 1, 3.5), [], []
        for _ in range(60):
            levels.append(10 ** quest.next_level())
            answers.append(rng.random() < 0.995 - 0.495 * 0.505 ** ((levels[-1] / 2) ** 3.5))
            quest.update(np.log10(levels[-1]), answers[-1])
        low, high = wb.fit_psychometric(levels, answers).threshold().interval
        covered.append(low <= 2.02 <= high)
    assert np.mean(covered) >= 0.9


def test_counts_are_their_trials():
    levels, right, trials = [1, 2, 4, 8], [26, 19, 44, 10], [50, 30, 50, 10]
    answers = np.concatenate([np.arange(n) < k for k, n in zip(right, trials, strict=True)])
    by_trial = wb.fit_psychometric(np.repeat(levels, trials), answers)
    assert wb.fit_psychometric(levels, right, trials=trials).threshold() == by_trial.threshold()
    for bad, words in [([0.5, 0.6, 0.9, 1], "Multiply a proportion"), ([26, 31, 44, 10], "at level 2 it is 31 of 30")]:
        with pytest.raises(ValueError, match=words):
            wb.fit_psychometric(levels, bad, trials=trials)


def test_missing_answers_are_left_out(rng):
    levels, correct, _ = simulated("weibull", 100, rng)
    fit = wb.fit_psychometric(np.r_[levels, 3, 3], pd.array([*correct, None, None], dtype="boolean"))
    assert (fit.missing, fit.threshold()) == (2, wb.fit_psychometric(levels, correct).threshold())


def test_bad_arguments():
    for arguments, words in [
        ((pd.Series([1, 0], name="contrast"), [1, 0]), "column 'contrast' has 0"),
        (([1, 2], [1]), "one value a trial"),
        (([1, 2], [1, 0.5]), "true or false"),
        (([1, np.nan], [1, 0]), "NaN"),
        (([1, 2], [1, 0], "gauss"), "Unknown shape"),
    ]:
        with pytest.raises(ValueError, match=words):
            wb.fit_psychometric(*arguments)
