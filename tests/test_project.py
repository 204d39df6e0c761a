import os
import re
import subprocess
import sys
import tomllib
import urllib.error
import urllib.request
import zipfile
from pathlib import Path

import pytest
import yaml
from jupyter_driver import free_port, private_jupyter_environment, wait_for_server
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

import workbench
from workbench.commands import launch

ROOT = Path(__file__).parents[1]


def test_conda_and_pip_ask_for_the_same():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    conda = yaml.safe_load((ROOT / "binder/environment.yml").read_text())
    *from_conda, from_pip = conda["dependencies"]
    python, *others = from_conda
    assert sorted(others + from_pip["pip"]) == sorted(["pip", *project["dependencies"]])
    # repo2docker reads only python=x.y, and its lock files hold an ipykernel that cannot send from a thread.
    assert re.fullmatch(r"python=(3\.\d+)", python)[1] in SpecifierSet(project["requires-python"])
    assert "7.0.1" not in next(Requirement(each) for each in others if each.startswith("ipykernel")).specifier
    assert (ROOT / "binder/environment.yml").samefile(ROOT / "environment.yml")


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import workbench.commands.cli", {"numpy", "numba", "jupyterlab"}),
        ("import workbench as wb; wb.threshold", {"plotly", "ipywidgets", "pandas"}),
    ],
)
def test_imports_are_lazy(code, unwanted):
    printed = subprocess.check_output([sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], text=True)
    assert not unwanted & set(printed.split())


def test_notebooks_are_updated_only_while_untouched(tmp_path, monkeypatch):
    shipped = [tmp_path / name for name in ("01.ipynb", "02.ipynb", "03.ipynb")]
    monkeypatch.setattr(launch, "shipped_notebooks", lambda: shipped)
    mine = tmp_path / "mine"
    for path in shipped:
        path.write_text(f"first {path.name}")
    assert launch.copy_notebooks(mine) == []
    (mine / "01.ipynb").write_text("my work")
    (mine / "03.ipynb").unlink()
    for path in shipped:
        path.write_text(f"second {path.name}")
    assert launch.copy_notebooks(mine) == ["01.ipynb"]
    assert [(mine / path.name).read_text() for path in shipped] == ["my work", "second 02.ipynb", "second 03.ipynb"]


def test_a_retired_notebook_goes_only_if_it_is_untouched(tmp_path, monkeypatch):
    shipped = [tmp_path / name for name in ("01-observer-lab.ipynb", "08-assignment.ipynb", "01-new.ipynb")]
    for path in shipped:
        path.write_text(path.name)
    mine = tmp_path / "mine"
    monkeypatch.setattr(launch, "shipped_notebooks", lambda: shipped[:2])
    launch.copy_notebooks(mine)
    (mine / "08-assignment.ipynb").write_text("my work")
    monkeypatch.setattr(launch, "shipped_notebooks", lambda: shipped[2:])
    launch.copy_notebooks(mine)
    assert {path.name: path.read_text() for path in mine.glob("*.ipynb")} == {
        "01-new.ipynb": "01-new.ipynb",
        "08-assignment.ipynb": "my work",
    }


@pytest.mark.parametrize("given", [["--ip=localhost"], ["--ip", "localhost"], ["--ServerApp.ip=localhost"]])
def test_an_option_takes_the_place_of_our_default(given):
    defaults = {"ServerApp.ip": "127.0.0.1", "IdentityProvider.token": "secret"}
    assert launch.with_defaults(given, defaults) == ["--IdentityProvider.token=secret", *given]


@pytest.mark.slow
def test_the_command_from_a_wheel_serves_the_first_notebook_behind_a_token(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    assets = [
        path.relative_to(ROOT) for path in (ROOT / "workbench").rglob("*") if path.suffix in (".js", ".css", ".pyi")
    ]
    assert all((tmp_path / "site" / path).exists() for path in assets)

    home, port = tmp_path / "home", free_port()
    (home / ".jupyter_config_dir").mkdir(parents=True)
    (home / ".jupyter_config_dir/jupyter_server_config.json").write_text('{"IdentityProvider": {"token": ""}}')
    environment = private_jupyter_environment(home) | {"PYTHONPATH": os.fspath(tmp_path / "site")}
    command = [sys.executable, "-m", "workbench", "--no-browser", "--allow-root", f"--port={port}"]
    with (tmp_path / "log").open("w") as log:
        server = subprocess.Popen(command, cwd=home, env=environment, stderr=log)
    try:
        url, first = f"http://127.0.0.1:{port}", launch.shipped_notebooks()[0].name
        wait_for_server(server, f"{url}/api")
        with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
            urllib.request.urlopen(f"{url}/api/contents")
        refusal.value.close()
        token = re.search(rf"127.0.0.1:{port}/lab/tree/{first}\?token=(\w{{40,}})", (tmp_path / "log").read_text())[1]
        with urllib.request.urlopen(f"{url}/api/contents/{first}?token={token}") as response:
            assert response.status == 200
    finally:
        server.terminate()
        server.wait(30)
    assert len(list((home / launch.DEFAULT_FOLDER).glob("*.ipynb"))) == len(launch.shipped_notebooks())


def test_the_citation_has_this_version():
    citation = yaml.safe_load((ROOT / "CITATION.cff").read_text(encoding="utf-8"))
    assert citation["version"] == workbench.__version__
