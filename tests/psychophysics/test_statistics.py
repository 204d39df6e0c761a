import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.anova import AnovaRM

import workbench as wb


def test_efficiency_and_equivalent_noise_are_equation_18():
    efficiency, noise = wb.efficiency(0.4, 0.7, 0.254).value, wb.equivalent_noise(0.4, 0.7, 0.254).value
    ideal = 0.4**2 - 0.254**2
    assert noise == pytest.approx(0.33)
    assert efficiency == pytest.approx(ideal / (ideal + noise))
    assert wb.efficiency(0.7, 0.4, 0.254).value > 1 > 0 > wb.equivalent_noise(0.7, 0.4, 0.254).value


def test_a_threshold_brings_its_own_target_noise():
    task = wb.WireTask(wb.Wire.random(seed=1), target_sd=0.6)
    model, run = wb.threshold(task, wb.AffineIdeal()), wb.staircase(task, wb.SimulatedPerson()).threshold
    for first, second in [(model, run), (model, run.value), (model.value, run)]:
        assert wb.efficiency(first, second).value == pytest.approx((model.value**2 - 0.36) / (run.value**2 - 0.36))
    assert wb.efficiency(model, run, 0.6) == wb.efficiency(model, run)
    other = wb.threshold(wb.WireTask(task.wire), wb.AffineIdeal())
    for arguments, options in [((model, other), {}), ((model, run, 0.254), {}), ((model, 3), {"axis": "snr"})]:
        with pytest.raises(ValueError, match="must come from one task"):
            wb.efficiency(*arguments, **options)


@pytest.mark.parametrize("measure", [wb.efficiency, wb.equivalent_noise])
def test_bare_numbers_must_say_what_they_are(measure):
    with pytest.raises(ValueError, match=r'target_sd=0\.254.*axis="snr"'):
        measure(35, 700)


def test_other_axes():
    assert wb.efficiency(35, 700, axis="snr").value == pytest.approx(0.05)
    assert wb.efficiency(0.01, 0.05, axis="contrast").value == pytest.approx(0.04)
    assert wb.equivalent_noise(35, 700, axis="energy").value == pytest.approx(665)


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
    assert "human threshold is unknown: guessing" in wb.efficiency(0.4, wb.Estimate.unknown("guessing"), 0.254).reason
    assert wb.efficiency(0.4, wb.Estimate(0.7, (0.254, np.inf)), 0.254).interval == (0, np.inf)
    with pytest.raises(ValueError, match=r"human threshold, 0\.2, must be above 0\.254"):
        wb.efficiency(0.4, 0.2, 0.254)


def test_wilcoxon_and_t_match_their_formulas(rng):
    first, second = rng.normal(0.5, size=18), rng.normal(size=18)
    differences = first - second
    negative = stats.rankdata(np.abs(differences))[differences < 0].sum()
    z = (18 * 19 / 4 - negative) / np.sqrt(18 * 19 * 37 / 24)
    test = wb.wilcoxon(first, second, "greater")
    assert [test.statistic, test.z, test.p] == pytest.approx([min(negative, 171 - negative), z, stats.norm.sf(z)])
    t = differences.mean() / stats.sem(differences)
    assert wb.paired_t(first, second).p == pytest.approx(2 * stats.t.sf(abs(t), 17))


@pytest.mark.parametrize("seed", range(20))
def test_wilcoxon_finds_the_same_ties_in_any_unit(seed):
    first, second = np.random.default_rng(seed).integers(1, 12, (2, 15))
    expected = stats.wilcoxon(first, second, method="asymptotic").pvalue
    for scaled in (lambda x: x / 10, lambda x: x / 7 + 100, lambda x: x * 1e-20, lambda x: np.float32(x / 10)):
        assert wb.wilcoxon(scaled(first), scaled(second)).p == pytest.approx(expected)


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


def test_anova_agrees_with_statsmodels(design):
    design = design.rename(columns={"object class": "kind"}).sample(frac=1, random_state=0)
    factors = ["kind", "views", "object"]
    tests, expected = (
        wb.repeated_measures_anova(design, "E", "who", factors),
        AnovaRM(design, "E", "who", factors).fit(),
    )
    assert [name.replace(" × ", ":") for name in tests] == expected.anova_table.index.tolist()
    np.testing.assert_allclose([(test.statistic, *test.df, test.p) for test in tests.values()], expected.anova_table)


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


def test_a_subject_can_be_left_out_of_a_categorical_design(design):
    kept = design.astype({"who": "category", "views": "category"}).query("who != 'b'")
    assert wb.repeated_measures_anova(kept, "E", "who", "views")["views"].df == (1, 1)


@pytest.mark.parametrize("test", [wb.wilcoxon, wb.paired_t])
def test_series_pair_by_their_labels(rng, test):
    first, second = (pd.Series(rng.normal(size=8), list("abcdefgh")) for _ in range(2))
    assert test(first, second[::-1]) == test(first.to_numpy(), second.to_numpy())
