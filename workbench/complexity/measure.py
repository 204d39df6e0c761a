"""Measuring view complexity. Views are rendered, folded into running sums and dropped, so memory does not grow."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import closing

import numpy as np
import trimesh
from numpy.typing import ArrayLike

from workbench.complexity.decisions import RULES, SNRS, accuracies
from workbench.complexity.design import CHUNK, PAPER_MAX_VIEWS, TEST_VIEWS, Design, Objects, Settings
from workbench.complexity.evidence import Evidence, chunk_evidence, compare, evidence_in, probes_of
from workbench.complexity.prerendered import PrerenderedDesign
from workbench.complexity.results import ComplexityResult
from workbench.numerics import Array
from workbench.parallel import in_order
from workbench.progress import progress_bar
from workbench.rendering.camera import PAPER_LIGHT, Camera

Progress = Generator[tuple[float, ComplexityResult | None], None, None]


def view_complexity(
    objects: Iterable[trimesh.Trimesh] | Mapping[str, ArrayLike],
    max_views: int = PAPER_MAX_VIEWS,
    trials: int = 600,
    seed: int = 0,
    executor: Executor | None = None,
    *,
    test_sets: int = 4,
    view_range: str = "all",
    size: int = 128,
    light: ArrayLike = PAPER_LIGHT,
    silhouette: bool = False,
    priors: tuple[float, ...] | None = None,
    focus: int | None = None,
    progress: bool = True,
) -> ComplexityResult:
    """The ideal observer's threshold for naming objects in pixel noise, as the number of their views grows.

    Parameters
    ----------
    objects
        2 to 100 meshes, from `object_set` or `load_objects`. Or your own views of each by name, as from `load_images`,
        of up to 256×256. Those are rounded to 256 grey levels, and the curve ends at the fewest that an object has.
    max_views
        Tasks have 8, 16, 32 and so on views of each object, up to this. Fewer are the first of the same views.
    trials
        In each test set.
    seed
        Fixes the views and the noise.
    executor
        Where the work runs: by default, on threads over the local cores. The numbers do not depend on it.
    test_sets
        Each shows 8 views of each object. More give VX a smaller error.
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
    settings = Settings(max_views, trials, seed, test_sets, view_range, camera, priors, focus)
    design = (
        PrerenderedDesign.of(objects, settings) if isinstance(objects, Mapping) else Design(Objects(objects), settings)
    )
    bar = progress_bar(1, progress, bar_format="{l_bar}{bar}| {elapsed}<{remaining}")
    with bar, closing(measuring(design, executor)) as steps:
        for share, so_far in steps:
            bar.update(share - bar.n)
            if so_far is not None:
                result = so_far
    return result


def measuring(design: Design, executor: Executor | None = None) -> Progress:
    """Yield the share that is done, with the result so far whenever it has grown. Closing the generator cancels."""
    settings = design.settings
    count = len(design.objects)
    done: list[Array] = []

    def result(problem: str = "") -> ComplexityResult:
        return ComplexityResult(
            design.objects.names, settings, tuple(settings.sizes[: len(done)]), np.array(done), problem
        )

    if problem := design.obstacle():
        done = [np.full((len(RULES), 2, settings.test_sets, len(SNRS)), np.nan)] * len(settings.sizes)
        yield 1, result(problem)
        return
    varied = list(range(count)) if settings.focus is None else [settings.focus]
    order = [(index, size) for index in range(count) if index not in varied for size in settings.sizes]
    order += [(index, size) for size in settings.sizes for index in varied]
    evidence: dict[int, Evidence] = {}
    views = dict.fromkeys(range(count), 0)
    with closing(_gathering(design, order, executor)) as gathered:
        for index, views[index], evidence[index] in gathered:
            share = sum(views.values()) / (count * settings.max_views)
            if index == varied[-1] and views[index] == settings.sizes[len(done)]:
                done.append(accuracies(design, [evidence[i] for i in range(count)], list(views.values())))
                yield share, result()
            else:
                yield share, None


def _gathering(
    design: Design, order: list[tuple[int, int]], executor: Executor | None
) -> Generator[tuple[int, int, Evidence], None, None]:
    """Bring objects up to numbers of views in this order. Yield the object, its views and its evidence as they grow."""
    starts = TEST_VIEWS * np.arange(design.settings.test_sets)
    head = design.settings.tested_views
    latest: dict[int, Evidence] = {}

    def chunks() -> Iterator[tuple[int, int, int]]:
        for index, size in order:
            first = 1 << (size - 1).bit_length() - 1
            if size > head:
                yield from ((index, start, min(start + CHUNK, size)) for start in range(first, size, CHUNK))

    size_sent = design.objects.nbytes
    with closing(in_order(chunk_evidence, ((design, *chunk) for chunk in chunks()), executor, size_sent)) as results:
        # A task must hold its test views (footnote 5), so while it is small each test set has its own block.
        waiting = chunks()
        for index, size in order:
            if size <= head:
                block = 1 << (size - 1).bit_length()
                firsts = np.maximum(starts // block * block, starts + TEST_VIEWS - size)
                latest[index] = evidence_in(
                    compare(design, index, 0, int(firsts.max()) + size), probes_of(design), firsts, size
                )
                yield index, size, latest[index]
                continue
            stop = 0
            while stop < size:
                stop = next(waiting)[2]
                latest[index] = latest[index].joined(next(results))
                yield index, stop, latest[index]
