"""A task's images, by class. A large set is never copied whole."""

import hashlib
import warnings
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import fft

from workbench import checks
from workbench.numerics import Array

MAX_CLASSES = 1000
MAX_IMAGES = 20_000
MAX_SIDE = 1024
MAX_PIXELS = 250_000_000
"""In all of the images."""
_SMALL_BYTES = 32_000_000
_BLOCK_BYTES = 8_000_000
_PEAKS = (1e-6, 1e6)
_NEGLIGIBLE_SHARE = 1e-4


class Bank:
    """Stacks (k, h, w) of float32, one for each class, as they are shown: with a margin, perhaps less their means."""

    def __init__(self, stacks: Sequence[Array], margin: int = 0, without_mean: bool = False) -> None:
        self.stacks = stacks
        self.margin = margin
        self.without_mean = without_mean
        self.counts = np.array([len(stack) for stack in stacks])
        self.firsts = self.counts.cumsum() - self.counts
        self.classes = np.arange(len(stacks)).repeat(self.counts)
        height, width = stacks[0].shape[1:]
        self.shape = height + 2 * margin, width + 2 * margin
        self.pixels = self.shape[0] * self.shape[1]
        self.nbytes = 4 * self.pixels * len(self)
        self.is_small = self.nbytes <= _SMALL_BYTES

    def __len__(self) -> int:
        return len(self.classes)

    def take(self, indices: Array) -> Array:
        """A copy of some of the images, counted through all the classes."""
        return self._whole[indices] if self.is_small else self._prepared(indices)

    def blocks(self) -> Iterator[Array]:
        """All of the images in order, a few at a time. They must not be changed."""
        step = max(1, _BLOCK_BYTES // (4 * self.pixels))
        for start in range(0, len(self), step):
            if self.is_small:
                yield self._whole[start : start + step]
            else:
                yield self._prepared(np.arange(start, min(start + step, len(self))))

    def combined(self, weights: Array) -> Array:
        """Weighted sums of the images: (n, images) to (n, h, w)."""
        sums = np.zeros((len(weights), self.pixels), np.float32)
        start = 0
        for block in self.blocks():
            sums += weights[:, start : start + len(block)].astype(np.float32) @ block.reshape(len(block), -1)
            start += len(block)
        return sums.reshape(-1, *self.shape)

    def lacking(self, places: slice) -> "Bank":
        """Without the images at these places in each class that has several."""
        kept = [np.delete(stack, places, axis=0) if len(stack) > 1 else stack for stack in self.stacks]
        return Bank(kept, self.margin, self.without_mean)

    @cached_property
    def means(self) -> "Bank":
        """With each class's mean as its one image."""
        if len(self) == len(self.stacks):
            return self
        return Bank([stack.mean(axis=0, keepdims=True) for stack in self.stacks], self.margin, self.without_mean)

    @cached_property
    def energies(self) -> Array:
        """Of each image as it was given."""
        return np.concatenate([_energies(stack) for stack in self.stacks])

    @cached_property
    def components(self) -> Array:
        """Of a small bank: the real and imaginary parts of ``rfft2``, scaled so that their products are the images'."""
        width = self.shape[1]
        stands_for = np.where(2 * np.arange(width // 2 + 1) % width, 2, 1)
        spectra = fft.rfft2(self._whole.astype(float), norm="ortho") * np.sqrt(stands_for)
        return spectra.view(float).reshape(len(self), -1)

    @cached_property
    def digest(self) -> str:
        """Equal for the same images in the same classes."""
        digest = hashlib.sha256(repr((self.shape, self.counts.tolist())).encode())
        for stack in self.stacks:
            digest.update(stack.data)
        return digest.hexdigest()

    @cached_property
    def _whole(self) -> Array:
        return self._as_shown(np.concatenate(self.stacks))

    def _prepared(self, indices: Array) -> Array:
        places = zip(self.classes[indices], indices - self.firsts[self.classes[indices]], strict=True)
        return self._as_shown(np.array([self.stacks[index][place] for index, place in places]))

    def _as_shown(self, images: Array) -> Array:
        if self.margin:
            images = np.pad(images, [(0, 0), (self.margin, self.margin), (self.margin, self.margin)])
        if self.without_mean:
            images -= images.mean(axis=(1, 2), keepdims=True)
        return images


def checked_images(name: str, given: object) -> dict[str, Array]:
    """Read-only stacks of one size by class. Those of a large set are the user's own arrays, if they are float32."""
    if not isinstance(given, Mapping):
        raise TypeError(
            f'{name} must be a dict from each class\'s name to its image or images, such as {{"cat": array}}, not a '
            f"{type(given).__name__}. For a folder, use load_images."
        )
    checks.integer("The number of classes", len(given), 2, MAX_CLASSES)
    stacks = {str(label): _stack(str(label), images) for label, images in given.items()}
    if len(stacks) < len(given):
        raise ValueError("Two classes have the same name, once written as text. Give each its own.")
    check_one_size({f"“{label}”": stack.shape[1:] for label, stack in stacks.items()})
    check_amount(sum(map(len, stacks.values())), next(iter(stacks.values())).shape[1:])
    _check_background(stacks)
    is_small = 4 * sum(stack.size for stack in stacks.values()) <= _SMALL_BYTES
    for label, stack in stacks.items():
        with np.errstate(over="ignore"):
            stacks[label] = np.array(stack, np.float32, order="C", copy=is_small or None).view()
        stacks[label].flags.writeable = False
    _check_values(stacks)
    return stacks


def check_one_size(shapes: Mapping[str, tuple[int, ...]], how: str = "") -> None:
    """Refuse images of several sizes, with the name of one of each."""
    examples = {shape: name for name, shape in reversed(list(shapes.items()))}
    if len(examples) > 1:
        sizes = [f"{name} is {width}×{height}" for (height, width), name in list(examples.items())[:3]]
        raise ValueError(f"The images must all be one size, but {how}{' and '.join(sizes)}. Crop or pad them to match.")


def check_amount(count: int, shape: tuple[int, ...]) -> None:
    """Refuse more images, or larger ones, than can be held."""
    height, width = shape
    if max(shape) > MAX_SIDE:
        raise ValueError(f"The images are {width}×{height}, and a side can be at most {MAX_SIDE:,}. Shrink them.")
    if count > MAX_IMAGES or count * height * width > MAX_PIXELS:
        raise ValueError(
            f"There are {count:,} images of {width}×{height}, and there can be at most {MAX_IMAGES:,} with "
            f"{MAX_PIXELS:,} pixels in all. Use fewer or smaller ones."
        )


def check_distinct(names: Sequence[str], bank: Bank) -> None:
    """Refuse two classes of the same images."""
    by_energies: dict[bytes, list[int]] = {}
    for index, energies in enumerate(np.split(bank.energies, bank.firsts[1:])):
        by_energies.setdefault(np.unique(energies).tobytes(), []).append(index)
    for alike in (group for group in by_energies.values() if len(group) > 1):
        seen: dict[frozenset[int], int] = {}
        for index in alike:
            first = seen.setdefault(frozenset(hash((image + 0.0).tobytes()) for image in bank.stacks[index]), index)
            if first != index:
                raise ValueError(
                    f"“{names[first]}” and “{names[index]}” have the same images, so nothing can tell them apart. "
                    "Leave one of them out."
                )


def margin_for(stacks: Sequence[Array], shifts: int) -> int:
    """The blank border to add, so that no shift takes anything over an edge."""
    if not shifts:
        return 0
    height, width = stacks[0].shape[1:]
    energy = np.zeros((height, width))
    for stack in stacks:
        energy += np.einsum("khw,khw->hw", stack, stack)
    rows = np.arange(height)
    columns = np.arange(width)
    from_edge = np.minimum.outer(np.minimum(rows, rows[::-1]), np.minimum(columns, columns[::-1]))
    outside = np.bincount(from_edge.ravel(), energy.ravel()).cumsum()
    return max(0, shifts - int((outside <= _NEGLIGIBLE_SHARE * outside[-1]).sum()))


def _stack(label: str, images: ArrayLike) -> Array:
    if isinstance(images, list | tuple) and images and all(np.ndim(each) == 2 for each in images):
        check_one_size({f"image {place} of “{label}”": np.shape(each) for place, each in enumerate(images)})
    stack = np.asarray(images)
    if not stack.size:
        raise ValueError(f"The class “{label}” has no images. For a blank class, give it one of zeros.")
    if stack.dtype.kind not in "biuf" or stack.ndim not in (2, 3):
        raise ValueError(
            f"The images of “{label}” must be numbers of shape (h, w) or (k, h, w), not {stack.dtype} of {stack.shape}."
        )
    if stack.ndim == 3 and stack.shape[2] in (3, 4) and min(stack.shape[:2]) > 16:
        raise ValueError(f"“{label}” has shape {stack.shape}, like a colour picture. Give grey contrasts, (h, w).")
    return stack if stack.ndim == 3 else stack[None]


def _check_background(stacks: Mapping[str, Array]) -> None:
    """Grey levels give themselves away by one plain, bright border round every image."""
    firsts = np.array([stack[0] for stack in list(stacks.values())[:8]], np.float32)
    border = np.concatenate([firsts[:, 0], firsts[:, -1], firsts[:, :, 0], firsts[:, :, -1]], axis=1)
    level = border[0, 0]
    if min(firsts.shape[1:]) < 8 or np.mean(border == level) < 0.9 or not level > 0.25 * np.abs(firsts).max():
        return
    problem = (
        f"Every image has a border of {level:g}, and a contrast of 0 is the background. If these are grey levels, "
        f"give (images − {level:g})/{level:g}, as load_images would."
    )
    if level > 10:
        raise ValueError(problem)
    warnings.warn(problem, stacklevel=2)


def _check_values(stacks: Mapping[str, Array]) -> None:
    peak = 0.0
    for label, stack in stacks.items():
        ends = np.abs([stack.min(), stack.max()])
        if not np.isfinite(ends).all():
            image, row, column = np.argwhere(~np.isfinite(stack))[0]
            raise ValueError(f"Image {image} of “{label}” is NaN or infinite at row {row}, column {column}.")
        peak = max(peak, float(ends.max()))
    if not _PEAKS[0] <= peak <= _PEAKS[1]:
        raise ValueError(
            f"The largest value in the images is {peak:g}. They are contrasts: 0 is the background, and 1 is usual "
            "for the largest."
        )


def _energies(stack: Array) -> Array:
    flat = stack.reshape(len(stack), -1)
    return np.vecdot(flat, flat).astype(float)
