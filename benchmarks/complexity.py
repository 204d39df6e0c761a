"""View complexity, compiled for AVX2, against float32 BLAS on AVX2. The scans need WORKBENCH_OUTSIDE_DATA."""

import os
import sys

os.environ |= (
    {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": "", "OPENBLAS_CORETYPE": "Haswell"}
    if os.uname().machine == "x86_64" and "native" not in sys.argv
    else {}
)

import subprocess
import tempfile
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import trimesh

import workbench as wb
from benchmarks import (
    check_agreement,
    differs,
    duration,
    faster,
    in_new_process,
    memory,
    on_two_cores,
    row,
    seconds,
    within,
)
from benchmarks.baselines import rendering
from benchmarks.baselines import view_complexity as baseline
from workbench.complexity.design import Design, Objects
from workbench.complexity.measure import measuring
from workbench.complexity.settings import Settings
from workbench.numerics.white_noise import noise_products
from workbench.rendering.raster import untiled

NATIVE = "native" in sys.argv
"""Leave both sides all of this processor's instructions, and time only the paper's panels."""


def first_patterns(design):
    """The noise of the first test set's trials, as its products with each single pixel."""
    noise = design.white_noise()
    single_pixels = (np.eye(1024, design.pixels, first, np.uint8) for first in range(0, design.pixels, 1024))
    tiled = np.vstack([noise_products(pixels, noise)[:, : design.trials] for pixels in single_pixels]).T
    return untiled(tiled, 128).reshape(design.trials, -1)


def plain_panel(meshes, design, render, precision, tuned=True):
    """The baseline's products and search on our views and noise, and the time that they take with this renderer.

    It shows all four test sets in the noise of our first.
    """
    arrays = [(np.array(m.vertices), np.array(m.vertex_normals), np.array(m.faces, np.int32)) for m in meshes]
    rotations = np.array([design.views(index, 0, design.settings.max_views) for index in range(3)])
    noise = first_patterns(design)
    render(*arrays[0], rotations[0, :1], 128)
    start = time.perf_counter()
    snrs = baseline.thresholds(baseline.dot_products(arrays, rotations, noise, render, tuned=tuned), precision)
    return time.perf_counter() - start, snrs


def our_images(points, normals, faces, rotations, size):
    mesh = trimesh.Trimesh(points, faces, vertex_normals=normals, process=False)
    return wb.render(mesh, rotations, size).reshape(len(rotations), -1)


def rms_difference(found, expected):
    return np.sqrt(np.mean((found / expected - 1) ** 2))


def on_one_core(function, repeats, warm=True):
    """The thread that gathers results would be a second core, so one core is enforced."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    took = seconds(function, repeats, warm)
    os.sched_setaffinity(0, cores)
    return took


def panels():
    where = "with this processor's own instructions" if NATIVE else "by the paper's design"
    for name in ("geometric", "wires", "peas"):
        meshes = wb.object_set(name)
        design = Design(Objects(meshes), Settings(method="paper"))
        dense, _ = plain_panel(meshes, design, rendering.render, precision=0.01, tuned=False)

        def run(threads, meshes=meshes):
            return wb.view_complexity(meshes, method="paper", executor=ThreadPoolExecutor(threads), progress=False)

        one = on_one_core(partial(run, 1), 3)
        faster(f"A panel of {name}, {where}", one, dense, 15 if NATIVE else 8)
        if NATIVE:
            continue
        tuned, baseline_snrs = plain_panel(meshes, design, rendering.render, precision=0.01)
        _, expected = plain_panel(meshes, design, our_images, precision=0.0025)
        snrs = run(2).snrs()[0]
        # With images from its own renderer, the baseline differs by up to 2%.
        check_agreement(f"Thresholds of {name}", rms_difference(snrs, baseline_snrs[0]), 0.03)
        faster("The same against the tuned baseline", one, tuned, 8)
        on_two_cores(one, seconds(partial(run, 2), 3), 1.7)
        differs("Its thresholds against plain evaluation, rms", rms_difference(snrs, expected[0]), 0.01)


def precise():
    for name, limit in (("geometric", None), ("mechanical", 30)):
        times = []
        for seed in range(1, 6):
            run = partial(wb.view_complexity, wb.object_set(name), seed=seed, progress=False)
            times.append(on_one_core(run, 1, warm=False))
        what = f"VX of {name} to ×/÷ 1.3, the median of five seeds (the slowest: {duration(max(times))})"
        if limit:
            within(what, np.median(times), limit)
        else:
            row(what, duration(np.median(times)))


def scale():
    objects = Objects(wb.object_set("geometric"))
    seeds = iter(range(100, 199))
    first = seconds(lambda: next(each for _, each in measuring(Design(objects, Settings(seed=next(seeds)))) if each))
    within("The first point of the curve", first, 0.5)

    def first_answer():
        steps = measuring(Design(objects, Settings(seed=next(seeds))))
        return next(each for _, each in steps if each and each.complete)

    row("The first VX, after one round", duration(on_one_core(first_answer, 3)))
    for views in (24_576, 245_760):
        took, peak = in_new_process(
            f"from workbench import *; view_complexity(object_set('geometric'), {views}, progress=False)"
        )
        memory(f"{views:,} views in a new process ({duration(took)})", peak, 500)
    ten = [
        wb.named_object(name)
        for name in ("cone", "wedge", "pyramid", "hub", "damper", "wishbone", "pea 1", "pea 3", "wire 1", "bracelet 2")
    ]
    row("Ten objects", duration(seconds(lambda: wb.view_complexity(ten, progress=False), 1, False)))
    row(
        "256×256 images",
        duration(seconds(lambda: wb.view_complexity(wb.object_set("geometric"), size=256, progress=False), 1, False)),
    )


def scans(folder):
    def command(files):
        arguments = ["complexity", *map(str, files), "--method=paper"]
        return in_new_process(f"from workbench.commands import cli; cli.main({arguments})")

    heads = sorted(folder.glob("heads/*.ply"))
    within("The command on three scanned heads of 28,552 triangles, by the paper's design", command(heads)[0], 5)
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        fine = [Path(scratch, head.name) for head in heads]
        for head, path in zip(heads, fine, strict=True):
            trimesh.load_mesh(head).subdivide_loop(2).export(path)
        took, peak = command(fine)
        within("The same, subdivided to 457,000 triangles", took, 60)
        memory("Its peak memory", peak, 500)
        whole, simplified = (
            wb.view_complexity(
                wb.load_objects(fine, simplify=simplify), 1024, view_range="upright", test_sets=8, progress=False
            ).curve()
            for simplify in (False, True)
        )
    change = np.abs(simplified / whole - 1).max()
    differs("The most that simplifying moves a mean threshold, to 1,024 views", change, 0.03)


if __name__ == "__main__":
    panels()
    if NATIVE:
        sys.exit()
    precise()
    scale()
    if outside := os.environ.get("WORKBENCH_OUTSIDE_DATA"):
        scans(Path(outside))
    own = {name: value for name, value in os.environ.items() if not name.startswith(("NUMBA_CPU", "OPENBLAS_CORE"))}
    subprocess.run([sys.executable, "-m", "benchmarks.complexity", "native"], env=own, check=True)
