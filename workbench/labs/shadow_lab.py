"""The lab for cast shadows and ambiguous edges."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import ipywidgets

from workbench.labs import shadow_displays as shown
from workbench.labs.displays import Display
from workbench.labs.lab import Lab, Parameter
from workbench.labs.shadow_reveal import Reveal
from workbench.labs.shadow_script import shadow_script
from workbench.labs.shadow_settings import ShadowSettings
from workbench.shadows.inference import LOSSES
from workbench.shadows.scene import ARRANGEMENTS
from workbench.widgets import controls
from workbench.widgets.controls import Dial
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Gallery
from workbench.widgets.movie import Movie

_LEAST_X = 0.05
_DIALS = {
    "x": Dial("Displacement x (cm)", "How far the shadow is from its object; positive is below it", -5.0, 5.0),
    "noise_sd": Dial("Noise in x (cm)", "Standard deviation of the error in x. Our extension", 0.0, 2.0),
    "z_max": Dial("Greatest depth (cm)", "Depth is equally likely anywhere up to this", 0.5, 30, True),
    "penumbra": Dial("Penumbra width (cm)", "A second cue to depth; 0 ignores it. Our extension", 0.0, 4.0),
    "aperture": Dial("Aperture (half widths)", "How much of each scene is seen", 0.05, 1.5, True),
    "over_dark": Dial("Disc over the dark field", "Its luminance; the field's is 0.15", 0.0, 1.0),
    "over_light": Dial("Disc over the light field", "Its luminance; the field's is 0.7", 0.0, 1.0),
}
_CHOICES: dict[str, tuple[str, str, Mapping[str, Any]]] = {
    "light": ("", "Where the light is", {"Light from above": "above", "Light from below": "below"}),
    "source": (
        "",
        "An extended light casts a penumbra that grows with depth",
        {"Extended light": "extended", "Point light": "point"},
    ),
    "bright": (
        "",
        "No light casts a shadow that is lighter than its surround",
        {"A dark shadow": False, "A light “shadow”, which is unnatural": True},
    ),
    "arrangement": (
        "What really happens",
        "Four scenes that give one film",
        {name.capitalize(): name for name in ARRANGEMENTS},
    ),
    "light_prior": (
        "",
        "The prior over the light's direction",
        {"Expect any light": "uniform", "Expect it above": "above"},
    ),
    "explicit": (
        "",
        "What the task asks for; the other is integrated out",
        {"Ask for depth": "depth", "Ask for the light": "direction"},
    ),
    "loss": ("", "What an error costs", {f"{name.capitalize()} loss": name for name in LOSSES}),
}


class ShadowLab(Lab):
    """Kersten's illusion of motion in depth, what really happens in it, and the inference that explains it.

    Every parameter is also a trait: ``lab.x = 3`` moves the slider and the plots.

    Parameters
    ----------
    light, source, bright
        The film: "above" or "below"; "extended" or "point"; and whether the shadow is unnaturally light.
    arrangement
        On the stage: "moving square", "moving light", "transparent patch" or "transparent background".
    x, z_max, noise_sd, light_prior, penumbra
        As in `ShadowInference`. Light from below makes x negative, and the reverse; if both are given, x decides.
    explicit, loss
        "depth" or "direction"; and "all-or-none", "absolute" or "squared".
    aperture, over_dark, over_light
        Of the edges and the X-junction.
    tab
        "Look", "Reveal", "Bayes", "Light × depth", "Edges" or "Junctions".

    Examples
    --------
    >>> lab = ShadowLab(tab="Bayes", x=3)
    >>> lab.wait() and lab.sentence[:44]
    'With all-or-none loss, the best depth is 3 c'
    >>> lab.close()
    """

    heading = "Shadow lab"
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "The illusion at its strongest": {"light": "above", "source": "extended", "bright": False},
        "At its weakest: a point light from below": {"light": "below", "source": "point"},
        "A light shadow breaks it": {"bright": True},
        "Ask for the light, and the depth changes": {"explicit": "direction", "tab": shown.BAYES},
        "Expecting light from above, with a noisy eye": {"light_prior": "above", "noise_sd": 0.5, "tab": shown.BAYES},
        "A wide penumbra says far": {"penumbra": 3.0, "source": "extended", "explicit": "depth", "tab": shown.BAYES},
        "A junction that is a shadow": {"over_dark": 0.06, "over_light": 0.28, "tab": shown.JUNCTIONS},
    }

    light = Parameter()
    source = Parameter()
    bright = Parameter()
    arrangement = Parameter()
    x = Parameter()
    z_max = Parameter()
    noise_sd = Parameter()
    light_prior = Parameter()
    penumbra = Parameter()
    explicit = Parameter()
    loss = Parameter()
    aperture = Parameter()
    over_dark = Parameter()
    over_light = Parameter()

    def __init__(self, **parameters: Any) -> None:
        self._controls: list[tuple[str, Any]] = []
        super().__init__(ShadowSettings(), parameters)
        self.add_class("wb-shadows")

    def code(self) -> str:
        """A script that gives the numbers of the tab in view, or else its pictures."""
        return shadow_script(self._settings, self.tab)

    def _by_hand(self, name: str, value: Any) -> Mapping[str, Any]:
        """An exact x of 0 has no posterior, so the sliders step round it."""
        wanted = {"x": self.x, "noise_sd": self.noise_sd, name: value}
        if wanted["x"] == wanted["noise_sd"] == 0:
            return {name: value} | {"x": _LEAST_X if self.light == "above" else -_LEAST_X}
        return {name: value}

    def _labels(self) -> Mapping[str, str]:
        return {name: dial.label for name, dial in _DIALS.items()}

    def _build(self) -> tuple[Sequence[ipywidgets.Widget], Mapping[str, ipywidgets.Widget], Sequence[Display]]:
        self._movie = Movie(frame=40)
        self._reveal = Reveal(self._movie)
        junctions = LiveFigure(lambda point: self._attempt(self.update, over_dark=point["x"], over_light=point["y"]))
        parts = {
            shown.FILM: self._movie,
            shown.DISC: Gallery(),
            shown.ILLUSION: Gallery(2, centred=True),
            shown.REVEAL: self._reveal,
        }
        parts |= {
            shown.BAYES: LiveFigure(),
            shown.JOINT: LiveFigure(),
            shown.EDGES: Gallery(3, centred=True),
            shown.JUNCTIONS: junctions,
        }
        self._measurement = controls.box("wb-group", *map(self._control, ("x", "noise_sd", "z_max", "penumbra")))
        under = {
            shown.ILLUSION: [],
            shown.REVEAL: [self._row("arrangement")],
            shown.BAYES: [self._row("explicit", "loss", "light_prior")],
            shown.JOINT: [self._row("light_prior")],
            shown.EDGES: [self._control("aperture")],
            shown.JUNCTIONS: [self._control("over_dark"), self._control("over_light")],
        }
        tops = parts | {shown.JUNCTIONS: controls.box("wb-strip", parts[shown.DISC], junctions)}
        pages = {name: controls.box("wb-page", tops[name], *below) for name, below in under.items()}
        film = self._row("light", "source"), self._row("bright")
        return [self._movie, controls.box("wb-controls", *film, self._measurement)], pages, shown.displays(parts)

    def _refresh(self) -> None:
        in_view = set(self._deck.shown)
        # The stage follows the film through the kernel, so the film reports only while the stage is in view.
        self._movie.follow = shown.REVEAL in in_view
        self._measurement.layout.display = None if in_view & {shown.BAYES, shown.JOINT} else "none"
        super()._refresh()

    def _control(self, name: str) -> Any:
        made = (
            _DIALS[name].slider(self._setter(name))
            if name in _DIALS
            else controls.Choice(*_CHOICES[name], self._setter(name))
        )
        self._controls.append((name, made))
        return made

    def _row(self, *names: str) -> ipywidgets.Widget:
        return controls.box("wb-row", *map(self._control, names))

    def _parts(self) -> Sequence[ipywidgets.Widget]:
        return self._reveal.parts()

    def _show_settings(self, old: ShadowSettings | None, new: ShadowSettings) -> None:
        for name, control in self._controls:
            control.show(getattr(new, name))
