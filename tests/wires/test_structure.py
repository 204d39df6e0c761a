import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import workbench as wb
from workbench.wires.wire import KINDS


def images_of(wire, count, rng):
    return (wire.vertices @ Rotation.random(count, rng=rng).as_matrix())[..., :2] + rng.normal(size=(count, 1, 2))


def error_up_to_reversal(found, wire):
    return min(np.abs(found.vertices * [1, 1, sign] - wire.vertices).max() for sign in (1, -1))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [4, 5, 12])
def test_the_learned_views_give_back_the_wire(kind, n):
    for seed in range(5):
        wire = wb.Wire.random(kind, seed, n_vertices=n)
        assert error_up_to_reversal(wb.recover_wire(wb.WireTask(wire).templates), wire) < 1e-5


def test_a_flat_wire_that_faces_the_viewer_is_recovered():
    wire = wb.Wire([[-6, 8, 0], [-3, 4, 0], [0, 0, 0], [3, 4, 0], [6, 8, 0]])
    assert error_up_to_reversal(wb.recover_wire(wb.WireTask(wire).templates), wire) < 1e-3


def test_noise_is_averaged_over(task, rng):
    found = wb.recover_wire(task.templates + 0.1 * rng.normal(size=task.templates.shape))
    assert error_up_to_reversal(found, task.wire) < 0.4


def test_views_that_leave_depth_open_are_refused(task):
    for views, words in [([0, 1], "at least 3"), ([0, 1, 3], "do not fix"), ([0, 3, 8], "do not fix")]:
        with pytest.raises(ValueError, match=words):
            wb.recover_wire(task.templates[views])


@pytest.mark.parametrize("seed", range(8))
def test_rank_allows_a_stretch_and_rigidity_does_not(seed):
    rng, wire = np.random.default_rng(seed), wb.Wire.random(["irregular", "v-shaped"][seed % 2], seed)
    first, second, third = images_of(wire, 3, rng)
    assert wb.two_view_test(first, second)
    assert wb.three_view_test(first, second, third)
    stretched, other = third * [3, 4], images_of(wb.Wire.random(seed=99), 1, rng)[0]
    assert wb.two_view_test(first, stretched)
    assert not wb.three_view_test(first, second, other)
    if wire.kind == "irregular":
        assert not wb.three_view_test(first, second, stretched)
        assert not wb.two_view_test(first, other)


def test_p_values_are_uniform_under_the_stated_noise(rng):
    wire = wb.Wire.random(n_vertices=8)
    noisy = [images_of(wire, 3, rng) + 0.05 * rng.normal(size=(3, 8, 2)) for _ in range(300)]
    assert np.mean([wb.two_view_test(*images[:2], noise_sd=0.05).p for images in noisy]) == pytest.approx(0.5, abs=0.05)
    assert np.mean([wb.three_view_test(*images, 0.05).p for images in noisy[:25]]) == pytest.approx(0.5, abs=0.17)


def test_four_vertices_are_too_few_for_two_views(task):
    with pytest.raises(ValueError, match="from 5 to 50"):
        wb.two_view_test(*task.templates[:2, :4])
