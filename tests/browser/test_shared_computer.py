"""Whose run it is, with several students, tabs and browsers on one server."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import workbench as wb

VERSION_1 = Path(__file__).parents[1] / "data/trials-v1"
NO_DIALOGS = "window.confirm = () => { throw new Error('confirm is blocked') }"
NO_FULL_SCREEN = "delete Element.prototype.requestFullscreen; delete Document.prototype.fullscreenEnabled"


def screen(user):
    return user.lab.locator(".wb-screen")


def at(user, state):
    expect(screen(user)).to_have_attribute("data-state", state, timeout=30_000)


def button(user, name):
    return user.lab.get_by_role("button", name=name, exact=True)


def start(user, pseudonym):
    user.lab.get_by_label("Pseudonym").fill(pseudonym)
    user.lab.get_by_label("Class code").fill("psy 1")
    user.page.keyboard.press("Enter")
    at(user, "page")


def play(user, trials, key="f"):
    while trials:
        expect(user.lab.locator("[data-state=page], [data-state=trial], [data-state=paused]")).to_be_visible()
        is_trial = screen(user).get_attribute("data-state") == "trial"
        user.page.keyboard.press(key if is_trial else "Space")
        trials -= is_trial
    expect(user.lab.locator("[data-state=page], [data-state=trial], [data-state=end]")).to_be_visible()


def resume(user, pseudonym):
    button(user, "Continue").click()
    button(user, f"Yes, I am {pseudonym}").click()
    at(user, "paused")


def downloaded(user):
    with user.page.expect_download() as download:
        button(user, "Download trials").click()
    return download.value.path()


def test_the_next_student_is_asked_and_another_browser_sees_nothing(app, app_server):
    user = app("test-shadows", script=NO_DIALOGS)
    user.lab.get_by_label("Pseudonym").fill("韩梅")
    user.page.keyboard.press("Enter")
    expect(user.lab).to_contain_text("Type your class code")
    start(user, "韩梅")
    play(user, 3)
    saved = downloaded(user)
    user.go_to("Test: naming")
    user.go_to("Test: shadows")
    expect(user.lab.locator("h2")).to_have_text("Paused: 韩梅's run")
    button(user, "Not you?").click()
    expect(user.lab.get_by_label("Pseudonym")).to_have_value("")
    user.reload()
    button(user, "Continue").click()
    button(user, "No").click()
    expect(user.lab).to_contain_text("韩梅: 3 of 12")

    stranger = app("test-shadows")
    expect(stranger.lab).not_to_contain_text("韩梅")
    button(user, "Forget").click()
    button(user, "Yes, delete it").click()
    user.reload()
    expect(user.lab).not_to_contain_text("韩梅")

    stranger.lab.locator("input[type=file]").set_input_files(next(VERSION_1.glob("wires-*")))
    expect(stranger.lab).to_contain_text("is from the wires test")
    stranger.lab.locator("input[type=file]").set_input_files(saved)
    play(stranger, 9, "j")
    expect(stranger.lab.locator(".wb-sentence")).to_contain_text("never moved", timeout=30_000)
    expect(stranger.lab.locator(".wb-owner")).to_contain_text("韩梅 · psy 1")
    assert wb.read_trials(app_server[1]).query("pseudonym == '韩梅'").response.tolist() == ["yes"] * 3 + ["no"] * 9


def test_two_tabs_and_two_browsers_never_double_a_trial(app, app_server):
    first = app("test-shadows")
    start(first, "twice")
    play(first, 2)
    second = app("test-shadows", beside=first)
    resume(second, "twice")
    at(first, "start")
    expect(first.lab).to_contain_text("another tab")
    play(second, 2)

    elsewhere = app("test-shadows")
    elsewhere.lab.locator("input[type=file]").set_input_files(downloaded(second))
    play(elsewhere, 8)
    second.page.bring_to_front()
    screen(second).focus()
    play(second, 1, "j")
    at(second, "end")
    expect(second.lab).to_contain_text("was not counted")
    for trials in (wb.read_trials(downloaded(second)), wb.read_trials(app_server[1]).query("pseudonym == 'twice'")):
        assert (trials.trial.tolist(), set(trials.response)) == (list(range(1, 13)), {"yes"})


def test_a_second_browser_on_the_same_notebook_gets_only_the_form(server, notebook, tmp_path):
    cell = (
        f"from workbench.labs import Experiment\nlab = Experiment('shadows', trials=4, folder={str(tmp_path)!r})\nlab"
    )
    nb = notebook(cell, ready=".wb-screen form")
    start(nb, "private")
    play(nb, 4)
    expect(nb.lab.locator(".wb-sentence")).to_contain_text("never moved", timeout=30_000)
    nb.command("docmanager:save")
    other = server.browser.new_page()
    other.goto(f"{nb.page.url.replace('workspaces/', 'workspaces/other')}?token={server.token}")
    expect(other.get_by_label("Pseudonym")).to_have_value("", timeout=60_000)
    expect(other.locator(".wb-sentence")).to_be_hidden()
    assert "private" not in other.locator(".wb-lab").inner_text() + other.evaluate("JSON.stringify(localStorage)")
    other.close()


def test_a_copy_that_version_1_left_in_the_browser_goes_on(app):
    path = next(VERSION_1.glob("wires-*"))
    lines = path.read_text(encoding="utf-8-sig").splitlines(keepends=True)
    copy = {
        "task": "wires",
        "name": path.name,
        "pseudonym": "simulated",
        "progress": [15, 40],
        "text": "".join(lines[:26]),
    }
    user = app("test-wires", script=f"localStorage['workbench-run:r0bb39059cb'] ??= {json.dumps(json.dumps(copy))}")
    expect(user.lab).to_contain_text("simulated: 15 of 40")
    resume(user, "simulated")
    play(user, 1)
    got, whole = wb.read_trials(downloaded(user)), wb.read_trials(path)
    assert got[["level", "left", "right"]].equals(whole[["level", "left", "right"]][:16])


@pytest.mark.parametrize("script", ["", NO_FULL_SCREEN], ids=["granted", "unavailable"])
def test_leaving_full_screen_pauses_and_a_double_tap_answers_nothing(app, script):
    user = app("test-shadows", script=script)
    start(user, "tapper")
    button(user, "Full screen").click()
    play(user, 1)
    assert screen(user).bounding_box()["height"] == 768
    user.page.evaluate("document.fullscreenElement?.ownerDocument.exitFullscreen()")
    if script:
        button(user, "Leave full screen").click()
    at(user, "paused")
    button(user, "Go on (space)").click()
    for _ in range(4):
        user.page.wait_for_timeout(70)
        user.page.evaluate("document.querySelector('.wb-screen .wb-choices button').click()")
    at(user, "trial")
    expect(user.lab.locator(".wb-owner")).to_contain_text("1 of 12")


@pytest.mark.parametrize("size", [(390, 844), (844, 390), (1366, 768), (1920, 1080)], ids=str)
def test_wires_are_studied_and_tested_at_one_size_that_fits(app, size):
    user = app("test-wires", size=size)
    assert user.faults() == []
    start(user, "a pseudonym of the greatest length: 40..")
    widths = set()
    while screen(user).get_attribute("data-state") != "trial":
        widths |= {round(each.bounding_box()["width"]) for each in user.lab.locator(".wb-pictures canvas").all()}
        assert user.faults() == []
        user.page.keyboard.press("Space")
        expect(user.lab.locator("[data-state=page], [data-state=trial]")).to_be_visible()
    for step in (lambda: None, lambda: play(user, 1), button(user, "Full screen").click):
        step()
        user.settle()
        widths |= {round(each.bounding_box()["width"]) for each in user.lab.locator(".wb-pictures canvas").all()}
        box = screen(user).bounding_box()
        assert -1 <= box["y"] <= box["y"] + box["height"] <= size[1] + 1
        assert user.faults() == []
    assert len(widths) == 1
    assert widths.pop() > 0.4 * min(size)


def test_turning_the_phone_or_coming_back_leaves_the_run_ready_to_answer(app):
    user = app("test-wires", size=(390, 844))
    start(user, "turner")
    user.resize(844, 390)
    expect(button(user, "Continue (space)")).to_be_in_viewport(ratio=0.9)
    play(user, 1)
    user.page.keyboard.press("Space")
    at(user, "trial")
    user.resize(390, 844)
    expect(user.lab.get_by_role("alert")).to_contain_text("smaller than when you studied")
    user.go_to("Test: naming")
    user.go_to("Test: wires")
    at(user, "paused")
    user.page.keyboard.press("Space")
    at(user, "trial")
