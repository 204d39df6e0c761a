"""The script behind a `ShadowLab`'s Code button."""

from workbench.labs.shadow import displays as shown
from workbench.labs.shadow.settings import ShadowSettings


def shadow_script(settings: ShadowSettings, tab: str) -> str:
    """It makes `table`, the numbers of one tab, or `pictures` for a tab that has none."""
    if tab in (shown.ILLUSION, shown.REVEAL):
        return f"""\
from workbench.shadows.scene import DEPTHS, Illusion

illusion = {settings.illusion!r}
film = illusion.frames()
pictures = [film.image(frame) for frame in range(len(DEPTHS))]  # In linear luminance.
print("The scene at the last frame:", illusion.layout({settings.arrangement!r}, -1))
"""
    if tab == shown.EDGES:
        return f"""\
from workbench.shadows import edges

pictures = edges.through_aperture({settings.aperture!r})  # By their causes, in linear luminance.
print(*pictures)
"""
    if tab == shown.JUNCTIONS:
        return f"""\
import pandas as pd
from workbench.shadows import edges

table = pd.DataFrame([edges.junction_row(over_dark={settings.over_dark!r}, over_light={settings.over_light!r})])
print(table)
"""
    return f"""\
import pandas as pd
import workbench as wb

inference = wb.{settings.inference!r}
{_posterior(settings.explicit) if tab == shown.BAYES else _ROBUSTNESS}
"""


def _posterior(explicit: str) -> str:
    return f"""\
posterior = inference.{explicit}
table = pd.DataFrame(
    dict({explicit}=posterior.grid, prior=posterior.prior, likelihood=posterior.likelihood, posterior=posterior.density)
)
print(posterior.mode, posterior.median, posterior.mean)"""


_ROBUSTNESS = """\
depths = inference.depth.grid
table = pd.DataFrame(dict(depth=depths, cm_per_radian=inference.sensitivity(depths)))
print(table.loc[table.cm_per_radian.idxmin()])"""
