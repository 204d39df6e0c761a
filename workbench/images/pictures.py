"""One image file as luminances from 0 to 1."""

import io
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps, ImageSequence

from workbench.images.banks import MAX_SIDE, check_amount
from workbench.numerics import Array
from workbench.rendering.display import from_srgb

SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp")
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
_MOST_PIXELS_TO_SHRINK = 26_000_000
_WHITES = {"I;16": 65_535, "I;16L": 65_535, "I;16B": 65_535, "I": 65_535, "F": 1}
_LUMINANCES = np.array([0.2126, 0.7152, 0.0722], np.float32)
"""Of red, green and blue, in Rec. 709 and sRGB."""


class Picture(NamedTuple):
    """Its luminance is already multiplied by its opacity, which is None if nothing shows through."""

    luminance: Array
    opacity: Array | None


def pictures_in(name: str, source: Path | bytes, is_srgb: bool, size: int | None) -> Iterator[Picture]:
    """Each page of a TIFF or GIF, or else the one picture, upright and with its longer side shrunk to ``size``."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of damaged metadata, and of sizes that are refused below.
            image = Image.open(io.BytesIO(source) if isinstance(source, bytes) else source, formats=_FORMATS)
        with image:
            pages = ImageSequence.Iterator(image) if image.format in ("TIFF", "GIF") else [image]
            for count, page in enumerate(pages, 1):
                _check_size(page.size, size, count)
                yield _picture(ImageOps.exif_transpose(page), is_srgb, size)
    except Image.DecompressionBombError:
        raise ValueError(f"{name} would unpack to a huge image. A side can be at most {MAX_SIDE:,} pixels.") from None
    except Image.UnidentifiedImageError:
        raise ValueError(f"{name} is not a PNG, JPEG, TIFF or BMP image that can be read. Save it again.") from None
    except (OSError, SyntaxError, EOFError) as error:
        raise ValueError(f"{name} is damaged or cannot be opened ({error}).") from None
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None


def _check_size(sides: tuple[int, int], size: int | None, pages: int) -> None:
    width, height = sides
    if width * height > _MOST_PIXELS_TO_SHRINK:
        raise ValueError(f"it is {width:,}×{height:,}, which is too large to open. Save it at {MAX_SIDE:,} or less.")
    if size is None and max(sides) > MAX_SIDE:
        raise ValueError(
            f"it is {width:,}×{height:,}, and a side can be at most {MAX_SIDE:,}. Give a size, such as 128."
        )
    if pages > 1:
        check_amount(pages, (min(height, MAX_SIDE), min(width, MAX_SIDE)))


def _picture(image: Image.Image, is_srgb: bool, size: int | None) -> Picture:
    opacity = None
    if image.mode in _WHITES:
        values = np.asarray(image, np.float32) / _WHITES[image.mode]
        if not ((values >= 0) & (values <= 1)).all():
            raise ValueError(
                f"it has a NaN, or values outside 0 to {_WHITES[image.mode]:,}. Give such images as arrays."
            )
        luminance = from_srgb(values) if is_srgb else values
    else:
        steps = np.arange(256, dtype=np.float32) / 255
        levels = from_srgb(steps) if is_srgb else steps
        if image.has_transparency_data:
            image = image.convert("RGBA")
            alpha = np.asarray(image.getchannel("A"))
            opacity = None if alpha.min() == 255 else steps[alpha]
        luminance = _luminance(image, levels) if opacity is None else _luminance(image, levels) * opacity
    return Picture(_shrunk(luminance, size), None if opacity is None else _shrunk(opacity, size))


def _luminance(image: Image.Image, levels: Array) -> Array:
    if image.mode == "L":
        return levels[np.asarray(image)]
    red, green, blue = map(np.asarray, image.convert("RGB").split())
    # As differences from green, so that a grey saved in colour keeps its exact value.
    luminance = levels[green]
    for channel, weight in ((red, _LUMINANCES[0]), (blue, _LUMINANCES[2])):
        luminance += weight * (levels[channel] - levels[green])
    return luminance


def _shrunk(values: Array, size: int | None) -> Array:
    height, width = values.shape
    if size is None or max(height, width) <= size:
        return values
    factor = size / max(height, width)
    sides = max(1, round(width * factor)), max(1, round(height * factor))
    return np.array(Image.fromarray(values).resize(sides, Image.Resampling.BOX))
