"""Tjan and Legge (1998), "The viewpoint complexity of an object-recognition task", Vision Research 38, 2335–2350.

The paper gives no dimensions for its objects, and VX depends on them. Ours are rebuilt from its
descriptions, and the geometric solids' sizes were chosen to land near its 700.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.complexity.estimates import Complexity
from workbench.complexity.measure import view_complexity
from workbench.complexity.object_sets import SETS, named_object
from workbench.complexity.results import ComplexityResult
from workbench.complexity.settings import PAPER_MAX_VIEWS
from workbench.papers import claims
from workbench.papers.claims import Claim
from workbench.psychophysics.estimate import Estimate
from workbench.wires.wire import Wire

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
_AGREES_WITHIN = math.sqrt(claims.WIDEST)
"""A factor of two. The paper's own two samples of one task gave 700 and 1,200."""
_PRECISION = 1.2
_JACKKNIFE_GROUPS = 8


def simulate(
    max_views: int = PAPER_MAX_VIEWS,
    seed: int = 0,
    executor: Executor | None = None,
    step: Callable[[], object] = lambda: None,
) -> Panels:
    """Every panel of Experiments 1–5, by the pooled method. ``step`` is called after each."""
    found = {}
    for name, panel in PANELS.items():
        found[name] = view_complexity(
            map(named_object, panel.members),
            max_views,
            seed=2 * seed + panel.sample,
            executor=executor,
            precision=_PRECISION,
            view_range=panel.view_range,
            focus=0 if panel.in_context else None,
            progress=False,
        )
        step()
    return found


def beyond(max_views: int, seed: int = 0, executor: Executor | None = None) -> Panels:
    """Wires and peas with more views than the paper could store. That is slow, so each gets a single round."""
    return {
        name: view_complexity(map(named_object, SETS[name]), max_views, 384, 2 * seed, executor, test_sets=8)
        for name in ("wires", "peas")
    }


def under_each_noise(max_views: int, seed: int = 0, executor: Executor | None = None) -> Panels:
    """Section 5.1's proposal: three of Liu and Kersten's irregular wires, with noise on their vertices or pixels."""
    wires = [Wire.random("irregular", 3 * seed + number) for number in range(3)]
    return {
        f"{noise} noise": view_complexity(wires, max_views, seed=seed, executor=executor, noise=noise, progress=False)
        for noise in ("vertex", "pixel")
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
    # As in the paper, tasks under 64 views are left out.
    below, above = (_cost_of_unknown_views(result, (sizes >= 64) & side) for side in (sizes < vx, sizes > vx))
    yield claims.above_one("Fig. 6", "Unknown ÷ known views' SNR, below VX", below)
    yield claims.equal_to_one("Fig. 6", "Unknown ÷ known views' SNR, above VX", above)


def experiment_3(panels: Panels) -> Iterator[Claim]:
    """VX grows with the criterion (Fig. 7)."""
    found = {criterion: panels["geometric"].estimate(criterion) for criterion in CRITERIA}
    yield _value("Fig. 7", "VX at 40% correct: geometric", found[0.4], 50)
    yield _value("Fig. 7", "VX at 95% correct: geometric", found[0.95], 2100, calibrated=True)
    known = {criterion: each.views for criterion, each in found.items() if each.plateau}
    r = Estimate.unknown("too few criteria have a plateau")
    if len(known) == len(CRITERIA) and len(set(known.values())) > 1:
        r = Estimate.exact(float(np.corrcoef(list(known), np.log(list(known.values())))[0, 1]))
    yield claims.within("Fig. 7", "Correlation of log VX with the criterion", "about linear", r, 0.95, 1)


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


def _cost_of_unknown_views(result: ComplexityResult, sizes: np.ndarray) -> Estimate:
    """The geometric mean of unknown ÷ known views' SNR at some sizes, with a jackknife's interval."""
    if not sizes.any():
        return Estimate.unknown("no such task")

    def log_cost(sets: np.ndarray) -> float:
        part = replace(result, proportions=result.proportions[:, :, :, sets])
        return float(np.log(part.curve(known=False) / part.curve())[sizes].mean())

    groups = np.arange(result.test_sets) % _JACKKNIFE_GROUPS
    left_out = np.array([log_cost(groups != group) for group in range(_JACKKNIFE_GROUPS)])
    pseudovalues = _JACKKNIFE_GROUPS * log_cost(groups >= 0) - (_JACKKNIFE_GROUPS - 1) * left_out
    return claims.mean_ratio(np.exp(pseudovalues), 1)


def _as_estimate(found: Complexity) -> Estimate:
    """A bound has no value, but does have an interval."""
    if found.plateau and not found.at_most:
        return Estimate(found.views, found.interval)
    interval = (found.more_than, math.inf) if found.more_than else found.interval
    return replace(Estimate.unknown(str(found)), interval=interval)


def _value(source: str, statement: str, found: Complexity, paper: int, calibrated: bool = False) -> Claim:
    """It holds if our whole interval is within a factor of two of the paper's value."""
    agreeing = paper / _AGREES_WITHIN, paper * _AGREES_WITHIN
    return replace(
        claims.within(source, statement, f"{paper:,}", _as_estimate(found), *agreeing), calibrated=calibrated
    )


def _unbounded(source: str, name: str, found: Complexity) -> Claim:
    return claims.within(source, f"VX: {name}", "> 25,000", _as_estimate(found), PAPER_MAX_VIEWS - 1, math.inf)


def _compared(source: str, found: Mapping[str, Complexity], first: str, second: str, differs: bool) -> Claim:
    """Where the paper found no significant difference, ours must be within a factor of two."""
    one = _as_estimate(found[first])
    other = _as_estimate(found[second])
    ratio = one / other
    if not ratio.known:
        widest = (one.interval[0] / other.interval[1], one.interval[1] / other.interval[0])
        one_and_other = (each.reason or f"{each:,.0f}" for each in (one, other))
        ratio = replace(Estimate.unknown(" against ".join(one_and_other)), interval=widest)
    statement = f"VX ratio: {first} ÷ {second}"
    if differs:
        return claims.above_one(source, statement, ratio)
    return claims.within(source, statement, "not significant", ratio, 1 / _AGREES_WITHIN, _AGREES_WITHIN)
