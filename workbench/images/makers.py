"""Images to name: letters, Gabors, and views of meshes."""

import os
import unicodedata
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont

from workbench import checks
from workbench.export import unused_name
from workbench.images.banks import MAX_CLASSES, MAX_IMAGES, MAX_SIDE, check_amount
from workbench.numerics import Array
from workbench.numerics.rotations import Rotations, as_rotations, random_rotations, seen_from

if TYPE_CHECKING:
    import trimesh

_IN_NO_FONT = "\U0010ffff"
_LONGEST_WORD = 40


def letters(text: Iterable[str], font: str | os.PathLike[str] | None = None, size: int = 64) -> dict[str, Array]:
    """Letters, or any characters or short words, for an `ImageTask`.

    Parameters
    ----------
    text
        A string, each of whose characters is a class, or a list of words. Spaces and repeats are passed over.
    font
        A TrueType or OpenType file, by its path or, if it is installed, its file name. By default, Pillow's Aileron.
    size
        The side of an image in pixels, from 8 to 1,024. The type is half as large, and centred.

    Returns
    -------
    dict
        Each one's image, with a contrast of 1 on the ink.

    Examples
    --------
    >>> letters("ABC")["A"].shape
    (64, 64)
    """
    checks.integer("size", size, 8, MAX_SIDE)
    given = unicodedata.normalize("NFC", text) if isinstance(text, str) else text
    words = list(dict.fromkeys(word for each in given if (word := unicodedata.normalize("NFC", str(each)).strip())))
    checks.integer("The number of letters", len(words), 1, MAX_CLASSES)
    check_amount(len(words), (size, size))
    face = _face(font, size // 2)
    missing = _drawn(_IN_NO_FONT, face, size)
    images = {}
    for word in words:
        left, _, right, _ = face.getbbox(word[:_LONGEST_WORD], anchor="mm")
        if max(-left, right) > size / 2 or len(word) > _LONGEST_WORD:
            raise ValueError(f"“{word:.40}” is wider than the image. About three letters fit.")
        images[word] = _drawn(word, face, size)
        for character in word.replace(" ", ""):
            alone = images[word] if character == word else _drawn(character, face, size)
            if not alone.any() or np.array_equal(alone, missing):
                raise ValueError(
                    f"The font {face.getname()[0]} has no glyph for “{character}” (U+{ord(character):04X}). "
                    "Leave it out, or give letters() a font that has it."
                )
    return images


def gabor(size: int, cycles: float, angle: float = 0, phase: float = 0, width: float | None = None) -> Array:
    """A grating in a Gaussian window, centred on the pixel [size // 2, size // 2].

    Parameters
    ----------
    size
        The side of the image in pixels, from 4 to 1,024.
    cycles
        Per image width, up to half of the size.
    angle
        Of the stripes, in degrees anticlockwise from upright.
    phase
        In degrees. At 0 a bright stripe is at the centre.
    width
        The window's standard deviation in pixels. By default, an eighth of the size.

    Returns
    -------
    ndarray
        Contrasts (size, size), of a grating whose amplitude is 1.

    Examples
    --------
    >>> import workbench as wb
    >>> detection = wb.ImageTask({"present": gabor(64, 8), "absent": np.zeros((64, 64))})
    """
    checks.integer("size", size, 4, MAX_SIDE)
    checks.number("cycles", cycles, 0, size / 2)
    spread = size / 8 if width is None else checks.positive("width", width)
    return gabor_on((size, size), cycles, checks.number("angle", angle), checks.number("phase", phase), spread)


def gabor_on(shape: tuple[int, int], cycles: float, angle: float, phase: float, width: float) -> Array:
    """`gabor`, unchecked and in any shape."""
    down, across = (np.arange(side) - side // 2 for side in shape)
    along = across * np.cos(np.radians(angle)) - down[:, None] * np.sin(np.radians(angle))
    window = np.exp(-(across**2 + down[:, None] ** 2) / (2 * width**2))
    return window * np.cos(2 * np.pi * cycles * along / shape[1] + np.radians(phase))


def mesh_views(
    objects: Iterable["trimesh.Trimesh"], views: int | ArrayLike | Rotations = 8, size: int = 128, seed: int = 0
) -> dict[str, Array]:
    """Some objects at the views that you name, for an `ImageTask`.

    Parameters
    ----------
    objects
        Meshes from `object_set` or `load_objects`.
    views
        Pairs of a longitude and a latitude in degrees, or rotations as in `render`, for every object. Or a number of
        random views, which differ from object to object.
    size
        The side of an image in pixels.
    seed
        Fixes random views.

    Returns
    -------
    dict
        Each object's images (views, size, size), from 0 to 1, in the paper's light.

    Examples
    --------
    >>> import workbench as wb
    >>> mesh_views(wb.object_set("geometric"), [(0, 20), (60, 20)], size=64)["cone"].shape
    (2, 64, 64)
    """
    # trimesh takes longer to import than a threshold takes.
    from workbench.rendering.camera import cut_off, render
    from workbench.rendering.surfaces import check_listed, name_of

    check_listed(objects)
    meshes = [objects] if hasattr(objects, "faces") else list(objects)
    images: dict[str, Array] = {}
    for index, mesh in enumerate(meshes):
        rotations = _rotations(views, checks.generator(seed, index))
        check_amount(len(meshes) * len(rotations), (checks.integer("size", size, 4), size))
        name = name_of(mesh, index + 1)
        try:
            levels = render(mesh, rotations, size, crop=True)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        if problem := cut_off(mesh, rotations):
            raise ValueError(f"{name}: {problem}.")
        images[unused_name(name, images)] = levels / np.float32(255)
    return images


def _rotations(views: int | ArrayLike | Rotations, rng: np.random.Generator) -> Array:
    if isinstance(views, int | np.integer):
        return random_rotations(checks.integer("views", views, 1, MAX_IMAGES), rng)
    if not hasattr(views, "as_matrix") and np.shape(views)[-1:] == (2,):
        return seen_from(*checks.finite_array("views", views).reshape(-1, 2).T)
    if not hasattr(views, "as_matrix") and np.ndim(views) < 2:
        raise ValueError(
            "views must be a number, rotations, or pairs of a longitude and a latitude: [(0, 0), (45, 0)]."
        )
    return as_rotations("views", views)


def _face(font: str | os.PathLike[str] | None, height: int) -> ImageFont.FreeTypeFont:
    if font is None:
        return ImageFont.load_default(height)  # type: ignore[return-value]
    try:
        return ImageFont.truetype(os.fspath(font), height)
    except OSError:
        raise ValueError(
            f"The font {os.fspath(font)!r} cannot be opened. Give the path of a .ttf or .otf file, or the file name "
            'of one that is installed, such as "DejaVuSans.ttf" or "arial.ttf".'
        ) from None


def _drawn(word: str, face: ImageFont.FreeTypeFont, size: int) -> Array:
    page = Image.new("L", (size, size))
    ImageDraw.Draw(page).text((size / 2, size / 2), word, 255, face, anchor="mm")
    return np.asarray(page) / np.float32(255)
