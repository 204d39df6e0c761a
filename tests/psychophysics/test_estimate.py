import math
import operator

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench import course
from workbench.psychophysics.estimate import Status

FIRST = wb.Estimate(0.6, (0.5, 0.72))
SECOND = wb.Estimate(0.3, (0.28, 0.32))
NONE = wb.Estimate.unknown("never reached 75% correct", Status.NEVER_REACHED)


def test_it_stands_for_its_value():
    assert (float(FIRST), round(FIRST, 1), round(FIRST), f"{FIRST:.0%}", f"{FIRST}") == (0.6, 0.6, 1, "60%", str(FIRST))
    assert (math.log(FIRST), np.sqrt(FIRST), np.mean([FIRST, SECOND])) == pytest.approx((-0.5108, 0.7746, 0.45), 1e-3)
    assert sorted([FIRST, 0.4, SECOND]) == [SECOND, 0.4, FIRST]
    assert (np.array([1, 2]) * FIRST).tolist() == (FIRST * pd.Series([1, 2])).tolist() == [0.6, 1.2]
    assert pd.DataFrame({"found": [FIRST, SECOND]}).found.astype(float).tolist() == [0.6, 0.3]
    with pytest.raises(TypeError):
        FIRST + "cm"


def test_plain_numbers_are_exact():
    for found, expected in [
        (100 * FIRST, (60, 50, 72)),
        (np.float64(6) / FIRST, (10, 6 / 0.72, 12)),
        (FIRST / -2, (-0.3, -0.36, -0.25)),
        (1 - FIRST, (0.4, 0.28, 0.5)),
        (FIRST**2 - 0.1, (0.26, 0.15, 0.4184)),
        ((FIRST - 0.55) ** 2, (0.0025, 0, 0.0289)),
        ((FIRST - 0.55) * 2, (0.1, -0.1, 0.34)),
        (abs(-FIRST), (0.6, 0.5, 0.72)),
    ]:
        assert (found.value, *found.interval) == pytest.approx(expected)


def test_what_is_unknown_or_unbounded_stays_so():
    for found in (FIRST / NONE, NONE * 2, NONE**2, 1 - NONE):
        assert (found.known, found.reason, found.status) == (False, NONE.reason, Status.NEVER_REACHED)
    with pytest.raises(ValueError, match="never reached"):
        round(NONE)
    assert (FIRST / wb.Estimate(1, (-1, 2))).interval == (-math.inf, math.inf)
    assert (FIRST / wb.Estimate(1, (0, math.inf))).interval == (0, math.inf)


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_the_intervals_of_arithmetic_cover(operation, rng):
    def measured(true, log_sd):
        value = true * math.exp(rng.normal(0, log_sd))
        return wb.Estimate(value, (value / math.exp(1.96 * log_sd), value * math.exp(1.96 * log_sd)))

    intervals = [operation(measured(3, 0.3), measured(2, 0.15)).interval for _ in range(3000)]
    assert np.mean([low < operation(3, 2) < high for low, high in intervals]) == pytest.approx(0.95, abs=0.015)


def test_the_assignment_can_be_answered_in_natural_code(capsys):
    task = course.class_task("demo")

    def efficiency(views):
        return wb.efficiency(
            *(wb.threshold(task, each, views, 20_000) for each in (wb.AffineIdeal(), wb.SimulatedPerson()))
        )

    course.check("5", efficiency("novel") / efficiency("learned"), "demo")
    course.check("1", round(wb.threshold(task, wb.AffineIdeal(), "learned", 20_000), 2), "demo")
    assert capsys.readouterr().out.count("Right") == 2
