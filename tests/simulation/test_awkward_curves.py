"""Thresholds on curves that level off or jump, and efficiencies of thresholds that do not belong together."""

import numpy as np
import pytest

import workbench as wb


class WithCurve:
    """Its stimuli say the right answer as often as a given curve does."""

    def __init__(self, curve, levels):
        self._curve, self.levels = curve, levels

    def trials(self, level, count, rng):
        answers = rng.integers(2, size=count)
        return np.eye(2)[np.where(rng.random(count) < self._curve(level), answers, 1 - answers)], answers

    def signal(self, level):
        return level


class Reader:
    def score(self, task, stimuli):
        return stimuli


LINEAR = WithCurve(lambda level: 0.5 + level / 2, (0.01, 10))


@pytest.mark.parametrize("criterion", [0.75, 0.95, 0.98])
def test_intervals_cover_on_a_curve_that_hits_the_ceiling(criterion):
    intervals = [wb.threshold(LINEAR, Reader(), seed=seed, criterion=criterion).interval for seed in range(100)]
    assert np.mean([low <= 2 * criterion - 1 <= high for low, high in intervals]) >= 0.9


def test_the_interval_holds_a_jump():
    stairs = WithCurve(lambda level: 0.52 + 0.05 * int(level), (1, 9))
    low, high = wb.threshold(stairs, Reader(), trials=50_000).interval
    assert 4.9 < low <= 5 <= high < 5.1


def test_an_efficiency_needs_one_criterion():
    run = wb.staircase(LINEAR, Reader())
    with pytest.raises(ValueError, match="same proportion correct"):
        wb.efficiency(wb.threshold(LINEAR, Reader(), criterion=0.9), run.threshold)
    with pytest.raises(TypeError, match=r"its \.threshold"):
        wb.efficiency(wb.threshold(LINEAR, Reader()), run)
