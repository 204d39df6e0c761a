"""Eq. 1 in double precision, from the distance of each noisy stimulus to each template, pixel by pixel."""

import numpy as np
from scipy.linalg import hadamard
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax

from workbench.numerics.lanes import padded


def patterns(noise, numbers):
    """Each is a field's Gaussians, with the signs of one row of a Hadamard matrix."""
    fields, rows = np.divmod(numbers, noise.buckets)
    buckets = (noise.homes[:, :, None] + np.arange(16)).reshape(len(noise.homes), -1)
    return noise.gaussians[fields] * hadamard(noise.buckets, float)[rows[:, None], buckets[fields]]


class Twin:
    """One test set of a design, with so many views of each object."""

    def __init__(self, design, test_set, views):
        self.design = design
        count = len(design.objects)
        tests = design.test_images().astype(float) - design.zero
        energies = (tests**2).sum(axis=2).reshape(-1, 8, count).mean(axis=1) @ design.priors
        self.energy = energies.mean() if design.settings.is_pooled else energies[test_set]
        shown = design.shown[test_set]
        self.truth = shown % count
        noise = patterns(design.white_noise(), test_set * padded(design.trials) + np.arange(design.trials))
        start = design.starts[test_set]
        self.parts = []
        for index, size in enumerate(views):
            block = 2 ** int(np.ceil(np.log2(size)))
            first = max(start // block * block, start + 8 - size) if size <= design.tested_views else 0
            templates = design.images(index, first, first + size).astype(float) - design.zero
            is_own = (self.truth == index)[:, None] & (start + shown[:, None] // count - first == np.arange(size))
            # ‖sX + N − sT‖² = s²‖T − X‖² − 2s N·(T − X) + ‖N‖²
            apart = cdist(tests[test_set], templates, "sqeuclidean")[shown]
            along = noise @ templates.T - (noise * tests[test_set, shown]).sum(axis=1, keepdims=True)
            self.parts.append((apart, along, is_own))

    def scores(self, snr, rule, known):
        gain = np.sqrt(snr / self.energy)
        found = []
        for index, (apart, along, is_own) in enumerate(self.parts):
            logs = gain * along - gain**2 * apart / 2
            if not known and self.design.settings.focus in (None, index):
                logs[is_own] = -np.inf
            mean = logsumexp(logs, axis=1) - np.log(np.isfinite(logs).sum(axis=1))
            found.append((mean if rule == "ideal" else logs.max(axis=1)) + np.log(self.design.priors[index]))
        return np.transpose(found)

    def answers(self, snr, rule, known):
        """The chance of each answer on each trial. Ties share."""
        scores = self.scores(snr, rule, known)
        is_top = scores >= scores.max(axis=1, keepdims=True) - 1e-9
        return is_top / is_top.sum(axis=1, keepdims=True)

    def accuracy(self, snr, rule="ideal", known=True):
        trials = np.arange(len(self.truth))
        right = self.answers(snr, rule, known)[trials, self.truth]
        if self.design.settings.is_pooled:
            when_known = self.answers(snr, rule, True)
            posteriors = softmax(self.scores(snr, "ideal", True), axis=1)
            right = right - when_known[trials, self.truth] + (when_known * posteriors).sum(axis=1)
        return sum(prior * right[self.truth == index].mean() for index, prior in enumerate(self.design.priors))
