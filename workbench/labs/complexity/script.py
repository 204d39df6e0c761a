"""The script behind a `ComplexityLab`'s Code button."""

from pathlib import Path

from workbench.export import source_list
from workbench.labs.complexity import displays as shown
from workbench.labs.complexity.cast import Cast, OwnObject
from workbench.labs.complexity.settings import ComplexitySettings
from workbench.rendering.surfaces import CREASE_DEGREES


def complexity_script(settings: ComplexitySettings, tab: str) -> str:
    """It makes `stage`, the posterior of the one trial, and one tab's `table` or `pictures`."""
    return f"""\
import numpy as np
import pandas as pd
import trimesh
import workbench as wb
from workbench.complexity import live, toy
from workbench.complexity.design import Design, Objects
from workbench.complexity.settings import Settings
from workbench.rendering.camera import Camera

{_objects(settings.cast)}

camera = Camera(silhouette={settings.silhouette})
design = Design(Objects(objects), Settings(seed={settings.seed}, view_range={settings.view_range!r}, camera=camera))
view = np.array({source_list([str(list(row)) for row in settings.view])})
trial = live.Memory(design).observe(
    {settings.shown}, view, contrast={settings.contrast}, noise_sd={settings.noise_sd}, views={settings.views}
)
stage = pd.DataFrame(dict(object=design.objects.names, posterior=trial.posterior))
print(stage)

{_tab(settings, tab)}
"""


def _tab(s: ComplexitySettings, tab: str) -> str:
    if tab == shown.OBJECTS:
        return f"pictures = live.contact_sheet(design, {shown.SHEET_VIEWS})"
    if tab == shown.TOY:
        return f"table = pd.DataFrame(toy.rows(toy.toy_tasks(stored={s.toy_views}, seed={s.seed})))\nprint(table)"
    return f"""\
result = wb.view_complexity(
    objects, max_views={s.max_views}, trials={s.trials}, seed={s.seed}, test_sets={s.test_sets},
    view_range={s.view_range!r}, silhouette={s.silhouette}, focus={s.focus}, method={s.method!r},
)
table = result.table(criterion={s.criterion})
print("VX:", result.estimate(criterion={s.criterion}))"""


def _objects(cast: Cast) -> str:
    if cast.set_name:
        return f"objects = wb.object_set({cast.set_name!r})"
    files = [own for own in cast.own.values() if own.path]
    sources = []
    for member in cast.members:
        if isinstance(member, str):
            sources.append(f"wb.named_object({member!r})")
        else:
            sources.append(f"files[{files.index(member)}]" if member.path else _written_out(member))
    lines = []
    if files:
        lines.append("# Put any files that you uploaded beside this script, under these names.")
        placing = f"equal_size={cast.placing.equal_size}, up={cast.placing.up!r}"
        lines.append(f"files = wb.load_objects({[file.path for file in files]!r}, {placing})")
    for index, file in enumerate(files):
        if file.name != Path(str(file.path)).name:
            lines.append(f'files[{index}].metadata["name"] = {file.name!r}')
    return "\n".join([*lines, f"objects = {source_list(sources)}"])


def _written_out(own: OwnObject) -> str:
    """A mesh that has no file."""
    arrays = (f"{name}={array.tolist()}" for name, array in own.arrays().items())
    metadata = {"name": own.name, "crease": own.mesh.metadata.get("crease", CREASE_DEGREES)}
    return f"trimesh.Trimesh(metadata={metadata!r}, process=False, {', '.join(arrays)})"
