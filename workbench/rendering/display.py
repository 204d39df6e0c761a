"""From luminance to the numbers that a screen takes."""

import numpy as np

from workbench.numerics import Array


def srgb(luminance: Array | float) -> Array:
    """Linear luminance, clipped to the range from 0 to 1, as sRGB bytes."""
    linear = np.clip(luminance, 0, 1)
    encoded = np.where(linear > 0.0031308, 1.055 * linear ** (1 / 2.4) - 0.055, 12.92 * linear)
    return np.rint(255 * encoded).astype(np.uint8)


def from_srgb(values: Array) -> Array:
    """The linear luminance of sRGB values from 0 to 1."""
    return np.where(values > 0.04045, ((values + 0.055) / 1.055) ** 2.4, values / 12.92)
