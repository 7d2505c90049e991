"""Splitting labelled rows so that no document is on both sides. `documents` names the document of each row."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from random import Random
from typing import TypeVar

from paperlode.errors import UsageError

R = TypeVar("R")


def hold_back(rows: Sequence[R], documents: Sequence[Hashable], share: float, seed: int = 0) -> tuple[list[R], list[R]]:
    """The rows to train on, and about `share` of them to score on. The first part is never empty."""
    if not 0 <= share < 1:
        raise UsageError(f"--hold-back {share}: give a share from 0 to below 1, such as 0.2.")
    sizes = _shuffled_sizes(documents, seed)
    held, room = set[Hashable](), share * len(rows)
    for document, size in sizes:
        if size < 2 * room and len(held) + 1 < len(sizes):  # it brings the part nearer to the share
            held.add(document)
            room -= size
    return _parted(rows, [document in held for document in documents])


def folds(
    rows: Sequence[R], documents: Sequence[Hashable], count: int, seed: int = 0
) -> Iterator[tuple[list[R], list[R]]]:
    """For each of `count` folds of like size, the rows outside it and those in it."""
    sizes = _shuffled_sizes(documents, seed)
    if not 2 <= count <= len(sizes):
        raise UsageError(f"--folds {count}: give at least 2, and no more than the {len(sizes)} documents.")
    fold_of, filled = {}, [0] * count
    for document, size in sizes:
        fold_of[document] = filled.index(min(filled))
        filled[fold_of[document]] += size
    return (_parted(rows, [fold_of[document] == fold for document in documents]) for fold in range(count))


def _shuffled_sizes(documents: Sequence[Hashable], seed: int) -> list[tuple[Hashable, int]]:
    sizes = list(Counter(documents).items())
    Random(seed).shuffle(sizes)
    return sizes


def _parted(rows: Sequence[R], is_held: Sequence[bool]) -> tuple[list[R], list[R]]:
    parts: tuple[list[R], list[R]] = [], []
    for row, side in zip(rows, is_held, strict=True):
        parts[side].append(row)
    return parts
