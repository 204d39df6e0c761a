"""The script behind an `ObserverLab`'s Code button."""

from typing import Any

import numpy as np

from workbench.export import source_list
from workbench.labs.observer_displays import TRIALS
from workbench.labs.observer_settings import STAIRCASE_TRIALS, ObserverSettings
from workbench.wires.observers.protocol import describe
from workbench.wires.views import PAPER_VIEWS, pose


def observer_script(settings: ObserverSettings) -> str:
    """The scores of the trial on the stage, and the thresholds and staircases."""
    task = settings.task
    learned = "" if np.array_equal(task.learned_views, PAPER_VIEWS) else f", learned_views={_rows(task.learned_views)}"
    return f"""\
import numpy as np
import workbench as wb

wire = wb.Wire({_rows(task.wire.vertices)}, kind={task.wire.kind!r})
task = wb.WireTask(wire, target_sd={task.target_sd!r}{learned})
observers = {source_list([describe(observer, "wb.") for observer in settings.observers])}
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


def _rows(array: Any) -> str:
    return source_list([str(row) for row in array.tolist()])
