"""The experiments that a lecturer can choose from."""

from collections.abc import Iterator
from typing import NamedTuple

from workbench import checks
from workbench.classroom.shelves import StoredRoom
from workbench.classroom.sittings import Sitting
from workbench.experiments.procedure import procedure_for, procedures
from workbench.simulation.protocols import Task


class Offer(NamedTuple):
    """One experiment, with the number of trials that it last had here, or else its usual one."""

    choice: str
    label: str
    trials: int


class Menu:
    """Every experiment that has a name, and the tasks that she has brought."""

    def __init__(self, kind: str | None) -> None:
        self._kind = kind
        self._own: dict[str, Task] = {}
        self._trials: dict[str, int] = {}

    def offers(self) -> list[Offer]:
        """Her own come first."""
        return [self._offer(choice, task) for choice, task in self._tasks().items()]

    def choice_of(self, task: str | Task) -> str:
        """What the menu calls a task, which is added if it is new."""
        name = procedure_for(task).name
        if isinstance(task, str):
            return name
        for choice, known in self._own.items():
            if known is task:
                return choice
        choice = f"your task {len(self._own) + 1}" if self._own else "your task"
        self._own[choice] = task
        return choice

    def remember(self, sitting: Sitting) -> None:
        """Offer it again as it is now."""
        self._trials[self.choice_of(sitting.task)] = sitting.procedure.trials

    def task_of(self, choice: object) -> str | Task:
        """The task that a browser has named."""
        tasks = self._tasks()
        return tasks[checks.choice("experiment", choice, tasks)]

    def sitting(self, class_code: str, task: str | Task, trials: int | None) -> Sitting:
        """A class on a task."""
        return Sitting(class_code, task, trials, self._kind)

    def left_on(self, class_code: str, stored: StoredRoom) -> Iterator[Sitting]:
        """The sitting that a room was left on, unless its task is no longer here."""
        for task in self._tasks().values():
            if stored["sitting"].startswith(f"{procedure_for(task).name}-"):
                sitting = self.sitting(class_code, task, stored["trials"])
                if sitting.key == stored["sitting"]:
                    yield sitting

    def _tasks(self) -> dict[str, str | Task]:
        named = {name: name for name, kind in procedures().items() if not kind.needs_task}
        return {**self._own, **named}

    def _offer(self, choice: str, task: str | Task) -> Offer:
        kind = procedure_for(task)
        return Offer(choice, f"{choice.capitalize()}: {kind.title}", self._trials.get(choice, kind.default_trials))
