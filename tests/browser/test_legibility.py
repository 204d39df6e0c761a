"""No plot area under 70 px and no label cut off or under another: every tab of every lab, on every screen."""

import pytest
from playwright.sync_api import expect
from run_tools import simulated_run

from workbench.wires.wire import KINDS

SCREENS = [
    (390, 844, []),
    (1366, 768, []),
    (1366, 768, ["Full screen"]),
    (1920, 1080, []),
    (1920, 1080, ["Full screen"]),
    (1920, 1080, ["Two tabs"]),
]
UNDO = {"Full screen": "Leave full screen", "Two tabs": "Two tabs"}


def faults_everywhere(user):
    faults = {}
    for width, height, buttons in SCREENS:
        user.resize(width, height)
        for button in buttons:
            user.press(button)
        for tab in user.lab.get_by_role("tab").all_inner_texts():
            user.choose_tab(tab)
            faults[width, *buttons, tab] = user.faults()
        for button in buttons:
            user.press(UNDO[button])
    return {place: found for place, found in faults.items() if found}


@pytest.mark.parametrize(
    "page", ["observer", "detection", "sweeps", "strategy", "images", "view-complexity", "shadows"]
)
def test_a_lab_as_it_opens(app, page):
    assert faults_everywhere(app(page)) == {}


def test_four_observers(app):
    user = app()
    for _ in range(3):
        user.press("+ Compare")
    user.lab.locator(".wb-contestant").first.click()
    assert faults_everywhere(user) == {}


def test_a_class_with_every_kind_of_wire(app, tmp_path):
    user = app("class-results")
    files = [simulated_run(tmp_path, f"student {seed}", seed, kind=kind) for seed, kind in enumerate(KINDS * 2)]
    user.lab.locator("input[type=file]").set_input_files(files)
    expect(user.lab).to_contain_text("of 8 runs are pooled", timeout=30_000)
    assert faults_everywhere(user) == {}


def test_the_check_sees_each_kind_of_fault(app):
    user = app(size=(390, 844))
    user.page.add_style_tag(
        content="""
        .wb-decision { white-space: nowrap !important; translate: 4em 0; }
        .wb-figure { flex: none !important; min-height: 0 !important; height: 140px; }
        .wb-footer { height: 1em; overflow: hidden !important; }"""
    )
    user.settle()
    found = " ".join(user.faults())
    assert all(words in found for words in ("overlaps", "plot area", "is cut off"))
