"""An observer's parameters, read and changed by name, through any observer that it wraps."""

import dataclasses

import numpy as np

from workbench.simulation.observers import arguments_of, is_observer
from workbench.simulation.protocols import Observer


def parameters(made: object) -> dict[str, object]:
    """An observer's or a task's plain parameters, and those of any observer inside it."""
    found: dict[str, object] = {}
    for name, value in arguments_of(made).items():
        if is_observer(value):
            found = parameters(value) | found
        elif value is None or isinstance(value, str | int | float | np.number):
            found[name] = value
    return found


def with_parameters(observer: Observer, /, **changes: object) -> Observer:
    """A copy with other values for those of the named parameters that it has."""
    own = {}
    for name, value in arguments_of(observer).items():
        if name in changes:
            own[name] = changes[name]
        elif is_observer(value) and changes.keys() & parameters(value):
            own[name] = with_parameters(value, **changes)
    if not own:
        return observer
    if dataclasses.is_dataclass(observer) and not isinstance(observer, type):
        return dataclasses.replace(observer, **own)
    return type(observer)(**(arguments_of(observer) | own))


def owner_of(observer: Observer, name: str) -> Observer:
    """The observer, itself or one inside it, that has this parameter."""
    own = arguments_of(observer)
    if name in own:
        return observer
    return next(owner_of(inner, name) for inner in filter(is_observer, own.values()) if name in parameters(inner))
