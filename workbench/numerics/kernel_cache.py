"""Compiled kernels, kept between runs.

numba's own cache watches only a kernel's own file, ignores a folder that it cannot write to, raises on a full
disk, and numbers its entries in an index that two processes can spoil. Here each entry is one file, whose name
follows from everything that the machine code depends on. If no folder takes it, it is compiled again next time.
"""

import contextlib
import hashlib
import pickle
import re
import secrets
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numba
import platformdirs
from numba.core.base import BaseContext
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.codegen import Codegen
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

_ArgumentTypes = tuple[numba.types.Type, ...]

_PACKAGE = Path(__file__).parents[1]
_OWN_IMPORT = re.compile(r"^from workbench([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


class _Packing(CompileResultCacheImpl):
    """numba's way of packing machine code, without its search for a writable folder."""

    def __init__(self) -> None:
        pass


class KernelCache(NullCache):
    """What a numba dispatcher loads one kernel's machine code from, and saves it to."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._kernel = f"{function.__module__}.{function.__name__}"
        # The sources are read at import, since an upgrade may replace them while this process runs.
        self._sources = _sources_digest(Path(function.__code__.co_filename))

    def load_overload(self, signature: _ArgumentTypes, target_context: BaseContext) -> CompileResult | None:
        """The compiled kernel for these argument types, or None."""
        target_context.refresh()
        name = self._file_name(signature, target_context.codegen())
        for folder in _folders():
            try:
                packed = pickle.loads((folder / name).read_bytes())
            except (OSError, EOFError, pickle.UnpicklingError):
                continue
            return _Packing().rebuild(target_context, packed)
        return None

    def save_overload(self, signature: _ArgumentTypes, compiled: CompileResult) -> None:
        """Keep a compiled kernel in the first folder that takes it, in place of those from other sources."""
        if compiled.library.has_dynamic_globals:
            return  # It holds addresses that mean nothing to another process.
        name = self._file_name(signature, compiled.codegen)
        content = dumps(_Packing().reduce(compiled))
        for folder in _folders():
            with contextlib.suppress(OSError):
                _write_whole(folder / name, content)
                self._remove_outdated(folder)
                return

    def _file_name(self, signature: _ArgumentTypes, codegen: Codegen) -> str:
        variant = _digest(str(signature), str(codegen.magic_tuple()))
        return f"{self._kernel}-{self._sources}-{variant}"

    def _remove_outdated(self, folder: Path) -> None:
        for path in folder.glob(f"{self._kernel}-*"):
            if self._sources not in path.name:
                path.unlink(missing_ok=True)


def _folders() -> list[Path]:
    """Inside the package, where every user finds them, and then the user's own. NUMBA_CACHE_DIR replaces both."""
    installation = _digest(str(_PACKAGE), sys.version)
    if numba.config.CACHE_DIR:
        return [Path(numba.config.CACHE_DIR) / f"workbench-{installation}"]
    shared = _PACKAGE / "__pycache__" / f"kernels.{sys.implementation.cache_tag}"
    return [shared, platformdirs.user_cache_path("ideal-observer-workbench") / installation]


def _write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"draft-{secrets.token_hex(8)}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@cache
def _sources_digest(source: Path) -> str:
    """Of a module and all of ours that it imports, since their helpers and constants are compiled into it."""
    found = {source}
    waiting = [source]
    while waiting:
        new = _imported_by(waiting.pop()) - found
        found |= new
        waiting += new
    return _digest(numba.__version__, *map(_text, sorted(found)))


@cache
def _imported_by(source: Path) -> set[Path]:
    candidates = []
    for module, names in _OWN_IMPORT.findall(_text(source)):
        place = _PACKAGE.joinpath(*module.split("."))
        candidates += [place.with_suffix(".py"), place / "__init__.py"]
        candidates += [place / f"{name}.py" for name in re.findall(r"\w+", names)]
    return set(filter(Path.is_file, candidates))


@cache
def _text(source: Path) -> str:
    return source.read_text(encoding="utf-8")


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]
