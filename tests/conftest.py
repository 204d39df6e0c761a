import os
from pathlib import Path

import numpy as np
import pytest

import workbench as wb
from workbench.wires.wire import TEACHING_WIRE


def pytest_addoption(parser):
    parser.addoption(
        "--changes", type=int, default=240, help="random control changes on each lab in the endurance test"
    )


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def task():
    return wb.WireTask(TEACHING_WIRE)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def outside():
    """Other people's files, which are not ours to ship."""
    folder = os.environ.get("WORKBENCH_OUTSIDE_DATA")
    if not folder:
        pytest.skip("WORKBENCH_OUTSIDE_DATA does not name a folder of other people's test files")
    return Path(folder)
