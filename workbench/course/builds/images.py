"""Exercises on inference from images."""

import math

import numpy as np
from numpy.random import Generator
from scipy import stats

import workbench as wb
from workbench.course.builds.build import Build, Case, Mistake
from workbench.detection import places
from workbench.numerics import Array, log_sum_exp


def _image_in_noise(rng: Generator) -> Case:
    signal = rng.uniform(0.04, 0.1) * places.SIGNAL
    noise_sd = rng.uniform(0.1, 0.2)
    return signal + noise_sd * rng.standard_normal(signal.shape), signal, noise_sd


def _log_ratio(image: Array, signal: Array, noise_sd: float) -> float:
    return float(stats.norm.logpdf(image, signal, noise_sd).sum() - stats.norm.logpdf(image, 0, noise_sd).sum())


LIKELIHOOD_RATIO = Build(
    _image_in_noise,
    _log_ratio,
    "the ratio of the two Gaussian densities",
    [
        Mistake(
            "The sign is reversed: an image that is like the signal should give a large value.",
            lambda *case: -_log_ratio(*case),
        ),
        Mistake(
            "That is the match alone. Take away half of the signal's energy, which is the sum of its squares.",
            lambda image, signal, sd: (image * signal).sum() / sd**2,
        ),
        Mistake(
            "Take away only half of the signal's energy.",
            lambda image, signal, sd: ((image - signal) * signal).sum() / sd**2,
        ),
        Mistake(
            "Divide by the variance, which is noise_sd**2, and not by noise_sd.",
            lambda *case: _log_ratio(*case) * case[2],
        ),
        Mistake("Nearly: now divide by the noise's variance.", lambda *case: _log_ratio(*case) * case[2] ** 2),
        Mistake(
            "It is twice too large. A Gaussian's exponent has 2σ² below the line.", lambda *case: 2 * _log_ratio(*case)
        ),
        Mistake("That is the ratio itself. Return its log.", lambda *case: np.exp(_log_ratio(*case))),
        Mistake("Sum over the pixels, and do not take their mean.", lambda *case: _log_ratio(*case) / case[0].size),
    ],
    "The match is (image * signal).sum(), and not np.dot. Take away half the energy, and divide by the variance.",
)


def _marginal(logs: Array) -> float:
    return float(log_sum_exp(logs, axis=0)) - math.log(len(logs))


MARGINAL = Build(
    lambda rng: (rng.normal(-1, 2, rng.integers(9, 50)),),
    _marginal,
    "the ideal observer's sum",
    [
        Mistake("That takes the best place, and ignores the rest. Every place counts.", np.max),
        Mistake(
            "You have averaged the logs. Go back to ratios with np.exp, average those, and then take the log.", np.mean
        ),
        Mistake(
            "Adding logs multiplies the ratios, as if the signal were in every place at once. It is in only one.",
            np.sum,
        ),
        Mistake(
            "Each place has a prior of one over their number, so take the mean, and not the sum.",
            lambda logs: log_sum_exp(logs, axis=0),
        ),
        Mistake("That is the ratio. Return its log.", lambda logs: np.exp(logs).mean()),
    ],
    "It takes np.exp, a mean and np.log, in that order.",
)


def _letters_in_noise(rng: Generator) -> Case:
    signals = rng.uniform(0.1, 0.3) * np.array([np.squeeze(each) for each in wb.letters("IMW", size=16).values()])
    return signals[0] + rng.normal(0, 0.15, signals[0].shape), signals, 0.15


def _log_likelihoods(image: Array, signals: Array, noise_sd: float) -> Array:
    return stats.norm.logpdf(image, signals, noise_sd).sum(axis=(1, 2))


NAMING = Build(
    _letters_in_noise,
    _log_likelihoods,
    "the Gaussian log likelihoods, but for a constant",
    [
        Mistake(
            "The sign is reversed: the nearest letter should score highest.", lambda *case: -_log_likelihoods(*case)
        ),
        Mistake(
            "The match alone favours letters with much ink. Take away half of each one's energy.",
            lambda image, signals, sd: (image * signals).sum(axis=(1, 2)) / sd**2,
        ),
        Mistake(
            "That would name the same letter, but a log likelihood is divided by 2σ².",
            lambda image, signals, _sd: -((image - signals) ** 2).sum(axis=(1, 2)),
        ),
        Mistake(
            "It is twice too large. A Gaussian's exponent has 2σ² below the line.",
            lambda *case: 2 * _log_likelihoods(*case),
        ),
    ],
    "Square image - signals, sum over the last two axes, and divide by −2σ².",
    lambda scores, *_case: scores - scores.mean(),
)


def _to_views(image: Array, views: Array) -> Array:
    return ((views - image) ** 2).sum(axis=(2, 3))


NEAREST_NEIGHBOUR = Build(
    lambda rng: (rng.random((8, 8)), rng.random((3, 5, 8, 8))),
    lambda *case: _to_views(*case).min(axis=1),
    "a search through every view",
    [
        Mistake(
            "That is the mean over the views. Only the nearest one counts.", lambda *case: _to_views(*case).mean(axis=1)
        ),
        Mistake("That is the farthest view. Take the nearest.", lambda *case: _to_views(*case).max(axis=1)),
        Mistake(
            "That would name the same object, but leave it squared.",
            lambda *case: np.sqrt(_to_views(*case).min(axis=1)),
        ),
    ],
    "Square views - image, sum over the last two axes, and take the minimum over each object's views.",
)


def _depths(rng: Generator) -> Case:
    x = rng.uniform(0.5, 4)
    return wb.ShadowInference(x, 10).depth.grid, x


DEPTH = Build(
    _depths,
    lambda _z, x: wb.ShadowInference(x, 10).depth.density,
    "the lab's posterior, but for a constant",
    [
        Mistake(
            "That is dx/dθ. A depth is likely where the shadow moves little, so take one over it.",
            lambda z, x: (x**2 + z**2) / z,
        ),
        Mistake(
            "That is dθ/dz. The data are x, so differentiate θ = arctan(x/z) with respect to x.",
            lambda z, x: x / (x**2 + z**2),
        ),
        Mistake("A density cannot be negative. Take the size of the derivative.", lambda z, x: -z / (x**2 + z**2)),
        Mistake("That is the angle itself. Its derivative with respect to x is wanted.", lambda z, x: np.arctan(x / z)),
    ],
    "The derivative of arctan(u) is 1/(1 + u²), and here u = x/z.",
    lambda density, *_case: density / np.abs(density).sum(),
)
