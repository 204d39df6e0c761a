"""Stimuli that carry what an observer is told of each trial."""

from typing import Any, NamedTuple, Self, SupportsIndex

import numpy as np

from workbench.numerics import Array


class Told(NamedTuple):
    """For each trial: the signal's contrast, and the index of the image that the observer has not seen, or −1."""

    contrasts: Array
    left_out: Array

    def take(self, trials: Array | slice) -> "Told":
        """For some of the trials."""
        return Told(self.contrasts[trials], self.left_out[trials])


class Stimuli(np.ndarray):
    """An ordinary array (count, h, w), with what is `told`. That survives picking trials and arithmetic on pixels."""

    told: Told | None

    @classmethod
    def of(cls, images: Array, told: Told | None) -> Self:
        """A view of an array."""
        stimuli = images.view(cls)
        stimuli.told = told
        return stimuli

    def copy(self, order: Any = "C") -> Self:  # noqa: ANN401
        return self.of(np.array(self, order=order), self.told)

    def __getitem__(self, key: Any) -> Any:  # noqa: ANN401
        part = np.asarray(self)[key]
        picks_trials = self.told is not None and not isinstance(key, tuple) and np.ndim(part) == self.ndim
        return self.of(part, self.told.take(key)) if self.told and picks_trials else part

    def __array_finalize__(self, source: object) -> None:
        self.told = None  # Whatever made it may have changed the order.

    def __array_wrap__(self, array: Array, context: object = None, return_scalar: bool = False) -> Array:  # type: ignore[override]
        plain = np.asarray(array)
        if context is not None and plain.shape == self.shape:
            return self.of(plain, self.told)
        return plain[()] if return_scalar else plain

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[object, ...]:
        return type(self).of, (np.asarray(self), self.told)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def told_of(stimuli: object) -> Told | None:
    """Nothing is told with a plain array."""
    return stimuli.told if isinstance(stimuli, Stimuli) else None
