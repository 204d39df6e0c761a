"""One person's choices, set against some observers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import ndtr, softmax

from workbench import checks
from workbench.numerics import Array
from workbench.psychophysics.estimate import Estimate
from workbench.results import Result
from workbench.simulation.fitting.candidates import GUESSING, UNDECIDED, Candidate, Observers, families_of, prior_of
from workbench.simulation.fitting.evidence import FEWEST_TRIALS, LAPSE_EDGES, Finding, Hypotheses, guessing_evidence
from workbench.simulation.fitting.inquiry import inquiry_of
from workbench.simulation.protocols import Task
from workbench.simulation.tables import RecordedTable

MOST_TRIALS = 5000
_MOST_CHANCES = 400_000
_LARGEST_ODDS_SHOWN = 1000
_PLAUSIBLE = 0.1
_LEAST_LIKELIHOOD = math.exp(-2.5)
"""Relative to the highest, inside the interval. The large-sample value, e^−1.92, covers too seldom with few errors."""


class ByCandidate(NamedTuple):
    """What is kept of the grid, with a row for each candidate.

    Attributes
    ----------
    evidence, p_values
        The log probability of the choices, and the goodness of the best fit.
    noises, lapses
        The posterior over the cells of each.
    predictions
        The chance of each alternative on each trial, over that posterior.
    """

    evidence: Array
    p_values: Array
    noises: Array
    lapses: Array
    predictions: Array


@dataclass(frozen=True, eq=False)
class ObserverFit(Result):
    """Which of some observers chose as a person did.

    Attributes
    ----------
    verdict
        The family that explains her choices, such as "3D" or "2D", or "undecided". It is about the observers tried.
    finding, leader, log_factor
        Why, as a fact; the leading family; and its log Bayes factor over the best observer outside it.
    candidates
        Each with its name, family and observer.
    stimuli, choices, numbers
        Of the answered trials, and their positions among all.
    record
        The task's parameters, the trials, the seed and the version.
    """

    verdict: str
    finding: Finding
    leader: str
    log_factor: float
    candidates: tuple[Candidate, ...] = field(repr=False)
    stimuli: Array = field(repr=False)
    choices: Array = field(repr=False)
    numbers: Array = field(repr=False)
    record: Mapping[str, object] = field(repr=False)
    _by_candidate: ByCandidate = field(repr=False)
    _noise_edges: Array = field(repr=False)
    _obstacle: str = field(repr=False)

    @cached_property
    def log_evidence(self) -> Array:
        """The log probability of her choices under each candidate, and last under guessing."""
        counts = np.bincount(self.choices, minlength=self.predictions.shape[-1])
        return np.append(self._by_candidate.evidence, guessing_evidence(counts))

    @cached_property
    def probabilities(self) -> Array:
        """Of each candidate, and last of guessing. Beforehand, each family and guessing were as likely."""
        return softmax(self.log_evidence + np.log(prior_of(self.candidates)))

    @property
    def family_probabilities(self) -> dict[str, float]:
        """Those added up by family. The rest is guessing's."""
        families = np.array([*(each.family for each in self.candidates), GUESSING])
        return {name: float(self.probabilities[families == name].sum()) for name in families_of(self.candidates)}

    @property
    def closest(self) -> dict[str, int]:
        """The index of each family's most probable candidate."""
        order = np.argsort(-self.log_evidence[:-1] - np.log(prior_of(self.candidates)[:-1]), kind="stable").tolist()
        return {
            name: next(i for i in order if self.candidates[i].family == name) for name in families_of(self.candidates)
        }

    @property
    def predictions(self) -> Array:
        """Each candidate's chance of each choice at its fitted noise and lapses, (candidates, trials, alternatives)."""
        return self._by_candidate.predictions

    @property
    def agreement(self) -> Array:
        """For each candidate, the share of trials on which her choice is its likeliest."""
        is_likeliest = self.predictions >= self.predictions.max(axis=-1, keepdims=True) - 1e-6
        return self._of_her_choices(is_likeliest / is_likeliest.sum(axis=-1, keepdims=True)).mean(axis=1)

    @property
    def best(self) -> str:
        """The name of the most probable observer, which may be guessing."""
        return [*(each.name for each in self.candidates), GUESSING][self.probabilities.argmax()]

    @property
    def internal_sd(self) -> Estimate:
        """Her internal noise in the unit of the stimuli, over all the candidates.

        The interval holds that of each candidate that is more than 10% probable, since she may be any of them.
        """
        if self.finding in (Finding.TOO_FEW, Finding.COULD_BE_GUESSING, Finding.POOR_FIT):
            return Estimate.unknown("no observer tried explains the choices")
        weights = softmax(self._by_candidate.evidence + np.log(prior_of(self.candidates)[:-1]))
        overall = weights @ self._by_candidate.noises
        plausible = self._by_candidate.noises[weights > _PLAUSIBLE]
        found = [_noise_from(masses, self._noise_edges) for masses in (overall, *plausible)]
        lows, highs = zip(*(each.interval for each in found), strict=True)
        return Estimate(found[0].value, (min(lows), max(highs)))

    def table(self) -> pd.DataFrame:
        """Every observer's fit.

        Returns
        -------
        DataFrame
            A row for each `observer` and for guessing, the most probable first: its `family`, its `probability` and
            `log_evidence`, its `agreement` with her, its `internal_sd` in the unit of the stimuli and its `lapse_rate`
            with 95% intervals, and the `p_value` of its goodness of fit, which is small if it fits badly.
        """
        fitted = self._by_candidate
        rows: list[dict[str, object]] = [
            {
                "observer": candidate.name,
                "family": candidate.family,
                "agreement": agreement,
                **_noise_from(fitted.noises[index], self._noise_edges).cells("internal_sd"),
                **_quantiles(fitted.lapses[index], LAPSE_EDGES).cells("lapse_rate"),
                "p_value": fitted.p_values[index],
            }
            for index, (candidate, agreement) in enumerate(zip(self.candidates, self.agreement, strict=True))
        ]
        table = pd.DataFrame([*rows, {"observer": GUESSING, "family": GUESSING}])
        table.insert(2, "probability", self.probabilities)
        table.insert(3, "log_evidence", self.log_evidence)
        ranked = table.sort_values("probability", ascending=False, kind="stable", ignore_index=True)
        return RecordedTable(ranked.assign(**self.record))

    def trials(self) -> pd.DataFrame:
        """What each answered trial told.

        Returns
        -------
        DataFrame
            Its `trial` counting from 1, her `choice`, its `weight` in nats for the best observer against the best
            one outside its family, and a column for each observer with its chance of her choice.
        """
        chances = self._of_her_choices(self.predictions)
        by_name = {each.name: row for each, row in zip(self.candidates, chances, strict=True)}
        own = pd.DataFrame({"trial": self.numbers + 1, "choice": self.choices, "weight": self.weights})
        return pd.concat([own, pd.DataFrame(by_name)], axis=1)

    @property
    def weights(self) -> Array:
        """For each trial, the log of her choice's chance under the best observer, over that under its best rival."""
        evidence = self._by_candidate.evidence
        first = int(evidence.argmax())
        is_rival = np.array([each.family != self.candidates[first].family for each in self.candidates])
        logs = np.log(self._of_her_choices(self.predictions))
        if not is_rival.any():
            return logs[first] + math.log(self.predictions.shape[-1])
        return logs[first] - logs[np.where(is_rival, evidence, -np.inf).argmax()]

    def sentence(self, whose: str = "these") -> str:
        """The verdict in words.

        Parameters
        ----------
        whose
            The word before "choices", such as "your".

        Returns
        -------
        str
            It claims nothing of observers that were not tried.
        """
        choices = f"{whose} {len(self.choices)} choices"
        if self.finding is Finding.DECIDED:
            is_large = self.log_factor > math.log(_LARGEST_ODDS_SHOWN)
            odds = f"over {_LARGEST_ODDS_SHOWN:,}" if is_large else f"{math.exp(self.log_factor):,.0f}"
            is_alone = self.verdict == self.best
            who = f"“{self.best}” explains" if is_alone else f"the {self.verdict} ones explain"
            closest = "" if is_alone else f" The closest is “{self.best}”."
            return f"Of the observers tried, {who} {choices} {odds} times as well as any other.{closest}"
        reasons = {
            Finding.TOO_FEW: f"it takes at least {FEWEST_TRIALS} choices, not {len(self.choices)}",
            Finding.OBSTACLE: self._obstacle,
            Finding.COULD_BE_GUESSING: f"no observer tried explains {choices} clearly better than guessing would",
            Finding.POOR_FIT: f"even the closest observer, “{self.best}”, fits {choices} poorly",
            Finding.ONE_FAMILY: f"only one kind of observer was tried. The closest to {choices} is “{self.best}”",
            Finding.TOO_CLOSE: f"observers of different kinds explain {choices} about as well as each other",
            Finding.COULD_BE_IMITATION: (
                f"“{self.best}” is the closest to {choices}, but so loosely that an observer not tried could do as well"
            ),
        }
        return f"Undecided: {reasons[self.finding]}."

    def __str__(self) -> str:
        noise = self.internal_sd
        if not noise.known:
            return self.sentence()
        is_open = noise.interval[1] == math.inf
        amount = f"at least {noise.interval[0]:.2g}, and perhaps more than can be measured" if is_open else noise
        return f"{self.sentence()}\nInternal noise, in the unit of the stimuli: {amount}"

    def _of_her_choices(self, by_alternative: Array) -> Array:
        return by_alternative[:, np.arange(len(self.choices)), self.choices]


def fit_observers(
    task: Task, stimuli: ArrayLike, choices: ArrayLike, observers: Observers | None = None, seed: int = 0
) -> ObserverFit:
    """Find which observer made some choices. A person is taken to be one of them, with internal noise and lapses.

    A strategy that is not among the observers can be mistaken for one that is, so a verdict is only about those
    tried. Trials from `choose_trials` say far more than a staircase's, and are much harder to mistake.

    Parameters
    ----------
    task
        A `WireTask`, or your own.
    stimuli
        Up to 5,000 trials, as the task gives them. For wires that is (trials, 2, n, 2) in cm, or with depth as well.
    choices
        The index of the alternative chosen on each trial, from 0. A missing one, None or NaN, is left out.
    observers
        A list, or a mapping from names to them. Each has its ``family`` attribute, or is a family of its own. For
        wires the default is four 3D observers and a wide 2D family. Guessing is always tried too.
    seed
        Fixes the noise with which the chances are simulated.

    Returns
    -------
    ObserverFit
        With a ``verdict``, a ``table()`` of the observers, a table of ``trials()``, and ``plot()``.

    Examples
    --------
    >>> import workbench as wb
    >>> task = wb.WireTask(wb.Wire.random(seed=1))
    >>> pairs = wb.choose_trials(task)
    >>> choices = wb.Ideal2D2D().score(task, pairs).argmax(axis=1)
    >>> fit_observers(task, pairs, choices).verdict
    '2D'
    """
    inquiry = inquiry_of(task)
    candidates = inquiry.candidates(observers)
    shown = inquiry.checked_stimuli(stimuli)
    checks.integer("The number of trials", len(shown), 1, MOST_TRIALS)
    alternatives = inquiry.source.alternatives(candidates[0].observer)
    if len(shown) * alternatives * len(candidates) > _MOST_CHANCES:
        raise ValueError(f"trials × alternatives × observers can be at most {_MOST_CHANCES:,}. Fit fewer at a time.")
    numbers, chosen = _answered(choices, len(shown), alternatives)
    chances = inquiry.chances(candidates, shown, checks.integer("seed", seed, 0))
    record = inquiry.source.record(len(chosen), seed)
    hypotheses = Hypotheses(chances.of_trials(numbers))
    return fit_of(hypotheses, shown[numbers], chosen, numbers, record, inquiry.obstacle_to(candidates))


def fit_of(
    hypotheses: Hypotheses,
    stimuli: Array,
    choices: Array,
    numbers: Array,
    record: Mapping[str, object],
    obstacle: str = "",
) -> ObserverFit:
    """`fit_observers`, for a caller that has the chances of the answered trials."""
    (finding,), (leader,), (log_factor,) = hypotheses.judged(choices[None])
    finding = Finding.OBSTACLE if obstacle else Finding(finding)
    family = families_of(hypotheses.candidates)[leader]
    verdict = family if finding is Finding.DECIDED else UNDECIDED
    summary = _by_candidate(hypotheses, choices)
    return ObserverFit(
        verdict,
        finding,
        family,
        float(log_factor),
        hypotheses.candidates,
        stimuli,
        choices,
        numbers,
        record,
        summary,
        hypotheses.noise_edges,
        obstacle,
    )


def _by_candidate(hypotheses: Hypotheses, choices: Array) -> ByCandidate:
    log_likelihoods = hypotheses.of_each_trial(choices).sum(axis=-1, dtype=float)
    flat = log_likelihoods.reshape(len(log_likelihoods), -1)
    posterior = softmax(log_likelihoods + hypotheses.log_prior, axis=(1, 2))
    best_cells = flat.argmax(axis=1) + flat.shape[1] * np.arange(len(flat))
    return ByCandidate(
        evidence=hypotheses.evidence(log_likelihoods[..., None])[:, 0],
        p_values=ndtr(hypotheses.misfit(best_cells, flat.max(axis=1), len(choices))),
        noises=posterior.sum(axis=2),
        lapses=posterior.sum(axis=1),
        predictions=np.einsum("cnl,cnlta->cta", posterior, hypotheses.probabilities),
    )


def _answered(choices: ArrayLike, trials: int, alternatives: int) -> tuple[Array, Array]:
    """The positions of the trials that have a choice, and those choices."""
    given = np.asarray(choices, dtype=object)
    if given.shape != (trials,):
        raise ValueError(
            f"There are {trials} trials of stimuli, so choices must have shape ({trials},), not {given.shape}."
        )
    numbers = np.flatnonzero(pd.notna(given))
    for number in numbers:
        if isinstance(given[number], str) or given[number] not in range(alternatives):
            raise ValueError(
                f"choices[{number}] is {given[number]!r}. Each must be the index of the alternative that was chosen, "
                f"from 0 to {alternatives - 1}, or None if there was no answer."
            )
    if not len(numbers):
        raise ValueError("Every choice is missing, so there is nothing to fit.")
    return numbers, given[numbers].astype(np.intp)


def _quantiles(masses: Array, edges: Array) -> Estimate:
    """The median and the central 95% of a posterior over cells."""
    low, median, high = np.interp([0.025, 0.5, 0.975], np.r_[0, masses.cumsum()], edges).tolist()
    return Estimate(median, (0.0 if low < edges[1] else low, high))


def _noise_from(masses: Array, edges: Array) -> Estimate:
    """The interval holds the likelihood's too, since small noises all look alike and would crowd out the larger.

    An end that falls in the grid's first or last cell is open.
    """
    found = _quantiles(masses, edges)
    likely = np.flatnonzero(masses >= _LEAST_LIKELIHOOD * masses.max())
    low = min(found.interval[0], float(edges[likely[0]]) if likely[0] else 0.0)
    high = max(found.interval[1], float(edges[likely[-1] + 1]))
    return Estimate(found.value, (low, math.inf if high > edges[-2] else high))
