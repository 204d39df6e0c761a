"""From the chances of the choices to each candidate's evidence, and from that to a verdict.

A person is a candidate with some internal noise and some rate of lapses. The evidence is the probability of her
choices, averaged over a grid of both. The prior is even in the log of the noise, and Beta(1, 10) in lapses to 0.25.
"""

import enum
import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, softmax

from workbench.numerics import Array, log_sum_exp
from workbench.simulation.fitting.candidates import Candidate, families_of, prior_of
from workbench.simulation.fitting.chances import Chances

DECISIVE = 19
"""The Bayes factor that a verdict needs: odds of 95 to 5."""
FEWEST_TRIALS = 10
LAPSE_EDGES = np.array([0, 0.015, 0.04, 0.08, 0.14, 0.25])
_NOISE_CELLS_AN_OCTAVE = 5
_LEAST_ADEQUATE_Z = -2.33
"""A fit is poor if its own model would make choices as unlikely as hers under 1% of the time."""


class Finding(enum.IntEnum):
    """Why there is a verdict, or why there is none."""

    DECIDED = 0
    TOO_FEW = enum.auto()
    COULD_BE_GUESSING = enum.auto()
    POOR_FIT = enum.auto()
    ONE_FAMILY = enum.auto()
    OBSTACLE = enum.auto()
    """The task itself cannot tell the families apart."""
    TOO_CLOSE = enum.auto()
    COULD_BE_IMITATION = enum.auto()
    """The agreement is loose enough to come from an observer that was not tried."""


class Verdicts(NamedTuple):
    """For each run: the `Finding`, the leading family's index, and its log Bayes factor over any other observer."""

    findings: Array
    leaders: Array
    log_factors: Array

    def shares(self, families: int) -> Array:
        """The share of the runs that go to each family, and last the share that are undecided."""
        outcomes = np.where(self.findings == Finding.DECIDED, self.leaders, families)
        return np.bincount(outcomes, minlength=families + 1) / len(outcomes)


@dataclass(frozen=True, eq=False)
class Hypotheses:
    """Every candidate with every noise and lapse rate of the grid, on some trials."""

    chances: Chances

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        """Those of the chances."""
        return self.chances.candidates

    @cached_property
    def noise_edges(self) -> Array:
        """Of the grid's cells."""
        known = self.chances.internal_sds
        cells = round(_NOISE_CELLS_AN_OCTAVE * math.log2(known[-1] / known[0]))
        return np.geomspace(known[0], known[-1], cells + 1)

    @cached_property
    def probabilities(self) -> Array:
        """Of each choice, (candidates, noises, lapses, trials, alternatives)."""
        edges = self.noise_edges
        considered = self.chances.at(np.sqrt(edges[1:] * edges[:-1]))[:, :, None].astype(np.float32)
        lapses = ((LAPSE_EDGES[1:] + LAPSE_EDGES[:-1]) / 2)[:, None, None].astype(np.float32)
        return (1 - lapses) * considered + lapses / considered.shape[-1]

    @cached_property
    def logs(self) -> Array:
        """Their logs."""
        return np.log(self.probabilities)

    @cached_property
    def _imitation_logs(self) -> Array:
        """Of one who follows a candidate on a share of the trials and is otherwise at chance, (candidates, choices)."""
        shares = np.array([each.imitation for each in self.candidates])[:, None, None]
        surest = self.chances.values[:, 0]
        return np.log(shares * surest + (1 - shares) / surest.shape[-1]).reshape(len(surest), -1)

    @cached_property
    def log_prior(self) -> Array:
        """Of the grid's cells, (noises, lapses)."""
        of_lapses = -np.diff((1 - LAPSE_EDGES) ** 10)
        cells = len(self.noise_edges) - 1
        return np.log(np.outer(np.full(cells, 1 / cells), of_lapses / of_lapses.sum()))

    @cached_property
    def groups(self) -> list[Array]:
        """The candidates of each family, as masks."""
        families = np.array([each.family for each in self.candidates])
        return [families == family for family in families_of(self.candidates)]

    def of_each_trial(self, choices: Array) -> Array:
        """The log probability of one run's first choices, (candidates, noises, lapses, trials)."""
        return self.logs[..., np.arange(len(choices)), choices]

    def evidence(self, log_likelihoods: Array) -> Array:
        """Average (candidates, noises, lapses, runs) over the grid, as logs (candidates, runs)."""
        joint = log_likelihoods + self.log_prior[..., None].astype(log_likelihoods.dtype)
        return log_sum_exp(joint.reshape(len(joint), -1, joint.shape[-1]), axis=1).astype(float)

    def growth(self, choices: Array) -> Array:
        """The probability of each candidate and last of guessing, after each of one run's trials and before any."""
        evidence = self.evidence(self.of_each_trial(choices).cumsum(axis=-1))
        counts = np.eye(self.logs.shape[-1])[choices].cumsum(axis=0)
        logs = np.pad(np.vstack([evidence, guessing_evidence(counts)]), ((0, 0), (1, 0)))
        return softmax(logs + np.log(prior_of(self.candidates))[:, None], axis=0)

    def group_evidence(self, evidence: Array) -> Array:
        """Average that within each of the `groups`, (groups, runs)."""
        shares = prior_of(self.candidates)[:-1] * (len(self.groups) + 1)
        weighted = evidence + np.log(shares)[:, None]
        return np.array([log_sum_exp(weighted[group], axis=0) for group in self.groups])

    def misfit(self, cells: Array, log_likelihoods: Array, trials: int) -> Array:
        """The z of each log likelihood, among those of the choices that its cell, a flat index, would make."""
        shape = (-1, *self.logs.shape[-2:])
        logs = self.logs.reshape(shape)[cells, :trials]
        probabilities = self.probabilities.reshape(shape)[cells, :trials]
        means = (probabilities * logs).sum(axis=-1)
        variances = (probabilities * (logs - means[..., None]) ** 2).sum(axis=-1)
        return (log_likelihoods - means.sum(axis=-1)) / np.sqrt(variances.sum(axis=-1) + 1e-3)

    def judged(self, choices: Array) -> Verdicts:
        """The verdict on each of some runs of the first trials, (runs, trials)."""
        runs, trials = choices.shape
        alternatives = self.logs.shape[-1]
        chosen = np.eye(alternatives, dtype=np.float32)[choices].reshape(runs, -1)
        flat = self.logs.reshape(-1, self.logs.shape[-2] * alternatives)[:, : trials * alternatives] @ chosen.T
        evidence = self.evidence(flat.reshape(*self.logs.shape[:3], runs))
        by_group = self.group_evidence(evidence)
        leaders = by_group.argmax(axis=0)
        leading = by_group.max(axis=0)
        is_inside = np.array(self.groups)[leaders].T
        # Against the best outsider and not their mean: then none of them passes more often than one time in DECISIVE.
        log_factors = leading - np.where(is_inside, -np.inf, evidence).max(axis=0)
        guessing = guessing_evidence(chosen.reshape(runs, trials, -1).sum(axis=1))
        of_imitators = self._imitation_logs[:, : trials * alternatives] @ chosen.T
        imitation = np.where(is_inside, of_imitators, -np.inf).max(axis=0)
        best_cells = np.where(is_inside.repeat(len(flat) // len(evidence), axis=0), flat, -np.inf).argmax(axis=0)
        misfit = self.misfit(best_cells, flat[best_cells, np.arange(runs)], trials)
        reasons = {
            Finding.TOO_FEW: np.full(runs, trials < FEWEST_TRIALS),
            Finding.COULD_BE_GUESSING: leading - guessing < math.log(DECISIVE),
            Finding.POOR_FIT: misfit < _LEAST_ADEQUATE_Z,
            Finding.ONE_FAMILY: np.full(runs, len(self.groups) == 1),
            Finding.TOO_CLOSE: log_factors < math.log(DECISIVE),
            Finding.COULD_BE_IMITATION: leading - imitation < math.log(DECISIVE),
        }
        return Verdicts(np.select(list(reasons.values()), list(reasons), Finding.DECIDED), leaders, log_factors)


def guessing_evidence(counts: Array) -> Array:
    """The log probability of choices that ignore the stimuli, from how often each alternative was chosen, (..., k).

    Half of the prior is on fair guesses, and half on any bias, up to always pressing one key.
    """
    alternatives = counts.shape[-1]
    trials = counts.sum(axis=-1, dtype=float)
    fair = -trials * math.log(alternatives)
    biased = gammaln(counts + 1.0).sum(axis=-1) + gammaln(alternatives) - gammaln(trials + alternatives)
    return np.logaddexp(fair, biased) - math.log(2)
