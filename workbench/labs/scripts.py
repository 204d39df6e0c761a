"""Scripts that give a lab's numbers with no widgets, for its Code button."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.labs.observer_displays import TRIALS
from workbench.labs.observer_settings import STAIRCASE_TRIALS, ObserverSettings
from workbench.wires.observers.protocol import Observer, describe
from workbench.wires.views import PAPER_VIEWS, pose


def observer_script(settings: ObserverSettings) -> str:
    """The scores of the trial on the stage, and the thresholds and staircases."""
    task = settings.task
    learned = (
        ""
        if np.array_equal(task.learned_views, PAPER_VIEWS)
        else f", learned_views={_rows(task.learned_views)}"
    )
    return f"""\
import numpy as np
import workbench as wb

wire = wb.Wire({_rows(task.wire.vertices)}, kind={task.wire.kind!r})
task = wb.WireTask(wire, target_sd={task.target_sd!r}{learned})
observers = {observer_list(settings.observers)}
# The target and the distractor on the stage, as x, y and depth in cm.
stimuli = np.array({_rows(pose(settings.showing.objects, np.array(settings.view)).round(6))})

for observer in observers:
    if hasattr(observer, "score"):
        seen = stimuli if getattr(observer, "sees_depth", False) else stimuli[..., :2]
        print(observer, "scores", observer.score(task, seen))
    for views in ("learned", "novel"):
        threshold = wb.threshold(task, observer, views, trials={TRIALS}, seed={settings.seed})
        staircase = wb.staircase(task, observer, views, trials={STAIRCASE_TRIALS}, seed={settings.seed})
        print(views, "threshold", threshold, "staircase", staircase.threshold)
"""


def observer_list(observers: Sequence[Observer]) -> str:
    """The source of a list of observers."""
    return _listed([describe(observer, "wb.") for observer in observers])


def _rows(array: Any) -> str:
    return _listed([str(row) for row in array.tolist()])


def _listed(items: Sequence[str]) -> str:
    return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
