import json

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import workbench as wb


def test_it_follows_psychopys_run(outside):
    given = json.loads((outside / "quest/psychopy_quest.json").read_text())
    names = ("prior_mean", "prior_sd", "beta", "p_threshold", "delta", "gamma", "grain", "range")
    quest, levels = wb.Quest(*(given[name] for name in names)), []
    for correct in given["responses"]:
        levels.append(quest.next_level())
        quest.update(levels[-1], correct)
    np.testing.assert_allclose(levels, given["expected_intensities"], atol=1e-5)
    assert [quest.mean, quest.next_level()] == pytest.approx([given["expected"][k] for k in ("mean", "quantile")])


def test_the_posterior_is_bayes_rule(rng):
    def correct_rate(x):
        return 0.03 * 0.25 + 0.97 * (1 - 0.75 * np.exp(-(10 ** (1.3 * x))))

    offset = optimize.brentq(lambda x: correct_rate(x) - 0.7, -2, 2)
    quest, grid = wb.Quest(1, 0.5, 1.3, 0.7, 0.03, 0.25), np.linspace(-1.5, 3.5, 501)
    weights = stats.norm(1, 0.5).pdf(grid)
    for level, correct in zip(rng.uniform(0, 2, 30).round(2), rng.random(30) < 0.7, strict=True):
        quest.update(level, correct)
        weights *= stats.bernoulli(correct_rate(level - grid + offset)).pmf(correct)
    mean = np.average(grid, weights=weights)
    assert [quest.mean, quest.sd] == pytest.approx([mean, np.sqrt(np.average((grid - mean) ** 2, weights=weights))])


@pytest.mark.parametrize(("correct", "words"), [(True, "below the lowest"), (False, "never reached")])
@pytest.mark.parametrize("lapse_rate", [0, 0.01])
def test_a_threshold_off_the_grid_is_not_a_number(correct, words, lapse_rate):
    quest = wb.Quest(0, 1, 3.5, lapse_rate=lapse_rate, span=2)
    assert not quest.estimate().known
    for _ in range(3000):
        quest.update(quest.next_level(), correct)
    assert -1 <= quest.next_level() <= 1
    assert words in quest.estimate().reason


@pytest.mark.parametrize(
    "bad",
    [{"prior_sd": 0}, {"beta": -1}, {"criterion": 0.5}, {"criterion": 0.999}, {"grain": 1e-9}, {"limits": (0, 9)}],
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        wb.Quest(**{"prior_mean": 0, "prior_sd": 1, "beta": 1} | bad)


def test_bad_answers_leave_it_unchanged():
    quest = wb.Quest(0, 1, 1)
    for level, correct in [(np.nan, True), (0, "no"), (0, None), (0, pd.NA)]:
        with pytest.raises(ValueError, match="must be"):
            quest.update(level, correct)
        with pytest.raises(ValueError, match="must be"):
            quest.update_all([0, level], [True, correct])
    assert quest.mean == pytest.approx(0)


def test_it_takes_a_tables_columns_at_once():
    at_once, in_turn = wb.Quest(0, 1, 1), wb.Quest(0, 1, 1)
    at_once.update_all(pd.Series([0, 0.5]), pd.Series([False, True], dtype="boolean"))
    in_turn.update(0, False)
    in_turn.update(0.5, True)
    assert at_once.mean == pytest.approx(in_turn.mean)


@pytest.mark.parametrize("beta", [0.7, 3.5])
def test_a_coin_gets_no_threshold_and_an_observer_does(rng, beta):
    def is_identified(rate):
        quest = wb.Quest(0, 1, beta)
        for _ in range(40):
            level = quest.next_level()
            quest.update(level, rng.random() < rate(level))
        return quest.estimate().known

    assert np.mean([is_identified(lambda x: 0.5) for _ in range(200)]) <= 0.05
    assert (
        np.mean([is_identified(lambda x: 0.995 - 0.495 * 0.5 ** (10 ** (beta * (x - 0.3)))) for _ in range(200)])
        >= 0.93
    )
