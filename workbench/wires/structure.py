"""Shape from views: what a few images with matched vertices say about a 3D wire (Liu and Kersten, section 2.4)."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, stats
from scipy.spatial.transform import Rotation

from workbench import checks
from workbench.numerics import Array
from workbench.numerics.rotations import random_rotations
from workbench.wires.views import RANK_TOLERANCE, centred
from workbench.wires.wire import MAX_VERTICES, Wire

_STARTS = 24
"""The most random poses that a rigid fit starts from."""
_SIGNIFICANCE = 0.01
_UNDETERMINED = (
    "These views do not fix the wire's depth. Add views turned about other axes, not only in the image plane."
)


@dataclass(frozen=True)
class ViewTest:
    """Whether images could show one object.

    Attributes
    ----------
    consistent
        Whether p is at least 0.01.
    residual
        The root of the summed squared distances from the images to the best such object's, in cm.
    p
        How often the stated noise would leave a residual as large.
    """

    consistent: bool
    residual: float
    p: float

    def __bool__(self) -> bool:
        return self.consistent


def two_view_test(first: ArrayLike, second: ArrayLike, noise_sd: float = 0) -> ViewTest:
    """Could two images (n, 2) show one object, up to a 3D affine map? Then Eq. 16's matrix has rank 3 at most.

    Parameters
    ----------
    first, second
        The x and y of the same vertices in each image, (n, 2), in cm. Any two images of four vertices could show
        one object, so it takes five.
    noise_sd
        The standard deviation of each coordinate, in cm. At 0, only rounding is allowed for.

    Returns
    -------
    ViewTest
        Whether they are ``consistent``, which is also its truth value, with the ``residual`` in cm and its ``p``.

    Examples
    --------
    >>> from workbench import WireTask
    >>> one, other = (WireTask(Wire.random(seed=seed)).templates for seed in (1, 2))
    >>> two_view_test(one[0], one[7]).consistent, two_view_test(one[0], other[7]).consistent
    (True, False)
    """
    rows = _rows(_images([first, second], fewest_vertices=5))
    residual = np.linalg.svd(rows, compute_uv=False)[3]
    n = rows.shape[1]
    return _verdict(rows, residual, df=n - 4, noise_sd=noise_sd)


def three_view_test(first: ArrayLike, second: ArrayLike, third: ArrayLike, noise_sd: float = 0) -> ViewTest:
    """Could three images (n, 2) show one rigid object?

    Rank 3 of their 6×n matrix is necessary, but an object that is stretched between views passes that
    too. So this fits a rigid object and three rotations, and tests what is left.

    Parameters
    ----------
    first, second, third
        The x and y of the same vertices in each image, (n, 2), in cm. It takes four vertices or more.
    noise_sd
        The standard deviation of each coordinate, in cm. At 0, only rounding is allowed for.

    Returns
    -------
    ViewTest
        Whether they are ``consistent``, which is also its truth value, with the ``residual`` in cm and its ``p``.
    """
    rows = _rows(_images([first, second, third], fewest_vertices=4))
    size = float(np.linalg.norm(rows))

    def left_over(turns: Array) -> Array:
        rotations = Rotation.from_rotvec(turns.reshape(2, 3)).as_matrix()
        cameras = np.vstack([np.eye(2, 3), rotations[0, :2], rotations[1, :2]])
        shape = np.linalg.lstsq(cameras, rows)[0]
        return (rows - cameras @ shape).ravel() / size

    poses = random_rotations(2 * _STARTS, checks.generator(0))
    starts = Rotation.from_matrix(poses).as_rotvec().reshape(_STARTS, 6)
    least = np.inf
    for start in starts:
        fit = optimize.least_squares(left_over, start, method="lm")
        least = min(least, float(np.linalg.norm(fit.fun)))
        if least < RANK_TOLERANCE / 10:
            break
    n = rows.shape[1]
    return _verdict(rows, least * size, df=3 * n - 9, noise_sd=noise_sd)


def recover_wire(images: ArrayLike) -> Wire:
    """The 3D wire behind three or more orthographic images (k, n, 2), posed as in the first.

    Images cannot tell it from its reversal in depth, which has the opposite z. A flat wire takes
    at least four different views. Noise is averaged over, but hides that a wire is flat.

    Parameters
    ----------
    images
        The x and y of the same vertices in each image, (k, n, 2), in cm. It takes four vertices or more.

    Returns
    -------
    Wire
        Centred, in cm, with z along the first image's line of sight.

    Examples
    --------
    >>> from workbench import WireTask
    >>> wire = Wire.random(seed=1)
    >>> found = recover_wire(WireTask(wire).templates)
    >>> np.allclose(abs(found.vertices), abs(wire.vertices))
    True
    """
    stack = _images(images, fewest_vertices=4)
    checks.integer("The number of images", len(stack), 3)
    left, sizes, right = np.linalg.svd(_rows(stack), full_matrices=False)
    rank = min(3, int(np.count_nonzero(sizes > RANK_TOLERANCE * sizes[0])))
    # Images are cameras @ shape up to an unknown linear map, and that views are rotations fixes its metric.
    cameras = left[:, :rank].reshape(-1, 2, rank)
    shape = sizes[:rank, None] * right[:rank]
    if rank < 2:
        raise ValueError("The wire is a straight line, and any length above its longest image would fit.")
    metric = _solid_metric(cameras) if rank == 3 else _flat_metric(cameras)
    if np.linalg.eigvalsh(metric)[0] <= 0:
        raise ValueError("No rigid wire fits these images. Check that their vertices are in the same order.")
    root = np.linalg.cholesky(metric)
    camera = cameras[0] @ root
    view = _solid_view(camera) if rank == 3 else _flat_view(camera)
    rigid_shape = np.linalg.solve(root, shape)
    return Wire((view @ rigid_shape).T)


def _solid_view(camera: Array) -> Array:
    """The rotation whose first two rows are nearest to a camera (2, 3)."""
    left, _, right = np.linalg.svd(camera, full_matrices=False)
    x_axis, y_axis = left @ right
    return np.vstack([x_axis, y_axis, np.cross(x_axis, y_axis)])


def _flat_view(camera: Array) -> Array:
    """A plane's camera (2, 2), with the row of depths that makes up for its foreshortening."""
    missing, directions = np.linalg.eigh(np.eye(2) - camera.T @ camera)
    depths = np.sqrt(max(missing[1], 0)) * directions[:, 1]
    return np.vstack([camera, depths])


def _solid_metric(cameras: Array) -> Array:
    """The G for which every camera A has A G Aᵀ = I."""
    equations = np.einsum("kai,kbj->kabij", cameras, cameras)
    equations = (equations + equations.mT).reshape(-1, 9) / 2
    identities = np.tile(np.eye(2).ravel(), len(cameras))
    metric, _, rank, _ = np.linalg.lstsq(equations, identities, rcond=RANK_TOLERANCE)
    if rank < 6:
        raise ValueError(_UNDETERMINED)
    return metric.reshape(3, 3)


def _flat_metric(cameras: Array) -> Array:
    """A plane is never shortened along its axis of tilt, so det(A G Aᵀ − I) = 0, which is linear in G and det G."""
    equations = np.c_[(cameras.mT @ cameras).reshape(-1, 4), -(np.linalg.det(cameras) ** 2)]
    solution, _, rank, _ = np.linalg.lstsq(equations, np.ones(len(cameras)), rcond=RANK_TOLERANCE)
    if rank == 4:
        return solution[:4].reshape(2, 2)
    if rank == 3:
        candidates = _two_solutions(equations, solution)
        fitting = [metric for metric in candidates if _only_foreshortens(cameras, metric)]
        pairs = itertools.combinations(fitting, 2)
        if fitting and all(np.allclose(a, b, atol=1e-2 * np.abs(a).max()) for a, b in pairs):
            return np.mean(fitting, axis=0)
    raise ValueError(_UNDETERMINED)


def _two_solutions(equations: Array, solution: Array) -> list[Array]:
    """Where one direction is free, that the last unknown is det G leaves two points on it."""
    symmetry = [0, 1, -1, 0, 0]
    free = np.linalg.svd(np.vstack([equations, symmetry])).Vh[-1]
    g = solution[:4].reshape(2, 2)
    h = free[:4].reshape(2, 2)
    slope = g[0, 0] * h[1, 1] + g[1, 1] * h[0, 0] - 2 * g[0, 1] * h[0, 1] - free[4]
    steps = np.roots([np.linalg.det(h), slope, np.linalg.det(g) - solution[4]]).real
    return [g + step * h for step in steps]


def _only_foreshortens(cameras: Array, metric: Array) -> bool:
    """Whether every camera's largest stretch is 1."""
    stretches = np.linalg.eigvalsh(cameras @ metric @ cameras.mT)
    return np.allclose(stretches[:, 1], 1, atol=1e-3)


def _images(images: object, fewest_vertices: int) -> Array:
    stack = checks.finite_array("images", images)
    if stack.ndim != 3 or stack.shape[2] != 2:
        raise ValueError(f"Each image must have shape (n, 2), so that together they are (k, n, 2), not {stack.shape}.")
    checks.integer("The number of vertices", stack.shape[1], fewest_vertices, MAX_VERTICES)
    if not np.ptp(stack, axis=1).any():
        raise ValueError("All the vertices coincide in every image.")
    return stack


def _rows(images: Array) -> Array:
    """The centred x and y of each image as rows, (2k, n)."""
    return centred(images).mT.reshape(-1, images.shape[1])


def _verdict(rows: Array, residual: float, df: int, noise_sd: float) -> ViewTest:
    rounding = RANK_TOLERANCE * np.sqrt(np.mean(rows**2))
    sd = max(checks.number("noise_sd", noise_sd, 0), rounding)
    p = float(stats.chi2.sf((residual / sd) ** 2, df))
    return ViewTest(p >= _SIGNIFICANCE, float(residual), p)
