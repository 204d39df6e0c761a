"""What a `ShadowLab` computes for each display, and how it words it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.experiments.shadow_procedure import CONDITIONS
from workbench.labs.displays import Display
from workbench.plots import shadows as plots
from workbench.rendering.display import srgb
from workbench.shadows import edges
from workbench.shadows.inference import LOSSES, ShadowInference
from workbench.shadows.scene import Illusion
from workbench.widgets.gallery import Tile

ILLUSION, REVEAL, BAYES, JOINT, EDGES, JUNCTIONS = "Look", "Reveal", "Bayes", "Light × depth", "Edges", "Junctions"
FILM, DISC = "film", "disc"

_ON_FILM = (
    "Does the square float towards you and back? Put a finger on one of its corners: not one of its pixels changes. "
    "Only the shadow moves. Now try a point light, light from below, and a light shadow."
)
_ON_ARRANGEMENTS = {
    "moving square": "The square moves along the line of sight, under a steady light. This is what people see.",
    "moving light": "The square is still, and the light swings out and grows. People assume that lights stay put.",
    "transparent patch": "There is no shadow: a tinted film slides between the square and the board.",
    "transparent background": "There is no shadow: the board is see-through, and a dark card slides behind it.",
}


def displays(widgets: Mapping[str, Any]) -> list[Display]:
    """The displays, given the widget of each tab, of the film and of the disc."""

    def page(name: str, inputs: Any, compute: Any, draw: Any, say: Any, **more: Any) -> Display:
        return Display(widgets[name], inputs, compute, draw, page=name, say=say, **more)

    def as_is(value: Any) -> Any:
        return value

    return [
        Display(widgets[FILM], lambda s: (s.illusion,), Illusion.frames),
        page(ILLUSION, lambda s: (s.bright,), _last_frames, as_is, lambda _: _ON_FILM),
        page(
            REVEAL,
            lambda s: ((s.illusion, s.arrangement),),
            as_is,
            as_is,
            lambda shown: f"{_ON_ARRANGEMENTS[shown[1]]} From straight on, all four give the same film.",
        ),
        page(
            BAYES,
            lambda s: (s.inference,),
            as_is,
            plots.bayes_rule,
            _on_bayes,
            marks=lambda s: (s.explicit, s.loss),
            table=_bayes_columns,
        ),
        page(JOINT, lambda s: (s.inference,), as_is, plots.light_and_depth, _on_joint, table=_robustness_columns),
        page(EDGES, lambda s: (s.aperture,), as_is, _edge_tiles, _on_edges),
        Display(
            widgets[DISC],
            lambda s: (s.over_dark, s.over_light),
            lambda *pair: [Tile(srgb(edges.junction(*pair)), str(edges.junction_kind(*pair)).capitalize())],
            page=JUNCTIONS,
        ),
        page(
            JUNCTIONS,
            lambda s: ((s.over_dark, s.over_light),),
            as_is,
            lambda pair: plots.junction_map(*pair),
            _on_junction,
        ),
    ]


def _last_frames(bright: bool) -> list[Tile]:
    """The four conditions of Fig. 4."""
    films = {name: replace(illusion, bright=bright).frames() for name, illusion in CONDITIONS.items()}
    return [
        Tile(srgb(film.image(-1)[::2, ::2]), name.capitalize().replace(" ", " light from "))
        for name, film in films.items()
    ]


def _edge_tiles(aperture: float) -> list[Tile]:
    hidden = aperture <= edges.SAME_WITHIN
    return [Tile(srgb(scene), "?" if hidden else cause) for cause, scene in edges.through_aperture(aperture).items()]


def _on_edges(aperture: float) -> str:
    if aperture <= edges.SAME_WITHIN:
        return (
            "Five edges, the same to the last pixel. An edge detector would answer alike to "
            "each. Widen the aperture to see what caused them."
        )
    return "The same edge is paint, a step in depth, a corner, a highlight or a shadow. Only its context says which."


def _on_junction(pair: tuple[float, float]) -> str:
    kind, (alpha, layer) = edges.junction_kind(*pair), edges.metelli(*pair)
    if kind == "shadow":
        return (
            f"Both fields are dimmed by about one factor, {pair[1] / edges.GROUND[1]:.2g}. "
            "A shadow does that, and so does a dark filter."
        )
    if kind == "transparency":
        return (
            "The edge keeps its sign and loses contrast, as behind a veil that passes "
            f"{alpha:.0%} of the light and has a luminance of {layer:.2g}."
        )
    why = "reverses or vanishes" if alpha <= 0 else "is no weaker" if alpha >= 1 else "needs an impossible veil"
    return f"Inside the disc the edge {why}. No shadow or veil does that, so it looks like two patches of paint."


def _on_bayes(inference: ShadowInference, explicit: str, loss: str) -> str:
    best = getattr(getattr(inference, explicit), LOSSES[loss])
    if explicit == "depth":
        found = f"depth is {best:.3g} cm, which puts the light at {np.degrees(np.arctan2(inference.x, best)):.0f}°"
    else:
        depth = inference.x / np.tan(np.radians(best)) if best else -1
        found = f"light is at {best:.3g}°" + f", which puts the depth at {depth:.3g} cm" * bool(
            0 < depth < 1.05 * inference.z_max
        )
    return f"With {loss} loss, the best {found}. The image is the same whatever the task, but the best answer is not."


def _on_joint(inference: ShadowInference) -> str:
    x = abs(inference.x)
    if x == 0 or x > inference.z_max:
        return (
            "The shadow would move least at z = |x|, which is not within the depths "
            "allowed, so the nearest end is the most robust."
        )
    return (
        f"Every point of the dotted curve gives this image. At z = {x:.3g} cm, with "
        "the light at 45°, a degree's change of light "
        f"moves the shadow least ({np.radians(2 * x):.2g} cm), so that depth is the least of a coincidence."
    )


def _bayes_columns(inference: ShadowInference, explicit: str, _loss: str) -> dict[str, Any]:
    found = getattr(inference, explicit)
    return {explicit: found.grid, "prior": found.prior, "likelihood": found.likelihood, "posterior": found.density}


def _robustness_columns(inference: ShadowInference) -> dict[str, Any]:
    return {"depth": inference.depth.grid, "cm_per_radian": inference.sensitivity(inference.depth.grid)}
