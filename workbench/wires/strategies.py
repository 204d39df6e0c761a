"""The observers that a person's choices between wires are set against."""

from dataclasses import replace

from workbench.simulation.fitting.candidates import Candidate
from workbench.wires.observers import catalogue, cues
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.cues import CueMatcher, Preference
from workbench.wires.observers.matching import AffineNearestNeighbor

THREE_D = "3D"
TWO_D = "2D"


def _built_in(name: str) -> Candidate:
    observer = catalogue.OBSERVERS[name]
    return Candidate(name, getattr(observer, "family"), observer)  # noqa: B009


def _led_by(ideal: str, *others: Candidate) -> tuple[Candidate, ...]:
    """A family whose ideal is as likely as all the others together."""
    return replace(_built_in(ideal), weight=len(others)), *others


CANDIDATES = (
    *_led_by(catalogue.IDEAL_3D2D, _built_in(catalogue.LINEAR_COMBINATION), _built_in(catalogue.POLYNOMIAL)),
    *_led_by(
        catalogue.IDEAL_2D2D,
        replace(_built_in(catalogue.PAPER_AFFINE), knows_her_noise=False),
        *(
            Candidate(f"Affine, γ = {gamma:g}, m = {m}", TWO_D, AffineIdeal(gamma, m))
            for gamma, m in ((0.05, 4), (0.1, 12), (0.2, 1), (0.3, 6), (2.54, 1))
        ),
        _built_in(catalogue.AFFINE_NEIGHBOUR),
        Candidate("Affine neighbour, sum", TWO_D, AffineNearestNeighbor("sum")),
        Candidate("Affine neighbour, Eq. 14", TWO_D, AffineNearestNeighbor(transform="stimulus")),
        _built_in(catalogue.NEAREST_VIEW),
        Candidate("Segment lengths", TWO_D, CueMatcher("segment lengths")),
        Candidate("Range of lengths", TWO_D, CueMatcher("segment lengths", "range")),
        Candidate("Joint angles", TWO_D, CueMatcher("joint angles")),
        Candidate("All distances", TWO_D, CueMatcher("distances")),
        Candidate("Longest distances", TWO_D, CueMatcher("distances", "ratio", either_end=False)),
        Candidate("Cloud of distances", TWO_D, CueMatcher("distances", "cloud", either_end=False)),
        _built_in(catalogue.CONTROL),
    ),
)
"""The 3D family knows the wire, or uses a relation that all of its views obey. The 2D family compares images."""

_IN_ORDER = ("segment lengths", "distances", "harmonics", "outline", "places", "radii")
DECOYS = (
    *(each.observer for each in CANDIDATES if each.family == TWO_D),
    *(CueMatcher(cue, against) for cue in cues.CUES for against in cues.COMPARISONS),
    *(CueMatcher(cue, against, either_end=False) for cue in _IN_ORDER for against in cues.COMPARISONS),
    *(Preference(trait, sign) for trait in cues.TRAITS for sign in (1, -1)),
)
"""They are not fitted. Trials are chosen so that none of them agrees with the 3D family either, which leaves little
that a 2D strategy could use to pass for 3D."""
