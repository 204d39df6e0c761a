"""Reading a person's answers on an image task, from PsychoPy's files or from our own."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from workbench.experiments.reading import parse_records
from workbench.images import screens
from workbench.images.answers import Answers
from workbench.images.experiment import ImageProcedure, identity_of
from workbench.images.studies import IMAGE_COLUMN, Study
from workbench.images.task import ImageTask, Showing
from workbench.tables.delimited import read_delimited
from workbench.tables.table import Table
from workbench.tables.workbooks import read_workbook
from workbench.trial_files.one_file import MAX_BYTES
from workbench.trial_files.paths import Paths, files_in, read_bytes
from workbench.trial_files.request import matching

_IMAGES = IMAGE_COLUMN.lower()
_RESPONSES = r".+\.keys(?:_raw)?|keys?|resp(?:onse)?|choice"
_NO_ANSWER = ("", "none", "nan", "na", "null", "--")
_MISSING = -1
_NAMELESS = "The person"


def read_answers(study: str | os.PathLike[str] | ImageTask, files: Paths, response: str | None = None) -> Answers:
    """Read one person's answers, with the stimuli that she saw.

    Parameters
    ----------
    study
        The folder that `export_study` wrote, or the `ImageTask` that an `Experiment` was run with.
    files
        One or more, or a folder of them. For a study they are PsychoPy's, or any tables with its `imageFile` and
        her key or the class's name. For an `Experiment` they are its trial files.
    response
        The column with her answer, if it is not the only one whose name is "response" or ends in ".keys".

    Returns
    -------
    Answers
        With her ``threshold()``, ``efficiency()``, ``confusion()``, ``classification_image()`` and ``plot()``, and the
        ``stimuli`` and ``choices`` that `fit_observers` takes.
    """
    contents: dict[bytes, Path] = {}
    for path in files_in(files):
        with _blaming(path):
            content = read_bytes(path)
            if len(content) > MAX_BYTES:
                raise ValueError(f"it is over {MAX_BYTES // 10**6} MB")
            contents.setdefault(content, path)  # A copy of a file counts once.
    by_path = {path: content for content, path in contents.items()}
    if isinstance(study, ImageTask):
        return _of_runs(study, by_path)
    return _of_study(Study.opened(Path(study).expanduser()), by_path, response)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path.name}: {str(error).rstrip('.')}.") from None


def _of_study(study: Study, files: dict[Path, bytes], response: str | None) -> Answers:
    rows: list[tuple[int, int]] = []
    people: set[str] = set()
    for path, content in files.items():
        with _blaming(path):
            table = _table(path, content)
            table = table.take(~table.columns[_IMAGES].blank)
            choices = _choices(table, _response_column(table, response), study.task.classes)
            rows += zip(_trials(table, study), choices, strict=True)
            if "participant" in table.columns:
                people |= {table.columns["participant"].text_at(row) for row in range(len(table))} - {""}
    trials, chosen = np.array(rows, int).reshape(-1, 2).T
    kept = trials[chosen != _MISSING]
    if not len(kept):
        raise ValueError("No trial of the study has an answer in these files.")
    return Answers(
        study.task,
        _one_person(people),
        study.contrasts[kept],
        chosen[chosen != _MISSING],
        len(trials) - len(kept),
        study.showing.take(kept),
        study.noise(kept),
    )


def _table(path: Path, content: bytes) -> Table:
    def score(names: Sequence[str]) -> float:
        return float(_IMAGES in names)

    if path.suffix.lower() == ".xlsx":
        tables = list(read_workbook(content, score, None).values())
    else:
        tables = [read_delimited(content, score, None, keep_text=".*")]
    with_images = [table for table in tables if _IMAGES in table.columns]
    if len(with_images) > 1:
        raise ValueError("several of its sheets have trials. Save the one that you want as CSV")
    if not with_images:
        raise ValueError(f"it has no column {IMAGE_COLUMN!r}, which says what each trial showed")
    return with_images[0]


def _trials(table: Table, study: Study) -> list[int]:
    by_name = {Path(name).name: trial for trial, name in enumerate(study.files)}
    names = [re.split(r"[/\\]", table.columns[_IMAGES].text_at(row))[-1].strip("'") for row in range(len(table))]
    for line, name in zip(table.lines, names, strict=True):
        if name.lower() not in by_name:
            raise ValueError(f"line {line} has the image {name!r:.60}, which is not of the study in {study.folder}")
    return [by_name[name.lower()] for name in names]


def _response_column(table: Table, response: str | None) -> str:
    if response is not None:
        if response.strip().lower() not in table.columns:
            raise ValueError(f"it has no column {response!r}. It has: {', '.join(table.columns)[:400]}")
        return response.strip().lower()
    found = [name for name in matching(table.columns, _RESPONSES) if not table.columns[name].blank.all()]
    # PsychoPy writes each keyboard's column again under its loop's name.
    distinct = [name for name in found if not any(name.endswith(f".{other}") for other in found)]
    if len(distinct) != 1:
        problem = f"any of {', '.join(distinct)} could be her answers" if distinct else "no column has her answers"
        raise ValueError(f"{problem}. Name the column with response=")
    return distinct[0]


def _choices(table: Table, column: str, classes: Sequence[str]) -> list[int]:
    """A column holds keys or names, and a class's name may be another's key."""
    keys = screens.keys_of(classes)
    cells = [table.columns[column].text_at(row) for row in range(len(table))]
    by_key = dict.fromkeys(_NO_ANSWER, _MISSING) | {key: index for index, key in enumerate(keys)}
    pressed = [_key_in(cell) for cell in cells]
    if all(key in by_key for key in pressed):
        return [by_key[key] for key in pressed]
    fold = str.lower if len({name.lower() for name in classes}) == len(classes) else str
    by_name = {"": _MISSING} | {fold(name): index for index, name in enumerate(classes)}
    if all(fold(cell) in by_name for cell in cells):
        return [by_name[fold(cell)] for cell in cells]
    strange = [row for row, key in enumerate(pressed) if key not in by_key]
    row = next((row for row in strange if fold(cells[row]) not in by_name), strange[0])
    raise ValueError(
        f"line {table.lines[row]} has {cells[row]!r:.40} in column {column!r}, and the keys are {', '.join(keys)}. "
        "Every answer must be a key, or every one a class's name"
    )


def _key_in(cell: str) -> str:
    """PsychoPy may write one in a list or as on the keypad, and a spreadsheet may give a digit decimals."""
    return re.sub(r"(?<=^\d)[.,]0+$", "", cell.strip("[]'\" ").lower().removeprefix("num_"))


def _of_runs(task: ImageTask, files: dict[Path, bytes]) -> Answers:
    drawn = []
    contrasts = []
    choices = []
    people = set()
    seen = set()
    for path, content in files.items():
        with _blaming(path):
            for record in parse_records(path.name, content):
                first = record.rows[0]
                if first.get("stimuli") != identity_of(task):
                    raise ValueError("it is not a run on this task's images, noise, shifts and priors")
                procedure = ImageProcedure.for_task(task, int(first["seed"]), int(first["trials"]))
                people.add(record.pseudonym + " (simulated)" * record.simulated)
                for row in record.tests:
                    if row["response"] and (record.run, row["trial"]) not in seen:
                        seen.add((record.run, row["trial"]))
                        drawn.append(procedure.drawn(procedure.practice + int(row["trial"]) - 1))
                        contrasts.append(row["level"])
                        choices.append(procedure.class_named(row["response"]))
    if not drawn:
        raise ValueError("No test trial has an answer in these files.")
    indices = np.concatenate([each.indices for each, _ in drawn])
    offsets = np.concatenate([each.offsets for each, _ in drawn])
    showing = Showing(indices, offsets)
    noise = np.concatenate([each for _, each in drawn])
    return Answers(task, _one_person(people), np.array(contrasts, float), np.array(choices), 0, showing, noise)


def _one_person(people: set[str]) -> str:
    if len({unicodedata.normalize("NFKC", name).casefold() for name in people}) > 1:
        raise ValueError(
            f"These are several people's answers ({', '.join(sorted(people)):.100}). Read each one's apart."
        )
    return min(people, default=_NAMELESS)
