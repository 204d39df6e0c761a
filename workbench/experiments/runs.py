"""A run in progress: the screen to show, and each answer written as it comes."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from workbench import __version__, checks
from workbench.experiments.procedure import Procedure, procedure_for
from workbench.experiments.reading import procedure_of
from workbench.experiments.records import MAX_TRIALS, Record, TrialRow, as_lines
from workbench.experiments.run_files import RunFile
from workbench.experiments.screens import CONTINUE, Responder, Screen
from workbench.export import file_stem
from workbench.simulation.protocols import Observer, Task
from workbench.trial_files.own_format import FORMAT

MAX_NAME = 40
_IDENTITY = ("task", "run", "pseudonym", "class_code", "source", "seed", "trials", "started")
_EACH_TRIAL = ("phase", "trial", "condition", "level", "response", "correct", "rt_ms", "onset_ms")


class Run:
    """One person's way through a procedure. With a folder, each answer is on the disk before the next trial is made.

    Attributes
    ----------
    unsaved
        Why the file lacks the latest answers, if it does. The run goes on, and each answer tries them all again.
    """

    def __init__(
        self, procedure: Procedure, identity: TrialRow, folder: Path | None, rows: Sequence[TrialRow] = ()
    ) -> None:
        self._procedure = procedure
        self.rows = list(rows)
        self._constants = {**identity, **procedure.constants(), "software": __version__, "format": FORMAT}
        self._pages = [] if rows or folder is None else procedure.introduction()
        self._opening_pages = len(self._pages)
        procedure.replay(self.rows)
        self._question = procedure.question(min(len(rows), procedure.practice + procedure.trials - 1))
        own = *self._question.secret, *procedure.shown_columns, *procedure.constants()
        self.columns = [*_IDENTITY, *_EACH_TRIAL, *own, "software", "format"]
        self._text = as_lines(self.columns, self.rows, header=True)
        self._file = RunFile(Path(folder), self.file_name) if folder else None
        self.unsaved: OSError | None = None

    @classmethod
    def begin(
        cls,
        task: str | Task,
        pseudonym: str,
        class_code: str,
        folder: Path | None,
        trials: int | None = None,
        kind: str | None = None,
        seed: int | None = None,
        source: str = "person",
    ) -> "Run":
        """A new run. Unless a seed is given, its trials are its own."""
        return cls.planned(task, new_identity(task, pseudonym, class_code, trials, seed, source), folder, kind)

    @classmethod
    def planned(cls, task: str | Task, identity: TrialRow, folder: Path | None, kind: str | None = None) -> "Run":
        """The run that a `new_identity` stands for, before its first answer."""
        return cls(planned_procedure(task, identity, kind), identity, folder)

    @classmethod
    def resume(cls, record: Record, folder: Path) -> "Run":
        """Go on with a recorded run, in its own file if that ends where the record does, and otherwise in a new one."""
        first = record.rows[0]
        procedure = procedure_of(first)
        planned = [*range(1, procedure.practice + 1), *range(1, procedure.trials + 1)]
        if [row["trial"] for row in record.rows] != planned[: len(record.rows)]:
            raise ValueError(f"{record.file} has lost some of its rows, so its run cannot go on. Start a new one.")
        if not record.finished:
            procedure.get_ready()
        run = cls(procedure, {name: first.get(name) for name in _IDENTITY}, folder, record.rows)
        assert run._file is not None
        run._file.adopt(run.id, run.text)
        run.save()
        return run

    @property
    def path(self) -> Path | None:
        """Its file, once it has one."""
        return self._file.path if self._file else None

    @property
    def record(self) -> Record:
        """The run so far."""
        return Record(self.file_name, self.rows)

    @property
    def id(self) -> str:
        """What tells this run from every other."""
        return str(self._constants["run"])

    @property
    def pseudonym(self) -> str:
        """Whose run it is."""
        return str(self._constants["pseudonym"])

    @property
    def class_code(self) -> str:
        """Her class."""
        return str(self._constants["class_code"])

    @property
    def file_name(self) -> str:
        """What its file is called."""
        return file_name_of(self._constants)

    @property
    def text(self) -> str:
        """The whole trial file."""
        return self._text

    @property
    def finished(self) -> bool:
        """Whether every trial is answered."""
        return len(self.rows) >= self._procedure.practice + self._procedure.trials

    @property
    def progress(self) -> tuple[int, int]:
        """The test trials answered and planned."""
        return max(len(self.rows) - self._procedure.practice, 0), self._procedure.trials

    @property
    def pages_left(self) -> int:
        """The pages to be read before the next trial."""
        return len(self._pages)

    @property
    def prepared(self) -> float:
        """The share of the opening pages and the practice that is behind her."""
        read = self._opening_pages if self.rows else self._opening_pages - len(self._pages)
        whole = self._opening_pages + self._procedure.practice
        return min((read + len(self.rows)) / whole, 1) if whole else 1

    @property
    def responses(self) -> list[str]:
        """Those that a trial can get."""
        return [choice.value for choice in self._procedure.choices]

    @property
    def open_row(self) -> TrialRow | None:
        """The row of the trial on show, without its response or anything that gives its answer away."""
        if self._pages or self.finished:
            return None
        number = len(self.rows)
        practice = self._procedure.practice
        phase, trial = ("practice", number + 1) if number < practice else ("test", number - practice + 1)
        return {
            **self._constants,
            "phase": phase,
            "trial": trial,
            "condition": self._question.condition,
            "level": self._question.level,
            **self._procedure.shown(number),
        }

    def get_ready(self) -> None:
        """See `Procedure.get_ready`."""
        self._procedure.get_ready()

    def screen(self) -> Screen:
        """What to show now."""
        return self._pages[0] if self._pages else self._question.screen()

    def skip_pages(self, left: int) -> None:
        """Pass over pages that she has read, until at most this many are left."""
        del self._pages[: max(len(self._pages) - left, 0)]

    def respond(self, response: str, rt_ms: float | None = None, onset_ms: float | None = None) -> None:
        """Take the response to what is on show. After `ContinuedElsewhere`, nothing has changed."""
        opened = self.open_row
        if opened is None:
            del self._pages[:1]
            return
        answer = self._question.secret["answer"]
        row = {**opened, **self._question.secret, "response": response, "rt_ms": rt_ms, "onset_ms": onset_ms}
        row["correct"] = response == answer if answer else None
        text = self._text + as_lines(self.columns, [row])
        if self._file:
            self._save(text)
        self._text = text
        self.rows.append(row)
        if row["phase"] == "test":
            self._procedure.learn(row)
        elif self._file:
            self._pages = self._feedback(row)
        if not self.finished:
            self._question = self._procedure.question(len(self.rows))

    def simulate(self, observer: Observer) -> Record:
        """Let a model answer the rest of the trials."""
        if self.rows and self._constants["source"] != "simulated":
            raise ValueError("A model cannot finish a person's run.")
        self._constants["source"] = "simulated"
        respond = self._procedure.answering(observer)
        while not self.finished:
            self.answer_by(respond)
        return self.record

    def stand_in(self) -> Responder:
        """See `Procedure.stand_in`."""
        return self._procedure.stand_in()

    def answer_by(self, respond: Responder) -> None:
        """Let a model answer one trial."""
        self._pages.clear()
        self.respond(respond(len(self.rows), self._question))

    def save(self) -> None:
        """Try again to bring its file up to date."""
        self._save(self._text)

    def _feedback(self, row: TrialRow) -> list[Screen]:
        heading = "✓ Correct" if row["correct"] else "✗ Incorrect"
        captions = self._procedure.revealed(row["answer"])
        pages = [replace(self._question.screen(), heading=heading, captions=captions, choices=CONTINUE)]
        if len(self.rows) == self._procedure.practice:
            pages.append(Screen("The test", self._procedure.before_test()))
        return pages

    def _save(self, text: str) -> None:
        assert self._file is not None
        try:
            self._file.save(text)
        except OSError as error:
            self.unsaved = error
        else:
            self.unsaved = None


def new_identity(
    task: str | Task,
    pseudonym: str,
    class_code: str,
    trials: int | None = None,
    seed: int | None = None,
    source: str = "person",
) -> TrialRow:
    """The cells that tell a new run from every other, and fix its trials."""
    kind_of = procedure_for(task)
    trials = checks.integer("trials", kind_of.default_trials if trials is None else trials, 4, MAX_TRIALS)
    drawn = secrets.randbelow(10**9) if seed is None else checks.integer("seed", seed, 0, 10**9)
    pseudonym = checked_name("pseudonym", pseudonym)
    class_code = checked_name("class code", class_code)
    started = datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")
    cells = kind_of.name, f"r{secrets.token_hex(5)}", pseudonym, class_code, source, drawn, trials, started
    return dict(zip(_IDENTITY, cells, strict=True))


def planned_procedure(task: str | Task, identity: TrialRow, kind: str | None) -> Procedure:
    """The procedure of a run that has no rows yet."""
    kind_of = procedure_for(task)
    if isinstance(task, str):
        return kind_of.for_class(identity["class_code"], identity["seed"], identity["trials"], kind)
    return kind_of.for_task(task, identity["seed"], identity["trials"])


def file_name_of(row: TrialRow) -> str:
    """A name for a run's file that is safe whatever the pseudonym."""
    return f"{file_stem(row['task'], str(row['pseudonym']), row['run'])}.csv"


def checked_name(what: str, text: str) -> str:
    """Return a pseudonym or a class code, on one line."""
    if not isinstance(text, str):
        raise TypeError(f"The {what} must be text, not {text!r}.")
    if not 0 < len(name := " ".join(text.split())) <= MAX_NAME or not name.isprintable():
        raise ValueError(f"Give a {what} of 1 to {MAX_NAME} ordinary characters.")
    return name
