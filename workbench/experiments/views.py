"""A run as a browser is told of it, in the notebook and in the classroom alike."""

import zlib
from typing import NamedTuple

from workbench.experiments.runs import Run
from workbench.experiments.screens import Screen


class View(NamedTuple):
    """JSON, and deflated pixels. Neither holds the run's seed, or anything else that gives an answer away."""

    fields: dict[str, object]
    pixels: bytes


def view_of(run: Run, farewell: str) -> View:
    """The page or the trial on show, or else the end, which says the ``farewell``."""
    if run.finished:
        kind = "end"
        screen = Screen("Done.", farewell)
    else:
        kind = "page" if run.pages_left else "trial"
        screen = run.screen()
    fields = {
        "kind": kind,
        "run": run.id,
        "name": run.file_name,
        "pseudonym": run.pseudonym,
        "class_code": run.class_code,
        "progress": run.progress,
        "heading": screen.heading,
        "text": screen.text,
        "captions": list(screen.captions),
        "film": screen.film is not None,
        "one_size": screen.one_size,
        "sizes": [len(image) for image in screen.images],
        "choices": [choice._asdict() for choice in screen.choices],
    }
    return View(fields, _packed(screen))


def _packed(screen: Screen) -> bytes:
    if screen.film is not None:
        return screen.film.packed()
    pixels = b"".join(image.tobytes() for image in screen.images)
    return zlib.compress(pixels, level=1)
