import os

import pytest
from app_driver import AppPage
from jupyter_driver import find_chromium, jupyter_lab, workbench_app
from playwright.sync_api import expect

expect.set_options(timeout=20_000)  # Two browsers and their kernels may share two cores.


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH or in WORKBENCH_CHROMIUM")
    with jupyter_lab(tmp_path_factory.mktemp("notebooks")) as open_notebook:
        yield open_notebook


@pytest.fixture
def notebook(server):
    """Run cells in a new page, and check afterwards that the page raised no error."""
    opened = []

    def run(*cells, ready=".wb-plot .main-svg", **options):
        opened.append(server(*cells, **options))
        opened[-1].run_all()
        opened[-1].show_lab(ready)
        return opened[-1]

    yield run
    errors = [error for each in opened for error in each.errors]
    for each in opened:
        each.close()
    assert not errors


@pytest.fixture(scope="session")
def app_server(tmp_path_factory):
    """The app's address, its folder of trial files and its process."""
    folder = tmp_path_factory.mktemp("app")
    with workbench_app(folder) as (address, process):
        yield address, folder / "ideal-observer-notebooks/trial-files", process


@pytest.fixture
def app(server, app_server):
    """Open a page of the app, in a new browser profile or ``beside`` a page that is open."""
    opened = []

    def open_page(page="", beside=None, script="", size=(1366, 768), **options):
        viewport = {"width": size[0], "height": size[1]}
        context = beside.page.context if beside else server.browser.new_context(viewport=viewport, **options)
        context.add_init_script(script)
        opened.append(AppPage(context, app_server[0], page))
        return opened[-1]

    yield open_page
    errors = [error for each in opened for error in each.errors]
    for each in opened:
        if not each.page.is_closed():
            each.leave()
    assert not errors
