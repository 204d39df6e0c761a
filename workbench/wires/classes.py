"""What a class's runs of the wire task say about 2D and 3D, and how many students that takes."""

import math
from functools import cached_property

import numpy as np
from scipy import stats

from workbench.experiments.efficiencies import Efficiencies, Reference
from workbench.numerics import Array
from workbench.psychophysics.efficiencies import in_percent
from workbench.psychophysics.estimate import Z_95, Estimate
from workbench.psychophysics.statistics import Significance
from workbench.wires.observers.catalogue import BEST_2D, CONTROL
from workbench.wires.views import CONDITIONS


class WireEfficiencies(Efficiencies):
    """Efficiencies on learned and novel views, beside a control and the best 2D observer tried."""

    @property
    def best_2d(self) -> float:
        """What the best 2D observer would get on novel views."""
        return self.of_model(BEST_2D, "novel")

    @property
    def references(self) -> list[Reference]:
        return [
            Reference("best 2D observer tried", {"novel": self.best_2d}),
            Reference("no-memory control", {views: self.of_model(CONTROL, views) for views in CONDITIONS}),
        ]

    @cached_property
    def against_best_2d(self) -> Estimate:
        """The efficiency on novel views against that observer. Only above 1 does it rule out any 2D strategy."""
        return Efficiencies(self.outcomes, BEST_2D).mean["novel"]

    @property
    def log_gains(self) -> Array:
        """For each run, the log of novel ÷ learned efficiency."""
        return self.logs("novel") - self.logs("learned")

    @cached_property
    def gain(self) -> Significance | None:
        """The paired t test on the logs, of novel against learned. It counts the model's simulation error too."""
        gains = self.log_gains
        if len(gains) < 2 or not np.isfinite(gains).all() or not np.ptp(gains):
            return None
        models_errors = [np.ptp(self.model_margins(views)) / (2 * Z_95) for views in CONDITIONS]
        t = gains.mean() / math.hypot(stats.sem(gains), *models_errors)
        df = len(gains) - 1
        return Significance("t", float(t), (df,), float(2 * stats.t.sf(abs(t), df)))

    def sentence(self, label: str) -> str:
        test = f" ({self.gain})" if self.gain else ""
        learned, novel = (in_percent(self.mean[views]) for views in ("learned", "novel"))
        return f"{label}: {learned} on learned views and {novel} on novel ones{test}. {self.on_2d('they reach')}"

    def on_2d(self, who_reaches: str) -> str:
        """Only beating the best 2D observer rules the others out, and failing to rules nothing out."""
        found = self.against_best_2d
        low, high = found.interval
        share = f"{in_percent(found)} ({in_percent(low)} to {in_percent(high)})"
        start = f"On novel views {who_reaches} {share} of the best 2D observer tried"
        if low > 1:
            return f"{start}, so none of the 2D observers tried could do this."
        return f"{start}. Short of a clear 100%, that does not tell 2D from 3D."
