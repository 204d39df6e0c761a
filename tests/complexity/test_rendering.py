import numpy as np
import pytest
import trimesh
from scipy.spatial.transform import Rotation

import workbench as wb
from workbench.complexity.object_sets import RECIPES
from workbench.rendering.camera import PAPER_LIGHT
from workbench.rendering.surfaces import shaded

VIEWS = Rotation.random(6, rng=0).as_matrix()


def pixel_centres(size):
    along = (np.arange(size) + 0.5) * 2 / size - 1
    return np.meshgrid(along, -along)


def ray_cast(mesh, view, size, light=PAPER_LIGHT):
    """Every pixel against every triangle, in double precision."""
    x, y = pixel_centres(size)
    image, depth = np.zeros((size, size)), np.full((size, size), -np.inf)
    for corners, greys in zip(mesh.triangles @ view.T, mesh.vertex_normals[mesh.faces] @ view.T @ light, strict=True):
        system = np.vstack([corners[:, :2].T, np.ones(3)])
        if abs(np.linalg.det(system)) > 1e-12:
            shares = np.stack([x, y, np.ones_like(x)], axis=-1) @ np.linalg.inv(system).T
            nearer = (shares.min(axis=-1) >= 0) & (shares @ corners[:, 2] > depth)
            depth[nearer] = (shares @ corners[:, 2])[nearer]
            image[nearer] = (shares @ greys * np.sign(np.linalg.det(system)))[nearer]
    return 255 * image.clip(0, 1)


@pytest.mark.parametrize(("size", "light"), [(128, PAPER_LIGHT), (57, (2, -1, 2))])
def test_a_sphere_is_lamberts_law(size, light):
    x, y = pixel_centres(size)
    inside, outside = x**2 + y**2 < 0.78**2, x**2 + y**2 > 0.8**2
    normals = np.stack([x, y, np.sqrt(np.maximum(0.64 - x**2 - y**2, 0))], axis=-1) / 0.8
    expected = 255 * np.maximum(normals @ light / np.linalg.norm(light), 0)
    sphere = trimesh.creation.icosphere(5, 0.8)
    for image in wb.render(sphere, VIEWS, size, light=light):
        assert np.abs(image - expected)[inside].max() < 1.5
        assert not image[outside].any()
    for image in wb.render(sphere, VIEWS, size, silhouette=True):
        assert (image[inside] == 255).all()


def test_a_box_has_flat_faces_where_they_belong():
    box = trimesh.creation.box([1, 0.5, 0.25]).apply_translation([0.25, 0.25, 0])
    image = wb.render(box, np.eye(3))[0]
    expected = np.zeros((128, 128))
    expected[32:64, 48:112] = round(255 * np.cos(np.radians(15)) * np.cos(np.radians(21)))
    np.testing.assert_array_equal(image, expected)


@pytest.mark.parametrize("name", ["wedge", "cone", "wire 2", "pea 2", "hub", "bracelet 3"])
def test_it_agrees_with_ray_casting(name):
    mesh = wb.named_object(name)
    for view, image in zip(VIEWS[:3], wb.render(mesh, VIEWS[:3], 90), strict=True):
        assert (np.abs(image - ray_cast(mesh, view, 90)) > 0.6).sum() <= 2


def test_open_inside_out_and_oversized_meshes():
    pea = wb.named_object("pea 1")
    inverted = trimesh.Trimesh(pea.vertices, pea.faces[:, ::-1], vertex_normals=-pea.vertex_normals, process=False)
    assert (np.abs(wb.render(inverted, VIEWS).astype(int) - wb.render(pea, VIEWS)) > 1).mean() < 1e-4
    sheet = shaded([[-3, -2, 0], [3, -2, 0.5], [0, 4, 0]], [[0, 1, 2]])
    for view, image in zip(VIEWS, wb.render(sheet, VIEWS, 50, crop=True), strict=True):
        np.testing.assert_allclose(image, ray_cast(sheet, view, 50), atol=0.6)


def test_a_bare_mesh_is_shaded_as_a_loaded_one_and_given_normals_are_kept():
    loaded = wb.load_objects([trimesh.creation.box([1, 2, 3]), trimesh.creation.cylinder(1, 2)])
    bare = [trimesh.Trimesh(mesh.vertices, mesh.faces) for mesh in loaded]
    found, expected = (wb.view_complexity(meshes, 32, progress=False).snrs() for meshes in (bare, loaded))
    np.testing.assert_allclose(found, expected, rtol=1e-3)
    facing = np.tile([0.0, 0, 1], (len(bare[0].vertices), 1))
    own = trimesh.Trimesh(bare[0].vertices, bare[0].faces, vertex_normals=facing, process=False)
    assert len(np.unique(wb.render(own, VIEWS[0]))) <= 2
    wire = wb.named_object("wire 1")
    copy = trimesh.Trimesh(wire.vertices, wire.faces, vertex_normals=wire.vertex_normals, process=False)
    np.testing.assert_array_equal(wb.render(copy, VIEWS), wb.render(wire, VIEWS))


def test_a_view_that_would_be_cut_off_is_refused():
    needle = trimesh.creation.box([0.2, 0.2, 3])
    assert wb.render(needle, np.eye(3)).any()
    with pytest.raises(ValueError, match=r"view 2 .* reaches 1\.5 .* load_objects"):
        wb.render(needle, [np.eye(3), [[0, 0, 1], [0, 1, 0], [-1, 0, 0]]])


def test_jumbled_winding_is_repaired(rng):
    cone = wb.named_object("cone")
    jumbled = np.where(rng.random((len(cone.faces), 1)) < 0.5, cone.faces[:, ::-1], cone.faces)
    repaired = shaded(cone.vertices, np.vstack([jumbled, jumbled[:5], [[0, 0, 1]]]))
    assert np.abs(wb.render(repaired, VIEWS).astype(int) - wb.render(cone, VIEWS)).max() <= 1


@pytest.mark.parametrize("name", RECIPES)
def test_every_object_fits_the_image_and_is_ours_to_change(name):
    mesh = wb.named_object(name)
    assert 0.6 < np.linalg.norm(mesh.vertices, axis=1).max() < 1
    images = wb.render(mesh, VIEWS)
    assert images.any(axis=(1, 2)).all()
    mesh.apply_scale(0.5)
    np.testing.assert_array_equal(wb.render(wb.named_object(name), VIEWS), images)


def test_bad_arguments():
    cone = wb.named_object("cone")
    for call, words in [
        (lambda: wb.render("cone.stl", VIEWS), "Use load_objects"),
        (lambda: wb.render(cone, np.ones((2, 3, 3))), "not a rotation"),
        (lambda: wb.render(cone, VIEWS, 0), "size must be"),
        (lambda: wb.render(cone, VIEWS, light=(0, 0, 0)), "light must be"),
        (lambda: wb.render(cone, VIEWS.repeat(100, axis=0), 2048), "in batches"),
        (lambda: wb.object_set("geons"), "Unknown object set"),
    ]:
        with pytest.raises((ValueError, TypeError), match=words):
            call()
