"""Counts of right answers, as the trials that they stand for."""

import numpy as np

from workbench.numerics import Array


def one_by_one(right: Array, wrong: Array) -> tuple[Array, Array]:
    """For each trial, the position of its counts and whether it was right."""
    repeats = np.column_stack([right, wrong]).round().astype(int).ravel()
    places = np.arange(len(right)).repeat(2)
    answers = np.tile([True, False], len(right))
    return places.repeat(repeats), answers.repeat(repeats)
