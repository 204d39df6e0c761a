"""What the compiled kernels share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit
from numba.core.dispatcher import Dispatcher
from numpy.typing import NDArray

from workbench.numerics.kernel_cache import KernelCache

Array = NDArray[Any]

_FAINTEST_LOG = -700
"""exp is slow below this, where its result underflows."""


def kernel(function: Callable[..., object]) -> Dispatcher:
    """Compile a serial, cached kernel that releases the GIL, so that threads can share the cores."""
    dispatcher = njit(nogil=True, error_model="numpy")(function)
    dispatcher._cache = KernelCache(function)  # numba has no public way to choose a cache.
    return dispatcher


def inlined(function: Callable[..., object]) -> Dispatcher:
    """Compile a piece of a kernel, which costs no call and cannot be used from Python."""
    return njit(error_model="numpy", forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)


def log_sum_exp(terms: Array, axis: int = -1) -> Array:
    """log Σ exp(terms), where at least one is finite. SciPy's general one takes five times as long."""
    top = terms.max(axis=axis, keepdims=True)
    shares = np.exp(np.maximum(terms - top, _FAINTEST_LOG))
    return top.squeeze(axis) + np.log(shares.sum(axis=axis))
