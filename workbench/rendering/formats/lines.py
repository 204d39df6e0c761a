"""The lines and the numbers of the formats that are text."""

import re
import warnings
from collections.abc import Iterator

import numpy as np

from workbench.numerics import Array
from workbench.text import decoded

_LINE = re.compile(r"([^\r\n#]*)[^\r\n]*(?:\r\n?|\n|$)")


def statements(content: bytes) -> Iterator[tuple[int, list[str]]]:
    """The number and the words of each line that has any before its comment. A backslash continues a line."""
    begun: list[str] = []
    for number, line in enumerate(_LINE.finditer(decoded(content)), 1):
        words = begun + line[1].split()
        if words and words[-1].endswith("\\"):
            begun = " ".join(words).removesuffix("\\").split()
        elif words:
            begun = []
            yield number, words


def coordinates(words: list[str]) -> tuple[float, float, float]:
    """The first three words as numbers. Some exporters follow the computer's language, and write 0,5."""
    x, y, z = words[:3]
    return float(x.replace(",", ".")), float(y.replace(",", ".")), float(z.replace(",", "."))


def as_numbers(text: str) -> Array:
    """Numbers with space between them, and a point or a comma for decimals."""
    if "#" in text:
        text = re.sub(r"-?1[.,]#\w+", "nan", text)  # So older Windows programs write a normal that they could not make.
    with warnings.catch_warnings(action="error"):
        try:
            return np.fromstring(text.replace(",", "."), sep=" ") if text.strip() else np.empty(0)
        except DeprecationWarning as warning:  # Before 2.3, NumPy only warns, and stops there.
            raise ValueError(warning) from None


def bad_line(number: int, words: list[str]) -> ValueError:
    """The error for a line that makes no sense."""
    return ValueError(f"cannot be read at line {number}, which is {' '.join(words)[:60]!r}")
