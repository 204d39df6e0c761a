"""Polygons written in each format, by a route that shares nothing with the readers."""

import base64
import json
import struct

import numpy as np


def obj(points, faces, rng):
    gap, ending = rng.choice([" ", "\t", "  "]), rng.choice(["\n", "\r\n"])
    corner = rng.choice(["{}", "{}/1", "{}//1", "{}/1/1"])
    lines = ["vt 0 0", "vn 0 0 1"][: 2 * (corner != "{}")]
    count = 0
    for face in faces:  # Each face is a part, with its own vertices.
        lines += [gap.join(["v", *map(repr, point)]) for point in points[face].tolist()]
        count += len(face)
        first = -len(face) if rng.random() < 0.5 else count - len(face) + 1
        corners = [corner.format(first + index) for index in range(len(face))]
        lines += [f"o part{count} # é", gap.join(["f", corners[0], f"\\{ending}", *corners[1:]]), "l 1 2"]
    return ending.join(lines).encode(rng.choice(["utf-8", "utf-8-sig", "cp1252"]))


def off(points, faces, rng):
    head = rng.choice(["OFF\n", "OFF", "# made up\nCOFF\n"])
    colour = " 1 0 0 1" * ("COFF" in head)
    lines = [" ".join(map(repr, point)) + colour for point in points.tolist()]
    lines += [" ".join(map(str, [len(face), *face])) + colour for face in faces]
    return f"{head}{len(points)} {len(faces)} 0\n\n{chr(10).join(lines)}\n".encode()


def ply(points, faces, rng):
    order, ending = rng.choice(["", "<", ">"]), rng.choice(["\n", "\r\n"])
    encoding = {"": "ascii", "<": "binary_little_endian", ">": "binary_big_endian"}[order]
    header = [
        *("ply", f"format {encoding} 1.0", "comment element of surprise", f"element vertex {len(points)}"),
        *("property uchar red", "property double z", "property double x", "property float64 y"),
        *(f"element face {len(faces)}", "property short flags", "property list uchar int vertex_indices"),
        *("property list ushort float texcoord", "element edge 1", "property int vertex1", "end_header", ""),
    ]
    records = [("Bddd", (10, z, x, y)) for x, y, z in points.tolist()]
    records += [
        (f"hB{len(face)}iH{len(face)}f", (0, len(face), *face, len(face), *[0.5] * len(face))) for face in faces
    ]
    records.append(("i", (0,)))
    if order:
        return ending.join(header).encode() + b"".join(struct.pack(order + kind, *values) for kind, values in records)
    return (ending.join(header) + ending.join(" ".join(map(str, values)) for _, values in records)).encode()


def stl(points, triangles, rng):
    if rng.random() < 0.5:
        facets = b"".join(struct.pack("<12fH", 0, 0, 0, *points[each].ravel(), 0) for each in triangles)
        after = [b"", b"\n", bytes(100), b"endsolid made up"][rng.integers(4)]
        return b"solid but binary".ljust(80) + struct.pack("<I", len(triangles)) + facets + after
    loops = ("".join(f"vertex {x!r} {y!r}\t{z!r}\n" for x, y, z in points[each].tolist()) for each in triangles)
    text = "solid vertex\n" + "".join(f"facet normal 0 0 0\n outer loop\n{loop}endloop\nendfacet\n" for loop in loops)
    return rng.choice([str.upper, str.lower])(text + "endsolid vertex\n").encode()


class Gltf:
    """A description to fill in, and its one buffer."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "accessors": [], "bufferViews": []}
        self.data = b""

    def view(self, content, **more):
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(content), **more})
        self.data += content + bytes(-len(content) % 4)
        return len(self.json["bufferViews"]) - 1

    def accessor(self, values, kind="f4", padding=0, **more):
        values = np.asarray(values).reshape(len(values), -1).astype(kind)
        padded = np.pad(values, [(0, 0), (0, padding)])
        view = self.view(padded.tobytes(), **({"byteStride": padded[0].nbytes} if padding else {}))
        code = {"u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}[kind]
        shape = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values.shape[1]]
        self.json["accessors"].append(
            {"bufferView": view, "componentType": code, "count": len(values), "type": shape, **more}
        )
        return len(self.json["accessors"]) - 1

    def scene(self, primitives, nodes=({"mesh": 0},), **more):
        children = {child for node in nodes for child in node.get("children", [])}
        roots = [index for index in range(len(nodes)) if index not in children]
        self.json |= {
            "meshes": [{"primitives": primitives}],
            "nodes": list(nodes),
            "scenes": [{"nodes": roots}],
            **more,
        }
        return self

    def as_glb(self):
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = (
            struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.data), b"BIN") + self.data
        )
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def as_text(self, address=None):
        address = address or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        return json.dumps(self.json | {"buffers": [{"byteLength": len(self.data), "uri": address}]}).encode()
