"""The readers against pandas and trimesh, and how soon they refuse what is too large. All data are made up."""

import contextlib
import io
import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import trimesh

import workbench as wb
from benchmarks import check_agreement, costs, duration, in_new_process, memory, row, seconds, within
from tests.mesh_writers import Gltf
from tests.run_tools import simulated_run
from workbench.rendering.formats import gltf, obj, off, ply, stl

ROWS = 100_000


def quietly(path):
    with contextlib.redirect_stdout(io.StringIO()):
        return wb.read_trials(path)


def tables(folder):
    rng = np.random.default_rng(0)
    bare = pd.DataFrame({"contrast": rng.choice([0.02, 0.04, 0.08], ROWS), "correct": rng.integers(2, size=ROWS)})
    usual = bare.assign(
        subject=rng.choice(["s1", "s2"], ROWS),
        trial=np.arange(ROWS),
        response=rng.choice(["left", "right"], ROWS),
        rt=rng.random(ROWS).round(4),
    )
    wide = usual.assign(**{f"screen{i}.started": rng.random(ROWS) for i in range(12)})
    for name, table, style in [
        ("2 columns", bare, {}),
        ("6 columns", usual, {}),
        ("6 columns and decimal commas", usual, {"sep": ";", "decimal": ","}),
        ("18 columns", wide, {}),
    ]:
        table.to_csv(folder / "long.csv", index=False, **style)
        ours = seconds(partial(quietly, folder / "long.csv"), 9)
        peer = seconds(partial(pd.read_csv, folder / "long.csv", **style), 9)
        costs(f"`read_trials`, 100,000 rows, {name}", ours, peer, "`read_csv`", 3, "which is told the format")
    (folder / "class").mkdir()
    for seed in range(300):
        simulated_run(folder / "class", f"student {seed}", seed)
    row("`read_trials` on 300 of our files", duration(seconds(partial(quietly, folder / "class"), 1)))


def trimesh_mesh(content, kind):
    return trimesh.load_mesh(io.BytesIO(content), kind, process=False)


def meshes():
    ball = trimesh.creation.icosphere(7)
    for kind, read in {
        "stl": stl.read,
        "ply": ply.read,
        "obj": obj.read,
        "off": off.read,
        "glb": partial(gltf.read, beside=None),
    }.items():
        content = ball.export(file_type=kind)
        content = content.encode() if isinstance(content, str) else content
        ours = seconds(partial(read, content), 1)
        peer = seconds(partial(trimesh_mesh, content, kind), 1)
        _, faces = read(content)
        check_agreement(f"Triangles of {kind}", abs(len(faces) - len(trimesh_mesh(content, kind).faces)), 0)
        what = f"Parsing 327,680 triangles of {kind.upper()}"
        costs(what, ours, peer, "trimesh's time", note="trimesh also builds a scene and a mesh")


def small_files_that_claim_much(folder):
    book = openpyxl.Workbook()
    for cells in (["level", "correct"], [1, 1]):
        book.active.append(cells)
    book.active["XFD1048576"] = " "
    book.save(folder / "far.xlsx")
    within("A workbook with a space in its last cell is read", seconds(partial(quietly, folder / "far.xlsx"), 1), 1)

    file = Gltf()
    ball = trimesh.creation.icosphere(5)
    primitive = {
        "attributes": {"POSITION": file.accessor(ball.vertices)},
        "indices": file.accessor(ball.faces.ravel(), "u2"),
    }
    for copies in (2000, 49):
        nodes = [{"mesh": 0, "translation": [3 * (i % 10), 3 * (i // 10), 0]} for i in range(copies)]
        (folder / f"{copies}.glb").write_bytes(file.scene([primitive], nodes).as_glb())

    def refuse():
        with contextlib.suppress(ValueError):
            wb.load_objects(folder / "2000.glb")

    within("A GLB that places 41 million triangles is refused", seconds(refuse, 1), 1)
    took, peak = in_new_process(f"import workbench; workbench.load_objects({str(folder / '49.glb')!r})")
    memory(f"One that places a million, the limit for copies, is loaded ({duration(took)})", peak, 1000)


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])  # pandas would read a large file on every core.
    with tempfile.TemporaryDirectory() as scratch:
        tables(Path(scratch))
        meshes()
        small_files_that_claim_much(Path(scratch))
