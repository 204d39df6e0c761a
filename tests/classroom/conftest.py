import pytest

from workbench.classroom import limits
from workbench.classroom.reaches import THIS_COMPUTER
from workbench.labs.classroom.desk import Desk


@pytest.fixture(autouse=True)
def quick_guesses(monkeypatch):
    monkeypatch.setattr(limits, "GUESS_SECONDS", 0.001)


@pytest.fixture
def room(tmp_path):
    """Open a room on 127.0.0.1, and return its desk. Every one has the same folder."""
    desks = []

    def open_room(task="shadows", trials=4, code="test", reach=THIS_COMPUTER, port=0, is_open=True):
        desks.append(Desk(code, task, "irregular", trials, tmp_path, reach, port))
        if is_open:
            desks[-1].open()
        return desks[-1]

    yield open_room
    for desk in desks:
        desk.leave()
        desk.projection.wait(60)
