"""How a kernel's room and its Jupyter server's gateway find each other: by a private folder with a file a room."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from workbench.classroom import keys

MARK_HEADER = "X-Room"
_FOLDER = "WORKBENCH_CLASS_RELAYS"
_BASE = "WORKBENCH_CLASS_BASE"


class Relayed(NamedTuple):
    """Where a room listens on this machine, and the mark that it puts on its answers."""

    port: int
    mark: str


def announce(folder: str, base: str) -> None:
    """Tell every kernel that this server will start."""
    os.environ[_FOLDER] = folder
    os.environ[_BASE] = base


def base_path() -> str | None:
    """The path under which this kernel's server relays rooms, if it does."""
    return os.environ.get(_BASE)


def add(key: str, room: Relayed) -> None:
    """Have requests with this key passed on."""
    _path_of(key).write_text(json.dumps(room))


def remove(key: str) -> None:
    """Stop that."""
    _path_of(key).unlink(missing_ok=True)


def find(key: str) -> Relayed | None:
    """The room that has this key."""
    try:
        return Relayed(*json.loads(_path_of(key).read_text()))
    except (OSError, ValueError):
        return None


def _path_of(key: str) -> Path:
    return Path(os.environ[_FOLDER], keys.digest(key))
