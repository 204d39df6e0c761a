"""The architecture page's example adds a task, an observer and an experiment in one file."""

import re
from pathlib import Path

import numpy as np
import pytest
from run_tools import answer
from scipy import stats
from widget_tools import figures

import workbench as wb
from workbench.experiments import procedure
from workbench.experiments.pooling import pooled
from workbench.experiments.reading import outcome_of
from workbench.experiments.run_files import saved_records
from workbench.experiments.runs import Run
from workbench.experiments.screens import Choice
from workbench.labs import ClassResults, Experiment

ROOT = Path(__file__).parents[2]


@pytest.fixture
def example(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(procedure, "_BY_NAME", dict(procedure.procedures()))
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    names = {"__name__": "example"}
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], names)
    yield names
    names["lab"].close()


def person_like(example, internal_sd):
    return wb.SimulatedPerson(example["MatchedFilter"](), internal_sd)


@pytest.mark.slow
def test_the_intervals_of_people_and_of_classes_cover_their_efficiency(example, monkeypatch):
    # One simulation of the model would put the same error in every class, so they get its exact threshold.
    exact = (2 * stats.norm.ppf(0.75) / np.linalg.norm(np.subtract(*example["GABORS"]))) ** 2
    low, high = example["TiltTest"](0, 60).model("Ideal observer")["test"].interval
    assert low < exact < high
    monkeypatch.setattr(example["TiltTest"], "model", lambda self, observer: {"test": wb.Estimate.exact(exact)})
    person = person_like(example, 2)
    # Her noise leaves a fifth of the signal's power, and with 2% of lapses she needs a higher d′ for 75%.
    true = (stats.norm.ppf(0.75) / stats.norm.ppf(0.74 / 0.98)) ** 2 / 5
    runs = [outcome_of(Run.begin("tilt", "a", "c", None, seed=seed).simulate(person)) for seed in range(1200)]
    for size in (1, 10):
        found = [pooled(runs[start : start + size]).mean["test"] for start in range(0, len(runs), size)]
        assert np.mean([each.interval[0] < true < each.interval[1] for each in found]) >= 0.9


def test_its_files_are_read_and_shown(example, tmp_path):
    for seed in range(3):
        Run.begin("tilt", f"s{seed}", "c", tmp_path, seed=seed, source="simulated").simulate(person_like(example, 1))
    assert wb.read_class(tmp_path).table().efficiency.between(0.05, 5).tolist() == [True] * 3
    results = ClassResults(tmp_path)
    for tab in ClassResults.tabs[:2]:
        results.tab = tab
        assert figures(results)[0].data
        assert "efficiency in the tilt task" in results.sentence
    results.close()


def test_a_person_can_stop_and_go_on_and_gets_her_result(example, tmp_path):
    whole = answer(Run.begin("tilt", "a", "c", tmp_path / "whole", seed=1), 99)
    stopped = answer(Run.begin("tilt", "a", "c", tmp_path, seed=1), 20)
    resumed = answer(Run.resume(saved_records(tmp_path, stopped.id)[0], tmp_path), 99)
    assert [row["level"] for row in resumed.rows] == [row["level"] for row in whole.rows]
    assert outcome_of(resumed.record).at_chance

    record = Run.begin("tilt", "b", "c", tmp_path, seed=2).simulate(person_like(example, 1))
    lab = Experiment("tilt", folder=tmp_path)
    lab._act("resume", {"copies": {}, "file": b"", "run": record.run})
    assert lab.wait(120)
    assert "Your efficiency is" in lab._footer.sentence
    assert not any(figure.stale for figure in lab._figures)
    lab.close()


def test_an_experiment_cannot_take_one_of_our_names(example):
    for name, words in [("wires", "Give yours another name"), ("My test", "letters a to z")]:
        with pytest.raises(ValueError, match=words):
            type("Mine", (example["TiltTest"],), {"name": name})


def test_the_package_of_experiments_names_no_task():
    for path in (ROOT / "workbench/experiments").glob("*.py"):
        assert not re.search("wire|shadow|naming", path.read_text(encoding="utf-8"), re.I), path.name


@pytest.mark.parametrize("word", ["none", "null", "timeout"])
def test_a_choice_may_be_a_word_that_other_tools_write_for_no_response(example, tmp_path, word):
    choices = Choice(word, "Nothing", ("f",)), Choice("some", "Something", ("j",))
    type("Seen", (example["TiltTest"],), {"name": "seen", "choices": choices})
    run = Run.begin("seen", "a", "c", tmp_path, trials=8, seed=1)
    while not run.finished:
        run.respond(word)
    [outcome] = wb.read_class(tmp_path).outcomes
    assert [row["response"] for row in outcome.record.tests] == [word] * 8
    assert wb.read_trials(tmp_path).correct.tolist() == [row["answer"] == word for row in outcome.record.tests]
