"""Slow, obvious versions of the wire observers, each derived another way than its kernel."""

import itertools

import numpy as np
from scipy.spatial.transform import Rotation
from scipy.special import i0e, logsumexp, roots_legendre
from scipy.stats import multivariate_normal, norm


def both_orders(templates):
    return np.concatenate([templates, templates[:, ::-1]])


def copies(templates, m):
    turns = [[[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]] for a in 2 * np.pi * np.arange(m) / m]
    return np.concatenate([both_orders(templates) @ turn for turn in turns])


def log_mean(logs):
    return logsumexp(logs, axis=0) - np.log(len(logs))


def affine_ideal(templates, images, gamma, m, sigma):
    """Each coordinate is linear in a Gaussian map, so it is a multivariate normal."""
    logs = []
    for template in copies(templates, m):
        design = np.c_[template, np.ones(len(template))]
        covariance = sigma**2 * np.eye(len(template)) + gamma**2 * design @ design.T
        logs.append(sum(multivariate_normal(template[:, i], covariance).logpdf(images[..., i]) for i in (0, 1)))
    return log_mean(logs)


def ideal_2d2d(templates, images, sigma):
    return log_mean([norm(template, sigma).logpdf(images).sum(axis=(1, 2)) for template in copies(templates, 400)])


def ideal_3d2d(vertices, image, sigma, rows):
    """Every point of a dense grid, with the wire projected at each."""
    heights, weights = roots_legendre(rows)
    around, down = np.meshgrid(np.pi * np.arange(2 * rows) / rows, np.arccos(heights))
    views = Rotation.from_euler("zy", np.c_[around.ravel(), down.ravel()]).as_matrix()
    templates, point = both_orders((vertices @ views.mT)[..., :2]) @ [1, 1j], image @ [1, 1j]
    rho = np.abs(templates.conj() @ point) / sigma**2
    logs = rho + np.log(i0e(rho)) - ((np.abs(templates) ** 2).sum(axis=1) + (image**2).sum()) / (2 * sigma**2)
    shares = np.tile(weights.repeat(2 * rows), 2) / (8 * rows)
    return logsumexp(logs, b=shares) - len(vertices) * np.log(2 * np.pi * sigma**2)


def monte_carlo(vertices, stimulus, sigma, rng):
    """The plain mean over random rotations, for a 2D or a 3D stimulus."""
    posed = both_orders(vertices @ Rotation.random(150_000, rng=rng).as_matrix())[..., : stimulus.shape[1]]
    return log_mean(norm(posed, sigma).logpdf(stimulus).sum(axis=(1, 2)))


def affine_distance(mapped, fixed):
    design = np.c_[mapped, np.ones(len(mapped))]
    residual = fixed - design @ np.linalg.lstsq(design, fixed)[0]
    return (residual**2).sum() / ((fixed - fixed.mean(axis=0)) ** 2).sum()


def polynomial(templates, image):
    total = 0
    for template, (first, *others) in itertools.product(templates, itertools.combinations(range(len(image)), 4)):
        s, t = image[others] - image[first], template[others] - template[first]
        total -= np.linalg.det(s @ s.T - t @ t.T) ** 2
    return total


class ScoresOnly:
    """An observer stripped of its faster routes."""

    def __init__(self, inner):
        self.score = inner.score
