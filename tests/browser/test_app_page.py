import time
import urllib.parse
import urllib.request

import numpy as np
import trimesh
from jupyter_driver import kernel_processes
from PIL import Image
from playwright.sync_api import expect
from run_tools import simulated_run

PAGES = {
    "Sweeps": ".wb-plot .main-svg",
    "View complexity": ".wb-gallery canvas",
    "Shadows": ".wb-movie canvas[data-frame]",
    "Test: wires": ".wb-screen form",
    "Strategy": ".wb-plot .main-svg",
    "Images": ".wb-gallery canvas",
    "Test: strategy": ".wb-screen form",
    "Classroom": "form.wb-door",
    "Class results": ".wb-upload button",
}


def test_the_app_needs_its_token_shows_no_code_and_stays_off_the_internet(app, app_server):
    with urllib.request.urlopen(app_server[0].split("?")[0]) as response:
        assert "/login" in response.url
    user, hosts = app(), set()
    user.page.on("request", lambda request: hosts.add(urllib.parse.urlsplit(request.url).hostname))
    user.reload()
    before = user.lab.locator(".wb-score").first.inner_text()
    user.lab.locator(".wb-grip-surface").press("ArrowUp")
    expect(user.lab.locator(".wb-score").first).not_to_have_text(before)
    for title, drawn in PAGES.items():
        user.go_to(title)
        expect(user.lab.locator(drawn).first).to_be_visible()
    assert "import" not in user.page.locator("body").inner_text()
    assert hosts - {None} == {"127.0.0.1"}


def test_a_reload_and_leaving_free_the_kernel(app, app_server):
    def wait_for_kernels(count):
        for _ in range(100):
            if len(kernel_processes(app_server[2]) - others) == count:
                return True
            time.sleep(0.1)
        return False

    others = kernel_processes(app_server[2])
    user = app("test-shadows")
    user.reload()
    user.reload()
    assert wait_for_kernels(1)
    user.leave()
    assert wait_for_kernels(0)


def test_what_she_brought_survives_other_pages_and_a_reload(app, tmp_path):
    meshes = [tmp_path / "ball.stl", tmp_path / "box.stl"]
    trimesh.creation.icosphere(5).export(meshes[0])
    trimesh.creation.box().export(meshes[1])
    user = app()
    user.type("Prior width", "2,54")
    user.press("+ Compare")
    user.go_to("View complexity")
    user.lab.get_by_role("combobox").filter(has_text="Up to").select_option(index=0)
    user.choose_tab("Objects")
    user.lab.locator("input[type=file]").set_input_files(meshes)
    expect(user.lab.get_by_label("box.stl")).to_be_checked(timeout=30_000)
    user.go_to("Class results")
    user.lab.locator("input[type=file]").set_input_files([simulated_run(tmp_path, name, 0) for name in "abc"])
    user.lab.get_by_label("b", exact=True).click()

    for step in (lambda: user.go_to("Class results"), user.reload, user.reload):
        step()
        expect(user.lab).to_contain_text("2 of 3 runs are pooled")
        user.go_to("View complexity")
        expect(user.lab.get_by_label("box.stl")).to_be_checked()
        expect(user.lab.locator(".wb-sheet canvas")).to_have_count(14)
        user.go_to("Observer")
        expect(user.lab.locator(".wb-score")).to_have_count(4)
        user.lab.locator(".wb-contestant").first.click()
        expect(user.lab.get_by_role("textbox", name="Prior width")).to_have_value("2.54")
        user.page.go_back()
        expect(user.lab).to_contain_text("Complexity lab")
        user.go_to("Class results")
    expect(app("class-results", beside=user).lab).to_contain_text("No runs yet")


def test_it_follows_the_systems_dark_setting(app, tmp_path):
    def lightness():
        user.page.screenshot(path=tmp_path / "page.png")
        return np.median(Image.open(tmp_path / "page.png").convert("L").crop((900, 0, 1366, 768)))

    user = app(color_scheme="dark")
    assert lightness() < 40
    user.page.emulate_media(color_scheme="light")
    user.settle()
    assert lightness() > 240
