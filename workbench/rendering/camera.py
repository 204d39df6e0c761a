"""How meshes are imaged: the size, the light, and `render`."""

import math
from dataclasses import dataclass

import numpy as np
import trimesh
from numpy.typing import ArrayLike

from workbench import checks
from workbench.numerics import Array
from workbench.numerics.rotations import Rotations, as_rotations
from workbench.rendering.raster import Surface, rasterise, untiled
from workbench.rendering.surfaces import as_surface

_UP = math.radians(21)
_LEFT = math.radians(15)
PAPER_LIGHT = (-math.sin(_LEFT) * math.cos(_UP), math.sin(_UP), math.cos(_LEFT) * math.cos(_UP))
"""21° above and 15° to the left of the line of sight."""
MAX_SIZE = 2048
MAX_PIXELS = 2**31
EDGE = 1.001
"""How far an object may reach from the centre of the image, with room for rounding."""


@dataclass(frozen=True)
class Camera:
    """The arguments of `render` that stay the same from view to view. ``light`` is kept as a tuple."""

    size: int = 128
    light: ArrayLike = PAPER_LIGHT
    silhouette: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "size", checks.integer("size", self.size, 4, MAX_SIZE))
        object.__setattr__(self, "silhouette", checks.flag("silhouette", self.silhouette))
        light = checks.finite_array("light", self.light)
        if light.shape != (3,) or not light.any():
            raise ValueError(f"light must be the x, y and z of a direction towards it, not {self.light!r}.")
        object.__setattr__(self, "light", tuple(light.tolist()))

    def tiled(self, surface: Surface, rotations: Array) -> Array:
        """Images in the renderer's own order of pixels, which is as good as any for dot products."""
        light = np.array(self.light) / np.linalg.norm(self.light)
        return rasterise(surface, np.array(rotations, order="C"), self.size, light, self.silhouette)

    def images(self, surface: Surface, rotations: Array) -> Array:
        """Images (k, size, size)."""
        return untiled(self.tiled(surface, rotations), self.size)


def render(
    mesh: trimesh.Trimesh,
    rotations: Rotations,
    size: int = 128,
    *,
    light: ArrayLike = PAPER_LIGHT,
    silhouette: bool = False,
    crop: bool = False,
) -> Array:
    """Orthographic, Lambertian images of a mesh on black.

    Parameters
    ----------
    mesh
        In half image widths, so that the image spans −1 to 1. It is shaded on both sides, by the vertex normals
        that it was given. Without any, it is smooth except across edges that bend by more than 35°.
    rotations
        The views: a matrix (3, 3), several (k, 3, 3), or a SciPy ``Rotation``. R takes a vertex v to R v.
    size
        The width and the height of an image, from 4 to 2,048 pixels.
    light
        The direction (3,) towards the light, fixed to the viewer: x right, y up, z to the eye. It is the only light.
    silhouette
        Draw the object in plain white.
    crop
        Allow views in which the object runs off the image, which are otherwise refused.

    Returns
    -------
    ndarray
        Images (k, size, size) of uint8, in linear grey levels, with the top row first.

    Examples
    --------
    >>> from workbench import object_set
    >>> render(object_set("geometric")[0], np.eye(3)[None], size=64).shape
    (1, 64, 64)
    """
    camera = Camera(size, light, silhouette)
    views = as_rotations("rotations", rotations)
    if len(views) * size**2 > MAX_PIXELS:
        raise ValueError(f"{len(views):,} images of {size}×{size} would take over 2 GB. Render them in batches.")
    surface = as_surface(mesh)
    if not checks.flag("crop", crop) and surface.radius > EDGE and (problem := cut_off(mesh, views)):
        raise ValueError(f"{problem}, or give crop=True.")
    return camera.images(surface, views)


def cut_off(mesh: trimesh.Trimesh, views: Array) -> str:
    """If a view would cut the mesh off: a message with a remedy, and with no full stop so that another can follow."""
    points = mesh.vertices[mesh.referenced_vertices]
    far_points = points[np.linalg.norm(points, axis=1) > 1]
    if not len(far_points):
        return ""
    for number, view in enumerate(views, 1):
        reach = np.abs(far_points @ view[:2].T).max()
        if reach > EDGE:
            return (
                f"In view {number} the mesh reaches {reach:.3g} half image widths from the centre, so the image would "
                "cut it off. Pass it through load_objects, which centres and scales it"
            )
    return ""
