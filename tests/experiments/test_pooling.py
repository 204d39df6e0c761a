from dataclasses import replace

import numpy as np
import pytest
from run_tools import answer, simulated_run
from scipy import stats

import workbench as wb
from workbench.complexity.design import Design
from workbench.complexity.experiment import IDEAL, NAMES, solids
from workbench.complexity.settings import Settings
from workbench.course import class_task
from workbench.experiments.pooling import pooled
from workbench.experiments.reading import outcome_of
from workbench.experiments.runs import Run
from workbench.psychophysics.power import power
from workbench.wires.best import best_2d
from workbench.wires.planning import Plan, simulated_class
from workbench.wires.studies import PAPER_AFFINE


def outcomes_of(person, count):
    return [outcome_of(Run.begin("wires", "a", "test", None, seed=seed).simulate(person)) for seed in range(count)]


@pytest.mark.slow
@pytest.mark.parametrize("person", [wb.SimulatedPerson(), wb.SimulatedPerson(wb.Ideal2D2D(), 0.7)])
def test_people_of_known_efficiency_are_recovered(person):
    outcomes = outcomes_of(person, 80)
    found, task = pooled(outcomes, PAPER_AFFINE), outcomes[0].procedure.task
    for views in ("learned", "novel"):
        true = wb.efficiency(*(wb.threshold(task, each, views, 150_000) for each in (wb.AffineIdeal(), person))).value
        assert np.mean([each.interval[0] < true < each.interval[1] for each in found.each[views]]) >= 0.9
        assert found.mean[views].interval[0] < true < found.mean[views].interval[1]


RULED_OUT = "none of the 2D observers"


def test_a_2d_class_shows_the_papers_effect_and_is_not_told_that_it_is_3d():
    found = pooled(simulated_class().outcomes, PAPER_AFFINE)
    assert found.gain.p < 1e-4
    assert RULED_OUT not in str(found)
    assert found.mean["novel"].value / found.best_2d == pytest.approx(found.against_best_2d.value)


@pytest.mark.parametrize(
    "strategy",
    [
        wb.SimulatedPerson(wb.Ideal2D2D()),
        wb.SimulatedPerson(wb.NoMemory()),
        wb.Ideal2D2D(sigma=1),
        wb.AffineIdeal(0.1, 20, sigma=1),
        wb.GRBF(),
        wb.Learning2D2D(sigma=0.8),
        wb.Learning(wb.AffineIdeal(0.05, 40, sigma=1.2)),
    ],
    ids=repr,
)
def test_no_2d_class_is_said_to_beat_2d_observers(strategy):
    outcomes = outcomes_of(strategy, 30)
    assert RULED_OUT not in str(pooled(outcomes, PAPER_AFFINE))
    assert sum(RULED_OUT in each.sentence() for each in outcomes) <= 1


def test_a_precise_3d_class_is():
    assert RULED_OUT in str(pooled(outcomes_of(wb.Ideal3D2D(), 20), PAPER_AFFINE))


@pytest.mark.parametrize("views", ["learned", "novel"])
def test_no_other_2d_model_clearly_beats_the_best_tried(views):
    task = class_task("another wire")
    best = wb.threshold(task, best_2d([task], views), views, 12_000, seed=5)
    others = [wb.Ideal2D2D(), wb.Learning2D2D(), wb.GRBF(), wb.NearestView(), wb.AffineIdeal(0.15, 80, 0.8)]
    for observer in others:
        assert wb.threshold(task, observer, views, 12_000, seed=5).interval[1] > best.interval[0]


@pytest.mark.slow
def test_naming_efficiency_is_the_ratio_of_snrs():
    """An ideal observer with ten times the noise variance is 10% efficient, less the cost of storing few views."""
    design, rng = Design(solids(), Settings(seed=9)), np.random.default_rng(0)
    templates = np.array(
        [design.settings.camera.images(solids().surfaces[i], design.views(i, 0, 1024)) for i in range(3)]
    )
    templates = templates.reshape(3, 1024, -1) / np.float32(255)
    energies, outcomes = (templates**2).sum(axis=2), []

    def choose(run):
        encoded, contrast = run.screen().images[0].ravel() / 255, run.open_row["level"]
        seen = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92) - 0.35
        seen = (seen + 0.3 * rng.standard_normal(seen.shape)).astype(np.float32)
        logs = (contrast * (templates @ seen) - contrast**2 * energies / 2) / 0.1
        return NAMES[np.logaddexp.reduce(logs, axis=1).argmax()]

    for seed in range(15):
        outcomes.append(outcome_of(answer(Run.begin("naming", "a", "c", None, seed=seed), 99, choose).record))
    result = wb.view_complexity(wb.object_set("geometric"), 4096, test_sets=8, progress=False)
    expected = 0.1 * result.curve()[-1] / result.curve(known=False)[result.sizes.index(1024)]
    assert pooled(outcomes, IDEAL).mean["noise"].value == pytest.approx(expected, rel=0.25)


def test_flags_and_bad_files(tmp_path):
    good = simulated_run(tmp_path, "good", 0)
    (tmp_path / "zz-copy.csv").write_text("".join(good.read_text().splitlines(True)[:50]))
    simulated_run(tmp_path, "guesser", 1, wb.SimulatedPerson(lapse_rate=1))
    answer(Run.begin("wires", "quitter", "test", tmp_path), 30)
    (tmp_path / "foreign.csv").write_text("level,correct\n1,1\n")
    (tmp_path / "edited.csv").write_text(good.read_text().replace(",wire,", ",vertices,"))
    (tmp_path / "zero.csv").write_text(good.read_text().replace(f",{wb.read_trials(good).level[5]},", ",0,"))
    roster = wb.read_class(tmp_path)
    assert roster.labels() == ["good", "guesser [chance-level]", "quitter [unfinished]", "good [duplicate]"]
    assert [problem.split(":")[0] for problem in roster.problems] == ["edited.csv", "foreign.csv", "zero.csv"]
    assert "column 'wire' is missing" in roster.problems[0]
    assert "column 'level' has 0" in roster.problems[2]
    assert set(roster.table().query("included").pseudonym) == {"good"}


def test_other_classes_and_shared_pseudonyms(tmp_path):
    for seed, (name, code) in enumerate([("dan", "Psy 1"), ("Dan", "psy1"), ("eve", "psy1"), ("kim", "demo")]):
        simulated_run(tmp_path, name, seed, class_code=code)
    simulated_run(tmp_path, "eve", 9, class_code="psy1")
    roster = wb.read_class(tmp_path)
    assert sorted(roster.labels()) == ["Dan", "dan", "eve", "eve [same pseudonym]", "kim [other class: demo]"]
    assert set(roster.table().query("included").class_code) == {"Psy 1", "psy1"}


def test_power_is_the_rejection_rate(rng):
    for students in (8, 30):
        rejected = stats.ttest_1samp(rng.normal(np.log(1.5), 0.7, (students, 20_000)), 0).pvalue < 0.05
        assert power(students, 1.5, 0.7) == pytest.approx(rejected.mean(), abs=0.012)


def test_the_shadow_contrasts():
    def choose(run):
        return "yes" if "above" in run.open_row["condition"] else "no"

    outcomes = [outcome_of(answer(Run.begin("shadows", "a", "c", None), 12, choose).record) for _ in range(9)]
    assert outcomes[0].yes == {"extended above": 1, "extended below": 0, "point above": 1, "point below": 0}
    source, light = pooled(outcomes).contrasts.values()
    assert (source, light.z) == (None, pytest.approx(3))


def test_a_large_class_does_not_make_the_models_simulation_error_a_finding(monkeypatch, rng):
    """Everyone's efficiency is truly the same on both kinds of view, and the model's thresholds are 7% off."""
    outcome = simulated_class(2).outcomes[0]
    findings = []
    for _ in range(100):
        errors = np.exp(rng.normal(0, 0.07, 2))
        model = {
            name: wb.Estimate(at, (at / 1.147, at * 1.147)) for name, at in zip(outcome.tracks, errors, strict=True)
        }
        monkeypatch.setattr(type(outcome.procedure), "model", lambda self, observer, model=model: model)
        students = [
            replace(
                outcome,
                tracks={
                    name: replace(track, posterior=wb.Estimate.exact(np.log10(rng.lognormal(0, 0.3))))
                    for name, track in outcome.tracks.items()
                },
            )
            for _ in range(60)
        ]
        findings.append(pooled(students, "3D/2D ideal").gain.p < 0.05)
    assert np.mean(findings) <= 0.1


def test_a_run_that_lacks_a_condition_does_not_spoil_the_plan():
    outcomes = outcomes_of(wb.SimulatedPerson(), 5)
    quitter = outcome_of(answer(Run.begin("wires", "a", "test", None), 11).record)
    assert Plan.of([*outcomes, quitter], 2) == Plan.of(outcomes, 2)
