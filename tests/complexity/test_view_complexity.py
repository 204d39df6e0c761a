import multiprocessing
import os
import subprocess
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
import trimesh
from scipy import optimize, stats
from scipy.special import logsumexp, softmax

import workbench as wb
from workbench.complexity.decisions import SNRS
from workbench.complexity.design import NOISE_STEPS, Design, Objects, Settings
from workbench.complexity.live import Memory
from workbench.complexity.measure import measuring
from workbench.complexity.results import fit_bilinear
from workbench.complexity.toy import toy_tasks
from workbench.numerics.byte_products import pack, products
from workbench.rendering.camera import Camera

MIXED = [wb.named_object(name) for name in ("pea 1", "pea 3", "cone", "wire 1")]


def measure(objects, *arguments, **options):
    return wb.view_complexity(objects, *arguments, progress=False, **options)


def equation_1(design, test_set, views, snr, rule="ideal", known=True):
    """The proportion correct, from the distance of each noisy stimulus to each template, pixel by pixel."""
    count, trials = len(design.objects), design.settings.trials
    tests, shown = design.test_images()[test_set].astype(float), design.shown[test_set]
    gain = np.sqrt(snr / ((tests**2).sum(axis=1).reshape(8, count).mean(axis=0) @ design.priors))
    stimuli, scores = gain * tests[shown] + design.noise(trials) / NOISE_STEPS, []
    for index, size in enumerate(views):
        first = 8 * test_set // size * size
        templates = gain * design.images(index, first, first + size)
        logs = np.array([-((stimulus - templates) ** 2).sum(axis=1) / 2 for stimulus in stimuli])
        if not known and design.settings.focus in (None, index):
            own = np.flatnonzero(shown % count == index)
            logs[own, 8 * test_set + shown[own] // count - first] = -np.inf
        pooled = (
            logsumexp(logs, axis=1) - np.log(np.isfinite(logs).sum(axis=1)) if rule == "ideal" else logs.max(axis=1)
        )
        scores.append(pooled + np.log(design.priors[index]))
    right = np.argmax(scores, axis=0) == shown % count
    return sum(prior * right[shown % count == index].mean() for index, prior in enumerate(design.priors))


@pytest.mark.parametrize(
    "options", [{}, {"priors": (1, 2, 4, 3), "test_sets": 3}, {"focus": 1, "view_range": "upright"}]
)
def test_decisions_are_those_of_equation_1(options):
    settings = Settings(max_views=300, trials=101, camera=Camera(30), **options)
    design = Design(Objects(MIXED), settings)
    *_, (_, result) = measuring(design)
    errors = []
    for size, test_set, snr in [(0, 2, 700), (1, 2, 840), (3, 1, 400), (6, 0, 800), (6, 2, 960), (6, 1, 1600)]:
        views = [result.sizes[size] if settings.focus in (None, index) else 300 for index in range(4)]
        for rule, known in np.ndindex(2, 2):
            expected = equation_1(design, test_set, views, SNRS[snr], ("ideal", "nearest")[rule], known)
            errors.append(abs(result.proportions[size, rule, known, test_set, snr] - expected))
    # Interpolation may flip a trial that is a near tie, and hardly ever does.
    assert max(errors) < 0.017
    assert np.mean(np.array(errors) < 1e-5) > 0.8


def test_the_live_posterior_is_equation_1():
    design = Design(Objects(MIXED), Settings(camera=Camera(32), priors=(1, 2, 4, 3)))
    view = design.views(0, 2000, 2001)
    trial = Memory(design).observe(1, view[0], 0.05, 0.1, 40)
    stimulus = (
        0.05 * design.settings.camera.tiled(design.objects.surfaces[1], view)[0] / 255
        + 0.1 * design.noise(1)[0] / NOISE_STEPS
    )
    logs = [stats.norm(0.05 * design.images(i, 0, 40) / 255, 0.1).logpdf(stimulus).sum(axis=1) for i in range(4)]
    np.testing.assert_allclose(trial.posterior, softmax(logsumexp(logs, axis=1) + np.log(design.priors)), rtol=1e-6)
    np.testing.assert_array_equal(trial.view, wb.render(MIXED[1], view, 32)[0])


def test_byte_products_are_exact(rng):
    probes = rng.integers(-128, 128, (200, 2048), dtype=np.int8)
    for density in (1, 0.2, 0.003, 0):
        images = (rng.integers(0, 256, (7, 2048)) * (rng.random((7, 2048)) < density)).astype(np.uint8)
        dots, sums, energies = products(images, pack(probes))
        np.testing.assert_array_equal(np.hstack(dots)[:, :200], images.astype(int) @ probes.T)
        np.testing.assert_array_equal([sums, energies], [images.sum(axis=1), (images.astype(int) ** 2).sum(axis=1)])


@pytest.mark.slow
@pytest.mark.parametrize("cpu", ["generic", "x86-64-v3"])
def test_other_cpus_give_the_same(tmp_path, cpu):
    if cpu != "generic" and not np._core._multiarray_umath.__cpu_features__.get("AVX2"):
        pytest.skip("this CPU has no AVX2")
    script = "from workbench import *; print(*view_complexity(object_set('peas'), 64, progress=False).snrs().ravel())"
    environment = os.environ | {"NUMBA_CPU_NAME": cpu, "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    np.testing.assert_allclose(
        np.array(printed.split(), float), measure(wb.object_set("peas"), 64).snrs().ravel(), rtol=0.011
    )


@pytest.mark.slow
def test_the_geometric_curve_and_its_plateau():
    results = [measure(wb.object_set("geometric"), seed=seed) for seed in range(5)]
    means = np.mean([result.snrs() for result in results], axis=(0, 1))
    np.testing.assert_allclose(means[[0, 3, 5, 7, 9, 12]], [12.6, 19.6, 22.9, 25.2, 26.2, 26.7], rtol=0.15)
    for result in results:
        found = result.estimate()
        assert found.plateau
        assert 100 < found.views == pytest.approx(found.total / 3)
        assert found.r > 0.9
        assert result.snrs(rule="nearest").mean() > result.snrs().mean()


def test_wires_have_no_plateau_and_no_number():
    found = measure(wb.object_set("wires"), 2048).estimate()
    assert (str(found), found.plateau, np.isnan(found.views)) == ("> 2,048", False, True)


def test_executors_and_prefixes_change_nothing():
    expected = measure(MIXED, 3000, size=32)
    for executor in (
        ThreadPoolExecutor(1),
        ThreadPoolExecutor(5),
        ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    ):
        with executor:
            np.testing.assert_array_equal(
                measure(MIXED, 3000, executor=executor, size=32).proportions, expected.proportions
            )
    np.testing.assert_array_equal(measure(MIXED, 512, size=32).snrs(), expected.snrs()[:, :7])


@pytest.mark.parametrize(("max_views", "test_sets"), [(8, 2), (9, 4), (21, 5), (33, 4), (100, 16)])
def test_any_number_of_views_and_test_sets(max_views, test_sets):
    result = measure(MIXED[1:3], max_views, test_sets=test_sets, size=24)
    table = result.thresholds()
    assert (list(table), table.views.max(), table.test_set.nunique()) == (
        ["test_set", "views", "snr"],
        max_views,
        test_sets,
    )
    assert table.snr.between(1, 100).all()
    assert result.proportions[:, 0, 1, :, -1] == pytest.approx(1)  # Every task holds its test views.


def test_memory_is_flat_and_a_preview_is_not_an_answer():
    peaks = []
    for max_views in (8192, 65_536):
        tracemalloc.start()
        measure(MIXED[2:], max_views, size=16)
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
        (lambda: measure("geometric"), "must be a trimesh"),
        (lambda: measure([MIXED[0], MIXED[2].copy().apply_scale(3)]), "cone .* would clip"),
        (lambda: measure(MIXED, 4), "max_views"),
        (lambda: measure(MIXED, trials=20), "at least 32"),
        (lambda: measure(MIXED, trials=10_000, test_sets=64), "too much memory"),
        (lambda: measure(MIXED, priors=[1, 2]), "one number for each"),
        (lambda: measure(MIXED, view_range="front"), "Did you mean 'frontal'"),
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
    found = wb.view_complexity(wb.object_set("geometric"), 4096, progress=False).estimate(0.4)
    assert (np.isnan(found.views), "tell if it rises" in found.reason) == (True, True)


@pytest.mark.slow
def test_other_objects_do_not_keep_a_single_objects_gap_open():
    objects = [wb.named_object(name) for name in ("cone", "wedge", "pyramid")]
    assert not wb.view_complexity(objects, 4096, test_sets=8, progress=False).estimate().plateau
    assert wb.view_complexity(objects, 4096, test_sets=8, focus=0, progress=False).estimate().views < 1024
