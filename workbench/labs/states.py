"""A lab's state as JSON and files, for the browser to keep over a reload. Reading it back runs no code of its own."""

import hashlib
import io
import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.labs.wire_parts import CATALOGUE
from workbench.wires.observers.protocol import is_observer, own_parameters
from workbench.wires.wire import Wire

_OBSERVERS = {type(observer).__name__: type(observer) for observer in CATALOGUE}


def packed(state: Mapping[str, Any]) -> tuple[str, dict[str, bytes]]:
    """The text, and the files that it refers to, named by their content."""
    files: dict[str, bytes] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, bytes):
            name = hashlib.sha256(value).hexdigest()
            files[name] = value
            return {"$file": name}
        return _plain(value)

    return json.dumps(state, default=plain), files


def unpacked(text: str, files: Mapping[str, bytes]) -> dict[str, Any]:
    """The state that was `packed`."""
    return dict(json.loads(text, object_hook=lambda fields: _rebuilt(fields, files)))


def _plain(value: Any) -> Any:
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
        return {"$observer": type(value).__name__, **own_parameters(value)}
    raise TypeError(f"A {type(value).__name__} cannot be kept.")


def _rebuilt(fields: dict[str, Any], files: Mapping[str, bytes]) -> Any:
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
