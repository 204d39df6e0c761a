"""What a `ShadowLab` computes for each display, and which sentence goes with it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from workbench.experiments.shadow_procedure import CONDITIONS
from workbench.labs import shadow_sentences as sentences
from workbench.labs.displays import Display
from workbench.plots import shadows as plots
from workbench.rendering.display import srgb
from workbench.shadows import edges
from workbench.shadows.inference import ShadowInference
from workbench.shadows.scene import Illusion
from workbench.widgets.gallery import Tile

ILLUSION = "Look"
REVEAL = "Reveal"
BAYES = "Bayes"
JOINT = "Light × depth"
EDGES = "Edges"
JUNCTIONS = "Junctions"
FILM = "film"
DISC = "disc"


def displays(widgets: Mapping[str, Any]) -> list[Display]:
    """The displays, given the widget of each tab, of the film and of the disc."""

    def page(name: str, inputs: Any, compute: Any, draw: Any, say: Any, **more: Any) -> Display:
        return Display(widgets[name], inputs, compute, draw, page=name, say=say, **more)

    def as_is(value: Any) -> Any:
        return value

    return [
        Display(widgets[FILM], lambda s: (s.illusion,), Illusion.frames),
        page(
            ILLUSION,
            lambda s: (s.bright,),
            _last_frames,
            lambda tiles, _illusion: tiles,
            lambda _tiles, illusion: sentences.on_film(illusion),
            marks=lambda s: (s.illusion,),
        ),
        page(REVEAL, lambda s: ((s.illusion, s.arrangement),), as_is, as_is, lambda shown: sentences.on_scene(*shown)),
        page(
            BAYES,
            lambda s: (s.inference,),
            as_is,
            plots.bayes_rule,
            sentences.on_bayes,
            marks=lambda s: (s.explicit, s.loss),
            table=_bayes_columns,
        ),
        page(
            JOINT, lambda s: (s.inference,), as_is, plots.light_and_depth, sentences.on_joint, table=_robustness_columns
        ),
        page(EDGES, lambda s: (s.aperture,), as_is, _edge_tiles, sentences.on_edges),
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
            lambda pair: sentences.on_junction(*pair),
            table=lambda pair: [edges.junction_row(*pair)],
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


def _bayes_columns(inference: ShadowInference, explicit: str, _loss: str) -> dict[str, Any]:
    found = getattr(inference, explicit)
    return {explicit: found.grid, "prior": found.prior, "likelihood": found.likelihood, "posterior": found.density}


def _robustness_columns(inference: ShadowInference) -> dict[str, Any]:
    return {"depth": inference.depth.grid, "cm_per_radian": inference.sensitivity(inference.depth.grid)}
