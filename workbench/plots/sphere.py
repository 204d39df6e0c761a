"""A map of the viewing sphere."""

import numpy as np

from workbench.numerics import Array
from workbench.plots import style
from workbench.plots.style import Figure
from workbench.wires.sphere import LATITUDES, LONGITUDES, SphereMap


def sphere(found: SphereMap, here: Array, score_name: str) -> Figure:
    """Scores by the eye's longitude and latitude, with the learned views and the current one."""
    finite = found.scores[np.isfinite(found.scores)]
    low, high = np.percentile(finite, [3, 100]) if finite.size else (0, 1)
    name = style.plain(score_name)
    shading = {
        "type": "heatmap",
        "x": LONGITUDES.tolist(),
        "y": LATITUDES.tolist(),
        "z": [style.numbers(row) for row in found.scores],
        "zmin": low,
        # Rounding error must not be shaded as if it were a pattern.
        "zmax": max(high, low + 1e-3),
        "zsmooth": "fast",
        "colorscale": style.DARK_TO_LIGHT,
        "colorbar": style.colour_bar(name),
        "hovertemplate": f"{name} %{{z:.3g}}<extra></extra>",
    }
    learned = {"color": style.LEARNED, "size": 9, "line": {"color": "white", "width": 1.2}}
    eye = {"color": "white", "size": 15, "symbol": "cross", "line": {"color": "black", "width": 1.5}}
    return style.figure(
        [
            shading,
            style.through(found.learned, "markers", marker=learned),
            style.scatter(here[:1], here[1:], "markers", marker=eye, cliponaxis=False),
        ],
        "How well each view is explained. Click to go there",
        f"{style.coloured('● learned', style.LEARNED)}  ✚ now. Views are rolled to their nearest template",
        {"r": 66},
        xaxis=style.axis("Longitude of the eye (°)", range=[-90, 270], dtick=90, showgrid=False),
        yaxis=style.axis("Latitude (°)", range=[-90, 90], dtick=30, showgrid=False),
    )
