"""The script behind a `StrategyLab`'s Code button."""

from workbench.labs.strategy import displays as shown
from workbench.labs.strategy.settings import StrategySettings

_RESULTS = {
    shown.EVIDENCE: "table = demonstration.growth_table(courses)",
    shown.OBSERVERS: "table = demonstration.fits_table(courses)",
    shown.RECOVERY: "table = shown.recovery()",
}


def strategy_script(settings: StrategySettings, tab: str) -> str:
    """It makes `table`, the numbers of one tab, or `pictures` for the trial that is open."""
    opened = f'pictures = courses["chosen"].fit.stimuli[{settings.trial - 1}]  # Left and right, in cm.'
    return f"""\
import workbench as wb
from workbench.wires import demonstration

task = wb.WireTask(wb.Wire({settings.wire.vertices.tolist()!r}, {settings.wire.kind!r}))
shown = demonstration.Demonstration(
    task,
    internal_sd={settings.internal_sd!r},
    trials={settings.trials},
    candidates={settings.candidates!r},
    seed={settings.seed},
)
courses = shown.courses({settings.person!r})
{_RESULTS.get(tab, opened)}
print(courses["chosen"].fit)  # For a real person: wb.fit_observers(task, wb.choose_trials(task), her_choices)
"""
