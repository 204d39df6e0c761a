"""Freeing widgets, which ipywidgets otherwise keeps for as long as the kernel lives."""

import sys
from collections.abc import Callable
from typing import Any
from weakref import WeakMethod

from ipywidgets import Widget

_made_in_cell: dict[str, tuple[str, list[WeakMethod]]] = {}


def close_tree(*roots: Any) -> None:
    """Close widgets and every widget that they refer to: children, layouts, styles and 3D objects."""
    found: dict[int, Widget] = {}
    waiting = list(roots)
    while waiting:
        item = waiting.pop()
        if isinstance(item, Widget) and id(item) not in found:
            found[id(item)] = item
            waiting += [getattr(item, key) for key in item.keys]
        elif isinstance(item, list | tuple | dict):
            waiting += item.values() if isinstance(item, dict) else item
    for widget in found.values():
        widget.unobserve_all()
        Widget.close(widget)


def close_when_cell_reruns(close: Callable[[], None]) -> None:
    """Call this method when a later run of the current notebook cell makes a lab to replace it."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    request = shell.kernel.get_parent() if hasattr(shell, "kernel") else {}  # type: ignore[union-attr]
    cell = request.get("metadata", {}).get("cellId")
    if not cell:
        return
    run = request["header"]["msg_id"]
    last_run, closers = _made_in_cell.get(cell, (run, []))
    if last_run != run:
        for closer in filter(None, (reference() for reference in closers)):
            closer()
        closers = []
    _made_in_cell[cell] = run, [*closers, WeakMethod(close)]
