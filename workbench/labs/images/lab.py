"""The live lab for any images."""

from collections.abc import Hashable, Mapping, Sequence
from pathlib import PurePath
from typing import ClassVar

import ipywidgets

from workbench.images.files import passed_over
from workbench.images.pictures import SUFFIXES
from workbench.images.task import ImageTask
from workbench.labs.framework.lab import Layout, Offer
from workbench.labs.framework.settings import Changes
from workbench.labs.images import displays as shown
from workbench.labs.images import sources
from workbench.labs.images.script import image_script
from workbench.labs.images.settings import RIVAL_NAMES, ImageSettings
from workbench.labs.images.sources import GivenImages, Own
from workbench.labs.self_test import SelfTestLab
from workbench.simulation.observers import title
from workbench.simulation.protocols import Observer
from workbench.widgets import controls
from workbench.widgets.figure import LiveFigure
from workbench.widgets.gallery import Gallery
from workbench.widgets.upload import Upload

MAX_UPLOAD = 40_000_000
_PLAIN = {"exponent": 0.0, "shifts": 0, "noise_sd": 0.15, "tab": shown.PERFORMANCE}


class ImageLab(SelfTestLab[ImageSettings]):
    """Watch the ideal observer name letters, Gabors, objects or your own images in noise, and then test yourself.

    Every parameter is also a trait: ``lab.shifts = 4`` moves the slider and the plots.

    Examples
    --------
    >>> lab = ImageLab(letters="EFT")
    >>> lab.wait() and "the ideal needs a contrast" in lab.sentence
    True
    >>> lab.close()
    """

    heading = "Image lab"
    settings_type = ImageSettings
    tabs = (shown.PERFORMANCE, shown.TEMPLATES, shown.IMAGES)
    presets: ClassVar[Mapping[str, Changes]] = {
        "A person needs far more contrast": _PLAIN
        | {"stimuli": "letters", "rival": "simulated person", "contrast": 0.06},
        "Pink noise: whitening pays": _PLAIN
        | {"stimuli": "letters", "rival": "template", "exponent": 1.0, "contrast": 0.04},
        "A Gabor in an unknown place": _PLAIN
        | {"stimuli": "detection", "rival": "simulated person", "shifts": 6, "contrast": 0.06},
        "Many views: a mean template falls behind": _PLAIN
        | {"stimuli": "wires", "rival": "template", "contrast": 0.06},
    }

    def __init__(self, stimuli: GivenImages = sources.LETTERS, **parameters: object) -> None:
        self._own: Own | None = None
        self._own_rival: Observer | None = None
        super().__init__({"stimuli": stimuli, **parameters})

    def _script(self) -> str:
        return image_script(self._settings, self.tab)

    def _state(self) -> dict[str, object]:
        source = self._settings.stimuli
        own = self._own and self._own.fields()
        return super()._state() | {"stimuli": source if isinstance(source, str) else None, "own": own}

    def _restore(self, state: Changes) -> None:
        self._own = state["own"] and Own.from_fields(**state["own"])
        parameters = {name: value for name, value in state.items() if name != "own"}
        self.update(**parameters | {"stimuli": state["stimuli"] or self._own})

    def _build(self) -> Layout[ImageSettings]:
        galleries = {"stage": Gallery(), "posterior": Gallery(), "sheet": Gallery(shown.SHEET_COLUMNS)}
        figures = {name: LiveFigure() for name in ("curves", "confusions", "templates")}
        heading = ipywidgets.Label("The ideal's posterior on this trial").add_class("wb-heading")
        side = [
            controls.box("wb-night", galleries["stage"], heading, galleries["posterior"]),
            controls.box(
                "wb-controls",
                controls.box("wb-row", self._control("stimuli", labelled=False), self._control("shown")),
                *map(self._control, ("contrast", "noise_sd", "exponent", "shifts")),
                controls.box("wb-row", self._new_noise_button(), self._test_button()),
            ),
        ]
        pair = controls.box("wb-pair", figures["curves"], figures["confusions"])
        pages = {
            shown.PERFORMANCE: controls.box("wb-page", pair, controls.box("wb-row", self._control("rival"))),
            shown.TEMPLATES: controls.box(
                "wb-page", figures["templates"], controls.box("wb-row", self._control("rival"))
            ),
            shown.IMAGES: controls.box("wb-page", *self._build_sources(), galleries["sheet"]),
        }
        return Layout(side, pages, shown.displays(galleries, figures))

    def _build_sources(self) -> list[ipywidgets.Widget]:
        declaration = self._declarations()["letters"]
        self._field = controls.text(declaration.label, declaration.tooltip, self._setter("letters"), "Type some")
        upload = Upload(
            "Upload images…",
            ",".join(SUFFIXES),
            MAX_UPLOAD,
            lambda files: self._attempt(lambda: self._take_files(files)),
            lambda reason: self._footer.set_trait("error", f"{reason} Run in a terminal: workbench ideal FOLDER"),
        )
        reading = (self._control(name, labelled=False) for name in ("background", "encoding"))
        return [controls.box("wb-row", self._field), controls.box("wb-row", upload, *reading)]

    def _offers(self, settings: ImageSettings) -> Mapping[str, Offer]:
        own = {"Your images": self._own} if self._own else {}
        own_rival = {f"Yours: {title(self._own_rival)}": self._own_rival} if self._own_rival else {}
        return {
            "rival": Offer({**RIVAL_NAMES, **own_rival}, settings.rival),
            "stimuli": Offer({**sources.SETS, **own}, settings.stimuli),
            "shown": Offer({name: index for index, name in enumerate(settings.base.classes)}, settings.shown),
        }

    def _show_settings(self, old: ImageSettings | None, new: ImageSettings) -> None:
        if isinstance(new.stimuli, Own):
            self._own = new.stimuli
        if not isinstance(new.rival, str):
            self._own_rival = new.rival
        self._field.show(new.letters if new.stimuli == sources.LETTERS else "")
        super()._show_settings(old, new)

    def _take_files(self, files: Sequence[tuple[str, bytes]]) -> None:
        """Two or more are the new classes, and one joins those that were uploaded before."""
        images = {name: content for name, content in files if PurePath(name).suffix.lower() in SUFFIXES}
        strays = passed_over([name for name, _ in files if name not in images])
        if len(images) == 1 and self._own:
            images = dict(self._own.files) | images
        if len(images) < 2:
            raise ValueError(f"Choose two or more images at once, one for each class.{strays}")
        self.update(stimuli=Own(files=tuple(images.items())))
        self._footer.notice = strays.strip()

    def _to_test(self) -> tuple[ImageTask, Hashable]:
        settings = self._settings
        return settings.task, (settings.reading, settings.exponent, settings.shifts, settings.noise_sd)
