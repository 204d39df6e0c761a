import numba
import numpy as np
import pytest
from scipy import special

from workbench.numerics import lanes, log_sum_exp
from workbench.numerics.special import exp, i0e


def mapped(function, values):
    @numba.njit
    def loop(values):
        out = np.empty_like(values)
        for i in range(0, len(values), 16):
            lanes.store(out, i, function(lanes.load(values, i)))
        return out

    return loop(values)


@pytest.mark.parametrize(("dtype", "reach", "tolerance"), [(np.float32, 80, 1e-5), (np.float64, 700, 2e-13)])
def test_exp(dtype, reach, tolerance):
    x = np.r_[np.linspace(-reach, reach, 4092), -1e30, -np.inf, 1e30, np.inf].astype(dtype)
    found = mapped(exp, x)
    np.testing.assert_allclose(found[:-4], np.exp(x[:-4].astype(float)), rtol=tolerance)
    assert found[-4] == found[-3] == 0
    assert np.isfinite(found).all()


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-5), (np.float64, 1e-10)])
def test_i0e(dtype, tolerance):
    x = np.r_[0, np.geomspace(1e-6, 1e12, 4095)].astype(dtype)
    np.testing.assert_allclose(mapped(i0e, x), special.i0e(x.astype(float)), rtol=tolerance)


def test_lanes_reduce_and_compare(rng):
    @numba.njit
    def reduced(values):
        x = lanes.load(values, 3)
        return lanes.total(x), lanes.largest(x), lanes.bits(x > 0), lanes.total(lanes.where(x > 0, 1 - x / 2, 5))

    values = rng.normal(size=20)
    x = values[3:19]
    assert reduced(values) == pytest.approx(
        (x.sum(), x.max(), (x > 0) @ 2 ** np.arange(16), np.where(x > 0, 1 - x / 2, 5).sum())
    )


def test_log_sum_exp(rng):
    terms = np.c_[1e3 * rng.normal(size=(5, 7)), np.full(5, -np.inf)]
    np.testing.assert_allclose(log_sum_exp(terms), special.logsumexp(terms, axis=1))
