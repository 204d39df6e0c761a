"""A user's own pictures of her objects, in place of meshes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from workbench import checks
from workbench.complexity.design import ORDER, Design, Objects
from workbench.complexity.settings import MAX_OBJECTS, MAX_SIZE, PAPER_TEST_SETS, TEST_VIEWS, Settings
from workbench.images.banks import Bank, check_distinct, checked_images
from workbench.numerics import Array
from workbench.numerics.byte_products import PIXEL_MULTIPLE
from workbench.rendering.camera import Camera


class Pictures(Objects):
    """Each object's views as rows of bytes, in which the background is ``zero``."""

    def __init__(self, images: Mapping[str, ArrayLike]) -> None:
        stacks = checked_images("objects", images)
        checks.integer("The number of objects", len(stacks), 2, MAX_OBJECTS)
        bank = Bank(list(stacks.values()))
        self.side = checks.integer("The images' longer side", max(bank.shape), 8, MAX_SIZE)
        self.names = tuple(stacks)
        check_distinct(self.names, bank)
        self.digest = bank.digest
        lowest = min(0, *(float(stack.min()) for stack in bank.stacks))
        highest = max(0, *(float(stack.max()) for stack in bank.stacks))
        step = (highest - lowest) / 255
        self.zero = round(-lowest / step)
        self.rows = []
        for stack in bank.stacks:
            rows = np.full((len(stack), -(-bank.pixels // PIXEL_MULTIPLE) * PIXEL_MULTIPLE), self.zero, np.uint8)
            for row, image in zip(rows, stack, strict=True):
                row[: bank.pixels] = np.rint(image.ravel() / step + self.zero).clip(0, 255)
            self.rows.append(rows)

    @property
    def fewest(self) -> int:
        """The views of the object that has least."""
        return min(map(len, self.rows))

    @property
    def nbytes(self) -> int:
        return sum(rows.nbytes for rows in self.rows)


@dataclass(frozen=True)
class PrerenderedDesign(Design):
    """The seed puts each object's pictures in a random order, so that a few of them are a fair sample."""

    objects: Pictures

    @classmethod
    def of(cls, images: Mapping[str, ArrayLike], settings: Settings) -> Self:
        """The curve ends where the object with the fewest pictures does."""
        if (settings.camera, settings.view_range) != (Camera(), "all"):
            raise ValueError("view_range, size, light and silhouette are for meshes. Leave them out with images.")
        pictures = Pictures(images)
        fewest, name = min(zip(map(len, pictures.rows), pictures.names, strict=True))
        most = max(TEST_VIEWS, min(settings.max_views, fewest))
        design = cls(pictures, replace(settings, max_views=most, camera=Camera(pictures.side)))
        if fewest < design.tested_views:
            raise ValueError(
                f"“{name}” has {fewest} views, and {design.sets} test sets take {design.tested_views}. Give "
                "more views. For a threshold on a few views, use an ImageTask."
            )
        return design

    @property
    def full_round(self) -> int:
        has_few = self.objects.fewest < TEST_VIEWS * super().full_round
        return PAPER_TEST_SETS if has_few else super().full_round

    @property
    def stride(self) -> int:
        """Halved until the test sets' tasks fit among the pictures."""
        stride = super().stride
        blocks = 1 << (self.sets - 1).bit_length()
        while stride > TEST_VIEWS and stride * blocks > self.objects.fewest:
            stride //= 2
        return stride

    @property
    def pixels(self) -> int:
        return self.objects.rows[0].shape[1]

    @property
    def zero(self) -> int:
        return self.objects.zero

    def blocks(self, index: int, start: int, stop: int, length: int) -> Iterator[Array]:
        rows = self.objects.rows[index]
        order = self.generator(ORDER, index).permutation(len(rows))[start:stop]
        return (rows[order[first : first + length]] for first in range(0, len(order), length))

    def obstacle(self) -> str:
        return ""
