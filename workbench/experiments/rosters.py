"""A class's runs: reading them, and flagging those that should not count."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench import checks
from workbench.experiments.outcomes import Outcome, outcome_of
from workbench.experiments.procedure import class_key
from workbench.experiments.records import Record, parse_records
from workbench.experiments.runs import Run
from workbench.psychophysics.comparison import ratio
from workbench.psychophysics.estimate import Estimate
from workbench.trial_files.paths import files_in, read_bytes
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.sequential import SimulatedPerson

OTHER_CLASS = "other class"


@dataclass(frozen=True)
class Roster:
    """Runs that have been read, and what was wrong with the files that could not be."""

    outcomes: tuple[Outcome, ...] = ()
    problems: tuple[str, ...] = ()

    def with_files(self, files: Iterable[tuple[str, bytes | Path]]) -> "Roster":
        """These and more: names with their content, or with their path."""
        outcomes = list(self.outcomes)
        problems = list(self.problems)
        for name, source in files:
            try:
                content = source if isinstance(source, bytes) else read_bytes(source)
                outcomes += [outcome_of(record) for record in parse_records(name, content)]
            except KeyError as error:
                problems.append(f"{name}: its column {error} is missing")
            except OSError as error:
                problems.append(f"{name}: it cannot be opened ({error.strerror})")
            except (ValueError, TypeError, AttributeError) as error:
                problems.append(f"{name}: {str(error).rstrip('.')}")
        return Roster(tuple(outcomes), tuple(problems))

    def flags(self) -> list[str]:
        """For each run, nothing or the first of these that holds.

        "duplicate": another copy of a run. "other class": its class code is not its task's commonest.
        "unfinished". "chance-level". "same pseudonym": a later run under exactly the name of one that counts,
        which may be that student again or another.
        """
        records = [outcome.record for outcome in self.outcomes]
        classes = _commonest_classes(records)
        flags = [""] * len(records)
        runs: set[str] = set()
        people: set[tuple[str, str]] = set()
        for index in sorted(range(len(records)), key=lambda i: (records[i].started, -len(records[i].rows))):
            record = records[index]
            reasons = {
                "duplicate": record.run in runs,
                OTHER_CLASS: class_key(record.class_code) != classes[record.task],
                "unfinished": not record.finished,
                "chance-level": self.outcomes[index].at_chance,
                "same pseudonym": (record.task, record.pseudonym) in people,
            }
            flags[index] = next((flag for flag, holds in reasons.items() if holds), "")
            runs.add(record.run)
            if not flags[index]:
                people.add((record.task, record.pseudonym))
        return flags

    def labels(self) -> list[str]:
        """A distinct name for each run, with its flag."""
        first_task: dict[str, str] = {}
        uses: Counter[str] = Counter()
        labels: dict[str, None] = {}
        for outcome, flag in zip(self.outcomes, self.flags(), strict=True):
            task = outcome.record.task
            name = _label(outcome.record, flag)
            if first_task.setdefault(name, task) != task:
                name = f"{name} ({task})"
            label = name
            while label in labels:
                uses[name] += 1
                label = f"{name} #{uses[name] + 1}"
            labels[label] = None
        return list(labels)

    def table(self, included: Sequence[bool] | None = None) -> pd.DataFrame:
        """A row for each run, condition and observer. Unless told otherwise, flagged runs are not `included`."""
        flags = self.flags()
        counted = [not flag for flag in flags] if included is None else included
        rows = []
        for outcome, flag, counts in zip(self.outcomes, flags, counted, strict=True):
            record = outcome.record
            who = {name: getattr(record, name) for name in ("task", "pseudonym", "class_code", "run", "file")}
            who |= {"simulated": record.simulated, "flag": flag, "included": counts}
            rows += [who | row for row in _rows(outcome)]
        return pd.DataFrame(rows)


def read_class(paths: Any) -> Roster:
    """Read a class's trial files, or folders of them. ``table()`` has every threshold and efficiency.

    Examples
    --------
    >>> simulated_class(students=2).table()["efficiency"].shape
    (32,)
    """
    return Roster().with_files((path.name, path) for path in files_in(paths))


@lru_cache(maxsize=2)
def simulated_class(students: int = 30, seed: int = 0) -> Roster:
    """Students who are only the paper's affine observer, with internal noise of about 0.5 cm.

    They know nothing of 3D.
    """
    rng = checks.generator(seed)
    noises = 0.5 * np.exp(0.25 * rng.standard_normal(checks.integer("students", students, 1, 1000)))
    seeds = rng.integers(10**9, size=students)
    outcomes = []
    for number, (noise, own_seed) in enumerate(zip(noises, seeds, strict=True), 1):
        run = Run.begin("wires", f"simulated {number}", "simulated", None, seed=int(own_seed), source="simulated")
        outcomes.append(outcome_of(run.simulate(SimulatedPerson(AffineIdeal(), noise))))
    return Roster(tuple(outcomes))


def _commonest_classes(records: Sequence[Record]) -> dict[str, str]:
    """By task. Copies of a run count once, and of two codes with as many runs, the one that was read first wins."""
    counts: dict[str, Counter[str]] = {}
    for record in {record.run: record for record in records}.values():
        counts.setdefault(record.task, Counter())[class_key(record.class_code)] += 1
    return {task: codes.most_common(1)[0][0] for task, codes in counts.items()}


def _label(record: Record, flag: str) -> str:
    if flag == OTHER_CLASS:
        return f"{record.pseudonym} [{flag}: {record.class_code}]"
    return f"{record.pseudonym} [{flag}]" if flag else record.pseudonym


def _rows(outcome: Outcome) -> list[dict[str, Any]]:
    rows = [{"condition": name, "proportion_yes": share} for name, share in outcome.yes.items()]
    for name, track in outcome.tracks.items():
        own = {"kind": outcome.kind, "condition": name, "trials": len(track.levels)}
        own |= _columns("threshold", track.threshold)
        for observer in outcome.observers:
            efficiency = ratio(outcome.model(observer)[name], track.signal)
            rows.append(own | {"observer": observer} | _columns("efficiency", efficiency))
    return rows


def _columns(name: str, found: Estimate) -> dict[str, float]:
    return {name: found.value, f"{name}_low": found.interval[0], f"{name}_high": found.interval[1]}
