import multiprocessing
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.simulation.sweeps import Sweep
from workbench.wires import studies

TASKS = [wb.WireTask(wb.Wire.random(kind)) for kind in ("irregular", "v-shaped")]
OBSERVERS = [wb.AffineIdeal(0.1, 3), wb.AffineIdeal(1, 1, 2.0), wb.NoMemory(), wb.SimulatedPerson(wb.Learning2D2D())]


def test_each_row_is_that_threshold():
    table = wb.sweep(TASKS, OBSERVERS, trials=300, seed=4)
    expected = [wb.threshold(t, o, v, 300, 4) for t in TASKS for v in ("learned", "novel") for o in OBSERVERS]
    assert table.threshold.tolist() == [found.value for found in expected]
    assert list(zip(table.low, table.high, strict=True)) == [found.interval for found in expected]
    assert table.iloc[0][["task", "kind", "observer", "gamma", "m"]].tolist() == [0, "irregular", "AffineIdeal", 0.1, 3]
    assert table.iloc[3][["observer", "internal_sd"]].tolist() == ["SimulatedPerson(Learning2D2D)", 0.5]


def test_the_executor_changes_nothing():
    expected = wb.sweep(TASKS, OBSERVERS, trials=300)
    spawn = multiprocessing.get_context("spawn")
    for executor in (ThreadPoolExecutor(1), ThreadPoolExecutor(5), ProcessPoolExecutor(2, spawn)):
        with executor:
            pd.testing.assert_frame_equal(wb.sweep(TASKS, OBSERVERS, trials=300, executor=executor), expected)


def test_names_and_searched_widths_are_recorded():
    table = wb.sweep({"mine": TASKS[0]}, wb.GRBF(), {"front": np.eye(3)})
    assert table[["task", "views", "width"]].to_numpy().tolist() == [["mine", "front", wb.GRBF().best_width(TASKS[0])]]


class FailsOnVs:
    def __init__(self, error):
        self._error = error

    def score(self, task, images):
        if task.wire.kind == "v-shaped":
            raise self._error
        return np.zeros(len(images))


def test_an_interrupted_or_failed_sweep_keeps_its_rows():
    with pytest.warns(UserWarning, match="4 of 8 rows"):
        table = wb.sweep(TASKS, [FailsOnVs(KeyboardInterrupt()), wb.NoMemory()])
    assert table.threshold.isna().tolist() == [True, False, True, False]
    assert table.reason[0] == "never reached 75% correct"
    with pytest.raises(wb.ObserverError, match="FailsOnVs") as caught:
        wb.sweep(TASKS, [FailsOnVs(KeyError()), wb.NoMemory()])
    pd.testing.assert_frame_equal(caught.value.rows, table)


class Stateful:
    calls = 0

    def score(self, task, images):
        self.images, self.calls = images, self.calls + 1
        time.sleep(0.001)
        return wb.NoMemory().score(task, self.images)


def test_an_observer_with_state_is_not_shared_between_threads():
    with ThreadPoolExecutor(4) as executor:
        table = wb.sweep(TASKS, Stateful(), executor=executor)
    assert table.threshold.tolist() == wb.sweep(TASKS, wb.NoMemory()).threshold.tolist()


def test_closing_cancels():
    observer = Stateful()
    with ThreadPoolExecutor(1) as executor:
        parts = Sweep(TASKS * 100, observer).run(executor)
        next(parts)
        parts.close()
    assert observer.calls < 200


def test_a_threshold_that_has_begun_stops_at_its_next_step():
    class Waits(Stateful):
        begun, closed = threading.Event(), threading.Event()

        def score(self, task, images):
            self.begun.set()
            assert self.closed.wait(60)
            return super().score(task, images)

    observer = Waits()
    with ThreadPoolExecutor(2) as executor:
        parts = Sweep(TASKS[0], [wb.NoMemory(), observer], "novel", trials=60_000).run(executor)
        next(parts)
        assert observer.begun.wait(60)
        parts.close()
        observer.closed.set()
    assert observer.calls == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([], OBSERVERS), "tasks is empty"),
        ((TASKS, []), "observers is empty"),
        ((TASKS, OBSERVERS, "nove"), "Did you mean 'novel'"),
        ((TASKS, OBSERVERS, "novel", 2000, 0, 4), "executor must be"),
    ],
)
def test_bad_arguments(arguments, words):
    with pytest.raises((ValueError, TypeError), match=words):
        wb.sweep(*arguments)


def test_turning_away_costs_and_more_views_help(task):
    observers = {"2D": wb.Ideal2D2D(), "combines": wb.LinearCombination()}
    turns = studies.turning_away({0: task}, observers, 2000, 0).pivot(index="turn", columns="observer").threshold
    assert turns["2D"][0] == pytest.approx(0.32, abs=0.015)
    assert turns["2D"].loc[:30].is_monotonic_increasing
    assert np.ptp(turns["combines"]) < 0.02
    counts = studies.learning_more({0: task}, observers, 2000, 0).pivot(index="learned", columns="observer").threshold
    assert counts["2D"][100] < counts["2D"][11] < counts["2D"][1]
    assert counts["combines"][2] == pytest.approx(counts["combines"][100])


def test_a_mean_over_objects_never_hides_a_missing_threshold():
    table = pd.DataFrame({"observer": list("aabb"), "threshold": [1, 3, 1, np.nan]})
    means = studies.summary(table, ["observer"])
    assert means.iloc[0].tolist() == ["a", 2, 1, 3]
    assert np.isnan(means["mean"][1])


def test_efficiencies_pair_each_condition_with_its_own_model():
    rows = [(0, studies.PAPER_AFFINE, "learned", 0.4), (0, studies.PAPER_AFFINE, "novel", 1.0)]
    models = pd.DataFrame(rows, columns=["task", "observer", "views", "threshold"])
    table = studies.efficiencies(models, models.assign(threshold=[0.7, 1.1]), target_sd=0.2)
    assert table.efficiency.tolist() == pytest.approx([0.12 / 0.45, 0.96 / 1.17])
