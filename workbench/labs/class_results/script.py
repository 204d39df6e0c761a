"""The script behind the Code button of `ClassResults`."""

import os

from workbench.labs.class_results.displays import POWER
from workbench.labs.class_results.pages import VERDICTS
from workbench.labs.class_results.settings import ClassSettings


def class_script(settings: ClassSettings, tab: str) -> str:
    """It makes `table`, the numbers of one tab, and prints what the sentence says."""
    return f"""\
import pandas as pd

import workbench as wb
from workbench.experiments import pooling, strategies
from workbench.wires import planning

{_roster(settings)}
left_out = {sorted(settings.left_out)!r}
included = [label not in left_out for label in roster.labels()]
runs = [run for run, counts in zip(roster.outcomes, included) if counts and run.record.task == {settings.task!r}]
{_planning(settings) if tab == POWER else _pooling(settings, tab == VERDICTS)}
"""


def _roster(settings: ClassSettings) -> str:
    if settings.simulated:
        return "roster = planning.simulated_class()"
    paths = [settings.paths] if isinstance(settings.paths, str | os.PathLike) else settings.paths
    files = [*(str(path) for path in ([] if paths is None else paths)), *settings.uploads]
    if not files:
        return "from workbench.experiments.rosters import Roster\n\nroster = Roster()  # No runs yet."
    advice = "# Put the files that you uploaded beside this script, under these names.\n" if settings.uploads else ""
    return f"{advice}roster = wb.read_class({files!r})"


def _pooling(settings: ClassSettings, verdicts: bool) -> str:
    table = f"table = roster.table(included{', verdicts=True' * verdicts})"
    if not settings.included:
        return table
    if verdicts and settings.included[0].procedure.fits_strategies:
        return f"{table}\nprint(strategies.Strategies(runs))"
    against = f", {settings.observer!r}" if settings.observers else ""
    return f"{table}\nprint(pooling.pooled(runs{against}))"


def _planning(settings: ClassSettings) -> str:
    return f"""\
plan = planning.Plan.of(runs, effect={settings.effect!r})
table = pd.DataFrame(plan.curve())
print(plan)"""
