"""The size of class that an effect needs."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from workbench.numerics import Array

MOST_STUDENTS = 5000
WANTED_POWER = 0.8


def power(students: ArrayLike, effect: float, log_sd: float) -> Array:
    """How often a paired t test at p < 0.05 finds this factor, given the sd of the log differences."""
    df = np.asarray(students) - 1
    shift = abs(math.log(effect)) / log_sd * np.sqrt(students)
    critical_f = stats.f.isf(0.05, 1, df)
    return stats.ncf.sf(critical_f, 1, df, np.minimum(shift**2, 1e4))


def power_curve(effect: float, log_sd: float) -> dict[str, Array]:
    """The `power` of classes of 3 to 300, as a table."""
    students = np.unique(np.geomspace(3, 300, 60).round())
    return {"students": students, "power": power(students, effect, log_sd)}


def students_needed(effect: float, log_sd: float) -> int | None:
    """The fewest who find this factor four times in five, or None if that is over `MOST_STUDENTS`."""
    students = np.arange(3, MOST_STUDENTS + 1)
    enough = students[power(students, effect, log_sd) >= WANTED_POWER]
    return int(enough[0]) if len(enough) else None
