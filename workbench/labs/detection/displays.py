"""What a `DetectionLab` computes for each display."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from workbench.detection import places, studies
from workbench.detection.detectors import Detector, Trial
from workbench.detection.evidence import Evidence
from workbench.detection.stakes import Stakes
from workbench.detection.studies import Columns
from workbench.images.screens import on_screen
from workbench.labs.detection import sentences
from workbench.labs.detection.settings import DetectionSettings
from workbench.labs.framework.displays import Display, Inputs, Memo, Steps
from workbench.parallel import stoppable
from workbench.plots import detection as plots
from workbench.plots.style import Figure
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Caption, Gallery, Tile

YES_OR_NO = "Yes or no"
PAYOFFS = "Priors and payoffs"
INTERVALS = "Two intervals"
EFFICIENCY = "Efficiency"
PLACES = "Unknown place"

Pair = tuple[LiveFigure, LiveFigure]


class _Spread(NamedTuple):
    detector: Detector
    evidence: Evidence


class _Table(NamedTuple):
    detector: Detector
    columns: Columns


class _OnStage(NamedTuple):
    detector: Detector
    trial: Trial


def displays(stage: Gallery, answer: Caption, figures: Mapping[str, Pair]) -> list[Display[DetectionSettings]]:
    """The displays, in the order in which they are brought up to date."""
    memo = Memo(6)

    def on_stage(detector: Detector, is_present: bool) -> _OnStage:
        return _OnStage(detector, memo(detector.trial, is_present))

    # A user's function may take any time, and must not keep the next request waiting.
    def spread(detector: Detector) -> Steps:
        return stoppable(lambda: _Spread(detector, memo(Detector.spread, detector)))

    def tabled(study: Callable[[Detector], Columns]) -> Callable[[Detector], Steps]:
        return lambda detector: stoppable(lambda: _Table(detector, memo(study, detector)))

    def with_ideal(detector: Detector) -> Steps:
        return stoppable(lambda: [memo(studies.curves, each) for each in (detector, detector.ideal)])

    return [
        Display(stage, _trial_inputs, on_stage, _tiles),
        Display(
            answer,
            _trial_inputs,
            on_stage,
            lambda found, criterion: sentences.on_trial(found.trial, criterion),
            marks=lambda s: (s.criterion,),
        ),
        *_of_criterion(figures[YES_OR_NO], figures[PAYOFFS], spread),
        Display(
            figures[INTERVALS][0],
            lambda s: (s.detector,),
            spread,
            lambda found: plots.intervals(found.evidence, found.detector.seed),
            page=INTERVALS,
            slow=True,
            say=lambda found: sentences.on_intervals(found.evidence),
        ),
        Display(
            figures[INTERVALS][1],
            _at_any_contrast,
            tabled(studies.curves),
            lambda found, contrast: plots.two_designs(found.columns, contrast),
            marks=lambda s: (s.contrast,),
            table=lambda found, _: found.columns,
            page=INTERVALS,
            slow=True,
        ),
        Display(
            figures[EFFICIENCY][0],
            _at_any_contrast,
            with_ideal,
            lambda both: plots.against_ideal(*both),
            page=EFFICIENCY,
            slow=True,
        ),
        Display(
            figures[EFFICIENCY][1],
            _at_any_contrast,
            tabled(studies.by_noise),
            lambda found: plots.equivalent_noise(found.columns, found.detector),
            table=lambda found: found.columns,
            page=EFFICIENCY,
            slow=True,
            say=lambda found: sentences.on_efficiency(found.columns, found.detector),
        ),
        Display(
            figures[PLACES][0],
            _trial_inputs,
            on_stage,
            lambda found: plots.place_map(found.trial, found.detector.shifts),
            page=PLACES,
        ),
        Display(
            figures[PLACES][1],
            _at_any_contrast,
            tabled(studies.by_places),
            lambda found: plots.uncertainty(found.columns, found.detector.shifts),
            table=lambda found: found.columns,
            page=PLACES,
            slow=True,
            say=lambda found: sentences.on_places(found.columns, found.detector),
        ),
    ]


def _of_criterion(plain: Pair, weighted: Pair, spread: Callable[[Detector], Steps]) -> list[Display[DetectionSettings]]:
    """Dragging the criterion or the stakes only redraws these."""

    def display(figure: LiveFigure, page: str, draw: Callable[..., object]) -> Display[DetectionSettings]:
        return Display(
            figure, lambda s: (s.detector,), spread, draw, lambda s: (s.criterion, s.stakes), page=page, slow=True
        )

    def weighted_by(found: _Spread, criterion: float, stakes: Stakes | None = None) -> Figure:
        return plots.distributions(found.detector, found.evidence, criterion, stakes)

    def points(found: _Spread, _criterion: float, stakes: Stakes) -> Columns:
        return studies.operating_points(found.evidence, stakes)

    roc = display(plain[1], YES_OR_NO, lambda found, criterion, _: plots.roc(found.evidence, criterion))
    costs = display(weighted[1], PAYOFFS, lambda found, *marks: plots.costs(found.evidence, *marks))
    return [
        display(plain[0], YES_OR_NO, lambda found, criterion, _: weighted_by(found, criterion)),
        replace(roc, table=points, say=lambda found, criterion, _: sentences.on_criterion(found.evidence, criterion)),
        display(weighted[0], PAYOFFS, weighted_by),
        replace(costs, table=points, say=lambda found, *marks: sentences.on_costs(*found, *marks)),
    ]


def _trial_inputs(s: DetectionSettings) -> Inputs:
    return s.detector, s.present


def _at_any_contrast(s: DetectionSettings) -> Inputs:
    return (replace(s.detector, contrast=1.0),)


def _tiles(found: _OnStage) -> list[Tile]:
    return [Tile(on_screen(0.95 * places.SIGNAL), "The signal"), Tile(on_screen(found.trial.stimulus), "Is it here?")]
