"""The script behind the Code button of `ClassResults`."""

import os

from workbench.labs.class_displays import POWER, has_own_scatter
from workbench.labs.class_settings import ClassSettings


def class_script(settings: ClassSettings, tab: str) -> str:
    """It makes `table`, the numbers of one tab, and prints what the sentence says."""
    return f"""\
import pandas as pd
import workbench as wb
from workbench.experiments import pooling, rosters

{_roster(settings)}
left_out = {sorted(settings.left_out)!r}
included = [label not in left_out for label in roster.labels()]
runs = [run for run, counts in zip(roster.outcomes, included) if counts and run.record.task == {settings.task!r}]

{_planning(settings) if tab == POWER else _pooling(settings)}
"""


def _roster(settings: ClassSettings) -> str:
    if settings.simulated:
        return "roster = rosters.simulated_class()"
    paths = [settings.paths] if isinstance(settings.paths, str | os.PathLike) else settings.paths
    files = [*(str(path) for path in ([] if paths is None else paths)), *settings.uploads]
    if not files:
        return "roster = rosters.Roster()  # No runs yet."
    advice = "# Put the files that you uploaded beside this script, under these names.\n" if settings.uploads else ""
    return f"{advice}roster = wb.read_class({files!r})"


def _pooling(settings: ClassSettings) -> str:
    table = "table = roster.table(included)"
    if not settings.included:
        return table
    if settings.task == "shadows":
        return f"{table}\nprint(pooling.shadow_contrasts(runs))"
    return f"""\
{table}
found = pooling.pooled(runs, {settings.observer!r})
print(found.mean, found.gain, found.against_best_2d, sep="\\n")"""


def _planning(settings: ClassSettings) -> str:
    sample = "runs" if has_own_scatter(settings.included) else "rosters.simulated_class().outcomes"
    return f"""\
log_sd = pooling.scatter_of_gains({sample})
table = pd.DataFrame(pooling.power_curve({settings.effect!r}, log_sd))
print("Students needed:", pooling.students_needed({settings.effect!r}, log_sd))"""
