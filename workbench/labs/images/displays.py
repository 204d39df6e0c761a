"""What an `ImageLab` computes for each display, and how it words it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from workbench.images import live, screens
from workbench.images.classification import ClassificationImage, classification_on
from workbench.images.confusions import Confusion, confusion_on
from workbench.images.task import ImageTask
from workbench.labs.framework.displays import Display, Inputs, Memo, Steps
from workbench.labs.framework.messages import in_app
from workbench.labs.images import sources
from workbench.labs.images.settings import CONTRASTS, ImageSettings
from workbench.labs.posterior_tiles import posterior_tiles
from workbench.numerics import Array
from workbench.plots import images as plots
from workbench.psychophysics.efficiencies import efficiency
from workbench.simulation.curves import Curve
from workbench.simulation.protocols import Observer
from workbench.simulation.thresholds import threshold
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Gallery, Tile

PERFORMANCE = "Performance"
TEMPLATES = "Templates"
IMAGES = "Images"
TEMPLATE_TRIALS = 18_000
SHEET_COLUMNS = 6
_LIKELIEST = 4
_MOST_ON_THE_SHEET = 120
_CLIPPED_SHARE = 0.003


class _OnStage(NamedTuple):
    """One trial, with the task that it is from and the class that it shows."""

    task: ImageTask
    shown: int
    trial: live.Trial


class _Curves(NamedTuple):
    """The ideal's and perhaps the rival's, with the task that they belong to."""

    base: ImageTask
    each: list[Curve]

    def task_in(self, noise_sd: float) -> ImageTask:
        return self.base._with_noise_sd(noise_sd)


def displays(galleries: Mapping[str, Gallery], figures: Mapping[str, LiveFigure]) -> list[Display[ImageSettings]]:
    """The displays, in the order in which they are brought up to date."""
    last_trial = Memo(1)
    last_trials = Memo(1)  # The ideal's curve and its confusions share them.
    last_ideal = Memo(1)

    def on_stage(*inputs: object) -> _OnStage:
        return last_trial(_on_stage, *inputs)

    def trial_inputs(s: ImageSettings) -> Inputs:
        return s.base, s.noise_sd, s.shown, s.contrast, s.seed

    def curves(base: ImageTask, seed: int, rival: Observer, noise_sd: float) -> Steps:
        ideal = last_ideal(live.measured, last_trials(live.trials_of, base, seed), live.IDEAL)
        yield 0.5, _Curves(base, [ideal]) if base.shifts else None
        yield 1, _Curves(base, [ideal, live.measured(live.trials_of(base._with_noise_sd(noise_sd), seed), rival)])

    def confusion(base: ImageTask, seed: int, snr: float) -> Confusion:
        return confusion_on(last_trials(live.trials_of, base, seed), live.IDEAL, snr)

    return [
        Display(galleries["stage"], trial_inputs, on_stage, lambda found: _stage_tiles(*found)),
        Display(
            galleries["posterior"],
            trial_inputs,
            on_stage,
            lambda found: _posterior_tiles(*found),
            table=lambda found: {"class": found.task.classes, "posterior": found.trial.posterior},
        ),
        Display(
            figures["confusions"],
            inputs=lambda s: (s.base, s.seed, s.task.snr(s.contrast)),
            compute=confusion,
            draw=plots.confusions,
            page=PERFORMANCE,
            table=Confusion.columns,
        ),
        Display(
            figures["curves"],
            inputs=lambda s: (s.base, s.seed, s.observer, s.rivals_noise_sd),
            compute=curves,
            draw=lambda found, noise_sd, contrast: plots.curves(
                found.each, found.task_in(noise_sd), contrast, CONTRASTS
            ),
            marks=lambda s: (s.noise_sd, s.contrast),
            table=lambda found, noise_sd, _: live.curves_table(found.each, found.task_in(noise_sd)),
            page=PERFORMANCE,
            slow=True,
            say=lambda found, noise_sd, _: _on_curves(found.each, found.task_in(noise_sd)),
        ),
        Display(
            figures["templates"],
            inputs=lambda s: (s.base, s.seed, s.observer, s.rivals_noise_sd),
            compute=_classification,
            draw=plots.classification,
            marks=lambda s: (s.shown,),
            table=lambda found, _: {"class": found.classes, "correlation": found.correlations},
            page=TEMPLATES,
            slow=True,
            say=lambda found, _: _on_templates(found),
        ),
        Display(
            galleries["sheet"],
            inputs=lambda s: (s.reading,),
            compute=lambda reading: sources.loaded(*reading),
            draw=lambda found: _sheet(found.images),
            page=IMAGES,
            say=lambda found: found.note or _on_sheet(),
        ),
    ]


def _on_stage(base: ImageTask, noise_sd: float, shown: int, contrast: float, seed: int) -> _OnStage:
    return _OnStage(base, shown, live.one_trial(base._with_noise_sd(noise_sd), shown, contrast, seed))


def _in_full(image: Array) -> Array:
    return screens.on_screen(0.95 * image / (np.abs(image).max() or 1))


def _stage_tiles(task: ImageTask, shown: int, trial: live.Trial) -> list[Tile]:
    seen = "Clipped" if np.mean(np.abs(trial.stimulus) > 1) > _CLIPPED_SHARE else "In noise"
    snr = f"{trial.snr:,.0f}" if trial.snr >= 10 else f"{trial.snr:.2g}"
    return [
        Tile(_in_full(trial.signal), task.classes[shown]),
        Tile(screens.on_screen(trial.stimulus), f"{seen}: SNR {snr}"),
    ]


def _posterior_tiles(task: ImageTask, shown: int, trial: live.Trial) -> list[Tile]:
    """The likeliest classes, each by its likeliest image."""
    order = np.argsort(-trial.posterior, kind="stable")[:_LIKELIEST]
    pictures = {index: _in_full(trial.matches[index]) for index in order.tolist()}
    return posterior_tiles(pictures, task.classes, trial.posterior, shown)


def _sheet(images: Mapping[str, Array]) -> list[Tile]:
    stacks = {name: stack.reshape(-1, *stack.shape[-2:]) for name, stack in images.items()}
    each = int(np.clip(_MOST_ON_THE_SHEET // len(stacks), 1, SHEET_COLUMNS))
    peak = max(np.abs(stack).max() for stack in stacks.values())
    return [
        Tile(screens.on_screen(0.95 * image / peak), name if not place else "")
        for name, stack in stacks.items()
        for place, image in enumerate(stack[:each])
    ]


def _classification(base: ImageTask, seed: int, rival: Observer, noise_sd: float) -> ClassificationImage:
    task = base._with_noise_sd(noise_sd)
    found = threshold(task, rival, trials=live.TRIALS, seed=seed)
    if not found.known:
        raise ValueError("That observer has no threshold here, at which to find what it looks for. Choose another.")
    return classification_on(live.trials_of(task, seed, TEMPLATE_TRIALS), rival, found.value)


def _on_curves(found: list[Curve], task: ImageTask) -> str:
    ideal, *others = (curve.threshold for curve in found)
    assert ideal is not None
    if not ideal.known:
        return f"The ideal observer has no threshold on these images: {ideal.reason}."
    first = f"To be right 75% of the time, the ideal needs a contrast of {task.contrast(ideal):.2g} (SNR {ideal:.3g})."
    if not others or others[0] is None:
        return first
    name = found[1].observer
    if not others[0].known:
        return f"{first} “{name}” has no threshold: {others[0].reason}."
    if np.array_equal(found[0].proportions, found[1].proportions):
        return f"{first} “{name}” does just as well, so its curve lies on the ideal's."
    ratio = efficiency(ideal, others[0])
    if ratio.interval[1] < 1:
        about = f"of about {100 * ratio.value:.2g}%" if ratio.value >= 0.001 else "of under 0.1%"
    else:
        about = "that these trials cannot tell from 100%"
    return f"{first} “{name}” needs {task.contrast(others[0]):.2g}, for an efficiency {about}."


def _on_sheet() -> str:
    how = "Upload two or more images of one size, a file for each class, or type letters."
    return how if in_app() else f"{how} For several images in a class, give ImageLab a folder of folders."


def _on_templates(found: ClassificationImage) -> str:
    return (
        f"Each upper image is the mean of the noise that led “{found.observer}” to give that answer, at its threshold. "
        "It shows which pixels count for the answer (light) and against it (dark), under the grain of the noise."
    )
