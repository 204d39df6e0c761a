"""Timing, and the rows that the benchmarks print."""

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


def duration(value):
    return f"{1000 * value:.3g} ms" if value < 1 else f"{value:.3g} s"


def row(what, measured, target="", met=True):
    print(f"| {what} | {measured} | {target}{'' if met else ' (missed)'} |", flush=True)


def within(what, value, limit):
    row(what, duration(value), f"≤ {duration(limit)}", value <= limit)


def faster(what, ours, baseline, times, or_under=0):
    target = f"≥ {times}×" + (f", or ≤ {duration(or_under)}" if or_under else "")
    row(
        what,
        f"{duration(ours)}, {baseline / ours:,.0f}× the baseline",
        target,
        baseline / ours >= times or ours <= or_under,
    )


def memory(what, megabytes, limit):
    row(what, f"{megabytes:.0f} MB", f"≤ {limit} MB", megabytes <= limit)
