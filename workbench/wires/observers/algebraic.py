"""Observers that test an algebraic relation among views, and so need no view to be near the image."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from workbench.numerics import Array, inlined, kernel
from workbench.numerics.lanes import LANES, Lanes, load, store
from workbench.parameters import Declared, parameter
from workbench.wires.observers.matching import energies, in_blocks
from workbench.wires.observers.protocol import Explanation
from workbench.wires.task import WireTask
from workbench.wires.views import RANK_TOLERANCE, as_planes, both_orders, centred

_G11, _G22, _G33, _G12, _G13, _G23 = range(6)


@dataclass(frozen=True)
class RecognitionPolynomial(Declared):
    """Bennett, Hoffman and Prakash's test that two images show one rigid object (Eq. 17).

    For four vertices, with edges s and t from the first to the others in the image and in a template,
    R = det(s sᵀ − t tᵀ). The score is −Σ R² over templates and all sets of four, so its cost grows
    as the fourth power of the number of vertices.
    """

    correspondence: str = parameter(
        "exact",
        "Correspondence",
        "Whether it knows which end is which, or adds the sum for the reversed order.",
        options={"exact": "exact", "two-way": "two-way"},
    )

    title: ClassVar[str] = "Recognition polynomial"
    score_name: ClassVar[str] = "−ΣR², cm¹²"
    family: ClassVar[str] = "3D"

    def score(self, task: WireTask, images: ArrayLike) -> Array:
        """−Σ R² for images: (..., n, 2) to (...)."""
        stimuli = task.check_stimuli(images)
        return self._scores(task.templates, stimuli)

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """Each template's share of the misfit."""
        misfits = np.array([-self._scores(template[None], image) for template in task.templates]) + 1e-300
        return Explanation(misfits / misfits.sum(), None, "each template's share of ΣR²; nothing is fitted")

    def _scores(self, templates: Array, images: Array) -> Array:
        used = np.array(templates if self.correspondence == "exact" else both_orders(templates), order="C")
        return in_blocks(lambda block: -_sum_of_squares(used, as_planes(block))[: len(block)], 32, images)


@kernel
def _sum_of_squares(templates: Array, planes: Array) -> Array:
    _, n, count = planes.shape
    sums = np.zeros(count)
    grams = np.empty((len(templates), 6))
    for o in range(n):
        for i in range(o + 1, n):
            for j in range(i + 1, n):
                for k in range(j + 1, n):
                    for t in range(len(templates)):
                        x = templates[t, :, 0]
                        y = templates[t, :, 1]
                        grams[t] = _gram(x[i] - x[o], x[j] - x[o], x[k] - x[o], y[i] - y[o], y[j] - y[o], y[k] - y[o])
                    for first in range(0, count, LANES):
                        store(sums, first, load(sums, first) + _squared_determinants(planes, first, o, i, j, k, grams))
    return sums


@inlined
def _gram(x1: Lanes, x2: Lanes, x3: Lanes, y1: Lanes, y2: Lanes, y3: Lanes) -> tuple[Lanes, ...]:
    """The diagonal of s sᵀ for three edges, then its entries 12, 13 and 23."""
    diagonal = x1 * x1 + y1 * y1, x2 * x2 + y2 * y2, x3 * x3 + y3 * y3
    return diagonal[0], diagonal[1], diagonal[2], x1 * x2 + y1 * y2, x1 * x3 + y1 * y3, x2 * x3 + y2 * y3


@inlined
def _edge(planes: Array, first: int, start: int, end: int) -> tuple[Lanes, Lanes]:
    _, n, count = planes.shape
    x = load(planes, end * count + first) - load(planes, start * count + first)
    return x, load(planes, (n + end) * count + first) - load(planes, (n + start) * count + first)


@inlined
def _squared_determinants(planes: Array, first: int, o: int, i: int, j: int, k: int, grams: Array) -> Lanes:
    x1, y1 = _edge(planes, first, o, i)
    x2, y2 = _edge(planes, first, o, j)
    x3, y3 = _edge(planes, first, o, k)
    s11, s22, s33, s12, s13, s23 = _gram(x1, x2, x3, y1, y2, y3)
    squares = 0 * x1
    for t in range(len(grams)):
        a = s11 - grams[t, _G11]
        b = s22 - grams[t, _G22]
        c = s33 - grams[t, _G33]
        ab = s12 - grams[t, _G12]
        ac = s13 - grams[t, _G13]
        bc = s23 - grams[t, _G23]
        determinant = a * (b * c - bc * bc) - ab * (ab * c - bc * ac) + ac * (ab * bc - b * ac)
        squares += determinant * determinant
    return squares


@dataclass(frozen=True)
class LinearCombination:
    """Ullman and Basri's scheme: every view's x and y are linear combinations of the learned views'.

    The score is minus the squared distance of the centred image from their span, in the better order.
    Four vertices, or noisy templates, span everything, and then it can only guess.
    """

    title: ClassVar[str] = "Linear combination"
    score_name: ClassVar[str] = "−residual², cm²"
    family: ClassVar[str] = "3D"

    def score(self, task: WireTask, images: ArrayLike) -> Array:
        """Minus the squared residual of images: (..., n, 2) to (...)."""
        outside = _outside_span(task)

        def better_order(block: Array) -> Array:
            return -np.minimum(energies(outside @ block), energies(outside[:, ::-1] @ block))

        return in_blocks(better_order, 2, task.check_stimuli(images))

    def explain(self, task: WireTask, image: Array) -> Explanation:
        """The nearest combination of views."""
        outside = _outside_span(task)
        residuals = np.array([basis.T @ basis @ image for basis in (outside, outside[:, ::-1])])
        return Explanation(
            None, image - residuals[energies(residuals).argmin()], "the nearest combination of all views"
        )


def _outside_span(task: WireTask) -> Array:
    """An orthonormal basis, in rows, of what neither a translation nor the templates' x and y can give."""
    rows = centred(task.templates).mT.reshape(-1, len(task.wire.vertices))
    rows = np.vstack([rows, np.full(rows.shape[1], task.wire.radius)])
    _, sizes, directions = np.linalg.svd(rows, full_matrices=len(rows) < rows.shape[1])
    return directions[np.count_nonzero(sizes > RANK_TOLERANCE * sizes[0]) :]
