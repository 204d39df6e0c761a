"""Whole pages for a browser that has no Jupyter. Each is one file, so it works under any path."""

import base64
import gzip
import hashlib
from functools import cache
from typing import NamedTuple

from workbench.widgets import asset, script

_HTML = """<!doctype html>
<html lang="en" class="{look}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
<main><p>Loading… If this stays, try another browser: it must run JavaScript, and be from 2023 or later.</p></main>
<script type="module">{source}</script>
</html>
"""
# Modules are data URLs, and plotly.js arrives as text.
_POLICY = (
    "default-src 'none'; script-src 'sha256-{digest}' data: 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data: blob:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class WebPage(NamedTuple):
    """Its HTML, and its Content-Security-Policy."""

    gzipped: bytes
    policy: str


@cache
def student_page() -> WebPage:
    """The trials and the result."""
    return _page("Take the test", "wb-dark", "experiment.css", source=script("student_page.js"))


@cache
def desk_page() -> WebPage:
    """The lecturer's screen."""
    return _page("Classroom", "", "classroom.css", source=script("desk_page.js"))


def _page(title: str, look: str, sheet: str, source: str) -> WebPage:
    style = asset("lab.css") + asset(sheet) + asset("page.css")
    html = _HTML.format(title=title, look=look, style=style, source=source)
    digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
    return WebPage(gzip.compress(html.encode()), _POLICY.format(digest=digest))
