import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from jupyter_driver import CHROMIUM_FLAGS, find_chromium
from PIL import Image
from playwright.sync_api import expect
from scipy.spatial.distance import cdist

import workbench as wb

CELL = "from workbench.labs import ObserverLab\nlab = ObserverLab()\nlab"
SCRIPT = "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()): exec(lab.code())"


def scores(nb):
    return [float(each.get_attribute("title")) for each in nb.lab.locator(".wb-score").all()]


def drawn_points(nb, bay):
    """The stage's pixels in a bay that belong to its wire, in cm from the bay's centre."""
    pixels = np.asarray(Image.open(io.BytesIO(nb.lab.locator(".wb-grip-surface").screenshot())).convert("RGB"), int)
    height, width = pixels.shape[0], pixels.shape[1] / 3
    r, g, b = np.moveaxis(pixels[: height - 20], -1, 0)
    rows, columns = np.nonzero([(r > 80) & (abs(r - g) < 12), g > b + 8, r > b + 30][bay])
    scale = nb.python("lab._stage._grip.extent") / (min(width, height) / 2)
    points = np.c_[columns + 0.5 - (bay + 0.5) * width, height / 2 - rows - 0.5]
    return scale * points[np.abs(points[:, 0]) < width / 2]


def assert_stage_shows_what_is_scored(nb):
    vertices, view, stimuli = (np.array(each) for each in nb.python("[wire.vertices, lab.view, stimuli]", SCRIPT))
    images = np.array([vertices @ view.T, *stimuli])[..., :2]
    for bay, image in enumerate(images):
        along = np.concatenate(np.linspace(image[:-1], image[1:], 40))
        distances = cdist(drawn_points(nb, bay), along)
        assert distances.min(axis=1).max() < 0.75  # A ball's radius and a pixel or two.
        assert distances.min(axis=0).max() < 0.3
    observer = wb.AffineIdeal(*nb.python("[lab.gamma, lab.m, lab.sigma]"))
    task = wb.WireTask(wb.Wire(vertices), nb.python("lab.target_sd"))
    assert scores(nb) == pytest.approx(observer.score(task, images[1:]), abs=1e-3)


def test_dragging_keys_and_vertices(notebook):
    nb = notebook(file=Path(wb.__file__).parents[1] / "notebooks/03-wires.ipynb")
    nb.python("0", "lab.reset()")
    nb.settle()
    box = nb.lab.bounding_box()
    assert box["height"] <= 520
    assert nb.lab.locator(".wb-controls").evaluate("(el) => el.scrollHeight <= el.clientHeight")
    assert_stage_shows_what_is_scored(nb)
    staircases = nb.plotted()

    stage = nb.lab.locator(".wb-grip-surface").bounding_box()
    x, y = stage["x"] + stage["width"] / 2, stage["y"] + stage["height"] / 2
    nb.page.mouse.move(x, y)
    nb.page.mouse.down()
    during = {tuple(scores(nb))}
    for step in range(1, 5):
        nb.page.mouse.move(x + 9 * step, y - 6 * step)
        nb.settle()
        during.add(tuple(scores(nb)))
    nb.page.mouse.up()
    assert len(during) == 5
    assert_stage_shows_what_is_scored(nb)
    assert nb.plotted() == staircases

    before = np.array(nb.python("lab.view"))
    for key in ["Shift+ArrowLeft"] * 18:
        nb.page.keyboard.press(key)
    nb.settle()
    np.testing.assert_allclose(nb.python("lab.view") @ before.T, [[0, -1, 0], [1, 0, 0], [0, 0, 1]], atol=1e-6)
    nb.page.keyboard.press("ArrowDown")
    nb.drag((x + 75, y + 20), (x + 75, y - 20))
    nb.settle()
    assert_stage_shows_what_is_scored(nb)

    unit = min(stage["width"] / 3, stage["height"]) / 2 / nb.python("lab._stage._grip.extent")
    position = "(lab.wire.vertices @ np.transpose(lab.view))[2]"
    start = np.array(nb.python(position, "import numpy as np"))
    grip = np.array([x - stage["width"] / 3, y]) + unit * start[:2] * [1, -1]
    nb.drag(grip, grip + unit * np.array([2, -1]))
    nb.settle()
    np.testing.assert_allclose(nb.python(position), start + np.array([2, 1, 0]), atol=0.15)
    assert_stage_shows_what_is_scored(nb)
    assert nb.plotted() != staircases


def test_sliders_tabs_replay_and_toolbar(notebook):
    nb = notebook(CELL)
    assert nb.python("[lab.gamma, lab.sigma, lab.target_sd]") == [0.05, None, 0.254]
    for label, name, share in [
        ("Prior width", "gamma", 0.25),
        ("copies", "m", 0.3),
        ("Assumed noise", "sigma", 0.3),
        ("Target noise", "target_sd", 0.4),
        ("Distractor noise", "distractor_sd", 0.75),
    ]:
        plotted, before = nb.plotted(), scores(nb)
        nb.drag_slider(label, share)
        assert nb.python(f"lab.{name}") == float(nb.slider(label).get_attribute("aria-valuetext"))
        assert scores(nb) != before
        assert (nb.plotted() == plotted) == (name == "distractor_sd")
    assert_stage_shows_what_is_scored(nb)
    run = wb.staircase(
        wb.WireTask(wb.Wire(nb.python("lab.wire.vertices")), nb.python("lab.target_sd")),
        wb.AffineIdeal(*nb.python("[lab.gamma, lab.m, lab.sigma]")),
        "learned",
        seed=1,
    )
    assert nb.plotted()[2]["y"] == pytest.approx(run.trials.query("correct").distractor_sd.tolist(), rel=1e-4)

    nb.drag_slider("Target noise", 1)
    nb.drag_slider("Distractor noise", -0.1)
    assert nb.python("[lab.target_sd, lab.distractor_sd, lab.error]") == [3, 3.15, ""]
    for text, gamma, error in [("2,5", 2.5, ""), ("-1", 2.5, "“Prior width γ” must be at least 0")]:
        nb.lab.get_by_role("textbox", name="Prior width").fill(text)
        nb.page.keyboard.press("Enter")
        nb.settle()
        assert nb.python("lab.gamma") == gamma
        expect(nb.lab.get_by_role("textbox", name="Prior width")).to_have_value("2.5")
        expect(nb.lab.locator(".wb-error")).to_contain_text(error)
    nb.press("Reset")
    nb.lab.get_by_label("Presets").select_option(label="The paper's choice: γ = 2.54, m = 1")
    nb.settle()
    assert nb.slider("Prior width").get_attribute("aria-valuetext") == "2.54"
    expect(nb.lab.locator(".wb-sentence")).to_contain_text("on novel ones")

    nb.python("0", "lab.trial = 120")
    nb.settle()
    nb.lab.get_by_role("button", name="Play").click()
    nb.page.wait_for_function("[3, 4, 5].includes(+document.querySelector('[aria-label=Trial][type=range]').value)")
    nb.press("Pause")
    assert sum(len(trace["x"]) for trace in nb.plotted()[6:8]) == nb.python("lab.trial") >= 3
    assert_stage_shows_what_is_scored(nb)

    nb.choose_tab("This trial")
    targets = next(trace for trace in nb.plotted() if "customdata" in trace)
    nb.click_plot(targets["x"][7], targets["y"][7])
    assert nb.python("lab.view == lab.learned_views[7]")
    (weight,) = pd.read_csv(nb.download("CSV")).query("template == 8").target_weight
    assert weight > 0.3  # An affine observer shares it with the view from behind.
    expect(nb.lab.locator(".wb-plot:visible")).to_contain_text(f"{weight:.0%}")
    nb.choose_tab("View map")
    nb.click_plot(30, -30)
    assert [nb.plotted()[-1][axis][0] for axis in "xy"] == pytest.approx([30, -30])
    assert_stage_shows_what_is_scored(nb)

    nb.choose_tab("Curves")
    nb.press("+ Compare")
    assert len(scores(nb)) == 4
    assert set(pd.read_csv(nb.download("CSV")).observer) == {"Affine ideal", "3D/2D ideal"}
    assert "Psychometric curves" in nb.download("SVG").read_text(encoding="utf-8")
    nb.press("Code")
    assert "wb.Ideal3D2D()" in nb.lab.get_by_label("Python code").input_value()
    assert nb.lab.get_by_label("Python code").bounding_box()["height"] > 300
    nb.press("Close")
    nb.press("Full screen")
    assert nb.lab.locator(".wb-plot:visible").count() == 1
    nb.press("Two tabs")
    assert nb.lab.locator(".wb-plot:visible").count() == 2
    nb.press("Stage only")
    assert nb.lab.locator(".wb-stage").bounding_box()["width"] > 1300
    nb.python("0", "lab.observers = lab.observers[:1]")
    nb.settle()
    assert_stage_shows_what_is_scored(nb)


def test_without_webgl_the_stage_still_draws_and_turns(server, notebook):
    browser = server.playwright.chromium.launch(
        executable_path=find_chromium(), args=[*CHROMIUM_FLAGS, "--disable-3d-apis"]
    )
    nb = notebook(CELL, browser=browser)
    assert not nb.page.evaluate("document.createElement('canvas').getContext('webgl')")
    nb.lab.locator(".wb-grip-surface").press("ArrowUp")
    nb.settle()
    assert nb.python("lab.view[1][1]") < 1
    assert_stage_shows_what_is_scored(nb)
    expect(nb.page.get_by_text("javascript error")).to_have_count(0)
    # pythreejs writes this to the console as it fails to start, before the stage takes it off the page.
    assert set(nb.errors) <= {"Cannot read properties of undefined (reading 'context')"}
    nb.errors.clear()


def test_full_screen_fills_the_page_where_the_browser_refuses_it(notebook):
    nb = notebook(CELL)
    nb.page.evaluate("void (Element.prototype.requestFullscreen = () => Promise.reject(new Error('blocked')))")
    nb.press("Full screen")
    assert nb.lab.bounding_box() == {"x": 0, "y": 0, "width": 1366, "height": 768}
    nb.page.keyboard.press("Escape")
    nb.settle()
    assert nb.lab.bounding_box()["height"] <= 520


def test_reloading_rerunning_and_a_dead_kernel(notebook):
    nb = notebook(CELL)
    nb.drag_slider("Prior width", 0.6)
    nb.python("0", "lab.view = lab.learned_views[7]")
    nb.settle()
    plotted = nb.plotted()
    nb.command("docmanager:save")
    nb.page.reload()
    nb.wait_for_kernel()
    nb.show_lab()
    assert nb.plotted() == plotted
    nb.drag_slider("Distractor noise", 0.6)
    assert_stage_shows_what_is_scored(nb)

    census = "[len(ipywidgets.widgets.widget._instances), threading.active_count()]", "import ipywidgets, threading"
    before = nb.python(*census)
    for _ in range(30):
        nb.run_all()
    nb.show_lab()
    assert nb.python(*census) == before
    nb.drag_slider("Distractor noise", 0.7)
    assert_stage_shows_what_is_scored(nb)

    nb.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    nb.lab.get_by_role("tab", name="Curves").click()
    expect(nb.lab.get_by_text("Python is not answering")).to_be_visible(timeout=15_000)
    assert set(nb.errors) <= {"Cannot send"}  # What ipywidgets raises on a closed connection.
    nb.errors.clear()
