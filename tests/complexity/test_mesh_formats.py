"""Random shapes, written in each format and read back."""

from pathlib import Path

import DracoPy
import mesh_writers
import numpy as np
import pytest
import trimesh
from mesh_writers import Gltf
from scipy.spatial.transform import Rotation

import workbench as wb
from workbench.rendering.mesh_files import UP_AXES, read_shape

BOX = trimesh.creation.box([1, 2, 3])


def read(name, content):
    return read_shape(Path(name), content).mesh


def assert_same_shape(found, expected, tolerance=1e-5):
    assert [*found.extents, found.area, found.volume] == pytest.approx(
        [*expected.extents, expected.area, abs(expected.volume)], rel=tolerance
    )


def star_prism(rng):
    """A prism whose ends are concave polygons, and its mesh by fans from their centres."""
    sides = rng.integers(4, 14)
    outline = rng.uniform(0.2, 2, sides) * np.exp(2j * np.pi * (np.arange(sides) + rng.uniform(0, 0.8, sides)) / sides)
    points = np.array([[each.real, each.imag, z] for z in (0, 1) for each in [*outline, 0]])
    points = Rotation.random(rng=rng).apply(points) + rng.normal(0, 5, 3)
    low, high = np.arange(sides), np.arange(sides) + sides + 1
    walls = np.column_stack([low, np.roll(low, -1), np.roll(high, -1), high])
    ends = [
        np.column_stack([np.roll(low, -1), low, 0 * low + sides]),
        np.column_stack([high, np.roll(high, -1), 0 * low + 2 * sides + 1]),
    ]
    mesh = trimesh.Trimesh(points, np.vstack([walls[:, :3], walls[:, [0, 2, 3]], *ends]), process=False)
    return points, [low[::-1].tolist(), high.tolist(), *walls.tolist()], mesh


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("kind", ["obj", "off", "ply", "stl"])
def test_concave_prisms(kind, seed):
    rng = np.random.default_rng(seed)
    points, polygons, mesh = star_prism(rng)
    content = getattr(mesh_writers, kind)(points, mesh.faces if kind == "stl" else polygons, rng)
    assert_same_shape(read(f"a.{kind}", content), mesh)


def test_a_ring_keeps_its_hole(rng):
    square = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0.0]])
    content = mesh_writers.obj(np.vstack([2 * square, square]), [[0, 1, 2, 3, 0, 4, 7, 6, 5, 4]], rng)
    assert read("ring.obj", content).area == pytest.approx(12)


@pytest.mark.parametrize("seed", range(20))
def test_gltf_transforms_strides_and_quantising(seed):
    rng, file = np.random.default_rng(seed), Gltf()
    mesh = star_prism(rng)[2]
    turn, scale, shift = Rotation.random(rng=rng), rng.uniform(0.5, 2, 3) * rng.choice([-1, 1], 3), rng.normal(size=3)
    parent = trimesh.transformations.random_rotation_matrix(rng.random(3))
    if seed % 2:
        points = file.accessor(np.rint(mesh.vertices / 25 * 32767), "i2", padding=1, normalized=True)
    else:
        points = file.accessor(mesh.vertices / 25, padding=seed % 3)
    node = {
        "mesh": 0,
        "rotation": turn.as_quat().tolist(),
        "scale": (25 * scale).tolist(),
        "translation": shift.tolist(),
    }
    file.scene(
        [
            {
                "attributes": {"POSITION": points},
                "indices": file.accessor(mesh.faces.ravel(), rng.choice(["u1", "u2", "u4"])),
            }
        ],
        [{"matrix": parent.T.ravel().tolist(), "children": [1]}, node],
        extensionsRequired=["KHR_mesh_quantization", "KHR_texture_basisu"],
    )
    expected = trimesh.Trimesh(turn.apply(mesh.vertices * scale) + shift, mesh.faces).apply_transform(parent)
    assert_same_shape(read("a.glb", file.as_glb()) if seed % 4 < 2 else read("a.gltf", file.as_text()), expected, 3e-3)


def box_file():
    file = Gltf()
    return file, {
        "attributes": {"POSITION": file.accessor(BOX.vertices)},
        "indices": file.accessor(BOX.faces.ravel(), "u2"),
    }


def test_a_gltf_strip():
    file = Gltf()
    ladder = file.accessor([[x, y, 0] for x in range(4) for y in (0, 1)])
    assert read("a.glb", file.scene([{"attributes": {"POSITION": ladder}, "mode": 5}]).as_glb()).area == 3


def test_a_skin_is_placed_by_its_joints_and_not_by_its_node():
    file, primitive = box_file()
    is_top = BOX.vertices[:, 2:] > 0
    primitive["attributes"]["JOINTS_0"] = file.accessor(is_top * [1, 0, 0, 0], "u1")
    primitive["attributes"]["WEIGHTS_0"] = file.accessor([[255, 0, 0, 0]] * 8, "u1", normalized=True)
    binds = [trimesh.transformations.translation_matrix([0, 0, z]).T.ravel() for z in (0, -1)]
    skin = {"joints": [1, 2], "inverseBindMatrices": file.accessor(binds)}
    nodes = [{"mesh": 0, "skin": 0, "scale": [9, 1, 1]}, {"children": [2]}, {"translation": [0, 0, 3]}]
    assert read("a.glb", file.scene([primitive], nodes, skins=[skin]).as_glb()).extents.tolist() == [1, 2, 5]


def test_draco(rng):
    mesh = star_prism(rng)[2]
    file, primitive = box_file()
    compressed = file.view(DracoPy.encode(mesh.vertices, mesh.faces, quantization_bits=20))
    primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": compressed, "attributes": {"POSITION": 0}}}
    assert_same_shape(read("a.glb", file.scene([primitive]).as_glb()), mesh, 1e-4)


def test_a_gltf_file_finds_its_data_only_in_its_own_folder(tmp_path):
    file, primitive = box_file()
    (tmp_path / "sub").mkdir()
    (tmp_path / "my box.bin").write_bytes(file.scene([primitive]).data)
    (tmp_path / "a.gltf").write_bytes(file.as_text("my%20box.bin"))
    assert_same_shape(read_shape(tmp_path / "a.gltf").mesh, BOX)
    for address in ("../my box.bin", str(tmp_path / "my box.bin"), "lost.bin"):
        (tmp_path / "sub/b.gltf").write_bytes(file.as_text(address))
        with pytest.raises(ValueError, match=r"b\.gltf needs the file"):
            wb.load_objects(tmp_path / "sub/b.gltf")


def test_what_is_not_read_is_refused_by_name():
    def glb(*nodes, **more):
        file, primitive = box_file()
        return file.scene([primitive], nodes or [{"mesh": 0}], **more).as_glb()

    for name, content, words in [
        ("a.glb", glb(extensionsRequired=["EXT_meshopt_compression"]), "extension EXT_meshopt_compression"),
        ("a.glb", glb({"children": [1]}, {"mesh": 0, "children": [1]}), "node 1 is in its scene more than once"),
        ("a.glb", glb({"mesh": 7}), "not valid glTF"),
        ("a.gltf", b'{"asset": {"version": "1.0"}}', "glTF 1"),
        ("a.obj", b"v 0 0 0\nsurf 0 1 0 1 1\n", "NURBS"),
        ("a.obj", b"v 0 0 0\nv 0 x 0\nf 1 2 3\n", "line 2, which is 'v 0 x 0'"),
        ("a.off", b"4OFF\n3 1 0\n", "is 4OFF"),
        ("a.ply", b"<html>", "is not PLY"),
        ("a.stl", bytes(84) + BOX.export(file_type="stl")[84:], "says that it has 0 faces, but holds 12"),
    ]:
        with pytest.raises(ValueError, match=f"{name} .*{words}"):
            read(name, content)


@pytest.mark.parametrize("as_nodes", [True, False])
def test_a_small_file_that_places_millions_of_triangles_is_refused(as_nodes):
    file, ball = Gltf(), trimesh.creation.icosphere(4)
    primitive = {
        "attributes": {"POSITION": file.accessor(ball.vertices)},
        "indices": file.accessor(ball.faces.ravel(), "u2"),
    }
    instancing = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": file.accessor(np.zeros((2000, 3)))}}}
    file.scene([primitive], [{"mesh": 0}] * 2000 if as_nodes else [{"mesh": 0, "extensions": instancing}])
    with pytest.raises(ValueError, match="10,240,000 triangles, and the limit"):
        read("a.glb", file.as_glb())


@pytest.mark.parametrize("kind", ["obj", "off", "ply", "stl", "glb"])
def test_a_damaged_file_loads_or_is_refused_by_name(kind):
    refusals = []
    for seed in range(150):
        rng = np.random.default_rng(seed)
        file, primitive = box_file()
        if kind == "glb":
            content = bytearray(file.scene([primitive]).as_glb())
        else:
            content = bytearray(getattr(mesh_writers, kind)(np.array(BOX.vertices), BOX.faces.tolist(), rng))
        content[rng.integers(len(content))] = rng.choice([rng.integers(256), *b"09-"])
        try:
            read(f"a.{kind}", bytes(content))
        except ValueError as error:
            refusals.append(str(error))
    assert refusals
    assert [message for message in refusals if not message.startswith(f"a.{kind} ")] == []


@pytest.mark.parametrize("up", UP_AXES)
def test_the_named_axis_ends_up_pointing_up_and_nothing_is_mirrored(up):
    axis = np.eye(3)["xyz".index(up[-1])] * (-1 if "-" in up else 1)
    cone = trimesh.creation.cone(1, 3).apply_transform(trimesh.geometry.align_vectors([0, 0, 1], axis))
    (mesh,) = wb.load_objects(cone, up=up)
    assert mesh.vertices[mesh.vertices[:, 1].argmax(), [0, 2]] == pytest.approx([0, 0], abs=1e-9)
    assert mesh.volume > 0
    assert mesh.vertex_normals[:, 1].min() == pytest.approx(-1)


def test_harmless_oddities_of_text_files():
    obj, stl = BOX.export(file_type="obj"), BOX.export(file_type="stl_ascii")
    head, body = BOX.export(file_type="ply", encoding="ascii").decode().split("end_header\n")
    for name, content in [
        ("a.obj", ("# textures in C:\\models\\\n" + obj.split("\n", 1)[1] + "v nan nan nan\nf 1 2\n").encode()),
        ("a.stl", stl.replace("endsolid", "end solid").replace("solid", "solid name\0\0", 1).encode()),
        ("a.stl", stl.encode("utf-16")),
        ("a.ply", f"{head}end_header\n{body.replace(chr(10), ' -1.#IND' + chr(10))}".encode()),
        ("a.off", (BOX.export(file_type="off").replace("8 12 0", "8 12 1") + "\n0 1\n").encode()),
        ("a.ply", f"{head}end_header\n{body.replace(chr(10), ' 255 0 0' + chr(10))}".encode()),
    ]:
        assert_same_shape(read(name, content), BOX)
