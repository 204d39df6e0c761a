"""What a `ShadowLab` computes for each display, and which sentence goes with it."""

from collections.abc import Mapping
from dataclasses import replace

import ipywidgets

from workbench.labs.framework.displays import Display
from workbench.labs.shadow import sentences
from workbench.labs.shadow.settings import ShadowSettings
from workbench.numerics import Array
from workbench.plots import shadows as plots
from workbench.rendering.display import srgb
from workbench.shadows import edges
from workbench.shadows.inference import ShadowInference
from workbench.shadows.scene import CONDITIONS, Illusion
from workbench.widgets.gallery import Tile

ILLUSION = "Look"
REVEAL = "Reveal"
BAYES = "Bayes"
JOINT = "Light × depth"
EDGES = "Edges"
JUNCTIONS = "Junctions"
FILM = "film"
DISC = "disc"


def displays(widgets: Mapping[str, ipywidgets.Widget]) -> list[Display[ShadowSettings]]:
    """The displays, given the widget of each tab, of the film and of the disc."""
    return [
        Display(widgets[FILM], lambda s: (s.illusion,), Illusion.frames),
        Display(
            widgets[ILLUSION],
            inputs=lambda s: (s.bright,),
            compute=_last_frames,
            draw=lambda tiles, _illusion: tiles,
            marks=lambda s: (s.illusion,),
            page=ILLUSION,
            say=lambda _tiles, illusion: sentences.on_film(illusion),
        ),
        Display(
            widgets[REVEAL],
            inputs=lambda s: (s.illusion, s.arrangement),
            compute=_together,
            page=REVEAL,
            say=lambda scene: sentences.on_scene(*scene),
        ),
        Display(
            widgets[BAYES],
            inputs=lambda s: (s.inference,),
            draw=plots.bayes_rule,
            marks=lambda s: (s.explicit, s.loss),
            table=_bayes_columns,
            page=BAYES,
            say=sentences.on_bayes,
        ),
        Display(
            widgets[JOINT],
            inputs=lambda s: (s.inference,),
            draw=plots.light_and_depth,
            table=_robustness_columns,
            page=JOINT,
            say=sentences.on_joint,
        ),
        Display(widgets[EDGES], lambda s: (s.aperture,), draw=_edge_tiles, page=EDGES, say=sentences.on_edges),
        Display(widgets[DISC], lambda s: (s.over_dark, s.over_light), _disc_tiles, page=JUNCTIONS),
        Display(
            widgets[JUNCTIONS],
            inputs=lambda s: (s.over_dark, s.over_light),
            compute=_together,
            draw=lambda pair: plots.junction_map(*pair),
            table=lambda pair: [edges.junction_row(*pair)],
            page=JUNCTIONS,
            say=lambda pair: sentences.on_junction(*pair),
        ),
    ]


def _together(*inputs: object) -> tuple[object, ...]:
    return inputs


def _last_frames(bright: bool) -> list[Tile]:
    """The four conditions of Fig. 4."""
    illusions = [replace(illusion, bright=bright) for illusion in CONDITIONS.values()]
    return [Tile(srgb(each.frames().image(-1)[::2, ::2]), each.lighting.capitalize()) for each in illusions]


def _disc_tiles(over_dark: float, over_light: float) -> list[Tile]:
    kind = str(edges.junction_kind(over_dark, over_light))
    return [Tile(srgb(edges.junction(over_dark, over_light)), kind.capitalize())]


def _edge_tiles(aperture: float) -> list[Tile]:
    hidden = aperture <= edges.SAME_WITHIN
    return [Tile(srgb(scene), "?" if hidden else cause) for cause, scene in edges.through_aperture(aperture).items()]


def _bayes_columns(inference: ShadowInference, explicit: str, _loss: str) -> dict[str, Array]:
    found = getattr(inference, explicit)
    return {explicit: found.grid, "prior": found.prior, "likelihood": found.likelihood, "posterior": found.density}


def _robustness_columns(inference: ShadowInference) -> dict[str, Array]:
    return {"depth": inference.depth.grid, "cm_per_radian": inference.sensitivity(inference.depth.grid)}
