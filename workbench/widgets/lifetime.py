"""Freeing widgets, which ipywidgets otherwise keeps for as long as the kernel lives."""

import sys
from collections.abc import Callable
from typing import NamedTuple
from weakref import WeakMethod

from ipywidgets import Widget


class _CellRun(NamedTuple):
    """One run of a notebook cell, and the ``close`` of each lab that it made."""

    request_id: str
    closers: list[WeakMethod[Callable[[], None]]]


_last_runs: dict[str, _CellRun] = {}


def close_tree(*roots: object) -> None:
    """Close widgets and every widget that they refer to: children, layouts, styles and 3D objects."""
    found: dict[int, Widget] = {}
    waiting = list(roots)
    while waiting:
        item = waiting.pop()
        if isinstance(item, Widget) and id(item) not in found:
            found[id(item)] = item
            waiting += [getattr(item, key) for key in item.keys]
        elif isinstance(item, dict):
            waiting += item.values()
        elif isinstance(item, list | tuple):
            waiting += item
    for widget in found.values():
        widget.unobserve_all()
        Widget.close(widget)


def close_when_cell_reruns(close: Callable[[], None]) -> None:
    """Call this method when a later run of the current notebook cell makes a lab to replace it."""
    ipython = sys.modules.get("IPython")
    shell = ipython.get_ipython() if ipython else None
    kernel = getattr(shell, "kernel", None)
    if kernel is None:
        return
    request = kernel.get_parent()
    cell = request.get("metadata", {}).get("cellId")
    if not cell:
        return
    this_run = _CellRun(request["header"]["msg_id"], [])
    last_run = _last_runs.setdefault(cell, this_run)
    if last_run.request_id != this_run.request_id:
        for reference in last_run.closers:
            if close_earlier := reference():
                close_earlier()
        _last_runs[cell] = this_run
    _last_runs[cell].closers.append(WeakMethod(close))
