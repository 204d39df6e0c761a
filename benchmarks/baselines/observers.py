"""The wire observers in vectorised NumPy: a speed baseline, not a model of style.

V is a wire (n, 3) and S images (trials, n, 2).
"""

import itertools

import numpy as np
from scipy.spatial.transform import Rotation as R
from scipy.special import i0e
from scipy.special import logsumexp as lse

SIGMA = 0.254


def views(V, sg=1):
    return np.array(
        [
            R.from_euler(a, sg * x, degrees=True).apply(V)[:, :2]
            for a, x in [("x", k) for k in range(0, 360, 60)] + [("y", k) for k in range(60, 360, 60)]
        ]
    )


def both(T):
    return np.concatenate([T, T[:, ::-1]])


def log_rotation_kernel(T, S, s):
    a = S.reshape(len(S), -1) @ T.reshape(len(T), -1).T
    b = S[..., 0] @ T[..., 1].T - S[..., 1] @ T[..., 0].T
    r = np.hypot(a, b) / s**2
    return -((S**2).sum((1, 2))[:, None] + (T**2).sum((1, 2))) / 2 / s**2 + r + np.log(i0e(r))


def ideal_2d2d(V, S, s=SIGMA, T=None):
    T = both(views(V) if T is None else T)
    return lse(log_rotation_kernel(T, S, s), 1) - np.log(len(T)) - len(V) * np.log(2 * np.pi * s * s)


def sphere_points(N):
    k = np.arange(N) + 0.5
    z = 1 - 2 * k / N
    p = k * np.pi * (3 - 5**0.5)
    th = np.arccos(z)
    return R.from_euler("zy", np.c_[p, th])


def ideal_3d2d(V, S, N=40000):
    return ideal_2d2d(V, S, T=(V @ sphere_points(N).as_matrix().transpose(0, 2, 1))[..., :2])


def ideal_3d3d(V, X):
    u, w = np.polynomial.legendre.leggauss(2000)
    o = []
    for W in (V, V[::-1]):
        F = X.transpose(0, 2, 1) @ W / SIGMA**2
        s = np.linalg.svd(F, compute_uv=False)
        s[:, 2] *= np.sign(np.linalg.det(F))
        a = (s[:, 0] - s[:, 1])[:, None] * (1 - u) / 2
        b = (s[:, 0] + s[:, 1])[:, None] * (1 + u) / 2
        o.append(
            lse(np.log(0.5 * w * i0e(a) * i0e(b)) + a + b + s[:, 2:] * u, 1)
            - ((X**2).sum((1, 2)) + (W**2).sum()) / 2 / SIGMA**2
            - 7.5 * np.log(2 * np.pi * SIGMA**2)
        )
    return lse(o, 0) - np.log(2)


def affine_nearest_neighbor(V, S, pooling="exp", transform="template", width=0.125):
    T = both(views(V))
    S = S - S.mean(1, keepdims=True)
    if transform == "template":
        D = 1 - np.einsum("tij,sij->st", T @ np.linalg.pinv(T), S @ S.transpose(0, 2, 1)) / (S**2).sum((1, 2))[:, None]
    else:
        D = 1 - np.einsum("sij,tij->st", S @ np.linalg.pinv(S), T @ T.transpose(0, 2, 1)) / (T**2).sum((1, 2))
    return lse(-D / 2 / width**2, 1) if pooling == "exp" else -D.sum(1)


def grbf(V, S, width, raw=False):
    T = both(views(V))
    c = np.linalg.pinv(np.exp(log_rotation_kernel(T, T, width)), rcond=1e-10) @ np.ones(len(T))
    f = np.exp(log_rotation_kernel(T, S, width)) @ c
    return f if raw else np.minimum(f, 2 - f)


def polynomial(V, S, correspondence="exact"):
    T = views(V)
    T = both(T) if correspondence != "exact" else T
    o = 0
    for c in itertools.combinations(range(len(V)), 4):
        c = list(c)
        s = S[:, c[1:]] - S[:, c[:1]]
        t = T[:, c[1:]] - T[:, c[:1]]
        o = o - (np.linalg.det((s @ s.transpose(0, 2, 1))[:, None] - t @ t.transpose(0, 2, 1)) ** 2).sum(1)
    return o


def linear_combination(V, S):
    M = views(V).transpose(0, 2, 1).reshape(-1, len(V))
    P = np.linalg.pinv(M, rcond=1e-5) @ M
    S = S - S.mean(1, keepdims=True)
    return -np.minimum(*[((x - P @ x) ** 2).sum((1, 2)) for x in (S, S[:, ::-1])])


def threshold(f, V, cond, N=4000, seed=0, s=SIGMA):
    r = np.random.default_rng(seed)
    P = views(V)[r.integers(11, size=N)] if cond == "learned" else (V @ R.random(N, rng=r).as_matrix())[..., :2]
    t = f(V, P + s * r.normal(size=P.shape))
    z = r.normal(size=P.shape)
    lo = s
    hi = s * 30
    for _ in range(11):
        m = (lo * hi) ** 0.5
        q = f(V, P + m * z)
        p = np.mean((t > q) + 0.5 * (t == q))
        lo, hi = (lo, m) if p >= 0.75 else (m, hi)
    return (lo * hi) ** 0.5
