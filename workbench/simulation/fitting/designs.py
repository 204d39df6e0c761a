"""The trials on which observers disagree most, and how often each would be recovered from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from workbench import checks
from workbench.numerics import Array
from workbench.results import AnnotatedArray
from workbench.simulation.asking import has_two_intervals
from workbench.simulation.fitting.candidates import UNDECIDED, Candidate, Observers, families_of
from workbench.simulation.fitting.chances import Chances
from workbench.simulation.fitting.evidence import FEWEST_TRIALS, Hypotheses
from workbench.simulation.fitting.greedy import Pool, most_telling, overlaps_of
from workbench.simulation.fitting.inquiry import Inquiry, inquiry_of
from workbench.simulation.protocols import Task
from workbench.simulation.tables import RecordedTable

MOST_CHOSEN = 400
LAPSE_RATE = 0.02
"""Of the people whom a recovery simulates."""
_RECOVERED = 0.9
_ALIKE = 0.995
_BLOCK = 10
_MOST_RUNS = 1000
_SIDES, _PEOPLE = range(10, 12)


@dataclass(frozen=True, eq=False)
class Design:
    """Some trials, and what they were chosen for."""

    inquiry: Inquiry
    candidates: tuple[Candidate, ...]
    stimuli: Array
    seed: int

    def recovery(self, internal_sd: float, runs: int) -> pd.DataFrame:
        """See `ChosenTrials.recovery`."""
        hypotheses = self._hypotheses
        choices = simulated_choices(self._of_people, internal_sd, runs, checks.generator(self.seed, _PEOPLE))
        families = families_of(self.candidates)
        rows = []
        for candidate, hers in zip(self.candidates, choices, strict=True):
            shares = hypotheses.judged(hers).shares(len(families))
            own = families.index(candidate.family)
            enough = (
                n for n in self._lengths if hypotheses.judged(hers[:, :n]).shares(len(families))[own] >= _RECOVERED
            )
            rows.append(
                {
                    "observer": candidate.name,
                    "family": candidate.family,
                    "recovered": shares[own],
                    "trials_needed": next(enough) if shares[own] >= _RECOVERED else np.nan,
                    **{f"called {name}": share for name, share in zip([*families, UNDECIDED], shares, strict=True)},
                }
            )
        record = self.inquiry.source.record(len(self.stimuli), self.seed)
        return RecordedTable(rows).assign(internal_sd=internal_sd, **record)

    @property
    def _lengths(self) -> list[int]:
        step = max(FEWEST_TRIALS, len(self.stimuli) // 8)
        return [*range(FEWEST_TRIALS, len(self.stimuli), step), len(self.stimuli)]

    @cached_property
    def _hypotheses(self) -> Hypotheses:
        return Hypotheses(self.inquiry.chances(self.candidates, self.stimuli, self.seed))

    @cached_property
    def _of_people(self) -> Chances:
        """From other draws than the fit's, whose errors the people must not share."""
        return self.inquiry.chances(self.candidates, self.stimuli, self.seed + 1)


class ChosenTrials(AnnotatedArray[Design]):
    """An ordinary array of stimuli, which can also say how well they would do."""

    def recovery(self, internal_sd: float | None = None, runs: int = 100) -> pd.DataFrame:
        """Simulate people who are each of the observers, with 2% of lapses, and fit them.

        Parameters
        ----------
        internal_sd
            Their noise, in the unit of the stimuli. By default, that which the trials were chosen for: for wires of
            the usual size, 0.9 cm.
        runs
            The number of people of each kind.

        Returns
        -------
        DataFrame
            A row for each `observer`: the share of runs in which its family is `recovered`, the `trials_needed` from
            the start for 90% (NaN if all of them are too few), and the share of each verdict.
        """
        if not self.is_whole:
            raise ValueError("These are no longer the trials as chosen. For fewer, call choose_trials with that count.")
        design = self.annotation
        noise = design.inquiry.usual_sd if internal_sd is None else checks.number("internal_sd", internal_sd, 0)
        checks.number("internal_sd", noise, 0, design.inquiry.internal_sds(design.stimuli)[-1])
        return design.recovery(noise, checks.integer("runs", runs, 10, _MOST_RUNS))

    def _repr_mimebundle_(self, **_wanted: object) -> dict[str, str] | None:
        if not self.is_whole:
            return None
        table = self.recovery()
        rows = table[["observer", "family", "recovered", "trials_needed"]].to_string(index=False, na_rep="more")
        heading = (
            f"{len(self)} trials, {self.shape}. Simulated people with {table['internal_sd'][0]:.2g} of internal noise:"
        )
        return {"text/plain": f"{heading}\n{rows}"}


def choose_trials(
    task: Task, count: int = 60, observers: Observers | None = None, seed: int = 0, *, internal_sd: float | None = None
) -> ChosenTrials:
    """The trials on which some observers disagree most, balanced for side. Show them with no feedback.

    For wires, one image of each trial is a true view and the other is like the wire only in 2D ways. Draw both flat.
    The trials are also picked so that hundreds of other 2D strategies find the true view little more than by chance.

    Parameters
    ----------
    task
        A `WireTask`, or your own.
    count
        From 10 to 400. Any number of the first trials is a good design too.
    observers
        As in `fit_observers`. Those of different families are told apart, or if there is one family, all of them.
    seed
        Fixes the trials.
    internal_sd
        The noise that you expect of a person, in the unit of the stimuli. By default 0.9 cm for a wire of the usual
        size, and otherwise the standard deviation of the task's stimuli at its middle level.

    Returns
    -------
    numpy.ndarray
        The stimuli, which for wires are (count, 2, n, 2) in cm. Its ``recovery()``, which a notebook shows, says how
        often each observer would be recovered, and how many trials that takes.

    Examples
    --------
    >>> import workbench as wb
    >>> choose_trials(wb.WireTask(wb.Wire.random(seed=1))).shape
    (60, 2, 5, 2)
    """
    inquiry = inquiry_of(task)
    candidates = inquiry.candidates(observers)
    checks.integer("count", count, FEWEST_TRIALS, MOST_CHOSEN)
    checks.integer("The number of observers", len(candidates), 2, 40)
    if obstacle := inquiry.obstacle_to(candidates):
        raise ValueError(f"No trials can be chosen: {obstacle}.")
    if internal_sd is not None:
        inquiry.usual_sd = checks.positive("internal_sd", internal_sd)
    things, pool = inquiry.pool(candidates, count, checks.integer("seed", seed, 0))
    _refuse_twins(candidates, pool)
    picks = most_telling(pool, count)
    is_paired = pool.parts.shape[1] > 1
    stimuli = things[pool.parts[picks]] if is_paired else things[picks]
    if has_two_intervals(task):
        # What is balanced is the first part of a pair, such as the true view, or else the first observer's choice.
        sides = 0 if is_paired else pool.chances[0, picks].argmax(axis=-1)
        is_turned = sides != _balanced_sides(count, checks.generator(seed, _SIDES))
        stimuli[is_turned] = stimuli[is_turned, ::-1]
    return ChosenTrials.of(stimuli, Design(inquiry, candidates, stimuli.copy(), seed))


def simulated_choices(people: Chances, internal_sd: float, runs: int, rng: np.random.Generator) -> Array:
    """The choices of some people of each kind, (kinds, runs, trials)."""
    considered = people.at([internal_sd])
    cumulative = ((1 - LAPSE_RATE) * considered + LAPSE_RATE / considered.shape[-1]).cumsum(axis=-1)
    luck = rng.random((len(considered), runs, considered.shape[2], 1))
    return (luck > cumulative[..., :-1]).sum(axis=-1)


def _refuse_twins(candidates: tuple[Candidate, ...], pool: Pool) -> None:
    pairs = [each for each in pool.rivals if each.second < len(candidates)]
    for pair, overlaps in zip(pairs, overlaps_of(pool.chances, pairs), strict=True):
        if overlaps.min() > _ALIKE:
            first, second = (candidates[index].name for index in pair[:2])
            raise ValueError(f"“{first}” and “{second}” choose alike on every trial tried. Leave one of them out.")


def _balanced_sides(count: int, rng: np.random.Generator) -> Array:
    """0 and 1, equally often in each block."""
    blocks = [np.arange(min(_BLOCK, count - start)) % 2 for start in range(0, count, _BLOCK)]
    return np.concatenate([rng.permutation(block) for block in blocks])
