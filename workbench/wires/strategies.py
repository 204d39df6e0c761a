"""The observers that a person's choices between wires are set against."""

from dataclasses import replace

from workbench.simulation.fitting.candidates import Candidate
from workbench.wires.observers import catalogue, cues
from workbench.wires.observers.affine import AffineIdeal
from workbench.wires.observers.cues import CueMatcher, Preference
from workbench.wires.observers.matching import AffineNearestNeighbor
from workbench.wires.observers.solid import Rough3D2D

THREE_D = "3D"
TWO_D = "2D"
_IMITATION = 0.2
"""A 2D strategy that nobody thought of may find the true view six times in ten, so that is no sign of 3D."""


def _built_in(name: str) -> Candidate:
    observer = catalogue.OBSERVERS[name]
    return Candidate(name, getattr(observer, "family"), observer)  # noqa: B009


def _led_by(ideal: str, *others: Candidate) -> tuple[Candidate, ...]:
    """A family whose ideal is as likely as all the others together."""
    return replace(_built_in(ideal), weight=len(others)), *others


def _solid(candidate: Candidate, weight: float) -> Candidate:
    return replace(candidate, weight=weight, imitation=_IMITATION)


CANDIDATES = (
    _solid(_built_in(catalogue.IDEAL_3D2D), weight=3),
    _solid(Candidate("3D/2D, ignoring own noise", THREE_D, Rough3D2D(), knows_her_noise=False), weight=3),
    _solid(_built_in(catalogue.LINEAR_COMBINATION), weight=1),
    _solid(_built_in(catalogue.POLYNOMIAL), weight=1),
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
        Candidate("Between midpoints", TWO_D, CueMatcher("distances between midpoints")),
        Candidate("Harmonics", TWO_D, CueMatcher("harmonics")),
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
