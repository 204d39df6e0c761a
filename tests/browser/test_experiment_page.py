import json

import numpy as np
import pandas as pd
from experiment_driver import play, start
from playwright.sync_api import expect
from run_tools import simulated_run
from scipy.spatial.distance import cdist

import workbench as wb

CELLS = "jupyterapp.shell.currentWidget.content.model.toJSON().cells.map((cell) => [cell.cell_type, cell.source])"


def experiment(notebook, folder, arguments=""):
    cell = f"from workbench.labs import Experiment\nlab = Experiment({arguments}folder={str(folder)!r})\nlab"
    return notebook(cell, "1 + 1", ready=".wb-screen form")


def test_a_whole_run_with_the_keyboard(notebook, tmp_path):
    nb = experiment(notebook, tmp_path, "seed=3, ")
    cells, seen, keys = nb.page.evaluate(CELLS), [], []
    start(nb, "<b>x</b>")

    def choose():
        images = [nb.pixels(canvas) for canvas in nb.lab.locator(".wb-pictures canvas").all()]
        seen.append([np.argwhere(image > 32) for image in images])
        keys.append(("f", "ArrowRight")[int(len(seen[-1][0]) > len(seen[-1][1]))])
        if len(seen) == 30:
            for key in "ddamz":
                nb.page.keyboard.press(key)
            view = nb.python("lab._screen.view")
            assert [cell for name, cell in view["open_row"] if name in ("answer", "correct", "left", "right")] == [
                ""
            ] * 4
            nb.page.keyboard.press("Escape")
            expect(nb.lab.locator(".wb-pictures canvas")).to_have_count(0)
            expect(nb.lab.locator(".wb-screen")).to_have_attribute("data-state", "paused")
            nb.page.keyboard.press("Space")
            expect(nb.lab.locator(".wb-screen")).to_have_attribute("data-state", "trial")
        return keys[-1]

    play(nb, 130, choose)
    expect(nb.lab.locator(".wb-sentence")).to_contain_text("threshold", timeout=60_000)
    expect(nb.lab.locator(".wb-plot").first).to_contain_text("The staircases of this run")
    assert nb.page.evaluate(CELLS) == cells

    (path,) = tmp_path.glob("*.csv")
    rows = pd.read_csv(path)
    assert nb.download("Download trials").read_bytes() == path.read_bytes()
    assert rows.response.tolist() == ["left" if key == "f" else "right" for key in keys]
    assert (rows.correct == (rows.response == rows.answer)).all()
    assert rows.rt_ms.between(0, 10_000).all()
    assert (rows.onset_ms.diff()[1:] > 250).all()
    for row, pictures in zip(rows.itertuples(), seen, strict=True):
        pair = np.array([json.loads(row.left), json.loads(row.right)])[..., :2]
        for image, lit in zip(pair, pictures, strict=True):
            drawn = (lit[:, ::-1] + 0.5 - 210) * [1, -1] * 16 / 210
            along = np.concatenate(np.linspace(image[:-1], image[1:], 50))
            distances = cdist(drawn[::3], along)
            assert distances.min(axis=1).max() < 0.7
            assert distances.min(axis=0)[np.abs(along).max(axis=1) < 16].max() < 0.3


def test_no_trial_is_lost_when_the_kernel_and_its_files_go(notebook, tmp_path):
    nb = experiment(notebook, tmp_path / "gone")
    start(nb, "=1+1")
    play(nb, 10 + 19, lambda: "j")
    expect(nb.lab.locator(".wb-screen")).to_have_attribute("data-state", "trial")
    nb.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    nb.lab.locator(".wb-screen h2").click()
    play(nb, 1, lambda: "f")
    expect(nb.lab.get_by_text("Python is not answering")).to_be_visible(timeout=15_000)
    saved = nb.download("Download trials")
    (record,) = (outcome.record for outcome in wb.read_class([saved]).outcomes)
    assert [row["correct"] is not None for row in record.tests] == [True] * 20
    assert record.pseudonym == "=1+1"

    next((tmp_path / "gone").glob("*.csv")).unlink()
    nb.command("docmanager:save")
    nb.page.reload()
    nb.wait_for_kernel()
    nb.run_all()
    nb.lab.get_by_role("button", name="Continue", exact=True).click()
    nb.lab.get_by_role("button", name="Yes, I am =1+1").click()
    play(nb, 2, lambda: "j")
    expect(nb.lab.locator(".wb-screen-top")).to_contain_text("22 of 120")
    assert wb.read_trials(tmp_path / "gone").response.tolist() == ["right"] * 19 + ["left", "right", "right"]
    nb.errors.clear()  # The widgets of the old kernel complain that it is gone.


def test_naming_by_tapping_and_shadows(notebook, tmp_path):
    nb = experiment(notebook, tmp_path, "'naming', trials=4, ")
    start(nb, "a")
    play(nb, 12, lambda: "2")
    expect(nb.lab.locator(".wb-screen")).to_have_attribute("data-state", "trial")
    nb.lab.get_by_role("button", name="Cylinder").click()
    expect(nb.lab.locator(".wb-screen")).to_have_attribute("data-state", "end")
    assert wb.read_trials(tmp_path).response.tolist() == ["cone"] * 3 + ["cylinder"]

    nb = experiment(notebook, tmp_path, "'shadows', trials=4, ")
    start(nb, "a")
    nb.page.keyboard.press("Space")
    nb.page.wait_for_function("document.querySelector('.wb-pictures canvas')?.dataset.frame > 30")
    play(nb, 4, lambda: "f")
    expect(nb.lab.locator(".wb-sentence")).to_contain_text("100% with point light from below")


def test_uploading_a_class(notebook, tmp_path):
    files = [simulated_run(tmp_path, f"<i>{seed}</i>", seed) for seed in range(4)]
    (tmp_path / "bad.csv").touch()
    nb = notebook("from workbench.labs import ClassResults\nlab = ClassResults(tab='By person')\nlab")
    nb.lab.locator("input[type=file]").set_input_files([*files, tmp_path / "bad.csv"])
    expect(nb.lab.locator(".wb-error")).to_contain_text("bad.csv", timeout=30_000)
    expect(nb.lab.locator(".wb-sentence")).to_contain_text("4 simulated students", timeout=30_000)
    expect(nb.lab.locator(".wb-sentence")).to_be_visible()
    nb.press("Dismiss")
    expect(nb.lab.locator(".wb-error")).to_be_hidden()
    nb.lab.get_by_label("<i>2</i>").click()
    nb.settle()
    assert len(nb.plotted()[1]["y"]) == 3
    assert pd.read_csv(nb.download("CSV")).query("not included").pseudonym.unique().tolist() == ["<i>2</i>"]
