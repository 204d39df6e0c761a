"""The script behind an `ObserverLab`'s Code button."""

import numpy as np

from workbench.export import source_list
from workbench.labs.observer.displays import CURVES, SPHERE, STAIRCASES, TRIAL, TRIALS
from workbench.labs.observer.settings import ObserverSettings
from workbench.numerics import Array
from workbench.simulation.observers import describe, distinct_titles
from workbench.wires.inspection import STAIRCASE_TRIALS
from workbench.wires.views import PAPER_VIEWS, pose


def observer_script(settings: ObserverSettings, tab: str) -> str:
    """It makes `stage`, the scores of the trial on the stage, and `table`, the numbers of one tab."""
    task = settings.task
    learned = "" if np.array_equal(task.learned_views, PAPER_VIEWS) else f", learned_views={_rows(task.learned_views)}"
    return f"""\
import numpy as np
import pandas as pd
import workbench as wb
from workbench.wires import inspection, sphere, thresholds

wire = wb.Wire({_rows(task.wire.vertices)}, kind={task.wire.kind!r})
task = wb.WireTask(wire, target_sd={task.target_sd!r}{learned})
observers = {source_list([describe(observer, "wb.") for observer in settings.observers])}
names = {distinct_titles(settings.observers)!r}
focus = observers[{settings.focus}]
seed = {settings.seed}

for views in ("learned", "novel"):
    print(views, "threshold:", wb.threshold(task, focus, views, trials={TRIALS}, seed=seed))

# The target and the distractor on the stage, as x, y and depth in cm.
stimuli = np.array({_rows(pose(settings.staged.objects, np.array(settings.view)))})
decisions = [inspection.decide(task, observer, stimuli, seed) for observer in observers]
{_replay(settings)}stage = pd.DataFrame(inspection.decision_rows(dict(zip(names, decisions))))

{_TABS[tab]}
print(stage, table, sep="\\n\\n")
"""


def _replay(settings: ObserverSettings) -> str:
    if not settings.trial:
        return ""
    return f"""\
replayed = wb.staircase(task, focus, {settings.condition!r}, trials={STAIRCASE_TRIALS}, seed=seed)
decisions[{settings.focus}] = decisions[{settings.focus}].as_recorded(replayed.trials.correct[{settings.trial - 1}])
"""


def _for_each(measurement: str) -> str:
    return f"""\
parts = []
for name, observer in zip(names, observers):
    for views in ("learned", "novel"):
        threshold = wb.threshold(task, observer, views, trials={TRIALS}, seed=seed)
        part = {measurement}
        parts.append(pd.DataFrame(part).assign(observer=name, views=views, threshold=threshold.value))
table = pd.concat(parts, ignore_index=True)"""


_TABS = {
    STAIRCASES: _for_each(f"wb.staircase(task, observer, views, trials={STAIRCASE_TRIALS}, seed=seed).trials"),
    CURVES: _for_each(f"thresholds.psychometric_curve(task, observer, views, {TRIALS}, seed).columns()"),
    TRIAL: "table = pd.DataFrame(inspection.open_up(task, focus, stimuli).columns())",
    SPHERE: 'table = pd.DataFrame(sphere.sphere_map(task, focus).columns() if hasattr(focus, "score") else {})',
}


def _rows(array: Array) -> str:
    return source_list([str(row) for row in array.tolist()])
