"""What a phone is told, and what becomes of its answers."""

import errno
import os
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from classroom_driver import Student, request
from jupyter_driver import free_port

import workbench as wb
from workbench.classroom import room as rooms
from workbench.classroom.limits import BURST, MAX_MESSAGE_BYTES
from workbench.experiments.runs import Run
from workbench.experiments.views import view_of

TASKS = {"wires": 4, "strategy": 10, "naming": 4, "shadows": 4, "letters": 4}


def saved(folder):
    """The number of each answer in each file, by pseudonym."""
    records = [each.record for each in wb.read_class(folder).outcomes]
    assert len(records) == len(list(folder.glob("*.csv")))
    return {record.pseudonym: [row["rt_ms"] for row in record.rows] for record in records}


@pytest.mark.parametrize("name", TASKS)
def test_a_phone_gets_the_notebooks_screens_and_no_answer(room, tmp_path, name):
    task = wb.ImageTask(wb.letters("XOT")) if name == "letters" else name
    desk = room(task, TASKS[name])
    ann = Student(desk.link, "ann").join()
    [identity] = desk.room.seat_of(ann.secret).runs.values()
    twin = Run.planned(task, identity, tmp_path / "twin", "irregular")
    while not twin.finished:
        if len(twin.rows) == 1:
            assert ann.insist("files").json == {"files": []}
        twin.respond(ann.message()["response"])
        reply = ann.step()
        assert len(reply.content) < 30_000
        assert str(identity["seed"]) not in str(reply.json)
        if not twin.finished:
            fields, pixels = view_of(twin, "")
            assert set(reply.json) == {*fields, "step", "student"}
            assert reply.content.partition(b"\n")[2] == pixels
        if ann.view["kind"] == "trial":
            assert not any(ann.view["captions"])
    [file] = ann.insist("files").json["files"]
    assert file["text"] == (tmp_path / file["name"]).read_text(encoding="utf-8-sig")
    assert "could not" not in ann.result()["own"]["sentence"]


def test_the_first_page_is_small_and_asks_for_nothing_else(room):
    reply = request(room().link + "/")
    assert len(reply.text.encode()) < 300_000
    assert "connect-src 'self'" in reply.headers["Content-Security-Policy"]
    assert "Set-Cookie" not in reply.headers


def test_an_answer_is_in_its_file_when_it_is_acknowledged(room, tmp_path):
    ann = Student(room().link, "ann").join()
    for count in range(1, 5):
        ann.answer(1)
        assert saved(tmp_path) == {"ann": list(range(1, count + 1))}


@pytest.mark.parametrize("seed", range(3))
def test_repeats_late_requests_and_restarts_count_each_answer_once(room, tmp_path, seed):
    rng, port = random.Random(seed), free_port()
    desk = room("wires", 6, port=port)
    ann, sent = Student(desk.link, "ann").join(), []
    while ann.view["kind"] != "end":
        sent.append(ann.message())
        if rng.random() < 0.3:
            with ThreadPoolExecutor(3) as pool:
                list(pool.map(lambda message: ann.insist("answer", message), [sent[-1]] * 3))
        ann.step()
        if rng.random() < 0.15:
            desk.leave()
            desk = room("shadows", port=port)
            assert desk.link == ann.link
        late = rng.choice(sent) | {"rt_ms": 999}
        if rng.random() < 0.3:
            ann.insist("answer", late)
        back = ann.insist("screen", {"step": ann.view["step"]}).json
        # A restart passes over a practice trial's feedback.
        assert back["step"][:2] == ann.view["step"][:2]
        assert back == ann.view or ann.view["kind"] == "page"
        ann.view = back
    assert saved(tmp_path) == {"ann": [each["rt_ms"] for each in ann.given]}


def test_a_row_cut_short_by_a_power_cut_is_asked_again(room, tmp_path):
    desk = room(port=(port := free_port()))
    ann = Student(desk.link, "ann").join().answer(2)
    desk.leave()
    with next(tmp_path.glob("*.csv")).open("a") as file:
        file.write("shadows,r12")
    room(port=port)
    ann.finish()
    assert saved(tmp_path) == {"ann": [1, 2, 3, 4]}


def test_an_answer_that_cannot_be_saved_is_not_acknowledged(room, tmp_path, monkeypatch):
    def full(_file):
        raise OSError(errno.ENOSPC, "No space left on device")

    desk = room()
    ann = Student(desk.link, "ann").join().answer(1)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert [ann.ask("answer", ann.message()).status for _ in range(2)] == [503, 503]
        assert "No space left" in desk.room.trouble
    ann.finish()
    assert (saved(tmp_path), desk.room.trouble) == ({"ann": [1, 2, 3, 4]}, "")


def test_a_moved_room_takes_everyone_along_and_can_come_back(room, tmp_path):
    desk = room()
    ann = Student(desk.link, "ann").join().answer(2)
    bob = Student(desk.link, "bob").join().finish()
    left_at = ann.view
    desk.reveal(True)
    desk.move("wires", 4)
    assert not desk.room.revealed
    assert ann.step().json["heading"] == "Learn a wire, then find it"
    assert bob.result() == {"run": None}
    desk.move("shadows", 4)
    assert ann.ask("screen", {}).json == left_at


def test_a_removed_run_is_set_aside_and_its_seat_is_free(room, tmp_path):
    desk = room()
    eve = Student(desk.link, "eve").join().answer(2)
    Student(desk.link, "ann").join().finish()
    desk.room.remove(eve.view["run"])
    assert eve.ask("answer", eve.message()).status == 403
    assert (list(saved(tmp_path)), saved(tmp_path / "removed")) == (["ann"], {"eve": [1, 2]})
    assert Student(desk.link, "eve").join().view["progress"] == [0, 4]


def test_joining_twice_gives_one_seat_and_a_pseudonym_is_one_persons(room):
    desk = room()
    ann = Student(desk.link, "ann")
    assert ann.join().view == ann.join().view
    refusal = Student(desk.link, "").ask("join", {"pseudonym": " ANN "})
    assert (refusal.status, len(desk.room.entries())) == (409, 1)
    assert "Choose another" in refusal.text


@pytest.mark.parametrize("pseudonym", ["=1+1", "007", "NA", '<b>"a", b', "../../x", "李 🦉", "True"])
def test_a_pseudonym_stays_text_over_a_restart(room, tmp_path, pseudonym):
    desk = room(port=(port := free_port()))
    student = Student(desk.link, pseudonym).join().answer(2)
    desk.leave()
    desk = room(port=port)
    assert (student.finish().view["pseudonym"], student.view["student"]) == (pseudonym, 1)
    assert saved(tmp_path) == {pseudonym: [1, 2, 3, 4]}


def test_bad_messages_are_refused_and_change_nothing(room, tmp_path):
    desk = room()
    ann = Student(desk.link, "ann").join().answer(1)
    changes = [{"response": "maybe"}, {"response": ["yes"]}, {"rt_ms": -1}, {"rt_ms": float("nan")}, {"rt_ms": "1"}]
    changes += [{"onset_ms": 10**400}, {"step": None}, {"step": [1, 2]}, {"step": ["r", 0.5, 0]}]
    for message in [b"", b"[]", b"\xff", b"[" * 2000, *(ann.message() | each for each in changes)]:
        assert ann.ask("answer", message).status == 400, message
    for pseudonym in ("", "x" * 41, 5, None, "a\x00", "\ud800"):
        assert Student(desk.link, "").ask("join", {"pseudonym": pseudonym}).status == 400
    assert (saved(tmp_path), desk.room.trouble) == ({"ann": [1]}, "")


def test_a_long_message_is_refused_unread(room):
    ann = Student(room().link, "ann").join()
    reply = request(f"{ann.link}/answer", b"", ann.secret, {"Content-Length": str(MAX_MESSAGE_BYTES + 1)})
    assert (reply.status, str(MAX_MESSAGE_BYTES) in reply.text) == (413, True)


def test_a_full_room_says_so(room, monkeypatch):
    monkeypatch.setattr(rooms, "MAX_STUDENTS", 2)
    desk = room()
    replies = [Student(desk.link, "").ask("join", {"pseudonym": name}) for name in "abc"]
    assert [reply.status for reply in replies] == [200, 200, 409]
    assert "full" in replies[-1].text


def test_one_students_flood_is_refused_and_her_neighbour_at_that_address_is_not(room):
    desk = room()
    eve, ann = (Student(desk.link, name).join() for name in ("eve", "ann"))
    assert any(eve.ask("screen", {}).status == 429 for _ in range(20 * BURST))
    assert ann.ask("screen", {}).status == 200


def test_removing_one_run_leaves_her_others(room):
    desk = room()
    bob = Student(desk.link, "bob").join().answer(2)
    left_at = bob.view
    desk.move("wires", 4)
    bob.step()
    desk.room.remove(bob.answer(1).view["run"])
    assert bob.step().json["step"][1] == 0
    desk.move("shadows", 4)
    assert (bob.ask("screen", {}).json, len(desk.room.entries())) == (left_at, 1)
    assert {each.choice: each.trials for each in desk.menu.offers()}["wires"] == 4


def test_a_room_that_is_opened_again_keeps_its_numbers_and_its_pseudonyms(room):
    desk = room()
    for name in "cab":
        Student(desk.link, name).join().finish()
    desk.close_room()
    desk.open()
    assert [(entry.number, entry.pseudonym) for entry in desk.room.entries()] == [(1, "c"), (2, "a"), (3, "b")]
    assert Student(desk.link, "").ask("join", {"pseudonym": "a"}).status == 409


def test_the_lecturer_sees_a_student_study(room):
    desk = room("wires")
    ann, shares = Student(desk.link, "ann").join(), []
    while not ann.view["progress"][0]:
        shares.append(desk.room.entries()[0].prepared)
        ann.step()
    assert (shares[0], shares[-1], shares) == (0, 1, sorted(shares))
    assert 0 < shares[1] < 0.1


def test_a_room_that_version_1_left_open_goes_on(room, tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "data/room-v1", tmp_path, dirs_exist_ok=True)
    desk = room("wires")
    for letter, done in (("a", 2), ("b", 0)):
        student = Student(desk.link, f"simulated {letter}")
        student.secret = letter * 32
        assert student.join().view["progress"] == [done, 4]
        student.finish()
    assert saved(tmp_path) == {"simulated a": [1, 2, 1, 2], "simulated b": [1, 2, 3, 4]}
