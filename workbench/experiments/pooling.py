"""A class's result, for any experiment."""

from collections.abc import Generator, Sequence
from contextlib import closing

from workbench import checks
from workbench.experiments.outcomes import Outcome, Pooled
from workbench.parallel import in_order


def pooled(outcomes: Sequence[Outcome], observer: str | None = None) -> Pooled:
    """Pool runs of one experiment against one of its observers, by default the one that it prefers."""
    if not outcomes:
        raise ValueError("There are no runs to pool.")
    first = outcomes[0]
    for outcome in outcomes:
        if outcome.record.task != first.record.task:
            raise ValueError(f"Runs of {first.record.task!r} and of {outcome.record.task!r} cannot be pooled.")
        if not outcome.can_be_pooled:
            raise ValueError(
                f"{outcome.record.pseudonym} has no trials in one of the conditions, so it cannot be pooled."
            )
    procedure = first.procedure
    if observer is None or not procedure.observers:
        return first.pool(outcomes, procedure.usual_observer())
    return first.pool(outcomes, checks.choice("observer", observer, procedure.observers))


def preparing(outcomes: Sequence[Outcome], observers: Sequence[str]) -> Generator[float, None, None]:
    """Do the slow part of pooling against these observers, on every core, and yield the share that is done."""
    by_objects = {outcome.procedure.objects: outcome.procedure for outcome in outcomes}
    chunks = [(procedure, observers) for procedure in by_objects.values()]
    with closing(in_order(lambda procedure, names: procedure.prepare(names), chunks)) as prepared:
        for done, _ in enumerate(prepared):
            yield done / len(chunks)
