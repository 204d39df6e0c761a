import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from twins import ScoresOnly

import workbench as wb
from workbench.simulation.observers import describe, title
from workbench.simulation.staircases import spanning_quest
from workbench.wires.inspection import decide
from workbench.wires.observers import protocol
from workbench.wires.observers.catalogue import OBSERVERS
from workbench.wires.trials import Trials


class Answers:
    def __init__(self, answer):
        self.answer = answer

    def score(self, task, images):
        return self.answer(images)


class AlwaysFirst:
    def begin_run(self, task, rng):
        return lambda first, second: np.ones(len(first))


@pytest.mark.parametrize("seed", range(24))
def test_the_fast_route_gives_the_exact_scores_threshold(seed):
    rng = np.random.default_rng(seed)
    wire = wb.Wire.random(["irregular", "symmetric", "v-shaped"][seed % 3], seed, n_vertices=[5, 5, 5, 14][seed % 4])
    task = wb.WireTask(wire, target_sd=[0.254, 0.254, 0.02, 2][seed // 6])
    sigma = None if seed % 2 else 10 ** rng.uniform(-1.7, 0.5)
    observer = wb.AffineIdeal(10 ** rng.uniform(-2, 2), int(rng.integers(1, 81)), sigma)
    for views in ("learned", "novel"):
        fast, exact = (wb.threshold(task, each, views, 2003).value for each in (observer, ScoresOnly(observer)))
        assert fast == pytest.approx(exact, rel=0.005)


@pytest.mark.slow
def test_kernels_are_right_on_a_cpu_without_avx(task, tmp_path):
    script = f"from workbench import *; print(threshold({task!r}, AffineIdeal(0.1, 20)).value)"
    environment = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    printed = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True).stdout
    assert float(printed) == pytest.approx(wb.threshold(task, wb.AffineIdeal(0.1, 20)).value, rel=0.002)


@pytest.mark.slow
@pytest.mark.parametrize("views", ["learned", "novel"])
@pytest.mark.parametrize("observer", [wb.AffineIdeal(0.05, 4), wb.AffineIdeal()])
def test_intervals_cover_the_true_threshold(task, observer, views):
    true = wb.threshold(task, observer, views, 300_000, seed=999).value

    def coverage(estimates):
        return np.mean([found.interval[0] <= true <= found.interval[1] for found in estimates])

    assert 0.92 <= coverage(wb.threshold(task, observer, views, seed=seed) for seed in range(500)) <= 0.98
    assert coverage(wb.staircase(task, observer, views, seed=seed).threshold for seed in range(150)) >= 0.9


def test_a_threshold_is_where_the_curve_crosses(task):
    observer = wb.NearestView()
    for trials in (2000, 13_000):
        found = wb.threshold(task, observer, trials=trials)
        assert found == wb.threshold(task, observer, trials=trials) != wb.threshold(task, observer, "novel", trials, 1)
        assert wb.proportion_correct(task, observer, found.value, trials=trials) == pytest.approx(0.75, abs=0.006)


def test_memory_does_not_grow_with_trials(task):
    wb.threshold(task, wb.AffineIdeal())
    tracemalloc.start()
    wb.threshold(task, wb.AffineIdeal(), trials=1_000_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6


@pytest.mark.parametrize(
    "observer", [Answers(lambda x: np.zeros(len(x))), Answers(lambda x: np.full(len(x), -np.inf)), AlwaysFirst()]
)
def test_a_guesser_gets_no_threshold(task, observer):
    for found in (wb.threshold(task, observer), wb.staircase(task, observer, trials=300).threshold):
        assert np.isnan(found.value)
        assert "never reached 75%" in found.reason
    assert wb.proportion_correct(task, observer, 3) == pytest.approx(0.5, abs=0.04)


def test_a_threshold_below_the_range_is_not_a_number(task):
    class TargetsAreScoredFirst:
        calls = 0

        def score(self, task, images):
            self.calls += 1
            return -self.calls * np.ones(len(images))

    assert "already above" in wb.threshold(task, TargetsAreScoredFirst()).reason


@pytest.mark.parametrize("run", [wb.threshold, wb.staircase, wb.sweep])
@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda x: np.full(len(x), np.nan), "returned NaN"),
        (lambda x: x.sum(axis=-1), "returned shape"),
        (lambda x: None, "returned NoneType"),
        (lambda x: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_a_faulty_observer_is_named(task, run, answer, words):
    with pytest.raises(wb.ObserverError, match=f"Answers.*score {words}"):
        run(task, Answers(answer))


def test_a_subclass_is_judged_by_its_own_score(task):
    class Contrary(wb.AffineIdeal):
        def score(self, task, images):
            return -super().score(task, images)

    assert not wb.threshold(task, Contrary()).known
    assert protocol.explanation(task, Contrary(), task.wire.vertices).fit is None
    assert title(Contrary()) == "Contrary"


def test_a_staircase_records_what_it_showed(task):
    observer = wb.AffineIdeal(0.05, 4)
    run = wb.staircase(task, observer, trials=40)
    assert list(run.trials)[:7] == ["trial", "level", "distractor_sd", "correct", "estimate", "low", "high"]
    assert run.trials.estimate.iloc[-1] == pytest.approx(run.threshold.value)
    stimuli, answers = zip(*map(run.shown, range(40)), strict=True)
    assert (observer.score(task, stimuli).argmax(axis=1) == answers).tolist() == run.trials.correct.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("observer", [*OBSERVERS.values(), wb.SimulatedPerson()], ids=describe)
def test_every_observers_staircase_interval_covers(observer):
    task, is_slow = wb.WireTask(wb.Wire.random(seed=1)), isinstance(observer, wb.Ideal3D2D | wb.Ideal3D3D)
    true = wb.threshold(task, observer, trials=12_000 if is_slow else 60_000, seed=1000).value
    runs = 30 if is_slow else 100
    intervals = [wb.staircase(task, observer, seed=seed).threshold.interval for seed in range(runs)]
    assert np.mean([low <= true <= high for low, high in intervals]) >= 0.9


def test_a_staircase_gives_no_threshold_to_an_observer_that_has_none(task):
    levels_off = wb.SimulatedPerson(lapse_rate=0.6)
    for seed in range(20):
        assert "never reached" in wb.staircase(task, levels_off, seed=seed).threshold.reason


def test_a_staircase_stays_in_range_through_40_wrong_and_40_right(task):
    quest, levels = spanning_quest(task.trial_source(None).staircase_range, 0.6, 0.75, 0.5), []
    for correct in [False] * 40 + [True] * 40:
        levels.append(quest.next_level())
        quest.update(levels[-1], correct)
    assert -2.5 <= min(levels) <= max(levels) <= 1.5
    assert np.isfinite([quest.mean, quest.sd]).all()


@pytest.mark.parametrize("target_sd", [0.02, 3])
@pytest.mark.parametrize("views", ["learned", "novel"])
def test_staircases_reach_the_threshold_at_any_noise(task, target_sd, views):
    task, observer = wb.WireTask(task.wire, target_sd), wb.AffineIdeal(0.05, 4)
    found = [wb.staircase(task, observer, views, seed=seed).threshold.value for seed in range(9)]
    assert np.median(found) == pytest.approx(wb.threshold(task, observer, views, 20_000).value, rel=0.2)


@pytest.mark.parametrize(
    "inner",
    [wb.Ideal2D2D(), wb.AffineIdeal(0.2, 3), wb.AffineNearestNeighbor(), wb.NearestView(), wb.GRBF(1.5), wb.GRBF(0.05)],
)
def test_a_learner_knows_exactly_the_earlier_trials(task, rng, inner):
    trials = Trials(task, None, 50, seed=0)
    first, second = trials.targets(), trials.distractors(0.4)
    expected = []
    for trial in range(50):
        so_far = task.with_templates(np.concatenate([task.templates, (first + second)[:trial] / 2]))
        expected.append(np.sign(inner.score(so_far, first[trial]) - inner.score(so_far, second[trial])))
    for observer in (inner, ScoresOnly(inner)):
        choose = wb.Learning(observer).begin_run(task, rng)
        assert [*choose(first[:20], second[:20]), *choose(first[20:], second[20:])] == expected


def test_learning_helps_on_novel_views_and_a_run_of_one_learns_nothing(task):
    observers = wb.Ideal2D2D(), wb.Learning2D2D(run_length=1), wb.Learning2D2D(), wb.Learning(wb.Ideal2D2D())
    fixed, forgetful, learner, wrapped = (wb.threshold(task, each).value for each in observers)
    assert forgetful == pytest.approx(fixed, rel=0.005)
    assert learner == wrapped < 0.92 * fixed
    assert wb.staircase(task, wb.Learning(wb.GRBF(1.5)), trials=60).threshold.known


def test_a_simulated_person_has_the_noise_and_lapses_that_she_is_given(task):
    view = wb.WireTask(task.wire, learned_views=np.eye(3))
    noisy = wb.threshold(view, wb.SimulatedPerson(wb.NearestView(), 0.5, 0), "learned", 100_000)
    assert noisy.value**2 + 0.25 == pytest.approx(1.5513 * (0.254**2 + 0.25), rel=0.015)  # F(10, 10) at 0.75
    lapsing = wb.SimulatedPerson(wb.NearestView(), 0, lapse_rate=0.2)
    assert wb.proportion_correct(view, lapsing, 5, "learned", 20_000) == pytest.approx(0.9, abs=0.01)


def test_bad_arguments(task):
    observer = wb.AffineIdeal()
    for call, words in [
        (lambda: wb.threshold(task, observer, "new"), "Unknown views 'new'"),
        (lambda: wb.threshold(task, observer, trials=0), "trials must be at least 20"),
        (lambda: wb.threshold(task, observer, trials=10**12), "100,000,000"),
        (lambda: wb.threshold(task.wire, observer), r"Use WireTask\(wire\)"),
        (lambda: wb.threshold(task, "affine"), "needs a method score"),
        (lambda: wb.staircase(task, observer, trials=10**6), "6,000"),
        (lambda: wb.proportion_correct(task, observer, [0.2]), "must be noisier than the target"),
    ]:
        with pytest.raises((ValueError, TypeError), match=words):
            call()


def test_a_simulated_person_whose_strategy_only_chooses_has_no_scores():
    task = wb.WireTask(wb.Wire.random())
    pair = Trials(task, None, 1, seed=0).pair(0, 1.0, 3)
    assert decide(task, wb.SimulatedPerson(AlwaysFirst()), pair, seed=0).scores is None
    assert decide(task, wb.SimulatedPerson(), pair, seed=0).scores.shape == (2,)
