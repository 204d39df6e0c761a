"""The exercises in which a student writes a function: its cases, the real thing, and the usual mistakes."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy import stats

import workbench as wb
from workbench.detection import places
from workbench.numerics import Array, log_sum_exp
from workbench.psychophysics.summaries import mean_of
from workbench.wires.task import WireTask

Case = tuple[Any, ...]
"""A function's arguments."""


@dataclass(frozen=True)
class Build:
    """One exercise.

    Attributes
    ----------
    right, source
        The real thing, and what to call it.
    mistakes
        Functions that make the usual ones, by the hint that each deserves. ``hint`` is for any other.
    compared
        The part of a result that matters, given its case too.
    within
        The relative error that is allowed.
    """

    case: Callable[[Generator], Case]
    right: Callable[..., ArrayLike]
    source: str
    mistakes: Mapping[str, Callable[..., ArrayLike]]
    hint: str
    compared: Callable[..., Array] = lambda result, *_case: result
    within: float = 0.001


def _image_in_noise(rng: Generator) -> Case:
    signal = rng.uniform(0.04, 0.1) * places.SIGNAL
    noise_sd = rng.uniform(0.1, 0.2)
    return signal + noise_sd * rng.standard_normal(signal.shape), signal, noise_sd


def _log_ratio(image: Array, signal: Array, noise_sd: float) -> float:
    return float(stats.norm.logpdf(image, signal, noise_sd).sum() - stats.norm.logpdf(image, 0, noise_sd).sum())


_LIKELIHOOD_RATIO = Build(
    _image_in_noise,
    _log_ratio,
    "the ratio of the two Gaussian densities",
    {
        "The sign is reversed: an image that is like the signal should give a large value.": (
            lambda *case: -_log_ratio(*case)
        ),
        "That is the match alone. Take away half of the signal's energy, which is the sum of its squares.": (
            lambda image, signal, sd: (image * signal).sum() / sd**2
        ),
        "Take away only half of the signal's energy.": lambda image, signal, sd: (
            ((image - signal) * signal).sum() / sd**2
        ),
        "Divide by the variance, which is noise_sd**2, and not by noise_sd.": lambda *case: _log_ratio(*case) * case[2],
        "Nearly: now divide by the noise's variance.": lambda *case: _log_ratio(*case) * case[2] ** 2,
        "It is twice too large. A Gaussian's exponent has 2σ² below the line.": lambda *case: 2 * _log_ratio(*case),
        "That is the ratio itself. Return its log.": lambda *case: np.exp(_log_ratio(*case)),
        "Sum over the pixels, and do not take their mean.": lambda *case: _log_ratio(*case) / case[0].size,
    },
    "Multiply the image by the signal pixel by pixel, sum, take away half the energy, and divide by the variance.",
)


def _marginal(logs: Array) -> float:
    return float(log_sum_exp(logs, axis=0)) - math.log(len(logs))


_MARGINAL = Build(
    lambda rng: (rng.normal(-1, 2, rng.integers(9, 50)),),
    _marginal,
    "the ideal observer's sum",
    {
        "That takes the best place, and ignores the rest. Every place counts.": np.max,
        "You have averaged the logs. Go back to ratios with np.exp, average those, and then take the log.": np.mean,
        "Adding logs multiplies the ratios, as if the signal were in every place at once. It is in only one.": np.sum,
        "Each place has a prior of one over their number, so take the mean, and not the sum.": (
            lambda logs: log_sum_exp(logs, axis=0)
        ),
        "That is the ratio. Return its log.": lambda logs: np.exp(logs).mean(),
    },
    "It takes np.exp, a mean and np.log, in that order.",
)


def _residuals(images: Array, basis: Array) -> Array:
    return np.array([np.linalg.lstsq(basis, image)[1].sum() for image in images])


def _affine_residuals(images: Array, template: Array) -> Array:
    return _residuals(images, np.column_stack([template, np.ones(len(template))]))


_AFFINE_FIT = Build(
    lambda rng: (rng.normal(1, 3, (7, 5, 2)), rng.normal(0, 3, (5, 2))),
    _affine_residuals,
    "a least-squares affine fit",
    {
        "That map can stretch and shear the template, but not move it. Keep the column of ones.": _residuals,
        "That is the distance to the template as it is. Take the distance to the fit.": (
            lambda images, template: ((images - template) ** 2).sum(axis=(1, 2))
        ),
        "Leave it squared: that is what a Gaussian's exponent has.": lambda *case: np.sqrt(_affine_residuals(*case)),
        "Sum the squares, and do not take their mean.": lambda *case: _affine_residuals(*case) / 10,
        "The sign is reversed: a good fit leaves little unexplained.": lambda *case: -_affine_residuals(*case),
    },
    "The fit is basis @ np.linalg.pinv(basis) @ images. Square what is left, and sum over the last two axes.",
)


def _wire_images(rng: Generator) -> Case:
    task = WireTask(wb.Wire.random(seed=int(rng.integers(100))))
    views = np.concatenate([task.templates[:4], task.templates[4:7, ::-1]])
    return task, views + rng.normal(0, 0.5, views.shape)


def _distances(task: WireTask, images: Array, ends: tuple[int, ...] = (1, -1)) -> Array:
    templates = np.concatenate([task.templates[:, ::end] for end in ends])
    return ((images[:, None] - templates) ** 2).sum(axis=(2, 3))


_NEAREST_VIEW = Build(
    _wire_images,
    wb.NearestView().score,
    "wb.NearestView",
    {
        "The higher score is chosen, so a small distance must score high. Put a minus in front.": (
            lambda *case: _distances(*case).min(axis=1)
        ),
        "Nearly. It does not know which end of the wire is which, so add task.templates[:, ::-1].": (
            lambda *case: -_distances(*case, ends=(1,)).min(axis=1)
        ),
        "Put a minus in front, and add the templates read from the other end: task.templates[:, ::-1].": (
            lambda *case: _distances(*case, ends=(1,)).min(axis=1)
        ),
        "That is the farthest template. Take the minimum first, and then change the sign.": (
            lambda *case: -_distances(*case).max(axis=1)
        ),
        "That would choose alike, but leave the distance squared.": lambda *case: (
            -np.sqrt(_distances(*case).min(axis=1))
        ),
    },
    "images[..., None, :, :] - templates sets each image against each template. Square it, and sum the last two axes.",
)


def _settles_at(stepped: Array, level: float) -> Array:
    """Whether each step goes up, and the proportion correct at which the two cancel."""
    after_right, after_wrong = np.log(stepped / level)
    return np.array([after_right > 0, after_wrong > 0, after_wrong / (after_wrong - after_right)])


def _stepping(after_right: float, after_wrong: float) -> Callable[[float], ArrayLike]:
    return lambda level: level * 1.1 ** np.array([after_right, after_wrong])


_STAIRCASE = Build(
    lambda rng: (rng.uniform(0.01, 3),),
    _stepping(-1, 3),
    "a rule that settles at 75% correct",
    {
        "Equal steps cancel at 50% correct, which is guessing. The step up must be the larger.": _stepping(-1, 1),
        "Those steps cancel at 25% correct. It is the step up that must be the larger.": _stepping(-3, 1),
        "Those steps cancel at 67% correct. At 75% there are three right answers to each wrong one.": _stepping(-1, 2),
        "Those steps cancel at 80% correct. At 75% there are three right answers to each wrong one.": _stepping(-1, 4),
        "It goes the wrong way. A right answer should lower the contrast.": _stepping(1, -3),
    },
    "Three steps down must undo one step up: divide by a factor, or multiply by that factor cubed.",
    _settles_at,
    0.02,
)

_POOLING = Build(
    lambda rng: (rng.lognormal(-1, 0.7, 12),),
    lambda efficiencies: math.exp(mean_of(np.log(efficiencies)).value),
    "the class's mean in ClassResults",
    {
        "That is the ordinary mean, which a few large ratios pull up. Average the logs.": np.mean,
        "That is the mean of the logs. Go back to an efficiency with np.exp.": lambda each: np.log(each).mean(),
        "The median is fair too, but it wastes data. Average the logs.": np.median,
        "np.exp undoes np.log, and not np.log10.": lambda each: np.exp(np.log10(each).mean()),
    },
    "It takes np.log, a mean and np.exp, in that order.",
)


def _joined(arm: Array, signs: ArrayLike, step: int = -1) -> Array:
    return np.concatenate([arm, np.zeros((1, 3)), (arm * signs)[::step]])


_MIRROR = Build(
    lambda rng: (rng.normal(0, 3, (2, 3)),),
    lambda arm: _joined(arm, [-1, 1, 1]),
    "the arm's reflection in the plane x = 0",
    {
        "The second arm is in the wrong order. It runs from the middle outwards, so reverse its rows.": (
            lambda arm: _joined(arm, [-1, 1, 1], 1)
        ),
        "That reflects it through a point. A mirror changes the sign of x alone.": lambda arm: _joined(arm, -1),
        "The second arm lies on the first. Change the sign of its x.": lambda arm: _joined(arm, 1),
    },
    "Stack the arm, the point [0, 0, 0], and then arm[::-1] * [-1, 1, 1].",
)


def _of_choices(first: Array, choices: Array) -> Array:
    return np.where(choices == 0, first, 1 - first)


_EVIDENCE = Build(
    lambda rng: (rng.uniform(0.05, 0.95, 20), rng.integers(2, size=20)),
    lambda first, choices: stats.bernoulli.logpmf(choices, 1 - first).sum(),
    "the Bernoulli likelihood",
    {
        "That ignores her choices. Where she chose the second image, the chance is 1 − chance_first.": (
            lambda first, _choices: np.log(first).sum()
        ),
        "The two choices are swapped: 0 is the first image.": lambda first, choices: np.log(
            _of_choices(first, 1 - choices)
        ).sum(),
        "That is the likelihood itself. Return its log.": lambda *case: _of_choices(*case).prod(),
        "Trials are independent, so their chances multiply, and their logs add.": (
            lambda *case: np.log(_of_choices(*case).sum())
        ),
        "Sum the logs, and do not average them: evidence grows with the trials.": (
            lambda *case: np.log(_of_choices(*case)).mean()
        ),
    },
    "np.where(choices == 0, chance_first, 1 - chance_first) has the chance of each choice that she made.",
)


def _letters_in_noise(rng: Generator) -> Case:
    signals = rng.uniform(0.1, 0.3) * np.array([np.squeeze(each) for each in wb.letters("IMW", size=16).values()])
    return signals[0] + rng.normal(0, 0.15, signals[0].shape), signals, 0.15


def _log_likelihoods(image: Array, signals: Array, noise_sd: float) -> Array:
    return stats.norm.logpdf(image, signals, noise_sd).sum(axis=(1, 2))


_NAMING = Build(
    _letters_in_noise,
    _log_likelihoods,
    "the Gaussian log likelihoods, but for a constant",
    {
        "The sign is reversed: the nearest letter should score highest.": lambda *case: -_log_likelihoods(*case),
        "The match alone favours letters with much ink. Take away half of each one's energy.": (
            lambda image, signals, sd: (image * signals).sum(axis=(1, 2)) / sd**2
        ),
        "That would name the same letter, but a log likelihood is divided by 2σ².": (
            lambda image, signals, _sd: -((image - signals) ** 2).sum(axis=(1, 2))
        ),
        "It is twice too large. A Gaussian's exponent has 2σ² below the line.": lambda *case: (
            2 * _log_likelihoods(*case)
        ),
    },
    "Square image - signals, sum over the last two axes, and divide by −2σ².",
    lambda scores, *_case: scores - scores.mean(),
)


def _to_views(image: Array, views: Array) -> Array:
    return ((views - image) ** 2).sum(axis=(2, 3))


_NEAREST_NEIGHBOUR = Build(
    lambda rng: (rng.random((8, 8)), rng.random((3, 5, 8, 8))),
    lambda *case: _to_views(*case).min(axis=1),
    "a search through every view",
    {
        "That is the mean over the views. Only the nearest one counts.": lambda *case: _to_views(*case).mean(axis=1),
        "That is the farthest view. Take the nearest.": lambda *case: _to_views(*case).max(axis=1),
        "That would name the same object, but leave it squared.": lambda *case: np.sqrt(_to_views(*case).min(axis=1)),
    },
    "Square views - image, sum over the last two axes, and take the minimum over each object's views.",
)


def _depths(rng: Generator) -> Case:
    x = rng.uniform(0.5, 4)
    return wb.ShadowInference(x, 10).depth.grid, x


_DEPTH = Build(
    _depths,
    lambda _z, x: wb.ShadowInference(x, 10).depth.density,
    "the lab's posterior, but for a constant",
    {
        "That is dx/dθ. A depth is likely where the shadow moves little, so take one over it.": (
            lambda z, x: (x**2 + z**2) / z
        ),
        "That is dθ/dz. The data are x, so differentiate θ = arctan(x/z) with respect to x.": (
            lambda z, x: x / (x**2 + z**2)
        ),
        "That is the angle itself. Its derivative with respect to x is wanted.": lambda z, x: np.arctan(x / z),
    },
    "The derivative of arctan(u) is 1/(1 + u²), and here u = x/z.",
    lambda density, *_case: density / density.sum(),
)

BUILDS = {
    "likelihood ratio": _LIKELIHOOD_RATIO,
    "marginal": _MARGINAL,
    "affine fit": _AFFINE_FIT,
    "nearest view": _NEAREST_VIEW,
    "staircase": _STAIRCASE,
    "pooling": _POOLING,
    "mirror": _MIRROR,
    "evidence": _EVIDENCE,
    "naming": _NAMING,
    "nearest neighbour": _NEAREST_NEIGHBOUR,
    "depth": _DEPTH,
}
