"""A class's result: which runs count, and their efficiencies pooled on the log scale."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from workbench import checks
from workbench.experiments.outcomes import CONTROL, Outcome, null_novel, outcome_of
from workbench.experiments.records import parse_records
from workbench.experiments.runs import Run
from workbench.psychophysics.comparison import ratio
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.statistics import Significance, mean_of, paired_t, wilcoxon
from workbench.psychophysics.trial_files import files_in, read_bytes
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.sequential import SimulatedPerson

CONTRASTS = {"extended against point light": ("extended", "point"), "light above against below": ("above", "below")}


@dataclass(frozen=True)
class Roster:
    """Runs that have been read, and what was wrong with the files that could not be."""

    outcomes: tuple[Outcome, ...] = ()
    problems: tuple[str, ...] = ()

    def with_files(self, files: Iterable[tuple[str, Any]]) -> "Roster":
        """These and more: names with their content, or with their path."""
        outcomes, problems = list(self.outcomes), list(self.problems)
        for name, content in files:
            try:
                outcomes += [
                    outcome_of(each)
                    for each in parse_records(name, content if isinstance(content, bytes) else read_bytes(content))
                ]
            except KeyError as error:
                problems.append(f"{name}: its column {error} is missing")
            except (ValueError, TypeError, AttributeError, OSError) as error:
                problems.append(f"{name}: {str(error).rstrip('.')}")
        return Roster(tuple(outcomes), tuple(problems))

    def flags(self) -> list[str]:
        """For each run: "duplicate", "unfinished", "chance-level", or nothing.

        Of a person's runs, her first finished one counts.
        """
        flags = [""] * len(self.outcomes)
        seen: set[Any] = set()
        records = [outcome.record for outcome in self.outcomes]
        order = sorted(
            range(len(records)),
            key=lambda i: (not records[i].finished, str(records[i].rows[0].get("started")), -len(records[i].rows)),
        )
        for index in order:
            record = records[index]
            marks = {record.run, (record.task, record.pseudonym.casefold())}
            reasons = {
                "duplicate": marks & seen,
                "unfinished": not record.finished,
                "chance-level": self.outcomes[index].at_chance,
            }
            flags[index] = next((flag for flag, holds in reasons.items() if holds), "")
            seen |= marks
        return flags

    def labels(self) -> list[str]:
        """A distinct name for each run, with its flag."""
        names = [
            outcome.record.pseudonym + f" [{flag}]" * bool(flag)
            for outcome, flag in zip(self.outcomes, self.flags(), strict=True)
        ]
        return [name if names.index(name) == index else f"{name} #{index + 1}" for index, name in enumerate(names)]

    def table(self, included: Sequence[bool] | None = None) -> pd.DataFrame:
        """A row for each run, condition and observer. Unless told otherwise, flagged runs are not `included`."""
        flags, rows = self.flags(), []
        counted = [not flag for flag in flags] if included is None else included
        for outcome, flag, counts in zip(self.outcomes, flags, counted, strict=True):
            record = outcome.record
            who = {"task": record.task, "pseudonym": record.pseudonym, "run": record.run, "file": record.file}
            who |= {"simulated": record.simulated, "flag": flag, "included": counts}
            rows += [who | {"condition": name, "proportion_yes": share} for name, share in outcome.yes.items()]
            for name, track in outcome.tracks.items():
                own = who | {
                    "kind": outcome.kind,
                    "condition": name,
                    "trials": len(track.levels),
                    **_columns("threshold", track.threshold),
                }
                for observer in outcome.observers:
                    rows.append(
                        own
                        | {
                            "observer": observer,
                            **_columns("efficiency", ratio(outcome.model(observer)[name], track.signal)),
                        }
                    )
        return pd.DataFrame(rows)


def read_class(paths: Any) -> Roster:
    """Read a class's trial files, or folders of them. ``table()`` has every threshold and efficiency.

    Examples
    --------
    >>> simulated_class(students=2).table()["efficiency"].shape
    (28,)
    """
    return Roster().with_files((path.name, path) for path in files_in(paths))


@lru_cache(maxsize=2)
def simulated_class(students: int = 30, seed: int = 0) -> Roster:
    """Students who are only the paper's affine observer, with internal noise of about 0.5 cm.

    They know nothing of 3D.
    """
    rng = checks.generator(seed)
    noises, seeds = (
        0.5 * np.exp(0.25 * rng.standard_normal(checks.integer("students", students, 1, 1000))),
        rng.integers(10**9, size=students),
    )
    runs = (
        Run.begin("wires", f"simulated {i + 1}", "simulated", None, seed=int(own), source="simulated")
        for i, own in enumerate(seeds)
    )
    return Roster(
        tuple(
            outcome_of(run.simulate(SimulatedPerson(AffineIdeal(), noise)))
            for run, noise in zip(runs, noises, strict=True)
        )
    )


@dataclass(frozen=True)
class Pooled:
    """Some runs' efficiency against one observer. Means are geometric, since a mean of ratios reads high.

    Attributes
    ----------
    each, mean
        By condition: each run's, and the class's. For one run, the interval is her staircase's.
    null, control
        What a purely 2D person with the class's learned thresholds would get on novel views, and by condition
        what the control that has learned nothing would get.
    gain, beyond_null
        Paired t tests on the logs: novel against learned, and novel against each person's own null.
    """

    each: Mapping[str, Sequence[Estimate]]
    mean: Mapping[str, Estimate]
    null: float = math.nan
    control: Mapping[str, float] | None = None
    gain: Significance | None = None
    beyond_null: Significance | None = None
    log_differences: Sequence[float] = ()


def pooled(outcomes: Sequence[Outcome], observer: str) -> Pooled:
    """Pool runs of one task that have trials in every condition."""
    conditions = list(outcomes[0].tracks)
    people = {name: [outcome.tracks[name].signal for outcome in outcomes] for name in conditions}
    models = {name: [outcome.model(observer)[name] for outcome in outcomes] for name in conditions}
    each = {name: list(map(ratio, models[name], people[name])) for name in conditions}
    objects = len({outcome.wire_task for outcome in outcomes})
    found = Pooled(
        each,
        {
            name: each[name][0] if len(outcomes) == 1 else _class_mean(each[name], models[name], objects)
            for name in conditions
        },
    )
    if outcomes[0].wire_task is None:
        return found

    def signals(name: str, condition: str) -> Any:
        return np.array([outcome.model(name)[condition].value for outcome in outcomes])

    learned, novel = (_values(people[name]) for name in conditions)
    tasks = [outcome.wire_task for outcome in outcomes if outcome.wire_task]
    nulls = np.array([null_novel(task, own) for task, own in zip(tasks, learned, strict=True)])
    typical = _geometric([null_novel(task, np.array(_geometric(learned))) for task in tasks])
    differences = np.log(_values(each["novel"]) / _values(each["learned"]))
    return replace(
        found,
        null=_geometric(signals(observer, "novel")) / typical,
        control={name: _geometric(signals(observer, name) / signals(CONTROL, name)) for name in conditions},
        gain=_tested(paired_t, differences, "two-sided"),
        beyond_null=_tested(paired_t, np.log(nulls / novel), "greater"),
        log_differences=differences,
    )


def shadow_contrasts(outcomes: Sequence[Outcome]) -> dict[str, Significance | None]:
    """Wilcoxon's test of each person's difference, one-sided like the paper's. None where nobody's answers differ."""
    return {
        name: _tested(wilcoxon, np.round([_yes(each, more) - _yes(each, less) for each in outcomes], 9), "greater")
        for name, (more, less) in CONTRASTS.items()
    }


def power(students: Any, effect: float, log_sd: float) -> Any:
    """How often a paired t test at p < 0.05 finds this factor, given the sd of the log differences."""
    df, shift = np.asarray(students) - 1, abs(math.log(effect)) / log_sd * np.sqrt(students)
    return stats.ncf.sf(stats.f.isf(0.05, 1, df), 1, df, np.minimum(shift**2, 1e4))


def _class_mean(each: Sequence[Estimate], models: Sequence[Estimate], objects: int) -> Estimate:
    """Everyone with the same object shares its model's simulation error, so that does not shrink with the class."""
    low, high = np.mean([np.log(np.divide(model.interval, model.value)) for model in models], axis=0) / math.sqrt(
        objects
    )
    return ratio(mean_of(np.log(_values(each))).map(math.exp), Estimate(1, (math.exp(-high), math.exp(-low))))


def _yes(outcome: Outcome, word: str) -> float:
    return float(np.mean([share for name, share in outcome.yes.items() if word in name]))


def _tested(test: Any, differences: Any, alternative: str) -> Significance | None:
    try:
        return test(differences, np.zeros(len(differences)), alternative)
    except ValueError:
        return None


def _values(estimates: Iterable[Estimate]) -> Any:
    return np.array([estimate.value for estimate in estimates])


def _geometric(values: Any) -> float:
    return float(np.exp(np.mean(np.log(values))))


def _columns(name: str, found: Estimate) -> dict[str, float]:
    return {name: found.value, f"{name}_low": found.interval[0], f"{name}_high": found.interval[1]}
