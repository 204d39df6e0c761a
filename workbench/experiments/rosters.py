"""A class's runs: reading them, and flagging those that should not count."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from workbench import __version__, checks
from workbench.experiments.outcomes import Outcome, Pooled, label_of
from workbench.experiments.pooling import pooled
from workbench.experiments.procedure import class_key, procedures
from workbench.experiments.reading import outcome_of, parse_records
from workbench.experiments.records import Record
from workbench.experiments.strategies import Strategies, fitting, verdict_cells
from workbench.results import Summarised
from workbench.trial_files.paths import Paths, files_in, read_bytes

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

OTHER_CLASS = "other class"


@dataclass(frozen=True)
class Roster(Summarised):
    """Runs that have been read.

    Attributes
    ----------
    outcomes
        Each run's result.
    problems
        What was wrong with each file that could not be read.
    """

    outcomes: tuple[Outcome, ...] = field(default=(), repr=False)
    problems: tuple[str, ...] = ()

    def with_files(self, files: Iterable[tuple[str, bytes | Path]]) -> "Roster":
        """Read more files.

        Parameters
        ----------
        files
            Names, each with its content or its path.

        Returns
        -------
        Roster
            These runs and theirs.
        """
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
        """Why each run should not count.

        "duplicate": another copy of a run. "other class": its class code is not its task's commonest.
        "unfinished". "chance-level". "same pseudonym": a later run under exactly the name of one that counts,
        which may be that student again or another.

        Returns
        -------
        list of str
            For each run, nothing or the first of those that holds.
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
        """What `ClassResults` calls the runs.

        Returns
        -------
        list of str
            A distinct name for each, with its flag.
        """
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

    def table(self, included: Sequence[bool] | None = None, verdicts: bool = False) -> pd.DataFrame:
        """Every threshold and efficiency.

        Parameters
        ----------
        included
            For each run, what its column of that name says. By default, whether it has no flag.
        verdicts
            Whether to add the columns of `strategies`.

        Returns
        -------
        DataFrame
            A row for each run, condition and observer. Thresholds are in the unit of the files' `level`, and
            efficiencies are ratios. Each has a 95% interval, and the run's settings and our version follow.
        """
        fitted = self._fitted() if verdicts else {}
        rows = []
        for outcome, who in zip(self.outcomes, self._identities(included), strict=True):
            settings = outcome.procedure.settings() | {"seed": outcome.procedure.seed, "version": __version__}
            rows += [who | row | fitted.get(outcome, {}) | settings for row in outcome.rows()]
        return pd.DataFrame(rows)

    def strategies(self) -> pd.DataFrame:
        """Which observer each person resembles, by `fit_observers`.

        Returns
        -------
        DataFrame
            A row for each run whose test can be fitted: its `verdict` and the `reason` in words, the
            `closest` observer, each family's probability, and her `internal_sd` in cm with its 95% interval.
        """
        fitted = self._fitted()
        if not fitted:
            raise ValueError(f"None of these runs is of a test that observers can be fitted to. {self}")
        pairs = zip(self.outcomes, self._identities(None), strict=True)
        return pd.DataFrame([who | fitted[each] | {"version": __version__} for each, who in pairs if each in fitted])

    def shares(self, task: str | None = None) -> Strategies:
        """The class's share of each family of observers, from the runs that have no flag.

        Parameters
        ----------
        task
            As in `pooled`.

        Returns
        -------
        Strategies
            It prints as a sentence, and has ``plot()``, the count of ``verdicts``, and the ``shares`` as estimates.
        """
        counted = self._counted(task)
        list(fitting(counted))
        return Strategies(counted)

    def pooled(self, task: str | None = None, observer: str | None = None) -> Pooled:
        """The class's result, from the runs that have no flag.

        Parameters
        ----------
        task
            The name of the experiment whose runs are pooled. By default, the task with the most.
        observer
            The name, as in `table`, of the model that efficiency is against. By default, the task's usual one.

        Returns
        -------
        Pooled
            It prints as a sentence, and has ``plot()``. For a staircase, ``mean`` has the efficiencies by condition.
        """
        return pooled(self._counted(task), observer)

    def plot(self, task: str | None = None, observer: str | None = None) -> "Figure":
        """Draw each run's result and the class's.

        Parameters
        ----------
        task, observer
            As in `pooled`.

        Returns
        -------
        plotly.graph_objects.Figure
            See `Staircase.plot` on saving it.
        """
        return self.pooled(task, observer).plot()

    def __str__(self) -> str:
        by_task: dict[str, list[Outcome]] = {}
        for outcome in self.outcomes:
            by_task.setdefault(outcome.record.task, []).append(outcome)
        lines = [f"{task}: {label_of(outcomes)}" for task, outcomes in by_task.items()] or ["No run was read."]
        if flags := Counter(filter(None, self.flags())):
            lines.append(f"Flagged and left out: {', '.join(f'{count} {flag}' for flag, count in flags.items())}")
        return "\n".join([*lines, *(f"Not read: {problem}" for problem in self.problems)])

    def _counted(self, task: str | None) -> list[Outcome]:
        counted = [each for each, flag in zip(self.outcomes, self.flags(), strict=True) if not flag]
        tasks = Counter(each.record.task for each in counted)
        if not tasks:
            raise ValueError(f"There are no runs to pool. {self}")
        chosen = tasks.most_common(1)[0][0] if task is None else task_among(task, tasks)
        return [each for each in counted if each.record.task == chosen]

    def _identities(self, included: Sequence[bool] | None) -> list[dict[str, object]]:
        flags = self.flags()
        counted = [not flag for flag in flags] if included is None else included
        names = "task", "pseudonym", "class_code", "run", "file", "simulated"
        return [
            {name: getattr(outcome.record, name) for name in names} | {"flag": flag, "included": counts}
            for outcome, flag, counts in zip(self.outcomes, flags, counted, strict=True)
        ]

    def _fitted(self) -> dict[Outcome, dict[str, object]]:
        outcomes = [each for each in self.outcomes if each.procedure.fits_strategies]
        list(fitting(outcomes))
        return {each: verdict_cells(each) for each in outcomes}


def read_class(paths: Paths) -> Roster:
    """Read a class's trial files from `Experiment`. A file that cannot be read is named, and the rest load.

    Parameters
    ----------
    paths
        Files, or folders of them.

    Returns
    -------
    Roster
        Its ``table()`` has every threshold and efficiency, and ``pooled()`` and ``plot()`` the class's result.
        ``strategies()`` has each run's verdict, and ``shares()`` the class's share of each.
    """
    return Roster().with_files((path.name, path) for path in files_in(paths))


def task_among(task: str, present: Collection[str]) -> str:
    """Return a task that there are runs of."""
    if task not in present and task in procedures():
        raise ValueError(f"There are no runs of the {task} test here, only of {', '.join(present)}.")
    return checks.choice("task", task, present)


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
