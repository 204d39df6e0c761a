import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import workbench as wb


def test_efficiency_and_equivalent_noise_are_equation_18():
    efficiency, noise = wb.efficiency(0.4, 0.7).value, wb.equivalent_noise(0.4, 0.7).value
    ideal = 0.4**2 - 0.254**2
    assert noise == pytest.approx(0.33)
    assert efficiency == pytest.approx(ideal / (ideal + noise))
    assert wb.efficiency(0.7, 0.4).value > 1 > 0 > wb.equivalent_noise(0.7, 0.4).value


def test_their_intervals_cover(task):
    model, person = wb.AffineIdeal(), wb.SimulatedPerson()
    true = [wb.threshold(task, each, "learned", 200_000, 10**6) for each in (model, person)]
    runs = [
        (wb.threshold(task, model, "learned", 500, 2 * i), wb.threshold(task, person, "learned", 500, 2 * i + 1))
        for i in range(300)
    ]
    for measure in (wb.efficiency, wb.equivalent_noise):
        intervals = np.array([measure(*run).interval for run in runs])
        assert (
            0.91 <= np.mean((intervals[:, 0] < measure(*true).value) & (measure(*true).value < intervals[:, 1])) < 0.99
        )


def test_efficiency_of_an_unknown_or_impossible_threshold():
    assert "human threshold is unknown: guessing" in wb.efficiency(0.4, wb.Estimate.unknown("guessing")).reason
    assert wb.efficiency(0.4, wb.Estimate(0.7, (0.254, np.inf))).interval == (0, np.inf)
    with pytest.raises(ValueError, match="above the target's noise"):
        wb.efficiency(0.4, 0.2)


def test_wilcoxon_and_t_match_their_formulas(rng):
    first, second = rng.normal(0.5, size=18), rng.normal(size=18)
    differences = first - second
    negative = stats.rankdata(np.abs(differences))[differences < 0].sum()
    z = (18 * 19 / 4 - negative) / np.sqrt(18 * 19 * 37 / 24)
    test = wb.wilcoxon(first, second, "greater")
    assert [test.statistic, test.z, test.p] == pytest.approx([min(negative, 171 - negative), z, stats.norm.sf(z)])
    t = differences.mean() / stats.sem(differences)
    assert wb.paired_t(first, second).p == pytest.approx(2 * stats.t.sf(abs(t), 17))


@pytest.fixture
def design(rng):
    cells = itertools.product("abc", ["balls", "irregular", "symmetric", "v"], ["learned", "novel"], range(3))
    table = pd.DataFrame(cells, columns=["who", "object class", "views", "object"])
    return table.assign(E=rng.normal(size=len(table)))


def test_anova_has_the_papers_degrees_of_freedom_and_squares_t(design):
    tests = wb.repeated_measures_anova(design, "E", "who", ["object class", "views"])
    assert {name: test.df for name, test in tests.items()} == {
        "object class": (3, 6),
        "views": (1, 2),
        "object class × views": (3, 6),
    }
    means = design.pivot_table("E", "who", "views")
    assert tests["views"].statistic == pytest.approx(wb.paired_t(means.novel, means.learned).statistic ** 2)


def test_an_incomplete_design_names_its_gap(design):
    with pytest.raises(ValueError, match="missing for who = 'b', views = 'novel'"):
        wb.repeated_measures_anova(design[(design.who != "b") | (design.views != "novel")], "E", "who", "views")


@pytest.mark.parametrize("test", [wb.wilcoxon, wb.paired_t])
def test_bad_pairs(test):
    for first, second, words in [
        ([1, 2], [1], "equally long"),
        ([1, np.nan], [1, 2], "NaN"),
        ([1, 2], [1, 2], "Every"),
    ]:
        with pytest.raises(ValueError, match=words):
            test(first, second)
