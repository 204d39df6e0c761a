"""Starting JupyterLab on the user's own copy of the notebooks."""

import hashlib
import secrets
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

DEFAULT_FOLDER = Path("ideal-observer-notebooks")
APP = "app.ipynb"
_RECORD = ".workbench-copies"
_RETIRED = (
    "01-observer-lab",
    "02-comparing-observers",
    "03-liu-kersten-redone",
    "04-be-the-observer",
    "05-class-results",
    "06-view-complexity",
    "07-cast-shadows",
    "08-assignment",
    "09-which-observer",
    "10-any-images",
)


def shipped_notebooks() -> list[Path]:
    """The course, from inside the installed package or beside it in a checkout."""
    package = Path(__file__).parents[1]
    return sorted((package / "notebooks").glob("*.ipynb")) or sorted((package.parent / "notebooks").glob("*.ipynb"))


def copy_notebooks(folder: Path) -> list[str]:
    """Add missing notebooks and update untouched ones. Return the names of the edited ones, which are kept.

    An untouched copy of one that the course no longer has is removed.
    """
    folder.mkdir(parents=True, exist_ok=True)
    record = folder / _RECORD
    # Jupyter hides this file, and without it no copy counts as untouched.
    copied = set(record.read_text(encoding="utf-8").split()) if record.exists() else set()
    for path in (folder / f"{name}.ipynb" for name in _RETIRED):
        if path.is_file() and _digest(path.read_bytes()) in copied:
            path.unlink()
    kept = []
    for source in shipped_notebooks():
        target = folder / source.name
        content = source.read_bytes()
        if not target.exists() or _digest(target.read_bytes()) in copied:
            target.write_bytes(content)
            copied.add(_digest(content))
        elif target.read_bytes() != content:
            kept.append(source.name)
    record.write_text("\n".join(sorted(copied)), encoding="utf-8")
    return kept


@contextmanager
def _compiling() -> Iterator[None]:
    """Compile the kernels while the server starts and the user reads. A lab compiles what it finds missing."""
    steps = ("compile_kernels", "compile_scores")
    commands = [[sys.executable, "-P", "-c", f"from workbench.commands import warm; warm.{step}()"] for step in steps]
    compilers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for command in commands]
    try:
        yield
    finally:
        for compiler in compilers:
            compiler.terminate()
            compiler.wait()


@_compiling()
def start_lab(folder: Path, options: Sequence[str]) -> None:
    """Serve the folder on this machine only, behind a token, until interrupted."""
    from jupyterlab.labapp import LabApp  # It takes a second to import, and --help should not.

    for name in copy_notebooks(folder):
        print(f"Keeping your {folder / name}. Rename or delete it to get a fresh copy.")
    # These outrank any Jupyter configuration file that opens the server up or turns its token off.
    defaults = {
        "ServerApp.ip": "127.0.0.1",
        "IdentityProvider.token": secrets.token_hex(24),
        "ServerApp.root_dir": str(folder.resolve()),
        "LabApp.default_url": f"/lab/tree/{shipped_notebooks()[0].name}",
        "ServerApp.jpserver_extensions": "workbench.app_kernels=True",
    }
    server = LabApp.initialize_server(with_defaults(options, defaults))
    # Jupyter prints a link that works only if it takes the token for one of its own.
    server.identity_provider.token_generated = True
    server.start()


@_compiling()
def start_app(folder: Path, options: Sequence[str]) -> None:
    """Serve the labs as a web app with no code in view, on this machine only and behind a token."""
    from voila.app import Voila

    from workbench.app_kernels import Sweeper

    async def none_is_spared(_kernel: str) -> bool:
        return False

    class SweptVoila(Voila):
        def listen(self) -> None:
            Sweeper(self.kernel_manager, none_is_spared).start()
            super().listen()

    copy_notebooks(folder)
    notebook = str(folder.resolve() / APP)
    SweptVoila.launch_instance(
        [notebook, *with_defaults(options, {"Voila.ip": "127.0.0.1", "Voila.auto_token": "True"})]
    )


def with_defaults(options: Sequence[str], defaults: Mapping[str, str]) -> list[str]:
    """The user's options, after those of ours that she has not set. Jupyter refuses a setting that comes twice."""
    names = [option.partition("=")[0].lstrip("-") for option in options if option.startswith("--")]
    given = {"root_dir" if name == "notebook-dir" else name.rpartition(".")[2] for name in names}
    ours = [f"--{name}={value}" for name, value in defaults.items() if name.rpartition(".")[2] not in given]
    return [*ours, *options]


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
