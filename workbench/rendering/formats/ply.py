"""Stanford PLY, binary or as text. Text is first turned into doubles, and then read as binary is."""

import re
import struct
from array import array
from typing import NamedTuple

import numpy as np

from workbench.numerics import Array
from workbench.rendering.formats.lines import as_numbers
from workbench.rendering.formats.polygons import CUT_SHORT, Triangles, check_corners, from_polygons, strip

_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPES = {
    **{"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "float": "f", "double": "d"},
    **{"int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I"},
    **{"int64": "q", "uint64": "Q", "float32": "f", "float64": "d"},
}
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*ply[ \t]*(\r?)(.*?)[\r\n]\s*end_header[ \t]*", re.DOTALL | re.IGNORECASE)


class _Property(NamedTuple):
    """The types are `struct` formats. Only a list has a ``length_type``."""

    name: str
    type: str
    length_type: str = ""


class _Element(NamedTuple):
    name: str
    records: int
    properties: list[_Property]


class _Column(NamedTuple):
    """Where each record's value of a property starts, and how many items it has."""

    type: str
    starts: Array
    lengths: Array


def read(content: bytes) -> Triangles:
    """Faces of any mix of sizes, or triangle strips."""
    elements, body, is_text = _split(content)
    columns: dict[tuple[str, str], _Column] = {}
    position = 0
    for element in elements:
        found, position = _located(element, body, position)
        columns |= {(element.name, each.name): column for each, column in zip(element.properties, found, strict=True)}
    if is_text and position < len(body):
        raise ValueError("has more numbers than its header lists")
    if not all(("vertex", axis) in columns for axis in "xyz"):
        raise ValueError("has no vertices with an x, a y and a z")
    points = np.column_stack([_values(columns["vertex", axis], body) for axis in "xyz"]).astype(float)

    parts = [np.empty((0, 3), np.int64)]
    for (owner, name), column in columns.items():
        if name in ("vertex_indices", "vertex_index") and owner in ("face", "tristrips"):
            corners = _values(column, body).astype(np.int64)
            divide = _from_strips if owner == "tristrips" else from_polygons
            _, triangles = divide(points, corners, column.lengths)
            parts.append(triangles)
    return points, np.concatenate(parts)


def _split(content: bytes) -> tuple[list[_Element], memoryview, bool]:
    """What the header describes, the bytes that it describes, and whether those were text."""
    header = _HEADER.match(content)
    if not header:
        is_begun = content[:3].lower() == b"ply"
        raise ValueError(CUT_SHORT if is_begun else 'is not PLY: it does not start with "ply"')
    lines = [line.split() for line in header[2].decode("ascii", "replace").lower().splitlines()]
    encoding = next((words[1] for words in lines if len(words) > 1 and words[0] == "format"), "")
    if encoding not in _BYTE_ORDERS:
        raise ValueError(f"has the format {encoding!r}, which is not one of PLY's")
    line_end = 2 if content.startswith(b"\r\n", header.end()) else 1
    body = memoryview(content)[header.end() + line_end :]
    if encoding == "ascii":
        elements = _elements(lines, dict.fromkeys(_TYPES, "=d"))
        _add_undeclared(elements, bytes(body))
        return elements, _as_doubles(bytes(body)), True
    types = {name: _BYTE_ORDERS[encoding] + code for name, code in _TYPES.items()}
    return _elements(lines, types), body, False


def _elements(lines: list[list[str]], types: dict[str, str]) -> list[_Element]:
    elements: list[_Element] = []
    for words in lines:
        match words:
            case ["element", name, records] if records.isdigit():
                elements.append(_Element(name, int(records), []))
            case ["property", "list", length, kind, name] if elements and length in types and kind in types:
                elements[-1].properties.append(_Property(name, types[kind], types[length]))
            case ["property", kind, name] if elements and kind in types:
                elements[-1].properties.append(_Property(name, types[kind]))
            case ["element" | "property", *_]:
                raise ValueError(f"has {' '.join(words)[:60]!r} in its header, which is not PLY")
    return [element for element in elements if element.records and element.properties]


def _add_undeclared(elements: list[_Element], text: bytes) -> None:
    """Some programs end each line with a colour or a normal that their header leaves out."""
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) != sum(element.records for element in elements):
        return
    first = 0
    for element in elements:
        line = _as_doubles(lines[first])
        _, declared_bytes = _walked(element._replace(records=1), line, 0)
        undeclared = (len(line) - declared_bytes) // struct.calcsize("d")
        element.properties.extend([_Property("", "=d")] * undeclared)
        first += element.records


def _as_doubles(text: bytes) -> memoryview:
    try:
        return as_numbers(text.decode("ascii")).view(np.uint8).data
    except ValueError:
        raise ValueError("has something that is not a number after its header. It may be cut short") from None


def _located(element: _Element, body: memoryview, start: int) -> tuple[list[_Column], int]:
    """An element's columns, and where it ends. Most often every record is laid out as the first is."""
    first, end = _walked(element._replace(records=1), body, start)
    size = end - start
    if start + size * element.records <= len(body):
        offsets = size * np.arange(element.records)
        columns = [
            _Column(each.type, each.starts + offsets, np.broadcast_to(each.lengths, offsets.shape)) for each in first
        ]
        if _lengths_are_as_given(element, columns, body):
            return columns, start + size * element.records
    return _walked(element, body, start)


def _lengths_are_as_given(element: _Element, columns: list[_Column], body: memoryview) -> bool:
    """Whether the number before each list in the file is the length that its column has for it."""
    for each, column in zip(element.properties, columns, strict=True):
        if each.length_type:
            places = column.starts - struct.calcsize(each.length_type)
            if (_at(places, each.length_type, body) != column.lengths).any():
                return False
    return True


def _walked(element: _Element, body: memoryview, position: int) -> tuple[list[_Column], int]:
    """An element's columns and where it ends, found a record at a time."""
    starts = array("q")
    lengths = array("q")
    for _ in range(element.records):
        for each in element.properties:
            length = 1
            if each.length_type:
                length = _length_at(position, each.length_type, body)
                position += struct.calcsize(each.length_type)
            starts.append(position)
            lengths.append(length)
            position += length * struct.calcsize(each.type)
        if position > len(body):
            raise ValueError(CUT_SHORT)
    all_starts = np.array(starts).reshape(element.records, -1).T
    all_lengths = np.array(lengths).reshape(element.records, -1).T
    types = [each.type for each in element.properties]
    return list(map(_Column, types, all_starts, all_lengths)), position


def _length_at(position: int, kind: str, body: memoryview) -> int:
    if position + struct.calcsize(kind) > len(body):
        raise ValueError(CUT_SHORT)
    (length,) = struct.unpack_from(kind, body, position)
    if not 0 <= length <= len(body) or length % 1:
        raise ValueError(f"does not follow its header: a list has {length:g} items")
    return int(length)


def _at(positions: Array, kind: str, body: memoryview) -> Array:
    """The numbers that start at these bytes."""
    at_every_byte = np.ndarray((len(body) - struct.calcsize(kind) + 1,), kind, body, strides=(1,))
    return at_every_byte[positions]


def _values(column: _Column, body: memoryview) -> Array:
    """Every record's items, one after another."""
    size = struct.calcsize(column.type)
    items_before = np.cumsum(column.lengths) - column.lengths
    positions = np.repeat(column.starts - size * items_before, column.lengths)
    positions += size * np.arange(len(positions))
    return _at(positions, column.type, body)


def _from_strips(points: Array, corners: Array, lengths: Array) -> Triangles:
    """A strip ends with its list, or at a corner of −1."""
    triangles = strip(np.insert(corners, np.cumsum(lengths), -1))
    triangles = triangles[(triangles != -1).all(axis=1)]
    check_corners(triangles, points)
    return points, triangles
