"""The viewing sphere: how well an observer explains the wire from each direction.

The eye at longitude and latitude 0 looks along −z at the unturned wire, and the poles are on y.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.spatial.transform import Rotation

from workbench.numerics import Array
from workbench.numerics.rotations import seen_from
from workbench.simulation.protocols import Observer
from workbench.wires.observers.protocol import scores
from workbench.wires.task import WireTask
from workbench.wires.views import both_orders, pose, project

LONGITUDES = np.arange(-90, 271, 6.0)
LATITUDES = np.arange(-90, 91, 6.0)


@dataclass(frozen=True, eq=False)
class SphereMap:
    """An observer's scores of the noiseless wire, a row for each of `LATITUDES`, and where it learned."""

    scores: Array
    learned: Array

    def columns(self) -> dict[str, Array]:
        """The scores as a table."""
        longitude, latitude = np.meshgrid(LONGITUDES, LATITUDES)
        return {"longitude": longitude.ravel(), "latitude": latitude.ravel(), "score": self.scores.ravel()}


def coordinates(views: Array) -> Array:
    """The eye's longitude (−90° to 270°) and latitude for views (..., 3, 3), as (..., 2)."""
    x, y, z = np.moveaxis(views[..., 2, :], -1, 0)
    return np.stack([(np.degrees(np.arctan2(x, z)) + 90) % 360 - 90, np.degrees(np.arcsin(y.clip(-1, 1)))], axis=-1)


def views_from(task: WireTask, places: Array) -> Array:
    """The views from places (k, 2) on the sphere, each turned in the image plane to its nearest template.

    A direction leaves that turn open, and an observer with few copies cares about it. This choice makes
    the map show what rotation in depth costs, and makes a learned direction give its learned view.
    """
    views = seen_from(places[:, 0], places[:, 1])
    images, templates = (
        points @ [1, 1j] for points in (project(task.wire.vertices, views), both_orders(task.templates))
    )
    overlap = images.conj() @ templates.T
    nearest = (2 * np.abs(overlap) - (np.abs(templates) ** 2).sum(axis=1)).round(9).argmax(axis=1)
    turns = np.angle(overlap[np.arange(len(views)), nearest])
    return Rotation.from_rotvec(turns[:, None] * [0, 0, 1]).as_matrix() @ views


def sphere_map(task: WireTask, observer: Observer) -> SphereMap:
    """Score the noiseless wire from every direction of the grid."""
    return SphereMap(scores(task, observer, _posed_on_grid(task)), coordinates(task.learned_views))


@lru_cache(maxsize=2)
def _posed_on_grid(task: WireTask) -> Array:
    places = np.stack(np.meshgrid(LONGITUDES, LATITUDES), axis=-1)
    posed = pose(task.wire.vertices, views_from(task, places.reshape(-1, 2)))
    return posed.reshape(*places.shape[:2], -1, 3)
