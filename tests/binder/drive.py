"""The labs, a class and the app, in the environment that build.py made, on one CPU. ``make binder`` runs both files."""

import os
import shutil
import time
from pathlib import Path

import pytest
from app_driver import AppPage
from classroom_driver import Student, request
from classroom_pages import Lectern
from jupyter_driver import jupyter_lab, kernels_at
from playwright.sync_api import expect

from workbench.app_kernels import GRACE_SECONDS

BUILT = Path(__file__).parents[2] / ".binder"


@pytest.fixture(scope="module")
def binder(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    shutil.copytree(BUILT / "repository/notebooks", home / "notebooks")
    launcher = ["taskset", "-c", "0", BUILT / "repository/binder/start", "jupyter-lab"]
    environment = {"PATH": f"{BUILT / 'env/bin'}:{os.environ['PATH']}", "JUPYTERHUB_SERVICE_PREFIX": "/"}
    with jupyter_lab(home, launcher, **environment) as open_notebook:
        yield open_notebook


def test_the_observer_lab_fills_in_with_the_kernels_that_postbuild_compiled(binder):
    nb = binder(file=BUILT / "repository/notebooks/03-wires.ipynb")
    nb.run_all()
    expect(nb.lab).to_be_in_viewport(timeout=60_000)
    nb.show_lab()
    expect(nb.lab.locator(".wb-sentence")).to_contain_text("0.32\u00a0cm")
    nb.lab.get_by_role("textbox", name="Prior width").fill("2.54")
    nb.page.keyboard.press("Enter")
    expect(nb.lab.locator(".wb-sentence")).to_contain_text("0.37\u00a0cm")
    setup = (
        "import workbench, ipykernel, jupyterlab\nfrom workbench.wires.observers.mixture_trials import searched_curves"
    )
    place, compiled, *versions = nb.python(
        "[workbench.__file__, len(searched_curves.stats.cache_misses), ipykernel.__version__, jupyterlab.__version__]",
        setup,
    )
    print("ipykernel and JupyterLab:", *versions)
    assert (Path(place).is_relative_to(BUILT / "env"), compiled) == (True, 0)
    assert not nb.errors
    nb.close()


def test_a_student_needs_no_token_for_the_room_and_gets_nothing_else(binder):
    nb = binder(file=BUILT / "repository/notebooks/06-the-class.ipynb")
    nb.run_all()
    lectern = Lectern(nb.page)
    lectern.lab.get_by_label("Trials").fill("4", timeout=90_000)
    lectern.press("Open the room")
    assert lectern.link.startswith(f"{binder.url}/class/")
    assert binder.token not in request(f"{lectern.link}/").text
    assert Student(lectern.link, "ann").join().finish().result()["own"]["figures"]
    assert request(f"{binder.url}/api/contents").status == 403
    lectern.sees("1 joined, 1 finished")
    lectern.sees("keeps a copy of 1 run")
    nb.close()


def test_the_apps_link_works_and_leaves_no_kernel_but_a_notebooks(binder):
    address = f"{binder.url}/voila/render/notebooks/app.ipynb?token={binder.token}"

    def kernels_come_to(count, seconds):
        deadline = time.monotonic() + seconds
        while len(kernels_at(address)) != count and time.monotonic() < deadline:
            time.sleep(0.5)
        return len(kernels_at(address)) == count

    binder("1").page.close()
    user = AppPage(binder.browser.new_context(), address)
    user.type("Prior width", "2.54")
    user.reload()
    expect(user.lab.locator(".wb-sentence")).to_contain_text("0.37\u00a0cm")
    for page in ("Detection", "Sweeps", "View complexity", "Shadows", "Test: wires", "Class results"):
        user.go_to(page)
    assert kernels_come_to(2, 10)
    assert not user.errors

    user.page.evaluate("void (navigator.sendBeacon = () => false)")  # As when a phone closes the tab.
    user.leave()
    assert not kernels_come_to(1, 10)
    assert kernels_come_to(1, GRACE_SECONDS + 30)
    assert not kernels_come_to(0, 30)
