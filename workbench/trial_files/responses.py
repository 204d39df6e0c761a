"""Which trials got no response. Most tools score those as wrong, so it takes the response itself to tell."""

import re
from typing import NamedTuple

import numpy as np

from workbench.tables.columns import Mask
from workbench.tables.numerals import is_numeral
from workbench.tables.table import Table
from workbench.trial_files import conventions, own_format
from workbench.trial_files.request import UnknownColumns, matching, no_such_column


class Responses(NamedTuple):
    """The columns that hold the response, and the rows with no response. Where ``withholding`` counts, none has."""

    columns: list[str]
    silent: Mask
    withholding: bool = False


def responses(table: Table, is_trial: Mask, level: str, scores: list[str], named: str | None) -> Responses:
    """``table`` is the whole file, since the no-go trials that show withholding to be an answer may have no level."""
    if named and named not in table.columns:
        raise no_such_column(table, "response", named)
    is_right = table.columns[scores[0]].truths() == 1
    own = named or _own(table, is_trial, scores)
    names = [own] if own else _usual(table, is_trial, is_right, scores)
    silent = np.all([_silent(table, name) for name in names], axis=0) if names else np.zeros(len(table), bool)
    for flag in matching(table.columns, "rt|timed out|response type"):
        silent = silent | _marked(table, flag)
    right_by_silence = silent & is_right
    if right_by_silence.any() and (right_by_silence & ~_other_screens(table, is_trial, level)).any():
        return Responses(names, np.zeros(is_trial.sum(), bool), withholding=True)
    return Responses(names, silent[is_trial])


def _other_screens(table: Table, is_trial: Mask, level: str) -> Mask:
    """Rows with no level, and a label that no trial has. A script may score a fixation's "null" as right."""
    is_other = np.zeros(len(table), bool)
    for name in matching(table.columns, conventions.PHASES):
        column = table.columns[name]
        if not column.is_parsed and not all(map(is_numeral, column.filled_words)):
            on_trials = set(column.take(is_trial).words)
            is_other |= ~column.among(on_trials) & ~column.matching(conventions.NO_GO)
    return is_other & table.columns[level].blank


def _own(table: Table, is_trial: Mask, scores: list[str]) -> str | None:
    """The response that the tool records beside this score."""
    for score in scores:
        for pattern, templates in conventions.SCORES.items():
            match = re.fullmatch(pattern, score)
            if not match:
                continue
            for name in map(match.expand, templates):
                if name in table.columns and not table.columns[name].blank[is_trial].all():
                    return name
    return None


def _usual(table: Table, is_trial: Mask, is_right: Mask, scores: list[str]) -> list[str]:
    """A column with a usual name that is filled on the trials. A rest screen's is empty on nearly all of them."""
    names = [name for pattern in conventions.RESPONSES for name in matching(table.columns, pattern)]
    silences = {name: _silent(table, name)[is_trial] for name in names if name not in scores}
    right = is_right[is_trial]
    filled = {name: silent for name, silent in silences.items() if not silent.all()}
    # A component's keys belong to this score only if every right answer has one.
    possible = [name for name, silent in filled.items() if "." not in name or not (silent & right).any()]
    fitting = [name for name in possible if not (filled[name] & right).any()]
    if any(not np.array_equal(filled[name], filled[fitting[0]]) for name in fitting):
        raise UnknownColumns(f"several columns could be 'response' ({', '.join(fitting)}); name one with response=")
    return fitting[:1] or possible  # Some trials may take a key, and others a button.


def _silent(table: Table, name: str) -> Mask:
    column = table.columns[name]
    if own_format.holds_choices(table, name):
        return column.among({""})
    is_blank = column.blank
    if not column.is_parsed:
        # Python writes "None" for no response. In any other case, it is what she chose.
        chose_none = column.among({"none"}) & (column.cells != "None")[column.codes]
        is_blank = is_blank & ~chose_none
    return is_blank | _marked(table, name)


def _marked(table: Table, name: str) -> Mask:
    """The rows on which a column has its tool's word for no response."""
    column = table.columns[name]
    marked = np.zeros(len(table), bool)
    for names, words in conventions.NO_RESPONSE:
        if re.fullmatch(names, name):
            marked |= column.marked(words)
    return marked
