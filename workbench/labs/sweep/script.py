"""The script behind a `SweepLab`'s Code button."""

from collections.abc import Mapping

from workbench.export import source_list
from workbench.labs.sweep import displays as shown
from workbench.labs.sweep.settings import SweepSettings
from workbench.simulation.observers import describe
from workbench.simulation.protocols import Observer
from workbench.wires.studies import PAPER_COPIES


def sweep_script(settings: SweepSettings, tab: str) -> str:
    """It makes `table`, the numbers of one tab."""
    kinds = {
        shown.BY_GAMMA: list(settings.tasks),
        shown.OBSERVERS: list(settings.tasks),
        shown.EFFICIENCY: settings.kinds_of_person,
    }.get(tab, [settings.kind])
    wires = [
        f"{number}: wb.Wire({wire.vertices.tolist()}, kind={wire.kind!r})"
        for number, wire in enumerate(settings.wires)
        if wire.kind in kinds
    ]
    return f"""\
import pandas as pd
import workbench as wb
from workbench.wires import studies

wires = {source_list(wires, "{}")}
tasks = {{number: wb.WireTask(wire, target_sd={settings.target_sd!r}) for number, wire in wires.items()}}
gammas = {list(shown.GAMMAS)}
copies = {[1, shown.second_m(settings)] if tab == shown.BY_GAMMA else list(PAPER_COPIES)}
size = dict(trials={settings.trials}, seed={settings.seed})
{_body(settings, tab, kinds)}
print(table)
"""


def _body(settings: SweepSettings, tab: str, kinds: list[str]) -> str:
    if tab == shown.MAP:
        inspected = f"{{'inspected': {describe(settings.inspected, 'wb.')}}}"
        return f"""\
print(studies.thresholds(tasks, {inspected}, views={settings.views!r}, **size))
grid = studies.affine_grid(tasks, gammas, copies, views={settings.views!r}, **size)
table = studies.with_best_marked(grid, tasks, {settings.views!r})"""
    if tab == shown.BY_GAMMA:
        return "table = studies.affine_grid(tasks, gammas, copies, **size)"
    if tab in (shown.TURNS, shown.COUNTS):
        study = "turning_away" if tab == shown.TURNS else "learning_more"
        return f"observers = {_named(shown.compared(settings))}\ntable = studies.{study}(tasks, observers, **size)"
    bound = "\n    parts.append(studies.best_2d_thresholds(own, **size))" if tab == shown.EFFICIENCY else ""
    models = f"""\
observers = {_named(settings.everyone)}
parts = []
for kind in {kinds!r}:
    own = {{number: task for number, task in tasks.items() if task.wire.kind == kind}}
    parts.append(studies.thresholds(own, observers, **size))
    parts.append(studies.best_affine_thresholds(own, **size)){bound}
table = pd.concat(parts, ignore_index=True)"""
    return models if tab == shown.OBSERVERS else f"{models}\n{_efficiencies(settings)}"


def _efficiencies(settings: SweepSettings) -> str:
    if settings.thresholds:
        person = f"studies.typed_thresholds(tasks, {dict(settings.thresholds)})"
    else:
        person = f"studies.thresholds(tasks, {{'simulated': {describe(settings.person, 'wb.')}}}, **size)"
    return f"""\
person = {person}
table = studies.efficiencies(table, person, target_sd={settings.target_sd!r})
table["simulated"] = {not settings.thresholds}"""


def _named(observers: Mapping[str, Observer]) -> str:
    return source_list([f"{name!r}: {describe(observer, 'wb.')}" for name, observer in observers.items()], "{}")
