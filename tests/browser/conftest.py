import os

import pytest
from jupyter_driver import find_chromium, jupyter_lab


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
