"""An observer's parameters, read and changed by name, through any observer that it wraps."""

import dataclasses
from typing import Any

import numpy as np

from workbench.wires.observers.protocol import Observer, is_observer, own_parameters


def parameters(observer: Observer) -> dict[str, Any]:
    """Its plain parameters, and those of the observer inside it."""
    found: dict[str, Any] = {}
    for name, value in own_parameters(observer).items():
        if is_observer(value):
            found = parameters(value) | found
        elif value is None or isinstance(value, str | int | float | np.number):
            found[name] = value
    return found


def with_parameters(observer: Observer, **changes: Any) -> Observer:
    """A copy with other values for those of the named parameters that it has."""
    own = {}
    for name, value in own_parameters(observer).items():
        if name in changes:
            own[name] = changes[name]
        elif is_observer(value) and changes.keys() & parameters(value):
            own[name] = with_parameters(value, **changes)
    if not own:
        return observer
    if dataclasses.is_dataclass(observer) and not isinstance(observer, type):
        return dataclasses.replace(observer, **own)
    return type(observer)(**(own_parameters(observer) | own))


def owner_of(observer: Observer, name: str) -> Observer:
    """The observer, itself or one inside it, that has this parameter."""
    own = own_parameters(observer)
    if name in own:
        return observer
    return next(owner_of(inner, name) for inner in own.values() if is_observer(inner) and name in parameters(inner))
