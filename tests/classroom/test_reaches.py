"""Where a room listens, and the link that it gives. Nothing here listens beyond 127.0.0.1."""

import socket
from types import SimpleNamespace

import psutil
import pytest
from classroom_driver import Student, request, workbench_class
from jupyter_driver import free_port

import workbench as wb
from workbench.classroom.reaches import THIS_COMPUTER, as_asked, offered
from workbench.commands.cli import main

OWN_TEST = """
import workbench as wb
task = wb.ImageTask(wb.letters("XO"))
"""


@pytest.fixture
def laptop(monkeypatch):
    addresses = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.9", "wlan0": "192.168.1.20"}
    listed = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in addresses.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth0") for name in listed})
    monkeypatch.setattr(socket, "socket", None)


def test_a_laptops_address_comes_from_its_interfaces(laptop):
    assert [each.ip for each in offered(None)] == ["192.168.1.20", "172.17.0.1", "127.0.0.1"]
    for ip in ("lan", "0.0.0.0"):
        reach = as_asked(ip, None)
        assert reach.link(8765, "key") == "http://192.168.1.20:8765/key"
        assert "not encrypted" in reach.exposes


@pytest.mark.parametrize("address", ["example.org", "https://a.example/?token=1", "https://me:pw@a.example/", ""])
def test_an_address_that_would_give_something_away_or_not_work_is_refused(address):
    with pytest.raises(ValueError, match="address must"):
        as_asked(None, address)


def test_a_proxy_may_keep_its_prefix_or_strip_it(room):
    desk = room(reach=as_asked(None, "https://example.org/psy/class"))
    key = desk.room.key
    assert desk.link == f"https://example.org/psy/class/{key}"
    for name, path in {"kept": "/psy/class", "stripped": ""}.items():
        link = f"http://127.0.0.1:{desk.room.port}{path}/{key}"
        assert request(link).headers["Location"] == f"{key}/"
        assert Student(link, name).join().finish().view["progress"] == [4, 4]


def test_a_port_that_is_taken_is_named_and_no_room_is_left_open(room):
    first = room()
    second = room(code="other", port=first.room.port, is_open=False)
    with pytest.raises(ValueError, match=f"Port {first.room.port}"):
        second.open()
    assert (second.link, second.room.shelf.stored()) == (None, None)


def test_a_room_that_was_open_to_this_computer_reopens_to_no_network(room):
    room().leave()
    assert room(reach=None, is_open=False).reach == THIS_COMPUTER


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--task=wirez", "--task must be"), ("--trials=1", "trials"), ("--ip=wifi", "ip must"), ("--port=70000", "port")],
)
def test_the_command_names_a_bad_option(option, cause, tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["class", "test", option, f"--folder={tmp_path}"])
    assert cause in capsys.readouterr().err


@pytest.mark.slow
def test_the_command_goes_on_after_it_is_killed_and_ends_when_the_room_is_closed(tmp_path):
    (tmp_path / "mine.py").write_text(OWN_TEST)
    arguments = "Vision 2027", "--task=mine.py", "--trials=6", f"--port={free_port()}"
    with workbench_class(tmp_path, *arguments) as first:
        listening = psutil.Process(first.process.pid).net_connections()
        assert {each.laddr.ip for each in listening} == {"127.0.0.1"}
        students = [Student(first.link, name).join().answer(10) for name in ("ann", "bob")]
    with workbench_class(tmp_path, *arguments) as second:
        assert second[:2] == first[:2]
        for student in students:
            assert student.ask("screen", {"step": student.view["step"]}).json == student.view
            student.finish()
        assert second.lecturer("act", action="close").status == 200
        assert second.process.wait(30) == 0
    for outcome in wb.read_class(tmp_path / "trial-files/vision2027").outcomes:
        assert [row["rt_ms"] for row in outcome.record.rows] == list(range(1, len(students[0].given) + 1))
