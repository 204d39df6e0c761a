"""Scores and thresholds from an independent implementation, and thresholds that are known exactly."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import workbench as wb
from workbench.wires.wire import TEACHING_WIRE

WIRES = json.loads((Path(__file__).parents[1] / "data/wires.json").read_text())


def made(call):
    return eval(f"wb.{call}")


@pytest.mark.parametrize(("kind", "call"), [(kind, call) for kind in WIRES for call in WIRES[kind]["scores"]])
def test_scores(kind, call):
    task, stimuli = wb.WireTask(wb.Wire(WIRES[kind]["vertices"])), np.array(WIRES[kind]["stimuli"])
    scores = made(call).score(task, stimuli if "3D3D" in call else stimuli[..., :2])
    tolerance = {"atol": 1e-3, "rtol": 0} if "3D2D" in call else {"rtol": 1e-6}
    np.testing.assert_allclose(scores, WIRES[kind]["scores"][call], **tolerance)


@pytest.mark.parametrize(("kind", "call"), [(kind, call) for kind in WIRES for call in WIRES[kind]["thresholds"]])
def test_thresholds(kind, call):
    table = wb.sweep(wb.WireTask(wb.Wire(WIRES[kind]["vertices"])), made(call), trials=40_000, progress=False)
    assert dict(zip(table.views, table.threshold, strict=True)) == pytest.approx(WIRES[kind]["thresholds"][call], 0.05)


class KnownView:
    def __init__(self, sees_depth):
        self.sees_depth = sees_depth

    def score(self, task, images):
        return -((images - task.wire.vertices[:, : images.shape[-1]]) ** 2).sum(axis=(-2, -1))


@pytest.mark.parametrize(
    ("wire", "observer", "views", "df"),
    [
        (TEACHING_WIRE, KnownView(sees_depth=False), np.eye(3), 10),
        (TEACHING_WIRE, KnownView(sees_depth=True), np.eye(3), 15),
        (wb.Wire.random("v-shaped"), wb.AffineIdeal(gamma=np.inf), "novel", 4),
    ],
)
def test_a_chi_squared_residual_gives_the_f_distributions_threshold(wire, observer, views, df):
    found = wb.threshold(wb.WireTask(wire), observer, views, trials=200_000)
    assert found.value == pytest.approx(0.254 * np.sqrt(stats.f.ppf(0.75, df, df)), rel=0.005)


def test_the_whole_curve_and_any_criterion_follow_the_f_distribution(task):
    sds = np.array([0.27, 0.32, 0.4, 0.6])
    found = wb.proportion_correct(task, KnownView(False), sds, np.eye(3), trials=50_000)
    np.testing.assert_allclose(found, stats.f.cdf((sds / 0.254) ** 2, 10, 10), atol=0.006)
    strict = wb.threshold(task, KnownView(False), np.eye(3), trials=100_000, criterion=0.9)
    assert strict.value == pytest.approx(0.254 * np.sqrt(stats.f.ppf(0.9, 10, 10)), rel=0.007)
