"""A student's phone and the lecturer's screen, used only through what is on their pages."""

import re

from app_driver import LEGIBILITY
from playwright.sync_api import expect

LIVE = "['page', 'trial', 'paused', 'end'].includes(document.querySelector('.wb-screen')?.dataset.state)"


class Phone:
    """A browser of its own, which has no cookie or token."""

    def __init__(self, browser, link):
        self.context = browser.new_context(viewport={"width": 390, "height": 760}, has_touch=True, is_mobile=True)
        self.page = self.context.new_page()
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.screen = self.page.locator(".wb-screen")
        self.page.goto(link)

    def join(self, pseudonym):
        self.page.get_by_label("Pseudonym").fill(pseudonym)
        self.page.keyboard.press("Enter")
        return self

    @property
    def state(self):
        self.page.wait_for_function(f"() => {LIVE}")
        return self.screen.get_attribute("data-state")

    def tap(self, choice=0):
        """Answer whatever is on show, and say what that was."""
        state = self.state
        if state != "end":
            buttons = self.page.locator(".wb-choices button")
            assert not [label for label in buttons.all_inner_texts() if re.search(r"\((space|[FJ])\)", label)]
            buttons.nth(choice % buttons.count()).tap()
        return state

    def answer(self, trials):
        while trials and (state := self.tap(trials)) != "end":
            trials -= state == "trial"

    def faults(self):
        return self.page.locator("main").evaluate(LEGIBILITY)


def all_finish(phones):
    """They take turns, so that one's pause between trials is another's time."""
    turn = 0
    while [phone for place, phone in enumerate(phones) if phone.tap(turn + place) != "end"]:
        turn += 1


class Lectern:
    def __init__(self, page):
        self.page = page
        self.lab = page.locator(".wb-classroom:visible")

    def press(self, button):
        self.lab.get_by_role("button", name=button, exact=True).click()

    @property
    def link(self):
        link = self.lab.get_by_role("link", name="Try it as a student")
        expect(link).to_be_visible()
        return link.get_attribute("href")

    def sees(self, text):
        expect(self.lab).to_contain_text(text, use_inner_text=True)

    def download(self, button):
        with self.page.expect_download() as download:
            self.press(button)
        return download.value.path()

    def faults(self):
        return self.lab.evaluate(LEGIBILITY)
