"""The observer lab and the app, in the environment that build.py made, on one CPU. ``make binder`` runs both files."""

import os
import shutil
import time
from pathlib import Path

import pytest
from app_driver import AppPage
from jupyter_driver import jupyter_lab, kernels_at
from playwright.sync_api import expect

from workbench.app_kernels import GRACE_SECONDS

BUILT = Path(__file__).parents[2] / ".binder"


@pytest.fixture(scope="module")
def binder(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    shutil.copytree(BUILT / "repository/notebooks", home / "notebooks")
    launcher = ["taskset", "-c", "0", BUILT / "repository/binder/start", "jupyter-lab"]
    with jupyter_lab(home, launcher, PATH=f"{BUILT / 'env/bin'}:{os.environ['PATH']}") as open_notebook:
        yield open_notebook


def test_the_observer_lab_fills_in_with_the_kernels_that_postbuild_compiled(binder):
    nb = binder(file=BUILT / "repository/notebooks/03-wires.ipynb")
    nb.run_all()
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
    for page in ("Sweeps", "View complexity", "Shadows", "Test: wires", "Class results"):
        user.go_to(page)
    assert kernels_come_to(2, 10)
    assert not user.errors

    user.page.evaluate("void (navigator.sendBeacon = () => false)")  # As when a phone closes the tab.
    user.leave()
    assert not kernels_come_to(1, 10)
    assert kernels_come_to(1, GRACE_SECONDS + 30)
    assert not kernels_come_to(0, 30)
