"""Telling a score from an answer key, when both are called "correct"."""

import math

import numpy as np

from workbench.numerics import Array
from workbench.tables.columns import TRUTHS, Mask
from workbench.tables.table import Table
from workbench.trial_files.request import UnknownColumns
from workbench.trial_files.scores import sides

_YES_OR_NO = {"y", "n", "yes", "no"}


def check_is_no_answer_key(trials: Table, name: str, response: str) -> None:
    """Refuse a column that may hold the right response, and not whether hers was right."""
    column = trials.columns[name]
    given = trials.columns[response]
    keys = sides(column)
    answers = sides(given)
    both = ~column.blank & ~given.blank
    if name != "correct" or not both.any() or np.isnan(answers[both]).any():
        return
    words = column.filled_words
    responses = given.filled_words
    if _are_digits(words):
        is_doubtful = _are_digits(responses) and _fits_as_a_key(keys[both], answers[both])
    else:
        is_doubtful = bool(words & responses) or words | responses <= _YES_OR_NO
    if is_doubtful and not _is_borne_out(trials, name, response):
        raise UnknownColumns(
            f"column {name!r} has the same values as {response!r}, so it could be the answer key or whether she was "
            f"right. If it is whether she was right, give correct={name!r}. If it is the key, add a column of scores"
        )


def _are_digits(words: set[str]) -> bool:
    return not any(word.isalpha() and word in TRUTHS for word in words)


def _fits_as_a_key(keys: Array, answers: Array) -> bool:
    """0 and 1 are too common to go by. But a key agrees with most responses, and a score with about half."""
    agreement = np.mean(keys == answers)
    most_by_chance = 0.5 + 1.5 / math.sqrt(len(keys))  # Three standard errors above a half.
    return bool(agreement > np.mean(keys == 1) or agreement > most_by_chance)


def _is_borne_out(trials: Table, name: str, response: str) -> bool:
    """Whether the responses match another column on just the trials that are called right."""
    given = trials.columns[response]
    answered: Mask = ~given.blank
    is_right = trials.columns[name].truths()[answered] == 1
    answers = sides(given)[answered]
    others = (column for other, column in trials.columns.items() if other not in (name, response))
    keys = (sides(column)[answered] for column in others if not column.is_parsed)
    return any(not np.isnan(key).any() and np.array_equal(key == answers, is_right) for key in keys)
