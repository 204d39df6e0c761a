"""A lab's state as JSON and files, for the browser to keep over a reload. Reading it back runs no code of its own."""

import hashlib
import io
import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.simulation.observers import arguments_of, is_observer
from workbench.wires.observers.catalogue import OBSERVERS, PERSON_2D
from workbench.wires.wire import Wire

_OBSERVERS = {type(observer).__name__: type(observer) for observer in (*OBSERVERS.values(), PERSON_2D)}


def packed(state: Mapping[str, object]) -> tuple[str, dict[str, bytes]]:
    """The text, and the files that it refers to, named by their content."""
    files: dict[str, bytes] = {}

    def plain(value: object) -> object:
        if isinstance(value, bytes):
            name = hashlib.sha256(value).hexdigest()
            files[name] = value
            return {"$file": name}
        return _plain(value)

    return json.dumps(state, default=plain), files


def unpacked(text: str, files: Mapping[str, bytes]) -> dict[str, Any]:
    """The state that was `packed`."""
    return dict(json.loads(text, object_hook=lambda fields: _rebuilt(fields, files)))


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        content = io.BytesIO()
        np.save(content, value)
        return {"$array": content.getvalue()}
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Wire):
        return {"$wire": value.vertices.tolist(), "kind": value.kind}
    if is_observer(value):
        return {"$observer": type(value).__name__, **arguments_of(value)}
    raise TypeError(f"A {type(value).__name__} cannot be kept.")


def _rebuilt(fields: dict[str, Any], files: Mapping[str, bytes]) -> object:
    if "$file" in fields:
        return files[fields["$file"]]
    if "$array" in fields:
        return np.load(io.BytesIO(fields["$array"]), allow_pickle=False)
    if "$wire" in fields:
        return Wire(fields["$wire"], fields["kind"])
    if "$observer" in fields:
        kind = _OBSERVERS[fields.pop("$observer")]
        return kind(**fields)
    return fields
