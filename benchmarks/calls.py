"""First and second calls, on one core: of the course's functions, the labs' openings and the functions on images."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import duration, row
from benchmarks.labs import step
from tests.course_tools import right_function
from tests.run_tools import simulated_run
from workbench.course import try_out
from workbench.course.builds import BUILDS
from workbench.course.diagrams import DIAGRAMS
from workbench.course.questions import EXERCISES
from workbench.course.tryouts.lab import TRYOUTS

IMPORTS = """
import contextlib, io, tempfile, time
import numpy as np, pandas as pd, workbench as wb
from tests.course_tools import right_function
from workbench.course import answer_key, check, class_task, diagram, passes, try_out
from workbench.course.builds import BUILDS
from workbench.labs import Classroom, DetectionLab, Experiment, ImageLab, StrategyLab
"""
TWICE = """
for _ in range(2):
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        {call}
    print(time.perf_counter() - start)
"""
IMAGE_TASKS = {
    "3 letters of 16×16": "wb.ImageTask(wb.letters('XOT', size=16))",
    "3 solids in 20 views of 96×96, in pink noise, with shifts of 2": (
        "wb.ImageTask(wb.mesh_views(wb.object_set('geometric'), 20, 96), 'pink', 2, noise_sd=0.1)"
    ),
}
ON_IMAGES = {
    "`image_threshold`": "found = wb.image_threshold(task, progress=False)",
    "`confusion`": "found.confusion()",
    "`classification_image`": "found.classification_image()",
    "`staircase`": "wb.staircase(task, wb.PixelIdeal())",
    "`Learner`'s threshold": "wb.threshold(task, wb.Learner(features=lambda images: images[:, ::4, ::4]))",
    "`choose_trials`": "chosen = wb.choose_trials(task)",
    "`recovery`": "chosen.recovery()",
    "`export_study`": "study = tempfile.mkdtemp(dir=folder); conditions = wb.export_study(task, study, trials=210)",
    "`read_answers`": (
        "rows = pd.read_csv(conditions); rows.assign(response=rows.corrAns).to_csv(folder + '/answers.csv'); "
        "answers = wb.read_answers(study, folder + '/answers.csv')"
    ),
    "`fit_observers`": "wb.fit_observers(task, answers.stimuli, answers.choices)",
    "`Experiment`": "Experiment(task, folder=folder).close()",
}
CONTROLS = [
    ("staircase", "start", np.geomspace(0.1, 30, 11), {}),
    ("staircase", "start", np.geomspace(0.1, 30, 11), {"trials": 2000}),
    ("pooling", "error_factor", np.linspace(1.2, 6, 11), {}),
    ("pooling", "error_factor", np.linspace(1.2, 6, 11), {"students": 1000}),
    ("evidence", "internal_sd", np.linspace(0.15, 2, 11), {}),
    ("nearest neighbour", "noise_sd", np.linspace(0, 2, 11), {}),
    ("depth", "x", np.linspace(0.1, 8, 11), {}),
]


def times_of(calls, setup=""):
    """Of each in turn, its first call in a new process that has done its imports, and its second."""
    code = "\n".join([IMPORTS, setup, *(TWICE.format(call=call) for call in calls)])
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, stderr=subprocess.DEVNULL)
    return np.reshape([float(each) for each in printed.split()], (-1, 2)).tolist()


def cold_and_warm(call):
    return times_of([call])[0]


def twice(what, call):
    row(what, ", then ".join(map(duration, cold_and_warm(call))))


def slowest(what, call, names):
    times = {name: cold_and_warm(call.replace("NAME", repr(name))) for name in names}
    name = max(times, key=times.get)
    median = np.median([cold for cold, _ in times.values()])
    note = f"the slowest of {len(names)} is “{name}”, and the median's first call takes {duration(median)}"
    row(what, ", then ".join(map(duration, times[name])), note=note)


def functions():
    slowest("`passes`", "passes(NAME, BUILDS[NAME].right)", BUILDS)
    slowest("`check`", "check(NAME, 1)", EXERCISES)
    slowest("`diagram`", "diagram(NAME)._repr_html_()", DIAGRAMS)
    slowest("`try_out`, to its plot", "try_out(NAME, right_function(NAME)).wait()", TRYOUTS)
    twice("`class_task`", "class_task('vision-2027')")
    twice("`answer_key`", "answer_key('vision-2027')")


def on_images(folder):
    for name, task in IMAGE_TASKS.items():
        times = times_of(ON_IMAGES.values(), f"task = {task}; folder = {folder!r}")
        row(f"**On {name}:**", "")
        for what, both in zip(ON_IMAGES, times, strict=True):
            row(what, ", then ".join(map(duration, both)))


def openings(folder):
    twice("`StrategyLab`, to its plots", "StrategyLab().wait()")
    twice("`ImageLab`, to its plots", "ImageLab().wait()")
    twice("`DetectionLab`, to its plots", "DetectionLab().wait()")
    twice("The same with 1,089 places, on their tab", "DetectionLab(shifts=16, tab='Unknown place').wait()")
    room = "room = Classroom('test', {task!r}, folder={folder!r}, ip='127.0.0.1', port=0); {then}; room.close()"
    opening = "room.open_room(); room.close_room()"
    for task in ("wires", "strategy", "naming", "shadows"):
        twice(f"`Classroom`, to an open room: {task}", room.format(task=task, folder=folder, then=opening))
    for seed in range(300):
        simulated_run(Path(folder), f"student {seed}", seed)
    for what, then in (("its revealed result", "room.reveal(); room.wait()"), ("`numbers`", "room.numbers()")):
        twice(f"`Classroom` on 300 finished runs, to {what}", room.format(task="wires", folder=folder, then=then))


def controls():
    for name, control, values, settings in CONTROLS:
        lab = try_out(name, right_function(name), **settings)
        where = "".join(f", at {value:,} {key}" for key, value in settings.items())
        row(f"The lab for “{name}”: {control}{where}", duration(step(lab, control, values, 9)))


if __name__ == "__main__":
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    functions()
    with tempfile.TemporaryDirectory() as scratch:
        openings(scratch)
    controls()
    with tempfile.TemporaryDirectory() as scratch:
        on_images(scratch)
