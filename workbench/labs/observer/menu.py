"""The observers that the lab offers, and their parameters."""

from collections.abc import Iterable
from dataclasses import replace

from workbench.parameters import Parameter, declared
from workbench.simulation.observer_parameters import owner_of, parameters, with_parameters
from workbench.simulation.observers import title
from workbench.simulation.protocols import Observer
from workbench.wires.observers import catalogue
from workbench.wires.observers.radial import GRBF

_OPENING_SETTING = {"gamma": 0.05, "m": 4}
_OPENING_WIDTH = 1.5


def _opening(observer: Observer) -> Observer:
    """As it comes on: stiff enough for m to matter, and with no width left to search for at every step."""
    if isinstance(observer, GRBF):
        return replace(observer, width=_OPENING_WIDTH)
    return with_parameters(observer, **_OPENING_SETTING)


def _by_title(observers: Iterable[Observer]) -> dict[str, Observer]:
    menu: dict[str, Observer] = {}
    for observer in observers:
        menu.setdefault(title(observer), _opening(observer))
    return menu


_FIRST = (catalogue.PAPER_AFFINE, catalogue.IDEAL_3D2D, catalogue.IDEAL_2D2D, catalogue.CONTROL)
MENU = _by_title([*map(catalogue.OBSERVERS.__getitem__, _FIRST), *catalogue.OBSERVERS.values(), catalogue.PERSON_2D])
"""The catalogue, starting with the four that are most worth comparing."""
OPENING_OBSERVER = next(iter(MENU.values()))


def menu_parameters() -> dict[str, Parameter]:
    """Every parameter that one of them has, with its help from each class that declares it differently."""
    helps: dict[str, dict[str, list[str]]] = {}
    for observer in MENU.values():
        for name in parameters(observer):
            owner = type(owner_of(observer, name))
            helps.setdefault(name, {}).setdefault(declared(owner)[name].described(), []).append(owner.__name__)
    merged = {}
    for name, by_help in helps.items():
        parts = [f"For {', '.join(dict.fromkeys(owners))}: {text}" for text, owners in by_help.items()]
        merged[name] = Parameter(name, " ".join(parts))
    return merged
