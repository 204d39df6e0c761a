"""Every result draws itself, sums itself up, and records what made it."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from IPython.core.formatters import DisplayFormatter
from jupyter_driver import find_chromium

import workbench as wb
from workbench.wires.wire import TEACHING_WIRE

TASK = wb.WireTask(TEACHING_WIRE, target_sd=0.3)
CLASS = Path(__file__).parent / "data/trials-v1"
RESULTS = {
    "staircase": lambda: wb.staircase(TASK, wb.AffineIdeal(), seed=4),
    "fit": lambda: wb.fit_psychometric([1, 2, 4, 8], [26, 31, 44, 50], trials=50),
    "unidentified fit": lambda: wb.fit_psychometric([-1, 2], [25, 25], "normal", trials=50),
    "empty fit": lambda: wb.fit_psychometric([], []),
    "complexity": lambda: wb.view_complexity(wb.object_set("wires"), 64, progress=False),
    "class": lambda: wb.read_class(CLASS),
    "wires": lambda: wb.read_class(CLASS).pooled("wires", "3D/2D ideal"),
    "shadows": lambda: wb.read_class(CLASS).pooled("shadows"),
}


def shown(result):
    return DisplayFormatter().format(result)[0]


def points(figure, axis="y"):
    return [value for trace in figure.data for value in trace[axis] if value is not None]


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_has_a_figure_and_a_short_summary(name):
    result = RESULTS[name]()
    assert isinstance(result.plot(), go.Figure)
    assert shown(result) == {"text/plain": str(result)}
    assert len(str(result).splitlines()) <= 4
    assert len(str(result)) < 400


def test_the_figures_hold_the_numbers():
    run = RESULTS["staircase"]()
    assert str(run.threshold) in str(run)
    assert str(run.threshold) in run.plot().layout.title.text
    right, wrong = run.plot().data[2:]
    assert wrong.y == pytest.approx(run.trials.query("not correct").distractor_sd, rel=1e-4)
    assert len(right.y) == run.trials.correct.sum()
    assert RESULTS["fit"]().plot().data[0].y == (52, 62, 88, 100)


def test_a_curve_is_still_an_array():
    curve = wb.proportion_correct(TASK, wb.AffineIdeal(), [2, 0.5, 1])
    assert curve.plot().data[0].x == (0.5, 1, 2)
    assert curve.plot().data[0].y == pytest.approx(100 * curve[[1, 2, 0]])
    assert type(1 - curve) is np.ndarray
    assert type(curve.mean()) is np.float64
    assert repr(curve).startswith("array([")
    with pytest.raises(ValueError, match="whole result"):
        curve[:2].plot()


def test_a_sweep_is_drawn_against_what_it_varied():
    by_m = wb.sweep(TASK, [wb.AffineIdeal(gamma, m) for gamma in (0.1, 1) for m in (1, 4, 20)])
    assert [trace.name for trace in by_m.plot().data][:2] == ["gamma = 0.1, learned", "gamma = 1, learned"]
    assert by_m.plot().data[0].x == (1, 4, 20)
    assert sorted(points(by_m.plot())) == pytest.approx(sorted(by_m.threshold), rel=1e-4)
    assert len(by_m[by_m.views == "novel"].plot().data) == 2
    noises = {f"<b>{sd}": wb.WireTask(TEACHING_WIRE, sd) for sd in (0.1, 0.2, 0.4)}
    assert [trace.x for trace in wb.sweep(noises, wb.NoMemory()).plot().data] == [(0.1, 0.2, 0.4)] * 2
    mixed = wb.sweep(dict(list(noises.items())[:2]), [wb.NoMemory(), wb.SimulatedPerson(lapse_rate=1)])
    assert mixed.plot().layout.yaxis.ticktext[0].startswith("&lt;b&gt;0.1, NoMemory")
    assert "4 without a threshold" in mixed.plot().layout.title.text
    assert "never reached" in mixed[mixed.threshold.isna()].plot().layout.annotations[0].text


def test_a_sweep_is_still_a_data_frame():
    table = wb.sweep(TASK, wb.NoMemory())
    assert isinstance(table, pd.DataFrame)
    assert "<table" in shown(table)["text/html"]
    assert "threshold" in repr(table)
    assert "target_sd = 0.3, trials = 2000, seed = 0" in repr(table).splitlines()[-1]
    assert "In every row" not in repr(table.pivot(index="observer", columns="views"))
    assert "seed" in table.to_csv().splitlines()[0]
    with pd.option_context("plotting.backend", "plotly"):
        assert table.plot(x="low", y="high").data[0].y == pytest.approx(table.high)


def test_tables_record_what_made_them():
    expected = {"seed": 4, "trials": 120, "target_sd": 0.3, "version": wb.__version__}
    for table in (RESULTS["staircase"]().trials, wb.sweep(TASK, wb.NoMemory(), trials=120, seed=4)):
        assert table[list(expected)].drop_duplicates().to_dict("records") == [expected]
    runs = wb.read_class(CLASS).table().query("task == 'wires'")
    assert runs[list(expected)].notna().all(axis=None)


@pytest.mark.slow
def test_a_script_can_save_a_figure(tmp_path, monkeypatch):
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH or in WORKBENCH_CHROMIUM")
    monkeypatch.setenv("BROWSER_PATH", find_chromium())
    figure = RESULTS["staircase"]().plot()
    for name in ("run.svg", "run.pdf"):
        figure.write_image(tmp_path / name)
    assert "Staircase of AffineIdeal()" in (tmp_path / "run.svg").read_text(encoding="utf-8")
    assert (tmp_path / "run.pdf").read_bytes().startswith(b"%PDF")
