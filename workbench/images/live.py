"""What a lab shows of an image task: some ready-made sets, one trial, and curves on shared trials."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from workbench import checks
from workbench.images.makers import gabor
from workbench.images.observers.hotelling import Hotelling
from workbench.images.observers.matchers import NearestImage, NoisyViewer, PixelIdeal, Template
from workbench.images.recognition import curve_on
from workbench.images.spectra import noise_images
from workbench.images.task import ImageTask, Showing
from workbench.numerics import Array
from workbench.simulation.curves import Curve
from workbench.simulation.protocols import Observer
from workbench.simulation.sources import TrialSet
from workbench.simulation.thresholds import thresholds_on

SIZE = 64
TRIALS = 1000
IDEAL = PixelIdeal()
RIVALS: Mapping[str, Observer] = {
    "template": Template(),
    "template with csf": Template(csf=4),
    "nearest image": NearestImage(),
    "hotelling": Hotelling(),
    "simulated person": NoisyViewer(),
}
GABORS: Mapping[str, Callable[[], Mapping[str, ArrayLike]]] = {
    "detection": lambda: {"Gabor": gabor(SIZE, 8), "blank": np.zeros((SIZE, SIZE))},
    "orientations": lambda: {f"{angle}°": gabor(SIZE, 8, angle) for angle in range(0, 180, 30)},
}


@dataclass(frozen=True, eq=False)
class Trial:
    """One trial: the image without noise, the stimulus, and each class's probability and likeliest image."""

    signal: Array
    stimulus: Array
    snr: float
    posterior: Array
    matches: Array


def one_trial(task: ImageTask, shown: int, contrast: float, seed: int) -> Trial:
    """The same seed gives the same image of the class, the same noise, and the same share of the largest shift."""
    rng = checks.generator(seed)
    image = task.bank.firsts[shown] + int(rng.random() * task.bank.counts[shown])
    offsets = np.floor(rng.random((1, 2)) * (2 * task.shifts + 1)).astype(int) - task.shifts
    showing = Showing(np.array([image]), offsets)
    stimulus = task._stimuli(showing, np.array([contrast]), noise_images(task.power, (1, *task.shape), rng))
    posterior = softmax(IDEAL.score(task, stimulus)[0].astype(float))
    lens = task._ideal_lens
    fits = lens.products(np.asarray(stimulus))[0].max(axis=(1, 2)) - contrast * lens.energies / 2
    matches = task.bank.firsts + [each.argmax() for each in np.split(fits, task.bank.firsts[1:])]
    signal = task._signals(showing)[0]
    return Trial(signal, np.asarray(stimulus)[0], task.snr(contrast), posterior, task.bank.take(matches))


def trials_of(task: ImageTask, seed: int, count: int = TRIALS) -> TrialSet:
    """Those that a lab's plots share."""
    return TrialSet(task.trial_source(None), count, seed)


def measured(trials: TrialSet, observer: Observer) -> Curve:
    """An observer's curve, with its threshold."""
    return curve_on(trials, observer, next(thresholds_on(trials, [observer])))


def curves_table(curves: list[Curve], task: ImageTask) -> dict[str, object]:
    """Some curves' points, with their contrasts in a task's noise."""
    snrs = np.concatenate([curve.levels for curve in curves])
    return {
        "observer": [curve.observer for curve in curves for _ in curve.levels],
        "snr": snrs,
        "contrast": task.contrast(snrs),
        "proportion_correct": np.concatenate([curve.proportions for curve in curves]),
    }
