"""The exercises in which a student writes a function, by name."""

from workbench.course.builds import images, people, wires

BUILDS = {
    "likelihood ratio": images.LIKELIHOOD_RATIO,
    "marginal": images.MARGINAL,
    "affine fit": wires.AFFINE_FIT,
    "nearest view": wires.NEAREST_VIEW,
    "staircase": people.STAIRCASE,
    "pooling": people.POOLING,
    "mirror": wires.MIRROR,
    "evidence": people.EVIDENCE,
    "naming": images.NAMING,
    "nearest neighbour": images.NEAREST_NEIGHBOUR,
    "depth": images.DEPTH,
}
