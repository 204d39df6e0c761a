"""VX's interval, the rule that stops a run, and the measures beside it."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from scipy.special import logsumexp

import workbench as wb
from workbench.complexity.design import Design, Objects
from workbench.complexity.measure import measuring
from workbench.complexity.settings import Settings
from workbench.rendering.camera import Camera

SOLIDS = wb.object_set("geometric")
WIRES = [wb.Wire.random(seed=seed) for seed in range(3)]


def measure(objects, *arguments, **options):
    return wb.view_complexity(objects, *arguments, progress=False, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("objects", "options"),
    [(SOLIDS, {"max_views": 8192, "size": 16}), (WIRES, {"max_views": 2048, "noise": "vertex"})],
    ids=["solids", "wires"],
)
def test_the_interval_covers_the_value_of_many_seeds(objects, options):
    results = [measure(objects, seed=seed, **options) for seed in range(50)]
    together = replace(results[0], proportions=np.stack([each.proportions.mean(axis=3) for each in results], axis=3))
    truth = together.estimate().views
    intervals = np.array([each.estimate().interval for each in results])
    assert np.mean((intervals[:, 0] <= truth) & (truth <= intervals[:, 1])) >= 0.9
    assert all(each.estimate().precision <= 1.3 or each.test_sets == 64 for each in results)


def test_it_runs_until_the_interval_is_narrow_or_the_budget_is_spent():
    loose, tight, beyond_reach = (measure(SOLIDS, 2048, 48, size=16, precision=each) for each in (10, 1.45, 1))
    assert 16 == loose.test_sets < tight.test_sets < beyond_reach.test_sets == 64
    assert tight.estimate().precision <= 1.45 < loose.estimate().precision
    assert (tight.shortfall, "limit of 64 test sets" in str(beyond_reach)) == ("", True)
    again = measure(SOLIDS, 2048, 48, size=16, test_sets=tight.test_sets)
    np.testing.assert_array_equal(again.proportions, tight.proportions)


def test_a_first_answer_comes_after_one_round_and_says_that_more_is_coming():
    design = Design(Objects(SOLIDS), Settings(2048, camera=Camera(16)))
    shares, results = zip(*measuring(design), strict=True)
    first, *_, last = [result for result in results if result and result.complete]
    assert list(shares) == sorted(shares)
    assert (first.test_sets, first.running, last.running) == (8, True, False)
    assert last.estimate().precision < first.estimate().precision


def test_a_curve_that_clearly_still_rises_takes_one_round():
    assert measure(wb.object_set("wires"), 256, size=32).test_sets == 8


def test_the_papers_method_is_the_geometric_mean_of_four_breakpoints():
    result = measure(SOLIDS, 4096, size=24, method="paper")
    found = result.estimate()
    knees = [fit.breakpoint for fit in found.fits]
    assert (result.test_sets, result.settings.trials, len(knees)) == (4, 600, 4)
    assert found.views == pytest.approx(10 ** np.mean(knees))
    assert found.interval[1] == pytest.approx(min(4096, found.views * found.error_factor**3.182), rel=1e-3)


@pytest.mark.parametrize("method", ["pooled", "paper"])
def test_the_plateau_follows_the_curves_that_are_drawn(method):
    result = measure(SOLIDS, 1024, size=24, method=method, test_sets=4)
    for criterion in np.arange(0.7, 0.86, 0.01):
        found = result.estimate(criterion)
        assert found.gap == pytest.approx(result.curve(criterion, known=False)[-1] / result.curve(criterion)[-1])
        assert bool(found.more_than) == (found.gap > 1.1) == (not found.enough.known)


def test_enough_views_do_not_grow_with_the_range_as_vx_does():
    short, long = (measure(SOLIDS, most, size=16, test_sets=16, trials=384) for most in (2048, 16_384))
    enough = long.estimate().enough.value
    assert long.estimate().views > 1.2 * short.estimate().views
    assert enough == pytest.approx(short.estimate().enough.value)
    cost = np.nan_to_num(long.curve(known=False) / long.curve(), nan=9)
    assert np.interp(np.log(enough), np.log(long.sizes), cost) == pytest.approx(1.1, abs=0.02)


def test_vertex_noise_matches_a_plain_simulation(rng):
    vertices = np.array([wire.vertices for wire in WIRES])
    snr = measure(WIRES, 64, noise="vertex", test_sets=32).curve()[-1]
    right = []
    for _ in range(150):
        turns = Rotation.random(3 * 64, rng=rng).as_matrix().reshape(3, 64, 3, 3)
        templates = np.einsum("ovij,onj->ovni", turns[:, :, :2], vertices).reshape(3, 64, -1)
        templates *= np.sqrt(snr / np.square(templates).sum(axis=2).mean())
        seen = templates[:, :20] + rng.standard_normal((3, 20, 10))
        logs = logsumexp(-np.square(seen[:, :, None, None] - templates).sum(axis=-1) / 2, axis=-1)
        right.append(logs.argmax(axis=-1) == np.arange(3)[:, None])
    assert np.mean(right) == pytest.approx(0.79, abs=0.015)


def test_wires_level_off_under_vertex_noise_and_not_under_pixel_noise():
    assert measure(WIRES, 4096, noise="vertex").estimate().plateau
    assert str(measure(WIRES, 4096).estimate()) == "> 4,096"
    assert "cannot be told apart" in str(measure([WIRES[0]] * 2, noise="vertex").estimate())
    with pytest.raises(ValueError, match="same number of vertices"):
        measure([WIRES[0], wb.Wire.random(n_vertices=6)], noise="vertex")
