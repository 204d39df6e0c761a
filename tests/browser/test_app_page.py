import re
import subprocess
import sys
import urllib.request

from jupyter_driver import free_port, private_jupyter_environment, wait_for_server
from playwright.sync_api import expect

PAGES = {
    "Sweeps": ".wb-plot .main-svg",
    "View complexity": ".wb-gallery canvas",
    "Shadows": ".wb-movie canvas[data-frame]",
    "Test: wires": ".wb-screen form",
    "Class results": ".wb-upload button",
}


def test_the_app_needs_its_token_shows_no_code_and_stays_off_the_internet(server, tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "workbench", "app", "--no-browser", f"--port={port}"]
    with (tmp_path / "log").open("w") as log:
        app = subprocess.Popen(command, cwd=tmp_path, env=private_jupyter_environment(tmp_path), stderr=log)
    try:
        url = f"http://127.0.0.1:{port}"
        wait_for_server(app, f"{url}/login")
        with urllib.request.urlopen(url) as response:
            assert "/login" in response.url
        page, asked = server.browser.new_page(viewport={"width": 1366, "height": 768}), []
        page.route(
            lambda address: not address.startswith(url), lambda route: (asked.append(route.request.url), route.abort())
        )
        page.goto(f"{url}/?token={re.search(r'token=([0-9a-f]+)', (tmp_path / 'log').read_text())[1]}")
        expect(page.locator(".wb-score").first).to_be_visible(timeout=90_000)
        before = page.locator(".wb-score").first.inner_text()
        page.locator(".wb-grip-surface").press("ArrowUp")
        expect(page.locator(".wb-score").first).not_to_have_text(before)
        for title, drawn in PAGES.items():
            page.locator(".wb-menu").get_by_role("tab", name=title, exact=True).click()
            expect(page.locator(drawn).first).to_be_visible(timeout=60_000)
        assert "import" not in page.locator("body").inner_text()
        assert asked == []
        page.close()
    finally:
        app.terminate()
        app.wait(30)
