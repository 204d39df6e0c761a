"""The app in a browser, used only through what is on its page."""

from pathlib import Path

from playwright.sync_api import expect

LEGIBILITY = Path(__file__).with_name("legibility.js").read_text(encoding="utf-8")
AT_REST = """() => ![...document.querySelectorAll('.wb-stale, .wb-plot:empty, .wb-waiting, .wb-progress')]
    .some((el) => el.checkVisibility())"""


class AppPage:
    def __init__(self, context, address, page=""):
        self.page = context.new_page()
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(f"{address}#{page}")
        self.wait_for_lab()

    @property
    def lab(self):
        return self.page.locator(".wb-lab:not(.wb-menu):visible")

    def wait_for_lab(self):
        self.lab.locator(".wb-toolbar strong, .wb-screen h2").wait_for(timeout=90_000)
        self.settle()

    def settle(self):
        for _ in range(2):
            self.page.wait_for_timeout(200)
            self.page.wait_for_function(AT_REST, timeout=120_000)

    def reload(self):
        self.page.wait_for_timeout(400)
        self.page.reload()
        self.wait_for_lab()

    def go_to(self, title):
        tab = self.page.locator(".wb-menu").get_by_role("tab", name=title, exact=True)
        tab.click()
        expect(tab).to_have_attribute("aria-selected", "true", timeout=60_000)
        self.wait_for_lab()

    def choose_tab(self, title):
        tab = self.lab.get_by_role("tab", name=title, exact=True)
        tab.click()
        expect(tab).to_have_attribute("aria-selected", "true", timeout=30_000)
        self.settle()

    def press(self, button):
        self.lab.get_by_role("button", name=button, exact=True).click()
        self.settle()

    def type(self, label, text):
        self.lab.get_by_role("textbox", name=label).fill(text)
        self.page.keyboard.press("Enter")
        self.settle()

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})
        self.settle()

    def faults(self):
        return self.lab.evaluate(LEGIBILITY)

    def leave(self):
        self.page.goto("about:blank")
        self.page.close()
