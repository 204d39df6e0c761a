"""Where an `ImageLab`'s images come from: ours by name, typed letters, or the user's own."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

from numpy.typing import ArrayLike

from workbench import checks
from workbench.images import live
from workbench.images.banks import checked_images
from workbench.images.files import Loaded, folder_images, one_for_each, read_images
from workbench.images.makers import letters, mesh_views
from workbench.images.task import ImageTask
from workbench.numerics import Array

LETTERS = "letters"
MESH_SETS = {"Geometric solids": "geometric", "Wires": "wires", "Peas": "peas"}
SETS = {"Letters": LETTERS, "Gabor or blank": "detection", "Six Gabors": "orientations", **MESH_SETS}
MESH_VIEWS = 8
LARGEST_SIDE = 128
MOST_CLASSES = 100
_MOST_PIXELS = 8_000_000


@dataclass(frozen=True, eq=False)
class Own:
    """The user's images: in a folder, as uploaded files with their names, or as arrays."""

    folder: Path | None = None
    files: tuple[tuple[str, bytes], ...] = ()
    arrays: Mapping[str, Array] | None = None

    def fields(self) -> dict[str, object]:
        """What `from_fields` makes it again from. Names are values, since a key could be taken for one of our marks."""
        return {"folder": self.folder, "files": self.files, "arrays": list((self.arrays or {}).items())}

    @classmethod
    def from_fields(cls, folder: str | None, files: list[tuple[str, bytes]], arrays: list[tuple[str, Array]]) -> "Own":
        """The images that gave these `fields`."""
        pairs = tuple((name, content) for name, content in files)
        return cls(Path(folder) if folder else None, pairs, dict(arrays) or None)


Source: TypeAlias = str | Own
GivenImages: TypeAlias = Source | os.PathLike[str] | Mapping[str, ArrayLike]


def checked_source(name: str, given: object) -> Source:
    """A set's name, or else the user's own."""
    if isinstance(given, Own) or (isinstance(given, str) and given in SETS.values()):
        return given
    if isinstance(given, ImageTask):
        raise TypeError("Give the task's images, as in ImageLab(task.images). The lab's sliders set the rest.")
    if isinstance(given, str) and not os.path.isdir(given):
        return checks.choice("folder or set of images", given, SETS.values())
    return Own(Path(given)) if isinstance(given, str | os.PathLike) else Own(arrays=checked_images(name, given))


@lru_cache(maxsize=4)
def loaded(source: Source, text: str, background: str, encoding: str) -> Loaded:
    """The images, of a size that the lab can follow."""
    found = _read(source, text, background, encoding)
    if len(found.images) < 2:
        raise ValueError("It takes at least two classes to tell apart. Give another letter or image.")
    checks.integer("The number of classes in the lab", len(found.images), 2, MOST_CLASSES)
    if sum(stack.size for stack in found.images.values()) > _MOST_PIXELS:
        raise ValueError(
            f"The lab holds {_MOST_PIXELS:,} pixels, such as 480 images of 128×128. For more, use image_threshold, or "
            "run in a terminal: workbench ideal FOLDER"
        )
    return found


@lru_cache(maxsize=2)
def task_of(reading: tuple[Source, str, str, str], exponent: float, shifts: int) -> ImageTask:
    """In the usual noise σ, on which nothing slow depends."""
    return ImageTask(loaded(*reading).images, exponent, shifts)


def _read(source: Source, text: str, background: str, encoding: str) -> Loaded:
    if isinstance(source, Own):
        if source.folder:
            return folder_images(source.folder, background, encoding, LARGEST_SIDE)
        if source.arrays:
            return Loaded(dict(source.arrays), "")
        return read_images(one_for_each(source.files), background, encoding, LARGEST_SIDE)
    if source == LETTERS:
        return Loaded(letters(text, size=live.SIZE) if text.strip() else {}, "")
    if source in live.GABORS:
        return Loaded(checked_images("images", live.GABORS[source]()), "")
    from workbench.complexity.object_sets import object_set  # trimesh takes as long to import as the lab to draw.

    return Loaded(mesh_views(object_set(source), MESH_VIEWS, live.SIZE), "")
