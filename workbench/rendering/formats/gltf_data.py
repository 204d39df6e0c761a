"""The description and the arrays in a glTF 2.0 file, which is JSON or GLB."""

import base64
import json
import struct
import urllib.parse
from collections.abc import Callable
from typing import Any

import numpy as np

from workbench.numerics import Array
from workbench.rendering.formats.polygons import CUT_SHORT, MAX_TRIANGLES
from workbench.text import decoded

Json = dict[str, Any]
"""A parsed JSON object, which may hold anything."""

_TYPES = {5120: "<i1", 5121: "<u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_GLB_HEADER = struct.Struct("<4sII")
_CHUNK_HEADER = struct.Struct("<I4s")
_VERSION_1 = "is glTF 1, which is not read. Export it as glTF 2"


class Document:
    """A file's ``json``, and its data on demand. ``beside`` gives the content of another file that it names."""

    def __init__(self, content: bytes, beside: Callable[[str], bytes]) -> None:
        chunks = _chunks(content) if content.startswith(b"glTF") else {b"JSON": memoryview(content)}
        try:
            description = decoded(bytes(chunks[b"JSON"]).rstrip(b"\0"))
            self.json: Json = dict(json.loads(description))
        except (ValueError, TypeError, RecursionError):
            raise ValueError("is not glTF, or is cut short: its description is not JSON") from None
        if str(self.json.get("asset", {}).get("version")).startswith("1"):
            raise ValueError(_VERSION_1)
        self._own_data = chunks.get(b"BIN\0")
        self._beside = beside
        self._buffers: dict[int, memoryview] = {}

    def count(self, accessor: int) -> int:
        """The length of an array, without reading it."""
        return max(int(self.json["accessors"][accessor]["count"]), 0)

    def array(self, index: int) -> Array:
        """An accessor's values, (count, width)."""
        accessor = self.json["accessors"][index]
        shape = self.count(index), _WIDTHS[accessor["type"]]
        if shape[0] > 3 * MAX_TRIANGLES:
            raise ValueError(f"has an array of {shape[0]:,} entries, which is more than {MAX_TRIANGLES:,} faces need")
        kind = _TYPES[accessor["componentType"]]
        values = self._strided(accessor, kind, shape) if "bufferView" in accessor else np.zeros(shape, kind)
        sparse = accessor.get("sparse")
        if sparse:
            index_kind = _TYPES[sparse["indices"]["componentType"]]
            places = self._strided(sparse["indices"], index_kind, (sparse["count"], 1))
            values = values.copy()
            values[places[:, 0]] = self._strided(sparse["values"], kind, (sparse["count"], shape[1]))
        return self.scaled(index, values)

    def scaled(self, accessor: int, values: Array) -> Array:
        """Integers that an accessor calls normalised stand for −1 to 1."""
        described = self.json["accessors"][accessor]
        if not described.get("normalized") or values.dtype.kind == "f":
            return values
        largest = np.iinfo(_TYPES[described["componentType"]]).max
        return np.maximum(values / largest, -1)

    def view(self, index: int) -> memoryview:
        """The bytes of a buffer view."""
        view = self.json["bufferViews"][index]
        found = self._buffer(view["buffer"])[view.get("byteOffset", 0) :][: view["byteLength"]]
        if len(found) < view["byteLength"]:
            raise ValueError(CUT_SHORT)
        return found

    def _strided(self, place: Json, kind: str, shape: tuple[int, int]) -> Array:
        size = np.dtype(kind).itemsize
        stride = self.json["bufferViews"][place["bufferView"]].get("byteStride") or size * shape[1]
        data = self.view(place["bufferView"])
        return np.ndarray(shape, kind, data, offset=place.get("byteOffset", 0), strides=(stride, size))

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            self._buffers[index] = self._fetched(self.json["buffers"][index].get("uri"))
        return self._buffers[index]

    def _fetched(self, address: str | None) -> memoryview:
        if address is None:
            if self._own_data is None:
                raise ValueError("has a description but no data. It may be cut short")
            return self._own_data
        if address.startswith("data:"):
            return memoryview(base64.b64decode(address.partition(",")[2]))
        return memoryview(self._beside(urllib.parse.unquote(address)))


def _chunks(content: bytes) -> dict[bytes, memoryview]:
    """The first two chunks of a GLB file, which are all that the format gives a meaning."""
    if len(content) < _GLB_HEADER.size + _CHUNK_HEADER.size:
        raise ValueError(CUT_SHORT)
    if _GLB_HEADER.unpack_from(content)[1] == 1:
        raise ValueError(_VERSION_1)
    chunks: dict[bytes, memoryview] = {}
    rest = memoryview(content)[_GLB_HEADER.size :]
    for _ in range(2):
        if len(rest) >= _CHUNK_HEADER.size:
            length, kind = _CHUNK_HEADER.unpack_from(rest)
            rest = rest[_CHUNK_HEADER.size :]
            chunks[kind] = rest[:length]
            rest = rest[length:]
    return chunks
