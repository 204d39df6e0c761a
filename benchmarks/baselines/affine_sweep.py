"""The affine sweep of Liu & Kersten as a capable NumPy user would write it."""

import numpy as np
from scipy.spatial.transform import Rotation

SIGMA = 0.254
PAPER_GAMMAS = [0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, *range(10, 101, 10)]
GAMMAS = [g * SIGMA for g in PAPER_GAMMAS]  # as prior sd
COPIES = [1, 3, 5, 7, 9, 10, 11, 13, 15, 17, 19, 20, 40, 60, 80]


def learned_views(vertices):
    steps = [("x", a) for a in range(0, 360, 60)] + [("y", a) for a in range(60, 360, 60)]
    return np.array([Rotation.from_euler(x, a, degrees=True).apply(vertices)[:, :2] for x, a in steps])


def score(images, views, gamma, m):
    """log p(image) up to a constant, for images (trials, n, 2)."""
    angles = 2 * np.pi * np.arange(m) / m
    both = np.concatenate([views, views[:, ::-1]])
    T = np.concatenate([both @ [[np.cos(a), np.sin(a)], [-np.sin(a), np.cos(a)]] for a in angles])
    n = T.shape[1]
    lam = (SIGMA / gamma) ** 2
    Q = T.transpose(0, 2, 1) @ T + lam * np.eye(2)
    inv = np.linalg.inv(Q)
    energy = ((images**2).sum((1, 2)) - (images.sum(1) ** 2).sum(1) / (n + lam))[:, None]
    for i in range(2):
        u = images[..., i] @ T[..., 0].T + lam * (i == 0)
        v = images[..., i] @ T[..., 1].T + lam * (i == 1)
        energy = energy - (inv[:, 0, 0] * u * u + 2 * inv[:, 0, 1] * u * v + inv[:, 1, 1] * v * v)
    logs = -energy / (2 * SIGMA**2) - np.log(np.linalg.det(Q))
    top = logs.max(1)
    return top + np.log(np.exp(np.maximum(logs - top[:, None], -700)).sum(1))


def threshold(vertices, gamma, m, trials=2000, seed=0):
    """75% threshold on novel views: climb by x1.4, bisect three times, interpolate."""
    rng = np.random.default_rng(seed)
    views = learned_views(vertices)
    posed = (vertices @ Rotation.from_quat(rng.normal(size=(trials, 4))).as_matrix())[..., :2]
    target = score(posed + SIGMA * rng.normal(size=posed.shape), views, gamma, m)
    noise = rng.normal(size=posed.shape)
    low = (SIGMA, 0.5)
    high = None
    bisections = 0
    while bisections < 3:
        sd = 1.4 * low[0] if high is None else np.sqrt(low[0] * high[0])
        bisections += high is not None
        point = sd, np.mean(target > score(posed + sd * noise, views, gamma, m))
        low, high = (low, point) if point[1] >= 0.75 else (point, high)
    return low[0] * (high[0] / low[0]) ** ((0.75 - low[1]) / (high[1] - low[1]))
