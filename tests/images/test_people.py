"""Simulated people, through an exported study and through our own experiment."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from scipy.spatial.transform import Rotation

import workbench as wb
from workbench.experiments.reading import outcome_of, parse_records
from workbench.experiments.runs import Run
from workbench.images.stimuli import Stimuli, Told
from workbench.labs import ClassResults
from workbench.simulation.fitting.inquiry import Inquiry, inquiry_of

TASK = wb.ImageTask(wb.letters("KOST", size=32), shifts=1, noise_sd=0.1)
VIEWER = wb.NoisyViewer(equivalent_sd=0.05, sampling_efficiency=0.25)
EFFICIENCY = 0.25 / (1 + 0.5**2)


def sit(conditions, seed=0, observer=VIEWER, task=TASK):
    """She sees only the files, and is told each contrast."""
    table = pd.read_csv(conditions)
    images = np.array([Image.open(conditions.parent / name) for name in table.imageFile]) / 127.5 - 1
    stimuli = Stimuli.of(images, Told(table.signalContrast.to_numpy(), np.full(len(table), -1)))
    keys = table.groupby("classNumber").corrAns.first().to_numpy()
    pressed = keys[observer.begin_run(task, np.random.default_rng(seed))(stimuli).argmax(axis=1)]
    return table.assign(**{"key_resp.keys": pressed, "trials.key_resp.keys": pressed, "participant": "simulated"})


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return wb.export_study(TASK, tmp_path_factory.mktemp("study"), trials=700)


def test_an_efficiency_is_recovered_through_export_and_import(study, tmp_path):
    found = []
    for seed in range(8):
        sit(study, seed).sample(frac=1, random_state=seed).to_csv(tmp_path / "her.csv", encoding="utf-8-sig")
        found.append(wb.read_answers(study.parent, tmp_path / "her.csv").efficiency())
    assert np.exp(np.mean(np.log(found))) == pytest.approx(EFFICIENCY, rel=0.12)
    assert sum(each.interval[0] < EFFICIENCY < each.interval[1] for each in found) >= 7


def test_the_answers_go_on_to_a_fit_and_a_classification_image(study, tmp_path):
    sit(study).to_csv(tmp_path / "her.csv")
    answers = wb.read_answers(study.parent, tmp_path)
    first = np.array(Image.open(study.parent / pd.read_csv(study).imageFile[0])) / 127.5 - 1
    np.testing.assert_allclose(answers.stimuli[0], first, atol=1e-5)
    fit = wb.fit_observers(answers.task, answers.stimuli, answers.choices)
    assert fit.best == "Ideal"
    low, high = np.round(fit.internal_sd.interval, 6)
    assert low <= round(0.1 * np.sqrt(1 / EFFICIENCY - 1), 6) <= high < 1.5 * low
    assert answers.classification_image().correlations.mean() > 0.05
    assert answers.confusion().counts.sum() == 700
    assert "simulated: " in str(answers)
    assert answers.plot().layout.title.text.startswith("<b>Weibull fit to 700")


def test_files_as_they_are_saved(study, tmp_path):
    table = sit(study).head(60).drop(columns="trials.key_resp.keys")
    expected = table["key_resp.keys"].map("kost".index).tolist()
    instructions = pd.DataFrame({"start.keys": ["space"]})
    ways = {
        "semicolons.csv": lambda path: table.rename(columns=str.upper).to_csv(path, sep=";", decimal=","),
        "instructions.csv": lambda path: pd.concat([instructions, table]).to_csv(path),
        "windows.csv": lambda path: table.assign(
            imageFile="C:\\study\\" + table.imageFile.str.replace("/", "\\")
        ).to_csv(path),
        "lists.csv": lambda path: table.assign(**{"key_resp.keys": "['" + table["key_resp.keys"] + "']"}).to_csv(path),
        "names.xlsx": lambda path: (
            table[["imageFile"]].assign(Response=table["key_resp.keys"].str.upper()).to_excel(path, startrow=2)
        ),
    }
    for name, write in ways.items():
        write(tmp_path / name)
        assert wb.read_answers(study.parent, tmp_path / name).choices.tolist() == expected
    table.loc[3, "key_resp.keys"] = "None"
    table.to_csv(tmp_path / "late.csv")
    assert wb.read_answers(study.parent, tmp_path / "late.csv").unanswered == 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda t: t.assign(imageFile="images/s000000-0001.png"), "line 2 has the image.*not of the study"),
        (lambda t: t.assign(**{"key_resp.keys": "q"}), "line 2 has 'q'.*keys are k, o, s, t"),
        (lambda t: t.assign(**{"rating.keys": "k"}), "could be her answers"),
        (lambda t: t.drop(columns="imageFile"), "no column 'imageFile'"),
        (lambda t: t.assign(participant=np.arange(len(t)) % 2), "several people"),
    ],
)
def test_bad_answers(study, tmp_path, change, words):
    change(sit(study)).to_csv(tmp_path / "her.csv")
    with pytest.raises(ValueError, match=words):
        wb.read_answers(study.parent, tmp_path / "her.csv")


def test_a_study_keeps_its_own_spectrum_and_encoding(tmp_path):
    task = wb.ImageTask(wb.letters("XO", size=16), lambda f: 1 / (1 + f), priors=[2, 1], noise_sd=0.1)
    conditions = wb.export_study(task, tmp_path / "a", [0.2], 40, encoding="srgb")
    again = wb.export_study(task, tmp_path / "b", [0.2], 40, encoding="srgb")
    assert conditions.read_text() == again.read_text()
    table = pd.read_csv(conditions)
    table.assign(response=table.corrAns).to_csv(tmp_path / "her.csv")
    answers = wb.read_answers(tmp_path / "a", tmp_path / "her.csv")
    np.testing.assert_allclose(answers.task.power, task.power)
    assert (answers.task.priors, (answers.choices == answers.shown).all()) == (task.priors, True)
    assert np.std(answers._noise) == pytest.approx(1, abs=0.05)
    with pytest.raises(ValueError, match="nothing is overwritten"):
        wb.export_study(task, tmp_path / "a", [0.2])


def test_answers_in_another_spectrum_are_not_taken_for_a_studys(tmp_path):
    for name, spectrum in {"falling": lambda f: 1 / (1 + f), "rising": lambda f: 1 + f}.items():
        task = wb.ImageTask(wb.letters("XO", size=16), spectrum, noise_sd=0.1)
        table = pd.read_csv(wb.export_study(task, tmp_path / name, [0.2], 4))
        table.assign(response=table.corrAns).to_csv(tmp_path / f"{name}.csv")
    with pytest.raises(ValueError, match="not of the study"):
        wb.read_answers(tmp_path / "falling", tmp_path / "rising.csv")


def test_a_study_from_numpys_numbers_in_her_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    task = wb.ImageTask(wb.letters("XO", size=16), np.int64(0), noise_sd=0.1)
    conditions = wb.export_study(task, "~/study", [0.2], 4, seed=np.int64(1))
    assert conditions.parent == tmp_path / "home" / "study"
    table = pd.read_csv(conditions)
    table.assign(response=table.corrAns).to_csv("her.csv")
    assert "white noise" in repr(wb.read_answers("~/study", "her.csv").task)
    with pytest.raises(ValueError, match="Give the folder that export_study wrote"):
        wb.read_answers(conditions, "her.csv")


def test_what_would_clip_is_refused_with_the_contrast_that_fits(tmp_path):
    with pytest.raises(ValueError, match=r"0\.9 would clip.*up to 0\.7 fits"):
        wb.export_study(wb.ImageTask({"a": np.eye(8), "b": -np.eye(8)}, noise_sd=0.1), tmp_path / "x", [0.1, 0.9])
    with pytest.raises(ValueError, match=r"would clip: in this noise, 0\.1\d* fits\. Lower the noise σ to"):
        Run.begin(wb.ImageTask(wb.letters("XO", size=16), noise_sd=0.3), "a", "b", None)
    assert not list(tmp_path.iterdir())


def efficiency_of(record):
    (read,) = parse_records("x.csv", record.encode())
    return outcome_of(read).efficiency("Ideal observer", "noise")


def simulated(task, observer, seed, folder=None, trials=None):
    run = Run.begin(task, f"model {seed}", "test", folder, trials, seed=seed)
    run.simulate(observer)
    return run


@pytest.mark.slow
@pytest.mark.parametrize("task", [TASK, wb.ImageTask({"yes": wb.gabor(32, 4), "no": np.zeros((32, 32))}, noise_sd=0.1)])
def test_a_runs_interval_covers_her_efficiency(task):
    found = [efficiency_of(simulated(task, VIEWER, seed).text) for seed in range(100)]
    assert np.mean([each.interval[0] < EFFICIENCY < each.interval[1] for each in found]) >= 0.9
    assert np.exp(np.mean(np.log(found))) == pytest.approx(EFFICIENCY, rel=0.12)


def test_a_file_gives_its_result_without_the_images_and_its_stimuli_with_them(tmp_path):
    def task():
        return wb.ImageTask(dict(zip(["=A1", 'é, "b"', 'É, "B"'], wb.letters("XOT", size=32).values(), strict=True)))

    class Watcher:
        seen = ()

        def score(self, task, stimuli):
            self.seen += (np.array(stimuli[0]),)
            return wb.Template(2).score(task, stimuli)

    watcher = Watcher()
    runs = [simulated(task(), watcher, seed, tmp_path) for seed in range(2)]
    paths, first = [run.path for run in runs], efficiency_of(runs[0].text)
    del runs
    roster = wb.read_class(tmp_path)
    assert (roster.problems, roster.flags()) == ((), ["", ""])
    assert first.value in roster.table().efficiency.tolist()
    answers = wb.read_answers(task(), paths[0])
    np.testing.assert_allclose(answers.stimuli, watcher.seen[8:98], atol=1e-6)
    with pytest.raises(ValueError, match="not a run on this task"):
        wb.read_answers(TASK, paths[0])
    lab = ClassResults(tmp_path)
    for tab in lab.tabs:
        lab.tab = tab
        assert (lab.wait(60), lab.error) == (True, "")
    lab.close()


def test_a_run_goes_on_only_with_its_own_images(tmp_path):
    task = wb.ImageTask(wb.letters("MW", size=32))
    run = Run.begin(task, "a", "b", tmp_path)
    while len(run.rows) < 10:
        run.respond("class 1")
    (record,) = parse_records("x.csv", run.text.encode())
    while run.open_row is None:
        run.respond("continue")
    np.testing.assert_array_equal(Run.resume(record, tmp_path).screen().images, run.screen().images)
    (other,) = parse_records("x.csv", run.text.replace(record.rows[0]["stimuli"], "s0").encode())
    with pytest.raises(ValueError, match="on other images"):
        Run.resume(other, tmp_path)


def test_any_wire_task_can_be_run_and_read_back(tmp_path):
    task = wb.WireTask(wb.Wire.random(seed=3, n_vertices=9), 0.6, Rotation.random(4, rng=0))
    run = simulated(task, wb.SimulatedPerson(wb.Ideal2D2D(), 0.3), 0, tmp_path, 20)
    (outcome,) = wb.read_class(run.path).outcomes
    np.testing.assert_allclose(outcome.procedure.task.templates, task.templates, atol=1e-8)
    pages = outcome.procedure.introduction()
    assert "from 4 sides" in pages[0].text
    assert all(
        np.ptp(np.r_[image[0], image[-1], image[:, 0], image[:, -1]]) == 0 for page in pages for image in page.images
    )


def test_what_was_stored_by_the_first_release_with_images_still_opens():
    """A simulated person's study and run, on two small Gabors."""
    folder = Path(__file__).parents[1] / "data" / "images-v1"
    answers = wb.read_answers(folder / "study", folder / "simulated-answers.csv")
    assert (answers.task.classes, answers.task.shifts, answers.choices.tolist()) == (["left", "right"], 1, [0, 1] * 3)
    assert np.std(answers._noise) == pytest.approx(1, abs=0.15)
    (outcome,) = wb.read_class(folder / "simulated-run.csv").outcomes
    assert outcome.efficiency("Ideal observer", "noise").value == pytest.approx(0.1471, rel=1e-4)
    again = wb.read_answers(answers.task, folder / "simulated-run.csv")
    assert (wb.Template(1).score(again.task, again.stimuli).argmax(axis=1) == again.choices).all()


def test_the_chances_by_which_trials_are_chosen_are_those_of_noise_on_the_pixels():
    task = wb.ImageTask(wb.letters("XOT", size=16), "pink", shifts=1)
    inquiry = inquiry_of(task)
    stimuli = np.asarray(task.trials(30, 16, np.random.default_rng(0))[0], float)
    arguments = np.array([inquiry.usual_sd]), inquiry.candidates(None), stimuli, 0
    quick, on_pixels = inquiry.chances_at(*arguments).values, Inquiry.chances_at(inquiry, *arguments).values
    # A chance from 256 draws has a standard error of at most 0.031.
    assert np.sqrt(np.mean((quick - on_pixels) ** 2)) < 0.04 < on_pixels.std()
