"""The script behind a `DetectionLab`'s Code button."""

from dataclasses import fields

from workbench.functions import in_script
from workbench.labs.detection import displays as shown
from workbench.labs.detection.settings import DetectionSettings

_STUDIES = {shown.INTERVALS: "curves", shown.EFFICIENCY: "by_noise", shown.PLACES: "by_places"}


def detection_script(s: DetectionSettings, tab: str) -> str:
    """It makes one tab's `table`. A function of the user's own appears by its name."""
    arguments = ", ".join(f"{each.name}={in_script(getattr(s, each.name))}" for each in fields(s.detector))
    return f"""\
import pandas as pd
from workbench.detection import studies
from workbench.detection.detectors import Detector
from workbench.detection.stakes import Stakes

detector = Detector({arguments})
{_tab(s, tab)}
"""


def _tab(s: DetectionSettings, tab: str) -> str:
    if tab in _STUDIES:
        return f"table = pd.DataFrame(studies.{_STUDIES[tab]}(detector))"
    return f"""\
stakes = {s.stakes!r}
evidence = detector.spread()
table = pd.DataFrame(studies.operating_points(evidence, stakes))
print(evidence.d_prime, studies.operating_points(evidence, stakes, {s.criterion!r}))"""
