"""Where a glTF scene places its meshes."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from workbench.numerics import Array
from workbench.rendering.formats.gltf_data import Document, Json

INSTANCING = "EXT_mesh_gpu_instancing"
_AT_REST: dict[str, ArrayLike] = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def placed_nodes(description: Json) -> dict[int, Array]:
    """The nodes of the default scene, each with its transform (4, 4) to the world."""
    nodes = description.get("nodes", [])
    if description.get("scenes"):
        roots = description["scenes"][description.get("scene", 0)].get("nodes", [])
    else:
        every_node = set(range(len(nodes)))
        children = {child for node in nodes for child in node.get("children", [])}
        roots = sorted(every_node - children)
    placed: dict[int, Array] = {}
    waiting = [(root, np.eye(4)) for root in reversed(roots)]
    while waiting:
        index, parent = waiting.pop()
        if index in placed:
            raise ValueError(f"is not valid glTF: node {index} is in its scene more than once")
        placed[index] = parent @ _own_transform(nodes[index])
        waiting += [(child, placed[index]) for child in reversed(nodes[index].get("children", []))]
    return placed


def instance_accessors(node: Json) -> dict[str, int]:
    """The accessors of the translations, rotations and scales at which a node repeats its mesh, if it does."""
    attributes = node.get("extensions", {}).get(INSTANCING, {}).get("attributes", {})
    return {name: attributes[name.upper()] for name in _AT_REST if name.upper() in attributes}


def instances(document: Document, node: Json) -> Array:
    """The transforms (k, 4, 4) of the copies of a node's mesh, within the node."""
    given = {name: document.array(accessor) for name, accessor in instance_accessors(node).items()}
    return _composed(**{**_AT_REST, **given}) if given else np.eye(4)[None]


def joint_transforms(document: Document, skin: Json, placed: dict[int, Array]) -> Array:
    """What each joint of a skin does to the points that are bound to it, (joints, 4, 4)."""
    joints = np.array([placed[joint] for joint in skin["joints"]])
    if "inverseBindMatrices" not in skin:
        return joints
    inverse_binds = document.array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).mT
    return joints @ inverse_binds[: len(joints)]


def _own_transform(node: Json) -> Array:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    given = {name: node[name] for name in _AT_REST if name in node}
    return _composed(**{**_AT_REST, **given})[0] if given else np.eye(4)


def _composed(translation: ArrayLike, rotation: ArrayLike, scale: ArrayLike) -> Array:
    """Each argument has one row, or a row for each copy."""
    turns = Rotation.from_quat(np.array(rotation, float, ndmin=2)).as_matrix()
    linear = turns * np.atleast_2d(scale)[:, None]
    shifts = np.atleast_2d(translation)
    transforms = np.tile(np.eye(4), (max(len(linear), len(shifts)), 1, 1))
    transforms[:, :3, :3] = linear
    transforms[:, :3, 3] = shifts
    return transforms
