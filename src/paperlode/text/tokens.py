"""Tokens as arrays of offsets: runs of letters, runs of digits, and every other visible character alone."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

SPACE, LOWER, UPPER, DIGIT, SYMBOL = range(5)
_LAST_CLASSIFIED = 0xFFFF  # a non-character, so everything beyond it counts as a symbol


@dataclass(frozen=True, slots=True)
class Tokens:
    codes: NDArray[np.uint32]  # for each character of the text, its code point
    classes: NDArray[np.uint8]  # and its class
    starts: NDArray[np.intp]
    ends: NDArray[np.intp]

    def __len__(self) -> int:
        return len(self.starts)


@functools.cache
def _class_table() -> NDArray[np.uint8]:
    characters = np.arange(_LAST_CLASSIFIED + 1, dtype=np.uint32).view("U1")
    table = np.full(len(characters), SYMBOL, np.uint8)
    table[np.strings.isalpha(characters)] = LOWER
    table[0x300:0x370] = LOWER  # combining accents stay with their letter
    table[np.strings.isupper(characters)] = UPPER
    table[np.strings.isdecimal(characters)] = DIGIT
    table[np.strings.isspace(characters)] = SPACE
    return table


def tokenize(text: str, regions: Sequence[tuple[int, int]] | None = None) -> Tokens:
    """Tokenise the text, or only its `regions` (in order, not overlapping), whose edges then end a token."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    classes = _class_table().take(codes, mode="clip")
    runs = np.zeros(len(codes) + 2, np.uint8)  # runs[i + 1] is character i's class, with both cases as one
    is_edge = np.zeros(len(codes) + 1, np.bool_)
    caseless = classes - (classes == UPPER)
    for start, end in [(0, len(text))] if regions is None else regions:
        runs[start + 1 : end + 1] = caseless[start:end]
        is_edge[start] = is_edge[end] = True
    before, after = runs[:-1], runs[1:]
    is_edge |= (before != after) | (after == SYMBOL)
    starts = np.flatnonzero(is_edge & (after != SPACE))
    ends = np.flatnonzero(is_edge & (before != SPACE))
    return Tokens(codes, classes, starts, ends)
