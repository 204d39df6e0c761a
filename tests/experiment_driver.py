"""Taking a test in the browser."""

from playwright.sync_api import expect


def start(nb, pseudonym):
    nb.lab.get_by_label("Pseudonym").fill(pseudonym)
    nb.lab.get_by_label("Class code").fill("test")
    nb.page.keyboard.press("Enter")
    expect(nb.lab.locator(".wb-screen")).to_have_attribute("data-state", "page")


def play(nb, trials, choose):
    """Press space through pages and pauses, and answer this many trials. It stops on the last key."""
    screen = nb.lab.locator(".wb-screen")
    while trials:
        nb.page.wait_for_function(
            "['page', 'trial', 'paused'].includes(document.querySelector('.wb-screen').dataset.state)"
        )
        state = screen.get_attribute("data-state")
        trials -= state == "trial"
        nb.page.keyboard.press(choose() if state == "trial" else "Space")
        if state == "paused":
            expect(screen).to_have_attribute("data-state", "trial")
