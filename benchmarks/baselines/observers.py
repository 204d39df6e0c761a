"""The wire observers. Each takes a wire (n, 3), works out once what it can, and returns its scoring function.

Templates are (templates, n, 2), and stimuli (coordinates, n, trials). Log likelihoods leave out their constants.
"""

import itertools

import numpy as np
from scipy.special import i0e

from benchmarks.baselines.wire_task import SIGMA, learned_images

# Enough for the 3D/3D ideal's log likelihood to agree with the workbench's to about 1e-7.
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(20)


def both_orders(templates):
    """Each template, and then its reverse."""
    return np.stack([templates, templates[:, ::-1]], axis=1).reshape(-1, *templates.shape[1:])


def centred(points):
    """Templates or stimuli, whose vertices are both on axis 1."""
    return points - points.mean(axis=1, keepdims=True)


def energies(stimuli):
    return np.einsum("ivt,ivt->t", stimuli, stimuli)


def second_moments(images):
    """S Sᵀ of each image, (n², trials), so that any quadratic form in it is one matrix product."""
    return np.einsum("iut,ivt->uvt", images, images).reshape(-1, images.shape[-1])


def log_sum_exp(logs):
    """Over the first axis. It overwrites its argument."""
    top = logs.max(axis=0)
    logs -= top
    np.maximum(logs, -50, out=logs)  # Underflow would slow exp down.
    return top + np.log(np.exp(logs, out=logs).sum(axis=0))


def determinant(matrix):
    """Of 3 × 3 matrices on the first two axes."""
    (a, b, c), (d, e, f), (g, h, i) = matrix
    return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)


def affine_ideal(vertices, gamma, m):
    templates = both_orders(centred(learned_images(vertices)))
    angles = 2 * np.pi * np.arange(m) / m
    turns = np.array([[np.cos(angles), np.sin(angles)], [-np.sin(angles), np.cos(angles)]])
    copies = templates[:, None] @ turns.transpose(2, 0, 1)
    weights = _affine_weights(copies.reshape(-1, *templates.shape[1:]), gamma)
    return lambda images: log_sum_exp(weights @ _affine_features(images))


def learning_affine_ideal(vertices, gamma=2.54, run_length=120):
    """After each trial it stores the mean of the two images. A whole run is scored at once, under a mask."""
    learned = learned_images(vertices)
    stored_after = np.arange(-len(learned), run_length).repeat(2)
    mask = np.where(stored_after[:, None] < np.arange(run_length), 0, -np.inf)

    def score_run(targets, distractors):
        means = (targets + distractors).T / 2
        memory = both_orders(centred(np.concatenate([learned, means])))
        weights = _affine_weights(memory, gamma)
        unseen = mask[: len(memory), : len(means)]
        return [log_sum_exp(weights @ _affine_features(images) + unseen) for images in (targets, distractors)]

    def score_pairs(targets, distractors):
        runs = [np.s_[..., start : start + run_length] for start in range(0, targets.shape[-1], run_length)]
        return np.hstack([score_run(targets[run], distractors[run]) for run in runs])

    return score_pairs


def _affine_features(images):
    count = images.shape[-1]
    return np.vstack([second_moments(images), images.reshape(-1, count), np.ones(count)])


def _affine_weights(templates, gamma):
    """Under a centred template an image is Gaussian, so its log likelihood is linear in `_affine_features`."""
    count, n, _ = templates.shape
    ridge = (SIGMA / gamma) ** 2
    x, y = np.ascontiguousarray(templates.T)
    xx = (x * x).sum(axis=0) + ridge
    yy = (y * y).sum(axis=0) + ridge
    xy = (x * y).sum(axis=0)
    gram_determinant = xx * yy - xy**2
    # The columns of T (TᵀT + λI)⁻¹.
    dual_x = (yy * x - xy * y) / gram_determinant
    dual_y = (xx * y - xy * x) / gram_determinant
    untranslated = np.eye(n) - 1 / (n + ridge)
    precision = (untranslated[..., None] - dual_x[:, None] * x - dual_y[:, None] * y) / SIGMA**2
    linear = np.vstack([dual_x, dual_y]) / gamma**2
    constant = -0.5 * (linear * np.vstack([x, y])).sum(axis=0) - np.log(gram_determinant)
    return np.vstack([-0.5 * precision.reshape(-1, count), linear, constant]).T


def ideal_2d2d(vertices):
    templates = both_orders(learned_images(vertices))

    def score(images):
        exponents, factors = _turned_gaussians(templates, images, SIGMA)
        top = exponents.max(axis=0)
        terms = factors * np.exp(np.maximum(exponents - top, -50))
        return top + np.log(terms.sum(axis=0))

    return score


def grbf(vertices, width):
    templates = both_orders(learned_images(vertices))

    def responses(images):
        exponents, factors = _turned_gaussians(templates, images, width)
        return factors * np.exp(exponents)

    weights = np.linalg.pinv(responses(templates.T), rcond=1e-10).sum(axis=1)

    def score(images):
        output = weights @ responses(images)
        return np.minimum(output, 2 - output)

    return score


def _turned_gaussians(templates, images, sd):
    """A Gaussian on each template, averaged over in-plane turns, is factor × exp(exponent)."""
    x, y = images
    conjugates = templates @ [1, -1j]
    match = np.abs(conjugates @ (x + 1j * y)) / sd**2
    energy = energies(templates.T)[:, None] + energies(images)
    return match - energy / (2 * sd**2), i0e(match)


def affine_nearest_neighbor(vertices, width=0.125):
    templates = both_orders(centred(learned_images(vertices)))
    projectors = (templates @ np.linalg.pinv(templates)).reshape(len(templates), -1)

    def score(images):
        shapes = centred(images)
        squared_distances = 1 - projectors @ second_moments(shapes) / energies(shapes)
        return log_sum_exp(squared_distances / (-2 * width**2))

    return score


def recognition_polynomial(vertices):
    def gram(images, four):
        edges = images[:, four[1:]] - images[:, four[:1]]
        return np.einsum("iut,ivt->uvt", edges, edges)

    templates = learned_images(vertices).T
    fours = [list(four) for four in itertools.combinations(range(len(vertices)), 4)]
    template_grams = [gram(templates, four)[..., None] for four in fours]

    def score(images):
        total = 0
        for four, template_gram in zip(fours, template_grams, strict=True):
            misfits = determinant(gram(images, four)[:, :, None] - template_gram)
            total -= np.einsum("kt,kt->t", misfits, misfits)
        return total

    return score


def linear_combination(vertices):
    n = len(vertices)
    learned_coordinates = learned_images(vertices).mT.reshape(-1, n)
    span = np.vstack([learned_coordinates, np.ones(n)])
    to_residual = np.eye(n) - np.linalg.pinv(span, rcond=1e-5) @ span
    to_reversed_residual = to_residual[::-1, ::-1].copy()
    return lambda images: -np.minimum(energies(to_residual @ images), energies(to_reversed_residual @ images))


def ideal_3d3d(vertices):
    orders = both_orders(vertices[None]) / SIGMA**2

    def score(stimuli):
        logs = [_log_fisher_constant(order.T @ stimuli) for order in orders]
        return np.logaddexp(*logs) - energies(stimuli) / (2 * SIGMA**2)

    return score


def _log_fisher_constant(matrices):
    """The log of the mean of exp(tr RᵀF) over rotations R, for F of (3, 3, trials).

    With signed singular values, the mean is ∫ I₀((s₁−s₂)t) I₀((s₁+s₂)(1−t)) exp(s₃(1−2t)) dt on [0, 1].
    The integrand is a spike at t = 0, so the nodes crowd there, and end where it has fallen by e⁻¹⁶.
    """
    s1, s2, s3 = np.linalg.svd(matrices.T, compute_uv=False).T
    s3 = np.copysign(s3, determinant(matrices))
    decay = 2 * (s2 + s3)
    reach = 16 / np.maximum(decay, 16)
    roots = (_NODES + 1) / 2
    t = np.outer(roots**2, reach)
    integrand = i0e((s1 - s2) * t) * i0e((s1 + s2) * (1 - t)) * np.exp(-decay * t)
    integral = reach * ((roots * _WEIGHTS) @ integrand)
    return s1 + s2 + s3 + np.log(integral)
