"""glTF 2.0 and GLB: the default scene, in the pose that it has before any animation."""

import binascii
import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from workbench.numerics import Array
from workbench.rendering.formats import gltf_scene
from workbench.rendering.formats.gltf_data import Document, Json
from workbench.rendering.formats.polygons import Triangles, check_corners, check_count, fans, strip

MAX_COPIED = 1_000_000
"""The most triangles that a scene may add by placing its meshes again."""

_TRIANGLES = 4
_STRIP = 5
_FAN = 6
_DRACO = "KHR_draco_mesh_compression"
_READ = (_DRACO, gltf_scene.INSTANCING, "KHR_mesh_quantization")
_ONLY_APPEARANCE = re.compile(r"(KHR|EXT|MSFT)_(materials|texture|lights|techniques)_\w+")


def read(content: bytes, beside: Callable[[str], bytes]) -> Triangles:
    """``beside`` gives the content of another file that this one names."""
    try:
        document = Document(content, beside)
        for name in document.json.get("extensionsRequired", []):
            if name not in _READ and not _ONLY_APPEARANCE.fullmatch(name):
                raise ValueError(f"needs the glTF extension {name[:60]}, which is not read. Export it without that")
        return _scene(document)
    except (LookupError, TypeError, AttributeError, OverflowError, binascii.Error) as error:
        raise ValueError(f"is not valid glTF: its description does not match its data ({error!r:.80})") from error


def _scene(document: Document) -> Triangles:
    placed = gltf_scene.placed_nodes(document.json)
    nodes = {}
    for index in placed:
        node = document.json["nodes"][index]
        if "mesh" in node and _surfaces(document.json["meshes"][node["mesh"]]):
            nodes[index] = node
    _check_size(document, list(nodes.values()))
    all_points = [np.empty((0, 3))]
    all_faces = [np.empty((0, 3), np.int64)]
    count = 0
    for index, node in nodes.items():
        mesh = document.json["meshes"][node["mesh"]]
        transforms = placed[index] @ gltf_scene.instances(document, node)
        for primitive in _surfaces(mesh):
            attributes, faces = _geometry(document, primitive)
            # Many primitives may share one array of points, and each use a few.
            used, faces = np.unique(faces, return_inverse=True)
            attributes = {name: values[used] for name, values in attributes.items()}
            weights = node.get("weights", mesh.get("weights", []))
            points = attributes["POSITION"] + _morph(document, primitive, weights, used)
            if "skin" in node and "JOINTS_0" in attributes:
                joints = gltf_scene.joint_transforms(document, document.json["skins"][node["skin"]], placed)
                copies = _skinned(points, attributes, joints)[None]
            else:
                copies = points @ transforms[:, :3, :3].mT + transforms[:, None, :3, 3]
            firsts = count + len(points) * np.arange(len(copies))
            all_points.append(copies.reshape(-1, 3))
            all_faces.append((faces + firsts[:, None, None]).reshape(-1, 3))
            count += len(all_points[-1])
    return np.concatenate(all_points), np.concatenate(all_faces)


def _surfaces(mesh: Json) -> list[Json]:
    """Its primitives that are not points or lines."""
    drawn = (primitive for primitive in mesh["primitives"] if "POSITION" in primitive["attributes"])
    return [primitive for primitive in drawn if primitive.get("mode", _TRIANGLES) >= _TRIANGLES]


def _check_size(document: Document, nodes: list[Json]) -> None:
    """Count from the description alone, since a small file can place a mesh a million times."""
    uses: Counter[int] = Counter()
    for node in nodes:
        accessors = gltf_scene.instance_accessors(node).values()
        uses[node["mesh"]] += max(map(document.count, accessors), default=1)
    stored: dict[int, int] = {}
    total = 0
    for mesh, copies in uses.items():
        for primitive in _surfaces(document.json["meshes"][mesh]):
            corners = primitive.get("indices", primitive["attributes"]["POSITION"])
            per_triangle = 3 if primitive.get("mode", _TRIANGLES) == _TRIANGLES else 1
            stored[corners] = max(document.count(corners) // per_triangle, 1)
            total += copies * stored[corners]
    check_count(sum(stored.values()))
    if total - sum(stored.values()) > MAX_COPIED:
        raise ValueError(
            f"places copies (instances) of its meshes that come to {total:,} triangles, and the limit for copies is "
            f"{MAX_COPIED:,}. Export one object by itself, or simplify it"
        )


def _geometry(document: Document, primitive: Json) -> tuple[dict[str, Array], Array]:
    """The attributes that give a primitive its shape, and its triangles."""
    accessors = {
        name: accessor
        for name, accessor in primitive["attributes"].items()
        if re.fullmatch(r"POSITION|(JOINTS|WEIGHTS)_\d+", name)
    }
    compressed = primitive.get("extensions", {}).get(_DRACO)
    if compressed:
        return _decompressed(document, compressed, accessors)
    attributes = {name: document.array(accessor) for name, accessor in accessors.items()}
    if "indices" in primitive:
        corners = document.array(primitive["indices"])[:, 0].astype(np.int64)
    else:
        corners = np.arange(len(attributes["POSITION"]))
    check_corners(corners, attributes["POSITION"])
    mode = primitive.get("mode", _TRIANGLES)
    if mode == _TRIANGLES:
        return attributes, corners[: len(corners) // 3 * 3].reshape(-1, 3)
    as_triangles = {_STRIP: strip, _FAN: fans}[mode]
    return attributes, as_triangles(corners)


def _decompressed(document: Document, compressed: Json, accessors: dict[str, int]) -> tuple[dict[str, Array], Array]:
    import DracoPy  # Few files need it.

    data = bytes(document.view(compressed["bufferView"]))
    try:
        mesh = DracoPy.decode(data)
    except Exception as error:
        raise ValueError(f"has Draco data that cannot be decompressed ({error})") from error
    attributes = {}
    for name, accessor in accessors.items():
        attribute = mesh.get_attribute_by_unique_id(compressed["attributes"][name])
        attributes[name] = document.scaled(accessor, attribute["data"])
    return attributes, np.asarray(mesh.faces, np.int64)


def _morph(document: Document, primitive: Json, weights: list[float], used: Array) -> Array:
    """How far the morph targets (shape keys) move some of the points."""
    moves = np.zeros((len(used), 3))
    for target, weight in zip(primitive.get("targets", []), weights, strict=False):
        if weight and "POSITION" in target:
            moves += weight * document.array(target["POSITION"])[used]
    return moves


def _skinned(points: Array, attributes: dict[str, Array], joints: Array) -> Array:
    """The joints alone place a skinned mesh, and its own node does not."""
    moved = np.zeros_like(points)
    for name in attributes:
        if not name.startswith("JOINTS"):
            continue
        weights = attributes[name.replace("JOINTS", "WEIGHTS")]
        for joint, weight in zip(attributes[name].T.astype(int), weights.T, strict=True):
            by_this_joint = np.einsum("nij,nj->ni", joints[joint, :3, :3], points) + joints[joint, :3, 3]
            moved += weight[:, None] * by_this_joint
    return moved
