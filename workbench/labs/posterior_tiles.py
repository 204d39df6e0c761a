"""An ideal observer's posterior on one trial, as a row of pictures."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from workbench.numerics import Array
from workbench.widgets.gallery import Tile


def posterior_tiles(
    pictures: Mapping[int, NDArray[np.uint8]], names: Sequence[str], posterior: Array, shown: int
) -> list[Tile]:
    """A tile for each class that has a picture, by its position. The likeliest is marked right, wrong or tied."""
    is_likeliest = np.isclose(posterior, posterior.max())
    right_or_wrong = "✓ " if is_likeliest[shown] else "✗ "
    mark = "= " if is_likeliest.sum() > 1 else right_or_wrong
    tiles = []
    for index, picture in pictures.items():
        share = float(posterior[index])
        picked = bool(is_likeliest[index])
        tiles.append(Tile(picture, f"{mark if picked else ''}{share:.0%} {names[index]}", share, picked))
    return tiles
