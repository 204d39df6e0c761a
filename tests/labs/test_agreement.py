"""On every tab of every lab, Code's script gives every row and column of the CSV."""

import io

import numpy as np
import pandas as pd
import pytest
import trimesh
from run_tools import answer, simulated_run
from widget_tools import run_code

import workbench as wb
from workbench.experiments.runs import Run
from workbench.export import as_csv
from workbench.labs import (
    ClassResults,
    ComplexityLab,
    DetectionLab,
    ImageLab,
    ObserverLab,
    ShadowLab,
    StrategyLab,
    SweepLab,
    states,
)

WIRES = [wb.Wire.random("irregular"), wb.Wire.random("v-shaped"), wb.Wire.random("irregular", 1)]
BOX, BALL = trimesh.creation.box([1, 2, 3]), trimesh.creation.icosphere(1, 0.7)


class Chooser:
    def begin_run(self, task, rng):
        return lambda first, second: np.ptp(second, axis=(1, 2)) - np.ptp(first, axis=(1, 2))


def comparable(table):
    """As a spreadsheet would read it, with rows and columns in one order."""
    read = pd.read_csv(io.StringIO(as_csv(table))).dropna(axis="columns", how="all").sort_index(axis="columns")
    return read.round(11).sort_values(list(read.columns), ignore_index=True)


def assert_tabs_agree(lab):
    for tab in lab.tabs:
        lab.tab = tab
        script = run_code(lab, Chooser=Chooser)
        made = {plot: script[name] for plot, name in [("Stage", "stage"), (lab.tab, "table")] if name in script}
        if "table" not in script:
            assert len(script["pictures"])
        if not made:
            assert "numbers" in lab._toolbar.unavailable
            continue
        shown = lab.numbers()
        whole = pd.concat(made, names=["plot"]).reset_index(level=0) if "plot" in shown else script["table"]
        pd.testing.assert_frame_equal(comparable(whole), comparable(shown), check_dtype=False, rtol=1e-9)


def assert_a_reload_restores(opened, lab):
    twin = opened(type(lab), **({"max_views": 8} if isinstance(lab, ComplexityLab) else {}))
    twin._restore(states.unpacked(*states.packed(lab._state())))
    assert twin.wait(120)
    assert (twin.code(), twin.tab, twin.sentence) == (lab.code(), lab.tab, lab.sentence)
    return twin


@pytest.mark.parametrize(
    "settings",
    [
        {"observers": [wb.Learning(wb.AffineIdeal(0.1, 3)), wb.Ideal3D3D(), wb.NoMemory()], "kind": "balls", "seed": 7},
        {"observers": [wb.Ideal2D2D(), wb.SimulatedPerson(lapse_rate=0.9)], "focus": 1, "trial": 9},
        {"observers": wb.AffineIdeal(np.inf), "wire": WIRES[2], "target_sd": 0.4},
    ],
)
def test_the_observer_lab(opened, settings):
    lab = opened(ObserverLab, **settings)
    assert_tabs_agree(lab)
    assert_a_reload_restores(opened, lab)


def test_an_observer_that_only_chooses(opened):
    assert_tabs_agree(opened(ObserverLab, Chooser()))


@pytest.mark.parametrize("settings", [{"observers": [Chooser()]}, {"thresholds": {"v-shaped": (0.6, None)}, "m": 7}])
def test_the_sweep_lab(opened, settings):
    lab = opened(SweepLab, wires=WIRES, trials=120, seed=3, **settings)
    assert_tabs_agree(lab)
    if not lab.observers:
        assert_a_reload_restores(opened, lab)


@pytest.mark.parametrize("settings", [{}, {"light": "below", "noise_sd": 0.3, "explicit": "direction", "bright": True}])
def test_the_shadow_lab(opened, settings):
    lab = opened(ShadowLab, **settings)
    assert_tabs_agree(lab)
    assert_a_reload_restores(opened, lab)


def test_the_strategy_lab(opened):
    lab = opened(StrategyLab, person="Nearest view", trials=33, candidates="narrow", seed=2)
    assert_tabs_agree(lab)
    assert_a_reload_restores(opened, lab)


def test_the_complexity_lab_with_our_objects_and_those_in_memory(opened):
    assert_tabs_agree(opened(ComplexityLab, "faces", max_views=64, silhouette=True, focus=1, seed=2))
    assert_tabs_agree(opened(ComplexityLab, [*wb.load_objects([BOX, BALL]), wb.named_object("cone")], max_views=64))


@pytest.mark.parametrize(("equal_size", "up"), [(False, "y"), (True, "z")])
def test_the_complexity_lab_with_meshes_uploaded_one_by_one(opened, tmp_path, monkeypatch, equal_size, up):
    monkeypatch.chdir(tmp_path)
    lab = opened(ComplexityLab, max_views=64, equal_size=equal_size, up=up)
    for name, mesh in [("box.stl", BOX), ("ball.stl", BALL)]:
        mesh.export(name)
        lab._take_files([(name, (tmp_path / name).read_bytes())])
    lab._toggle("wedge")
    assert_tabs_agree(lab)
    pd.testing.assert_frame_equal(assert_a_reload_restores(opened, lab).numbers(), lab.numbers())


def test_the_complexity_lab_with_files_of_one_name(opened, tmp_path):
    paths = [tmp_path / folder / "part.stl" for folder in "ab"]
    for path, mesh in zip(paths, (BOX, BALL), strict=True):
        path.parent.mkdir()
        mesh.export(path)
    assert_tabs_agree(opened(ComplexityLab, paths, max_views=64))


def test_class_results(opened, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class").mkdir()
    for seed in range(5):
        simulated_run(tmp_path / "class", f"student {seed}", seed)
    answer(Run.begin("shadows", "a", "test", tmp_path / "class"), 12)
    late = simulated_run(tmp_path, "late", 9)
    lab = opened(ClassResults, "class")
    lab._take_files([(late.name, late.read_bytes())])
    lab.update(task="wires", left_out=["student 1"], effect=2)
    assert_tabs_agree(lab)
    assert_a_reload_restores(opened, lab)
    for change in ({"task": "shadows"}, {"simulated": True}):
        lab.update(**change)
        assert_tabs_agree(lab)


@pytest.mark.parametrize(
    "settings",
    [
        {"letters": "XO'", "exponent": 0.7, "rival": "template with csf", "seed": 2},
        {"stimuli": {"$file": wb.gabor(16, 3), "<b>": np.zeros((16, 16))}, "shifts": 1, "noise_sd": 0.05},
    ],
)
def test_the_image_lab(opened, settings):
    lab = opened(ImageLab, **settings)
    assert_tabs_agree(lab)
    assert_a_reload_restores(opened, lab)


def test_the_detection_lab(opened):
    lab = opened(DetectionLab, shifts=3, pooling="best", internal_sd=0.1, prior=0.2, miss_cost=3, present=False, seed=2)
    assert_tabs_agree(lab)
    assert_a_reload_restores(opened, lab)
