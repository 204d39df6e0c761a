"""Which rows of a table are the trials that count."""

from collections.abc import Iterator

import numpy as np

from workbench.tables.columns import TRUTHS, Column, Mask
from workbench.tables.numerals import is_numeral
from workbench.tables.table import Table
from workbench.trial_files import conventions
from workbench.trial_files.request import Request, matching, no_such_column


def rows_to_skip(table: Table, request: Request, is_ours: bool) -> dict[str, Mask]:
    """Rows that are not wanted, by what they are. A column that the caller selects on has no other say."""
    skipped = {f"not selected by {name!r}": ~_selected(table, name, words) for name, words in request.rows.items()}
    free = {name: column for name, column in table.columns.items() if name not in request.rows}
    if is_ours:
        if "phase" in free and not request.keep_practice:
            skipped["of practice, by 'phase'"] = free["phase"].among({"practice"})
        return skipped
    skipped |= dict(_events(free))
    for name, is_practice in _practice(free, request):
        what = f"of practice, by {name!r}"
        skipped[what] = skipped.get(what, False) | is_practice  # A name such as "practice_block" fits two rules.
    return skipped


def _selected(table: Table, name: str, words: frozenset[str]) -> Mask:
    if name not in table.columns:
        raise no_such_column(table, "rows", name)
    column = table.columns[name]
    is_label = matching([name], conventions.LABELS)
    meanings = set() if is_label else set(map(_meaning, words))
    selected = column.among(words) | column.where(lambda word: _meaning(word) in meanings)
    if not selected.any():
        found = ", ".join(column.words[:20])
        raise ValueError(f"no row has {' or '.join(map(repr, sorted(words)))} in column {name!r}, which has: {found}")
    return selected


def _meaning(word: str) -> float | str:
    """So that True selects "yes", and 2 selects "2,0"."""
    if is_numeral(word) and word.count(".") + word.count(",") < 2:
        return float(word.replace(",", ".").replace("−", "-"))
    return TRUTHS.get(word, word)


def _events(columns: dict[str, Column]) -> Iterator[tuple[str, Mask]]:
    yield from _marked_events(columns)
    yield from _other_screens(columns)
    yield from _gorilla_events(columns)


def _marked_events(columns: dict[str, Column]) -> Iterator[tuple[str, Mask]]:
    for names, words in conventions.TRIAL_ROWS:
        for name in matching(columns, names):
            is_trial = columns[name].marked(words)
            if is_trial.any():
                yield f"of other events or of trials not run, by {name!r}", ~is_trial & ~columns[name].blank


def _other_screens(columns: dict[str, Column]) -> Iterator[tuple[str, Mask]]:
    responses = [columns[name] for name in matching(columns, "|".join(conventions.RESPONSES))]
    if not responses:
        return
    silences = [column.blank | column.marked(conventions.MINUS_ONE) for column in responses]
    is_silent = np.all(silences, axis=0)
    for name in matching(columns, conventions.PHASES):
        is_screen = columns[name].marked(conventions.OTHER_SCREENS)
        if is_silent[is_screen].all():
            yield f"of other screens, by {name!r}", is_screen


def _gorilla_events(columns: dict[str, Column]) -> Iterator[tuple[str, Mask]]:
    """In Gorilla, a time limit also ends screens that ask nothing, and a trial may be tried again."""
    if "zone type" not in columns or "attempt" not in columns:
        return
    is_first = columns["attempt"].truths() == 1
    timed_out = columns["timed out"].truths() == 1 if "timed out" in columns else False
    if is_first.any():
        is_trial = is_first | (timed_out & columns["attempt"].blank)
        yield "of other events or of later tries, by 'attempt'", ~is_trial & ~columns["zone type"].blank


def _practice(columns: dict[str, Column], request: Request) -> Iterator[tuple[str, Mask]]:
    """Where the caller names a practice loop's columns, that is what she has come for.

    Such a loop's counter is always read as text, so `Column.marked` finds any count in it.
    """
    if matching(filter(None, [request.level, request.correct]), conventions.PRACTICE_COLUMN):
        return
    for names, words in conventions.PRACTICE_ROWS:
        for name in matching(columns, names):
            yield name, columns[name].marked(words)
    for names, words in conventions.MAYBE_PRACTICE.items():
        for name in matching(columns, names):
            is_training = columns[name].marked(words)
            is_other = _other_trials(columns, name) & ~is_training
            if _comes_first(is_training, is_other, columns):
                yield name, is_training


def _other_trials(columns: dict[str, Column], name: str) -> Mask:
    """The rows that a label has a word for. Beside a loop's counter, those that another loop counts."""
    marks = matching(columns, f".*{conventions.LOOP_COUNTER}") if "." in name else [name]
    return np.any([~columns[mark].blank for mark in marks or [name]], axis=0)


def check_one_row_a_trial(trials: Table) -> None:
    """Gorilla scores every screen that takes a response, so a rating after each decision would count as an error."""
    if "trial number" not in trials.columns or not matching(trials.columns, "zone type|response type"):
        return
    keys = ["trial number", *matching(trials.columns, f"display|{conventions.PEOPLE}")]
    cells = [trials.columns[name].by_row for name in keys]
    repeats = np.all([each[1:] == each[:-1] for each in cells], axis=0)
    if repeats.sum() > len(trials) / 4:
        screens = matching(trials.columns, "screen( name| number)?|zone name")
        name = screens[0] if screens else "screen"
        found = ", ".join(trials.columns[name].words[:8]) if name in trials.columns else "…"
        raise ValueError(f"each trial has several responses. Choose one with rows={{{name!r}: …}}, from: {found}")


def _comes_first(early: Mask, late: Mask, columns: dict[str, Column]) -> bool:
    """Whether the early rows are not the most, and each comes before the first late one of the same person."""
    if not early.any() or early.sum() > late.sum():
        return False
    people = matching(columns, conventions.PEOPLE)
    person = columns[people[0]].codes if people else np.zeros(len(early), int)
    first_late = np.full(person.max() + 1, len(early))
    np.minimum.at(first_late, person[late], np.flatnonzero(late))
    next_late = first_late[person[early]]
    is_before = np.flatnonzero(early) < next_late
    is_followed = next_late < len(early)
    return bool((is_before & is_followed).all())
