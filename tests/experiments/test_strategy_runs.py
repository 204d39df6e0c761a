"""The strategy test's files, and verdicts from a class's."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from run_tools import answer, simulated_run

import workbench as wb
from workbench.experiments.reading import outcome_of, parse_records
from workbench.experiments.records import as_lines
from workbench.experiments.runs import Run
from workbench.labs import ClassResults

SOLID, FLAT = (wb.SimulatedPerson(each, internal_sd=0.5) for each in (wb.Ideal3D2D(), wb.Ideal2D2D()))


def test_a_mixed_class(tmp_path):
    for seed, person in enumerate([SOLID] * 3 + [FLAT] * 2):
        simulated_run(tmp_path, f"student {seed}", seed, person, task="strategy")
    answer(Run.begin("strategy", "one key", "test", tmp_path), 60)
    answer(Run.begin("strategy", "early", "test", tmp_path), 2)
    answer(Run.begin("shadows", "a", "test", tmp_path), 12)
    roster = wb.read_class(tmp_path)
    found = roster.strategies().set_index("pseudonym").sort_index()
    assert found.verdict.tolist() == ["undecided"] * 2 + ["3D"] * 3 + ["2D"] * 2
    assert roster.shares().verdicts == {"3D": 3, "2D": 2, "undecided": 1}
    low, high = roster.shares().shares["3D"].interval
    assert 0.05 < low < 0.5 < high < 0.95
    lab = ClassResults(tmp_path)
    assert lab.wait(60)
    assert (lab.task, lab.sentence) == ("strategy", str(roster.shares()))
    lab.close()


def test_it_shows_no_depth_and_gives_no_feedback(tmp_path):
    run = answer(Run.begin("strategy", "a", "test", tmp_path), 1)
    assert run.open_row
    for image in run.screen().images:
        assert len(np.unique(image)) <= 5  # The ground, one grey, and three mixtures at the edge.
    assert pd.read_csv(run.path).correct.isna().all()


def test_an_answer_that_only_the_browser_took_has_its_stimuli(tmp_path):
    run = answer(Run.begin("strategy", "a", "test", tmp_path), 59)
    text = run.text + as_lines(run.columns, [run.open_row | {"response": "left"}])
    (record,) = parse_records("a.csv", text.encode())
    assert len(outcome_of(record).fit.choices) == 60


def test_a_resumed_run_shows_each_pair_once(tmp_path):
    first = answer(Run.begin("strategy", "a", "test", tmp_path), 20)
    (record,) = parse_records("a.csv", first.path.read_bytes())
    assert pd.read_csv(io.StringIO(answer(Run.resume(record, tmp_path), 40).text)).left.nunique() == 60


def test_version_1_wire_files_are_fitted():
    roster = wb.read_class(Path(__file__).parents[1] / "data/trials-v1")
    runs = [each for each in roster.outcomes if each.record.task == "wires"]
    assert len(roster.strategies()) == len(runs) > 0
    assert all(len(each.fit.choices) == len(each.record.tests) for each in runs if each.record.tests)


def test_a_damaged_stimulus_costs_only_its_own_verdict(tmp_path):
    paths = [simulated_run(tmp_path, name, 0, FLAT, task="strategy") for name in "ab"]
    table = pd.read_csv(paths[0], dtype=str)
    table.loc[3, "left"] = "[[1,2"
    table.to_csv(paths[0], index=False)
    found = wb.read_class(paths).strategies()
    assert found.verdict.tolist() == ["undecided", "2D"]
    assert "'left' and 'right'" in found.reason[0]


def test_a_flat_kind_is_refused():
    with pytest.raises(ValueError, match="flat"):
        Run.begin("strategy", "a", "test", None, kind="v-shaped")
