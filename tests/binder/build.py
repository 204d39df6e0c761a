"""Build Binder's environment as repo2docker does, without Docker: ``python tests/binder/build.py FOLDER``.

That is its lock file for our Python, then our environment.yml, then postBuild in a copy of the repository.
It needs Linux and micromamba. The environment goes to FOLDER/env, and the copy to FOLDER/repository.
"""

import json
import platform
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]


def lock_file(folder):
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "--no-deps", "-d", folder, "jupyter-repo2docker"], check=True
    )
    python = re.search(r"- python=(\d\.\d+)", (ROOT / "binder/environment.yml").read_text())[1]
    processor = "aarch64" if platform.machine() == "aarch64" else "64"
    with zipfile.ZipFile(next(folder.glob("jupyter_repo2docker-*.whl"))) as wheel:
        return Path(
            wheel.extract(f"repo2docker/buildpacks/conda/environment.py-{python}-linux-{processor}.lock", folder)
        )


def create(prefix, lock):
    """The locked builds. A mirror may lack some, and then every locked version that it has is taken."""
    start = ["micromamba", "create", "--yes", "--prefix", prefix]
    if subprocess.run([*start, "--quiet", "--file", lock]).returncode == 0:
        return
    shutil.rmtree(prefix, ignore_errors=True)
    pins = dict(re.findall(r"/([^/]+)-([^-/]+)-[^-/]+\.(?:conda|tar\.bz2)", lock.read_text()))
    start += ["--override-channels", "--channel", "conda-forge"]
    specs = {name: f"{name}=={version}" for name, version in pins.items()}
    while lacking := lacking_in_mirror([*start, *specs.values()]):
        for name in lacking:
            had_version = specs.pop(name) != name
            specs |= {name: name} if had_version else {}
            print(f"The mirror lacks {name} {pins[name] if had_version else 'altogether'}.", flush=True)
    subprocess.run([*start, "--quiet", *specs.values()], check=True)


def lacking_in_mirror(command):
    answer = json.loads(subprocess.run([*command, "--dry-run", "--json"], capture_output=True).stdout)
    if answer["success"]:
        return []
    message = "\n".join(entry["message"] for entry in answer["log_history"])
    return re.findall(r"─ (\S+) .*does not exist", message) or sys.exit(message)


def build(folder):
    prefix, repository = folder / "env", folder / "repository"
    for old in (prefix, repository):
        shutil.rmtree(old, ignore_errors=True)
    create(prefix, lock_file(folder))
    (prefix / "conda-meta/history").write_text("")
    print("The base has", *(path.stem for path in prefix.glob("conda-meta/ipykernel-*")), flush=True)

    tracked = subprocess.check_output(["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT)
    for name in filter(None, tracked.decode().split("\0")):
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, repository / name, follow_symlinks=False)
    update = ["micromamba", "env", "update", "--yes", "--quiet", "--prefix", prefix, "--file", "binder/environment.yml"]
    subprocess.run(update, cwd=repository, check=True)
    subprocess.run(["micromamba", "run", "--prefix", prefix, "binder/postBuild"], cwd=repository, check=True)


if __name__ == "__main__":
    build(Path(sys.argv[1]).resolve())
