"""Geomview's OFF, as text."""

import re
from array import array
from collections.abc import Iterator
from itertools import islice

import numpy as np

from workbench.rendering.formats.lines import bad_line, coordinates, statements
from workbench.rendering.formats.polygons import CUT_SHORT, Triangles, from_polygons

# The keyword is optional, and its prefixes add numbers to the end of each vertex.
# Some collections run it into the counts, as in "OFF490 518 0".
_KEYWORD = re.compile(r"(?:ST)?C?N?(?P<dimensions>4?n?)OFF ?(?P<binary>BINARY)?")


def read(content: bytes) -> Triangles:
    """A line of counts, then a line for each vertex and each face."""
    lines = statements(content)
    first = _next_line(lines)
    keyword = _KEYWORD.match(first)
    if keyword:
        if keyword["dimensions"] or keyword["binary"]:
            raise ValueError(f"is {keyword[0].strip()}, which is not read. Save it as plain OFF, PLY or OBJ")
        first = first[keyword.end() :] or _next_line(lines)
    counts = re.match(r"(\d{1,12}) (\d{1,12})(?: (\d{1,12}))?", first)
    if not counts:
        raise ValueError("is not OFF: it does not start with its numbers of vertices and faces")
    point_count, face_count, edge_count = map(int, counts.groups("0"))

    points = array("d")
    corners = array("q")
    sizes = array("q")
    for number, words in islice(lines, point_count + face_count):
        try:
            if len(points) < 3 * point_count:
                points.extend(coordinates(words))
            else:
                sizes.append(int(words[0]))
                corners.extend(int(words[1 + corner]) for corner in range(sizes[-1]))
        except (ValueError, IndexError, OverflowError):
            raise (bad_line(number, words) if next(lines, None) else ValueError(CUT_SHORT)) from None
    if len(sizes) < face_count:
        raise ValueError(CUT_SHORT)
    if next(islice(lines, edge_count, None), None):
        raise ValueError(f"has more lines than the {point_count:,} vertices and {face_count:,} faces that it lists")
    return from_polygons(np.array(points).reshape(-1, 3), np.array(corners), np.maximum(sizes, 0))


def _next_line(lines: Iterator[tuple[int, list[str]]]) -> str:
    """The next statement with single spaces, or nothing at the end of the file."""
    _, words = next(lines, (0, []))
    return " ".join(words)
