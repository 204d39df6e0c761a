"""What the benchmarks print is never better than what they measured."""

import math

import pytest

import benchmarks


@pytest.mark.parametrize(
    ("report", "arguments", "printed"),
    [
        (benchmarks.faster, ("", 1, 7.6, 8), "1 s, 7.6× the baseline | ≥ 8× (missed)"),
        (benchmarks.faster, ("", 1, 7.9999, 8), "1 s, 7.99× the baseline | ≥ 8× (missed)"),
        (benchmarks.faster, ("", 1, 8, 8), "1 s, 8× the baseline | ≥ 8×"),
        (benchmarks.faster, ("", 1, 1239, 8, 0, "why"), "1 s, 1,230× the baseline (why) | ≥ 8×"),
        (benchmarks.faster, ("", 0.010001, 0.02, 20, 0.01), "10.1 ms, 1.99× the baseline | ≥ 20×, or ≤ 10 ms (missed)"),
        (benchmarks.within, ("", 0.025001, 0.025), "25.1 ms | ≤ 25 ms (missed)"),
        (benchmarks.within, ("", 0.025, 0.025), "25 ms | ≤ 25 ms"),
        (benchmarks.within, ("", 0.9996, 1), "1 s | ≤ 1 s"),
        (benchmarks.within, ("", 1.0001, 1), "1.01 s | ≤ 1 s (missed)"),
        (benchmarks.costs, ("", 3.001, 1, "theirs", 3), "3.01 s, 3.01× theirs | ≤ 3× (missed)"),
        (benchmarks.on_two_cores, (1.6999, 1, 1.7), "1 s, 1.69× one core | ≥ 1.7× (missed)"),
        (benchmarks.differs, ("", 0.030001, 0.03), "3.01% | ≤ 3% (missed)"),
        (benchmarks.differs, ("", math.nan, 0.03), "NaN% | ≤ 3% (missed)"),
        (benchmarks.memory, ("", 500.2, 500), "501 MB | ≤ 500 MB (missed)"),
    ],
)
def test_a_figure_is_rounded_against_us(capsys, report, arguments, printed):
    report(*arguments)
    assert capsys.readouterr().out.endswith(f" | {printed} |\n")


@pytest.mark.parametrize("difference", [0.011, math.nan])
def test_a_baseline_that_does_another_job_stops_the_run(difference):
    with pytest.raises(AssertionError, match="Scores: ours and the baseline's differ"):
        benchmarks.check_agreement("Scores", difference, 0.01)
