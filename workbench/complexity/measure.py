"""Measuring view complexity. Views are rendered, folded into running sums and dropped, so memory does not grow."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import replace
from typing import Any

import numpy as np
import trimesh
from numpy.typing import ArrayLike

from workbench.complexity.chains import Chain, Chains, VertexDesign, as_meshes, is_chain
from workbench.complexity.decisions import RULES, SNRS, accuracies
from workbench.complexity.design import CHUNK, Design, Objects
from workbench.complexity.evidence import Evidence, evidence_of
from workbench.complexity.prerendered import PrerenderedDesign
from workbench.complexity.results import ComplexityResult, check_criterion, reachable
from workbench.complexity.settings import CRITERION, PAPER_MAX_VIEWS, TEST_VIEWS, Settings
from workbench.numerics import Array
from workbench.parallel import in_order
from workbench.progress import progress_bar
from workbench.rendering.camera import PAPER_LIGHT, Camera
from workbench.rendering.surfaces import check_listed

Given = Iterable[trimesh.Trimesh] | Iterable[Chain] | Mapping[str, ArrayLike]
Progress = Generator[tuple[float, ComplexityResult | None], None, None]
_FEWEST_ROUNDS = 2
"""The spread of one round's test sets is too uncertain to stop on."""


def view_complexity(
    objects: Given,
    max_views: int = PAPER_MAX_VIEWS,
    trials: int | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    *,
    method: str = "pooled",
    precision: float = 1.3,
    criterion: float | None = None,
    test_sets: int | None = None,
    noise: str = "pixel",
    view_range: str = "all",
    size: int = 128,
    light: ArrayLike = PAPER_LIGHT,
    silhouette: bool = False,
    priors: tuple[float, ...] | None = None,
    focus: int | None = None,
    progress: bool = True,
) -> ComplexityResult:
    """The ideal observer's threshold for naming objects in noise, as the number of their views grows.

    Parameters
    ----------
    objects
        2 to 100 meshes, from `object_set` or `load_objects`, or as many of `Wire`. Or your own views of each by name,
        as from `load_images`, of up to 256×256. Those are rounded to 256 grey levels, and the curve ends at the
        fewest that an object has.
    max_views
        Tasks have 8, 16, 32 and so on views of each object, up to this. Fewer are the first of the same views.
    trials
        In each test set. By default about 400, or the paper's 600 if the number of test sets is fixed.
    seed
        Fixes the views and the noise.
    executor
        Where the work runs: by default, on threads over the local cores. The numbers do not depend on it.
    method
        "pooled" makes one fit to the accuracy of all test sets. "paper" is Tjan and Legge's design: four test sets
        of 600 trials, a fit to each, and the geometric mean of their breakpoints.
    precision, criterion
        Test sets are added, up to 64, until the 95% interval of VX is within this factor at this proportion correct,
        by default 0.79. The result can be read at any other criterion. The paper's method has no such goal.
    test_sets
        Run this many instead. Each shows 8 views of each object.
    noise
        "pixel"; or for wires "vertex", which shows the observer each vertex's x and y in Gaussian noise.
    view_range
        "all" rotations, the "frontal" hemisphere (around +z), or that hemisphere with y kept "upright".
    size, light, silhouette
        As in `render`, with a size of up to 256.
    priors
        How often each object is shown, which the observer knows. By default, equally.
    focus
        The position of one object. Only its views are varied, and the rest keep ``max_views``: single-object VX.
    progress
        Whether to show a bar, once half a second has passed.

    Returns
    -------
    ComplexityResult
        Its ``estimate()`` is VX in views per object, ``thresholds()`` the SNRs, and ``plot()`` the curve.

    Examples
    --------
    >>> from workbench import object_set
    >>> result = view_complexity(object_set("wires"), max_views=256)
    >>> print(result.estimate(criterion=0.79))
    > 256
    """
    camera = Camera(size, light, silhouette)
    wanted_at = CRITERION if criterion is None else criterion
    settings = Settings(
        max_views, trials, seed, test_sets, view_range, camera, priors, focus, method, precision, wanted_at, noise
    )
    design = _design(objects, settings)
    if criterion is not None:
        check_criterion(criterion, len(design.objects), settings.priors)
    bar = progress_bar(1, progress, bar_format="{l_bar}{bar}| {elapsed}<{remaining}")
    with bar, closing(measuring(design, executor)) as steps:
        for share, so_far in steps:
            bar.update(share - bar.n)
            if so_far is not None:
                result = so_far
    return result


def _design(objects: Given, settings: Settings) -> Design:
    check_listed(objects)
    listed: list[Any] = list(objects) if isinstance(objects, Iterable) else [objects]
    are_wires = bool(listed) and all(map(is_chain, listed))
    if not are_wires and any(map(is_chain, objects.values() if isinstance(objects, Mapping) else listed)):
        raise TypeError("Give wires as a list that holds nothing else.")
    if settings.noise == "vertex":
        if not are_wires:
            raise ValueError('noise="vertex" is for wires. Give a list of Wire, as from Wire.random.')
        return VertexDesign(Chains(listed), settings)
    if isinstance(objects, Mapping):
        return PrerenderedDesign.of(objects, settings)
    return Design(Objects(as_meshes(listed) if are_wires else listed), settings)


def measuring(design: Design, executor: Executor | None = None) -> Progress:
    """Yield the share that is done, with the result so far whenever it has grown. Closing the generator cancels.

    The first round's curve grows a size at a time. Each later round adds its test sets when it is whole.
    """
    settings = design.settings
    criterion = reachable(settings.criterion, len(design.objects), settings.priors)
    recorded = replace(settings, trials=design.trials, test_sets=settings.fixed_sets, criterion=criterion)

    def result(proportions: Array, running: bool, problem: str = "") -> ComplexityResult:
        sizes = tuple(settings.sizes[: len(proportions)])
        return ComplexityResult(design.objects.names, recorded, sizes, proportions, problem, running)

    if problem := design.obstacle():
        yield 1, result(np.full((len(settings.sizes), len(RULES), 2, design.sets, len(SNRS)), np.nan), False, problem)
        return
    rounds: list[Array] = []
    for number in range(len(design.rounds)):
        done: list[Array] = []
        with closing(_round(replace(design, round=number), executor)) as steps:
            for share, proportions in steps:
                if proportions is not None:
                    done.append(proportions)
                has_grown = proportions is not None and not rounds and share < 1
                yield _share_done(design, number + share), result(np.array(done), True) if has_grown else None
        rounds.append(np.array(done))
        found = result(np.concatenate(rounds, axis=3), False)
        if len(rounds) == len(design.rounds) or (not settings.fixed_sets and _is_settled(found, len(rounds))):
            yield 1, found
            return
        yield _share_done(design, len(rounds)), replace(found, running=True)


def _share_done(design: Design, rounds: float) -> float:
    """Most runs take two or three rounds, so those fill most of the bar."""
    if design.settings.fixed_sets:
        return rounds / len(design.rounds)
    return float(np.interp(rounds, [0, _FEWEST_ROUNDS + 1, len(design.rounds)], [0, 0.85, 1]))


def _is_settled(result: ComplexityResult, rounds: int) -> bool:
    """Whether more test sets would be wasted."""
    found = result.estimate()
    if found.more_than:
        return found.enough.interval[0] >= found.more_than
    if found.at_most or np.isnan(found.gap):
        return True
    return rounds >= _FEWEST_ROUNDS and found.precision <= result.settings.precision


def _round(design: Design, executor: Executor | None) -> Generator[tuple[float, Array | None], None, None]:
    """Yield the share of a round that is done, with the `accuracies` of each size as it is reached."""
    settings = design.settings
    count = len(design.objects)
    varied = list(range(count)) if settings.focus is None else [settings.focus]
    order = [(index, size) for index in range(count) if index not in varied for size in settings.sizes]
    order += [(index, size) for size in settings.sizes for index in varied]
    chunks = [(index, size, *span) for index, size in order for span in _spans(design, size)]
    jobs = ((design, index, firsts, length) for index, _, firsts, length in chunks)
    evidence: dict[int, Evidence] = {}
    views = [0] * count
    with closing(in_order(evidence_of, jobs, executor, design.objects.nbytes)) as results:
        for (index, size, _, length), found in zip(chunks, results, strict=True):
            if size <= design.tested_views:
                evidence[index] = found
                views[index] = length
            else:
                evidence[index] = evidence[index].joined(found)
                views[index] += length
            share = sum(views) / (count * settings.max_views)
            is_whole = index == varied[-1] and views[index] == size
            yield share, accuracies(design, [evidence[i] for i in range(count)], views) if is_whole else None


def _spans(design: Design, size: int) -> Iterator[tuple[Array, int]]:
    """The views that bring an object up to a size: each test set's first, and how many."""
    block = 1 << (size - 1).bit_length()
    if size <= design.tested_views:
        # A task must hold its test views (footnote 5), so while it is small each test set has its own block.
        yield np.maximum(design.starts // block * block, design.starts + TEST_VIEWS - size), size
    else:
        for start in range(block // 2, size, CHUNK):
            yield np.full(design.sets, start), min(CHUNK, size - start)
