"""Hashed token features, the same for training and inference, with no Python loop over tokens."""

import functools
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from paperlode.text.tokens import SPACE, SYMBOL, UPPER, Tokens

Hashes = NDArray[np.uint64]
_BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse modulo 2**64
_MIXER = np.uint64(0xD6E8FEB86659FD93)
_LONGEST_SHAPE = 12


@functools.cache
def _powers(count: int) -> tuple[Hashes, Hashes]:
    def powers_of(base: int) -> Hashes:
        return np.full(count, base, np.uint64).cumprod(dtype=np.uint64)

    return powers_of(_BASE), powers_of(pow(_BASE, -1, 2**64))


@functools.cache
def _lower_case_table() -> NDArray[np.uint32]:
    """The last code point stands for all beyond it."""
    table = np.arange(0x10000, dtype=np.uint32)
    for code in np.flatnonzero(np.strings.isupper(table.view("U1"))).tolist():
        table[code] = ord(chr(code).lower()[0])
    return table


class SliceHasher:
    """Polynomial hashes of any slices of an array. Equal slices hash equally, wherever they lie."""

    def __init__(self, values: NDArray[np.unsignedinteger]) -> None:
        rising, self._falling = _powers(1 << len(values).bit_length())
        self._sums = np.zeros(len(values) + 1, np.uint64)
        np.cumsum(values * rising[: len(values)], out=self._sums[1:])

    def __call__(self, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> Hashes:
        return (self._sums.take(ends) - self._sums.take(starts)) * self._falling.take(starts)


def to_buckets(hashes: Hashes, count: int) -> NDArray[np.uint64]:
    mixed = (hashes ^ (hashes >> np.uint64(29))) * _MIXER
    return ((mixed >> np.uint64(32)) * np.uint64(count)) >> np.uint64(32)


class TokenFeatures:
    """One hash for each token, by name: `word`, `lower`, `shape`, `spacing`, `prefixN` and `suffixN`."""

    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    @functools.cached_property
    def _lower(self) -> SliceHasher:
        return SliceHasher(_lower_case_table().take(self._tokens.codes, mode="clip"))

    def hashes(self, name: str) -> Hashes:
        starts, ends = self._tokens.starts, self._tokens.ends
        if name.startswith("prefix"):
            return self._lower(starts, np.minimum(starts + int(name.removeprefix("prefix")), ends))
        if name.startswith("suffix"):
            return self._lower(np.maximum(ends - int(name.removeprefix("suffix")), starts), ends)
        hashes: Hashes = getattr(self, name)
        return hashes

    def ids(self, buckets: Mapping[str, int]) -> NDArray[np.int32]:
        """A column for each named feature: rows of one embedding table that has sum(buckets.values()) rows."""
        ids = np.empty((len(self._tokens), len(buckets)), np.int32)
        first_row = 0
        for column, (name, count) in enumerate(buckets.items()):
            ids[:, column] = to_buckets(self.hashes(name), count) + first_row
            first_row += count
        return ids

    @functools.cached_property
    def word(self) -> Hashes:
        return SliceHasher(self._tokens.codes)(self._tokens.starts, self._tokens.ends)

    @functools.cached_property
    def lower(self) -> Hashes:
        return self._lower(self._tokens.starts, self._tokens.ends)

    @functools.cached_property
    def shape(self) -> Hashes:
        """The classes of the first, second and last characters, the length, and whether capitals follow the first."""
        classes, starts, ends = self._tokens.classes, self._tokens.starts, self._tokens.ends
        capitals = np.cumsum(classes == UPPER, dtype=np.int32)
        has_later_capital = capitals.take(ends - 1) > capitals.take(starts)
        second = classes.take(np.minimum(starts + 1, ends - 1))
        edges = classes.take(starts) * 25 + second * 5 + classes.take(ends - 1)
        length = np.minimum(ends - starts, _LONGEST_SHAPE)
        shapes: Hashes = ((length * 2 + has_later_capital) * 125 + edges).astype(np.uint64)
        return shapes

    @functools.cached_property
    def spacing(self) -> Hashes:
        """What touches the token on each side: a space (or the text's edge), a letter, a digit or a symbol."""
        padded = np.pad(self._tokens.classes, 1, constant_values=SPACE)
        sides = padded.take(self._tokens.starts) * (SYMBOL + 1) + padded.take(self._tokens.ends + 1)
        return sides.astype(np.uint64)
