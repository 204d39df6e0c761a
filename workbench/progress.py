"""A progress bar for long calls."""

import sys

from tqdm import tqdm


class _Bar(tqdm):
    monitor_interval = 0  # Otherwise even a bar that is not shown starts a thread that never ends.


def progress_bar(total: float, shown: bool = True, **wording: str) -> tqdm:
    """A line of text that appears after half a second, and goes when the work is done.

    A widget would leave "model not found" in a notebook once it was closed, and standard error shows there in red.
    """
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return _Bar(total=total, delay=0.5, leave=False, disable=not shown, file=stream, **wording)
