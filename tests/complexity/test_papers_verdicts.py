"""Each of Tjan and Legge's claims holds for numbers like the paper's, and fails for others."""

import pytest

from workbench.complexity.bilinear import Bilinear
from workbench.complexity.estimates import Complexity
from workbench.papers import tjan_legge_1998 as paper

CONE, PYRAMID, WIRE, OTHER_CONE = (name for name, panel in paper.PANELS.items() if panel.in_context)
LIKE_THE_PAPER = {
    "geometric": 700,
    "mechanical": 800,
    "upright faces": 3400,
    "peas": None,
    "wires": None,
    "frontal faces": None,
    "bracelets": None,
    CONE: 65,
    PYRAMID: 2600,
    WIRE: 12,
    OTHER_CONE: 420,
    "wire, wedge and cylinder": 750,
}


def measured(views, r=0.98, factor=1.2):
    if views is None:
        return Complexity(more_than=24_576, reason="the curve has not levelled off")
    return Complexity(views, (views / factor, views * factor), plateau=True, fits=(Bilinear(3, 25, 5, r),))


def failing(changes, r=0.98):
    found = {name: measured(views, r) for name, views in (LIKE_THE_PAPER | changes).items()}
    claims = [*paper.experiment_1(found), *paper.experiment_4(found), *paper.experiment_5(found)]
    return {claim.statement for claim in claims if claim.verdict == "not reproduced"}


# At this precision, the paper's 12 and 65 would differ.
ALWAYS = {f"VX ratio: {WIRE} ÷ {CONE}"}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, set()),
        ({"peas": 5000}, {"VX: peas"}),
        ({"bracelets": 5000}, {"VX: bracelets"}),
        ({"mechanical": 5000}, {"VX: mechanical", "VX ratio: mechanical ÷ geometric"}),
        ({"upright faces": 500}, {"VX: upright faces", "VX ratio: upright faces ÷ geometric"}),
        ({"upright faces": None}, {"VX: upright faces"}),
        ({PYRAMID: 50}, {f"VX: {PYRAMID}", f"VX ratio: {PYRAMID} ÷ {CONE}"}),
        ({OTHER_CONE: 20}, {f"VX: {OTHER_CONE}", f"VX ratio: {OTHER_CONE} ÷ {CONE}"}),
        ({"wire, wedge and cylinder": 9000}, {"VX ratio: wire, wedge and cylinder ÷ geometric"}),
    ],
)
def test_only_the_claims_that_a_number_bears_on_fail(changes, expected):
    assert failing(changes) == ALWAYS | expected


def test_no_difference_and_a_poor_fit():
    assert failing({WIRE: 60}) == {f"VX: {WIRE}"}
    assert failing({}, r=0.9) == ALWAYS | {"R of the bilinear fit: geometric"}


def test_agreement_within_a_wide_interval_is_inconclusive():
    found = {name: measured(views) for name, views in LIKE_THE_PAPER.items()}
    for mechanical, verdict in [
        (found["mechanical"], "reproduced"),
        (measured(800, factor=4), "inconclusive"),
        (measured(1600), "inconclusive"),
        (Complexity(8, (1, 8), plateau=True, at_most=8), "not reproduced"),
    ]:
        claims = paper.experiment_1(found | {"mechanical": mechanical})
        assert {claim.verdict for claim in claims if "mechanical" in claim.statement} == {verdict}


@pytest.mark.slow
def test_a_short_run_confirms_no_value_and_no_bound():
    claims = paper.all_claims(paper.simulate(max_views=256))
    assert {claim.source for claim in claims} >= {f"Fig. {number}" for number in range(4, 10)}
    bounds = [claim for claim in claims if claim.paper == "> 25,000"]
    assert [(claim.measured, claim.verdict) for claim in bounds] == [("> 256", "inconclusive")] * 4
    out_of_reach = [claim for claim in claims if claim.paper in ("700", "920", "1,200", "2,100", "2,600", "3,400")]
    assert [claim.holds for claim in out_of_reach] == [False] * 6
