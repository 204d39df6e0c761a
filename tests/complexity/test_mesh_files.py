import json

import numpy as np
import pandas as pd
import pytest
import trimesh
from scipy.spatial.transform import Rotation

import workbench as wb
from workbench.commands import cli

VIEWS = Rotation.random(8, rng=0).as_matrix()
EXPORTS = {
    "a.obj": {},
    "a.STL": {"file_type": "stl"},
    "text.stl": {"file_type": "stl_ascii"},
    "a.ply": {},
    "text.ply": {"encoding": "ascii"},
    "a.glb": {},
}


def saved(mesh, folder, name):
    trimesh.Trimesh(mesh.vertices, mesh.faces).export(folder / name, **EXPORTS.get(name, {}))
    return folder / name


def test_other_peoples_files_load_or_are_refused_by_name(outside):
    for name, expected in json.loads((outside / "meshes/as-read-by-trimesh.json").read_text()).items():
        if not expected["triangles"]:
            with pytest.raises(ValueError, match=f"{name} has no faces"):
                wb.load_objects(outside / "meshes" / name)
            continue
        (mesh,) = wb.load_objects(outside / "meshes" / name)
        assert len(mesh.faces) == expected["triangles"], name
        np.testing.assert_allclose(
            mesh.extents / mesh.extents.max(), np.divide(expected["extents"], max(expected["extents"])), atol=1e-4
        )
        np.testing.assert_allclose(mesh.bounds.sum(axis=0), 0, atol=1e-9)
        images = wb.render(mesh, VIEWS)
        assert images.any()
        assert not images[:, [0, -1]].any() | images[:, :, [0, -1]].any()
        if "cube" in name.lower() and expected["triangles"] == 12:
            assert max(len(np.unique(image)) for image in images) <= 4, name


@pytest.mark.parametrize("name", EXPORTS)
def test_format_unit_position_and_winding_change_nothing(tmp_path, name):
    cylinder = wb.named_object("cylinder")
    moved = trimesh.Trimesh(1000 * cylinder.vertices + [5000, -200, 70], cylinder.faces[:, ::-1])
    found, expected = wb.load_objects(saved(moved, tmp_path, name))[0], wb.load_objects(cylinder)[0]
    assert (np.abs(wb.render(found, VIEWS).astype(int) - wb.render(expected, VIEWS)) > 1).mean() < 1e-4


@pytest.mark.parametrize("name", EXPORTS)
@pytest.mark.parametrize("share", [0, 0.2, 0.6, 0.93])
def test_a_file_that_is_cut_short_is_refused_by_name(tmp_path, name, share):
    path = saved(wb.named_object("pea 1"), tmp_path, name)
    content = path.read_bytes()
    content = content[: int(share * len(content))]
    # An OBJ file that ends at the end of a face is a whole, open mesh.
    path.write_bytes(content.rsplit(b"\n", 1)[0] + b"\nf 1" if name == "a.obj" and share > 0.5 else content)
    with pytest.raises(ValueError, match=name):
        wb.load_objects(path)


def test_scene_transforms_and_relative_sizes(tmp_path):
    scene = trimesh.Scene()
    for x in (0, 3):
        scene.add_geometry(trimesh.creation.box(), transform=trimesh.transformations.translation_matrix([x, 0, 0]))
    scene.export(tmp_path / "pair.glb")
    files = [tmp_path / "pair.glb", saved(trimesh.creation.box(), tmp_path, "a.obj")]
    pair, one = wb.load_objects(files)
    np.testing.assert_allclose(pair.extents / one.extents, [4, 1, 1])
    radii = [np.linalg.norm(mesh.vertices, axis=1).max() for mesh in wb.load_objects(files, equal_size=True)]
    assert radii == pytest.approx([0.95, 0.95])


def test_fine_meshes_are_simplified_and_their_thresholds_stay(tmp_path):
    fine = [trimesh.Trimesh(mesh.vertices, mesh.faces).subdivide_loop(3) for mesh in wb.object_set("peas")]
    with pytest.warns(UserWarning, match="simplified from 48,640 to 16,38"):
        simplified = wb.load_objects(fine, size=64)
    found, expected = (
        wb.view_complexity(meshes, 256, size=64, progress=False).snrs().mean(axis=0)
        for meshes in (simplified, wb.load_objects(fine, simplify=False))
    )
    np.testing.assert_allclose(found, expected, rtol=0.03)


def test_bad_files_are_named(tmp_path):
    (tmp_path / "nan.obj").write_text("v 0 0 0\nv 1 nan 0\nv 0 1 0\nf 1 2 3\n")
    (tmp_path / "line.obj").write_text("v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")
    for name, words in [
        ("nan.obj", "NaN"),
        ("line.obj", "any area"),
        ("a.blend", "Save it as"),
        ("none.stl", "no file"),
    ]:
        with pytest.raises(ValueError, match=words) as caught:
            wb.load_objects([tmp_path / name])
        assert name in str(caught.value)


def test_the_command(tmp_path, capsys):
    files = [str(saved(mesh, tmp_path, f"={mesh.metadata['name']}.stl")) for mesh in wb.object_set("geometric")]
    cli.main(
        ["complexity", *files, "--max-views=512", "--seed=3", "--criterion=0.6", "--up=-z", f"--out={tmp_path / 'out'}"]
    )
    expected = wb.view_complexity(wb.load_objects(files, up="-z"), 512, seed=3, criterion=0.6, progress=False)
    assert f"at 60% correct: {expected.estimate(0.6)}" in capsys.readouterr().out
    table = pd.read_csv(tmp_path / "out/thresholds.csv")
    np.testing.assert_allclose(table.snr, expected.thresholds(0.6).snr)
    assert table.iloc[0][["seed", "version", "size"]].tolist() == [3, wb.__version__, 128]
    assert table.objects[0].startswith("'=wedge.stl")
    assert "Threshold SNR" in (tmp_path / "out/thresholds.html").read_text(encoding="utf-8")
    for arguments, words in [(files[:1], "at least two objects"), ([*files, "--criterion=0.3"], "above chance")]:
        with pytest.raises(SystemExit, match="2"):
            cli.main(["complexity", *arguments])
        assert words in capsys.readouterr().err
