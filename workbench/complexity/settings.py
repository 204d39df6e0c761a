"""What can be chosen about a measurement of view complexity."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.parameters import Declared, parameter
from workbench.rendering.camera import Camera

CRITERION = 0.79
PAPER_MAX_VIEWS = 24_576
TEST_VIEWS = 8
"""Of each object, in each test set."""
PAPER_TEST_SETS = 4
MAX_OBJECTS = 100
MAX_VIEWS = 10_000_000
MAX_TEST_SETS = 64
MAX_TRIALS = 10_000
MAX_SIZE = 256


def _checked_camera(_name: str, camera: Camera) -> Camera:
    checks.integer("size", camera.size, 8, MAX_SIZE)
    return camera


def _checked_priors(_name: str, priors: ArrayLike) -> tuple[float, ...]:
    return tuple(checks.positive("Each prior", prior) for prior in np.ravel(priors).tolist())


@dataclass(frozen=True)
class Settings(Declared):
    """Everything but the objects that a result depends on."""

    max_views: int = parameter(
        PAPER_MAX_VIEWS,
        "Most views",
        "Where the curve ends. Tasks have 8, 16, 32 and so on views of each object, up to this.",
        limits=(TEST_VIEWS, MAX_VIEWS),
    )
    trials: int | None = parameter(
        None,
        "Trials",
        "In each test set. By default, about 400, or the paper's 600 if the number of test sets is fixed.",
        limits=(2 * TEST_VIEWS, MAX_TRIALS),
    )
    seed: int = parameter(0, "Seed", "Fixes the views and the noise.", limits=(0, math.inf))
    test_sets: int | None = parameter(
        None,
        "Test sets",
        "Each shows 8 views of every object, and more give VX a narrower interval. By default, as many as it takes.",
        limits=(2, MAX_TEST_SETS),
    )
    view_range: str = parameter(
        "all",
        "Views",
        "The rotations that views are drawn from. The front is +z, and y is up.",
        options={"All rotations": "all", "Front half": "frontal", "Front, upright": "upright"},
    )
    camera: Camera = parameter(Camera(), "Camera", "The images' size and light.", check=_checked_camera)
    priors: tuple[float, ...] | None = parameter(
        None, "Priors", "How often each object is shown. By default, equally.", check=_checked_priors
    )
    focus: int | None = parameter(
        None,
        "Focus",
        "Vary one object's views alone, for its own VX in this context. It is that object's position.",
        limits=(0, MAX_OBJECTS - 1),
    )
    method: str = parameter(
        "pooled",
        "Method",
        "One fit to the pooled accuracy of all test sets, or the paper's mean of a fit to each of four.",
        options={"One pooled fit": "pooled", "The paper's method": "paper"},
    )
    precision: float = parameter(
        1.3, "Precision", "Test sets are added until the 95% interval is within this factor.", limits=(1.0, 100.0)
    )
    criterion: float = parameter(
        CRITERION, "Criterion", "The proportion correct at which that precision is wanted.", limits=(0.0, 1.0)
    )
    noise: str = parameter(
        "pixel",
        "Noise",
        "Where it is added: to the image, or to a wire's vertices.",
        options={"Pixels": "pixel", "Vertices": "vertex"},
    )

    @property
    def is_pooled(self) -> bool:
        """Whether the method is ours."""
        return self.method == "pooled"

    @property
    def fixed_sets(self) -> int | None:
        """The number of test sets, unless it depends on how they turn out."""
        return self.test_sets or (None if self.is_pooled else PAPER_TEST_SETS)

    @property
    def sizes(self) -> list[int]:
        """The numbers of views of the f-tasks: 8, 16, 32 and so on, and the largest."""
        return [*(2**k for k in range(3, (int(self.max_views) - 1).bit_length())), int(self.max_views)]
