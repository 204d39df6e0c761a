"""STL, binary or as text."""

import re
from array import array

import numpy as np

from workbench.rendering.formats.lines import coordinates
from workbench.rendering.formats.polygons import CUT_SHORT, Triangles, check_count, from_polygons
from workbench.text import decoded

_HEADER_BYTES = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("attributes", "<u2")])
_LOOP = re.compile(r"outer\s+loop((?:\s+vertex\s+\S+\s+\S+\s+\S+)+)\s+endloop")


def read(content: bytes) -> Triangles:
    """A binary file may start with "solid" too, but the high byte of its count of facets is zero."""
    opening = content[:2000].replace(b"\0", b"").lower()  # Text in UTF-16 has zeros too.
    is_text = b"\0" not in content[:_HEADER_BYTES] or re.search(rb"outer\s+loop", opening)
    return _text(decoded(content).lower()) if is_text else _binary(content)


def _binary(content: bytes) -> Triangles:
    count = int.from_bytes(content[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    held, left_over = divmod(len(content) - _HEADER_BYTES, _FACET.itemsize)
    if held < count:
        raise ValueError(CUT_SHORT)
    # Padding and notes after the last facet are common. Whole facets there mean that the count is wrong.
    after = content[_HEADER_BYTES + count * _FACET.itemsize :]
    if not left_over and b"\0" in after.rstrip(b"\0"):
        raise ValueError(f"says that it has {count:,} faces, but holds {held:,}. Export it again")
    check_count(count)
    points = np.frombuffer(content, _FACET, count, _HEADER_BYTES)["corners"].reshape(-1, 3)
    return points.astype(float), np.arange(len(points)).reshape(-1, 3)


def _text(text: str) -> Triangles:
    if not text.lstrip().startswith("solid"):
        raise ValueError('is not STL: it is text, and does not start with "solid"')
    if not re.search(r"end\s*solid", text[text.rfind("endloop") + 1 :]):
        raise ValueError(CUT_SHORT)
    points = array("d")
    sizes = array("q")
    for loop in _LOOP.finditer(text):
        vertices = loop[1].split("vertex")[1:]
        try:
            for vertex in vertices:
                points.extend(coordinates(vertex.split()))
        except ValueError:
            raise ValueError(f"has a vertex that is not three numbers, in facet {len(sizes) + 1:,}") from None
        sizes.append(len(vertices))
    if len(sizes) != len(re.findall(r"outer\s+loop", text)):
        raise ValueError("has a facet that is not a whole loop of vertices. It may be cut short")
    return from_polygons(np.array(points).reshape(-1, 3), np.arange(len(points) // 3), np.array(sizes))
