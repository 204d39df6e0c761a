"""`workbench class` on one core, with 200 simulated students who speak HTTP from the others. It needs Linux."""

import contextlib
import json
import os
import random
import re
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

import workbench as wb
from benchmarks import duration, memory, row, within
from tests.classroom_driver import Student, request, workbench_class
from tests.jupyter_driver import free_port
from workbench.experiments.runs import Run

STUDENTS = 200
JOINING_SECONDS = 10
ANSWER_SECONDS = 2
TIMED_TRIALS = (10, 30)
"""Each student hurries through all but this many, so that some finish while the others answer."""
SERVER_CORE, *OTHER_CORES = sorted(os.sched_getaffinity(0))
PINNED = ("taskset", "--cpu-list", str(SERVER_CORE))


def all_at_once(act, students):
    with ThreadPoolExecutor(len(students)) as pool:
        return list(pool.map(act, students))


def timed(act):
    start = time.perf_counter()
    reply = act()
    return time.perf_counter() - start, reply


def join(student):
    time.sleep(random.uniform(0, JOINING_SECONDS))
    return timed(lambda: (request(student.link + "/"), student.join()))[0]


def planned_choices(folder, task):
    """What each would answer as the task's simulated person, so that the class has a result to draw."""
    [state] = folder.glob(".room-*.json")
    choices = {}
    for seat in json.loads(state.read_text())["room"]["seats"].values():
        [identity] = seat["runs"].values()
        run = Run.planned(task, identity, None, "irregular")
        respond = run.stand_in()
        while not run.finished:
            run.answer_by(respond)
        choices[seat["pseudonym"]] = [run.responses.index(each["response"]) for each in run.rows]
    return choices


class Lecturer(threading.Thread):
    """She asks as her page does, and notes when her plot first covered each number of runs."""

    def __init__(self, served):
        super().__init__()
        self.served = served
        self.covered_at = []

    def run(self):
        seen = None
        while len(self.covered_at) < STUDENTS:
            reply = self.served.lecturer("state", seen=seen).json
            seen = reply["version"]
            sentence = reply["state"]["sentence"]
            assert "could not" not in sentence, sentence
            counts = re.findall(r"^(\d+) runs?|(\d+) chance-level", sentence)
            covered = sum(int(pooled or left_out) for pooled, left_out in counts)
            self.covered_at += [time.perf_counter()] * (covered - len(self.covered_at))
            time.sleep(0.4)


def lecture(task, tab=None):
    with tempfile.TemporaryDirectory() as name:
        arguments = "benchmark", f"--task={task}", f"--folder={name}", "--port=0"
        with workbench_class(name, *arguments, before=PINNED) as served:
            students = [Student(served.link, f"simulated {number}") for number in range(STUDENTS)]
            page_bytes = len(request(served.link + "/").content)
            joins = all_at_once(join, students)
            choices = planned_choices(Path(name), task)
            served.lecturer("act", action="reveal", on=True)
            if tab:
                served.lecturer("act", action="tab", tab=tab)
            waits, sizes, finished_at, result_waits = [], [], [], []

            def step(student):
                reply = student.step(choices[student.pseudonym][len(student.given)])
                sizes.append(len(reply.content))

            def hurry(student):
                left = min(random.randint(*TIMED_TRIALS), student.view["progress"][1])
                while len(student.given) < len(choices[student.pseudonym]) - left:
                    step(student)

            def take_part(student):
                time.sleep(random.uniform(0, ANSWER_SECONDS))
                while student.view["kind"] != "end":
                    waits.append(timed(lambda: step(student))[0])
                    time.sleep(max(ANSWER_SECONDS - waits[-1], 0) * (student.view["kind"] != "end"))
                finished_at.append(time.perf_counter())
                student.insist("files")
                wait, result = timed(student.result)
                result_waits.append(wait)
                student.insist("plotly")
                while len(finished_at) < STUDENTS:
                    time.sleep(ANSWER_SECONDS)
                    result = student.result(result["version"])

            all_at_once(hurry, students)
            lecturer = Lecturer(served)
            lecturer.start()
            all_at_once(take_part, students)
            lecturer.join()
            status = Path(f"/proc/{served.process.pid}/status").read_text()
    title = f"{task.capitalize()}{f', on the tab {tab}' if tab else ''}"
    within(f"{title}: the next trial, 95th percentile of {len(waits):,}", np.percentile(waits, 95), 0.15)
    within("The lecturer's plot, at its furthest behind", max(np.subtract(lecturer.covered_at, sorted(finished_at))), 2)
    row(
        "Joining, and her own result, 95th percentiles",
        f"{duration(np.percentile(joins, 95))}, {duration(np.percentile(result_waits, 95))}",
    )
    memory("The server's peak memory", int(re.search(r"VmHWM:\s+(\d+)", status)[1]) / 1024, 600)
    kilobytes("The largest screen", max(sizes), 30)
    return page_bytes


def kilobytes(what, size, limit):
    row(what, f"{-(-size // 1000)} kB", f"≤ {limit} kB", size <= 1000 * limit)


def killed_three_times():
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as stack:
        arguments = "benchmark", "--trials=20", f"--folder={name}", f"--port={free_port()}"
        served = stack.enter_context(workbench_class(name, *arguments, before=PINNED))
        students = [Student(served.link, f"simulated {number}").join() for number in range(STUDENTS)]
        pool = stack.enter_context(ThreadPoolExecutor(STUDENTS))
        running = [pool.submit(student.finish) for student in students]
        outages = []
        for answers in (5, 12, 19):
            while sum(len(student.given) for student in students) < answers * STUDENTS:
                time.sleep(0.01)
            served.process.kill()
            served.process.wait()
            start = time.perf_counter()
            served = stack.enter_context(workbench_class(name, *arguments, before=PINNED))
            outages.append(time.perf_counter() - start)
        given = {each.result().pseudonym: [answer["rt_ms"] for answer in each.result().given] for each in running}
        records = [outcome.record for outcome in wb.read_class(name).outcomes]
    wrong = sum([each["rt_ms"] for each in record.rows] != given[record.pseudonym] for record in records)
    wrong += abs(len(records) - STUDENTS)
    row(f"Killed three times: runs with an answer lost or doubled, of {STUDENTS}", wrong, "0", wrong == 0)
    row("From a kill until the room answers again, at most", duration(max(outages)))


if __name__ == "__main__":
    os.sched_setaffinity(0, OTHER_CORES or [SERVER_CORE])
    random.seed(0)
    for task, tab in [("strategy", None), ("naming", None), ("shadows", None), ("wires", None), ("wires", "Verdicts")]:
        page_bytes = lecture(task, tab)
    kilobytes("The first page", page_bytes, 300)
    killed_three_times()
