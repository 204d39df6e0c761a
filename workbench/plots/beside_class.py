"""One student's result beside her class's. These go to her phone, so they hold nothing of any other single run."""

from functools import singledispatch

import numpy as np

from workbench.experiments.efficiencies import Efficiencies
from workbench.experiments.outcomes import Outcome, Pooled
from workbench.experiments.staircases import Thresholds
from workbench.experiments.strategies import Strategies
from workbench.plots import people, shadows, strategies, style
from workbench.plots.rows import offsets
from workbench.plots.style import Figure
from workbench.shadows.experiment import SeenInDepth, ShadowClass
from workbench.simulation.fitting.candidates import UNDECIDED


@singledispatch
def beside_class(found: Pooled, hers: Outcome) -> Figure | None:
    """The figure, if this kind of result has one."""
    return None


@beside_class.register
def _(found: ShadowClass, hers: Outcome) -> Figure:
    assert isinstance(hers, SeenInDepth)
    return shadows.seen_in_depth(found, found.label, only=hers)


@beside_class.register
def _(found: Strategies, hers: Outcome) -> Figure:
    families = found.families
    verdicts = [*families, UNDECIDED]
    her_verdict = UNDECIDED if isinstance(hers.fit, str) else hers.fit.verdict
    counts = [found.verdicts[name] for name in verdicts]
    places = list(range(len(verdicts)))
    colours = [strategies.look_of(name, families)[0] for name in verdicts]
    words = [
        f"<b>{count}</b>" + ("<br>your verdict" if name == her_verdict else "")
        for name, count in zip(verdicts, counts, strict=True)
    ]
    data = [
        {"type": "bar", "x": places, "y": counts, "marker": {"color": colours}, "hoverinfo": "skip"},
        style.labels(places, counts, words, style.INK, "top center"),
    ]
    return style.figure(
        data,
        f"{found.label}: which observer?",
        "of the observers tried",
        xaxis=style.axis("Verdict", tickvals=places, ticktext=[style.plain(name) for name in verdicts], showgrid=False),
        yaxis=style.axis("Runs", range=[0, 1.25 * max(counts)], dtick=style.round_up(max(max(counts) // 4, 2))),
    )


@beside_class.register
def _(found: Efficiencies, hers: Outcome) -> Figure:
    assert isinstance(hers, Thresholds)
    rows = {"The class": found}
    if hers.has_every_threshold:
        rows["You"] = Efficiencies([hers], found.observer)
    conditions = list(found.mean)
    data = []
    shown = [100.0]
    for place, (condition, offset) in enumerate(zip(conditions, offsets(len(conditions), 0.12), strict=True)):
        means = [each.mean[condition] for each in rows.values()]
        colour, symbol = style.look_of(condition, place)
        data.append(people.with_bars(means, np.arange(len(rows)) + offset, colour, symbol, upright=True))
        shown += [100 * end for mean in means for end in mean.interval]
    return style.figure(
        data,
        f"{found.label}: efficiency against {style.plain(found.observer)}",
        style.key_of(conditions) + "bars: 95% interval",
        xaxis=style.axis(
            range=[-0.5, len(rows) - 0.5], tickvals=list(range(len(rows))), ticktext=list(rows), showgrid=False
        ),
        yaxis=style.log_axis("Efficiency (%)", *style.span(shown, 1.3)),
    )
