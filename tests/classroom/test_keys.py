"""Every route, with no key, a wrong one, another's and a closed room's."""

import logging
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from classroom_driver import Student, request

from workbench.classroom import keys, limits, routes
from workbench.labs.classroom.console import Console

SEATED = {"/screen": {}, "/answer": {}, "/result": {}, "/files": None, "/plotly": None}
EVERY = {"": None, "/": None, "/about": None, "/join": {"pseudonym": "eve"}, **SEATED}
LECTURERS = {"state": {}, "act": {"action": "reveal", "on": True}, "zip": {}, "plotly": {}}


@pytest.fixture
def console(room):
    served = Console(room(), 0)
    yield served
    served.stop()


def test_these_are_all_the_routes():
    assert set(EVERY) == set(routes._ROUTES)


def test_no_route_answers_without_the_rooms_key(room):
    desk = room()
    ann = Student(desk.link, "ann").join()
    server = desk.link.rpartition("/")[0]
    for key in ("", keys.new_room_key(), desk.room.key[:-1], desk.room.lecturer_key, ann.secret):
        for route, message in EVERY.items():
            reply = request(f"{server}/{key}{route}", message, ann.secret)
            assert (reply.status, "ann" in reply.text) == (404, False), (key, route)
    assert len(desk.room.entries()) == 1


def test_a_key_is_taken_as_people_type_it(room):
    desk = room()
    server, _, key = desk.link.rpartition("/")
    reply = request(f"{server}/{key.upper().replace('-', '')}")
    assert (reply.status, reply.headers["Location"]) == (302, f"{key}/")


def test_a_seats_routes_need_its_secret(room):
    desk = room()
    ann = Student(desk.link, "ann").join()
    for secret in (None, keys.new_secret(), desk.room.key, desk.room.lecturer_key, keys.digest(ann.secret)):
        for route, message in SEATED.items():
            assert request(desk.link + route, message and ann.message(), secret).status == 403, route


def test_another_students_secret_reaches_only_her_own_run(room):
    desk = room()
    ann = Student(desk.link, "ann").join().finish()
    bob = Student(desk.link, "bob").join().answer(1)
    eve = Student(desk.link, "eve").join()
    desk.reveal(True)
    asked = bob.message() | {"run": ann.view["run"], "pseudonym": "ann"}
    for route in ("join", "screen", "answer", "result", "files"):
        reply = eve.ask(route, None if route == "files" else asked)
        assert reply.status == 200
        assert not [each for each in ("ann", "bob", ann.view["run"], bob.view["run"]) if each in str(reply.json)]
    assert [entry.done for entry in desk.room.entries()] == [4, 1, 0]


def test_closing_ends_all_three_keys(room, console):
    desk = console.desk
    ann = Student(desk.link, "ann").join()
    lecturer_key = desk.room.lecturer_key
    desk.close_room()
    for route, message in EVERY.items():
        assert request(ann.link + route, message, ann.secret).status == 410, route
    desk.open()
    server = desk.link.rpartition("/")[0]
    for route, message in EVERY.items():
        assert request(f"{server}/{ann.link.rpartition('/')[2]}{route}", message, ann.secret).status == 404
    for route, message in SEATED.items():
        assert request(desk.link + route, message, ann.secret).status == 403
    for route, message in LECTURERS.items():
        assert request(console.link.partition("#")[0] + route, message, lecturer_key).status == 404


def test_the_lecturers_routes_need_her_key_and_are_not_on_the_students_port(console):
    desk = console.desk
    ann = Student(desk.link, "ann").join()
    page, key = console.link.split("#")
    for route, message in LECTURERS.items():
        for wrong in (None, keys.new_secret(), desk.room.key, ann.secret):
            assert request(page + route, message, wrong).status == 404
        for base in (desk.link, desk.link.rpartition("/")[0]):
            assert request(f"{base}/{route}", message, key).status in (403, 404)
    assert not desk.room.revealed
    assert desk.room.key not in request(page).text
    assert [request(page + route, message, key).status for route, message in LECTURERS.items()] == [200] * 4


@pytest.mark.parametrize("path", ["/../", "/%2e%2e/", "/files/a.csv", "/static/x", "/api/kernels"])
def test_nothing_else_is_served(room, path):
    assert request(room().link + path).status == 404


def test_wrong_guesses_wait_and_hold_nobody_else_up(room, monkeypatch):
    monkeypatch.setattr(limits, "GUESS_SECONDS", 2)
    monkeypatch.setattr(limits, "MOST_GUESSES_HELD", 3)
    desk = room()
    with ThreadPoolExecutor(4) as pool:
        guesses = [pool.submit(request, desk.link + "x/") for _ in range(4)]
        while not any(each.done() for each in guesses):
            time.sleep(0.01)
        assert request(desk.link + "/about").status == 200
        assert [each.result().status for each in guesses if each.done()] == [429]
    assert sorted(each.result().status for each in guesses) == [404, 404, 404, 429]


def test_no_address_device_or_secret_is_stored_or_logged(room, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    desk = room()
    ann = Student(desk.link, "ann").join()
    headers = {"User-Agent": "Phone9", "X-Forwarded-For": "192.0.2.7"}
    for link in (desk.link, desk.link + "x"):
        request(f"{link}/answer", ann.message(), ann.secret, headers)
    ann.finish()
    kept = "".join(path.read_text() for path in tmp_path.iterdir())
    assert not [each for each in ("Phone9", "192.0.2.7", ann.secret) if each in kept + caplog.text]
    assert "127.0.0.1" not in caplog.text
    assert next(tmp_path.glob(".room-*.json")).stat().st_mode & 0o077 == 0
