"""The four conditions of Kersten's (1999) Fig. 4: does the square seem to move in depth?"""

from workbench import checks
from workbench.experiments.procedure import Choice, Procedure, Question, Screen
from workbench.shadows.scene import DEPTHS, Illusion

CONDITIONS = {
    f"{source} {light}": Illusion(light, source) for source in ("extended", "point") for light in ("above", "below")
}
_CHOICES = (
    Choice("yes", "Yes, it moves in depth (F)", ("f", "ArrowLeft")),
    Choice("no", "No, it stays still (J)", ("j", "ArrowRight")),
)


class ShadowProcedure(Procedure):
    """Blocks of the four conditions, each in its own random order.

    No answer is right, and the level is the greatest displacement.
    """

    default_trials = 12
    practice = 0
    conditions = tuple(CONDITIONS)
    responses = tuple(choice.value for choice in _CHOICES)

    def introduction(self) -> list[Screen]:
        text = (
            "Watch the central square for a few seconds. Say whether it seems to move "
            "towards and away from you. There is no right answer."
        )
        return [Screen("Does the square move?", text)]

    def question(self, number: int) -> Question:
        block, place = divmod(number, len(CONDITIONS))
        condition = list(CONDITIONS)[checks.generator(self.seed, block).permutation(len(CONDITIONS))[place]]
        return Question(
            condition,
            float(DEPTHS[-1]),
            {"answer": ""},
            lambda: Screen(
                "Does the central square move in depth?", film=CONDITIONS[condition].frames(), choices=_CHOICES
            ),
        )
