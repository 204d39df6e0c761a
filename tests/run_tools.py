"""Runs of the experiments, answered by rule."""

import workbench as wb
from workbench.experiments.runs import Run


def simulated_run(folder, pseudonym, seed, observer=None, class_code="test", task="wires", **options):
    """A whole run of a task on wires, in its file."""
    run = Run.begin(task, pseudonym, class_code, None, seed=seed, source="simulated", **options)
    run.simulate(observer or wb.SimulatedPerson())
    (folder / run.file_name).write_text(run.text, encoding="utf-8")
    return folder / run.file_name


def answer(run, trials, choose=lambda run: run.screen().choices[0].value):
    """Page on, and answer this many trials."""
    goal = len(run.rows) + trials
    while len(run.rows) < goal and not run.finished:
        run.respond(choose(run) if run.open_row else "continue", 500.0, 1000.0)
    return run
