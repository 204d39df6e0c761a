import os
import shutil

import pytest
from app_driver import AppPage
from playwright.sync_api import expect


def test_the_app_works_in_firefox(server, app_server):
    path = shutil.which("firefox") or shutil.which("firefox-esr")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Firefox on PATH")
    browser = server.playwright.firefox.launch(channel="moz-firefox", executable_path=path)
    user = AppPage(browser.new_context(viewport={"width": 1366, "height": 768}), app_server[0])
    before = user.lab.locator(".wb-score").first.inner_text()
    user.lab.locator(".wb-grip-surface").press("ArrowUp")
    expect(user.lab.locator(".wb-score").first).not_to_have_text(before)
    user.type("Prior width", "2.54")
    expect(user.lab.locator(".wb-sentence")).to_contain_text("0.37\u00a0cm")
    assert user.faults() == []
    user.reload()
    expect(user.lab.get_by_role("textbox", name="Prior width")).to_have_value("2.54")

    user.go_to("Test: shadows")
    user.type("Pseudonym", "fox")
    user.type("Class code", "test")
    for state, key in [("page", "Space"), ("trial", "f")]:
        expect(user.lab.locator(".wb-screen")).to_have_attribute("data-state", state)
        user.page.keyboard.press(key)
    expect(user.lab.locator(".wb-owner")).to_contain_text("1 of 12")
    user.leave()
    browser.close()
