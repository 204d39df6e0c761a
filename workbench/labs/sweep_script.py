"""The script behind a `SweepLab`'s Code button."""

from workbench.export import source_list
from workbench.labs import sweep_displays as shown
from workbench.labs.sweep_settings import SweepSettings
from workbench.wires.observers.protocol import describe
from workbench.wires.studies import PAPER_COPIES


def sweep_script(settings: SweepSettings, tab: str) -> str:
    """The table behind one tab."""
    own = tab in (shown.MAP, shown.TURNS, shown.COUNTS)
    wires = [
        f"{number}: wb.Wire({wire.vertices.tolist()}, kind={wire.kind!r})"
        for number, wire in enumerate(settings.wires)
        if wire.kind == settings.kind or not own
    ]
    observers = shown.compared(settings) if own else settings.everyone
    named = source_list([f"{name!r}: {describe(observer, 'wb.')}" for name, observer in observers.items()], "{}")
    size = f"trials={settings.trials}, seed={settings.seed}"
    grid = f"gammas = {list(shown.GAMMAS)}\ntable = studies.affine_grid(tasks, gammas"
    body = {
        shown.MAP: f"{grid}, {list(PAPER_COPIES)}, {size}, views={settings.views!r})",
        shown.BY_GAMMA: f"{grid}, [1, {shown.second_m(settings)}], {size})",
        shown.TURNS: f"observers = {named}\ntable = studies.turning_away(tasks, observers, {size})",
        shown.COUNTS: f"observers = {named}\ntable = studies.learning_more(tasks, observers, {size})",
    }.get(tab, f"observers = {named}\ntable = studies.thresholds(tasks, observers, {size})")
    if tab == shown.EFFICIENCY:
        simulated = f"studies.thresholds(tasks, {{'simulated': {describe(settings.person, 'wb.')}}}, {size})"
        person = f"studies.typed_thresholds(tasks, {dict(settings.thresholds)})" if settings.thresholds else simulated
        body += f"\nperson = {person}\ntable = studies.efficiencies(table, person, target_sd={settings.target_sd!r})"
    return f"""\
import workbench as wb
from workbench.wires import studies

wires = {source_list(wires, "{}")}
tasks = {{number: wb.WireTask(wire, target_sd={settings.target_sd!r}) for number, wire in wires.items()}}
{body}
print(table)
"""
