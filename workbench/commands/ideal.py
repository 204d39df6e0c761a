"""The report on a folder of images."""

from concurrent.futures import Executor
from pathlib import Path

import pandas as pd

from workbench import checks
from workbench.commands.report import publish
from workbench.export import unused_name
from workbench.images.files import folder_images
from workbench.images.recognition import ImageThreshold, image_threshold
from workbench.images.task import ImageTask
from workbench.plots.report import Report
from workbench.plots.results import spec_of

_MOST_CLASSES_DRAWN = 200
_MOST_CLASSIFIED_WORK = 4_000_000
"""Images times their pixels. Past this, a classification image would take far longer than the threshold."""


def run(
    folder: Path,
    out: Path | None,
    *,
    background: str | float,
    encoding: str,
    size: int | None,
    noise: str | float,
    noise_sd: float,
    shifts: int,
    views: str,
    criterion: float,
    human: float | None,
    trials: int,
    seed: int,
    executor: Executor | None,
) -> None:
    """Print the threshold as soon as it is known, and then write the figures."""
    if human is not None:
        checks.positive("--human", human)
    images, note = folder_images(folder, background, encoding, size)
    print(note, flush=True)
    task = ImageTask(images, noise, shifts, noise_sd=noise_sd)
    found = image_threshold(task, None, views, trials, seed, executor, criterion=criterion)
    out = out or _beside(folder.resolve())
    publish([lambda: _threshold(found, human, note), lambda: _figures(found, executor)], out)
    print(f"The figures and tables are in {out}")


def _beside(folder: Path) -> Path:
    taken = {each.name for each in folder.parent.iterdir()}
    return folder.parent / unused_name(f"{folder.name.replace('.', '-')}-ideal", taken)


def _threshold(found: ImageThreshold, human: float | None, note: str) -> Report:
    text = f"{found}\n"
    row = {**found.snr.cells("snr"), **found.energy.cells("energy"), **found.contrast.cells("contrast")}
    if human is not None and found.snr.known:
        efficiency = found.efficiency(human)
        text += (
            f"A person whose threshold is {human:g} times the images, which is a peak contrast of "
            f"{human * found.task.peak:.3g}, has an efficiency of {100 * efficiency} percent.\n"
        )
        row |= {"human_contrast": human, **efficiency.cells("efficiency")}
    settings = {"views": found.views, "criterion": found.criterion, **found.record, "images": note}
    return Report(text, {"threshold": pd.DataFrame([row | settings])})


def _figures(found: ImageThreshold, executor: Executor | None) -> Report:
    curve = found.curve(executor)
    report = Report("", {"curve": pd.DataFrame(curve.columns())}, {"curve": spec_of(curve)})
    if not found.snr.known:
        return report
    confusion = found.confusion(executor=executor)
    report += Report(f"At the threshold. {confusion}\n", {"confusions": confusion.table().reset_index(names="shown ↓")})
    if len(found.task.classes) <= _MOST_CLASSES_DRAWN:
        report.figures["confusions"] = spec_of(confusion)
    if len(found.task.bank) * found.task.bank.pixels <= _MOST_CLASSIFIED_WORK:
        report.figures["templates"] = spec_of(found.classification_image(trials=4000))
    return report
