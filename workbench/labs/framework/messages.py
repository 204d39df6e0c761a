"""Errors in the words of the screen."""

import os
import re
from collections.abc import Mapping


def in_app() -> bool:
    """Whether this kernel serves the app, where there are no cells to run."""
    return "VOILA_REQUEST_URL" in os.environ


def worded(error: BaseException, labels: Mapping[str, str]) -> str:
    """What to show for an error, with the control's label in place of each parameter's name in code."""
    if isinstance(error, MemoryError):
        return "There is not enough memory for that. Try fewer or smaller objects, or close other labs."
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'} could not be opened: {error.strerror or error}."
    if not isinstance(error, ValueError | TypeError):
        return f"That could not be computed ({error}). Change a setting, or press Reset."

    def label(match: re.Match[str]) -> str:
        name = match[0]
        return f"“{labels[name]}”" if name in labels else name

    # A name that is also an ordinary word stands for a parameter only where a check begins with it.
    return re.sub(r"^\w+(?= must )|\b[a-z]+(_[a-z]+)+\b(?!\.\w|=)", label, str(error))
