"""What the lecturer and the students are shown of the class."""

import io
import json
import threading
import time
import zipfile

import ipywidgets
import pandas as pd
import plotly.graph_objects as go
import pytest
from classroom_driver import Student, request
from run_tools import simulated_run

import workbench as wb
from workbench.classroom import keys, rehearsal
from workbench.classroom.shelves import InUse
from workbench.labs import ClassResults, Classroom
from workbench.labs.classroom import front
from workbench.labs.classroom.copies import Copier
from workbench.labs.classroom.messages import carry_out, state_of


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    monkeypatch.setattr(front, "_REST_SECONDS", 0)


def simulated(desk, count):
    """Students who have finished, as the experiment's simulated person."""
    students = [Student(desk.link, f"heron{keys.new_secret()[:8]}").join() for _ in range(count)]
    for student in students:
        with desk.room.run_of(desk.room.seat_of(student.secret)) as run:
            respond = run.stand_in()
            while not run.finished:
                run.answer_by(respond)
    return students


def shown(desk):
    state_of(desk)
    assert desk.projection.wait(120)
    return state_of(desk)


@pytest.mark.parametrize(("task", "trials"), [("wires", 60), ("strategy", 20), ("shadows", 4)])
def test_the_result_is_that_of_the_files_and_a_phone_gets_only_the_pooled_part(room, tmp_path, task, trials):
    desk = room(task, trials)
    students = simulated(desk, 6)
    Student(desk.link, "late").join().answer(1)
    carry_out(desk, {"action": "reveal", "on": True})
    carry_out(desk, {"action": "names", "on": True})
    from_files = ClassResults(tmp_path)
    for tab in shown(desk)[0]["tabs"]:
        carry_out(desk, {"action": "tab", "tab": tab})
        from_files.tab = tab
        assert from_files.wait(120)
        state, figure = shown(desk)
        assert state["sentence"].startswith(from_files._footer.sentence)
        assert go.Figure(json.loads(figure)).data
    from_files.close()
    result = students[0].result()
    assert result["class"]["sentence"] == str(wb.read_class(tmp_path).pooled())
    [figure] = result["class"]["figures"]
    assert max(len(trace.x) for trace in go.Figure(json.loads(figure)).data) < 6
    assert "heron" not in json.dumps(result)
    assert set(students[0].result(result["version"])) == {"run", "version"}


def test_hidden_results_and_pseudonyms_do_not_reach_a_browser(room):
    desk = room("strategy", 10)
    [first, *_] = simulated(desk, 2)
    state, figure = shown(desk)
    assert (figure, state["sentence"], first.result()["class"]["figures"]) == ("", "", [])
    desk.reveal(True)
    assert "once 3 runs count" in first.result()["class"]["sentence"]
    simulated(desk, 1)
    assert first.result()["class"]["figures"]
    assert "heron" not in str(shown(desk))
    assert "Student 3" in shown(desk)[1]
    carry_out(desk, {"action": "names", "on": True})
    assert first.pseudonym in shown(desk)[1]
    carry_out(desk, {"action": "names", "on": False})
    assert "heron" not in str(state_of(desk))
    desk.reveal(False)
    assert (state_of(desk)[1], first.result()["class"]["figures"]) == ("", [])


def test_a_guesser_is_left_out_until_she_is_counted_and_a_removal_shows(room, tmp_path):
    class Contrary:
        def score(self, task, images):
            return -wb.Ideal3D2D().score(task, images)

    for seed in range(3):
        simulated_run(tmp_path, f"s{seed}", seed, trials=60)
    simulated_run(tmp_path, "guesser", 3, Contrary(), trials=60)
    desk = room("wires", 60)
    desk.reveal(True)
    state, _ = shown(desk)
    assert (state["sentence"][:11], state["sentence"][-25:]) == ("3 simulated", "Left out: 1 chance-level.")
    [run] = [each["run"] for each in state["students"] if each["flag"]]
    carry_out(desk, {"action": "count", "run": run, "on": True})
    assert shown(desk)[0]["sentence"].startswith("4 simulated")
    desk.leave()
    desk = room("wires", 60)
    assert desk.table()["included"].all()
    carry_out(desk, {"action": "remove", "run": run})
    assert shown(desk)[0]["sentence"].startswith("3 simulated")


def test_the_zip_has_every_experiment_and_what_was_removed(room, tmp_path):
    desk = room()
    ann, eve = (Student(desk.link, name).join().finish() for name in ("=ann", "eve"))
    desk.room.remove(eve.view["run"])
    desk.move("wires", 4)
    ann.view = ann.ask("screen", {}).json
    ann.answer(2)
    name, content = desk.zipped()
    archive = zipfile.ZipFile(io.BytesIO(content))
    assert name == "class-test.zip"
    assert sorted(each.partition("/")[0] for each in archive.namelist()) == [
        "removed",
        "results.csv",
        "trial-files",
        "trial-files",
    ]
    for path in tmp_path.glob("*.csv"):
        assert archive.read(f"trial-files/{path.name}") == path.read_bytes()
    results = pd.read_csv(archive.open("results.csv"))
    assert (set(results["task"]), set(results["pseudonym"])) == ({"shadows", "wires"}, {"'=ann"})


def test_the_zip_has_the_trials_even_if_their_files_have_gone(room, tmp_path):
    desk = room()
    Student(desk.link, "ann").join().finish()
    [path] = tmp_path.glob("*.csv")
    expected = wb.read_class(tmp_path).table()
    path.unlink()
    zipfile.ZipFile(io.BytesIO(desk.zipped()[1])).extractall(tmp_path)
    pd.testing.assert_frame_equal(wb.read_class(tmp_path / "trial-files").table(), expected)


def test_a_rehearsal_is_simulated_on_no_network_and_leaves_nothing(room, tmp_path, monkeypatch):
    monkeypatch.setattr(rehearsal, "JOINING_SECONDS", 0.1)
    monkeypatch.setattr(rehearsal, "RUN_SECONDS", (0.1, 0.2))
    desk = room(reach=None, is_open=False)
    chosen = desk.reach
    desk.rehearse()
    folder = desk.room.shelf.folder
    assert desk.link.startswith("http://127.0.0.1:")
    while len(desk.tally.basis().finished) < 30:
        assert not desk.room.trouble
        time.sleep(0.05)
    desk.reveal(True)
    assert shown(desk)[0]["sentence"].startswith("30 simulated students")
    assert desk.zipped()[0] == "class-test-simulated.zip"
    desk.close_room()
    assert (folder.exists(), list(tmp_path.iterdir()), desk.reach, desk.room.entries()) == (False, [], chosen, [])


def test_verdicts_are_fitted_before_they_are_revealed(room, tmp_path):
    simulated_run(tmp_path, "early", 0, trials=60)
    desk = room("wires", 60)
    state, figure = state_of(desk)
    assert desk.projection._fitter.wait(120)
    [outcome] = desk.tally.count(desk.tally.basis()).outcomes
    assert outcome.is_fitted
    assert (state["sentence"], figure) == ("", "")


def test_two_servers_cannot_have_one_room(room):
    first = room()
    second = room(is_open=False)
    for act in (second.open, second.close_room):
        with pytest.raises(InUse, match="another notebook"):
            act()
    assert request(first.link + "/about").status == 200
    first.close_room()
    carry_out(second, {"action": "resume"})
    assert second.link is None


def test_a_browsers_copy_follows_the_files_and_brings_them_back(room, tmp_path):
    desk, held = room(), {}
    copier = Copier(desk.room, {})
    ann, eve = (Student(desk.link, name).join() for name in ("ann", "eve"))
    for student in (ann, eve, ann, ann, eve):
        student.answer(1)
        for name, offset, content in copier.pieces():
            assert offset == len(held.get(name, b""))
            held[name] = held.get(name, b"") + content
        assert held == {path.name: path.read_bytes() for path in tmp_path.glob("*.csv")}
    anns, eves = sorted(held)
    desk.room.remove(eve.view["run"])
    desk.close_room()
    (tmp_path / anns).unlink()
    desk = room(is_open=False)
    assert Copier(desk.room, {name: len(content) for name, content in held.items()}).absent() == ([eves], [anns])
    for name in (anns, anns, eves):
        desk.room.take_in(name, held[name])
    assert [(path.name, path.read_bytes()) for path in tmp_path.glob("*.csv")] == [(anns, held[anns])]


def test_the_lab_listens_only_while_its_room_is_open_and_frees_everything(tmp_path):
    widgets, threads = set(ipywidgets.widgets.widget._instances), set(threading.enumerate())
    lab = Classroom("test", "shadows", trials=4, folder=tmp_path / "class", ip="127.0.0.1", port=0)
    assert (lab.link, lab.folder.exists()) == (None, False)
    with pytest.raises(ValueError, match="No trial"):
        lab.numbers()
    lab.open_room()
    link = lab.link
    lab.move(wb.ImageTask(wb.letters("XO")), 4)
    Student(link, "ann").join().finish()
    lab.reveal()
    assert lab.wait(60)
    assert lab._screen.state["offers"][0]["label"].startswith("Your task")
    assert set(lab.numbers()["task"]) == {"images"}
    lab.close()
    with pytest.raises(ConnectionRefusedError):
        request(link)
    assert set(ipywidgets.widgets.widget._instances) == widgets
    for thread in set(threading.enumerate()) - threads:
        thread.join(10)
        assert not thread.is_alive(), thread.name


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"action": "move", "choice": "wires", "trials": "many"}, "whole number"),
        ({"action": "move", "choice": "wires", "trials": "2"}, "Trials"),
        ({"action": "move", "choice": "strategy", "trials": "5"}, "10"),
        ({"action": "move", "choice": "images", "trials": "50"}, "experiment"),
        ({"action": "choose", "class_code": "other", "choice": "wires", "trials": "50"}, "Close it first"),
        ({"action": "reach", "reach": "everywhere"}, "reach"),
        ({"action": "rehearse"}, "Close it first"),
        ({}, "not something"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(room, message, cause):
    desk = room()
    before = state_of(desk)
    with pytest.raises(ValueError, match=cause):
        carry_out(desk, message)
    assert state_of(desk) == before


def test_a_lab_with_no_class_code_finds_the_room_that_was_left_open(room, tmp_path):
    room(code="Mine").leave()
    lab = Classroom(folder=tmp_path)
    assert [lab._screen.state[name] for name in ("class_code", "choice", "was_left_open")] == ["Mine", "shadows", True]
    lab.close()
