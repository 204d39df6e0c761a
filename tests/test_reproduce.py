from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from workbench.commands import cli
from workbench.papers import claims, liu_kersten_1998
from workbench.psychophysics.estimate import Estimate
from workbench.wires.studies import PAPER_AFFINE


@pytest.fixture(scope="module")
def found():
    return liu_kersten_1998.simulate(objects=3, trials=1000)


def verdicts(simulation):
    return {claim.statement: claim.verdict for claim in liu_kersten_1998.all_claims(simulation)}


def test_the_robust_verdicts(found):
    given = verdicts(found)
    assert given["Novel ÷ learned threshold: 2D/2D ideal"] == "reproduced"
    assert given["Novel ÷ learned threshold: Polynomial"] == "reproduced"
    assert [verdict for statement, verdict in given.items() if "Wilcoxon z" in statement] == ["arithmetic agrees"] * 5
    assert given["One-sided p for T = 9, N = 9"] == "arithmetic differs"
    assert given["Affine neighbour (exp), V shapes, cm"] == "reproduced"
    assert given["Affine neighbour (exp), learned views, cm"] == "calibrated"
    assert given["Paper's affine ideal ÷ the best γ and m, novel views"] == "not reproduced"


def test_verdicts_follow_the_numbers(found):
    table = found.observers
    better = table.assign(threshold=table.threshold.mask(table.observer == PAPER_AFFINE, 0.3))
    given = verdicts(replace(found, observers=better))
    assert given["Paper's affine ideal ÷ the best γ and m, novel views"] == "reproduced"
    assert given[f"Novel ÷ learned threshold: {PAPER_AFFINE}"] == "not reproduced"


def test_the_learning_conjecture_fails_for_a_learner_that_learns_nothing(found):
    table = found.observers
    fixed = table[table.observer == PAPER_AFFINE].assign(observer="Affine, learning")
    observers = pd.concat([table[table.observer != "Affine, learning"], fixed])
    assert not any(
        claim.verdict == "reproduced" for claim in liu_kersten_1998.learning(replace(found, observers=observers))
    )
    assert next(liu_kersten_1998.learning(found)).verdict == "reproduced"


@pytest.mark.parametrize(
    ("rule", "interval", "verdict"),
    [
        (claims.above_one, (1.01, 9), "reproduced"),
        (claims.above_one, (0.9, 1.5), "inconclusive"),
        (claims.above_one, (0.9, 1.02), "not reproduced"),
        (claims.equal_to_one, (0.97, 1.03), "reproduced"),
        (claims.equal_to_one, (0.8, 1.03), "inconclusive"),
        (claims.equal_to_one, (1.06, 1.1), "not reproduced"),
        (claims.at_most_one, (0.1, 1.04), "reproduced"),
        (claims.at_most_one, (0.5, 2), "inconclusive"),
        (claims.at_most_one, (np.nan, np.nan), "inconclusive"),
    ],
)
def test_a_verdict_needs_the_whole_interval(rule, interval, verdict):
    assert rule("", "", Estimate(np.mean(interval), interval)).verdict == verdict


def test_objects_without_a_threshold_are_counted():
    claim = claims.near("", "", np.array([1.0, 1.1, np.nan, 0.9]), 1.0, 3, calibrated=False)
    assert "3 of 4 objects" in claim.measured
    assert claims.near("", "", np.full(3, np.nan), 1.0, 3, calibrated=False).verdict == "not reproduced"


def test_the_command_prints_and_writes_and_never_overwrites(tmp_path, capsys):
    arguments = ["reproduce", "wires", "--objects=2", "--trials=200", f"--out={tmp_path / 'out'}"]
    cli.main(arguments)
    printed = capsys.readouterr().out
    assert (tmp_path / "out/report.md").read_text(encoding="utf-8") == printed
    assert all(statement in printed for statement in pd.read_csv(tmp_path / "out/wires-claims.csv")["What is measured"])
    assert len(pd.read_csv(tmp_path / "out/wires-affine-grid.csv")) == 8 * 2 * 17 * 15
    assert "simulated person" in (tmp_path / "out/wires-figures-4-6-7-simulated.html").read_text(encoding="utf-8")
    with pytest.raises(SystemExit, match="2"):
        cli.main(arguments)
    assert "nothing is overwritten" in capsys.readouterr().err


def test_a_mean_of_skewed_thresholds_has_an_interval_above_zero():
    claim = claims.near("", "", np.array([0.6, 0.7, 0.8, 0.7, 12]), 1.06, 9, calibrated=True)
    assert 0 < claim.ours.interval[0] < claim.ours.value == pytest.approx(2.96)
