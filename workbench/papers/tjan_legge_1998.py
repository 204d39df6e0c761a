"""Tjan and Legge (1998), "The viewpoint complexity of an object-recognition task", Vision Research 38, 2335–2350.

The paper gives no dimensions for its objects, and VX depends on them. Ours are rebuilt from its
descriptions, and the geometric solids' sizes were chosen to land near its 700.
"""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy import stats

from workbench.complexity.design import PAPER_MAX_VIEWS
from workbench.complexity.measure import view_complexity
from workbench.complexity.object_sets import SETS, named_object
from workbench.complexity.results import Complexity, ComplexityResult
from workbench.papers import claims
from workbench.papers.claims import Claim
from workbench.psychophysics.estimate import Estimate

Panels = Mapping[str, ComplexityResult]

_SOLIDS = SETS["geometric"]
_CONTEXT = ("wedge", "cylinder")


class Panel(NamedTuple):
    """One threshold curve. With ``in_context``, only the first object's views are varied."""

    members: tuple[str, ...]
    view_range: str = "all"
    in_context: bool = False
    sample: int = 0


PANELS = {
    **{name: Panel(SETS[name]) for name in ("geometric", "peas", "wires", "mechanical", "bracelets")},
    "upright faces": Panel(SETS["faces"], view_range="upright"),
    "frontal faces": Panel(SETS["faces"], view_range="frontal"),
    "geometric again": Panel(_SOLIDS, sample=1),
    "cone among wedge and cylinder": Panel(("cone", *_CONTEXT), in_context=True),
    "pyramid among wedge and cylinder": Panel(("pyramid", *_CONTEXT), in_context=True),
    "wire among wedge and cylinder": Panel(("wire 1", *_CONTEXT), in_context=True),
    "cone among wedge and pyramid": Panel(("cone", "wedge", "pyramid"), in_context=True),
    "wire, wedge and cylinder": Panel(("wire 1", *_CONTEXT)),
}
CRITERIA = (0.4, 0.5, 0.6, 0.7, 0.79, 0.9, 0.95)
_TEST_SETS = 8
_WIDEST = 4
"""An interval that spans a larger factor would agree with too much."""


def simulate(
    max_views: int = PAPER_MAX_VIEWS,
    seed: int = 0,
    executor: Executor | None = None,
    step: Callable[[], object] = lambda: None,
) -> Panels:
    """Every panel of Experiments 1–5, with twice the paper's test sets. ``step`` is called after each."""
    found = {}
    for name, panel in PANELS.items():
        found[name] = view_complexity(
            map(named_object, panel.members),
            max_views,
            seed=2 * seed + panel.sample,
            executor=executor,
            test_sets=_TEST_SETS,
            view_range=panel.view_range,
            focus=0 if panel.in_context else None,
            progress=False,
        )
        step()
    return found


def beyond(max_views: int, seed: int = 0, executor: Executor | None = None) -> Panels:
    """Wires and peas with more views than the paper could store."""
    return {
        name: view_complexity(
            map(named_object, SETS[name]), max_views, seed=2 * seed, executor=executor, test_sets=_TEST_SETS
        )
        for name in ("wires", "peas")
    }


def all_claims(panels: Panels) -> list[Claim]:
    """The values and the comparisons of Experiments 1–5."""
    found = {name: result.estimate() for name, result in panels.items()}
    return [
        *experiment_1(found),
        *experiment_2(panels),
        *experiment_3(panels),
        *experiment_4(found),
        *experiment_5(found),
    ]


def experiment_1(found: Mapping[str, Complexity]) -> Iterator[Claim]:
    """Five kinds of object (Figs. 2 and 4)."""
    yield _value("Fig. 4", "VX: geometric", found["geometric"], 700, calibrated=True)
    r = Estimate.exact(found["geometric"].r)
    yield Claim("§2.4", "R of the bilinear fit: geometric", "> 0.95", r, r.value > 0.95)
    for name, value in (("mechanical", 920), ("upright faces", 3400)):
        yield _value("Fig. 4", f"VX: {name}", found[name], value)
    for name in ("peas", "wires", "frontal faces"):
        yield _unbounded("Fig. 4", name, found[name])
    yield _compared("§4.1", found, "mechanical", "geometric", differs=False)
    yield _compared("§4.1", found, "upright faces", "geometric", differs=True)


def experiment_2(panels: Panels) -> Iterator[Claim]:
    """Another sample gives the same VX (Fig. 5), and past it unknown views are as good as known ones (Fig. 6)."""
    found = {name: panels[name].estimate() for name in ("geometric", "geometric again")}
    yield _value("Fig. 5", "VX: geometric again", found["geometric again"], 1200, calibrated=True)
    yield _compared("§4.2", found, "geometric again", "geometric", differs=False)
    result = panels["geometric"]
    vx = found["geometric"].views
    sizes = np.array(result.sizes)
    ratios = np.log(result.snrs(known=False) / result.snrs())
    # As in the paper, tasks under 64 views are left out, and so is any that a test set does not pass.
    usable = (sizes >= 64) & ~np.isnan(ratios).any(axis=0)
    below, above = (
        claims.mean_ratio(np.exp(ratios[:, side].mean(axis=1)), 1) if side.any() else Estimate.unknown("no such task")
        for side in (usable & (sizes < vx), usable & (sizes > vx))
    )
    yield claims.above_one("Fig. 6", "Unknown ÷ known views' SNR, below VX", below)
    yield claims.equal_to_one("Fig. 6", "Unknown ÷ known views' SNR, above VX", above)


def experiment_3(panels: Panels) -> Iterator[Claim]:
    """VX grows with the criterion (Fig. 7)."""
    found = {criterion: panels["geometric"].estimate(criterion) for criterion in CRITERIA}
    yield _value("Fig. 7", "VX at 40% correct: geometric", found[0.4], 50)
    yield _value("Fig. 7", "VX at 95% correct: geometric", found[0.95], 2100, calibrated=True)
    known = {criterion: each.views for criterion, each in found.items() if each.plateau}
    statement = "Correlation of log VX with the criterion"
    if len(known) < 3:
        yield Claim("Fig. 7", statement, "about linear", Estimate.unknown("too few criteria have a plateau"), False)
    else:
        found_r = stats.pearsonr(list(known), np.log(list(known.values())))
        low, high = found_r.confidence_interval()
        r = Estimate(float(found_r.statistic), (float(low), float(high)))
        yield Claim("Fig. 7", statement, "about linear", r, low > 0.9, inconclusive=low <= 0.9 <= high)


def experiment_4(found: Mapping[str, Complexity]) -> Iterator[Claim]:
    """A compound object is as complex as its most complex part (Fig. 8)."""
    yield _unbounded("Fig. 8", "bracelets", found["bracelets"])


def experiment_5(found: Mapping[str, Complexity]) -> Iterator[Claim]:
    """One object's VX depends on its context (Fig. 9)."""
    cone, pyramid, wire, other_cone = (name for name, panel in PANELS.items() if panel.in_context)
    for name, value in ((cone, 65), (pyramid, 2600), (wire, 12), (other_cone, 420)):
        yield _value("Fig. 9", f"VX: {name}", found[name], value)
    yield _compared("§4.5", found, pyramid, cone, differs=True)
    yield _compared("§4.5", found, wire, cone, differs=False)
    yield _compared("§4.5", found, other_cone, cone, differs=True)
    yield _compared("§4.5", found, "wire, wedge and cylinder", "geometric", differs=False)


def _as_estimate(found: Complexity) -> Estimate:
    has_a_knee = found.plateau and not found.at_most
    return Estimate(found.views, found.interval) if has_a_knee else Estimate.unknown(str(found))


def _breakpoints(found: Complexity) -> list[float]:
    return [fit.breakpoint for fit in found.fits]


def _value(source: str, statement: str, found: Complexity, paper: int, calibrated: bool = False) -> Claim:
    """It holds if the paper's value is within our interval, and that is narrow."""
    low, high = found.interval
    claim = Claim(source, statement, f"{paper:,}", _as_estimate(found), low <= paper <= high, calibrated)
    has_no_bound = not (found.plateau or found.more_than)
    return replace(claim, inconclusive=has_no_bound or (claim.holds and high > _WIDEST * low))


def _unbounded(source: str, name: str, found: Complexity) -> Claim:
    return Claim(source, f"VX: {name}", "> 25,000", _as_estimate(found), (found.more_than or 0) >= PAPER_MAX_VIEWS)


def _compared(source: str, found: Mapping[str, Complexity], first: str, second: str, differs: bool) -> Claim:
    """The paper's single-factor ANOVA on log VX, which for two groups is a t test, at p < 0.05."""
    one = found[first]
    other = found[second]
    claim = Claim(
        source, f"VX ratio: {first} ÷ {second}", "> 1" if differs else "not significant", Estimate.exact(1), False
    )
    if one.more_than and other.plateau:
        return replace(claim, ours=Estimate.unknown(f"> {one.more_than / other.views:,.3g}"), holds=differs)
    if not (one.plateau and other.plateau):
        return replace(claim, ours=Estimate.unknown(f"{one} against {other}"), inconclusive=not other.more_than)
    if one.at_most or other.at_most:
        is_lower = one.interval[1] < other.interval[0]
        is_higher = one.interval[0] > other.interval[1]
        ours = Estimate.unknown(f"{one} against {other}")
        return replace(claim, ours=ours, holds=differs and is_higher, inconclusive=not (is_lower or is_higher))
    low, high = (10**end for end in stats.ttest_ind(_breakpoints(one), _breakpoints(other)).confidence_interval())
    could_be_equal = low <= 1 <= high
    return replace(
        claim,
        ours=Estimate(one.views / other.views, (low, high)),
        holds=low > 1 if differs else could_be_equal,
        inconclusive=could_be_equal and high > _WIDEST * low,
    )
