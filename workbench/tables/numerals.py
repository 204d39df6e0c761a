"""Numbers written with a decimal point or a decimal comma."""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from workbench.tables.columns import BLANKS

MARKS = {".": "point", ",": "comma"}
OTHER_MARK = {".": ",", ",": "."}
_NUMBER = re.compile(r"[+−-]?(\d+([.,]\d*)?|[.,]\d+)(e[+−-]?\d+)?", re.ASCII)
_GROUPED = {
    mark: re.compile(rf"[+−-]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+(?:[{OTHER_MARK[mark]}]\d+)?", re.ASCII)
    for mark in MARKS
}


def is_numeral(word: str) -> bool:
    """Whether a cell, in lower case, is a number under either mark."""
    return bool(_NUMBER.fullmatch(word) or any(pattern.fullmatch(word) for pattern in _GROUPED.values()))


def proven_marks(words: Iterable[str]) -> set[str]:
    """The marks that some cell can only be using for decimals, as in 0,5 or 1.250,5 but not in 1,250."""
    proven = set()
    for word in filter(is_numeral, words):
        last = max(MARKS, key=word.rfind)
        if last in word and not _GROUPED[last].fullmatch(word):
            proven.add(last)
    return proven


def in_doubt(words: list[str]) -> str:
    """A cell whose mark these cells alone do not settle, or nothing."""
    marked = [word for word in words if "." in word or "," in word]
    proven = proven_marks(marked)
    if len(proven) == 1:
        mark = proven.pop()
        marked = [word for word in marked if mark not in word]
    return marked[0] if marked else ""


def with_wrong_mark(words: list[str], mark: str) -> str | None:
    """A numeral that does not fit this decimal mark. The other mark may only stand between thousands."""
    other = OTHER_MARK[mark]
    for word in words:
        if word.count(mark) > 1 or (other in word and not _GROUPED[other].fullmatch(word)):
            return word
    return None


def as_floats(words: list[str], mark: str) -> NDArray[np.float64]:
    """Blanks, and numerals that fit this decimal mark."""
    other = OTHER_MARK[mark]
    plain = [
        "nan" if word in BLANKS else word.replace("−", "-").replace(other, "").replace(mark, ".") for word in words
    ]
    return np.array(plain, float)
