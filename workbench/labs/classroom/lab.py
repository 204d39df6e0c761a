"""The live classroom in a notebook."""

import os
import time
from datetime import date
from pathlib import Path

import ipywidgets
import pandas as pd

from workbench.classroom import relays
from workbench.classroom.reaches import as_asked, on_a_hub
from workbench.classroom.shelves import InUse, class_left_open
from workbench.experiments.procedure import class_key
from workbench.labs.classroom.copies import Copier
from workbench.labs.classroom.desk import USUAL_FOLDER, Desk
from workbench.labs.classroom.messages import Message, carry_out, state_of, worded
from workbench.simulation.protocols import Task
from workbench.widgets.desk import DeskScreen, Reply
from workbench.widgets.jobs import Job, Worker
from workbench.widgets.lifetime import close_tree, close_when_cell_reruns

_TICK_SECONDS = 0.3
_NO_GATEWAY = (
    "This hub's server cannot pass students on, since the workbench is not installed where Jupyter itself is. "
    "Have it installed there, and start your server again."
)


class Classroom(ipywidgets.Box):
    """Test a whole room: students scan a code and answer on their phones, and you reveal the result.

    Nothing listens until you open the room. Each answer is written to an ordinary trial file as it is given. After
    a crash or a restart, open the room again: its link is the same, and everyone goes on at her own trial.

    Parameters
    ----------
    class_code
        It gives everyone the same object, and names the folder. By default it is that of a room which was left
        open, or else today's date.
    task, kind, trials
        As in `Experiment`. A room that was left open goes on with the experiment that it was on.
    folder
        Where the trial files go. By default, a folder for this class inside ``trial-files``.
    ip
        The address to listen on. By default you choose on screen.
    port
        By default 8765, or any free one.
    address
        Where students find your own HTTPS proxy, with any path prefix.

    Examples
    --------
    >>> room = Classroom("vision-2027", "strategy")
    >>> room.link is None
    True
    >>> room.close()
    """

    def __init__(
        self,
        class_code: str | None = None,
        task: str | Task = "wires",
        *,
        kind: str = "irregular",
        trials: int | None = None,
        folder: str | os.PathLike[str] | None = None,
        ip: str | None = None,
        port: int | None = None,
        address: str | None = None,
    ) -> None:
        self._closed = True
        path = None if folder is None else Path(folder).expanduser().resolve()
        if class_code is None:
            class_code = class_left_open([path] if path else USUAL_FOLDER.glob("*")) or f"class-{date.today()}"
        reach = as_asked(ip, address)
        self._is_cut_off = on_a_hub() and reach is None and relays.base_path() is None
        self._desk = Desk(class_code, task, kind, trials, path, reach, port)
        self._copier: Copier | None = None
        self._screen = DeskScreen(self._answer, keeps_copy=on_a_hub())
        self._ticker = Worker(self._show_failure)
        super().__init__([self._screen])
        self._closed = False
        self.add_class("wb-lab").add_class("wb-classroom")
        self._follow()
        close_when_cell_reruns(self.close)

    @property
    def link(self) -> str | None:
        """The students' link, while the room is open. On a hub it is only a path until the lab has been shown."""
        return self._desk.link

    @property
    def folder(self) -> Path:
        """Where the trial files are. `ClassResults` and `read_class` take it."""
        return self._desk.room.shelf.folder

    def open_room(self) -> None:
        """Let students in, as the button does."""
        self._do({"action": "open"})

    def close_room(self) -> None:
        """End the link and every student's secret. The trial files stay."""
        self._do({"action": "close"})

    def move(self, task: str | Task, trials: int | None = None) -> None:
        """Put the room on another experiment. A task of your own is added to the menu.

        Parameters
        ----------
        task, trials
            As in `Experiment`.
        """
        with self._desk.lock:
            self._desk.move(task, trials)
        self._follow()

    def reveal(self, revealed: bool = True) -> None:
        """Show the class's result, here and on the phones.

        Parameters
        ----------
        revealed
            False hides it again.
        """
        self._do({"action": "reveal", "on": bool(revealed)})

    def numbers(self) -> pd.DataFrame:
        """The results so far, of every experiment that the class has taken.

        Returns
        -------
        DataFrame
            As in the table of `read_class`.
        """
        if not self._desk.room.register.records():
            raise ValueError("No trial has been answered yet.")
        return self._desk.table()

    def wait(self, timeout: float | None = None) -> bool:
        """Block until the result is drawn.

        Parameters
        ----------
        timeout
            In seconds. By default there is none.

        Returns
        -------
        bool
            Whether that happened in time.
        """
        self._show()
        is_done = self._desk.projection.wait(timeout)
        self._show()
        return is_done

    def close(self) -> None:
        """Free its widgets and stop listening. A room that was open can be opened again, and goes on."""
        if self._closed:
            return
        with self._desk.lock:
            self._closed = True
            self._desk.leave()
        self._ticker.cancel()
        close_tree(self)

    def _answer(self, message: Message, content: bytes) -> Reply:
        try:
            match message:
                case {"action": "zip"}:
                    name, zipped = self._desk.zipped()
                    return Reply({"name": name}, zipped)
                case {"action": "held", "sizes": sizes}:
                    with self._desk.lock:
                        self._copier = Copier(self._desk.room, sizes)
                case {"action": "unheld"}:
                    self._copier = None
                case {"action": "take_in", "name": name}:
                    self._desk.room.take_in(name, content)
                case _:
                    self._do(message)
        except Exception as error:
            return Reply({"refusal": worded(error), "is_in_use": isinstance(error, InUse)})
        finally:
            self._follow()
        return Reply({})

    def _do(self, message: Message) -> None:
        if self._is_cut_off and message["action"] in ("open", "resume", "rehearse"):
            raise ValueError(_NO_GATEWAY)
        carry_out(self._desk, message)
        self._follow()

    def _follow(self) -> None:
        self._show()
        self._ticker.submit("tick", self._ticking())

    def _ticking(self) -> Job:
        """The kernel sends and the browser never asks, since it would seldom do so from behind the slides."""
        while not self._closed and (self._desk.room.is_open or self._desk.projection.is_busy):
            time.sleep(_TICK_SECONDS)
            yield 0
            self._show()
        self._show()

    def _show(self) -> None:
        with self._desk.lock:
            if self._closed:
                return
            state, figure = state_of(self._desk)
            state["class_key"] = class_key(self._desk.room.sitting.class_code)
            if self._copier and self._copier.room is self._desk.room and not self._desk.is_rehearsal:
                removed, state["lost"] = self._copier.absent()
                self._screen.copy(str(state["class_key"]), self._copier.pieces(), removed)
            self._screen.show(state, figure)

    def _show_failure(self, error: BaseException) -> None:
        self._screen.say(f"This screen has stopped following the room ({error}). Press any button to try again.")
