"""Exercises on wires."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

import workbench as wb
from workbench.course.builds.build import Build, Case, Mistake
from workbench.numerics import Array
from workbench.wires.task import WireTask


def _residuals(images: Array, basis: Array) -> Array:
    each = [np.linalg.lstsq(basis, image)[1].sum() for image in images.reshape(-1, *images.shape[-2:])]
    return np.reshape(each, images.shape[:-2])


def _affine_residuals(images: Array, template: Array) -> Array:
    return _residuals(images, np.column_stack([template, np.ones(len(template))]))


AFFINE_FIT = Build(
    lambda rng: (rng.normal(1, 3, (3, 7, 5, 2)), rng.normal(0, 3, (5, 2))),
    _affine_residuals,
    "a least-squares affine fit",
    [
        Mistake("That map can stretch and shear the template, but not move it. Keep the column of ones.", _residuals),
        Mistake(
            "That is the distance to the template as it is. Take the distance to the fit.",
            lambda images, template: ((images - template) ** 2).sum(axis=(-2, -1)),
        ),
        Mistake(
            "Leave it squared: that is what a Gaussian's exponent has.", lambda *case: np.sqrt(_affine_residuals(*case))
        ),
        Mistake("Sum the squares, and do not take their mean.", lambda *case: _affine_residuals(*case) / 10),
        Mistake("The sign is reversed: a good fit leaves little unexplained.", lambda *case: -_affine_residuals(*case)),
    ],
    "The fit is basis @ np.linalg.pinv(basis) @ images. Square what is left, and sum over the last two axes.",
)


def _wire_images(rng: Generator) -> Case:
    task = WireTask(wb.Wire.random(seed=int(rng.integers(100))))
    views = np.concatenate([task.templates[:4], task.templates[4:7, ::-1]])
    return task, views + rng.normal(0, 0.5, views.shape)


def _distances(task: WireTask, images: Array, ends: tuple[int, ...] = (1, -1)) -> Array:
    templates = np.concatenate([task.templates[:, ::end] for end in ends])
    return ((images[:, None] - templates) ** 2).sum(axis=(2, 3))


def _one_way(task: WireTask, images: Array) -> Array:
    return _distances(task, images, ends=(1,))


NEAREST_VIEW = Build(
    _wire_images,
    wb.NearestView().score,
    "wb.NearestView",
    [
        Mistake(
            "The higher score is chosen, so a small distance must score high. Put a minus in front.",
            lambda *case: _distances(*case).min(axis=1),
        ),
        Mistake(
            "Nearly. It does not know which end of the wire is which, so add task.templates[:, ::-1].",
            lambda *case: -_one_way(*case).min(axis=1),
        ),
        Mistake(
            "Put a minus in front, and add the templates read from the other end: task.templates[:, ::-1].",
            lambda *case: _one_way(*case).min(axis=1),
        ),
        Mistake(
            "That is the farthest template. Take the minimum first, and then change the sign.",
            lambda *case: -_distances(*case).max(axis=1),
        ),
        Mistake(
            "That would choose alike, but leave the distance squared.",
            lambda *case: -np.sqrt(_distances(*case).min(axis=1)),
        ),
    ],
    "images[..., None, :, :] - templates sets each image against each template. Square it, and sum the last two axes.",
)


def _joined(arm: Array, signs: ArrayLike, step: int = -1) -> Array:
    return np.concatenate([arm, np.zeros((1, 3)), (arm * signs)[::step]])


MIRROR = Build(
    lambda rng: (rng.normal(0, 3, (2, 3)),),
    lambda arm: _joined(arm, [-1, 1, 1]),
    "the arm's reflection in the plane x = 0",
    [
        Mistake(
            "The second arm is in the wrong order. It runs from the middle outwards, so reverse its rows.",
            lambda arm: _joined(arm, [-1, 1, 1], 1),
        ),
        Mistake(
            "That reflects it through a point. A mirror changes the sign of x alone.", lambda arm: _joined(arm, -1)
        ),
        Mistake("The second arm lies on the first. Change the sign of its x.", lambda arm: _joined(arm, 1)),
    ],
    "Stack the arm, the point [0, 0, 0], and then arm[::-1] * [-1, 1, 1].",
)
