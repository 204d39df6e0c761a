"""Figures of depth from a shadow, and of X-junctions."""

from collections.abc import Sequence

import numpy as np

from workbench.numerics import Array
from workbench.plots import style
from workbench.plots.rows import offsets
from workbench.plots.style import Figure
from workbench.shadows import edges
from workbench.shadows.experiment import SeenInDepth, ShadowClass
from workbench.shadows.inference import LOSSES, ShadowInference
from workbench.shadows.scene import CONDITIONS

DEPTH_AXIS = "Depth z (cm)"
DIRECTION_AXIS = "Light direction θ (°)"
_POSTERIOR = style.SERIES[1][0]
_KINDS = {"neither": "#d9d9d9", "transparency": "#b9aeee", "shadow": "#77771c"}


def bayes_rule(inference: ShadowInference, explicit: str = "depth", loss: str = "all-or-none") -> Figure:
    """Prior × likelihood = posterior for "depth" or "direction", with the best estimate under each loss."""
    found = getattr(inference, explicit)
    data = []
    curves = [(found.prior, style.SOFT), (found.likelihood, style.SOFT), (found.density, _POSTERIOR)]
    for panel, (curve, colour) in enumerate(curves):
        shading = style.faint(colour, 0.22)
        filled = style.line(found.grid, curve / curve.max(), colour, 2, fill="tozeroy", fillcolor=shading)
        data += style.on_panel(panel, [filled])
    for index, (name, estimate) in enumerate(LOSSES.items()):
        at = getattr(found, estimate)
        colour = style.INK if name == loss else style.SOFT
        height = 0.9 - 0.32 * index
        side = "middle left" if at > found.grid[0] + 0.7 * np.ptp(found.grid) else "middle right"
        text = f" <b>{estimate} {at:.3g}</b> " if name == loss else f" {estimate} "
        marks = [
            style.line([at, at], [0, height], colour, 2.5 if name == loss else 1),
            style.labels([at], [height - 0.12], [text], colour, side),
        ]
        data += style.on_panel(2, marks)
    if explicit == "depth":
        x = style.axis(DEPTH_AXIS, range=[0, inference.z_max])
        other = "the light's direction"
    else:
        x = style.axis(DIRECTION_AXIS, range=[-90, 90], dtick=30)
        other = "depth"
    y = style.axis("Share of the peak", range=[0, 1.08], tickvals=[0, 1])
    layout = style.panels(["Prior", "× Likelihood", "= Posterior"], 1, x, y, gap=0.085)
    return style.figure(data, f"Bayes' rule, with {other} integrated out", _scope(inference), **layout)


def light_and_depth(inference: ShadowInference) -> Figure:
    """The joint posterior along x = z tan θ, and how much a change of light would move the shadow at each depth."""
    depths = inference.z_max * (np.arange(60) + 0.5) / 60
    degrees = np.linspace(-89, 89, 90)
    joint = inference.joint(depths, degrees, least_noise=0.03 * inference.z_max)
    shading = {
        "type": "heatmap",
        "x": style.numbers(depths),
        "y": style.numbers(degrees),
        "z": (joint / max(joint.max(), 1e-300)).T.round(2).tolist(),
        "zmin": 0,
        "zmax": 1,
        "zsmooth": "fast",
        "colorscale": style.DARK_TO_LIGHT,
        "showscale": False,
        "hoverinfo": "skip",
    }
    z = inference.depth.grid[::3]
    movement = np.radians(inference.sensitivity(z))
    steadiest = max(min(abs(inference.x), inference.z_max), z[0])
    least = float(np.radians(inference.sensitivity(np.array(steadiest))))
    data = [shading, style.line(z, np.degrees(np.arctan2(inference.x, z)), "#e23b3b", 1.5, "dot")]
    robustness = [
        style.line(z, movement, _POSTERIOR, 2.5),
        style.scatter([steadiest], [least], "markers", marker={"color": style.INK, "size": 9}, cliponaxis=False),
        style.labels(
            [steadiest],
            [least],
            [f"  least at z = {steadiest:.3g}  "],
            style.INK,
            "bottom right" if steadiest < 0.6 * inference.z_max else "bottom left",
        ),
    ]
    x = style.axis(range=[0, inference.z_max], showgrid=False)
    return style.figure(
        data + style.on_panel(1, robustness),
        "Many lights and depths give one displacement",
        "top: the joint posterior, blurred to be seen  dotted: x = z tan θ  bottom: robustness",
        xaxis=x | {"showticklabels": False},
        yaxis=style.axis("Light θ (°)", range=[-90, 90], dtick=45, domain=[0.47, 1], showgrid=False),
        xaxis2=x | {"anchor": "y2", "title": style.axis(DEPTH_AXIS)["title"]},
        yaxis2=style.axis(
            "dx/dθ (cm/°)", range=[0, 1.15 * max(movement[-1], 2 * least)], domain=[0, 0.41], anchor="x2"
        ),
        meta={"least_height": style.PANEL_HEIGHT / 0.41},
    )


def junction_map(over_dark: float, over_light: float) -> Figure:
    """Which pairs of grey levels Metelli's rules allow."""
    axis = np.linspace(0, 1, 101)
    kinds = edges.junction_kind(*np.meshgrid(axis, axis))
    regions = {
        "type": "heatmap",
        "x": style.numbers(axis),
        "y": style.numbers(axis),
        "z": sum(index * (kinds == kind) for index, kind in enumerate(_KINDS)).tolist(),  # type: ignore[union-attr]
        "colorscale": [[index / 2, colour] for index, colour in enumerate(_KINDS.values())],
        "showscale": False,
        "hoverinfo": "none",
    }
    here = {"symbol": "cross", "size": 14, "color": "white", "line": {"color": "black", "width": 1.5}}
    data = [
        regions,
        style.labels([0.75, 0.42], [0.3, 0.68], ["neither", "transparency"], "black"),
        style.labels([0.105], [0.42], ["← shadow"], "black", "middle right"),
        style.scatter([over_dark], [over_light], "markers", marker=here, cliponaxis=False),
    ]
    x, y = (
        style.axis(f"Disc over the {ground} field", range=[0, 1], showgrid=False, dtick=0.5)
        for ground in ("dark", "light")
    )
    return style.figure(data, "Metelli's rules", "luminances; click to try a pair", xaxis=x, yaxis=y)


def seen_in_depth(found: ShadowClass, label: str, only: SeenInDepth | None = None) -> Figure:
    """How often the square seemed to move in depth (Kersten's Fig. 4). ``only`` is the one run to get dots."""
    places = list(range(len(CONDITIONS)))
    everyone = _percents(found.outcomes)
    shares = everyone if only is None else _percents([only])
    spread = offsets(len(shares), 0.25)[:, None]
    bars = {
        "type": "bar",
        "x": places,
        "y": style.numbers(everyone.mean(axis=0)),
        "marker": {"color": style.faint(style.SOFT, 0.45)},
    }
    marker = {"color": style.INK, "size": 6 if only is None else 10}
    dots = style.scatter(np.add(places, spread), shares, "markers", marker=marker, cliponaxis=False)
    ticks = [f"{each.source.capitalize()},<br>{each.light}" for each in CONDITIONS.values()]
    return style.figure(
        [bars, dots],
        f"{label}: motion in depth, by light",
        f"bars: the mean  dots: {'each person' if only is None else 'you'}",
        {"b": 66},
        xaxis=style.axis("The light, and where it is", tickvals=places, ticktext=ticks, tickangle=0),
        yaxis=style.axis("Seen to move in depth (%)", range=[0, 104]),
    )


def _percents(outcomes: Sequence[SeenInDepth]) -> Array:
    return 100 * np.array([[each.yes[name] for name in CONDITIONS] for each in outcomes])


def _scope(inference: ShadowInference) -> str:
    extras = {
        "noise": inference.noise_sd,
        "light from above": inference.light_prior != "uniform",
        "the penumbra": inference.penumbra,
    }
    added = [name for name, present in extras.items() if present]
    return f"our extension of the paper: {', '.join(added)}" if added else "the paper's case: no noise and flat priors"
