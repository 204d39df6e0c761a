"""The lab for cast shadows and ambiguous edges."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import ipywidgets

from workbench.labs.framework.lab import Lab, Layout
from workbench.labs.framework.settings import Changes
from workbench.labs.shadow import displays as shown
from workbench.labs.shadow.reveal import Reveal
from workbench.labs.shadow.script import shadow_script
from workbench.labs.shadow.settings import ShadowSettings
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Gallery
from workbench.widgets.movie import Movie

_LEAST_X = 0.05


class ShadowLab(Lab[ShadowSettings]):
    """Kersten's illusion of motion in depth, what really happens in it, and the inference that explains it.

    Every parameter is also a trait: ``lab.x = 3`` moves the slider and the plots. Light from below makes x
    negative, and the reverse. If both are given, x decides.

    Examples
    --------
    >>> lab = ShadowLab(tab="Bayes", x=3)
    >>> lab.wait() and lab.sentence[:44]
    'With all-or-none loss, the best depth is 3 c'
    >>> lab.close()
    """

    heading = "Shadow lab"
    settings_type = ShadowSettings
    tabs = (shown.ILLUSION, shown.REVEAL, shown.BAYES, shown.JOINT, shown.EDGES, shown.JUNCTIONS)
    presets: ClassVar[Mapping[str, Changes]] = {
        "The illusion at its strongest": {"light": "above", "source": "extended", "bright": False},
        "At its weakest: a point light from below": {"light": "below", "source": "point"},
        "A light shadow breaks it": {"bright": True},
        "Ask for the light, and the depth changes": {"explicit": "direction", "tab": shown.BAYES},
        "Expecting light from above, with a noisy eye": {"light_prior": "above", "noise_sd": 0.5, "tab": shown.BAYES},
        "A wide penumbra says far": {"penumbra": 3.0, "source": "extended", "explicit": "depth", "tab": shown.BAYES},
        "A junction that is a shadow": {"over_dark": 0.06, "over_light": 0.28, "tab": shown.JUNCTIONS},
    }

    def __init__(self, **parameters: object) -> None:
        super().__init__(parameters)
        self.add_class("wb-shadows")

    def _script(self) -> str:
        return shadow_script(self._settings, self.tab)

    def _by_hand(self, name: str, value: object) -> Changes:
        """An exact x of 0 has no posterior, so the sliders step round it."""
        now = self._settings
        wanted = {"x": now.x, "noise_sd": now.noise_sd, name: value}
        if wanted["x"] == wanted["noise_sd"] == 0:
            return {name: value} | {"x": _LEAST_X if now.light == "above" else -_LEAST_X}
        return {name: value}

    def _build(self) -> Layout[ShadowSettings]:
        self._movie = Movie(frame=40)
        self._reveal = Reveal(self._movie)
        parts = {
            shown.FILM: self._movie,
            shown.DISC: Gallery(),
            shown.ILLUSION: Gallery(2, centred=True),
            shown.REVEAL: self._reveal,
            shown.BAYES: LiveFigure(),
            shown.JOINT: LiveFigure(),
            shown.EDGES: Gallery(3, centred=True),
            shown.JUNCTIONS: LiveFigure(lambda point: self._try_pair(point["x"], point["y"])),
        }
        junction = controls.box("wb-strip", parts[shown.DISC], parts[shown.JUNCTIONS])
        contents = {
            shown.ILLUSION: [parts[shown.ILLUSION]],
            shown.REVEAL: [parts[shown.REVEAL], controls.box("wb-row", self._control("arrangement"))],
            shown.BAYES: [parts[shown.BAYES], self._row("explicit", "loss", "light_prior")],
            shown.JOINT: [parts[shown.JOINT], self._row("light_prior")],
            shown.EDGES: [parts[shown.EDGES], self._control("aperture")],
            shown.JUNCTIONS: [junction, self._control("over_dark"), self._control("over_light")],
        }
        pages = {name: controls.box("wb-page", *widgets) for name, widgets in contents.items()}
        self._measurement = controls.box("wb-group", *map(self._control, ("x", "noise_sd", "z_max", "penumbra")))
        side = controls.box("wb-controls", self._row("light", "source"), self._row("bright"), self._measurement)
        return Layout([self._movie, side], pages, shown.displays(parts))

    def _try_pair(self, over_dark: float, over_light: float) -> None:
        self._attempt(lambda: self.update(over_dark=over_dark, over_light=over_light))

    def _refresh(self) -> None:
        in_view = set(self._deck.shown)
        # The stage follows the film through the kernel, so the film reports only while the stage is in view.
        self._movie.follow = shown.REVEAL in in_view
        self._measurement.layout.display = None if in_view & {shown.BAYES, shown.JOINT} else "none"
        super()._refresh()

    def _parts(self) -> Sequence[ipywidgets.Widget]:
        return self._reveal.parts()
