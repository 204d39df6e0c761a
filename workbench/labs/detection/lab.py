"""The live lab of one signal in noise."""

from collections.abc import Hashable, Mapping
from typing import ClassVar

from workbench.detection.detectors import POOLING_NAMES, SUM, Pooling
from workbench.images.task import ImageTask
from workbench.labs.detection import displays as shown
from workbench.labs.detection.script import detection_script
from workbench.labs.detection.settings import DetectionSettings
from workbench.labs.framework.lab import Layout, Offer
from workbench.labs.framework.settings import Changes
from workbench.labs.self_test import SelfTestLab
from workbench.widgets import controls
from workbench.widgets.figure import ClickedPoint, LiveFigure
from workbench.widgets.gallery import Caption, Gallery

_EVEN = {"prior": 0.5, "miss_cost": 1.0, "false_alarm_cost": 1.0, "criterion": 0.0, "tab": shown.PAYOFFS}
_ANYWHERE = {"shifts": 12, "contrast": 0.11, "internal_sd": 0.0, "tab": shown.PLACES}


class DetectionLab(SelfTestLab[DetectionSettings]):
    """Detect one signal in noise: drag the criterion, and the ROC, the costs and the observer's answer follow.

    Every parameter is also a trait: ``lab.criterion = 1`` moves the slider and the plots.

    Examples
    --------
    >>> lab = DetectionLab(contrast=0.06)
    >>> lab.wait() and "d′ = 2.01" in lab.sentence
    True
    >>> lab.close()
    """

    heading = "Detection lab"
    settings_type = DetectionSettings
    tabs = (shown.YES_OR_NO, shown.PAYOFFS, shown.INTERVALS, shown.EFFICIENCY, shown.PLACES)
    presets: ClassVar[Mapping[str, Changes]] = {
        "A cautious observer": {"criterion": 2.0, "tab": shown.YES_OR_NO},
        "A rare signal": _EVEN | {"prior": 0.1},
        "Rare, but costly to miss": _EVEN | {"prior": 0.1, "miss_cost": 9.0},
        "Noise of its own": {"internal_sd": 0.2, "tab": shown.EFFICIENCY},
        "It could be anywhere": _ANYWHERE | {"pooling": SUM},
        "Only the best place counts": _ANYWHERE | {"pooling": "best"},
    }

    def __init__(self, **parameters: object) -> None:
        self._own_pooling: Pooling | None = None
        super().__init__(parameters)
        self.add_class("wb-detection")

    def _script(self) -> str:
        return detection_script(self._settings, self.tab)

    def _to_test(self) -> tuple[ImageTask, Hashable]:
        settings = self._settings
        return settings.detector.task, (settings.shifts, settings.noise_sd)

    def _build(self) -> Layout[DetectionSettings]:
        stage = Gallery()
        answer = Caption()
        figures = {name: (LiveFigure(), LiveFigure()) for name in self.tabs[2:]}
        figures[shown.YES_OR_NO] = LiveFigure(self._drag), LiveFigure()
        figures[shown.PAYOFFS] = LiveFigure(self._drag), LiveFigure(self._drag)
        side = [
            controls.box("wb-night", stage, answer),
            controls.box(
                "wb-controls",
                *map(self._control, ("contrast", "noise_sd", "internal_sd", "shifts", "criterion")),
                controls.box(
                    "wb-row", self._control("present", labelled=False), self._new_noise_button(), self._test_button()
                ),
            ),
        ]
        to_best = controls.button("Use Bayes' criterion", "Where Bayes' rule puts it", self._use_bayes_criterion)
        self._pooling = controls.box("wb-row", self._control("pooling"))
        under = {
            shown.PAYOFFS: [
                controls.box("wb-row", self._control("prior"), to_best),
                controls.box("wb-row", *map(self._control, ("miss_cost", "false_alarm_cost"))),
            ],
            shown.PLACES: [self._pooling],
        }
        pages = {
            name: controls.box("wb-page", controls.box("wb-pair", *pair), *under.get(name, ()))
            for name, pair in figures.items()
        }
        return Layout(side, pages, shown.displays(stage, answer, figures))

    def _offers(self, settings: DetectionSettings) -> Mapping[str, Offer]:
        own = {"Pools by your function": self._own_pooling} if self._own_pooling else {}
        return {"pooling": Offer({**POOLING_NAMES, **own}, settings.pooling)}

    def _show_settings(self, old: DetectionSettings | None, new: DetectionSettings) -> None:
        if callable(new.pooling):
            self._own_pooling = new.pooling
        self._pooling.layout.display = "none" if new.evidence else None
        super()._show_settings(old, new)

    def _drag(self, point: ClickedPoint) -> None:
        self._setter("criterion")(float(f"{point['x']:.3g}"))

    def _use_bayes_criterion(self) -> None:
        self._setter("criterion")(self._settings.stakes.bayes_criterion)
