"""One sentence on what an observer's two thresholds show."""

from collections.abc import Callable

from workbench.psychophysics.estimate import Estimate


def on_thresholds(name: str, learned: Estimate, novel: Estimate, unlearned: Callable[[], Estimate]) -> str:
    """``unlearned`` gives its threshold on the same learned views, had it studied others in their place.

    Some views are easier for any observer, so only that comparison can credit the difference to memory.
    """
    if not (learned.known and novel.known):
        return f"{name}: the threshold on learned views is {_cm(learned)}, and on novel views {_cm(novel)}."
    start = (
        f"{name}: to be right 75% of the time it needs {_cm(learned)} of distractor noise "
        f"on learned views, and {_cm(novel)} on novel ones."
    )
    if _exceeds(learned, novel):
        return f"{start} For it, the learned views are the harder ones."
    if not _exceeds(novel, learned):
        return f"{start} These trials show no clear difference."
    start += f" That is {novel.value / learned.value - 1:.0%} more"
    control = unlearned()
    if not control.known or _exceeds(control, learned):
        return f"{start}, and the learned views are easier for it because it has studied them."
    return f"{start}, but the learned views are about as easy for it if it has never studied them."


def _exceeds(first: Estimate, second: Estimate) -> bool:
    return (first / second).interval[0] > 1


def _cm(threshold: Estimate) -> str:
    return f"{threshold.value:.2g} cm" if threshold.known else f"none ({threshold.reason})"
