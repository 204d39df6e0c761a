"""Liu and Kersten (1998), "2D observers for human 3D object recognition?", Vision Research 38, 2507–2519.

Their twelve objects and their observers' thresholds were not published. So the claims about models are
tested on random wires of the same classes, and those about people only through the reported statistics.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench import checks
from workbench.papers import claims
from workbench.papers.claims import Claim, mean_ratio
from workbench.psychophysics.estimate import Estimate
from workbench.psychophysics.statistics import wilcoxon
from workbench.simulation.protocols import Observer
from workbench.wires import studies
from workbench.wires.best import best_affine_for
from workbench.wires.noise import TARGET_SD
from workbench.wires.observers.catalogue import (
    AFFINE_NEIGHBOUR,
    BEST_AFFINE,
    BEST_GRBF,
    IDEAL_2D2D,
    IDEAL_3D2D,
    LEARNING_AFFINE,
    OBSERVERS,
    PAPER_AFFINE,
    PERSON_2D,
    POLYNOMIAL,
    TWO_WAY_POLYNOMIAL,
)
from workbench.wires.observers.matching import AffineNearestNeighbor
from workbench.wires.task import WireTask
from workbench.wires.views import CONDITIONS
from workbench.wires.wire import KINDS

SOLID = KINDS[:3]
FLAT = KINDS[3:]
_SUMMED = "Affine neighbour, sum"
HUMAN_NOISES = {"balls": (0.75, 2.19), "irregular": (0.22, 0.45), "symmetric": (0.14, 6.45)}
"""Section 6.1's equivalent internal noises in cm², for learned and novel views: people's Δ less the affine ideal's."""
_WILCOXON = ((38, 18, 2.07), (7, 9, 1.84), (0, 9, 2.66), (8, 9, 1.72), (9, 9, 1.60))
"""The T, N and z of each test that the paper reports."""


@dataclass(frozen=True, eq=False)
class Simulation:
    """The tables behind the figures, each with a row for every object and view condition.

    Attributes
    ----------
    grid
        The affine ideal at the paper's 17 γ and 15 m (Figs. 2 and 3).
    observers
        Every observer (Fig. 5). The best affine setting of each class is chosen on other trials.
    efficiencies
        Of a simulated, purely 2D person (in the manner of Figs. 4, 6 and 7).
    """

    grid: pd.DataFrame
    observers: pd.DataFrame
    efficiencies: pd.DataFrame

    def of(self, observer: str, views: str, kinds: tuple[str, ...] = SOLID) -> np.ndarray:
        """One observer's thresholds, an object at a time."""
        table = self.observers
        rows = (table["observer"] == observer) & (table["views"] == views) & table["kind"].isin(kinds)
        return table.loc[rows, "threshold"].to_numpy()


def simulate(
    objects: int = 12,
    trials: int = 2000,
    seed: int = 0,
    executor: Executor | None = None,
    step: Callable[[], object] = lambda: None,
) -> Simulation:
    """Run every model on this many random wires of each class. ``step`` is called twice for each class."""
    objects = checks.integer("objects", objects, 2, 200)
    seed = checks.integer("seed", seed, 0)
    wires = studies.random_wires(objects, seed, allow_flat=True)
    tasks = {number: WireTask(wire) for number, wire in enumerate(wires)}
    grids = []
    tables = []
    for kind in KINDS:
        own = {number: task for number, task in tasks.items() if task.wire.kind == kind}
        grid = studies.affine_grid(
            own, studies.PAPER_GAMMAS, studies.PAPER_COPIES, trials, 2 * seed + 1, executor=executor
        )
        step()
        more: dict[str, Observer] = {BEST_AFFINE: best_affine_for(own.values()), _SUMMED: AffineNearestNeighbor("sum")}
        tables.append(studies.thresholds(own, {**OBSERVERS, **more}, trials, 2 * seed, executor=executor))
        grids.append(grid)
        step()
    grid, observers = (pd.concat(parts, ignore_index=True) for parts in (grids, tables))
    person = studies.thresholds(tasks, {"Simulated person": PERSON_2D}, trials, 2 * seed)
    return Simulation(grid, observers, studies.efficiencies(observers, person, TARGET_SD).assign(simulated=True))


def all_claims(found: Simulation) -> list[Claim]:
    """Every claim that can be tested without the paper's objects and people."""
    parts = (view_dependence, footnote_4, correspondence, affine_is_best, learning)
    return [*(claim for part in parts for claim in part(found)), *wilcoxon_values()]


def view_dependence(found: Simulation) -> Iterator[Claim]:
    """Learned views are easier for view-based observers, except on flat wires, and not for the polynomial."""

    def cost(observer: str, kinds: tuple[str, ...] = SOLID) -> Estimate:
        return mean_ratio(found.of(observer, "novel", kinds), found.of(observer, "learned", kinds))

    for observer in (PAPER_AFFINE, AFFINE_NEIGHBOUR, BEST_GRBF, IDEAL_2D2D):
        yield claims.above_one("§4, Fig. 5", f"Novel ÷ learned threshold: {observer}", cost(observer))
    for observer in (PAPER_AFFINE, AFFINE_NEIGHBOUR):
        yield claims.equal_to_one("§4, §5.2", f"Novel ÷ learned on V shapes: {observer}", cost(observer, FLAT))
    yield claims.equal_to_one("§4, §5.2", "Novel ÷ learned threshold: Polynomial", cost(POLYNOMIAL, KINDS))


def wilcoxon_values() -> Iterator[Claim]:
    """The reported z values, from their T and N, and the one p that does not follow from them."""
    for t, n, z in _WILCOXON:
        test = wilcoxon(_ranks_with_negative_sum(t, n), np.zeros(n), "greater")
        assert test.z is not None
        statement = f"Wilcoxon z for T = {t}, N = {n}"
        yield Claim("§5", statement, f"{z:.2f}", Estimate.exact(test.z), abs(test.z - z) < 0.01, is_arithmetic=True)
    p = wilcoxon(_ranks_with_negative_sum(9, 9), np.zeros(9), "greater").p
    yield Claim("§5.2", "One-sided p for T = 9, N = 9", "< 0.05", Estimate.exact(p), p < 0.05, is_arithmetic=True)


def footnote_4(found: Simulation) -> Iterator[Claim]:
    """The only thresholds in the text. We chose the wires' length and the pooling width with them in view."""
    for observer, pooling, values in ((AFFINE_NEIGHBOUR, "exp", (0.46, 0.90)), (_SUMMED, "sum", (1.06, 1.07))):
        for views, value in zip(("learned", "novel"), values, strict=True):
            statement = f"Affine neighbour ({pooling}), {views} views, cm"
            yield claims.near("Footnote 4", statement, found.of(observer, views), value, 9, calibrated=True)
        flat = (found.of(observer, "learned", FLAT) + found.of(observer, "novel", FLAT)) / 2
        yield claims.near("Footnote 4", f"Affine neighbour ({pooling}), V shapes, cm", flat, 0.37, 3, calibrated=False)


def correspondence(found: Simulation) -> Iterator[Claim]:
    """Not knowing which end is which at least doubles the polynomial's threshold."""
    for name, kinds in (("Balls and Irregular", KINDS[:2]), ("Symmetric and V", KINDS[2:])):
        two_way, exact = (found.of(observer, "novel", kinds) for observer in (TWO_WAY_POLYNOMIAL, POLYNOMIAL))
        yield claims.at_least("§5.2", f"Polynomial, two-way ÷ exact: {name}", mean_ratio(two_way, exact), 2)


def affine_is_best(found: Simulation) -> Iterator[Claim]:
    """That m = 1 with a large γ is the best setting, and that this observer is then the ideal."""
    for source, statement, rival, views, kinds in (
        ("§5.1", "the best γ and m, novel views", BEST_AFFINE, "novel", SOLID),
        ("§4", "2D/2D, learned views", IDEAL_2D2D, "learned", SOLID),
        ("§4", "3D/2D, novel views of V shapes", IDEAL_3D2D, "novel", FLAT),
        ("§6.2", "2D/2D, novel views", IDEAL_2D2D, "novel", SOLID),
    ):
        ratio = mean_ratio(found.of(PAPER_AFFINE, views, kinds), found.of(rival, views, kinds))
        yield claims.at_most_one(source, f"Paper's affine ideal ÷ {statement}", ratio)


def learning(found: Simulation) -> Iterator[Claim]:
    """The conjecture that an affine observer who learns would leave people no more efficient on novel views.

    People's Δ is taken to be our affine ideal's plus the paper's equivalent noise, as in Eq. 18. Where that leaves
    nothing for learning to explain, the test could not have failed.
    """
    learned, novel = (
        excess(found, PAPER_AFFINE, views) / excess(found, LEARNING_AFFINE, views) for views in CONDITIONS
    )
    yield claims.above_one("§6.1", "Affine observer's gain by learning, novel ÷ learned", mean_ratio(novel, learned))
    for kind in HUMAN_NOISES:
        statement = f"People's efficiency, novel ÷ learned, against the learning affine: {kind}"
        claim = claims.at_most_one("§6.1", statement, _efficiency_ratio(found, LEARNING_AFFINE, kind))
        needs_explaining = _efficiency_ratio(found, PAPER_AFFINE, kind).interval[0] > 1
        yield claim if needs_explaining else replace(claim, inconclusive=True)


def excess(found: Simulation, observer: str, views: str, kinds: tuple[str, ...] = SOLID) -> np.ndarray:
    """Δ of each object, in cm²: the distractor's variance at threshold, less the target's."""
    return found.of(observer, views, kinds) ** 2 - TARGET_SD**2


def noises_beside_models(found: Simulation) -> pd.DataFrame:
    """The paper's equivalent noises, and the geometric mean of some models' Δ on our wires, in cm²."""
    rows = []
    for kind, noises in HUMAN_NOISES.items():
        for views, noise in zip(CONDITIONS, noises, strict=True):
            models = (PAPER_AFFINE, LEARNING_AFFINE, IDEAL_2D2D, IDEAL_3D2D)
            means = {name: mean_ratio(excess(found, name, views, (kind,)), 1).value for name in models}
            rows.append({"Class": kind, "Views": views, "People's noise N (paper)": noise, **means})
    return pd.DataFrame(rows)


def _efficiency_ratio(found: Simulation, observer: str, kind: str) -> Estimate:
    learned, novel = (
        excess(found, observer, views, (kind,)) / (excess(found, PAPER_AFFINE, views, (kind,)) + noise)
        for views, noise in zip(CONDITIONS, HUMAN_NOISES[kind], strict=True)
    )
    return mean_ratio(novel, learned)


def _ranks_with_negative_sum(total: int, count: int) -> list[int]:
    ranks = []
    for rank in range(count, 0, -1):
        ranks.append(-rank if rank <= total else rank)
        total -= rank if rank <= total else 0
    return ranks
