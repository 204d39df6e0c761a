"""Random changes through each lab's own controls, most of them while earlier work is running.

``make endurance`` makes ten thousand on each.
"""

import ctypes
import gc
import math
import mmap
import platform
import random
import threading
from pathlib import Path

import ipywidgets
import numpy as np
import pytest
from classroom_driver import Student
from course_tools import right_function
from scipy.spatial.transform import Rotation
from widget_tools import inside

import workbench as wb
from workbench.course.tryouts import lab as tryouts
from workbench.labs import (
    ClassResults,
    Classroom,
    ComplexityLab,
    DetectionLab,
    Experiment,
    ImageLab,
    ObserverLab,
    ShadowLab,
    StrategyLab,
    SweepLab,
)
from workbench.widgets.checklist import Checklist
from workbench.widgets.controls import Slider
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Gallery
from workbench.widgets.scoreboard import Scoreboard
from workbench.widgets.stage import Stage

LABS = {
    ObserverLab: {},
    SweepLab: {"trials": 200},
    ComplexityLab: {"max_views": 256},
    DetectionLab: {},
    ShadowLab: {},
    StrategyLab: {},
    ImageLab: {"letters": "XOT"},
    ClassResults: {"simulated": True},
    **{kind: {"function": right_function(name)} for name, kind in tryouts.LABS.items()},
}
REFUSALS = ("at least two objects", "objects in the lab", "no room", "would clip", "no threshold here", "Unknown")
SHOWN = {LiveFigure: "spec", Gallery: "pixels", Scoreboard: "rows"}
SAMPLES = 12
M_TRIM_THRESHOLD = -1
MOST_GROWTH = 40e6

pytestmark = pytest.mark.slow
needs_glibc = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="memory is measured with glibc's help")


def random_change(lab, rng):
    kinds = Slider, Slider, Slider, ipywidgets.Dropdown, ipywidgets.Button, ipywidgets.Checkbox, Checklist, Stage
    control = rng.choice([each for kind in kinds for each in inside(lab, kind)] + ["tab", "tab", "toolbar"])
    if isinstance(control, Slider):
        low, high = control.low, control.high
        value = low * (high / low) ** rng.random() if control.log else rng.uniform(low, high)
        control.asked = [control.asked[0] + 1, str(round(value) if control.whole else value)]
    elif isinstance(control, ipywidgets.Dropdown):
        control.index = rng.randrange(len(control.options))
    elif isinstance(control, ipywidgets.Button):
        control.disabled or control.click()
    elif isinstance(control, ipywidgets.Checkbox):
        control.value = not control.value
    elif isinstance(control, Checklist):
        control.names and control._handle_custom_msg({"toggle": rng.choice(control.names)}, [])
    elif isinstance(control, Stage):
        control._grip.quaternion = tuple(Rotation.random(rng=rng.getrandbits(30)).as_quat())
    elif control == "tab":
        lab.tab = rng.choice(lab.tabs)
    else:
        action = rng.choice(["preset"] * bool(lab.presets) + ["reset", "code", "cancel", "resume"])
        lab._act(action, rng.choice(list(lab.presets) or [None]))


def fresh_parts(lab):
    """What is in view and does not look stale."""
    assert lab.wait(600)
    parts = {
        (kind, i): getattr(each, name)
        for kind, name in SHOWN.items()
        for i, each in enumerate(inside(lab, kind))
        if not each.stale
    }
    return parts | ({} if lab._footer.stale else {"sentence": lab._footer.sentence})


def footprint():
    """The bytes in use, on Linux. What the allocator merely holds in reserve varies by 100 MB, so it is handed back."""
    gc.collect()
    glibc = ctypes.CDLL(None)
    glibc.mallopt(M_TRIM_THRESHOLD, 2**20)  # malloc_trim leaves the end of a thread's heap, which can be 64 MB.
    glibc.malloc_trim(0)
    return int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE


def resting_footprint(lab):
    """Memory is compared in one state, since what a lab needs depends on what it shows."""
    settings, tab = lab._settings, lab.tab
    lab.reset()
    lab.tab = lab.tabs[0]
    assert lab.wait(600)
    found = footprint()
    lab._adopt(lambda: settings)
    lab.tab = tab
    return found


def growth_over(lab, changes, after_each=lambda change: None):
    """The bytes that the second half of some random changes adds. The first half fills the caches."""
    rng, memory = random.Random(0), []
    for change in range(1, changes + 1):
        random_change(lab, rng)
        after_each(change)
        if change % math.ceil(changes / SAMPLES) == 0:
            memory.append(resting_footprint(lab))
    print(f"\n{type(lab).__name__}: {' '.join(f'{each / 1e6:.0f}' for each in memory)} MB")
    return np.median(memory[-3:]) - np.median(memory[len(memory) // 2 - 1 :][:3])


@needs_glibc
def test_a_leak_would_be_found(opened):
    lab, leaked = opened(ShadowLab), []
    growth = growth_over(lab, 240, lambda change: leaked.append(np.ones(100_000)))
    assert growth > MOST_GROWTH


@needs_glibc
@pytest.mark.parametrize("kind", LABS, ids=lambda kind: kind.__name__)
def test_a_lab_endures(kind, request):
    changes = request.config.getoption("changes")
    registry, threads = ipywidgets.widgets.widget._instances, threading.active_count()
    widgets_before, lab = set(registry), kind(**LABS[kind])
    widgets = len(registry)

    def check(change):
        assert not lab.error or any(words in lab.error for words in REFUSALS), lab.error
        assert len(registry) < widgets + 30
        if change % 7 == 0:
            lab.wait(0.02)
        if change % min(500, changes // 2) == 0:
            shown, twin = fresh_parts(lab), kind(**LABS[kind], tab=lab.tab)
            twin._adopt(lambda: lab._settings)
            assert [key for key, value in shown.items() if value != fresh_parts(twin)[key]] == []
            twin.close()
            twin.wait()

    assert growth_over(lab, changes, check) < MOST_GROWTH
    lab.close()
    assert lab.wait(600)
    assert set(registry) == widgets_before
    for thread in threading.enumerate():
        if thread.name.startswith("workbench"):
            thread.join(60)
    assert threading.active_count() <= threads


def test_the_experiment_endures(request, tmp_path):
    rng, experiment = random.Random(0), Experiment(folder=tmp_path, trials=20)
    widgets, answered = len(ipywidgets.widgets.widget._instances), 0
    for _ in range(request.config.getoption("changes")):
        view = experiment._screen.view
        message = {
            "action": {"start": "start", "end": "leave"}.get(view["kind"], "respond"),
            "pseudonym": "a",
            "class_code": "c",
        }
        repeat = rng.random() < 0.1
        message |= {
            "number": view["number"] - repeat,
            "response": rng.choice(["left", "right"]),
            "rt_ms": 1.0,
            "onset_ms": 1.0,
        }
        answered += view["kind"] == "trial" and not repeat
        experiment._screen._handle_custom_msg(message, [])
        assert not experiment._screen.view["error"]
        assert not experiment._footer.error
    assert len(ipywidgets.widgets.widget._instances) == widgets
    assert sum(len(each.record.rows) for each in wb.read_class(tmp_path).outcomes) == answered
    experiment.close()
    assert experiment.wait(600)


def test_the_classroom_endures(request, tmp_path):
    rng = random.Random(0)
    lab = Classroom("test", "shadows", trials=4, folder=tmp_path, ip="127.0.0.1", port=0)
    widgets, students, answered = len(ipywidgets.widgets.widget._instances), [], 0
    lab.open_room()
    for change in range(request.config.getoption("changes")):
        state = lab._screen.state
        message = rng.choice(
            [
                {"action": rng.choice(["reveal", "names"]), "on": rng.random() < 0.7},
                {"action": "tab", "tab": rng.choice(["", *state["tabs"]])},
                {"action": "move", "choice": rng.choice(["shadows", "naming"]), "trials": "4"},
            ]
        )
        assert lab._answer(message, b"").fields == {}
        if change % 50 == 0:
            students.append(Student(lab.link, f"student {change}").join())
        student = rng.choice(students[-10:])
        student.view = student.insist("screen", {"step": student.view["step"]}).json
        if student.view["kind"] != "end":
            answered += student.view["kind"] == "trial"
            student.step()
        assert not state["trouble"]
        assert "could not" not in state["sentence"]
    assert len(ipywidgets.widgets.widget._instances) == widgets
    assert sum(len(each.record.rows) for each in wb.read_class(tmp_path).outcomes) == answered
    assert lab.wait(600)
    lab.close()
