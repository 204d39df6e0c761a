import multiprocessing
import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
import trimesh
from pixel_twin import Twin
from scipy import optimize, stats
from scipy.special import logsumexp, softmax

import workbench as wb
from workbench.complexity.bilinear import breakpoints, fit_bilinear
from workbench.complexity.decisions import RULES, SNRS, pooled_crossing
from workbench.complexity.design import Design, Objects
from workbench.complexity.live import NOISE_STEPS, Memory
from workbench.complexity.measure import measuring
from workbench.complexity.settings import Settings
from workbench.complexity.toy import toy_tasks
from workbench.rendering.camera import Camera

MIXED = [wb.named_object(name) for name in ("pea 1", "pea 3", "cone", "wire 1")]


def measure(objects, *arguments, **options):
    return wb.view_complexity(objects, *arguments, progress=False, **options)


@pytest.mark.parametrize("method", ["pooled", "paper"])
@pytest.mark.parametrize("options", [{}, {"priors": (1, 2, 4, 3)}, {"focus": 1, "view_range": "upright"}])
def test_decisions_are_those_of_equation_1(options, method):
    settings = Settings(max_views=600, trials=101, test_sets=3, camera=Camera(30), method=method, **options)
    design = Design(Objects(MIXED), settings)
    *_, (_, result) = measuring(design)
    errors = []
    for size, test_set, snr in [(0, 2, 350), (1, 2, 420), (3, 1, 200), (5, 2, 400), (7, 2, 480), (7, 1, 800)]:
        twin = Twin(design, test_set, [result.sizes[size] if settings.focus in (None, i) else 600 for i in range(4)])
        for rule, known in np.ndindex(2, 2):
            expected = twin.accuracy(SNRS[snr], RULES[rule], known)
            errors.append(abs(result.proportions[size, rule, known, test_set, snr] - expected))
    # Interpolation may flip a trial that is a near tie, and hardly ever does.
    assert max(errors) < 0.017
    assert np.mean(np.array(errors) < (1e-3 if method == "pooled" else 1e-5)) > 0.8


@pytest.mark.parametrize(
    ("objects", "light", "known", "least"),
    [
        ([trimesh.creation.icosphere(3, radius) for radius in (0.7, 0.701, 0.702)], (0, 0, 1), True, 5e4),
        ([trimesh.creation.icosphere(3, radius) for radius in (0.7, 0.702, 0.704)], (0, 0, 1), False, 5e3),
        (wb.object_set("geometric"), (0.3, 0.3, -1), False, 100),
    ],
    ids=["nearly identical", "nearly identical and unknown", "back-lit and unknown"],
)
def test_hard_cases_hold_two_percent_against_double_precision(objects, light, known, least):
    design = Design(Objects(objects), Settings(max_views=512, test_sets=4, camera=Camera(32, light)))
    *_, (_, result) = measuring(design)
    found = result.curve(known=known)[-1]
    twins = [Twin(design, k, [512] * 3) for k in range(4)]
    exact = (found <= SNRS).astype(float)
    for place in np.searchsorted(SNRS, found) + np.arange(-9, 9):
        exact[place] = np.mean([twin.accuracy(SNRS[place], known=known) for twin in twins])
    assert least < found == pytest.approx(pooled_crossing(exact[None], 0.79), rel=0.02)


def test_posteriors_and_counts_estimate_the_same_accuracy():
    solids = wb.object_set("geometric")
    pooled, counted = (
        measure(solids, 256, 240, size=16, test_sets=64, method=method, priors=(2, 2, 3))
        for method in ("pooled", "paper")
    )
    for rule, known in [("ideal", True), ("ideal", False), ("nearest", True)]:
        by_count = pooled_crossing(counted.proportions[-1, RULES.index(rule), int(known)], 0.79)
        assert pooled.curve(rule=rule, known=known)[-1] == pytest.approx(by_count, rel=0.1)


def test_the_live_posterior_is_equation_1():
    design = Design(Objects(MIXED), Settings(camera=Camera(32), priors=(1, 2, 4, 3)))
    view = design.views(0, 2000, 2001)
    memory = Memory(design)
    trial = memory.observe(1, view[0], 0.05, 0.1, 40)
    stimulus = (
        0.05 * design.settings.camera.tiled(design.objects.surfaces[1], view)[0] / 255
        + 0.1 * memory.noise / NOISE_STEPS
    )
    logs = [stats.norm(0.05 * design.images(i, 0, 40) / 255, 0.1).logpdf(stimulus).sum(axis=1) for i in range(4)]
    np.testing.assert_allclose(trial.posterior, softmax(logsumexp(logs, axis=1) + np.log(design.priors)), rtol=1e-6)
    np.testing.assert_array_equal(trial.view, wb.render(MIXED[1], view, 32)[0])


@pytest.mark.slow
@pytest.mark.parametrize("cpu", ["generic", "x86-64-v3"])
def test_other_cpus_give_the_same(tmp_path, cpu):
    if cpu != "generic" and not np._core._multiarray_umath.__cpu_features__.get("AVX2"):
        pytest.skip("this CPU has no AVX2")
    script = "from workbench import *; print(*view_complexity(object_set('peas'), 64, progress=False).curve())"
    environment = os.environ | {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    np.testing.assert_allclose(np.array(printed.split(), float), measure(wb.object_set("peas"), 64).curve(), rtol=0.001)


@pytest.mark.slow
def test_the_geometric_curve_and_its_plateau():
    result = measure(wb.object_set("geometric"))
    np.testing.assert_allclose(result.curve()[[0, 3, 5, 7, 9, 12]], [12.6, 19.6, 22.9, 25.2, 26.2, 26.7], rtol=0.1)
    found = result.estimate()
    assert 500 < found.views == pytest.approx(found.total / 3)
    assert (found.precision <= 1.3, found.r > 0.95) == (True, True)
    assert (result.curve(rule="nearest") > result.curve()).all()
    by_criterion = [result.estimate(criterion).views for criterion in (0.4, 0.6, 0.7, 0.79, 0.9, 0.95)]
    assert by_criterion == sorted(by_criterion)


def test_wires_have_no_plateau_and_no_number():
    found = measure(wb.object_set("wires"), 2048).estimate()
    assert (str(found), found.plateau, np.isnan(found.views)) == ("> 2,048", False, True)


def test_executors_and_prefixes_change_nothing():
    expected = measure(MIXED, 3000, 64, size=32, test_sets=10)
    for executor in (
        ThreadPoolExecutor(1),
        ThreadPoolExecutor(5),
        ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    ):
        with executor:
            np.testing.assert_array_equal(
                measure(MIXED, 3000, 64, executor=executor, size=32, test_sets=10).proportions, expected.proportions
            )
    np.testing.assert_array_equal(measure(MIXED, 512, 64, size=32, test_sets=10).snrs(), expected.snrs()[:, :7])


@pytest.mark.parametrize(("max_views", "test_sets"), [(8, 2), (9, 4), (21, 5), (33, 4), (100, 17)])
@pytest.mark.parametrize("method", ["pooled", "paper"])
def test_any_number_of_views_and_test_sets(max_views, test_sets, method):
    result = measure(MIXED[1:3], max_views, test_sets=test_sets, size=24, method=method)
    table = result.thresholds()
    assert (list(table), table.views.max(), table.test_set.nunique()) == (
        ["test_set", "views", "snr"],
        max_views,
        test_sets,
    )
    assert table.snr.between(1, 100).all()
    assert result.proportions[:, 0, 1, :, -1] == pytest.approx(1, abs=1e-5)  # Every task holds its test views.


def test_memory_is_flat_and_a_preview_is_not_an_answer():
    peaks = []
    for max_views in (8192, 65_536):
        tracemalloc.start()
        measure(MIXED[2:], max_views, size=16, test_sets=4)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]
    steps = measuring(Design(Objects(MIXED), Settings(max_views=10**6)))
    previews = [next(result for _, result in steps if result) for _ in range(6)]
    steps.close()
    assert "not finished" in str(previews[-1].estimate())


@pytest.mark.parametrize("view_range", ["all", "frontal", "upright"])
def test_view_ranges_are_uniform(view_range):
    views = Design(Objects(MIXED), Settings(view_range=view_range)).views(0, 0, 5000)
    low = -1 if view_range == "all" else 0
    assert stats.kstest(views[:, 2, 2], stats.uniform(low, 1 - low).cdf).pvalue > 1e-3
    tilts = np.arctan2(views[:, 0, 1], views[:, 1, 1])
    assert (
        np.allclose(tilts, 0)
        if view_range == "upright"
        else stats.kstest(tilts, stats.uniform(-np.pi, 2 * np.pi).cdf).pvalue > 1e-3
    )


@pytest.mark.parametrize("seed", range(10))
def test_the_bilinear_fit_is_the_best_one(seed):
    rng, views = np.random.default_rng(seed), 2.0 ** np.arange(3, 16)
    snrs = 25 + 6 * np.minimum(np.log10(views) - rng.uniform(1.5, 4), 0) + rng.normal(size=13)
    dense = [
        optimize.lsq_linear(np.c_[np.ones(13), np.minimum(np.log10(views) - b, 0)], snrs).cost
        for b in np.linspace(1, 4.51, 400)
    ]
    fit = fit_bilinear(views, snrs)
    assert min(dense) - 0.01 < ((fit(views) - snrs) ** 2).sum() / 2 <= min(dense) + 1e-9
    assert breakpoints(views, np.array([snrs[::-1], snrs]))[1] == pytest.approx(fit.breakpoint)
    assert fit.r == pytest.approx(np.corrcoef(fit(views), snrs)[0, 1])


def test_identical_objects_give_no_number():
    result = measure([MIXED[0], MIXED[2], MIXED[0]])
    assert str(result.estimate()) == "pea 1 (1) and pea 1 (3) cannot be told apart"
    assert np.isnan(result.estimate().views)
    assert result.thresholds().snr.isna().all()


def test_the_toys_winding_boundary_takes_more_views():
    few, every = ([task.correct for task in toy_tasks(stored, 0).values()] for stored in (5, 50))
    assert few[0] > 0.8 > few[1]
    assert every == [1, 1]


def test_bad_arguments():
    result = measure(MIXED, 8, size=16, priors=[1, 1, 1, 7])
    for call, words in [
        (lambda: measure(MIXED[:1]), "at least two objects"),
        (lambda: measure("geometric"), r'write object_set\("geometric"\)'),
        (lambda: measure(["a.obj", "b.obj"]), "must be a trimesh"),
        (lambda: measure([MIXED[0], MIXED[2].copy().apply_scale(3)]), "cone .* would clip"),
        (lambda: measure(MIXED, 4), "max_views"),
        (lambda: measure(MIXED, trials=20), "at least 32"),
        (lambda: measure(MIXED, trials=10_000, test_sets=64, method="paper"), "too much memory"),
        (lambda: measure(MIXED, priors=[1, 2]), "one number for each"),
        (lambda: measure(MIXED, view_range="front"), "Did you mean 'frontal'"),
        (lambda: measure(MIXED, method="papers"), "Did you mean 'paper'"),
        (lambda: measure(MIXED, precision=0.3), "precision"),
        (lambda: measure(MIXED, criterion=0.2), "above chance"),
        (lambda: measure(MIXED, noise="vertex"), "is for wires"),
        (lambda: result.thresholds(0.7), "above chance, which is 0.7"),
        (lambda: result.estimate(79), "below 1"),
    ]:
        with pytest.raises((ValueError, TypeError), match=words):
            call()


def test_a_flat_curve_has_no_knee():
    spheres = [trimesh.creation.icosphere(3, radius) for radius in (0.5, 0.6, 0.7)]
    result = wb.view_complexity(spheres, 256, size=48, progress=False)
    assert (str(result.estimate()), result.estimate().interval) == ("≤ 8", (1, 8))
    assert "≤ 8" in result.plot().layout.title.text


def test_a_rise_that_is_lost_in_the_noise_gives_no_number():
    found = wb.view_complexity(wb.object_set("geometric"), 4096, method="paper", progress=False).estimate(0.4)
    assert (np.isnan(found.views), "tell if it rises" in found.reason) == (True, True)


@pytest.mark.slow
def test_other_objects_do_not_keep_a_single_objects_gap_open():
    objects = [wb.named_object(name) for name in ("cone", "wedge", "pyramid")]
    assert not wb.view_complexity(objects, 4096, progress=False).estimate().plateau
    assert wb.view_complexity(objects, 4096, focus=0, progress=False).estimate().views < 1024
