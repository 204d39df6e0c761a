import pickle

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import pdist
from scipy.spatial.transform import Rotation

import workbench as wb
from workbench.wires.sphere import coordinates, sphere_map, views_from
from workbench.wires.trials import Trials
from workbench.wires.wire import BALL_RADIUS, KINDS


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("n", [4, 5, 6, 9, 50])
def test_random_wires_keep_to_their_class(kind, n):
    for seed in range(4):
        wire = wb.Wire.random(kind, seed, n_vertices=n)
        points = wire.vertices
        assert points.shape == (n, 3)
        np.testing.assert_allclose(points.mean(axis=0), 0, atol=1e-9)
        np.testing.assert_allclose(np.linalg.norm(np.diff(points, axis=0), axis=1), 5.08)
        assert pdist(points).min() > 2 * BALL_RADIUS
        assert np.allclose(pdist(points), pdist(points[::-1])) == (kind in ("symmetric", "v-shaped"))
        assert wire.depth < 1e-9 if kind == "v-shaped" or (kind, n) == ("symmetric", 4) else wire.depth >= 0.8


def test_a_wire_is_a_value():
    wire = wb.Wire.random(seed=3)
    assert wire == wb.Wire.random(seed=3) == eval(repr(wire), vars(wb) | {"Wire": wb.Wire})
    assert wire != wb.Wire.random(seed=4)
    assert hash(pickle.loads(pickle.dumps(wb.WireTask(wire)))) == hash(wb.WireTask(wire))
    with pytest.raises(ValueError, match="read-only"):
        wire.vertices[0, 0] = 1


def test_a_moved_vertex_lands_where_it_was_put(task):
    np.testing.assert_allclose(task.wire.with_vertex(2, np.array([1.0, 5, -2])).vertices[2], [1, 5, -2])


def test_the_learned_views_are_the_papers(task):
    steps = [("x", a) for a in range(0, 360, 60)] + [("y", a) for a in range(60, 360, 60)]
    expected = [Rotation.from_euler(x, a, degrees=True).apply(task.wire.vertices.copy())[:, :2] for x, a in steps]
    np.testing.assert_allclose(task.templates, expected, atol=1e-12)


def test_novel_views_are_uniform_and_the_noise_is_as_stated(task):
    trials = Trials(task, None, 6000, seed=0)
    for entry in trials.views.reshape(-1, 9).T:
        assert stats.kstest(entry, stats.uniform(-1, 2).cdf).pvalue > 1e-3
    posed = task.wire.vertices @ trials.views.mT
    target, distractor = trials.targets(3) - posed, trials.distractors(0.9, 3) - posed
    assert [target.std(), distractor.std()] == pytest.approx([0.254, 0.9], rel=0.01)
    assert abs(np.corrcoef(target.ravel(), distractor.ravel())[0, 1]) < 0.015
    np.testing.assert_array_equal(trials.pair(7, 0.9), [trials.targets()[7], trials.distractors(0.9)[7]])


def test_the_sphere_leads_back_to_the_learned_views(task, rng):
    places = np.c_[rng.uniform(-90, 270, 20), rng.uniform(-89, 89, 20)]
    np.testing.assert_allclose(coordinates(views_from(task, places)), places)
    np.testing.assert_allclose(views_from(task, np.array([[-60.0, 0]]))[0], task.learned_views[6], atol=1e-9)
    found = sphere_map(task, wb.NearestView())
    best = np.c_[found.columns()["longitude"], found.columns()["latitude"]][found.scores.ravel() > -1e-6]
    assert {tuple(place) for place in best} == {tuple(place) for place in found.learned.round()}


GOOD = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [1, 1, 1.0]])


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: wb.Wire(GOOD * [1, np.nan, 1]), r"vertices\[0, 1\] is NaN"),
        (lambda: wb.Wire(GOOD[[0, 1, 2, 1]]), "Vertices 1 and 3 .* coincide"),
        (lambda: wb.Wire(np.zeros((5, 3))), "coincide"),
        (lambda: wb.Wire(GOOD[:, :2]), r"shape \(n, 3\)"),
        (lambda: wb.Wire([[0, 0, 0], [1, 2]]), "rectangular"),
        (lambda: wb.Wire(GOOD[:3]), "from 4 to 50"),
        (lambda: wb.Wire(GOOD * 1e9), "Rescale"),
        (lambda: wb.Wire.random(n_vertices=51), "from 4 to 50"),
        (lambda: wb.Wire.random("V shaped"), "Did you mean 'v-shaped'"),
        (lambda: wb.Wire.random(seed=-1), "seed"),
        (lambda: wb.WireTask(GOOD), r"Use Wire\(vertices\)"),
        (lambda: wb.WireTask(wb.Wire(GOOD), -0.1), "target_sd must be above 0"),
        (lambda: wb.WireTask(wb.Wire(GOOD), learned_views=-np.eye(3)), "not a rotation"),
        (lambda: wb.WireTask(wb.Wire(GOOD), learned_views=np.zeros((0, 3, 3))), "rotation matrices"),
    ],
)
def test_bad_input(make, words):
    with pytest.raises((ValueError, TypeError), match=words):
        make()
