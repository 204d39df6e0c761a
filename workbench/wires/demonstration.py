"""Simulated people on one wire, answering a staircase's trials and chosen ones. Their chances are worked out once."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench import checks
from workbench.numerics import Array
from workbench.simulation.fitting.candidates import GUESSING, UNDECIDED, families_of
from workbench.simulation.fitting.chances import Chances
from workbench.simulation.fitting.designs import choose_trials, simulated_choices
from workbench.simulation.fitting.evidence import Hypotheses
from workbench.simulation.fitting.fits import ObserverFit, fit_of
from workbench.simulation.staircases import staircase
from workbench.wires.inquiry import WireInquiry
from workbench.wires.observers import catalogue
from workbench.wires.strategies import CANDIDATES
from workbench.wires.task import WireTask
from workbench.wires.views import CONDITIONS

STAIRCASE = "staircase"
CHOSEN = "chosen"
MOST_TRIALS = 120
PEOPLE = (
    catalogue.IDEAL_3D2D,
    catalogue.LINEAR_COMBINATION,
    catalogue.IDEAL_2D2D,
    catalogue.PAPER_AFFINE,
    catalogue.NEAREST_VIEW,
    "Range of lengths",
    "All distances",
    GUESSING,
)
CANDIDATE_SETS = {
    "wide": tuple(each.name for each in CANDIDATES),
    "narrow": (catalogue.IDEAL_3D2D, catalogue.PAPER_AFFINE),
}
_RUNS = 100


def family_of(person: str) -> str:
    """The right verdict on one of the `PEOPLE`."""
    return next((each.family for each in CANDIDATES if each.name == person), UNDECIDED)


@dataclass(frozen=True, eq=False)
class Sitting:
    """Some trials, with the chances that the fit uses and, from other draws, those of the `PEOPLE`."""

    stimuli: Array
    of_fit: Chances
    of_people: Chances

    @classmethod
    def of(cls, task: WireTask, stimuli: Array) -> "Sitting":
        """Simulate them."""
        inquiry = WireInquiry(task)
        people = tuple(each for each in CANDIDATES if each.name in PEOPLE)
        return cls(stimuli, inquiry.chances(CANDIDATES, stimuli, 0), inquiry.chances(people, stimuli, 1))

    def choices(self, person: str, internal_sd: float, runs: int, seed: int) -> Array:
        """On every trial, (runs, trials), so that a shorter run is the start of a longer one."""
        rng = checks.generator(seed)
        if person == GUESSING:
            return rng.integers(2, size=(runs, len(self.stimuli)))
        return simulated_choices(self.of_people.of_candidates([person]), internal_sd, runs, rng)[0]


class Course(NamedTuple):
    """One run's fit, and each observer's probability as it went, (observers and guessing, trials + 1)."""

    fit: ObserverFit
    growth: Array


@dataclass(frozen=True)
class Demonstration:
    """The first ``trials`` of each kind, fitted with one of the `CANDIDATE_SETS`."""

    task: WireTask
    internal_sd: float
    trials: int
    candidates: str
    seed: int

    def courses(self, person: str) -> dict[str, Course]:
        """One run on each kind of trial."""
        found = {}
        for kind, sitting in sittings(self.task).items():
            hypotheses = Hypotheses(self.chances(kind))
            choices = sitting.choices(person, self.internal_sd, 1, self.seed)[0, : self.trials]
            record = WireInquiry(self.task).source.record(self.trials, self.seed)
            fit = fit_of(hypotheses, sitting.stimuli[: self.trials], choices, np.arange(self.trials), record)
            found[kind] = Course(fit, hypotheses.growth(choices))
        return found

    def recovery(self) -> pd.DataFrame:
        """For each kind of trial and of person, the share of a hundred runs that get each verdict."""
        rows = []
        for kind, sitting in sittings(self.task).items():
            hypotheses = Hypotheses(self.chances(kind))
            verdicts = [*families_of(hypotheses.candidates), UNDECIDED]
            for person in PEOPLE:
                choices = sitting.choices(person, self.internal_sd, _RUNS, self.seed)[:, : self.trials]
                shares = dict(zip(verdicts, hypotheses.judged(choices).shares(len(verdicts) - 1), strict=True))
                rows.append({"design": kind, "person": person, "family": family_of(person), **shares})
        return pd.DataFrame(rows)

    def chances(self, kind: str) -> Chances:
        """Of the candidates that are tried, on the trials of one kind that she answers."""
        of_everyone = sittings(self.task)[kind].of_fit
        of_those_tried = of_everyone.of_candidates(CANDIDATE_SETS[self.candidates])
        return of_those_tried.of_trials(slice(self.trials))


def growth_table(courses: dict[str, Course]) -> pd.DataFrame:
    """A row for each kind of trial and number of them, with a column for each observer's probability."""
    tables = {
        kind: pd.DataFrame(growth.T, columns=[*(each.name for each in fit.candidates), GUESSING])
        for kind, (fit, growth) in courses.items()
    }
    return pd.concat(tables, names=["design", "trial"]).reset_index()


def fits_table(courses: dict[str, Course]) -> pd.DataFrame:
    """`ObserverFit.table` for each kind of trial."""
    return pd.concat({kind: each.fit.table() for kind, each in courses.items()}, names=["design"]).reset_index(level=0)


@lru_cache(maxsize=4)
def sittings(task: WireTask) -> dict[str, Sitting]:
    """Everyone gets the trials of one simulated person's two staircases, so that they need simulating only once."""
    chosen = np.array(choose_trials(task, MOST_TRIALS))
    runs = [staircase(task, catalogue.PERSON_2D, views, MOST_TRIALS // 2) for views in CONDITIONS]
    pairs = np.array([run.shown(trial)[0] for trial in range(MOST_TRIALS // 2) for run in runs])[..., :2]
    is_turned = checks.generator(0).random(len(pairs)) < 0.5
    pairs[is_turned] = pairs[is_turned, ::-1]
    return {STAIRCASE: Sitting.of(task, pairs), CHOSEN: Sitting.of(task, chosen)}
