"""The parts that labs are made of. They know no science."""

from pathlib import Path


def asset(name: str) -> str:
    """The text of a JavaScript or CSS file beside the widgets."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def script(*names: str) -> str:
    """A widget's JavaScript, after the helpers that several share."""
    return "".join(map(asset, ("common.js", *names)))
