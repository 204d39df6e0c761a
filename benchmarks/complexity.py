"""View complexity against the float32 BLAS baseline. The scans need WORKBENCH_OUTSIDE_DATA."""

import os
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
from workbench.complexity.design import NOISE_STEPS, Design, Objects, Settings
from workbench.complexity.measure import measuring
from workbench.rendering.raster import untiled


def plain_panel(meshes, design, render, precision):
    """The baseline's products and search on our views and noise, and the time that they take with this renderer."""
    arrays = [(np.array(m.vertices), np.array(m.vertex_normals), np.array(m.faces, np.int32)) for m in meshes]
    rotations = np.array([design.views(index, 0, design.settings.max_views) for index in range(3)])
    noise = (untiled(design.noise(600), 128) / np.float32(NOISE_STEPS)).reshape(600, -1)
    render(*arrays[0], rotations[0, :1], 128)
    start = time.perf_counter()
    snrs = baseline.thresholds(baseline.dot_products(arrays, rotations, noise, render), precision)
    return time.perf_counter() - start, snrs


def our_images(points, normals, faces, rotations, size):
    mesh = trimesh.Trimesh(points, faces, vertex_normals=normals, process=False)
    return wb.render(mesh, rotations, size).reshape(len(rotations), -1)


def rms_difference(found, expected):
    return np.sqrt(np.mean((found / expected - 1) ** 2))


def panels():
    for name in ("geometric", "wires", "peas"):
        meshes = wb.object_set(name)
        design = Design(Objects(meshes), Settings())
        slow, baseline_snrs = plain_panel(meshes, design, rendering.render, precision=0.01)
        _, expected = plain_panel(meshes, design, our_images, precision=0.0025)
        seeds = iter(range(1, 99))

        def run(threads, meshes=meshes, seeds=seeds):
            return wb.view_complexity(meshes, seed=next(seeds), executor=ThreadPoolExecutor(threads), progress=False)

        # The thread that gathers results would be a second core, so one core is enforced.
        cores = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {min(cores)})
        one = seconds(partial(run, 1), 3)
        os.sched_setaffinity(0, cores)
        two = seconds(partial(run, 2), 3)
        snrs = wb.view_complexity(meshes, progress=False).snrs()
        # With images from its own renderer, the baseline differs by up to 2%.
        check_agreement(f"Thresholds of {name}", rms_difference(snrs, baseline_snrs), 0.03)
        faster(f"One full panel: {name}", one, slow, 8, note="ours multiplies bytes, and the baseline float32")
        on_two_cores(one, two, 1.7)
        differs("Its thresholds against plain evaluation, rms", rms_difference(snrs, expected), 0.01)


def scale():
    objects = Objects(wb.object_set("geometric"))
    seeds = iter(range(100, 199))
    first = seconds(lambda: next(each for _, each in measuring(Design(objects, Settings(seed=next(seeds)))) if each))
    within("The first point of the curve", first, 0.5)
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
        arguments = ["complexity", *map(str, files)]
        return in_new_process(f"from workbench.commands import cli; cli.main({arguments})")

    heads = sorted(folder.glob("heads/*.ply"))
    within("The command on three scanned heads of 28,552 triangles", command(heads)[0], 60)
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        fine = [Path(scratch, head.name) for head in heads]
        for head, path in zip(heads, fine, strict=True):
            trimesh.load_mesh(head).subdivide_loop(2).export(path)
        took, peak = command(fine)
        within("The same, subdivided to 457,000 triangles", took, 60)
        memory("Its peak memory", peak, 500)
        whole, simplified = (
            wb.view_complexity(
                wb.load_objects(fine, simplify=simplify), 1024, view_range="upright", progress=False
            ).snrs()
            for simplify in (False, True)
        )
    change = np.abs(simplified.mean(axis=0) / whole.mean(axis=0) - 1).max()
    differs("The most that simplifying moves a mean threshold, to 1,024 views", change, 0.03)


if __name__ == "__main__":
    panels()
    scale()
    if outside := os.environ.get("WORKBENCH_OUTSIDE_DATA"):
        scans(Path(outside))
