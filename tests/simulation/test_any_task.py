"""The simulator on tasks that it knows nothing of, against their exact curves."""

import multiprocessing
import tracemalloc
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, optimize, stats

import workbench as wb
from workbench.psychophysics.estimate import Status
from workbench.simulation.protocols import TaskError


@dataclass
class Spots:
    """One of some spots is brighter. d′ is the level raised to ``power``."""

    spots: int = 2
    power: float = 1
    levels = (0.01, 100)

    def trials(self, level, count, rng):
        answers = rng.integers(self.spots, size=count)
        strength = min(level, 10 ** (6 / self.power)) ** self.power
        return strength * np.eye(self.spots)[answers] + rng.standard_normal((count, self.spots)), answers

    def signal(self, level):
        return level**2


class Brighter:
    def score(self, task, stimuli):
        return stimuli


def exact_proportion(d, spots):
    return integrate.quad(lambda x: stats.norm.pdf(x - d) * stats.norm.cdf(x) ** (spots - 1), d - 9, d + 9)[0]


def exact_threshold(task, criterion=0.75):
    return optimize.brentq(lambda d: exact_proportion(d, task.spots) - criterion, 0, 10) ** (1 / task.power)


def covers(found, true):
    return found.interval[0] <= true <= found.interval[1]


def changed(**members):
    return type("Odd", (Spots,), members)()


@pytest.mark.parametrize(("spots", "criterion"), [(2, 0.75), (2, 0.9), (3, 0.5), (8, 0.3), (26, 0.79)])
def test_thresholds_and_curves_are_the_exact_ones(spots, criterion):
    task = Spots(spots)
    found = wb.threshold(task, Brighter(), trials=60_000, criterion=criterion)
    assert found.value == pytest.approx(exact_threshold(task, criterion), rel=0.02)
    expected = [exact_proportion(level, spots) for level in (0, 1, 2)]
    assert wb.proportion_correct(task, Brighter(), [0, 1, 2], trials=20_000) == pytest.approx(expected, abs=0.011)


@pytest.mark.parametrize(
    ("task", "criterion"), [(Spots(), 0.75), (Spots(8), 0.3), (Spots(2, 8), 0.75), (Spots(4, 60), 0.8)]
)
def test_intervals_cover_however_steep_the_curve(task, criterion):
    true = exact_threshold(task, criterion)
    found = [wb.threshold(task, Brighter(), seed=seed, criterion=criterion) for seed in range(150)]
    assert 0.9 <= np.mean([covers(each, true) for each in found]) <= 0.99


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "criterion"),
    [
        (Spots(), 0.75),
        (Spots(), 0.9),
        (Spots(26), 0.5),
        (Spots(2, 0.5), 0.75),
        (Spots(2, 4), 0.75),
        (Spots(4, 30), 0.75),
    ],
)
def test_staircases_close_in_and_their_intervals_cover(task, criterion):
    true = exact_threshold(task, criterion)
    found = [wb.staircase(task, Brighter(), seed=seed, criterion=criterion).threshold for seed in range(100)]
    assert np.mean([covers(each, true) for each in found]) >= 0.9
    assert np.median(np.abs(np.log(np.divide(found, true)))) < 0.2 / task.power


def test_a_narrow_range_of_levels_does_not_pull_a_staircase_to_its_middle():
    task = changed(levels=(0.4, 1.2))
    found = [wb.staircase(task, Brighter(), seed=seed).threshold for seed in range(80)]
    known = [each for each in found if each.known]
    assert len(known) > 64
    assert np.mean([covers(each, exact_threshold(task)) for each in known]) >= 0.9
    assert np.median(known) == pytest.approx(exact_threshold(task), rel=0.1)


def test_a_staircase_shows_the_tasks_own_levels():
    run = wb.staircase(Spots(4), Brighter(), trials=50)
    assert list(run.trials)[:6] == ["trial", "level", "correct", "estimate", "low", "high"]
    assert run.trials.level.between(*Spots.levels).all()
    assert [stimuli.argmax() == answer for stimuli, answer in map(run.shown, range(50))] == run.trials.correct.tolist()


def test_a_task_that_balances_its_answers_does_not_give_a_staircase_one_answer():
    def trials(self, level, count, rng):
        answers = np.arange(count) % 2
        return level * np.eye(2)[answers] + rng.standard_normal((count, 2)), answers

    run = wb.staircase(changed(trials=trials), Brighter())
    assert 40 < sum(run.shown(index)[1] for index in range(120)) < 80


def test_ties_are_shared_and_a_guesser_gets_no_threshold():
    class Blind:
        def score(self, task, stimuli):
            return np.zeros(stimuli.shape)

    assert wb.proportion_correct(Spots(5), Blind(), 3.0) == pytest.approx(0.2)
    assert wb.threshold(Spots(5), Blind()).status is Status.NEVER_REACHED
    run = wb.staircase(Spots(5), Blind(), trials=400)
    assert run.threshold.status is Status.NEVER_REACHED
    assert run.trials.correct.mean() == pytest.approx(0.2, abs=0.06)
    assert wb.threshold(changed(levels=(5, 9)), Brighter()).status is Status.BELOW_RANGE


def test_no_level_outside_the_tasks_range_is_tried():
    def trials(self, level, count, rng):
        assert 0.3 <= level <= 1
        return Spots.trials(self, level, count, rng)

    task = changed(levels=(0.3, 1), trials=trials)
    assert wb.staircase(task, Brighter(), criterion=0.9).trials.level.max() == pytest.approx(1)
    assert not wb.threshold(task, Brighter(), criterion=0.95).known


def test_efficiency_is_a_ratio_of_the_tasks_signals():
    ideal = wb.threshold(Spots(), Brighter(), trials=100_000)
    assert wb.efficiency(ideal, 2.0).value == pytest.approx(0.2275, rel=0.03)
    person = wb.threshold(Spots(), wb.SimulatedPerson(Brighter(), internal_sd=2, lapse_rate=0), trials=100_000)
    assert covers(wb.efficiency(ideal, person), 1 / 5)
    assert wb.efficiency(ideal, 2.0, axis="contrast") == wb.efficiency(ideal, 2.0)
    in_energy = wb.threshold(changed(signal=lambda self, level: level), Brighter())
    for other in (in_energy, wb.threshold(wb.WireTask(wb.Wire.random()), wb.NoMemory())):
        with pytest.raises(ValueError, match="must come from one task"):
            wb.efficiency(ideal, other)


def test_a_simulated_person_lapses_onto_every_alternative():
    person = wb.SimulatedPerson(Brighter(), internal_sd=0, lapse_rate=0.4)
    assert wb.proportion_correct(Spots(4), person, 50.0, trials=20_000) == pytest.approx(0.7, abs=0.01)


def test_a_sweep_has_each_threshold_and_what_made_it():
    tasks = [Spots(2), Spots(4)]
    observers = [Brighter(), wb.SimulatedPerson(Brighter())]
    table = wb.sweep(tasks, observers, trials=300, seed=3, criterion=0.6)
    expected = [wb.threshold(task, each, None, 300, 3, criterion=0.6).value for task in tasks for each in observers]
    assert table.threshold.tolist() == expected
    assert table.task_spots.tolist() == [2, 2, 4, 4]
    assert table.loc[0, ["criterion", "trials", "seed", "version"]].tolist() == [0.6, 300, 3, wb.__version__]
    assert "kind" not in table


def test_a_sweep_of_wires_takes_a_criterion_and_records_the_noise(task):
    table = wb.sweep(task, wb.AffineIdeal(), criterion=0.9)
    assert table.threshold[1] == wb.threshold(task, wb.AffineIdeal(), criterion=0.9).value
    assert table.target_sd.tolist() == [0.254] * 2


def test_a_task_may_have_view_conditions():
    class Sides(Spots):
        view_conditions = ("near", "far")

        def trials(self, level, count, rng, views="near"):
            return super().trials(level / {"near": 1, "far": 3}[views], count, rng)

    table = wb.sweep(Sides(), Brighter())
    assert table.views.tolist() == ["near", "far"]
    assert table.threshold[1] / table.threshold[0] == pytest.approx(3, rel=0.01)
    assert wb.threshold(Sides(), Brighter()).value == table.threshold[0]


@pytest.mark.parametrize("observer", [wb.NearestView(), wb.SimulatedPerson(), wb.Learning2D2D()], ids=repr)
def test_the_wires_plain_protocol_agrees_with_their_fast_route(task, observer):
    class Plain(wb.WireTask):
        def trials(self, level, count, rng, views=None):
            return super().trials(level, count, rng, views)

    for views in ("learned", None):
        plain, fast = (wb.threshold(each, observer, views, 12_000) for each in (Plain(task.wire), task))
        assert plain != fast
        assert plain.value == pytest.approx(fast.value, rel=0.08)


def test_large_stimuli_come_in_pieces_and_a_run_goes_on_through_them():
    def trials(self, level, count, rng):
        stimuli, answers = Spots.trials(self, level, count, rng)
        return stimuli[..., None] * np.ones(50_000), answers

    class Counting:
        run_length = 150

        def __init__(self):
            self.runs = []

        def begin_run(self, task, rng):
            self.runs.append(0)

            def choose(stimuli):
                self.runs[-1] += len(stimuli)
                return stimuli[..., 0]

            return choose

    observer = Counting()
    tracemalloc.start()
    wb.proportion_correct(changed(trials=trials), observer, 1.0, trials=400)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert observer.runs[-3:] == [150, 150, 100]
    assert peak < 80e6


@pytest.mark.slow
def test_a_task_can_go_to_other_processes(tmp_path, monkeypatch):
    (tmp_path / "own_task.py").write_text(
        "import numpy as np\n"
        "class Coin:\n"
        "    levels = (0.1, 10)\n"
        "    def trials(self, level, count, rng): return rng.normal([level, 0], 1, (count, 2)), [0] * count\n"
        "    def signal(self, level): return level**2\n"
        "    def score(self, task, stimuli): return stimuli\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    from own_task import Coin

    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        pd.testing.assert_frame_equal(wb.sweep([Coin()], Coin(), executor=executor), wb.sweep([Coin()], Coin()))


@pytest.mark.parametrize("run", [wb.threshold, wb.staircase, wb.sweep])
@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"levels": (0, 1)}, "log axis"),
        ({"levels": (5, 1)}, "lowest < highest"),
        ({"levels": [1, 2, 4]}, "must be a pair"),
        ({"levels": None}, "must be a pair"),
        ({"signal": lambda self, level: 1 / level}, "must rise with the level"),
        ({"signal": lambda self, level: None}, "must be a number above 0"),
        ({"trials": lambda self, level, count: 0}, "trials raised TypeError"),
        ({"trials": lambda self, level, count, rng: np.zeros((count, 2))}, r"pair, \(stimuli, answers\)"),
        ({"trials": lambda self, level, count, rng: (np.zeros((2, count)), np.zeros(count))}, "stimuli of shape"),
        ({"trials": lambda self, level, count, rng: (np.zeros((count, 2)), 0)}, "answers of shape"),
        ({"trials": lambda self, level, count, rng: (np.zeros((count, 2)), -np.ones(count))}, "counting from 0"),
        ({"trials": lambda self, level, count, rng: (np.zeros((count, 2)), ["a"] * count)}, "counting from 0"),
        (
            {"trials": lambda self, level, count, rng: Spots.trials(self, level, count, np.random.default_rng())},
            "from the rng that it is given",
        ),
    ],
)
def test_a_task_that_breaks_the_protocol_is_told_how(run, members, words):
    with pytest.raises(TaskError, match=f"Odd: .*{words}"):
        run(changed(**members), Brighter())


def test_other_mistakes_are_named():
    class Scores:
        def __init__(self, of):
            self.of = of

        def score(self, task, stimuli):
            return self.of(stimuli)

    class Half:
        levels = (1, 2)

    for call, words in [
        (lambda: wb.threshold(Spots, Brighter()), r"Write Spots\(\)"),
        (lambda: wb.threshold(Brighter(), Spots()), "The task comes first"),
        (lambda: wb.threshold(Half(), Brighter()), r"It needs a method trials\(.*; and a method signal\("),
        (lambda: wb.threshold(Spots(), Brighter(), "novel"), "has no view conditions"),
        (lambda: wb.threshold(Spots(), Brighter(), 5000), "as in trials=2000"),
        (lambda: wb.threshold(Spots(4), Brighter(), criterion=0.25), "chance among 4 alternatives"),
        (lambda: wb.threshold(Spots(), Scores(lambda x: x[:, 0])), "for each of two or more alternatives"),
        (lambda: wb.threshold(Spots(3), Scores(lambda x: x[:, :2])), "has a right answer of 2"),
        (lambda: wb.threshold(Spots(), wb.AffineIdeal()), "AffineIdeal.*score raised"),
    ]:
        with pytest.raises((ValueError, TypeError), match=words):
            call()


@pytest.mark.parametrize("length", [-1, 60.0, np.inf])
def test_a_run_length_that_is_no_count_is_named(length):
    observer = Brighter()
    observer.run_length = length
    with pytest.raises((TypeError, ValueError), match="Brighter's run_length must be"):
        wb.threshold(Spots(), observer)
