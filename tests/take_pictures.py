"""Take the README's pictures of the app: ``make pictures``."""

import io
import sys
import tempfile
from pathlib import Path

from app_driver import AppPage
from jupyter_driver import CHROMIUM_FLAGS, find_chromium, workbench_app
from PIL import Image
from playwright.sync_api import expect, sync_playwright


def save(user, path):
    user.page.mouse.move(0, 0)
    user.settle()
    Image.open(io.BytesIO(user.lab.screenshot())).convert("RGB").save(path, optimize=True)


def take(user, folder):
    save(user, folder / "teach.png")
    user.go_to("Images")
    save(user, folder / "analyse.png")
    user.go_to("Classroom")
    user.lab.get_by_label("Experiment").select_option("strategy")
    user.press("Rehearse with simulated students")
    expect(user.lab).to_contain_text("30 finished", timeout=90_000)
    user.press("Reveal results")
    expect(user.lab).to_contain_text("30 simulated students")
    save(user, folder / "test.png")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, workbench_app(Path(home)) as (address, _), sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)
        take(AppPage(browser.new_context(viewport={"width": 1120, "height": 640}), address), Path(sys.argv[1]))
