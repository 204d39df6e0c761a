"""The share of a group of people in each family, where strategy varies from person to person.

Each person is one of the candidates or none of them, drawn from the group's own mix, whose prior is a Dirichlet with a
weight of 1 on each family and on none. The mix is over candidates and not families: the group can then teach which 2D
observer is common, and many weak runs do not add up to evidence for the smaller family.
"""

import math
from collections.abc import Sequence

import numpy as np

from workbench import checks
from workbench.numerics import Array
from workbench.psychophysics.estimate import Estimate
from workbench.simulation.fitting.candidates import families_of, prior_of
from workbench.simulation.fitting.evidence import DECISIVE, Finding
from workbench.simulation.fitting.fits import ObserverFit

NEITHER = "neither"
_PARTICLES = 4000


def family_shares(fits: Sequence[ObserverFit]) -> dict[str, Estimate]:
    """By family, and last for those whom no observer fits. The fits share their candidates."""
    candidates = fits[0].candidates
    families = [*families_of(candidates), NEITHER]
    members = np.array([*(each.family for each in candidates), NEITHER])[:, None] == families
    weights = prior_of(candidates) * len(families)
    rng = checks.generator(0)
    # The clearest runs go first, so that few particles are lost to a surprise.
    likelihoods = sorted(map(_likelihoods, fits), key=np.sum)
    draws = rng.gamma((weights + _counts(likelihoods, weights, rng)) @ members)
    lows, medians, highs = np.quantile(draws / draws.sum(axis=1, keepdims=True), [0.025, 0.5, 0.975], axis=0).tolist()
    # Among many people, one may get a wrong verdict by chance, so "clearly" takes that many times the evidence.
    clear = math.log(DECISIVE * len(fits))
    verdicts = {fit.verdict for fit in fits if fit.finding is Finding.DECIDED and fit.log_factor > clear}
    verdicts |= {NEITHER for fit in fits if fit.finding is Finding.POOR_FIT}
    # A share may be exactly none unless someone clearly belongs to it, and all unless someone clearly does not.
    return {
        family: Estimate(median, (low if family in verdicts else 0.0, high if verdicts - {family} else 1.0))
        for family, low, median, high in zip(families, lows, medians, highs, strict=True)
    }


def _likelihoods(fit: ObserverFit) -> Array:
    """Of each candidate and last of none, relative to the largest."""
    if fit.finding is Finding.OBSTACLE:
        return np.ones(len(fit.log_evidence))
    if fit.finding is Finding.POOR_FIT:
        return np.eye(len(fit.log_evidence))[-1]
    return np.exp(fit.log_evidence - fit.log_evidence.max())


def _counts(likelihoods: Sequence[Array], weights: Array, rng: np.random.Generator) -> Array:
    """Samples of how many people are each candidate, (particles, candidates), by a particle filter on Pólya's urn."""
    counts = np.zeros((_PARTICLES, len(weights)))
    for person in likelihoods:
        joint = ((weights + counts) * person).ravel().cumsum()
        places = (np.arange(_PARTICLES) + rng.random(_PARTICLES)) * joint[-1] / _PARTICLES
        parents, chosen = np.divmod(joint.searchsorted(places), len(weights))
        counts = counts[parents]
        counts[np.arange(_PARTICLES), chosen] += 1
    return counts
