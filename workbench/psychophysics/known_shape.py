"""Where a psychometric function lies, if its shape is known."""

from typing import NamedTuple

import numpy as np

from workbench.numerics import Array

_SUREST = 0.99


class Shape(NamedTuple):
    """Proportions correct at some rising distances from the threshold. Past the ends it is level."""

    offsets: Array
    proportions: Array


def running_intervals(shape: Shape, levels: Array, correct: Array, thresholds: Array, log_prior: Array) -> Array:
    """The central 95% of the posterior over a grid of thresholds after each trial, (trials, 2)."""
    right = np.interp(levels[:, None] - thresholds, shape.offsets, shape.proportions.clip(1 - _SUREST, _SUREST))
    logs = log_prior + np.log(np.where(correct[:, None], right, 1 - right)).cumsum(axis=0)
    cumulative = np.exp(logs - logs.max(axis=1, keepdims=True)).cumsum(axis=1)
    ends = [(cumulative >= share * cumulative[:, -1:]).argmax(axis=1) for share in (0.025, 0.975)]
    return thresholds[np.transpose(ends)]
