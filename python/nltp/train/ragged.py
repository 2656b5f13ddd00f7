"""An array for each sentence, stored end to end, so that a batch is gathered without a loop over its sentences."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.integer[Any]]


def starts_of(lengths: Integers) -> Integers:
    starts: Integers = np.cumsum(lengths) - lengths
    return starts


def ranges(starts: Integers, lengths: Integers) -> Integers:
    """`range(start, start + length)` for each pair, one after another."""
    shifts = np.repeat(starts - starts_of(lengths), lengths)
    return shifts + np.arange(len(shifts))


class Ragged:
    def __init__(self, values: Integers, lengths: Integers) -> None:
        self.values, self.lengths = values, lengths.astype(np.int64, copy=False)

    @classmethod
    def of(cls, lists: Sequence[Sequence[Any]], *inner_shape: int) -> "Ragged":
        """Labels and places in a window fit in 16 bits, and a large corpus has very many of them."""
        flat: Integers = np.array([value for values in lists for value in values], np.int16)
        return cls(flat.reshape(-1, *inner_shape), np.fromiter(map(len, lists), np.int64))

    @classmethod
    def joined(cls, parts: Sequence["Ragged"]) -> "Ragged":
        return cls(np.concatenate([part.values for part in parts]), np.concatenate([part.lengths for part in parts]))

    @cached_property
    def starts(self) -> Integers:
        return starts_of(self.lengths)

    def take(self, sentences: Integers) -> "Ragged":
        lengths = self.lengths[sentences]
        return Ragged(self.values.take(ranges(self.starts[sentences], lengths), 0), lengths)

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """One value a sentence -> one for each of its items."""
        return np.repeat(values, self.lengths)
