"""A live class with no notebook."""

import runpy
import signal
import time
from contextlib import ExitStack
from pathlib import Path

from workbench.classroom.hosting import FAREWELL_SECONDS
from workbench.classroom.reaches import THIS_COMPUTER, as_asked
from workbench.experiments.procedure import procedures
from workbench.images.files import folder_images
from workbench.images.task import ImageTask
from workbench.labs.classroom.console import Console
from workbench.labs.classroom.desk import Desk
from workbench.simulation.protocols import Task


def run(
    class_code: str,
    *,
    task: str,
    kind: str,
    trials: int | None,
    folder: Path | None,
    ip: str | None,
    port: int | None,
    address: str | None,
    lecturer_port: int | None,
    rehearse: bool,
) -> None:
    """Serve until she closes the room or stops this. Only closing ends the link."""
    asked = as_asked(ip, address)
    desk = Desk(class_code, _task(task), kind, trials, folder and folder.resolve(), asked, port)
    goes_on = desk.was_left_open and not rehearse
    keeps_its_reach = goes_on and not desk.reach.is_relayed
    reach = asked or (desk.reach if keeps_its_reach else THIS_COMPUTER)
    desk.reach_by(reach)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        stack.callback(desk.leave)
        if rehearse:
            desk.rehearse()
            desk.reach_by(reach)
        else:
            desk.open()
        console = Console(desk, lecturer_port)
        stack.callback(console.stop)
        print(_opening(desk, console.link, goes_on), flush=True)
        try:
            while not console.closed.wait(1):  # On Windows, Ctrl-C cannot end a wait that has no limit.
                pass
        except KeyboardInterrupt:
            print("\nStopped." if rehearse else "\nStopped. Run this again, and the class goes on with the same link.")
            return
        print("The room is closed." if rehearse else f"The room is closed. Its files are in {desk.room.shelf.folder}")
        time.sleep(FAREWELL_SECONDS)


def _opening(desk: Desk, lecturers_link: str, goes_on: bool) -> str:
    procedure = desk.room.sitting.procedure
    lines = [
        f"Students: {desk.link}",
        f"Lecturer: {lecturers_link}",
        "",
        f"The room {'goes on with' if goes_on else 'is on'} the {procedure.name} test, of {procedure.trials} trials.",
        desk.reach.exposes,
    ]
    if goes_on:
        lines.append("It was left open, so --task and --trials do not move it. Use “Change test…” on your page.")
    if desk.reach == THIS_COMPUTER:
        lines.append("To let the room's network in, choose it on your page, or run this with --ip=lan.")
    lines.append("This is a rehearsal: nothing is kept." if desk.is_rehearsal else f"Files: {desk.room.shelf.folder}")
    return "\n".join(lines)


def _task(given: str) -> str | Task:
    path = Path(given)
    if given.lower() in procedures() and not procedures()[given.lower()].needs_task:
        return given.lower()
    if path.is_dir():
        return ImageTask(folder_images(path, "auto", "linear", None)[0])
    if path.suffix.lower() == ".py":
        return _task_in(path)
    names = ", ".join(name for name, kind in procedures().items() if not kind.needs_task)
    raise ValueError(f"--task must be {names}, a folder of images or a Python file, not {given!r}.")


def _task_in(script: Path) -> str | Task:
    """The experiment that a file defines, or else its ``task``."""
    before = set(procedures())
    names = runpy.run_path(str(script))
    for name in procedures().keys() - before:
        return name
    if "task" not in names:
        raise ValueError(f"{script} must define a Procedure, or set `task` to a WireTask or an ImageTask.")
    return names["task"]
