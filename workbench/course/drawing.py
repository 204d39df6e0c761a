"""A small drawing as SVG. Its ink is the page's own, so it suits a light theme and a dark one."""

import base64
import html
import io

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from workbench.numerics import Array

INK = "currentColor"
WIDTH = 760
_LINE = 17


class Drawing:
    """Lengths are in pixels from the top left. A notebook shows it, or else its description."""

    def __init__(self, height: int, description: str) -> None:
        self._height = height
        self._description = description
        self._parts: list[str] = []

    def text(self, x: float, y: float, words: str, colour: str = INK, size: int = 14, anchor: str = "middle") -> None:
        """Lines of plain text, of which the first is centred on ``y``."""
        for number, line in enumerate(words.split("\n")):
            place = f'x="{x:.1f}" y="{y + _LINE * number:.1f}" text-anchor="{anchor}" dominant-baseline="central"'
            self._parts.append(f'<text {place} fill="{colour}" font-size="{size}">{html.escape(line)}</text>')

    def line(self, points: ArrayLike, colour: str = INK, width: float = 2, is_dashed: bool = False) -> None:
        """Through points (k, 2)."""
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in np.asarray(points, float))
        dashes = ' stroke-dasharray="5 4"' if is_dashed else ""
        look = f'fill="none" stroke="{colour}" stroke-width="{width}" stroke-linejoin="round"{dashes}'
        self._parts.append(f'<polyline points="{path}" {look}/>')

    def arrow(self, start: ArrayLike, end: ArrayLike, colour: str = INK) -> None:
        """With its head at the end."""
        tail, tip = np.array([start, end], float)
        back = 8 * (tail - tip) / np.linalg.norm(tail - tip)
        side = back[::-1] * [0.5, -0.5]
        self.line([tail, tip], colour, 1.5)
        self.line([tip + back + side, tip, tip + back - side], colour, 1.5)

    def dot(self, x: float, y: float, radius: float, colour: str = INK) -> None:
        """A filled circle."""
        self._parts.append(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}"/>')

    def box(self, x: float, y: float, width: float, height: float, colour: str = INK, opacity: float = 1) -> None:
        """A filled rectangle."""
        place = f'x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}"'
        self._parts.append(f'<rect {place} rx="2" fill="{colour}" opacity="{opacity:.2f}"/>')

    def wire(self, points: Array, x: float, y: float, scale: float, colour: str = INK) -> Array:
        """Draw an image of a wire (n, 2) round a place, and return where its vertices are."""
        placed = points * [scale, -scale] + [x, y]
        self.line(placed, colour, 2.5)
        for vertex in placed:
            self.dot(vertex[0], vertex[1], 4, colour)
        return placed

    def picture(self, pixels: Array, x: float, y: float, side: float, caption: str) -> None:
        """A square of bytes, grey or in colour, with a caption under it."""
        png = io.BytesIO()
        Image.fromarray(pixels).save(png, "png")
        source = f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
        place = f'x="{x}" y="{y}" width="{side}" height="{side}"'
        self._parts.append(f'<image {place} href="{source}" style="image-rendering:pixelated"/>')
        self.text(x + side / 2, y + side + 15, caption)

    def _repr_html_(self) -> str:
        # On a phone it scrolls, since it could not be read if it shrank to fit.
        widths = f"width:100%;min-width:{0.75 * WIDTH:.0f}px;max-width:{1.15 * WIDTH:.0f}px"
        look = f"display:block;{widths};font-family:system-ui,sans-serif"
        label = f'role="img" aria-label="{html.escape(self._description)}"'
        return f'<svg viewBox="0 0 {WIDTH} {self._height}" {label} style="{look}">{"".join(self._parts)}</svg>'

    def __repr__(self) -> str:
        return self._description
