"""Straightforward float32 BLAS implementation of Tjan & Legge (1998) view complexity.

Lengths are in half image widths (1.0 = 64 px).  With s = a/sigma the log likelihood of
template T for stimulus aX + sigma N is  s^2 (X.T - T.T/2) + s N.T  (Eq. A3 corrected).
SNR = s^2 * mean energy of the 24 test views of the block.
"""

import numpy as np
from numba import njit

SIZES = np.array([8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 24576])
_UP, _LEFT = np.radians([21, 15])
LIGHT = np.array([-np.sin(_LEFT) * np.cos(_UP), np.sin(_UP), np.cos(_LEFT) * np.cos(_UP)])


# ---- orthographic Gouraud/Lambertian z-buffer renderer ----
@njit(cache=True, fastmath=True, error_model="numpy", nogil=True)
def render(verts, normals, faces, rots, size=128):
    out = np.zeros((len(rots), size * size), np.uint8)
    depth = np.empty(size * size, np.float32)
    p = np.empty((len(verts), 4))  # column, row, depth, grey
    half = size / 2
    for view in range(len(rots)):
        R = rots[view]
        img = out[view]
        depth[:] = -1e9
        lx = LIGHT[0] * R[0, 0] + LIGHT[1] * R[1, 0] + LIGHT[2] * R[2, 0]
        ly = LIGHT[0] * R[0, 1] + LIGHT[1] * R[1, 1] + LIGHT[2] * R[2, 1]
        lz = LIGHT[0] * R[0, 2] + LIGHT[1] * R[1, 2] + LIGHT[2] * R[2, 2]
        for i in range(len(verts)):
            x = verts[i, 0]
            y = verts[i, 1]
            z = verts[i, 2]
            p[i, 0] = half - 0.5 + half * (R[0, 0] * x + R[0, 1] * y + R[0, 2] * z)
            p[i, 1] = half - 0.5 - half * (R[1, 0] * x + R[1, 1] * y + R[1, 2] * z)
            p[i, 2] = R[2, 0] * x + R[2, 1] * y + R[2, 2] * z
            p[i, 3] = 255 * max(0.0, normals[i, 0] * lx + normals[i, 1] * ly + normals[i, 2] * lz)
        for f in range(len(faces)):
            a = faces[f, 0]
            b = faces[f, 1]
            c = faces[f, 2]
            ux = p[b, 0] - p[a, 0]
            uy = p[b, 1] - p[a, 1]
            vx = p[c, 0] - p[a, 0]
            vy = p[c, 1] - p[a, 1]
            area = ux * vy - uy * vx
            if area > -1e-9:  # back face
                continue
            uz = p[b, 2] - p[a, 2]
            vz = p[c, 2] - p[a, 2]
            ug = p[b, 3] - p[a, 3]
            vg = p[c, 3] - p[a, 3]
            zx = (uz * vy - vz * uy) / area
            zy = (vz * ux - uz * vx) / area
            gx = (ug * vy - vg * uy) / area
            gy = (vg * ux - ug * vx) / area
            z0 = p[a, 2] - zx * p[a, 0] - zy * p[a, 1]
            g0 = p[a, 3] - gx * p[a, 0] - gy * p[a, 1] + 0.5
            if p[a, 1] > p[b, 1]:
                a, b = b, a
            if p[b, 1] > p[c, 1]:
                b, c = c, b
            if p[a, 1] > p[b, 1]:
                a, b = b, a
            xa = p[a, 0]
            ya = p[a, 1]
            xb = p[b, 0]
            yb = p[b, 1]
            xc = p[c, 0]
            yc = p[c, 1]
            sac = (xc - xa) / (yc - ya)
            sab = (xb - xa) / max(yb - ya, 1e-12)
            sbc = (xc - xb) / max(yc - yb, 1e-12)
            for row in range(max(0, int(np.ceil(ya))), min(size, int(np.ceil(yc)))):
                x0 = xa + sac * (row - ya)
                x1 = xa + sab * (row - ya) if row < yb else xb + sbc * (row - yb)
                for col in range(max(0, int(np.ceil(min(x0, x1)))), min(size, int(np.ceil(max(x0, x1))))):
                    k = np.uint64(row * size + col)
                    z = z0 + zx * col + zy * row
                    if z > depth[k]:
                        depth[k] = z
                        img[k] = np.uint8(g0 + gx * col + gy * row)
    return out


# ---- protocol ----
def dot_products(meshes, rots, noise, render, size=128, chunk=1024):
    """XT (96, 3, V), NT (trials, 3, V), TT (3, V).  Test views: the first 32 of each object."""
    views = rots.shape[1]
    X = np.vstack([render(*m, r[:32], size) for m, r in zip(meshes, rots, strict=False)]) / np.float32(255)
    probes = np.vstack([X, noise])
    dots = np.empty((len(probes), 3, views), np.float32)
    TT = np.empty((3, views), np.float32)
    for i, mesh in enumerate(meshes):
        for j in range(0, views, chunk):
            T = render(*mesh, rots[i, j : j + chunk], size)
            T = T / np.float32(255)
            dots[:, i, j : j + chunk] = probes @ T.T
            TT[i, j : j + chunk] = np.einsum("ij,ij->i", T, T)
    return dots[:96], dots[96:], TT


def accuracy(s, A, NT, test, batch=4):
    """Proportion correct at s = a/sigma.  A = XT - TT/2; trial t shows test view test[t]."""
    s = np.float32(s)
    right = 0
    for t in range(0, len(test), batch):
        x = test[t : t + batch]
        z = s * s * A[x] + s * NT[t : t + batch]
        z -= z.max(axis=(1, 2), keepdims=True)
        np.maximum(z, -80, out=z)  # denormals would slow exp down
        right += (np.exp(z, out=z).sum(2).argmax(1) == x // 32).sum()
    return right / len(test)


def thresholds(XT, NT, TT, criterion=0.79, steps=12):
    """Threshold SNR (4 test sets, sizes) by bisection of log10 SNR in [-1, 4]."""
    sizes = SIZES[TT.shape[1] >= SIZES]
    A = XT - TT / 2
    out = np.empty((4, len(sizes)))
    t = np.arange(len(NT))
    for k in range(4):
        obj = (t + k) % 3
        view = 8 * k + (t + k) // 3 % 8
        energy = TT[obj, view].mean()
        for m, n in enumerate(sizes):
            first = 8 * k // n * n  # footnote 5: the task must hold the test views
            task = np.s_[:, :, first : first + n]
            lo = -1.0
            hi = 4.0
            for _ in range(steps):
                mid = (lo + hi) / 2
                if accuracy(np.sqrt(10**mid / energy), A[task], NT[task], 32 * obj + view) < criterion:
                    lo = mid
                else:
                    hi = mid
            out[k, m] = 10 ** ((lo + hi) / 2)
    return out
