"""Compiled kernels in a copy of the package, as after an install."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import workbench

PROBE = """
from workbench.helper import shift
from workbench.numerics import kernel

@kernel
def shifted(x):
    return shift(x)
"""
HELPER = "from workbench.numerics import inlined\n\n@inlined\ndef shift(x):\n    return x + {}\n"
# Permissions do not hold for root, so writing is refused in two other ways.
READ_ONLY = """
import sys
def refuse(event, arguments):
    if event == "os.mkdir" or (event == "open" and "w" in str(arguments[1])):
        if str(arguments[0]).startswith({!r}):
            raise PermissionError
sys.addaudithook(refuse)
"""
FULL = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))"

pytestmark = pytest.mark.slow


@pytest.fixture
def installed(tmp_path):
    package = tmp_path / "site/workbench"
    shutil.copytree(Path(workbench.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "probe.py").write_text(PROBE)
    (package / "helper.py").write_text(HELPER.format(1))
    return package


def run(package, setup=""):
    """The kernel's answer in a new process, and whether it came from a cache."""
    code = f"{setup}\nfrom workbench.probe import shifted\nprint(shifted(1), len(shifted.stats.cache_hits))"
    home = os.fspath(package.parents[1] / "home")
    environment = os.environ | {"HOME": home, "XDG_CACHE_HOME": home, "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, "-B", "-c", code]
    answer, hits = subprocess.check_output(command, cwd=package.parent, env=environment).split()
    return int(answer), bool(int(hits))


def test_an_upgrade_of_a_helper_is_noticed_and_the_old_code_removed(installed):
    assert [run(installed), run(installed)] == [(2, False), (2, True)]
    (installed / "helper.py").write_text(HELPER.format(5))
    assert run(installed) == (6, False)
    (entry,) = installed.glob("__pycache__/kernels*/*")
    entry.write_bytes(entry.read_bytes()[:100])
    assert run(installed) == (6, False)


def test_a_read_only_install_uses_its_warmed_cache_and_then_the_users(installed):
    read_only = READ_ONLY.format(os.fspath(installed))
    run(installed)
    assert run(installed, read_only) == (2, True)
    (installed / "helper.py").write_text(HELPER.format(5))
    assert [run(installed, read_only), run(installed, read_only)] == [(6, False), (6, True)]


def test_kernels_run_with_nowhere_to_write_or_a_full_disk(installed):
    pytest.importorskip("resource")
    assert run(installed, READ_ONLY.format("/")) == run(installed, FULL) == (2, False)
    assert not [path for path in installed.parents[1].rglob("*") if "shifted" in path.name or "draft" in path.name]
