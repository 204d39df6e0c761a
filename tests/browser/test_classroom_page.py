"""A lecturer and three phones, directly and through a hub."""

import os
import shutil
import zipfile

import pytest
from classroom_driver import Student, request, workbench_class
from classroom_pages import Lectern, Phone, all_finish
from hub_driver import PROXY, jupyter_hub
from jupyter_driver import Notebook, free_port
from playwright.sync_api import expect

import workbench as wb

NAMES = ["<i>owl</i>", "=fox", "李"]


@pytest.fixture
def phones(server):
    opened = []

    def join(link):
        opened.extend(Phone(server.browser, link).join(name) for name in NAMES)
        return opened

    yield join
    for phone in opened:
        phone.context.close()
    assert not [error for phone in opened for error in phone.errors]


def reveal_to(lectern, students):
    all_finish(students)
    lectern.sees("3 joined, 3 finished")
    for phone in students:
        expect(phone.page.locator("main")).to_contain_text("when your lecturer reveals it")
    lectern.lab.get_by_role("button", name="Reveal results").dblclick()
    lectern.sees("3 runs: motion in depth")
    for phone in students:
        expect(phone.page.locator(".wb-plot .gtitle").last).to_contain_text("3 runs")
    assert not [name for name in NAMES if name in lectern.lab.inner_text()]


def test_a_class_with_no_notebook(server, phones, tmp_path):
    arguments = "test", "--task=shadows", "--trials=4", f"--port={free_port()}", f"--folder={tmp_path}"
    with server.browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        lectern = Lectern(context.new_page())
        with workbench_class(tmp_path, *arguments) as served:
            lectern.page.goto(served.lecturers_link)
            owl, fox, li = students = phones(lectern.link)
            assert "#" not in lectern.page.url
            for phone in students:
                phone.answer(1)
            fox.page.reload()
            assert fox.state == "paused"
            li.page.get_by_role("button", name="Not you?").tap()
            li.join(NAMES[2]).page.get_by_role("button", name="Yes, I am").tap()
            assert (li.state, owl.state) == ("paused", "trial")
        owl.answer(1)
        expect(owl.page.get_by_role("alert")).to_contain_text("not answering")
        with workbench_class(tmp_path, *arguments):
            expect(owl.screen).to_contain_text("2 of 4")
            reveal_to(lectern, students)
            assert owl.faults() == []
            for width, height in [(390, 844), (1920, 1080), (1366, 768)]:
                lectern.page.set_viewport_size({"width": width, "height": height})
                lectern.page.wait_for_timeout(400)
                assert lectern.faults() == []
            lectern.press("Show pseudonyms")
            lectern.lab.get_by_role("tab", name="3 joined").click()
            lectern.sees(NAMES[0])
            lectern.press("Close the room…")
            assert len(zipfile.ZipFile(lectern.download("Download all, and close")).namelist()) == 4
            lectern.sees("The room is closed")
            expect(owl.screen).to_contain_text("The room is closed")
    with owl.page.expect_download() as download:
        owl.page.get_by_role("button", name="Download my trials").tap()
    assert download.value.path().read_bytes() == (tmp_path / download.value.suggested_filename).read_bytes()
    assert sorted(len(each.record.rows) for each in wb.read_class(tmp_path).outcomes) == [4, 4, 4]


def test_a_class_through_a_hub(server, phones, tmp_path):
    if not PROXY.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("JupyterHub's proxy needs npm: see the Makefile")
    with jupyter_hub(tmp_path) as (url, token):
        cell = 'from workbench.labs import Classroom\nlab = Classroom("test", "shadows", trials=4)\nlab'
        nb = Notebook(server.browser, tmp_path, url, token, [cell])
        nb.run_all()
        lectern = Lectern(nb.page)
        lectern.lab.get_by_label("Trials").press("Enter", timeout=90_000)
        link = lectern.link
        assert link.startswith(f"{url}/class/")
        students = phones(link)
        students[0].answer(1)
        nb.run_all()
        reveal_to(lectern, students)
        assert lectern.link == link

        eve = Student(link, "eve").join()
        replies = [request(link), request(f"{link}/"), request(f"{link}x/"), eve.ask("about"), eve.ask("files/x")]
        assert [reply.status for reply in replies] == [302, 200, 404, 200, 404]
        assert not [reply for reply in replies if token in reply.text or "Set-Cookie" in reply.headers]
        assert not [cookie for phone in students for cookie in phone.context.cookies()]
        for path in (f"{url}/api/contents", f"{url}/api/kernels", f"{link}/../../api/contents"):
            assert request(path, secret=eve.secret).status in (302, 403, 404)

        lectern.sees("keeps a copy of 3 runs")
        folder = tmp_path / "trial-files/test"
        files = {path.name: path.read_bytes() for path in folder.glob("*.csv")}
        nb.python("lab.close()")
        assert request(f"{link}/").status == 404
        shutil.rmtree(folder)
        nb.run_all()
        lectern.sees("3 runs of this class that the server lacks")
        copy = wb.read_class(shutil.copy(lectern.download("↓ Copy"), tmp_path / "copy.csv"))
        assert sorted(each.record.pseudonym for each in copy.outcomes) == sorted(NAMES)
        lectern.press("Bring them back")
        lectern.sees("3 joined, 3 finished")
        assert {path.name: path.read_bytes() for path in folder.glob("*.csv")} == files
        assert not nb.errors
        nb.close()


def test_the_apps_room_goes_on_after_a_reload(app):
    user = app("classroom")
    lectern = Lectern(user.page)
    assert user.faults() == []
    user.lab.get_by_role("combobox", name="Who can join").select_option("This computer only")
    user.lab.get_by_label("Experiment").select_option("shadows")
    user.type("Class code", "reloaded")
    ann = Student(lectern.link, "ann").join().answer(2)
    user.reload()
    assert lectern.link == ann.link
    ann.finish()
    lectern.sees("1 joined, 1 finished")
    lectern.press("✓ Student 1")
    lectern.press("Remove this run")
    lectern.sees("0 joined")
    lectern.press("Close the room…")
    lectern.press("Close")
    lectern.sees("Nothing listens until")
