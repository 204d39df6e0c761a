"""The lessons' diagrams, by name."""

from collections.abc import Callable

from workbench import checks
from workbench.course import idea_diagrams, image_diagrams, wire_diagrams
from workbench.course.drawing import Drawing

DIAGRAMS: dict[str, Callable[[], Drawing]] = {
    "matched filter": image_diagrams.matched_filter,
    "summing out": idea_diagrams.summing_out,
    "affine fit": wire_diagrams.affine_fit,
    "learned views": wire_diagrams.learned_views,
    "efficiency": idea_diagrams.efficiency,
    "internal noise": idea_diagrams.internal_noise,
    "virtual view": wire_diagrams.virtual_view,
    "telling trial": wire_diagrams.telling_trial,
    "snr": image_diagrams.snr,
    "small turn": image_diagrams.small_turn,
    "shadow": idea_diagrams.shadow,
}


def diagram(name: str) -> Drawing:
    """One of the course's diagrams, drawn from the same code as the labs.

    Parameters
    ----------
    name
        As its notebook gives it.

    Returns
    -------
    Drawing
        End a cell with it.
    """
    return DIAGRAMS[checks.choice("diagram", name, DIAGRAMS)]()
