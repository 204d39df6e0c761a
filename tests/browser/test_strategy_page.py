from experiment_driver import play, start
from playwright.sync_api import expect


def test_a_run_with_a_reload_ends_in_a_legible_verdict(app):
    user = app("test-strategy", size=(390, 844))
    start(user, "stratégie")
    play(user, 20, lambda: "f")
    user.reload()
    user.press("Continue")
    user.press("Yes, I am stratégie")
    play(user, 40, lambda: "f")
    expect(user.lab.locator(".wb-sentence")).to_contain_text(
        "your 60 choices clearly better than guessing", timeout=60_000
    )
    for size in ((390, 844), (1366, 768), (1920, 1080)):
        user.resize(*size)
        assert user.faults() == []


def test_the_room_guesses(app):
    user = app("strategy")
    user.press("Mystery person")
    expect(user.lab.locator(".wb-sentence")).to_contain_text("Who is she?")
    user.reload()
    expect(user.lab.locator("select:visible", has_text="Nearest view")).to_have_count(0)
    user.press("Reveal her")
    expect(user.lab.locator(".wb-sentence")).to_contain_text("She ")
