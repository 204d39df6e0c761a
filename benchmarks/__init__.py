"""Timing, and the rows that the benchmarks print.

A printed figure is always rounded against the workbench, so that a miss never reads as its target.
"""

import decimal
import math
import statistics
import subprocess
import sys
import time


def seconds(function, repeats=5, warm=True):
    """The median wall time of a call."""
    if warm:
        function()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def in_new_process(code):
    """The wall time and the peak memory, in MB, of some code in a new interpreter."""
    report = "print(next(line for line in open('/proc/self/status') if 'VmHWM' in line).split()[1])"
    start = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-c", f"{code}\n{report}"], text=True, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start, int(printed.split()[-1]) / 1024


def check_agreement(what, difference, tolerance):
    """A ratio of times means nothing unless both sides did the same job."""
    if not difference <= tolerance:
        raise AssertionError(f"{what}: ours and the baseline's differ by {difference:.3g}, which is over {tolerance}.")


def _three_figures(value, rounding):
    # Through text, since the float nearest to 0.025 is a little more, and would round up.
    return decimal.Context(prec=3, rounding=rounding).create_decimal(str(value))


def _rounded_up(cost):
    return _three_figures(cost, decimal.ROUND_CEILING)


def _rounded_down(gain):
    return _three_figures(gain, decimal.ROUND_FLOOR)


def _plain(number):
    return f"{number.normalize():,f}"


def duration(value):
    rounded = _rounded_up(value)
    return f"{_plain(1000 * rounded)} ms" if rounded < 1 else f"{_plain(rounded)} s"


def percentage(share):
    return f"{_plain(100 * _rounded_up(share))}%"


def row(what, measured, target="", met=True, note=""):
    """``note`` says how a comparison is not like for like."""
    if note:
        measured = f"{measured} ({note})"
    if not met:
        target = f"{target} (missed)"
    print(f"| {what} | {measured} | {target} |", flush=True)


def within(what, value, limit):
    row(what, duration(value), f"≤ {duration(limit)}", value <= limit)


def faster(what, ours, baseline, times, or_under=0, note=""):
    """Our speed as a multiple of the baseline's."""
    ratio = baseline / ours
    measured = f"{duration(ours)}, {_plain(_rounded_down(ratio))}× the baseline"
    target = f"≥ {times}×"
    if or_under:
        target += f", or ≤ {duration(or_under)}"
    row(what, measured, target, ratio >= times or ours <= or_under, note)


def costs(what, ours, other, name, limit=None, note=""):
    """Our time as a multiple of another."""
    ratio = ours / other
    measured = f"{duration(ours)}, {_plain(_rounded_up(ratio))}× {name}"
    if limit is None:
        row(what, measured, note=note)
    else:
        row(what, measured, f"≤ {limit}×", ratio <= limit, note)


def on_two_cores(one, two, times):
    ratio = one / two
    measured = f"{duration(two)}, {_plain(_rounded_down(ratio))}× one core"
    row("The same on two cores", measured, f"≥ {times}×", ratio >= times)


def differs(what, share, limit, note=""):
    row(what, percentage(share), f"≤ {percentage(limit)}", share <= limit, note)


def memory(what, megabytes, limit):
    row(what, f"{math.ceil(megabytes)} MB", f"≤ {limit} MB", megabytes <= limit)
