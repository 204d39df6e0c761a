"""What a user waits for, in JupyterLab and headless Chromium with software graphics."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import costs, duration, memory, row, within
from tests.app_driver import AppPage
from tests.jupyter_driver import jupyter_lab, kernel_processes, workbench_app
from workbench.commands.launch import shipped_notebooks
from workbench.labs.app import PAGES

FIRST = next(path for path in shipped_notebooks() if "wires" in path.name)
BARE = """
import numpy as np
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.frame import Toolbar

def draw(value):
    slider.show(value)
    figure.show({"data": [{"y": np.sin(value * np.arange(120) / 50).tolist()}], "layout": {}})

figure, slider = LiveFigure(), controls.Slider("Prior width", "", 0.01, 100, draw, log=True)
figure.stale = False
draw(0.05)
lab = controls.box("wb-lab", Toolbar("", [], print), slider, figure)
lab.wait = lambda timeout: True
lab
"""
REPAINT = """(el, selector) => { window.repainted = new Promise((done) => {
    const target = [...el.querySelectorAll(selector)].find((each) => each.offsetParent);
    document.addEventListener("keydown", ({timeStamp}) => {
        const finish = () => requestAnimationFrame(() => done((performance.now() - timeStamp) / 1000));
        if (target.once) target.once("plotly_afterplot", finish);
        else new MutationObserver((_, self) => (self.disconnect(), finish())).observe(target, {childList: true});
    }, {once: true, capture: true});
})}"""


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def key_to_repaint(nb, control, selector):
    control.focus()
    times = []
    for _ in range(25):
        nb.lab.evaluate(REPAINT, selector)
        nb.page.keyboard.press("ArrowRight")
        times.append(nb.page.evaluate("window.repainted"))
        nb.page.wait_for_timeout(150)
    return statistics.median(times)


def first_pictures(nb):
    start = time.perf_counter()
    nb.page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    times = []
    for selector in (".wb-stage canvas", ".wb-plot .main-svg"):
        nb.page.locator(selector).first.wait_for(state="attached", timeout=120_000)
        times.append(time.perf_counter() - start)
    return times


def lag_after_drag(nb):
    """How long the plots go on changing after a long, fast drag."""
    nb.lab.evaluate("""(el) => {
        el.querySelector(".wb-plot").on("plotly_afterplot", () => (window.drawnAt = performance.now()));
        el.addEventListener("input", () => (window.movedAt = performance.now()));
    }""")
    box = nb.slider("Prior width").bounding_box()
    nb.drag(*((box["x"] + x, box["y"] + box["height"] / 2) for x in (box["width"] - 9, 9)), steps=200)
    nb.page.wait_for_timeout(2000)
    return nb.page.evaluate("drawnAt - movedAt") / 1000


def observer_lab(open_notebook):
    nb = open_notebook(BARE)
    nb.run_all()
    nb.show_lab()
    bare = key_to_repaint(nb, nb.slider("Prior width"), ".wb-plot")
    row("Key to repaint: one bare live figure", duration(bare))
    nb.close()

    nb = open_notebook(file=FIRST)
    stage, plots = first_pictures(nb)
    within(f"Run All to the plots (the stage: {duration(stage)})", plots, 5)
    nb.show_lab()
    row("Lag of the plots at the end of a 200-step drag", duration(lag_after_drag(nb)))
    grip = nb.lab.locator(".wb-grip-surface")
    for what, tab, control, selector in [
        ("γ to the staircases", "Staircases", nb.slider("Prior width"), ".wb-plot"),
        ("a turn to the likelihoods", "Staircases", grip, ".wb-board"),
        ("a turn to the opened trial", "This trial", grip, ".wb-plot"),
        ("a turn to the view map", "View map", grip, ".wb-plot"),
    ]:
        nb.choose_tab(tab)
        took = key_to_repaint(nb, control, selector)
        costs(f"Key to repaint: {what}", took, bare, "the bare figure", 2.5)
    memory("The kernel after all that", peak_megabytes(nb.python("os.getpid()", "import os")), 400)
    nb.close()


def experiment(open_notebook):
    for task, key in (("wires", "f"), ("naming", "1")):
        nb = open_notebook(
            f"from workbench.labs import Experiment\nlab = Experiment({task!r}, 'demo', pseudonym='a')\nlab"
        )
        nb.run_all()
        nb.show_lab(".wb-screen form")
        nb.lab.get_by_label("Pseudonym").press("Enter")
        screen = nb.lab.locator(".wb-screen")
        times = []
        while len(times) < 35:
            nb.page.wait_for_function("['page', 'trial'].includes(document.querySelector('.wb-screen').dataset.state)")
            is_trial = screen.get_attribute("data-state") == "trial"
            times += [float(screen.get_attribute("data-ready-ms")) / 1000] * is_trial
            nb.page.keyboard.press(key if is_trial else "Space")
        within(f"Response to the next stimulus ready: {task}", statistics.median(times[12:]), 0.1)
        nb.close()


def course_memory(open_notebook):
    peaks = {}
    for path in shipped_notebooks():
        nb = open_notebook(file=path)
        nb.run_all()
        nb.page.wait_for_timeout(2000)
        if "in_background" in path.read_text(encoding="utf-8"):
            nb.python("wait_for_background()", "from workbench.labs.framework.background import wait_for_background")
        peaks[path.name[:2]] = peak_megabytes(nb.python("os.getpid()", "import os"))
        server = peak_megabytes(nb.python("os.getppid()"))
        nb.close()
    memory("The largest notebook's kernel", max(peaks.values()), 1000)
    memory(
        "The server with the 90-minute class's lessons 1, 3, 6 and 8, and the start page",
        server + sum(peaks[f"0{n}"] for n in "01368"),
        2000,
    )


def app_memory(browser, folder):
    with workbench_app(folder) as (address, server):
        user = AppPage(browser.new_context(), address)
        for title in PAGES:
            user.go_to(title)
        (kernel,) = kernel_processes(server)
        peaks = [peak_megabytes(process.pid) for process in (server, kernel)]
        memory("The app's server and kernel, with every page opened", sum(peaks), 1000)
        for _ in range(3):
            user.reload()
        user.page.wait_for_timeout(3000)
        row("Its kernels after four loads", len(kernel_processes(server)), "1", len(kernel_processes(server)) == 1)
        user.leave()


def first_start(folder, reading):
    """`workbench` with no compiled kernels, and Run All some seconds after the notebook has opened."""
    launcher = [sys.executable, "-m", "workbench", f"--folder={folder}"]
    with jupyter_lab(folder, launcher, NUMBA_CACHE_DIR=f"{folder}/empty-{reading}") as open_notebook:
        nb = open_notebook(file=FIRST)
        nb.page.wait_for_timeout(1000 * reading)
        stage, plots = first_pictures(nb)
        when = f"after {reading} s of reading" if reading else "at once"
        within(f"The first Run All after installing, {when} (the stage: {duration(stage)})", plots, 6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        with jupyter_lab(Path(folder)) as open_notebook:
            observer_lab(open_notebook)
            experiment(open_notebook)
            course_memory(open_notebook)
            (Path(folder) / "app").mkdir()
            app_memory(open_notebook.browser, Path(folder) / "app")
        for reading in (0, 10):
            first_start(Path(folder), reading)
