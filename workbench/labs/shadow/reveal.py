"""The illusion's scene on a stage, in step with its film."""

import threading

from workbench.numerics.rotations import seen_from
from workbench.rendering.display import srgb
from workbench.shadows import meshes
from workbench.shadows.scene import BOARD, LUMINANCES, SHADOW, Illusion
from workbench.widgets.movie import Movie
from workbench.widgets.stage import Look, Stage

_LIGHT, _DARK, _SQUARE, _PATCH, _LAMP = range(5)


def _grey(luminance: float) -> str:
    return "#" + f"{int(srgb(luminance)):02x}" * 3


class Reveal(Stage):
    """It is given an illusion and an arrangement, and takes the moment from the film."""

    def __init__(self, movie: Movie) -> None:
        flat = [Look(_grey(LUMINANCES[name])) for name in ("light", "dark", "square")]
        super().__init__([*flat, Look("#000000"), Look("#ffd75e")], lambda rotation: None, bays=1)
        self.stale = False
        self._movie = movie
        self._moving = threading.Lock()
        self._shown: tuple[Illusion, str] | None = None
        for part in (_LIGHT, _DARK):
            self.put(part, *meshes.checks_of(light=part == _LIGHT))
        self.frame(1.36 * BOARD, [""], caption="Drag to turn the scene")
        self.turn_to(seen_from([55], [14])[0])
        movie.observe(lambda _: self._move(), "frame")

    def show(self, shown: tuple[Illusion, str]) -> None:
        """Show another condition or arrangement."""
        illusion, arrangement = self._shown = shown
        behind = arrangement == "transparent background"
        for part in (_LIGHT, _DARK):
            self.tint(part, opacity=0.55 if behind else 1)
        # The stage blends in sRGB, where a shadow's factor is about its square root.
        total = 0.98 if behind else 1 - SHADOW**0.45
        self.tint(_PATCH, "#ffffff" if illusion.bright else "#000000", 1 - (1 - total) ** (1 / meshes.PATCH_LAYERS))
        self._move()

    def _move(self) -> None:
        if not self._shown:
            return
        with self._moving:
            moving = meshes.moving_parts(*self._shown, self._movie.frame)
            for part, mesh in zip((_SQUARE, _PATCH, _LAMP), moving, strict=True):
                self.reveal(part, mesh is not None)
                if mesh is not None:
                    self.put(part, *mesh)
