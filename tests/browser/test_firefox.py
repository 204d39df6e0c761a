import os
import shutil

import pytest
from app_driver import AT_REST, LEGIBILITY
from firefox_driver import ARROW_UP, ENTER, TAB, eventually, firefox_at


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Firefox on PATH")
    with firefox_at(path, tmp_path) as browser:
        yield browser


def test_the_app_works_in_firefox(firefox, app_server):
    def shows(selector, words):
        return eventually(lambda: words in firefox.text(selector))

    firefox.go_to(app_server[0])
    assert shows(".wb-sentence", "0.32\u00a0cm")
    before = eventually(lambda: firefox.text(".wb-score"))
    firefox.type(".wb-grip-surface", ARROW_UP)
    assert eventually(lambda: firefox.text(".wb-score") != before)
    firefox.type("[type=text][aria-label^='Prior width']", "2.54" + ENTER)
    assert shows(".wb-sentence", "0.37\u00a0cm")
    eventually(lambda: firefox.evaluate(f"({AT_REST})()"))
    assert firefox.evaluate(f"({LEGIBILITY})(document.querySelector('.wb-lab:not(.wb-menu)'))") == []
    firefox.reload()
    assert shows(".wb-sentence", "0.37\u00a0cm")

    firefox.go_to(f"{app_server[0]}#test-shadows")
    firefox.type(".wb-screen form input", f"fox{TAB}test{ENTER}")
    firefox.type(".wb-screen[data-state=page]", " ")
    firefox.type(".wb-screen[data-state=trial]", "f")
    assert shows(".wb-owner", "1 of 12")
    firefox.go_to("about:blank")
