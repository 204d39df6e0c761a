"""What the caller has said about her files."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from workbench import checks
from workbench.tables.numerals import MARKS
from workbench.tables.table import REPEAT_MARK, Row, Table
from workbench.trial_files import conventions


class UnknownColumns(ValueError):
    """A table's level or correctness cannot be told from its header."""


@dataclass(frozen=True)
class Request:
    """The arguments of `read_trials`. Names and values are in lower case."""

    level: str | None = None
    correct: str | None = None
    response: str | None = None
    rows: Mapping[str, frozenset[str]] = field(default_factory=dict)
    decimal: str | None = None
    keep_practice: bool = False

    @classmethod
    def checked(cls, level: object, correct: object, response: object, rows: object, decimal: object) -> "Request":
        """From the arguments as they were given."""
        if rows is not None and not isinstance(rows, Mapping):
            raise TypeError(f'rows must map columns to the values to keep, as in {{"block": "main"}}, not {rows!r}.')
        return cls(
            level=None if level is None else _name("level", level),
            correct=None if correct is None else _name("correct", correct),
            response=None if response is None else _name("response", response),
            rows={_name("Each key of rows", name): _words(values) for name, values in (rows or {}).items()},
            decimal=None if decimal is None else checks.choice("decimal", decimal, MARKS),
        )

    def header_score(self, names: Sequence[str]) -> float:
        """Of the level and the score, the share that a row names."""
        scores = "|".join([*conventions.SCORES, conventions.RIGHT_COUNTS])
        has_level = self.level in names if self.level else bool(matching(names, conventions.LEVELS))
        has_score = self.correct in names if self.correct else bool(matching(names, scores))
        return (has_level + has_score) / 2


def matching(names: Iterable[str], pattern: str) -> list[str]:
    """The names that match a pattern whole. Where a file has a name twice, both do."""
    with_repeats = re.compile(rf"(?:{pattern})(?:{REPEAT_MARK}\d+)?")
    return list(filter(with_repeats.fullmatch, names))


def no_such_column(table: Table, role: str, name: str | None = None) -> UnknownColumns:
    """The error for a column that is not there, whether it was named or looked for."""
    if not any(re.search("[a-z]{2}", each) for each in table.columns):
        return UnknownColumns(
            "it has no header row. Add one with 'level' and 'correct' for a row a trial, or with 'level', "
            "'n_correct' and 'n_trials' for counts"
        )
    lacks = f"it has no column {name!r} for {role}=" if name else f"it has no {role!r} column; name one with {role}="
    return UnknownColumns(f"{lacks}. It has: {', '.join(table.columns)[:400]}")


def _name(role: str, name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"{role} must be a column's name, not {name!r}.")
    return Row(0, [name]).names[0]


def _words(values: object) -> frozenset[str]:
    several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return frozenset(str(value).strip().lower() for value in several)
