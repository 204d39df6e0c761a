"""The script behind an `ImageLab`'s Code button."""

from workbench.export import source_list
from workbench.images import live
from workbench.labs.images import displays as shown
from workbench.labs.images import sources
from workbench.labs.images.settings import ImageSettings
from workbench.labs.images.sources import Own
from workbench.simulation.observers import describe


def image_script(s: ImageSettings, tab: str) -> str:
    """It makes `stage`, the posterior of the one trial, and one tab's `table` or `pictures`."""
    return f"""\
import numpy as np
import pandas as pd
import workbench as wb
from workbench.images import live

{_images(s)}
task = wb.ImageTask(images, noise={s.exponent!r}, shifts={s.shifts}, noise_sd={s.noise_sd!r})

trial = live.one_trial(task, shown={s.shown}, contrast={s.contrast!r}, seed={s.seed})
stage = pd.DataFrame({{"class": task.classes, "posterior": trial.posterior}})

{_tab(s, tab)}
"""


def _tab(s: ImageSettings, tab: str) -> str:
    if tab == shown.IMAGES:
        return "pictures = task.images"
    size = f"trials={live.TRIALS}, seed={s.seed}"
    rival = f"rival = wb.image_threshold(task, {describe(s.observer, 'wb.')}, {size})"
    if tab == shown.TEMPLATES:
        return f"""\
{rival}
found = rival.classification_image(trials={shown.TEMPLATE_TRIALS})
table = pd.DataFrame({{"class": found.classes, "correlation": found.correlations}})
print(found)"""
    return f"""\
ideal = wb.image_threshold(task, wb.PixelIdeal(), {size})
{rival}
confusion = ideal.confusion(task.snr({s.contrast!r}))
curves = live.curves_table([ideal.curve(), rival.curve()], task)
table = pd.concat([pd.DataFrame(confusion.columns()), pd.DataFrame(curves)], ignore_index=True)
print(ideal, rival, confusion, sep="\\n")"""


def _images(s: ImageSettings) -> str:
    source = s.stimuli
    if isinstance(source, Own):
        reading = f"background={s.background!r}, encoding={s.encoding!r}, size={sources.LARGEST_SIDE}"
        if source.folder:
            return f"images = wb.load_images({str(source.folder)!r}, {reading})"
        if source.arrays:
            entries = [f"{name!r}: np.array({stack.tolist()})" for name, stack in source.arrays.items()]
            return f"images = {source_list(entries, '{}')}"
        return f'# Put the files that you uploaded in this folder.\nimages = wb.load_images("stimuli", {reading})'
    if source == sources.LETTERS:
        return f"images = wb.letters({s.letters!r}, size={live.SIZE})"
    if source in live.GABORS:
        return f"images = live.GABORS[{source!r}]()  # From wb.gabor."
    return f"images = wb.mesh_views(wb.object_set({source!r}), views={sources.MESH_VIEWS}, size={live.SIZE})"
