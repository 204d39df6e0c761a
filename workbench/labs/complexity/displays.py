"""What a `ComplexityLab` computes for each display, and how it words it."""

from typing import NamedTuple

import numpy as np

from workbench.complexity.design import Design
from workbench.complexity.live import Trial, contact_sheet, memory_of
from workbench.complexity.measure import measuring
from workbench.complexity.results import ComplexityResult
from workbench.complexity.toy import VIEWS, ToyTask, rows, toy_tasks
from workbench.labs.complexity.settings import ComplexitySettings
from workbench.labs.framework.displays import Display, Inputs, Memo
from workbench.labs.posterior_tiles import posterior_tiles
from workbench.numerics.rotations import Matrix
from workbench.plots import complexity as plots
from workbench.psychophysics.crossing import percent
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Gallery, Tile

CURVE = "Threshold curve"
OBJECTS = "Objects"
TOY = "Two-feature toy"
SHEET_VIEWS = 7
_ON_SHEET = (
    "These are the first views of each object on the threshold curve. Tick objects to mix them, or upload your own. "
    "Your files are scaled together, so that size stays a cue, unless you tick Equal sizes."
)


class _OnStage(NamedTuple):
    """One trial, with the objects' names and the one that it shows."""

    names: tuple[str, ...]
    shown: int
    trial: Trial


def displays(
    images: Gallery, verdict: Gallery, curve: LiveFigure, sheet: Gallery, toy: LiveFigure
) -> list[Display[ComplexitySettings]]:
    """The displays, in the order in which they are brought up to date."""
    memo = Memo(size=1)  # Both galleries show the one trial.

    def on_stage(*inputs: object) -> _OnStage:
        return memo(_on_stage, *inputs)

    def trial_inputs(s: ComplexitySettings) -> Inputs:
        return s.live_design, s.shown, s.view, s.contrast, s.noise_sd, s.views

    return [
        Display(images, trial_inputs, on_stage, lambda found: _stage_tiles(found.trial)),
        Display(
            verdict,
            trial_inputs,
            on_stage,
            lambda found: _verdict_tiles(*found),
            table=lambda found: {"object": found.names, "posterior": found.trial.posterior},
        ),
        Display(
            curve,
            inputs=lambda s: (s.design,),
            compute=measuring,
            draw=plots.threshold_curve,
            marks=lambda s: (s.criterion,),
            table=ComplexityResult.table,
            page=CURVE,
            slow=True,
            say=_on_curve,
        ),
        Display(sheet, lambda s: (s.live_design,), _sheet, page=OBJECTS, say=lambda _: _ON_SHEET),
        Display(toy, lambda s: (s.toy_views, s.seed), toy_tasks, plots.toy, table=rows, page=TOY, say=_on_toy),
    ]


def _on_stage(design: Design, shown: int, view: Matrix, contrast: float, noise_sd: float, views: int) -> _OnStage:
    trial = memory_of(design).observe(shown, np.array(view), contrast, noise_sd, views)
    return _OnStage(design.objects.names, shown, trial)


def _stage_tiles(trial: Trial) -> list[Tile]:
    return [Tile(trial.view, "Its image"), Tile(trial.stimulus, f"At SNR {trial.snr:,.0f}")]


def _verdict_tiles(names: tuple[str, ...], shown: int, trial: Trial) -> list[Tile]:
    return posterior_tiles(dict(enumerate(trial.matches)), names, trial.posterior, shown)


def _sheet(design: Design) -> list[Tile]:
    rows = zip(design.objects.names, contact_sheet(design, SHEET_VIEWS), strict=True)
    return [Tile(image, "" if column else name) for name, row in rows for column, image in enumerate(row)]


def _on_curve(result: ComplexityResult, criterion: float) -> str:
    found = result.estimate(criterion)
    if found.at_most:
        return (
            f"At {percent(criterion)} correct the threshold rises by under 10% with more views, so the view "
            f"complexity is at most {found.at_most}, the fewest that were tried."
        )
    if found.plateau:
        low, high = found.interval
        how_many = " so far" if result.running else ", the limit" if result.fell_short else ""
        return (
            f"At {percent(criterion)} correct the fit levels off at about {found.views:,.0f} views "
            f"(95% interval {low:,.0f} to {high:,.0f}, from {result.test_sets} test sets{how_many}). From about "
            f"{found.enough:,.0f} views, unknown ones cost under 10% more than known."
        )
    if found.more_than:
        more = np.ceil(100 * (found.gap - 1))
        cost = f"need {more:,.0f}% more SNR" if np.isfinite(more) else "cannot always be named that well"
        return (
            f"At {percent(criterion)} correct with {found.more_than:,} stored views, unknown views still {cost}. "
            f"No plateau is shown, so the view complexity is given as more than {found.more_than:,}."
        )
    if not result.complete:
        return f"Measured up to {result.sizes[-1]:,} of {result.settings.max_views:,} views. VX needs the whole curve."
    return f"There is no view complexity to give{' yet' if result.running else ''}: {found.reason}."


def _on_toy(tasks: dict[str, ToyTask]) -> str:
    simple, winding = tasks.values()
    if simple.correct > winding.correct:
        moral = "The same number of views draws the winding boundary less well."
    elif winding.correct == 1:
        moral = "That is enough views for either boundary."
    else:
        moral = "These few views happen to suit the winding boundary as well: try more."
    return (
        f"With {simple.stored} of each object's {VIEWS} views stored, the ideal's rule names {simple.correct:.0%} "
        f"of all views rightly in task A and {winding.correct:.0%} in task B. {moral}"
    )
