"""Wavefront OBJ."""

import re

import numpy as np

from workbench.numerics import Array
from workbench.rendering.formats.lines import as_numbers, bad_line, statements
from workbench.rendering.formats.polygons import CUT_SHORT, Triangles, from_polygons
from workbench.text import decoded

_STATEMENT = re.compile(r"\n[ \t]*(v|f|surf)\b(.*)")
_TEXTURE_AND_NORMAL = re.compile(r"/\S*")
_UNFINISHED_FACE = re.compile(r"\nf([ \t]+\S+){0,2}[ \t]*\Z")
_END = np.inf
"""It follows each statement's numbers, so that all of them can be parsed at once."""


def read(content: bytes) -> Triangles:
    """Vertices count from 1, or back from the latest if negative."""
    text = decoded(content).replace("\r\n", "\n").replace("\r", "\n")
    without_comments = re.sub("#.*", "", text)
    whole_lines = re.sub(r"\\[ \t]*\n", " ", without_comments)
    found = _STATEMENT.findall("\n" + whole_lines)
    keywords = np.array([keyword for keyword, _ in found])
    if (keywords == "surf").any():
        raise ValueError("has free-form (NURBS) surfaces, which are not read. Export it as polygons")
    try:
        coordinates, widths = _numbers([words for keyword, words in found if keyword == "v"], least=3)
        indices, sizes = _numbers([words for keyword, words in found if keyword == "f"], least=0)
    except ValueError:
        raise _fault(content) from None
    if _UNFINISHED_FACE.search(text[-200:]):
        raise ValueError(CUT_SHORT)
    starts = np.cumsum(widths) - widths
    points = coordinates[starts[:, None] + np.arange(3)]  # A colour may follow.
    points_so_far = np.cumsum(keywords == "v")[keywords == "f"].repeat(sizes)
    corners = np.where(indices < 0, points_so_far + indices, indices - 1)
    return from_polygons(points, corners.astype(np.int64), sizes)


def _numbers(lines: list[str], least: int) -> tuple[Array, Array]:
    """Some statements' numbers, one after another, and how many each has."""
    joined = f" {_END} ".join([*lines, ""])
    numbers = as_numbers(_TEXTURE_AND_NORMAL.sub("", joined))
    is_end = numbers == _END
    counts = np.diff(np.flatnonzero(is_end), prepend=-1) - 1
    if len(counts) != len(lines) or (counts < least).any():
        raise ValueError("Some statement has too few numbers.")
    return numbers[~is_end], counts


def _fault(content: bytes) -> ValueError:
    """The error for the first statement that cannot be read."""
    lines = statements(content)
    for number, (keyword, *words) in lines:
        if keyword in ("v", "f"):
            try:
                _numbers([" ".join(words)], least=3 if keyword == "v" else 0)
            except ValueError:
                return bad_line(number, [keyword, *words]) if next(lines, None) else ValueError(CUT_SHORT)
    return ValueError("has a vertex or a face that is not numbers")
