"""Scores under the bays of a stage, a row for each contestant, with the one that it picks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypedDict

import anywidget
import traitlets

from workbench.widgets import script


class Cell(TypedDict):
    """A score as short text and in full, the length of its bar from 0 to 1, and whether it is the one picked."""

    text: str
    exact: str
    bar: float
    picked: bool


class ScoreRow(TypedDict):
    """A contestant's name and decision, what its scores are called, and a cell for each bay but the first."""

    name: str
    decision: str
    unit: str
    cells: list[Cell]


class Scoreboard(anywidget.AnyWidget):
    """All text in it is plain text. Until it has rows, it says what it is waiting for."""

    _esm = script("scoreboard.js")

    rows: traitlets.List[ScoreRow] = traitlets.List().tag(sync=True)
    waiting = traitlets.Unicode().tag(sync=True)
    hint = traitlets.Unicode().tag(sync=True)
    colours = traitlets.List(traitlets.Unicode()).tag(sync=True)
    chosen = traitlets.Int(0).tag(sync=True)
    stale = traitlets.Bool(False).tag(sync=True)

    def __init__(self, colours: Sequence[str], waiting: str, tooltip: str, on_choose: Callable[[int], None]) -> None:
        """``on_choose`` is given the index of a row whose name is clicked."""
        super().__init__(colours=list(colours), waiting=waiting, hint=tooltip)
        self.add_class("wb-scoreboard")
        self.on_msg(lambda _widget, message, _buffers: on_choose(message["choose"]))

    def show(self, rows: list[ScoreRow]) -> None:
        """Replace the rows."""
        self.rows = rows
