"""The four conditions of Kersten's (1999) Fig. 4: does the square seem to move in depth?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from workbench import checks
from workbench.experiments.outcomes import Outcome, Pooled
from workbench.experiments.procedure import Procedure
from workbench.experiments.records import Record
from workbench.experiments.screens import Choice, Question, Screen
from workbench.psychophysics.statistics import Significance, p_in_words, wilcoxon
from workbench.shadows.scene import CONDITIONS, DEPTHS


class Contrast(NamedTuple):
    """A property of the light, the value that should give more motion in depth, and the paper's z from 15 observers."""

    varies: str
    stronger: str
    reported_z: float


CONTRASTS = {
    "extended against point light": Contrast("source", "extended", 2.28),
    "light above against below": Contrast("light", "above", 3.028),
}
"""The text has no proportions, so a class can only be set beside these."""


class ShadowProcedure(Procedure):
    """Blocks of the four conditions, each in its own random order.

    No answer is right, and the level is the greatest displacement.
    """

    name = "shadows"
    title = "Does the square move?"
    default_trials = 12
    conditions = tuple(CONDITIONS)
    choices = (
        Choice("yes", "Yes, it moves in depth (F)", ("f", "ArrowLeft")),
        Choice("no", "No, it stays still (J)", ("j", "ArrowRight")),
    )

    def introduction(self) -> list[Screen]:
        text = (
            "Watch the central square for a few seconds. Say whether it seems to move "
            "towards and away from you. There is no right answer."
        )
        return [Screen(self.title, text)]

    def question(self, number: int) -> Question:
        block, place = divmod(number, len(self.conditions))
        order = checks.generator(self.seed, block).permutation(len(self.conditions))
        condition = self.conditions[order[place]]

        def screen() -> Screen:
            film = CONDITIONS[condition].frames()
            return Screen("Does the central square move in depth?", film=film, choices=self.choices)

        return Question(condition, float(DEPTHS[-1]), {"answer": ""}, screen)

    def outcome(self, record: Record) -> "SeenInDepth":
        said_yes = {name: [row["response"] == "yes" for row in record.answered(name)] for name in self.conditions}
        shares = {name: float(np.mean(answers)) if answers else math.nan for name, answers in said_yes.items()}
        return SeenInDepth(record, self, shares)


@dataclass(frozen=True, eq=False)
class SeenInDepth(Outcome):
    """A run's share of "yes", by condition."""

    yes: Mapping[str, float]

    def rows(self) -> list[dict[str, object]]:
        return [{"condition": name, "proportion_yes": share} for name, share in self.yes.items()]

    def sentence(self) -> str:
        seen = ", ".join(f"{share:.0%} with {CONDITIONS[name].lighting}" for name, share in self.yes.items())
        return (
            f"The square's image never moved: only its shadow did. Of the trials, you saw it move in depth on {seen}."
        )

    def sides_of(self, contrast: Contrast) -> tuple[float, float]:
        """Her share in the conditions that should be the stronger, and in the others."""
        is_stronger = np.array([getattr(CONDITIONS[name], contrast.varies) == contrast.stronger for name in self.yes])
        shares = np.array(list(self.yes.values()))
        return float(shares[is_stronger].mean()), float(shares[~is_stronger].mean())

    @classmethod
    def pool(cls, outcomes: Sequence[Self], observer: str) -> "ShadowClass":
        return ShadowClass(outcomes)


@dataclass(frozen=True, eq=False)
class ShadowClass(Pooled):
    """Some runs, and the paper's two contrasts on them."""

    outcomes: Sequence[SeenInDepth] = field(repr=False)

    @property
    def contrasts(self) -> dict[str, Significance | None]:
        """Wilcoxon's test of each person's difference, one-sided like the paper's. None where no answers differ."""
        return {name: self._test(contrast) for name, contrast in CONTRASTS.items()}

    def sentence(self, label: str) -> str:
        untested = "too few runs to test" if len(self.outcomes) < 2 else "no difference to test"
        parts = []
        for name, test in self.contrasts.items():
            ours = untested if test is None else f"z = {test.z:.2f}, one-sided {p_in_words(test.p)}"
            parts.append(f"{name}, {ours} (the paper: z = {CONTRASTS[name].reported_z})")
        return f"{label}: {'; '.join(parts)}."

    def _test(self, contrast: Contrast) -> Significance | None:
        stronger, weaker = np.array([outcome.sides_of(contrast) for outcome in self.outcomes]).T
        try:
            return wilcoxon(stronger, weaker, "greater")
        except ValueError:
            return None
