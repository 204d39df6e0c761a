"""A folder of image files as the classes of an `ImageTask`."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple

import numpy as np

from workbench import checks
from workbench.images.banks import MAX_CLASSES, MAX_IMAGES, MAX_SIDE, check_amount, check_one_size
from workbench.images.pictures import SUFFIXES, pictures_in
from workbench.numerics import Array
from workbench.rendering.display import from_srgb

BACKGROUNDS = ("auto", "mean", "white", "black")
ENCODINGS = {"linear": "linear luminance", "srgb": "sRGB"}
_NEAR = 0.03
_PLAIN_BORDER = 0.6
"""The share of a border that must be near its median, for that to be the background."""
_MOST_APART = 0.1
_BLACK = 0.01
"""A background under this share of the brightest pixel is black, against which no ratio can be taken."""
_GREY_LEVEL = 1 / 255
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__macosx", "__pycache__")

Files = Mapping[str, Sequence[tuple[str, Path | bytes]]]
"""For each class, its files' names, and their paths or contents."""


class Loaded(NamedTuple):
    """Contrasts by class, and what was taken for granted in reading them."""

    images: dict[str, Array]
    note: str


class _Read(NamedTuple):
    """One image. Its luminance is a view into its class's stack."""

    name: str
    luminance: Array
    opacity: Array | None


def load_images(
    folder: str | os.PathLike[str], background: str | float = "auto", encoding: str = "linear", size: int | None = None
) -> dict[str, Array]:
    """Read a folder with a folder for each class, or a file for each, and print what was taken as the background.

    Files are PNG, JPEG, TIFF or BMP, of 8 or 16 bits and all of one size. Colour becomes luminance, and each page of
    a TIFF is an image. Other files are passed over.

    Parameters
    ----------
    folder
        Its folders or its files name the classes.
    background
        The pixel value that is to be a contrast of 0, from 0 for black to 1 for white; or "white", "black", or the
        "mean" of all the pixels. With "auto" it is the images' border if that is plain, and otherwise their mean.
    encoding
        Whether pixel values are "linear" in luminance, as for a calibrated screen, or "srgb", as from a camera.
    size
        Shrink images whose longer side is over this many pixels.

    Returns
    -------
    dict
        Each class's images (k, h, w) for an `ImageTask`, as the contrast (L − L₀)/L₀ against the background L₀.
        On black, white is a contrast of 1.
    """
    loaded = folder_images(Path(folder), background, encoding, size)
    print(loaded.note)
    return loaded.images


def folder_images(folder: Path, background: str | float, encoding: str, size: int | None) -> Loaded:
    """`load_images`, without printing."""
    folder = folder.expanduser()
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. Give the one that holds a file or a folder for each class.")
    entries = _entries(folder)
    loose = [entry for entry in entries if _is_an_image(entry)]
    inside = {entry: _entries(entry) for entry in entries if entry.is_dir()}
    classes = {entry.name: list(filter(_is_an_image, found)) for entry, found in inside.items()}
    strays = [entry for entry in entries if entry not in inside and not _is_an_image(entry)]
    if not any(classes.values()):
        files = one_for_each([(path.name, path) for path in loose])
        strays += inside
    elif loose:
        raise ValueError(
            f"{folder} has both images, such as {loose[0].name}, and folders of images, such as "
            f"{max(classes, key=lambda name: len(classes[name]))}, so either could be the classes. Move one kind out."
        )
    elif not all(classes.values()):
        empty = next(name for name, paths in classes.items() if not paths)
        raise ValueError(f"The class “{empty}” has no images in its folder. Add some, or move the folder out.")
    else:
        files = {name: [(f"{name}/{path.name}", path) for path in paths] for name, paths in classes.items()}
        strays += [entry for found in inside.values() for entry in found if not _is_an_image(entry)]
    if not files:
        raise ValueError(f"There are no PNG, JPEG, TIFF or BMP images in {folder}, or in the folders directly in it.")
    images, note = read_images(files, background, encoding, size)
    return Loaded(images, note + passed_over([path.relative_to(folder).as_posix() for path in strays]))


def one_for_each(files: Iterable[tuple[str, Path | bytes]]) -> Files:
    """Files that each are a class, named by their stems."""
    by_class: dict[str, list[tuple[str, Path | bytes]]] = {}
    for name, source in sorted(files, key=lambda file: _natural(file[0])):
        same = by_class.setdefault(PurePath(name).stem, [])
        if same:
            raise ValueError(f"{same[0][0]} and {name} would both be the class “{PurePath(name).stem}”. Keep one.")
        same.append((name, source))
    return by_class


def passed_over(names: Sequence[str]) -> str:
    """A sentence on what is not an image, if there is any."""
    more = f" and {len(names) - 3} more" if len(names) > 3 else ""
    return f" Passed over: {', '.join(names[:3])}{more}." if names else ""


def read_images(files: Files, background: str | float, encoding: str, size: int | None) -> Loaded:
    """Decode the files, and take their background away."""
    is_srgb = checks.choice("encoding", encoding, ENCODINGS) == "srgb"
    if isinstance(background, str):
        checks.choice("background", background, BACKGROUNDS)
    else:
        checks.number("background, where white is 1,", background, 0, 1)
    if size is not None:
        checks.integer("size", size, 4, MAX_SIDE)
    checks.integer("The number of classes", len(files), 1, MAX_CLASSES)
    checks.integer("The number of files", sum(map(len, files.values())), 1, MAX_IMAGES)
    stacks, reads = _decoded(files, is_srgb, size)
    if isinstance(background, str):
        level, why = _background(reads, background)
    else:
        level = float(from_srgb(np.array(background)) if is_srgb else background)
        why = "as given"
    is_black = level <= _BLACK * max(float(stack.max()) for stack in stacks.values())
    for _, luminance, opacity in reads:
        luminance -= np.float32(level) * (1 if opacity is None else opacity)
        if np.ptp(luminance) == 0 and abs(luminance[0, 0]) <= 2 * _GREY_LEVEL:
            luminance[:] = 0  # A blank, which would otherwise count as a faint signal.
        luminance /= 1 - level if is_black else level
    height, width = reads[0].luminance.shape
    contrast = "On black, white is a contrast of 1" if is_black else "Contrast is (L − L₀)/L₀"
    return Loaded(
        stacks,
        f"{len(reads):,} images of {width}×{height} in {len(stacks)} classes, with pixel values taken as "
        f"{ENCODINGS[encoding]}. The background L₀ is {level:.0%} of white ({why}). {contrast}.",
    )


def _decoded(files: Files, is_srgb: bool, size: int | None) -> tuple[dict[str, Array], list[_Read]]:
    """A class is gathered into its stack file by file, so that no image is held twice."""
    stacks = {}
    reads: list[_Read] = []
    first: dict[str, tuple[int, ...]] = {}
    to_come = sum(map(len, files.values()))
    for label, of_class in files.items():
        pixels = bytearray()
        found = []
        for name, source in of_class:
            to_come -= 1
            for luminance, opacity in pictures_in(name, source, is_srgb, size):
                first = first or {name: luminance.shape}
                which = f"a later page of {name}" if name in first else name
                check_one_size(
                    first | {which: luminance.shape}, f"with a longer side of up to {size}, " if size else ""
                )
                found.append((name, opacity if opacity is None else opacity.astype(np.float16)))
                check_amount(len(reads) + len(found) + to_come, luminance.shape)
                pixels += luminance.tobytes()
        stacks[label] = np.frombuffer(pixels, np.float32).reshape(len(found), *luminance.shape)
        reads += [_Read(name, image, opacity) for (name, opacity), image in zip(found, stacks[label], strict=True)]
    return stacks, reads


def _background(reads: Sequence[_Read], wanted: str) -> tuple[float, str]:
    """Its luminance, and how that was found."""
    if wanted in ("white", "black"):
        return float(wanted == "white"), "as given"
    borders = {each.name: level for each in reads if (level := _plain_border(each)) is not None}
    clear = [each for each in reads if each.opacity is not None and np.median(_border(each.opacity)) < 0.5]
    covered = sum(each.luminance.size if each.opacity is None else each.opacity.sum(dtype=float) for each in reads)
    mean = float(sum(each.luminance.sum(dtype=float) for each in reads) / max(covered, 1))
    if wanted == "mean":
        return mean, "their mean"
    if 2 * (len(borders) + len(clear)) <= len({each.name for each in reads}):
        return mean, "their mean, since they have no plain border"
    if not borders:
        return float(mean < 0.5), "behind what is transparent, to stand out from the rest"
    darkest, lightest = (extreme(borders, key=borders.__getitem__) for extreme in (min, max))
    if borders[lightest] - borders[darkest] > _MOST_APART:
        raise ValueError(
            f"The images have different backgrounds: {borders[darkest]:.0%} of white in {darkest}, and "
            f"{borders[lightest]:.0%} in {lightest}. That alone would tell them apart. Make them alike, or if it is "
            "meant, choose the background yourself."
        )
    return float(np.median(list(borders.values()))), "their border"


def _plain_border(read: _Read) -> float | None:
    if read.opacity is not None and np.median(_border(read.opacity)) < 1:
        return None
    border = _border(read.luminance)
    level = float(np.median(border))
    return level if np.mean(np.abs(border - level) <= _NEAR) >= _PLAIN_BORDER else None


def _border(image: Array) -> Array:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def _entries(folder: Path) -> list[Path]:
    """Without what systems hide there."""
    seen = (each for each in folder.iterdir() if each.name[0] not in ".~" and each.name.lower() not in _SYSTEM_FILES)
    return sorted(seen, key=lambda path: _natural(path.name))


def _is_an_image(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES and path.is_file()


def _natural(name: str) -> tuple[str, str]:
    """An order in which 2 comes before 10, whatever the letter case."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), name.casefold()), name
